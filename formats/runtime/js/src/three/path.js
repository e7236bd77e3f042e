import {Curve, Quaternion, Vector3} from 'three';

const rotation = {x: 0, y: 0, z: 0, w: 1}, turn = new Quaternion();

/**
 * A baked path. Its parameter is already the share of its length, so `getPoint` and `getPointAt` agree.
 * @extends {Curve<Vector3>}
 */
export class RBKPath extends Curve {
  /** @param {import('../path.js').Path} path */
  constructor(path) {
    super();
    this.path = path;
  }

  /** @param {number} share */
  getPoint(share, point = new Vector3()) {
    this.path.sample(share * this.path.length, point);
    return point;
  }

  /** @param {number} share */
  getTangent(share, tangent = new Vector3()) {
    this.path.sample(share * this.path.length, null, tangent);
    return tangent;
  }

  getLength() {
    return this.path.length;
  }

  /** @param {number} share @param {number} [metres] */
  getUtoTmapping(share, metres) {
    return metres ? metres / this.path.length : share;
  }

  /** @param {import('three').Object3D} object Is put on the path, facing along it. @param {number} metres */
  place(object, metres) {
    this.path.sample(metres, object.position, null, rotation);
    object.quaternion.copy(turn.set(rotation.x, rotation.y, rotation.z, rotation.w));
  }
}
