// A baked path.
import {PATH_BY, WRAP} from './constants.js';
import {offsets, RBK} from './layouts.js';

/** @typedef {{x: number, y: number, z: number}} Vector */
/** @typedef {{x: number, y: number, z: number, w: number}} Rotation */

const POINT = offsets(RBK.pathPoint);

export class Path {
  /** @param {import('./asset.js').Asset} asset @param {number} index */
  constructor(asset, index) {
    const {runtime, file} = asset;
    this.asset = asset;
    const handle = runtime.handle((out) => runtime.c.rbk_path_get(file, index, out));
    const info = runtime.get(RBK.pathInfo, (out) => runtime.c.rbk_path_describe(handle, out));
    this.handle = handle;
    this.length = info.length;
    this.closed = info.closed === 1;
  }

  /**
   * Fills in whichever are given. A closed path goes round, and an open one stops at its ends.
   * @param {number} metres From its start.
   * @param {Vector | null} position
   * @param {Vector | null} [tangent]
   * @param {Rotation | null} [rotation] It takes +Z to the tangent, and +Y to the path's up.
   */
  sample(metres, position, tangent, rotation) {
    this.asset.require();
    const {runtime} = this.asset, {c, f32, f64, scratch} = runtime;
    runtime.check(c.rbk_path_sample(this.handle, PATH_BY.distance, metres, this.closed ? WRAP.loop : WRAP.clamp,
      scratch));
    if (position) readVector(f64, (scratch + POINT.position) / 8, position);
    if (tangent) readVector(f32, (scratch + POINT.tangent) / 4, tangent);
    if (!rotation) return;
    readVector(f32, (scratch + POINT.rotation) / 4, rotation);
    rotation.w = f32[(scratch + POINT.rotation) / 4 + 3];
  }
}

/** @param {Float32Array | Float64Array} numbers @param {number} first @param {Vector} vector */
function readVector(numbers, first, vector) {
  vector.x = numbers[first];
  vector.y = numbers[first + 1];
  vector.z = numbers[first + 2];
}
