// An asset's meshes as plain arrays, for an engine to upload.
import {FORMAT, NONE, SEMANTIC, WINDING} from './constants.js';
import {RBK} from './layouts.js';

/**
 * @typedef {import('./asset.js').Asset} Asset
 * @typedef {import('./runtime.js').Runtime} Runtime
 *
 * @typedef {object} Shape What placements of one mesh share.
 * @property {Float32Array} positions
 * @property {Float32Array | null} normals
 * @property {Float32Array | null} tangents Four numbers a vertex, as have the colours and the weights.
 * @property {Float32Array | null} colours
 * @property {Float32Array | null} weights Null without a skin.
 * @property {Float32Array[]} uvSets
 * @property {{positions: Float32Array, normals: Float32Array | null}[]} targets What each morph adds to every vertex.
 * @property {{indices: Uint16Array | Uint32Array, slots: Uint16Array | null}[]} levels `slots` go with the weights.
 *
 * @typedef {object} MeshData
 * @property {string} name
 * @property {Shape} shape
 * @property {number} topology 0 for triangles, 1 for lines and 2 for points.
 * @property {number} joint Without a skin, the mesh follows it.
 * @property {number} skin Or -1.
 * @property {number} material Or -1.
 * @property {number[]} morphs The morph of each target.
 */

/**
 * @type {Record<number, [number, (view: DataView, at: number) => number]>} The bytes of a component, and its reader.
 */
const COMPONENTS = {
  [FORMAT.float32]: [4, (view, at) => view.getFloat32(at, true)],
  [FORMAT.unorm8]: [1, (view, at) => view.getUint8(at) / 255],
  [FORMAT.snorm8]: [1, (view, at) => Math.max(view.getInt8(at) / 127, -1)],
  [FORMAT.uint8]: [1, (view, at) => view.getUint8(at)],
  [FORMAT.unorm16]: [2, (view, at) => view.getUint16(at, true) / 65535],
  [FORMAT.snorm16]: [2, (view, at) => Math.max(view.getInt16(at, true) / 32767, -1)],
};

/** @param {Runtime} runtime @param {import('./layouts.js').Struct<'attribute'>} attribute @param {number} width */
function decodeAttribute(runtime, {bytes, byteOffset, stride, count, format, bias, scale}, width) {
  const [size, read] = COMPONENTS[format], view = new DataView(runtime.memory.buffer, bytes + byteOffset);
  const numbers = new Float32Array(count * width);
  for (let i = 0; i < count; ++i) {
    for (let k = 0; k < width; ++k) numbers[i * width + k] = bias[k] + scale[k] * read(view, i * stride + k * size);
  }
  return numbers;
}

/** @param {Runtime} runtime @param {number} at @param {number} count @param {number} size */
const indicesAt = (runtime, at, count, size) => (size === 2 ? runtime.shorts(at, count) : runtime.words(at, count));

/** @param {Runtime} runtime @param {import('./layouts.js').Struct<'target'>} target @param {number} vertexCount */
function denseTarget(runtime, {vertices, count, indexSize, positions, normals}, vertexCount) {
  /** @param {typeof positions} attribute */
  const spread = (attribute) => {
    const moves = decodeAttribute(runtime, attribute, 3), dense = new Float32Array(3 * vertexCount);
    indicesAt(runtime, vertices, count, indexSize)
      .forEach((vertex, i) => dense.set(moves.subarray(3 * i, 3 * i + 3), 3 * vertex));
    return dense;
  };
  return {positions: spread(positions), normals: normals.format ? spread(normals) : null};
}

/**
 * All of a level's draws as one.
 * @param {Runtime} runtime @param {number} mesh @param {import('./layouts.js').Struct<'meshInfo'>} info
 * @param {number} level @param {Float32Array | null} joints
 */
function joinDraws(runtime, mesh, info, level, joints) {
  const draws = Array.from({length: info.drawCount}, (_, i) =>
    runtime.get(RBK.draw, (out) => runtime.c.rbk_mesh_draw(mesh, level, i, out)));
  const stored = indicesAt(runtime, info.indexBytes, info.indexCount, info.indexSize);
  const count = draws.reduce((sum, draw) => sum + draw.indexCount, 0);
  const indices = info.indexSize === 2 ? new Uint16Array(count) : new Uint32Array(count);
  const slots = info.skin === NONE ? null : new Uint16Array(4 * info.vertexCount);
  let filled = 0;
  for (const draw of draws) {
    indices.set(stored.subarray(draw.firstIndex, draw.firstIndex + draw.indexCount), filled);
    filled += draw.indexCount;
    const palette = runtime.shorts(draw.slots, draw.matrixCount), end = 4 * (draw.firstVertex + draw.vertexCount);
    for (let i = 4 * draw.firstVertex; slots && i < end; ++i) slots[i] = palette[joints ? joints[i] : 0];
  }
  return {indices, slots};
}

