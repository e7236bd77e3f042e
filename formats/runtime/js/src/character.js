// One playing copy of an asset, with no engine in it.
import {indexOfName, Library} from './asset.js';
import {EASE, kind, WRAP} from './constants.js';
import {Aim, Feet, Reach} from './ik.js';
import {offsets, RBK} from './layouts.js';
import {Part, Posed} from './posed.js';

/**
 * @typedef {import('./asset.js').Asset} Asset
 * @typedef {import('./ik.js').Limb} Limb
 * @typedef {import('./path.js').Vector} Vector
 * @typedef {(name: string, weight: number) => void} Listener `weight` is the share of the event's clip in the pose.
 *
 * @typedef {object} CharacterOptions
 * @property {string} [tree] A tree to run, of the asset or of a library.
 * @property {Asset[]} [libraries] Files whose clips and trees it may play.
 *
 * @typedef {object} PlayOptions
 * @property {number} [fade] Seconds. 0.2 by default, and none for the first clip.
 * @property {keyof typeof WRAP} [wrap] By default it loops if it was baked as a loop, and else holds its end.
 * @property {number} [speed]
 * @property {number} [time] Seconds at which to start.
 */

const STEP = offsets(RBK.step), EVENT = offsets(RBK.event);
const MOST_EVENTS = 64, USUAL_FADE_SECONDS = 0.2;
const identity = () => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

