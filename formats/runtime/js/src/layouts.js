// The C API's structs, as wasm32 lays them out. `RBK.clipInfo` is rbk_clip_info, and fields are named and ordered as
// there; a test holds them to the headers.

/** @typedef {{path: string, type: string, offset: number}} Leaf A number or pointer, at a path such as `.low[2]`. */
/**
 * @template T
 * @typedef {{size: number, align: number, leaves: Leaf[], read: (view: DataView, at: number) => T}} Layout
 */

/** @type {(type: string, size: number, read: (view: DataView, at: number) => number) => Layout<number>} */
const scalar = (type, size, read) => ({size, align: size, leaves: [{path: '', type, offset: 0}], read});
/** @type {(layout: Layout<unknown>, step: string, by: number) => Leaf[]} */
const nested = ({leaves}, step, by) =>
  leaves.map((leaf) => ({...leaf, path: step + leaf.path, offset: by + leaf.offset}));
/** @type {(offset: number, align: number) => number} */
const aligned = (offset, align) => Math.ceil(offset / align) * align;

export const u32 = scalar('u32', 4, (view, at) => view.getUint32(at, true));
export const f32 = scalar('f32', 4, (view, at) => view.getFloat32(at, true));
export const f64 = scalar('f64', 8, (view, at) => view.getFloat64(at, true));
export const pointer = scalar('pointer', 4, u32.read);
const u64 = scalar('u64', 8, (view, at) => Number(view.getBigUint64(at, true)));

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
    get leaves() { return Array.from({length}, (_, i) => nested(item, `[${i}]`, i * item.size)).flat(); },
    read: (view, at) => Array.from({length}, (_, i) => item.read(view, at + i * item.size)),
  };
}

/**
 * @template {Record<string, Layout<unknown>>} Fields
 * @param {Fields} fields
 * @returns {Layout<{[Name in keyof Fields]: ReturnType<Fields[Name]['read']>}>}
 */
export function struct(fields) {
  let end = 0;
  const placed = Object.entries(fields).map(([name, field]) => {
    const offset = aligned(end, field.align);
    end = offset + field.size;
    return {name, field, offset};
  });
  const align = Math.max(...placed.map(({field}) => field.align));
  const leaves = placed.flatMap(({name, field, offset}) => nested(field, `.${name}`, offset));
  /** @type {(view: DataView, at: number) => any} */
  const read = (view, at) => Object.fromEntries(placed.map((one) => [one.name, one.field.read(view, at + one.offset)]));
  return {size: aligned(end, align), align, leaves, read};
}

/**
 * Where each field of a struct begins, for code that must not make objects.
 * @template T
 * @param {Layout<T>} layout
 */
export function offsets(layout) {
  const firsts = layout.leaves.map(({path, offset}) => [path.split(/\W/)[1], offset]).reverse();
  return /** @type {Record<keyof T, number>} */ (Object.fromEntries(firsts));
}

const vec2 = arrayOf(f32, 2), vec3 = arrayOf(f32, 3), vec4 = arrayOf(f32, 4), dvec3 = arrayOf(f64, 3);
const matrix = struct({rows: arrayOf(vec4, 3)});
const placement = struct({rotation: vec4, position: vec3});
const meshError = struct({rms: f32, worst: f32});
const rootMotion = struct({translation: dvec3, yaw: f64});
const textureUse = struct({
  image: u32, uvSet: u32, address: arrayOf(u32, 2), nearest: u32, offset: vec2, scale: vec2, rotation: f32,
});
const limb = struct({upper: u32, middle: u32, end: u32});
const vertexAttribute = struct({
  bytes: pointer, byteOffset: u32, stride: u32, count: u32, format: u32, components: u32, bias: vec4, scale: vec4,
});
const freedom = struct({
  low: f32, high: f32, limitStiffness: f32, limitDamping: f32, springStiffness: f32, springDamping: f32,
  springTarget: f32, springVelocity: f32, springForce: f32, motorVelocity: f32, motorForce: f32,
});

