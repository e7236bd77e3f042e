// A recorded simulation, read at any time.
import {decode} from './data.js';
import {RBK} from '../../../formats/runtime/js/src/layouts.js';
import {add, clamp, dot, magnitude, scaled, subtract, times, unit} from './maths.js';
import {counted} from './words.js';

const MOST_SPEEDS_PLOTTED = 480;

export class Replay {
  /** @param {import('./data.js').ReplayData} data @param {import('./physics.js').Physics} physics */
  constructor(data, physics) {
    const {runtime} = physics.asset;
    this.physics = physics;
    this.name = data.name;
    this.step = data.step;
    this.count = data.count;
    this.events = data.events;
    this.floor = data.floor;
    this.duration = data.step * (data.count - 1);
    this.frames = new Float32Array(decode(data.frames).buffer);
    this.poses = data.poses ? runtime.store(decode(data.poses)) : 0;
  }

  /** @param {number} frame @param {number} body */
  placement(frame, body) {
    const start = (frame * this.physics.bodies.length + body) * 7;
    const [x, y, z, ...rotation] = this.frames.subarray(start, start + 7);
    return {position: [x, y, z], rotation};
  }

  /** @param {number} seconds @returns {Set<number | undefined>} The constraints that have broken by then. */
  brokenAt(seconds) {
    return new Set(this.events.filter((event) => event.seconds <= seconds).map(({broken}) => broken));
  }

  /** @returns {import('./plot.js').Plot} The highest speed, which shows a scene settling or exploding. */
  plot() {
    const {bodies, bodyNames} = this.physics, stride = Math.ceil(this.count / MOST_SPEEDS_PLOTTED);
    const samples = times(Math.ceil(this.count / stride), (i) => [i * stride * this.step, 0, 0]);
    for (let body = 0; body < bodies.length; ++body) {
      for (let frame = 1; frame < this.count; ++frame) {
        const moved = subtract(this.placement(frame, body).position, this.placement(frame - 1, body).position);
        const sample = samples[Math.floor(frame / stride)], speed = magnitude(moved) / this.step;
        if (speed > sample[1]) sample.splice(1, 2, speed, body);
      }
    }
    return {
      title: 'Fastest body',
      samples,
      words: ([, speed, body]) => (speed > 0 ? `${bodyNames[body]} at ${speed.toFixed(2)} m/s` : 'all at rest'),
    };
  }

  caption() {
    return `${counted(this.count, 'frame')} · ${counted(this.events.length, 'event')}`;
  }

  /**
   * Places the bodies, and moves the joints of `pose`, which comes in at rest.
   * @param {number} seconds
   * @param {import('./pose.js').Pose} pose
   */
  sample(seconds, pose) {
    const {asset: {runtime, file}, handle, bodies, placements} = this.physics;
    const at = clamp(seconds / this.step, 0, this.count - 1);
    const before = Math.floor(at), after = Math.min(before + 1, this.count - 1), share = at - before;
    for (let body = 0; body < bodies.length; ++body) {
      const {position: p, rotation: q} = this.placement(before, body), next = this.placement(after, body);
      const rotation = unit(add(scaled(q, 1 - share), next.rotation, dot(q, next.rotation) < 0 ? -share : share));
      const position = add(p, subtract(next.position, p), share);
      runtime.floats(placements + body * RBK.placement.size, 7).set([...rotation, ...position]);
    }
    if (this.poses) {
      const [from, to] = [before, after].map((frame) => this.poses + frame * pose.count * RBK.transform.size);
      runtime.check(runtime.c.rbk_blend(file, from, to, share, 0, pose.local, pose.count));
    } else {
      runtime.check(
        runtime.c.rbk_physics_pose_joints(handle, placements, bodies.length, pose.local, pose.model, pose.count));
    }
  }
}
