// The scene as a whole: what is shown, how time moves it, and where the camera looks.
import {Camera} from './camera.js';
import {BODY, BODY_TYPE} from '../../../formats/runtime/js/src/constants.js';
import {crowdReach} from './crowd.js';
import {Fittings} from './fittings.js';
import {
  add, apply, boxAround, centreOf, clamp, column, corners, endsOf, IDENTITY, magnitude, radiusOf, scaled, subtract,
  times,
} from './maths.js';
import {Path} from './paths.js';
import {Physics} from './physics.js';
import {Playback} from './playback.js';
import {Replay} from './replay.js';
import {sketchSkeleton} from './skeleton.js';
import {Sketch} from './sketch.js';
import {openSources} from './sources.js';

const UNIT_BOX = {low: [-0.5, 0, -0.5], high: [0.5, 1, 0.5]};

export class Viewer {
  /** @param {import('./asset.js').Asset} asset @param {import('./data.js').PageData} data */
  constructor(asset, data) {
    this.asset = asset;
    this.camera = new Camera();
    this.playback = new Playback(asset);
    this.paths = asset.names('PATH').map((name, index) => new Path(asset, name, index));
    this.physics = asset.names('PHYS').length > 0 ? new Physics(asset) : null;
    this.replay = data.replay && this.physics ? new Replay(data.replay, this.physics) : null;
    this.fittings = new Fittings(this.playback, data.sockets);
    this.sources = openSources(this.playback.pose, data.sources);
    const hasMeshes = asset.meshes.length > 0;
    this.hasFigure = hasMeshes || asset.joints.length > 1 || asset.clips.length > 0;
    this.shown = {
      meshes: hasMeshes, skeleton: this.hasFigure && !hasMeshes, wireframe: false, dual: false, level: 0,
      /** @type {Set<number>} Joints whose meshes are not drawn. */
      hiddenParts: new Set(),
      /** The joint whose weights are shown, or -1. */
      joint: -1,
      crowd: 1, source: true, sockets: true, cameras: true,
      /** The file's camera that is looked through, or -1. */
      lens: -1,
      paths: true, polygons: !this.hasFigure, frames: !this.hasFigure,
      /** The path that the character walks, or -1. */
      walked: -1,
      colliders: true, constraints: true,
      /** The body that is picked out and followed, or -1. */
      body: -1,
    };
    this.pathSeconds = 0;
    this.walkedMetres = 0;
    this.world = IDENTITY;
    /** @type {number[] | null} The point that the camera keeps in view. */
    this.tracked = null;

    const opening = asset.clips.find(({name}) => /(^|\|)idle$/i.test(name)) || asset.clips[0];
    this.playback.choose(opening ? {clip: opening} : {path: this.paths[0]});
    this.pose();
    const figure = this.hasFigure ? this.playback.pose.bounds() : null;
    const whole = boxAround([...(figure ? corners(figure) : []), ...this.scenery()]) || UNIT_BOX;
    /** The radius of the figure, or of everything without one. */
    this.size = radiusOf(figure || whole) || radiusOf(whole) || 1;
    const [width, height, depth] = figure ? subtract(figure.high, figure.low) : [1, 1, 1];
    this.crowdSpacing = Math.max(width, depth, 0.6 * height) * 1.15;
    this.ground = {height: this.groundHeight(figure || whole), spacing: 10 ** Math.round(Math.log10(this.size * 0.7))};
    if (!figure) this.camera.pitch = 0.45;
    /** Where the parts of a prop go in its first clip, unless it travels. */
    this.swept = hasMeshes && opening && !asset.isSkinned ? this.sweptPoints() : [];
    /** Whether the camera takes it in whole, as it does a place or a prop, or keeps up with it as a character. */
    this.isScene = !figure || this.swept.length > 0 ||
      (!asset.isSkinned && this.physics !== null && this.physics.bodies.some(({flags}) => !(flags & BODY.ragdoll)));
    this.replayed = this.replay && this.physics ? this.replayedPoints(this.replay, this.physics) : [];
  }

  /**
   * What `measure` finds at even steps through the chosen clip or replay, which is left at its start.
   * @template T
   * @param {number} steps @param {() => T} measure
   */
  throughout(steps, measure) {
    return times(steps + 1, (i) => {
      this.playback.seek(this.playback.duration() * (1 - i / steps));
      this.playback.sample();
      return measure();
    });
  }