export class Character extends Posed {
  /** @param {Asset} asset @param {CharacterOptions} [options] */
  constructor(asset, {tree, libraries = []} = {}) {
    super(asset);
    const {runtime, file, joints, morphs} = asset, {c} = runtime;
    /** The root motion of the last update, in the character's own axes: x, y and z, then the turn about Y. */
    this.motion = new Float64Array(4);
    /** How many events found no room in their update, of more than 64. */
    this.eventsMissed = 0;
    /** By columns. Only IK uses them. */
    this.worldFromModel = identity();
    this.modelFromWorld = identity();
    /** @type {(Reach | Aim | Feet)[]} */
    this.solvers = [];
    /** @type {Part[]} */
    this.parts = [];
    /** @type {Library[]} */
    this.libraries = [];
    /** @type {Map<string, Listener[]>} */
    this.listeners = new Map();
    /** @type {{morph: number, weight: number}[]} */
    this.heldMorphs = [];
    /** @type {Record<'parameters' | 'layers' | 'states', string[]>} */
    this.tree = {parameters: [], layers: [], states: []};
    this.player = 0;
    this.hasPlayed = false;

    this.local = this.keep(() => runtime.allocate(joints.length * RBK.transform.size));
    this.buffers = this.keep(() => runtime.storeStruct(RBK.poseBuffers,
      {joints: this.local, morphs: this.morphs, jointCapacity: joints.length, morphCapacity: morphs.length}));
    this.events = this.keep(() => runtime.allocate(MOST_EVENTS * RBK.event.size));
    this.step = this.keep(() => runtime.storeStruct(RBK.step, {eventCapacity: MOST_EVENTS, events: this.events}));
    this.mixer = this.keep(() => runtime.allocate(c.rbk_mixer_size(file)));
    try {
      runtime.check(c.rbk_mixer_create(file, this.mixer, c.rbk_mixer_size(file), runtime.scratch));
      for (const library of libraries) this.libraries.push(Library.use(asset, library));
      if (tree !== undefined) this.keep(() => this.startTree(tree));
      this.pose();
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  /**
   * Fades to a clip of the asset or of a library. Beside a tree, the clip plays over it until `stop`.
   * @param {string} clip @param {PlayOptions} [options]
   */
  play(clip, {fade = this.hasPlayed || this.player ? USUAL_FADE_SECONDS : 0, wrap, speed = 1, time = 0} = {}) {
    this.require();
    const {asset, libraries, mixer} = this, {runtime} = asset, {c} = runtime;
    const names = asset.clips.concat(...libraries.map(({file}) => file.clips));
    const handle =
      asset.clipHandles.concat(...libraries.map((each) => each.clipHandles))[indexOfName(names, clip, 'clip')];
    const ending = wrap ? indexOfName(Object.keys(WRAP), wrap, 'wrap') :
      runtime.get(RBK.playbackInfo, (out) => c.rbk_playback_describe(handle, out)).wrap;
    runtime.check(c.rbk_mixer_play(mixer, handle, ending, fade, EASE.smooth));
    runtime.check(c.rbk_mixer_set_speed(mixer, speed));
    runtime.check(c.rbk_mixer_seek(mixer, time));
    this.hasPlayed = true;
  }

  /** @param {number} fade Seconds in which to go back to the tree, or to the rest pose. */
  stop(fade = USUAL_FADE_SECONDS) {
    this.require();
    this.asset.runtime.check(this.asset.runtime.c.rbk_mixer_stop(this.mixer, fade, EASE.smooth));
  }

  /** @param {string} parameter Of the tree. @param {number | boolean} value Leave it out to set off a trigger. */
  set(parameter, value = 1) {
    this.require();
    const {runtime} = this.asset, index = indexOfName(this.tree.parameters, parameter, 'parameter');
    runtime.check(runtime.c.rbk_player_set_parameter(this.player, index, Number(value)));
  }

  /** @param {string} [layer] By default the first. @returns {string | undefined} The state that it is in. */
  state(layer) {
    this.require();
    const index = layer === undefined ? 0 : indexOfName(this.tree.layers, layer, 'layer');
    return this.player ? this.tree.states[this.asset.runtime.c.rbk_player_state(this.player, index)] : undefined;
  }

  /** @param {string} name @param {number | null} weight Holds a morph there; null gives it back to the clips. */
  morph(name, weight) {
    const morph = indexOfName(this.asset.morphs, name, 'morph'),
      held = this.heldMorphs.find((each) => each.morph === morph);
    if (weight === null) this.heldMorphs = this.heldMorphs.filter((each) => each !== held);
    else if (held) held.weight = weight;
    else this.heldMorphs.push({morph, weight});
  }

  /** @param {string} event An event's or a marker's name. @param {Listener} listener */
  on(event, listener) {
    this.listeners.set(event, [...(this.listeners.get(event) || []), listener]);
  }

  /** @param {string} event @param {Listener} listener */
  off(event, listener) {
    this.listeners.set(event, (this.listeners.get(event) || []).filter((each) => each !== listener));
  }

  /** @param {Asset} asset @returns {Part} Dispose of it to take it off. */
  wear(asset) {
    this.require();
    this.parts = [...this.parts.filter(({disposed}) => !disposed), new Part(this, asset)];
    return this.parts[this.parts.length - 1];
  }

  /** @param {Limb} limb @param {Vector} target */
  reach(limb, target) {
    return this.solving(new Reach(this, limb, target));
  }

  /** @param {string} joint @param {Vector} target @param {ConstructorParameters<typeof Aim>[3]} options */
  aim(joint, target, options = {}) {
    return this.solving(new Aim(this, joint, target, options));
  }

  /** @param {string | null} pelvis @param {Limb[]} legs @param {(point: Vector, normal: Vector) => void} ground */
  plantFeet(pelvis, legs, ground) {
    return this.solving(new Feet(this, pelvis, legs, ground));
  }

  /** @param {number} seconds Lets them pass, brings the pose up to date, and then tells the listeners. */
  update(seconds) {
    this.require();
    const {runtime} = this.asset, {c, u32} = runtime, {step, player} = this, at = step / 4;
    // The tree gives the root motion, and the events of both go into one list.
    u32[at + STEP.events / 4] = this.events;
    u32[at + STEP.eventCapacity / 4] = MOST_EVENTS;
    let count = 0;
    for (let turn = this.hasPlayed || !player ? 0 : 1; turn < (player ? 2 : 1); ++turn) {
      runtime.check(turn === 0 ? c.rbk_mixer_advance(this.mixer, seconds, step) :
        c.rbk_player_advance(player, seconds, step));
      count += u32[at + STEP.eventCount / 4];
      this.eventsMissed += u32[at + STEP.eventsMissed / 4];
      u32[at + STEP.events / 4] = this.events + count * RBK.event.size;
      u32[at + STEP.eventCapacity / 4] = MOST_EVENTS - count;
    }
    for (let i = 0; i < 4; ++i) this.motion[i] = runtime.f64[(step + STEP.motion) / 8 + i];
    this.travel();
    this.pose();
    for (let i = 0; i < count && !this.disposed; ++i) this.announce(this.events + i * RBK.event.size);
  }

  dispose() {
    for (const part of this.parts.splice(0)) part.dispose();
    for (const library of this.libraries.splice(0)) library.release();
    super.dispose();
  }

  /** An engine moves its object by `motion` here, before IK needs to know where that is. @protected */
  travel() {}

  /** @protected */
  pose() {
    const {solvers, parts, heldMorphs, buffers} = this, {runtime, file, joints} = this.asset, {c} = runtime;
    runtime.check(this.player ? c.rbk_player_sample(this.player, buffers) : c.rbk_mixer_sample(this.mixer, buffers));
    if (this.player && this.hasPlayed) runtime.check(c.rbk_mixer_layer(this.mixer, 1, 0, buffers));
    for (let i = 0; i < heldMorphs.length; ++i) {
      runtime.f32[this.morphs / 4 + heldMorphs[i].morph] = heldMorphs[i].weight;
    }
    for (let i = 0; i < solvers.length; ++i) if (solvers[i].weight > 0) solvers[i].solve(this);
    runtime.check(c.rbk_local_to_model(file, this.local, this.model, joints.length));
    for (let i = 0; i < parts.length; ++i) if (!parts[i].disposed) parts[i].follow();
  }

  /**
   * @private
   * @template {Reach | Aim | Feet} Solver
   * @param {Solver} solver
   */
  solving(solver) {
    this.solvers.push(solver);
    return solver;
  }

  /**
   * @private
   * @param {string} name
   */
  startTree(name) {
    const {asset, libraries} = this, {runtime} = asset, {c} = runtime;
    indexOfName(asset.trees.concat(...libraries.map(({file}) => file.trees)), name, 'tree');
    const from = asset.trees.includes(name) ? null : libraries.find(({file}) => file.trees.includes(name));
    const tree = runtime.handle((out) => (from ? c.rbk_binding_tree(from.binding, from.file.trees.indexOf(name), out) :
      c.rbk_tree_get(asset.file, asset.trees.indexOf(name), out)));
    /** @param {string} tag */
    const names = (tag) =>
      Array.from({length: c.rbk_tree_count(tree, kind(tag))},
        (_, i) => runtime.text(c.rbk_tree_name(tree, kind(tag), i)));
    const bindings = runtime.allocate(4 * libraries.length), size = c.rbk_player_size(tree),
      player = runtime.allocate(size);
    runtime.u32.set(libraries.map(({binding}) => binding), bindings / 4);
    const status = c.rbk_player_create_bound(tree, bindings, libraries.length, player, size, runtime.scratch);
    const offered = asset.clips.concat(...libraries.map(({file}) => file.clips));
    if (status) for (const clip of names('CLIP')) indexOfName(offered, clip, 'library with the clip');
    runtime.check(status);
    this.player = player;
    this.tree = {parameters: names('PARM'), layers: names('LAYR'), states: names('STAT')};
  }

  /**
   * @private
   * @param {number} event An rbk_event.
   */
  announce(event) {
    const {runtime, texts} = this.asset, address = runtime.u32[(event + EVENT.name) / 4];
    let name = texts.get(address);
    if (name === undefined) texts.set(address, name = runtime.text(address));
    const listeners = this.listeners.get(name);
    if (!listeners) return;
    const weight = runtime.f32[(event + EVENT.weight) / 4];
    for (let i = 0; i < listeners.length; ++i) listeners[i](name, weight);
  }
}
