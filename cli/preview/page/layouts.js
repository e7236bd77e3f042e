// The structs and constants of the C API, as wasm32 lays them out. Fields are in the headers' order.

/**
 * @template T
 * @typedef {{size: number, align: number, read: (view: DataView, at: number) => T}} Layout
 */

/** @type {(size: number, read: (view: DataView, at: number) => number) => Layout<number>} */
const scalar = (size, read) => ({size, align: size, read});
/** @type {(offset: number, align: number) => number} */
export const aligned = (offset, align) => Math.ceil(offset / align) * align;

export const u32 = scalar(4, (view, at) => view.getUint32(at, true));
export const f64 = scalar(8, (view, at) => view.getFloat64(at, true));
const u64 = scalar(8, (view, at) => Number(view.getBigUint64(at, true)));
const f32 = scalar(4, (view, at) => view.getFloat32(at, true));
const pointer = u32;

/**
 * @template T
 * @param {Layout<T>} item
 * @param {number} length
 * @returns {Layout<T[]>}
 */
export function arrayOf(item, length) {
  return {
    size: item.size * length,
    align: item.align,
    read: (view, at) => Array.from({length}, (_, i) => item.read(view, at + i * item.size)),
  };
}

/**
 * @template {Record<string, Layout<unknown>>} Fields
 * @param {Fields} fields
 * @returns {Layout<{[Name in keyof Fields]: ReturnType<Fields[Name]['read']>}>}
 */
function struct(fields) {
  let end = 0;
  const placed = Object.entries(fields).map(([name, field]) => {
    const offset = aligned(end, field.align);
    end = offset + field.size;
    return {name, field, offset};
  });
  const align = Math.max(...placed.map(({field}) => field.align));
  /** @type {(view: DataView, at: number) => any} */
  const read = (view, at) => Object.fromEntries(placed.map((one) => [one.name, one.field.read(view, at + one.offset)]));
  return {size: aligned(end, align), align, read};
}

/** @param {string} tag */
export const kind = (tag) => [...tag].reduceRight((value, letter) => value * 256 + letter.charCodeAt(0), 0);
export const NONE = 0xFFFFFFFF;
export const WRAP = {clamp: 0, loop: 1, pingPong: 2};
export const BYTES = {handle: 44, transform: 40, matrix: 48, dual: 80, vertex: 32, placement: 28};

const vec2 = arrayOf(f32, 2), vec3 = arrayOf(f32, 3), vec4 = arrayOf(f32, 4), dvec3 = arrayOf(f64, 3);
const placement = struct({rotation: vec4, position: vec3});
const meshError = struct({rms: f32, worst: f32});
const rootMotion = struct({translation: dvec3, yaw: f64});
const textureUse = struct({
  image: u32, uvSet: u32, address: arrayOf(u32, 2), nearest: u32, offset: vec2, scale: vec2, rotation: f32,
});
const freedom = struct({low: f32, high: f32, drives: arrayOf(f32, 9)});

export const RBK = {
  matrix: arrayOf(f32, 12),
  motion: rootMotion,
  clipInfo: struct({
    size: u32, frameCount: u32, byteCount: u64, rawByteCount: u64, bound: f32, worstError: f32, worstSeconds: f32,
    worstJoint: u32, resamplingError: f32, closed: u32,
  }),
  playbackInfo: struct({
    size: u32, wrap: u32, closed: u32, seam: f32, rootJoint: u32, eventCount: u32, additive: u32, baseClip: u32,
    baseSeconds: f64,
  }),
  event: struct({name: pointer, seconds: f64, after: f64, clip: u32, marker: u32, weight: f32, layer: u32}),
  step: struct({size: u32, eventCapacity: u32, events: pointer, motion: rootMotion, eventCount: u32, missed: u32}),
  playing: struct({seconds: f64, clip: u32, weight: f32, finished: u32, layer: u32}),
  parameter: struct({size: u32, trigger: u32, initial: f32, low: f32, high: f32}),
  skin: struct({size: u32, slotCount: u32, joints: pointer, inverseBinds: pointer}),
  mesh: struct({
    size: u32, topology: u32, joint: u32, skin: u32, material: u32, vertexCount: u32, indexCount: u32, indexSize: u32,
    influences: u32, drawCount: u32, paletteCount: u32, dualCapacity: u32, targetCount: u32, vertexByteCount: u32,
    vertexBytes: pointer, indexBytes: pointer, sourceByteCount: u64, quantisationError: f32, limitedCount: u32,
    limitError: meshError, heaviestError: meshError,
  }),
  attribute: struct({
    bytes: pointer, byteOffset: u32, stride: u32, count: u32, format: u32, components: u32, bias: vec4, scale: vec4,
  }),
  level: struct({size: u32, error: f32, jointCount: u32, joints: pointer}),
  draw: struct({
    size: u32, firstIndex: u32, indexCount: u32, firstVertex: u32, vertexCount: u32, firstMatrix: u32,
    matrixCount: u32, slots: pointer,
  }),
  material: struct({
    size: u32, flags: u32, alphaMode: u32, alphaCutoff: f32, baseColour: vec4, emissive: vec3, metallic: f32,
    roughness: f32, normalScale: f32, occlusionStrength: f32, textures: arrayOf(textureUse, 5),
  }),
  image: struct({size: u32, byteCount: u32, bytes: pointer, mimeType: pointer, reference: pointer}),
  crowd: struct({
    size: u32, width: u32, height: u32, componentSize: u32, columnCount: u32, byteCount: u32, bytes: pointer,
  }),
  path: struct({
    size: u32, closed: u32, length: f64, duration: f64, error: f64, origin: dvec3, low: dvec3, high: dvec3,
    segmentCount: u32, markerCount: u32, tableCount: u32, tableBytes: u32, frameCount: u32, polylineCount: u32,
    polyline: pointer,
  }),
  pathSegment: struct({degree: u32, points: pointer}),
  pathMarker: struct({name: pointer, distance: f64}),
  pathPoint: struct({
    position: dvec3, distance: f64, parameter: f64, tangent: vec3, up: vec3, rotation: vec4, curvature: f32,
    direction: f32,
  }),
  placement,
  body: struct({
    size: u32, type: u32, flags: u32, locks: u32, joint: u32, carrier: u32, layer: u32, firstCollider: u32,
    colliderCount: u32, placement, origin: placement, mass: f32, inertia: vec3, volume: f32, velocity: vec3,
    angularVelocity: vec3, drag: f32, angularDrag: f32, gravityFactor: f32, sleepSpeed: f32, sleepAngularSpeed: f32,
    sweptRadius: f32, frictionScale: vec3, travel: vec3, travelSeconds: f32,
  }),
  collider: struct({
    size: u32, shape: u32, body: u32, layer: u32, material: u32, placement, halfExtents: vec3, radius: f32,
    halfHeight: f32, uncovered: f32, bulge: f32, vertexCount: u32, triangleCount: u32, vertices: pointer,
    triangles: pointer,
  }),
  physicsMaterial: struct({size: u32, surface: vec3, frictionCombine: u32, bounceCombine: u32, colour: u32}),
  constraint: struct({
    size: u32, type: u32, flags: u32, bodyA: u32, bodyB: u32, frameA: placement, frameB: placement, breakForce: f32,
    breakTorque: f32, linear: arrayOf(freedom, 3), angular: arrayOf(freedom, 3), distance: freedom,
  }),
};

/**
 * @template {keyof typeof RBK} Name
 * @typedef {ReturnType<(typeof RBK)[Name]['read']>} Struct
 */
