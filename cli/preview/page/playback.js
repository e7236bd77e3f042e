// What is playing: a clip through the runtime's mixer, a tree through its player, a replay, a path or nothing.
import {EASE, NONE, WRAP} from './constants.js';
import {arrayOf, RBK} from './layouts.js';
import {IDENTITY, magnitude, times} from './maths.js';
import {Pose} from './pose.js';

/**
 * @typedef {import('./asset.js').Clip} Clip
 * @typedef {import('./asset.js').Tree} Tree
 * @typedef {import('./paths.js').Path} Path
 * @typedef {import('./replay.js').Replay} Replay
 */

const MOST_PLAYING = 32, MOST_EVENTS = 16;
/** Far less than any frame lasts. */
const SAME_SECONDS = 1e-6;

export class Playback {
  /** @param {import('./asset.js').Asset} asset */
  constructor(asset) {
    const {runtime, file, trees} = asset, {c} = runtime;
    this.asset = asset;
    this.pose = new Pose(asset);
    /** @type {Clip | null} At most one of these four is set. */
    this.clip = null;
    /** @type {Tree | null} */
    this.tree = null;
    /** @type {Replay | null} */
    this.replay = null;
    /** @type {Path | null} */
    this.path = null;
    /** @type {Clip[]} What the mixer was given, the latest first. */
    this.mixed = [];
    this.paused = false;
    this.speed = 1;
    this.fadeSeconds = 0.25;
    this.wrap = WRAP.loop;
    this.rootMotion = false;
    /** @type {Map<number, number>} Morph weights that were set by hand. */
    this.heldMorphs = new Map();
    /** Seconds played since the last choice or seek, not wrapped. */
    this.elapsed = 0;

    this.mixerSize = c.rbk_mixer_size(file);
    this.mixer = runtime.allocate(this.mixerSize);
    this.playerSize = trees.reduce((most, tree) => Math.max(most, c.rbk_player_size(tree.handle)), 0);
    this.player = runtime.allocate(this.playerSize);
    this.place = runtime.allocate(RBK.motion.size);
    this.list = runtime.allocate(MOST_PLAYING * RBK.playing.size);
    const events = runtime.allocate(MOST_EVENTS * RBK.event.size);
    this.step = runtime.storeStruct(RBK.step, {eventCapacity: MOST_EVENTS, events});
  }

  /** @param {{clip?: Clip, tree?: Tree, replay?: Replay, path?: Path}} choice Nothing chooses the rest pose. */
  choose({clip, tree, replay, path}) {
    const {runtime, file} = this.asset, {c} = runtime;
    const fades = clip && this.clip && !this.paused && !clip.playback.additive && !this.clip.playback.additive;
    this.clip = clip || null;
    this.tree = tree || null;
    this.replay = replay || null;
    this.path = path || null;
    this.elapsed = 0;
    if (!fades) {
      runtime.bytes(this.place, RBK.motion.size).fill(0);
      runtime.check(c.rbk_mixer_create(file, this.mixer, this.mixerSize, runtime.scratch));
    }
    if (clip) {
      this.mixed = [clip, ...this.mixed].slice(0, MOST_PLAYING);
      runtime.check(c.rbk_mixer_play(this.mixer, clip.handle, this.wrap, fades ? this.fadeSeconds : 0, EASE.smooth));
    }
    if (!tree) return;
    const {list, count} = this.asset.bindings;
    runtime.check(c.rbk_player_create_bound(tree.handle, list, count, this.player, this.playerSize, runtime.scratch));
  }

  /** @param {number} seconds Ends any fade, so that the pose is the clip's alone. */
  seek(seconds) {
    const {runtime} = this.asset, {c} = runtime;
    // A loop's end is its start, but someone who scrubs to the end wants the last frame.
    const last = this.duration() * (this.wrap === WRAP.loop ? 1 - Number.EPSILON * 4 : 1);
    this.elapsed = Math.max(0, Math.min(seconds, last));
    if (!this.clip) return;
    runtime.check(c.rbk_mixer_play(this.mixer, this.clip.handle, this.wrap, 0, EASE.smooth));
    runtime.check(c.rbk_mixer_seek(this.mixer, this.elapsed));
    runtime.check(c.rbk_clip_root_motion(this.clip.handle, 0, this.elapsed, WRAP.clamp, this.place));
  }

  /** @param {1 | -1} direction Pauses at the next stored frame that way. */
  stepFrame(direction) {
    const {clip, replay, path} = this, {c} = this.asset.runtime, now = this.seconds();
    const frames = clip ? times(clip.info.frameCount, (frame) => c.rbk_clip_frame_time(clip.handle, frame)) :
      replay ? times(replay.count, (frame) => frame * replay.step) :
        path ? path.plot().samples.map(([seconds]) => seconds) : [];
    const beyond = frames.filter((seconds) => (seconds - now) * direction > SAME_SECONDS);
    this.paused = true;
    if (beyond.length > 0) this.seek(beyond[direction > 0 ? 0 : beyond.length - 1]);
  }

