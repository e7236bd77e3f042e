// Vectors, rotations and boxes. An affine matrix is twelve numbers by rows, as an rbk_matrix is.

/**
 * @typedef {number[]} Vector
 * @typedef {number[]} Affine
 * @typedef {{rotation: number[], position: Vector}} Placement
 * @typedef {{low: Vector, high: Vector}} Box
 */

/** @type {<T>(length: number, make: (index: number) => T) => T[]} */
export const times = (length, make) => Array.from({length}, (_, i) => make(i));
/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
/** @type {(a: Vector, b: Vector, factor?: number) => Vector} */
export const add = (a, b, factor = 1) => a.map((value, i) => value + factor * b[i]);
/** @type {(a: Vector, b: Vector) => Vector} */
export const subtract = (a, b) => add(a, b, -1);
/** @type {(a: Vector, factor: number) => Vector} */
export const scaled = (a, factor) => a.map((value) => value * factor);
/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
/** @type {(a: Vector, b: Vector) => Vector} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
/** @type {(a: Vector) => number} */
export const magnitude = (a) => Math.hypot(...a);
/** @type {(a: Vector) => Vector} */
export const unit = (a) => scaled(a, 1 / (magnitude(a) || 1));

export const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0];
/** @type {(x: Vector, y: Vector, z: Vector, origin: Vector) => Affine} */
export const fromAxes = (x, y, z, origin) => [0, 1, 2].flatMap((row) => [x[row], y[row], z[row], origin[row]]);
/** @type {(m: Affine, index: number) => Vector} */
export const column = (m, index) => [m[index], m[4 + index], m[8 + index]];
/** @type {(m: Affine, p: Vector) => Vector} */
export const apply = (m, p) => [0, 4, 8].map((r) => m[r] * p[0] + m[r + 1] * p[1] + m[r + 2] * p[2] + m[r + 3]);
/** @type {(m: Affine) => number} */
export const determinant = (m) => dot(column(m, 0), cross(column(m, 1), column(m, 2)));

/** @type {(a: Affine, b: Affine) => Affine} */
export const multiply = (a, b) => times(12, (i) => {
  const c = i % 4, r = i - c;
  return a[r] * b[c] + a[r + 1] * b[4 + c] + a[r + 2] * b[8 + c] + (c === 3 ? a[r + 3] : 0);
});

/** @type {(placement: Placement, size?: number) => Affine} */
export const fromPlacement = ({rotation: [x, y, z, w], position}, size = 1) => fromAxes(
  scaled([1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)], size),
  scaled([2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)], size),
  scaled([2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)], size),
  position);

/** @type {(position: Vector, yaw: number) => Affine} */
export const turnedAt = (position, yaw) =>
  fromPlacement({rotation: [0, Math.sin(yaw / 2), 0, Math.cos(yaw / 2)], position});

/**
 * @param {Vector[]} points Those that are not finite are passed over.
 * @returns {Box | null}
 */
export function boxAround(points) {
  const low = [Infinity, Infinity, Infinity], high = [-Infinity, -Infinity, -Infinity];
  for (const point of points) {
    if (!point.every(Number.isFinite)) continue;
    for (let axis = 0; axis < 3; ++axis) {
      low[axis] = Math.min(low[axis], point[axis]);
      high[axis] = Math.max(high[axis], point[axis]);
    }
  }
  return low[0] <= high[0] ? {low, high} : null;
}

/** @type {(box: Box) => Vector[]} */
export const corners = ({low, high}) => times(8, (i) => times(3, (axis) => (i >> axis & 1 ? high : low)[axis]));
/** @type {(box: Box | null) => Vector[]} */
export const endsOf = (box) => (box ? [box.low, box.high] : []);
/** @type {(box: Box) => Vector} */
export const centreOf = ({low, high}) => scaled(add(low, high), 0.5);
/** @type {(box: Box) => number} */
export const radiusOf = ({low, high}) => magnitude(subtract(high, low)) / 2;
