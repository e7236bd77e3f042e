// A recorded simulation, read at any time.
import {decode} from './data.js';
import {RBK} from './layouts.js';
import {add, clamp, dot, scaled, subtract, unit} from './maths.js';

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

  /**
   * Places the bodies, and moves the joints of `pose`, which comes in at rest.
   * @param {number} seconds
   * @param {import('./pose.js').Pose} pose
   */
  sample(seconds, pose) {
    const {asset: {runtime, file}, handle, bodies, placements} = this.physics;
    const at = clamp(seconds / this.step, 0, this.count - 1);
    const before = Math.floor(at), after = Math.min(before + 1, this.count - 1), share = at - before;
    /** @type {(frame: number, body: number, from: number, to: number) => number[]} */
    const part = (frame, body, from, to) => {
      const start = (frame * bodies.length + body) * 7;
      return Array.from(this.frames.subarray(start + from, start + to));
    };
    for (let body = 0; body < bodies.length; ++body) {
      const p = part(before, body, 0, 3), q = part(before, body, 3, 7), next = part(after, body, 3, 7);
      const rotation = unit(add(scaled(q, 1 - share), next, dot(q, next) < 0 ? -share : share));
      const position = add(p, subtract(part(after, body, 0, 3), p), share);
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
