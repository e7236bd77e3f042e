// The skeleton overlay.
import {add, apply, column, cross, fromAxes, fromPlacement, magnitude, multiply, scaled, subtract, unit}
  from './maths.js';
import {BALL_SHAPE, BONE_SHAPE} from './shapes.js';
import {tint} from './sketch.js';

/** @param {import('./sketch.js').Layer} layer @param {import('./maths.js').Affine} matrix @param {number} size */
export function sketchAxes(layer, matrix, size) {
  const origin = column(matrix, 3);
  [0xe5484d, 0x30a46c, 0x3e63dd].forEach((colour, axis) =>
    layer.line([origin, add(origin, unit(column(matrix, axis)), size * 0.12)], tint(colour), 2));
}

/**
 * @param {import('./sketch.js').Layer} layer
 * @param {import('./pose.js').Pose} pose
 * @param {import('./maths.js').Affine} world From model space.
 * @param {number} size The radius of the figure.
 * @param {number} chosen A joint to pick out, or -1.
 */
export function sketchSkeleton(layer, pose, world, size, chosen) {
  const {joints, deformers} = pose.asset;
  const positions = pose.positions().map((position) => apply(world, position));
  const isFleshed = deformers.size > 0;
  const thickest = size * (isFleshed ? 0.018 : 0.034);
  const boneColour = tint(isFleshed ? 0xffc15e : 0x9fb0d6), jointColour = tint(isFleshed ? 0xe8710a : 0x3e63dd);
  const radii = joints.map(() => thickest * 0.25);
  joints.forEach(({parent}, joint) => {
    if (parent < 0) return;
    const from = positions[parent], along = subtract(positions[joint], from), length = magnitude(along);
    if (!(length > size * 1e-4)) return;
    // A link from a node that only carries the rig is no bone.
    if (isFleshed ? !deformers.has(parent) : length > size * 1.2) {
      layer.line([from, positions[joint]], tint(0x98a2b3, 0.7), 1);
      return;
    }
    // The bone rolls with its joint, about whichever of the joint's axes is furthest from its own.
    const matrix = multiply(world, pose.matrix(parent));
    const [x, z] = [0, 2].map((axis) => cross(along, unit(column(matrix, axis))));
    const side = unit(magnitude(x) > length / 2 ? x : z), width = Math.min(length * 0.16, thickest);
    layer.solids.push({
      shape: BONE_SHAPE,
      matrix: fromAxes(scaled(side, width), along, scaled(unit(cross(side, along)), width), from),
      colour: parent === chosen ? tint(0xffffff) : boneColour,
    });
    for (const end of [parent, joint]) radii[end] = Math.max(radii[end], width * 0.6);
  });
  positions.forEach((position, joint) => {
    const matrix = fromPlacement({rotation: [0, 0, 0, 1], position}, radii[joint]);
    layer.solids.push({shape: BALL_SHAPE, matrix, colour: jointColour});
  });
  if (chosen >= 0) sketchAxes(layer, multiply(world, pose.matrix(chosen)), size);
}