  sweptPoints() {
    const box = boxAround(this.throughout(8, () => endsOf(this.playback.pose.bounds())).flat());
    return box && radiusOf(box) < 4 * this.size ? endsOf(box) : [];
  }

  /**
   * Where the bodies go in a replay, short of falling off the world. Leaves the replay chosen, at its start.
   * @param {Replay} replay @param {Physics} physics
   */
  replayedPoints(replay, physics) {
    this.playback.choose({replay});
    const fixed = boxAround(physics.outline(IDENTITY, (body) => physics.bodies[body].type === BODY_TYPE.static));
    const lowest = replay.floor === null && fixed ? fixed.low[1] : -Infinity;
    const inWorld = () => physics.outline(IDENTITY).filter(([, y]) => y >= lowest);
    return this.throughout(16, () => endsOf(boxAround(inWorld()))).flat();
  }

  /** @param {import('./maths.js').Box} box */
  groundHeight({low, high}) {
    const {playback} = this;
    if (playback.clip && this.asset.meshes.length === 0) {
      // Motion capture seldom has its floor at zero. Feet are down for most of a clip.
      const lows = this.throughout(14, () => (playback.pose.bounds() || UNIT_BOX).low[1]);
      return lows.sort((a, b) => a - b)[3] - 0.02 * this.size;
    }
    return low[1] > 0 && low[1] < high[1] - low[1] ? 0 : low[1];
  }

  /** Points around the paths and colliders. */
  scenery() {
    const handles = this.shown.polygons ? this.paths.flatMap(({polygons}) => polygons.flat()) : [];
    return [...this.paths.flatMap(({box}) => endsOf(box)), ...handles, ...this.colliderOutline()];
  }

  colliderOutline() {
    return this.physics && this.shown.colliders ? this.physics.outline(this.world) : [];
  }

  /** The clip that a crowd plays and its time; null while there is no crowd. */
  crowd() {
    const {playback, shown, asset} = this;
    const [heaviest] = playback.playing().filter(({layer}) => layer === 0).sort((a, b) => b.weight - a.weight);
    if (shown.crowd === 1 || !heaviest) return null;
    const clip = asset.clips[heaviest.clip];
    return {count: shown.crowd, spacing: this.crowdSpacing, clip, seconds: heaviest.seconds};
  }

  /** Whether the picture changes with time. */
  isMoving() {
    const {playback} = this;
    const plays = playback.tree !== null || (playback.duration() > 0 && !playback.finished());
    return !playback.paused && (plays || (this.shown.paths && this.paths.length > 0 && !playback.path));
  }

  /** @param {number} seconds Of the wall clock. @returns {string[]} The events that fired. */
  advance(seconds) {
    return this.keepUp(this.playback.advance(seconds * this.playback.speed));
  }

  /** @param {1 | -1} direction */
  stepFrame(direction) {
    this.keepUp(this.playback.stepFrame(direction));
  }

  /** @param {import('./playback.js').Passed} passed Moves whatever is on a path by as much. */
  keepUp({events, seconds, metres}) {
    this.pathSeconds = Math.max(0, this.pathSeconds + seconds);
    this.walkedMetres += metres === null ? seconds * this.size : metres;
    return events;
  }

  /** Whether a character that is to walk along a path has no root motion to take it there. */
  standsOnPath() {
    const {playback, asset} = this;
    return this.shown.walked >= 0 && playback.travels() &&
      !playback.playing().some(({clip, weight}) => weight > 0 && asset.clips[clip].travelMetres > 0.02 * this.size);
  }

  /** Brings the pose, the bodies and the character's place up to date. */
  pose() {
    const {playback, physics} = this, path = this.paths[this.shown.walked];
    playback.sample();
    if (physics && !playback.replay) physics.follow(playback.pose);
    if (playback.replay || this.crowd()) this.world = IDENTITY;
    else this.world = path ? path.walker(this.walkedMetres) : playback.worldFromModel();
    this.camera.lens = this.shown.lens < 0 ? null : this.fittings.lens(this.shown.lens, this.world);
  }

