// The geometries of one shape, and what bounds it in any pose.
import {Box3, BufferAttribute, BufferGeometry, Vector3} from 'three';

/** @typedef {import('../meshes.js').Shape} Shape */

/**
 * For each slot that moves a vertex: the slot, then the centre and the radius of a sphere about those vertices, with
 * room for every morph at full weight. A skinned vertex is a mean of points in these spheres.
 * @param {Shape} shape @param {Uint16Array} slots
 */
function slotSpheres({positions, weights, targets}, slots) {
  /** @type {Map<number, Box3>} */
  const boxes = new Map();
  const own = new Box3(), move = new Vector3(), zero = new Vector3();
  for (let vertex = 0; weights && 3 * vertex < positions.length; ++vertex) {
    own.max.copy(own.min.fromArray(positions, 3 * vertex));
    for (const target of targets) {
      own.min.add(move.fromArray(target.positions, 3 * vertex).min(zero));
      own.max.add(move.fromArray(target.positions, 3 * vertex).max(zero));
    }
    for (let i = 4 * vertex; i < 4 * vertex + 4; ++i) {
      if (weights[i] > 0) boxes.set(slots[i], (boxes.get(slots[i]) || new Box3()).union(own));
    }
  }
  return Float32Array.from([...boxes].flatMap(([slot, box]) =>
    [slot, ...box.getCenter(move).toArray(), box.getSize(move).length() / 2]));
}

export class Geometries {
  /** @param {Shape} shape */
  constructor(shape) {
    const {positions, normals, tangents, colours, weights, uvSets, targets} = shape;
    /** @type {[string, Float32Array | null, number][]} */
    const arrays = [['position', positions, 3], ['normal', normals, 3], ['tangent', tangents, 4], ['color', colours, 4],
      ['skinWeight', weights, 4]];
    uvSets.forEach((set, i) => arrays.push([`uv${i || ''}`, set, 2]));
    const attributes = Object.fromEntries(arrays.flatMap(([name, array, width]) =>
      (array ? [[name, new BufferAttribute(array, width)]] : [])));
    const position = targets.map((target) => new BufferAttribute(target.positions, 3));
    const normal = !targets.some((target) => target.normals) ? null :
      targets.map((target) => new BufferAttribute(target.normals || new Float32Array(positions.length), 3));
    /** They share all but their indices and joints. */
    this.levels = shape.levels.map(({indices, slots}) => {
      const geometry = new BufferGeometry().setIndex(new BufferAttribute(indices, 1));
      geometry.attributes = {...attributes, ...(slots && {skinIndex: new BufferAttribute(slots, 4)})};
      if (targets.length > 0) geometry.morphAttributes = {position, ...(normal && {normal})};
      geometry.morphTargetsRelative = true;
      return geometry;
    });
    this.spheres = shape.levels.map(({slots}) => (slots ? slotSpheres(shape, slots) : new Float32Array()));
  }
}