/**
 * @param {Asset} asset @param {number} mesh @param {import('./layouts.js').Struct<'meshInfo'>} info
 * @param {import('./layouts.js').Struct<'target'>[]} targets
 * @returns {Shape}
 */
function readShape({runtime, file}, mesh, info, targets) {
  /** @param {number} semantic @param {number} width */
  const read = (semantic, width) => {
    const attribute = runtime.find(RBK.attribute, (out) => runtime.c.rbk_mesh_attribute(mesh, semantic, out));
    return attribute && decodeAttribute(runtime, attribute, width);
  };
  const uvSets = [], joints = read(SEMANTIC.joints, 4);
  for (let set; uvSets.length < 4 && (set = read(SEMANTIC.uv + uvSets.length, 2));) uvSets.push(set);
  return {
    positions: read(SEMANTIC.position, 3) || new Float32Array(),
    normals: read(SEMANTIC.normal, 3), tangents: read(SEMANTIC.tangent, 4), colours: read(SEMANTIC.colour, 4), uvSets,
    weights: info.skin === NONE ? null :
      read(SEMANTIC.weights, 4) || new Float32Array(4 * info.vertexCount).map((_, i) => Number(i % 4 === 0)),
    targets: targets.map((target) => denseTarget(runtime, target, info.vertexCount)),
    levels: Array.from({length: runtime.c.rbk_level_count(file)},
      (_, level) => joinDraws(runtime, mesh, info, level, joints)),
  };
}

/**
 * Copies of the meshes and the skins, and each level's error in metres. A skin has a joint and twelve numbers of its
 * inverse bind matrix, by rows, for each slot. Skinned triangles run anticlockwise at rest, also under a mirror.
 * @param {Asset} asset
 */
export function readMeshes(asset) {
  asset.require();
  const {runtime, file, joints} = asset, {c} = runtime;
  /** @type {number[]} */
  const owned = [];
  /** @type {Map<string, Shape>} */
  const shapes = new Map();
  const [mesh, rest] = runtime.collect(owned, () =>
    [RBK.private.size, joints.length * RBK.matrix.size].map((size) => runtime.allocate(size)));
  runtime.check(c.rbk_local_to_model(file, c.rbk_rest_pose(file), rest, joints.length));
  /** @type {MeshData[]} */
  const meshes = asset.names('MESH').map((name, index) => {
    runtime.check(c.rbk_mesh_get(file, index, mesh));
    const info = runtime.get(RBK.meshInfo, (out) => c.rbk_mesh_describe(mesh, out));
    const targets = Array.from({length: info.targetCount},
      (_, i) => runtime.get(RBK.target, (out) => c.rbk_mesh_target(mesh, i, out)));
    const turned = info.skin !== NONE && c.rbk_mesh_winding(mesh, rest, joints.length) === WINDING.clockwise;
    const key = `${info.original} ${info.skin} ${turned}`, known = shapes.get(key);
    const shape = known || readShape(asset, mesh, info, targets);
    if (turned && !known) for (const {indices} of shape.levels) indices.reverse();
    shapes.set(key, shape);
    const {topology, joint, skin, material} = info;
    return {name, shape, topology, joint, skin: skin | 0, material: material | 0,
      morphs: targets.map(({morph}) => morph)};
  });
  runtime.free(owned);
  const skins = asset.names('SKIN').map((_, index) => {
    const skin = runtime.get(RBK.skinInfo, (out) => c.rbk_skin_describe(file, index, out));
    return {
      joints: runtime.shorts(skin.joints, skin.slotCount).slice(),
      inverseBinds: runtime.floats(skin.inverseBinds, 12 * skin.slotCount).slice(),
    };
  });
  const levelErrors = Array.from({length: c.rbk_level_count(file)}, (_, level) =>
    runtime.get(RBK.level, (out) => c.rbk_level_describe(file, level, out)).error);
  return {meshes, skins, levelErrors};
}