  /** The source of the retargeted clip that plays, posed beside the character; null if there is none. */
  source() {
    const {playback} = this, source = playback.clip && this.sources.get(playback.clip.index);
    if (!source || !this.shown.source || this.crowd()) return null;
    return source.show(playback.seconds(), add(this.focus(), [-1, 0, 0], 1.2 * this.size));
  }

  /** The chosen body's centre, or else the mean of the figure's joints. */
  focus() {
    if (this.physics && this.shown.body >= 0) return column(this.physics.matrices(this.world)[this.shown.body], 3);
    const {pose} = this.playback, joints = this.asset.figure;
    const sum = joints.reduce((total, joint) => add(total, column(pose.matrix(joint), 3)), [0, 0, 0]);
    return apply(this.world, scaled(sum, 1 / joints.length));
  }

  /** Moves the camera along with a figure that strays, but not with one that only sways. */
  track() {
    if (!this.tracked) return;
    const offset = subtract(this.focus(), this.tracked), gap = magnitude(offset), slack = 0.25 * this.camera.reach;
    if (!(gap > slack && Number.isFinite(gap))) return;
    this.tracked = add(this.tracked, offset, 1 - slack / gap);
    this.camera.target = add(this.camera.target, offset, 1 - slack / gap);
  }

  /** @param {boolean} withPaths Whether to take in the paths as well as a figure. */
  frame(withPaths = false) {
    this.pose();
    const crowd = this.crowd(), figure = this.hasFigure ? this.playback.pose.bounds() : null;
    const points = figure ? corners(figure).map((corner) => apply(this.world, corner)) : [];
    if (crowd && figure) {
      const reach = crowdReach(crowd.count, crowd.spacing) * 0.75;
      points.push(...[-reach, reach].map((side) => add(centreOf(figure), [side, 0, side])));
    }
    points.push(...(this.source() || {points: []}).points);
    const wide = withPaths || this.isScene;
    if (crowd || wide) this.camera.pitch = Math.max(this.camera.pitch, 0.4);
    const moves = this.playback.replay ? this.replayed : this.swept;
    const others = wide ? [...this.scenery(), ...moves] : this.colliderOutline();
    const body = this.isScene && !withPaths ? this.aroundChosenBody() : null;
    this.camera.frame(body || boxAround([...points, ...others]) || UNIT_BOX);
    this.tracked = !body && (wide || crowd) ? null : this.focus();
  }

  /** A box with the chosen body in its middle, and room for what is near; null if none is chosen. */
  aroundChosenBody() {
    const box = this.physics && boxAround(this.physics.outline(this.world, (body) => body === this.shown.body));
    return box && {low: add(box.low, [1, 1, 1], -2 * radiusOf(box)), high: add(box.high, [1, 1, 1], 2 * radiusOf(box))};
  }

  /** The grid's height and spacing. A replay may bring a floor of its own, which hides what sinks into it. */
  floor() {
    const {replay} = this.playback;
    return replay && replay.floor !== null ? {...this.ground, height: replay.floor, isSolid: true} : this.ground;
  }

  sketch() {
    const {shown, size, world, playback} = this, sketch = new Sketch();
    const seconds = playback.path ? playback.seconds() : this.pathSeconds;
    if (shown.skeleton) {
      sketchSkeleton(shown.meshes ? sketch.front : sketch.scene, playback.pose, world, size, shown.joint);
    }
    for (const path of shown.paths ? this.paths : []) {
      path.sketch(sketch, shown, seconds, Math.min(radiusOf(path.box) * 0.05, size * 0.3), this.floor().height);
    }
    const source = this.source();
    if (source) source.sketch(sketch, size);
    this.fittings.sketch(sketch, world, size, shown);
    const broken = playback.replay ? playback.replay.brokenAt(playback.seconds()) : new Set();
    const markSize = size * clamp(0.1 / Math.sqrt(size), 0.04, 0.1);
    if (this.physics) this.physics.sketch(sketch, shown, world, markSize, broken);
    return sketch;
  }

  /** @returns {import('./renderer.js').Frame} */
  compose() {
    this.pose();
    this.track();
    const {camera, shown, world} = this, ground = this.floor();
    return {camera, pose: this.playback.pose, world, shown, crowd: this.crowd(), sketch: this.sketch(), ground};
  }
}
