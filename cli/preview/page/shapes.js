// Triangles for colliders, bones and arrows: a position and a normal for each corner.
import {corners, cross, dot, scaled, subtract, times, unit} from './maths.js';

/** @typedef {import('./maths.js').Vector} Vector */

const ROUND_STEPS = 24;

/** @param {Vector[]} points @param {ArrayLike<number>} indices */
export function facetedShape(points, indices) {
  const shape = new Float32Array(indices.length * 6);
  for (let i = 0; i < indices.length; i += 3) {
    const [a, b, c] = times(3, (corner) => points[indices[i + corner]]);
    const normal = unit(cross(subtract(b, a), subtract(c, a)));
    shape.set([...a, ...normal, ...b, ...normal, ...c, ...normal], i * 6);
  }
  return shape;
}

/** @param {Vector} half */
export function boxShape(half) {
  const faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
  const indices = faces.flatMap(([a, b, c, d]) => [a, b, c, a, c, d]);
  return facetedShape(corners({low: scaled(half, -1), high: half}), indices);
}

/** @param {number[][]} profile From bottom to top: a radius, a height, and the normal's parts outwards and upwards. */
function turnedShape(profile) {
  /** @type {(ring: number, step: number) => number[]} */
  const vertex = (ring, step) => {
    const [radius, y, outwards, upwards] = profile[ring];
    const x = Math.sin(2 * Math.PI * step / ROUND_STEPS), z = Math.cos(2 * Math.PI * step / ROUND_STEPS);
    return [radius * x, y, radius * z, outwards * x, upwards, outwards * z];
  };
  const quad = [[0, 0], [0, 1], [1, 1], [0, 0], [1, 1], [1, 0]];
  return Float32Array.from(times(profile.length - 1, (ring) =>
    times(ROUND_STEPS, (step) => quad.map(([up, on]) => vertex(ring + up, step + on)))).flat(3));
}

/** @param {number} radius @param {number} halfHeight Zero gives a sphere. */
export function capsuleShape(radius, halfHeight) {
  const rings = ROUND_STEPS / 4;
  return turnedShape([-1, 1].flatMap((end) => times(rings + 1, (i) => {
    const angle = Math.PI / 2 * (i / rings - (end < 0 ? 1 : 0));
    return [radius * Math.cos(angle), end * halfHeight + radius * Math.sin(angle), Math.cos(angle), Math.sin(angle)];
  })));
}

/** @param {number} radius @param {number} y Half of the height. */
export function cylinderShape(radius, y) {
  return turnedShape(
    [[0, -y, 0, -1], [radius, -y, 0, -1], [radius, -y, 1, 0], [radius, y, 1, 0], [radius, y, 0, 1], [0, y, 0, 1]]);
}

/** @param {Float32Array} shape @returns {Vector[][]} The ends of each edge where it is sharp or open. */
export function creasesOf(shape) {
  const SMOOTH_COSINE = 0.99;
  /** @type {Map<string, {ends: Vector[], normals: Vector[]}>} */
  const edges = new Map();
  for (let corner = 0; corner < shape.length / 6; ++corner) {
    const [[fromKey, from], [toKey, to]] = [corner, corner % 3 === 2 ? corner - 2 : corner + 1]
      .map((index) => Array.from(shape.subarray(6 * index, 6 * index + 6)))
      .map((vertex) => /** @type {const} */ ([vertex.slice(0, 3).map((at) => Math.round(at * 1e5)).join(), vertex]))
      .sort(([a], [b]) => (a < b ? -1 : 1));
    if (fromKey === toKey) continue;
    const key = `${fromKey} ${toKey}`, edge = edges.get(key) || {ends: [from.slice(0, 3), to.slice(0, 3)], normals: []};
    edge.normals.push(from.slice(3));
    edges.set(key, edge);
  }
  return [...edges.values()].filter(({normals: [first, ...others]}) =>
    others.length === 0 || others.some((normal) => dot(first, normal) < SMOOTH_COSINE)).map(({ends}) => ends);
}

/** From the origin to 1 along Y. */
export const BONE_SHAPE = facetedShape(
  [[0, 0, 0], [1, 0.2, 0], [0, 0.2, -1], [-1, 0.2, 0], [0, 0.2, 1], [0, 1, 0]],
  [1, 2, 3, 4].flatMap((i) => [0, i % 4 + 1, i, 5, i, i % 4 + 1]));
export const BALL_SHAPE = capsuleShape(1, 0);
/** Points along +Z, with a ridge towards +Y. */
export const ARROW_SHAPE = facetedShape(
  [[0, 0, 1], [0.7, 0, -0.8], [0, 0.5, -0.4], [-0.7, 0, -0.8], [0, -0.05, -0.4]],
  [0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 1, 1, 4, 2, 2, 4, 3]);