  /** @param {number} wrap */
  setWrap(wrap) {
    const seconds = this.seconds();
    this.wrap = wrap;
    this.seek(seconds);
  }

  /** @param {number} parameter @param {number} value */
  setParameter(parameter, value) {
    this.asset.runtime.check(this.asset.runtime.c.rbk_player_set_parameter(this.player, parameter, value));
  }

  /** @param {number} parameter */
  parameter(parameter) {
    return this.asset.runtime.c.rbk_player_parameter(this.player, parameter);
  }

  /** @param {number} layer @returns {number} Its state, or -1. */
  state(layer) {
    return this.asset.runtime.c.rbk_player_state(this.player, layer);
  }

  duration() {
    const timed = this.clip || this.replay || this.path;
    return timed ? timed.duration : 0;
  }

  seconds() {
    return this.asset.runtime.c.rbk_wrap_value(this.elapsed, this.duration(), this.wrap);
  }

  finished() {
    return this.wrap === WRAP.clamp && this.duration() > 0 && this.elapsed >= this.duration() &&
      this.playing().length <= 1;
  }

  /** The clips that take part in the pose, each by its place in the asset's list. */
  playing() {
    const {runtime} = this.asset, {c} = runtime;
    let count = 0;
    if (this.clip) count = c.rbk_mixer_playing(this.mixer, this.list, MOST_PLAYING);
    if (this.tree) count = c.rbk_player_playing(this.player, this.list, MOST_PLAYING);
    const {tree} = this, mixed = [...this.mixed];
    return runtime.read(arrayOf(RBK.playing, Math.min(count, MOST_PLAYING)), this.list).map((each) => {
      if (tree) return {...each, clip: this.asset.clips.findIndex(({name}) => name === tree.clips[each.clip])};
      // The mixer numbers a clip within its own file, and lists the latest first.
      const [clip] = mixed.splice(mixed.findIndex(({indexInFile}) => indexInFile === each.clip), 1);
      return {...each, clip: clip ? clip.index : 0};
    });
  }

  /**
   * @param {number} seconds
   * @returns {{events: string[], metres: number | null}} What fired, and how far root motion went, if there is any.
   */
  advance(seconds) {
    const {runtime, clips} = this.asset, {c} = runtime;
    const from = this.seconds();
    this.elapsed += seconds;
    if (this.replay) {
      const to = this.seconds(), wrapped = this.wrap === WRAP.loop && to < from;
      /** @param {{seconds: number}} event */
      const passed = ({seconds: at}) => (wrapped ? at >= from || at < to : at >= from && at < to);
      return {events: this.replay.events.filter(passed).map(({name}) => name), metres: null};
    }
    if (!this.clip && !this.tree) return {events: [], metres: null};
    if (this.clip) runtime.check(c.rbk_mixer_advance(this.mixer, seconds, this.step));
    else runtime.check(c.rbk_player_advance(this.player, seconds, this.step));
    const step = runtime.read(RBK.step, this.step);
    runtime.doubles(runtime.scratch, 4).set([...step.motion.translation, step.motion.yaw]);
    c.rbk_motion_append(this.place, runtime.scratch);
    const events = runtime.read(arrayOf(RBK.event, step.eventCount), step.events);
    return {
      events: events.filter(({marker}) => !marker).map(({name}) => runtime.text(name)),
      metres: clips.some(({playback}) => playback.rootJoint !== NONE) ? magnitude(step.motion.translation) : null,
    };
  }

  /** Where root motion has taken the character. */
  worldFromModel() {
    const {runtime} = this.asset;
    if (!this.rootMotion) return IDENTITY;
    return runtime.get(RBK.matrix, (out) => runtime.c.rbk_motion_matrix(this.place, out)).rows.flat();
  }

  /** Brings `pose` up to date. */
  sample() {
    const {runtime} = this.asset, {c} = runtime, {pose} = this;
    pose.rest();
    if (this.clip && this.clip.playback.additive) {
      // Over its own base, it looks as it was authored.
      runtime.check(c.rbk_clip_sample_base(this.clip.handle, pose.local, pose.count));
      runtime.check(c.rbk_mixer_layer(this.mixer, 1, 0, pose.buffers));
    } else if (this.clip) {
      runtime.check(c.rbk_mixer_sample(this.mixer, pose.buffers));
    }
    if (this.tree) runtime.check(c.rbk_player_sample(this.player, pose.buffers));
    if (this.replay) this.replay.sample(this.seconds(), pose);
    for (const [morph, weight] of this.heldMorphs) pose.weights()[morph] = weight;
    pose.finish();
  }
}
