// What an opened file lists: joints, morphs, clips, trees, meshes and levels.
import {kind, NONE, TOPOLOGY} from './constants.js';
import {RBK} from './layouts.js';
import {times} from './maths.js';

/**
 * @typedef {import('./runtime.js').Runtime} Runtime
 * @typedef {ReturnType<typeof openAsset>} Asset
 * @typedef {{name: string, handle: number, indexInFile: number}} Offer A clip or a tree.
 * @typedef {ReturnType<typeof describeClip>} Clip
 * @typedef {ReturnType<typeof describeTree>} Tree
 * @typedef {ReturnType<typeof describeMesh>} Mesh
 */

/**
 * @param {Runtime} runtime @param {Offer} offer
 * @param {number} index Its place among all the clips that are offered. The asset's own come first.
 */
function describeClip(runtime, {name, handle, indexInFile}, index) {
  const {c} = runtime;
  const playback = runtime.get(RBK.playbackInfo, (out) => c.rbk_playback_describe(handle, out));
  return {
    name, index, indexInFile, handle, playback,
    duration: c.rbk_clip_duration(handle),
    info: runtime.get(RBK.clipInfo, (out) => c.rbk_clip_describe(handle, out)),
    events: times(playback.eventCount, (i) => {
      const event = runtime.get(RBK.event, (out) => c.rbk_clip_event(handle, i, out));
      return {name: runtime.text(event.name), seconds: event.seconds};
    }),
  };
}

/** @param {Runtime} runtime @param {Offer} offer */
function describeTree(runtime, {name, handle}) {
  const {c} = runtime;
  /** @param {string} tag */
  const names = (tag) =>
    times(c.rbk_tree_count(handle, kind(tag)), (i) => runtime.text(c.rbk_tree_name(handle, kind(tag), i)));
  return {
    name, handle,
    clips: names('CLIP'),
    layers: names('LAYR'),
    states: names('STAT'),
    parameters: names('PARM').map((label, i) => ({
      name: label, ...runtime.get(RBK.parameterInfo, (out) => c.rbk_parameter_describe(handle, i, out)),
    })),
  };
}

/** @param {Runtime} runtime @param {number} file @param {number} index */
function describeMesh(runtime, file, index) {
  const {c} = runtime;
  const handle = runtime.handle((out) => c.rbk_mesh_get(file, index, out));
  const info = runtime.get(RBK.meshInfo, (out) => c.rbk_mesh_describe(handle, out));
  const skin =
    info.skin === NONE ? null : runtime.get(RBK.skinInfo, (out) => c.rbk_skin_describe(file, info.skin, out));
  const slotJoints = skin ? runtime.shorts(skin.joints, skin.slotCount) : [info.joint];
  const levels = times(c.rbk_level_count(file), (level) => times(info.drawCount, (i) => {
    const draw = runtime.get(RBK.draw, (out) => c.rbk_mesh_draw(handle, level, i, out));
    return {...draw, joints: Array.from(runtime.shorts(draw.slots, draw.matrixCount), (slot) => slotJoints[slot])};
  }));
  return {handle, info, levels};
}

/** @param {Runtime} runtime @param {Uint8Array} bytes */
function openFile(runtime, bytes) {
  const stored = runtime.store(bytes);
  return runtime.handle((out) => runtime.c.rbk_open(stored, bytes.length, 0, out));
}

/** @param {Runtime} runtime @param {number} character @param {Uint8Array} bytes */
function bindLibrary(runtime, character, bytes) {
  const file = openFile(runtime, bytes), size = runtime.c.rbk_binding_size(character, file);
  const binding = runtime.allocate(size);
  runtime.check(runtime.c.rbk_binding_create(character, file, binding, size, runtime.scratch, 0));
  return {file, binding};
}

/** @param {Runtime} runtime @param {Uint8Array} bytes @param {Uint8Array[]} libraryFiles */
export function openAsset(runtime, bytes, libraryFiles) {
  const {c} = runtime;
  const file = openFile(runtime, bytes);
  const libraries = libraryFiles.map((library) => bindLibrary(runtime, file, library));
  const bindings = {count: libraries.length, list: runtime.allocate(4 * libraries.length)};
  runtime.words(bindings.list, bindings.count).set(libraries.map(({binding}) => binding));
  /** @param {string} tag @param {number} from */
  const names = (tag, from = file) =>
    times(c.rbk_count(from, kind(tag)), (i) => runtime.text(c.rbk_name(from, kind(tag), i)));
  /**
   * The asset's own, and then what each library has under a name that is not yet taken.
   * @param {string} tag @param {Runtime['c'][string]} getOwn @param {Runtime['c'][string]} getBound
   */
  const offers = (tag, getOwn, getBound) => {
    /** @type {Map<string, Offer>} */
    const found = new Map();
    for (const {file: from, binding} of [{file, binding: 0}, ...libraries]) {
      names(tag, from).forEach((name, i) => {
        if (found.has(name)) return;
        const handle = runtime.handle((out) => (binding ? getBound(binding, i, out) : getOwn(file, i, out)));
        found.set(name, {name, handle, indexInFile: i});
      });
    }
    return [...found.values()];
  };
  const meshes = times(c.rbk_count(file, kind('MESH')), (i) => describeMesh(runtime, file, i));
  const surfaces = meshes.filter((mesh) => mesh.info.topology === TOPOLOGY.triangles);
  const joints = names('JOIN').map((name, i) => ({name, parent: c.rbk_joint_parent(file, i)}));
  const deformers = new Set(meshes.flatMap((mesh) => mesh.levels[0].flatMap((draw) => draw.joints)));
  const linked = new Set(joints.flatMap(({parent}, joint) => (parent < 0 ? [] : [parent, joint])));
  return {
    runtime, file, names, meshes, bindings,
    byteCount: bytes.length,
    /** A root's parent is -1. */
    joints,
    /** The joints that move some vertex. */
    deformers,
    /** The joints that the camera looks at. An export's cameras and lights stand alone, often far away. */
    figure: [...(deformers.size > 0 ? deformers : linked.size > 0 ? linked : joints.keys())],
    isSkinned: meshes.some(({info}) => info.skin !== NONE),
    morphs: names('MRPH'),
    clips: offers('CLIP', c.rbk_clip_get, c.rbk_binding_clip).map((offer, i) => describeClip(runtime, offer, i)),
    trees: offers('TREE', c.rbk_tree_get, c.rbk_binding_tree).map((offer) => describeTree(runtime, offer)),
    levels: times(c.rbk_level_count(file), (level) => ({
      error: runtime.get(RBK.level, (out) => c.rbk_level_describe(file, level, out)).error,
      triangles: surfaces.flatMap((mesh) => mesh.levels[level]).reduce((sum, draw) => sum + draw.indexCount / 3, 0),
    })),
  };
}
