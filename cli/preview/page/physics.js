// Colliders and constraints.
import {BODY, BODY_TYPE, CONSTRAINT_TYPE, NONE, PHYSICS, SHAPE} from '../../../formats/runtime/js/src/constants.js';
import {RBK} from '../../../formats/runtime/js/src/layouts.js';
import {add, apply, boxAround, column, corners, fromPlacement, multiply, scaled, times} from './maths.js';
import {boxShape, capsuleShape, creasesOf, cylinderShape, facetedShape} from './shapes.js';
import {tint} from './sketch.js';

/** @typedef {import('./maths.js').Affine} Affine */

/** For bodies whose material has no colour. */
const BODY_COLOURS = {[BODY_TYPE.static]: 0xaab2c0, [BODY_TYPE.kinematic]: 0x5ba98c, [BODY_TYPE.dynamic]: 0x6d8df0};
const CHOSEN_COLOUR = 0xf59e2b;
/** An endless plane is shown as a square this far each way. */
const PLANE_METRES = 10;
/** The edges of a finer mesh would hide what is under them. */
const MOST_TRIANGLES_OUTLINED = 512;

/**
 * @param {import('../../../formats/runtime/js/src/runtime.js').Runtime} runtime
 * @param {import('../../../formats/runtime/js/src/layouts.js').Struct<'colliderInfo'>} collider
 */
function colliderShape(runtime, collider) {
  switch (collider.shape) {
    case SHAPE.box: return boxShape(collider.halfExtents);
    case SHAPE.sphere: return capsuleShape(collider.radius, 0);
    case SHAPE.capsule: return capsuleShape(collider.radius, collider.halfHeight);
    case SHAPE.cylinder: return cylinderShape(collider.radius, collider.halfHeight);
    case SHAPE.plane: {
      const square = [[-1, 0, -1], [-1, 0, 1], [1, 0, 1], [1, 0, -1]];
      return facetedShape(square.map((corner) => scaled(corner, PLANE_METRES)), [0, 1, 2, 0, 2, 3]);
    }
    default: {
      const points = times(collider.vertexCount, (i) => Array.from(runtime.floats(collider.vertices + i * 12, 3)));
      return facetedShape(points, runtime.words(collider.triangles, collider.triangleCount * 3));
    }
  }
}

/**
 * The limits are drawn in frame A, with a needle for where frame B stands.
 * @param {import('./sketch.js').Layer} layer
 * @param {import('../../../formats/runtime/js/src/layouts.js').Struct<'constraintInfo'>} constraint
 * @param {Affine} a @param {Affine} b @param {number} size
 */
function sketchConstraint(layer, {type, linear, angular}, a, b, size) {
  const STEPS = 24, limit = tint(0xd6409f), needle = tint(0x1d2433), origin = column(a, 3);
  /** @type {(frame: Affine, direction: number[]) => number[]} */
  const tip = (frame, direction) => apply(frame, scaled(direction, size));
  /** @param {number} end Of a range, which may be RBK_UNLIMITED. */
  const shownEnd = (end) => (Math.abs(end) < 1e30 ? end : Math.sign(end) * size);
  layer.line([origin, column(b, 3)], limit, 2);
  if (type === CONSTRAINT_TYPE.cone) {
    const rim = times(STEPS + 1, (i) => {
      const turn = 2 * Math.PI * i / STEPS, y = angular[1].high * Math.cos(turn), z = angular[2].high * Math.sin(turn);
      const swing = Math.hypot(y, z), across = Math.sin(swing) / (swing || 1);
      return tip(a, [Math.cos(swing), z * across, -y * across]);
    });
    layer.line(rim, limit, 1.5);
    for (let i = 0; i < STEPS; i += STEPS / 4) layer.line([origin, rim[i]], limit, 1);
    layer.line([column(b, 3), tip(b, [1.2, 0, 0])], needle, 1.5);
  } else if (type !== CONSTRAINT_TYPE.spring) {
    for (let axis = 0; axis < 3; ++axis) {
      /** @type {(along: number, first?: number, second?: number) => number[]} */
      const about = (along, first = 0, second = 0) => times(3, (i) => [along, first, second][(i - axis + 3) % 3]);
      const slide = [linear[axis].low, linear[axis].high].map(shownEnd);
      layer.line(slide.map((end) => apply(a, about(end))), limit, 2);
      const low = Math.max(angular[axis].low, -Math.PI), range = Math.min(angular[axis].high, Math.PI) - low;
      if (!(range > 0)) continue;
      const arc = times(STEPS + 1, (i) => low + range * i / STEPS)
        .map((angle) => tip(a, about(0, Math.cos(angle), Math.sin(angle))));
      layer.line([origin, ...arc, origin], limit, 1.5);
      layer.line([column(b, 3), tip(b, about(0, 1.2))], needle, 1.5);
    }
    if (type === CONSTRAINT_TYPE.hinge) layer.line([tip(a, [-0.6, 0, 0]), tip(a, [0.6, 0, 0])], limit, 2.5);
  }
  for (const frame of [a, b]) layer.spot(column(frame, 3), limit, 6);
}