export const RBK = {
  /** The inside of every handle. */
  private: struct({
    file: pointer, chunk: pointer, skeleton: pointer, pointers: arrayOf(pointer, 2), backend: u32, index: u32,
    words: arrayOf(u32, 4),
  }),
  chunk: struct({tag: u32, version: u32, name: pointer, bytes: pointer, byteCount: u32}),
  transform: struct({rotation: vec4, translation: vec3, scale: vec3}),
  matrix,

  clipInfo: struct({
    size: u32, frameCount: u32, byteCount: u64, rawByteCount: u64, bound: f32, worstError: f32, worstSeconds: f32,
    worstJoint: u32, resamplingError: f32, closed: u32,
  }),
  playbackInfo: struct({
    size: u32, wrap: u32, closed: u32, seam: f32, rootJoint: u32, eventCount: u32, additive: u32, baseClip: u32,
    baseSeconds: f64,
  }),
  motion: rootMotion,
  event: struct({name: pointer, seconds: f64, after: f64, clip: u32, marker: u32, weight: f32, layer: u32}),
  step: struct({
    size: u32, eventCapacity: u32, events: pointer, motion: rootMotion, eventCount: u32, eventsMissed: u32,
  }),
  poseBuffers: struct({joints: pointer, morphs: pointer, jointCapacity: u32, morphCapacity: u32}),
  playing: struct({seconds: f64, clip: u32, weight: f32, finished: u32, layer: u32}),
  parameterInfo: struct({size: u32, trigger: u32, initial: f32, low: f32, high: f32}),

  twoBoneJob: struct({size: u32, limb, target: vec3, weight: f32, pole: vec3, poleWeight: f32, softness: f32}),
  aimJob: struct({
    size: u32, joint: u32, jointCount: u32, axis: vec3, origin: vec3, target: vec3, weight: f32, limit: f32,
  }),
  foot: struct({leg: limb, ground: vec3, normal: vec3, knee: vec3, weight: f32}),
  feetJob: struct({size: u32, pelvis: u32, feet: pointer, footCount: u32, maxStep: f32}),

  skinInfo: struct({size: u32, slotCount: u32, joints: pointer, inverseBinds: pointer}),
  meshInfo: struct({
    size: u32, topology: u32, joint: u32, skin: u32, material: u32, vertexCount: u32, indexCount: u32, indexSize: u32,
    influences: u32, drawCount: u32, paletteCount: u32, dualCapacity: u32, targetCount: u32, vertexByteCount: u32,
    vertexBytes: pointer, indexBytes: pointer, sourceByteCount: u64, quantisationError: f32, limitedCount: u32,
    limitError: meshError, heaviestError: meshError, original: u32,
  }),
  attribute: vertexAttribute,
  target: struct({
    size: u32, morph: u32, count: u32, indexSize: u32, vertices: pointer, positions: vertexAttribute,
    normals: vertexAttribute,
  }),
  level: struct({size: u32, error: f32, jointCount: u32, joints: pointer}),
  draw: struct({
    size: u32, firstIndex: u32, indexCount: u32, firstVertex: u32, vertexCount: u32, firstMatrix: u32,
    matrixCount: u32, slots: pointer,
  }),
  dualQuaternion: struct({real: vec4, dual: vec4, stretch: matrix}),
  vertex: struct({position: vec4, normal: vec4}),
  skinJob: struct({
    size: u32, level: u32, morphs: pointer, morphCount: u32, capacity: u32, vertices: pointer, tangents: pointer,
  }),
  material: struct({
    size: u32, flags: u32, alphaMode: u32, alphaCutoff: f32, baseColour: vec4, emissive: vec3, metallic: f32,
    roughness: f32, normalScale: f32, occlusionStrength: f32, baseColourTexture: textureUse,
    metallicRoughnessTexture: textureUse, normalTexture: textureUse, occlusionTexture: textureUse,
    emissiveTexture: textureUse,
  }),
  texture: textureUse,
  textureSlot: struct({size: u32, texture: textureUse, minFilter: u32}),
  image: struct({
    size: u32, byteCount: u32, bytes: pointer, mimeType: pointer, reference: pointer, width: u32, height: u32,
    psnr: f32,
  }),
  mip: struct({
    size: u32, format: u32, levelCount: u32, width: u32, height: u32, blockSide: u32, blockBytes: u32, byteCount: u32,
    bytes: pointer,
  }),
  crowdInfo: struct({
    size: u32, width: u32, height: u32, componentSize: u32, columnCount: u32, byteCount: u32, bytes: pointer,
  }),
  crowdInstance: struct({worldFromModel: matrix, frames: vec3, clock: vec2}),

  camera: struct({
    size: u32, joint: u32, aim: vec4, projection: u32, yfov: f32, aspectRatio: f32, halfWidth: f32, halfHeight: f32,
    znear: f32, zfar: f32,
  }),
  light: struct({
    size: u32, joint: u32, aim: vec4, type: u32, colour: vec3, intensity: f32, range: f32, innerAngle: f32,
    outerAngle: f32,
  }),
  curveInfo: struct({size: u32, joint: u32, type: u32, rest: f32}),

  pathInfo: struct({
    size: u32, closed: u32, length: f64, duration: f64, error: f64, origin: dvec3, boundsLow: dvec3, boundsHigh: dvec3,
    segmentCount: u32, markerCount: u32, tableCount: u32, tableBytes: u32, frameCount: u32, polylineCount: u32,
    polyline: pointer,
  }),
  pathPoint: struct({
    position: dvec3, distance: f64, parameter: f64, tangent: vec3, up: vec3, rotation: vec4, curvature: f32,
    direction: f32,
  }),

  placement,
  bodyInfo: struct({
    size: u32, type: u32, flags: u32, locks: u32, joint: u32, carrier: u32, layer: u32, firstCollider: u32,
    colliderCount: u32, placement, origin: placement, mass: f32, inertia: vec3, volume: f32, velocity: vec3,
    angularVelocity: vec3, drag: f32, angularDrag: f32, gravityFactor: f32, sleepSpeed: f32, sleepAngularSpeed: f32,
    sweptRadius: f32, frictionScale: vec3, travel: vec3, travelSeconds: f32,
  }),
  colliderInfo: struct({
    size: u32, shape: u32, body: u32, layer: u32, material: u32, placement, halfExtents: vec3, radius: f32,
    halfHeight: f32, uncovered: f32, bulge: f32, vertexCount: u32, triangleCount: u32, vertices: pointer,
    triangles: pointer,
  }),
  physicsMaterialInfo: struct({
    size: u32, surface: struct({staticFriction: f32, dynamicFriction: f32, bounce: f32}), frictionCombine: u32,
    bounceCombine: u32, colour: u32,
  }),
  constraintInfo: struct({
    size: u32, type: u32, flags: u32, bodyA: u32, bodyB: u32, frameA: placement, frameB: placement, breakForce: f32,
    breakTorque: f32, linear: arrayOf(freedom, 3), angular: arrayOf(freedom, 3), distance: freedom,
  }),
};

/**
 * @template {keyof typeof RBK} Name
 * @typedef {ReturnType<(typeof RBK)[Name]['read']>} Struct
 */
