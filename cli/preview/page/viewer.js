// The scene as a whole: what is shown, how time moves it, and where the camera looks.
import {Camera} from './camera.js';
import {crowdReach} from './crowd.js';
import {add, apply, boxAround, centreOf, clamp, column, corners, IDENTITY, magnitude, radiusOf, scaled, subtract, times}
  from './maths.js';
import {Path} from './paths.js';
import {Physics} from './physics.js';
import {Playback} from './playback.js';
import {Replay} from './replay.js';
import {sketchSkeleton} from './skeleton.js';
import {Sketch} from './sketch.js';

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
    const hasMeshes = asset.meshes.length > 0;
    this.hasFigure = hasMeshes || asset.joints.length > 1 || asset.clips.length > 0;
    this.shown = {
      meshes: hasMeshes, skeleton: this.hasFigure && !hasMeshes, wireframe: false, dual: false, level: 0,
      /** @type {Set<number>} Joints whose meshes are not drawn. */
      hiddenParts: new Set(),
      /** The joint whose weights are shown, or -1. */
      joint: -1,
      crowd: 1,
      paths: true, polygons: !this.hasFigure, frames: !this.hasFigure,
      /** The path that the character walks, or -1. */
      walked: -1,
      colliders: true, constraints: true,
    };
    this.pathSeconds = 0;
    this.walkedMetres = 0;
    this.world = IDENTITY;
    /** @type {number[] | null} The point of the figure that the camera keeps in view. */
    this.tracked = null;

    const opening = asset.clips.find(({name}) => /(^|\|)idle$/i.test(name)) || asset.clips[0];
    this.playback.choose(this.replay ? {replay: this.replay} : {clip: opening});
    this.pose();
    const figure = this.hasFigure ? this.playback.pose.bounds() : null;
    const whole = boxAround([...(figure ? corners(figure) : []), ...this.scenery()]) || UNIT_BOX;
    /** The radius of the figure, or of everything without one. */
    this.size = radiusOf(figure || whole) || radiusOf(whole) || 1;
    const [width, height, depth] = figure ? subtract(figure.high, figure.low) : [1, 1, 1];
    this.crowdSpacing = Math.max(width, depth, 0.6 * height) * 1.15;
    this.ground = {height: this.groundHeight(figure || whole), spacing: 10 ** Math.round(Math.log10(this.size * 0.7))};
    if (!figure) this.camera.pitch = 0.45;
  }

  /** @param {import('./maths.js').Box} box */
  groundHeight({low, high}) {
    const {playback, replay} = this;
    if (replay && replay.floor !== null) return replay.floor;
    if (playback.clip && this.asset.meshes.length === 0) {
      // Motion capture seldom has its floor at zero. Feet are down for most of a clip.
      const lows = times(15, (i) => {
        playback.seek(playback.duration() * (14 - i) / 14);
        playback.sample();
        return (playback.pose.bounds() || UNIT_BOX).low[1];
      });
      return lows.sort((a, b) => a - b)[3] - 0.02 * this.size;
    }
    return low[1] > 0 && low[1] < high[1] - low[1] ? 0 : low[1];
  }

  /** Points around the paths and colliders. */
  scenery() {
    return [...this.paths.flatMap(({box}) => [box.low, box.high]), ...this.colliderOutline()];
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
    return !playback.paused && (plays || (this.shown.paths && this.paths.length > 0));
  }

  /** @param {number} seconds Of the wall clock. @returns {string[]} The events that fired. */
  advance(seconds) {
    const played = seconds * this.playback.speed;
    const {events, metres} = this.playback.advance(played);
    this.pathSeconds += played;
    this.walkedMetres += metres === null ? played * this.size : metres;
    return events;
  }

  /** Brings the pose, the bodies and the character's place up to date. */
  pose() {
    const {playback, physics} = this, path = this.paths[this.shown.walked];
    playback.sample();
    if (physics && !playback.replay) physics.follow(playback.pose);
    if (playback.replay || this.crowd()) this.world = IDENTITY;
    else this.world = path ? path.walker(this.walkedMetres) : playback.worldFromModel();
  }

  /** The mean of the figure's joints. */
  focus() {
    const {pose} = this.playback, {deformers} = this.asset;
    const joints = deformers.size > 0 ? [...deformers] : times(pose.count, (joint) => joint);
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
    const wide = withPaths || !figure;
    if (crowd || wide) this.camera.pitch = Math.max(this.camera.pitch, 0.4);
    this.camera.frame(boxAround([...points, ...(wide ? this.scenery() : this.colliderOutline())]) || UNIT_BOX);
    this.tracked = wide || crowd ? null : this.focus();
  }

  sketch() {
    const {shown, size, world} = this, sketch = new Sketch();
    if (shown.skeleton) {
      sketchSkeleton(shown.meshes ? sketch.front : sketch.scene, this.playback.pose, world, size, shown.joint);
    }
    for (const path of shown.paths ? this.paths : []) {
      path.sketch(sketch, shown, this.pathSeconds, Math.min(radiusOf(path.box) * 0.05, size * 0.3));
    }
    if (this.physics) this.physics.sketch(sketch, shown, world, size * clamp(0.08 / Math.sqrt(size), 0.03, 0.08) * 1.3);
    return sketch;
  }

  /** @returns {import('./renderer.js').Frame} */
  compose() {
    this.pose();
    this.track();
    const {camera, shown, world, ground} = this;
    return {camera, pose: this.playback.pose, world, shown, crowd: this.crowd(), sketch: this.sketch(), ground};
  }
}