export class Physics {
  /** @param {import('./asset.js').Asset} asset One that has physics. */
  constructor(asset) {
    const {runtime, file} = asset, {c} = runtime;
    const handle = runtime.handle((out) => c.rbk_physics_get(file, out));
    const [bodyCount, colliderCount, constraintCount, layerCount] =
      [PHYSICS.body, PHYSICS.collider, PHYSICS.constraint, PHYSICS.layer].map((of) => c.rbk_physics_count(handle, of));
    this.asset = asset;
    this.handle = handle;
    this.bodyNames = times(bodyCount, (i) => runtime.text(c.rbk_physics_name(handle, PHYSICS.body, i)));
    this.layerNames = times(layerCount, (i) => runtime.text(c.rbk_physics_name(handle, PHYSICS.layer, i)));
    this.bodies = times(bodyCount, (i) => runtime.get(RBK.bodyInfo, (out) => c.rbk_body_describe(handle, i, out)));
    /** An rbk_placement for each body: where it is now. */
    this.placements = runtime.allocate(bodyCount * RBK.placement.size);
    this.constraints = times(constraintCount,
      (i) => runtime.get(RBK.constraintInfo, (out) => c.rbk_constraint_describe(handle, i, out)));
    this.colliders = times(colliderCount, (i) => {
      const info = runtime.get(RBK.colliderInfo, (out) => c.rbk_collider_describe(handle, i, out));
      const {colour} =
        runtime.get(RBK.physicsMaterialInfo, (out) => c.rbk_physics_material_describe(handle, info.material, out));
      const body = this.bodies[info.body], shape = colliderShape(runtime, info);
      const isRound = info.shape === SHAPE.sphere || info.shape === SHAPE.capsule;
      return {
        info, shape,
        box: boxAround(times(shape.length / 6, (corner) => Array.from(shape.subarray(6 * corner, 6 * corner + 3)))),
        creases: isRound || info.triangleCount > MOST_TRIANGLES_OUTLINED ? [] : creasesOf(shape),
        colour: colour === NONE ? BODY_COLOURS[body.type] : colour,
        isTrigger: (body.flags & BODY.trigger) !== 0,
        /** Whether it stands for part of a mesh, which it must not hide. */
        isProxy: body.joint !== NONE && asset.meshes.length > 0,
      };
    });
  }

  /** @param {import('./pose.js').Pose} pose Moves the bodies that follow joints. */
  follow(pose) {
    const {runtime} = this.asset;
    runtime.check(
      runtime.c.rbk_physics_place_bodies(this.handle, pose.model, pose.count, this.placements, this.bodies.length));
  }

  /** @param {Affine} world Where the character stands. @returns {Affine[]} World from each body. */
  matrices(world) {
    return this.bodies.map(({joint}, i) => {
      const matrix = fromPlacement(this.asset.runtime.read(RBK.placement, this.placements + i * RBK.placement.size));
      return joint === NONE ? matrix : multiply(world, matrix);
    });
  }

  /**
   * Points around the colliders, apart from planes.
   * @param {Affine} world @param {(body: number) => boolean} isTaken
   */
  outline(world, isTaken = () => true) {
    const matrices = this.matrices(world);
    const taken = this.colliders.filter(({info}) => info.shape !== SHAPE.plane && isTaken(info.body));
    return taken.flatMap(({info, box}) => {
      const matrix = multiply(matrices[info.body], fromPlacement(info.placement));
      return box ? corners(box).map((corner) => apply(matrix, corner)) : [];
    });
  }

  /**
   * @param {import('./sketch.js').Sketch} sketch
   * @param {{meshes: boolean, colliders: boolean, constraints: boolean, body: number}} shown
   * @param {Affine} world
   * @param {number} size Of a constraint's mark.
   * @param {Set<number | undefined>} broken Constraints to leave out.
   */
  sketch({scene, front}, shown, world, size, broken) {
    const matrices = this.matrices(world);
    for (const {info, shape, creases, colour, isTrigger, isProxy} of shown.colliders ? this.colliders : []) {
      const matrix = multiply(matrices[info.body], fromPlacement(info.placement));
      const isOverlay = isProxy && shown.meshes, isChosen = info.body === shown.body;
      const alpha = isOverlay ? (isChosen ? 0.55 : 0.16) : isTrigger ? 0.4 : 1;
      const layer = isOverlay ? front : scene, rgb = isChosen ? CHOSEN_COLOUR : colour;
      layer.solids.push({shape, matrix, colour: tint(rgb, alpha)});
      for (const ends of alpha < 1 ? creases : []) layer.line(ends.map((end) => apply(matrix, end)), tint(rgb, 0.8), 1);
    }
    for (const {placement: {position}, travel, travelSeconds} of shown.colliders ? this.bodies : []) {
      if (!(travelSeconds > 0)) continue;
      const ends = [position, add(position, travel)];
      front.line(ends, tint(0x1d2433, 0.8), 1.5);
      for (const end of ends) front.spot(end, tint(0x1d2433), 6);
    }
    for (const constraint of this.constraints.filter((_, index) => shown.constraints && !broken.has(index))) {
      /** @type {(body: number, frame: import('./maths.js').Placement) => Affine} */
      const placed = (body, frame) =>
        (body === NONE ? fromPlacement(frame) : multiply(matrices[body], fromPlacement(frame)));
      const {bodyA, frameA, bodyB, frameB} = constraint;
      sketchConstraint(front, constraint, placed(bodyA, frameA), placed(bodyB, frameB), size);
    }
  }
}
