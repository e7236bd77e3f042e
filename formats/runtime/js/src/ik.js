// Inverse kinematics. Each solver is made once, and acts in every update while its weight is above zero.
// Points are in the world, as the character's `worldFromModel` places it.
import {indexOfName} from './asset.js';
import {NONE} from './constants.js';
import {offsets, RBK} from './layouts.js';

/**
 * @typedef {import('./character.js').Character} Character
 * @typedef {import('./path.js').Vector} Vector
 * @typedef {[string, string, string]} Limb Its upper, middle and end joints.
 */

const REACH = offsets(RBK.twoBoneJob), AIM = offsets(RBK.aimJob), FOOT = offsets(RBK.foot), FEET = offsets(RBK.feetJob);

/** @type {(character: Character, name: string) => number} */
const jointOf = (character, name) => indexOfName(character.asset.joints, name, 'joint');

/** @param {Character} character @param {number} at @param {Vector} v @param {0 | 1} w 1 for a point. */
function storeInModel({asset: {runtime: {f32}}, modelFromWorld: m}, at, v, w) {
  for (let row = 0; row < 3; ++row) {
    f32[at / 4 + row] = m[row] * v.x + m[row + 4] * v.y + m[row + 8] * v.z + m[row + 12] * w;
  }
}

/** Bends a limb so that its end reaches `target`. */
export class Reach {
  /** @param {Character} character @param {Limb} limb @param {Vector} target */
  constructor(character, limb, target) {
    const {runtime} = character.asset, joints = limb.map((name) => jointOf(character, name));
    this.target = target;
    this.weight = 1;
    /** @type {Vector | null} A point on the side that the knee or elbow should face. */
    this.pole = null;
    /** The share of the limb's length over which it eases into straightness. */
    this.softness = 0.02;
    this.job = character.keep(() => runtime.storeStruct(RBK.twoBoneJob, {}));
    runtime.u32.set(joints, (this.job + REACH.limb) / 4);
  }

  /** @param {Character} character */
  solve(character) {
    const {job} = this, {runtime, file, joints} = character.asset, {c, f32} = runtime;
    storeInModel(character, job + REACH.target, this.target, 1);
    if (this.pole) storeInModel(character, job + REACH.pole, this.pole, 1);
    f32[(job + REACH.poleWeight) / 4] = this.pole ? 1 : 0;
    f32[(job + REACH.weight) / 4] = this.weight;
    f32[(job + REACH.softness) / 4] = this.softness;
    runtime.check(c.rbk_ik_two_bone(file, job, character.local, joints.length, 0));
  }
}

/** Turns a joint, with some of its ancestors, until one of its axes points at `target`. */
export class Aim {
  /**
   * @param {Character} character @param {string} joint @param {Vector} target
   * @param {{axis?: Vector, joints?: number, limit?: number}} options The axis is the joint's own, +Z by default.
   */
  constructor(character, joint, target, {axis = {x: 0, y: 0, z: 1}, joints = 1, limit = 0}) {
    const {runtime} = character.asset;
    this.target = target;
    this.weight = 1;
    this.job =
      character.keep(() => runtime.storeStruct(RBK.aimJob, {joint: jointOf(character, joint), jointCount: joints}));
    runtime.f32.set([axis.x, axis.y, axis.z], (this.job + AIM.axis) / 4);
    runtime.f32[(this.job + AIM.limit) / 4] = limit;
  }

  /** @param {Character} character */
  solve(character) {
    const {runtime, file, joints} = character.asset;
    storeInModel(character, this.job + AIM.target, this.target, 1);
    runtime.f32[(this.job + AIM.weight) / 4] = this.weight;
    runtime.check(runtime.c.rbk_ik_aim(file, this.job, character.local, joints.length));
  }
}

/** Fits a pose that was made for level ground to uneven ground. */
export class Feet {
  /**
   * @param {Character} character @param {string | null} pelvis @param {Limb[]} legs
   * @param {(point: Vector, normal: Vector) => void} ground Given an ankle's place, moves it to the ground beneath,
   *   and sets the normal there.
   */
  constructor(character, pelvis, legs, ground) {
    const {runtime} = character.asset;
    this.ground = ground;
    this.weight = 1;
    this.legs = legs.map((leg) => leg.map((name) => jointOf(character, name)));
    this.point = {x: 0, y: 0, z: 0};
    this.normal = {x: 0, y: 1, z: 0};
    this.job = character.keep(() => runtime.storeStruct(RBK.feetJob, {
      pelvis: pelvis === null ? NONE : jointOf(character, pelvis),
      feet: runtime.allocate(legs.length * RBK.foot.size), footCount: legs.length,
    }));
  }

  /** @param {Character} character */
  solve(character) {
    const {point, normal, legs} = this, {local, worldFromModel: m} = character;
    const {runtime, file, joints} = character.asset, {c} = runtime, ankle = runtime.scratch / 4;
    for (let i = 0; i < legs.length; ++i) {
      runtime.check(c.rbk_joint_matrix(file, local, joints.length, legs[i][2], runtime.scratch));
      const x = runtime.f32[ankle + 3], y = runtime.f32[ankle + 7], z = runtime.f32[ankle + 11];
      point.x = m[0] * x + m[4] * y + m[8] * z + m[12];
      point.y = m[1] * x + m[5] * y + m[9] * z + m[13];
      point.z = m[2] * x + m[6] * y + m[10] * z + m[14];
      normal.x = normal.z = 0;
      normal.y = 1;
      this.ground(point, normal);
      const foot = runtime.u32[(this.job + FEET.feet) / 4] + i * RBK.foot.size;
      runtime.u32.set(legs[i], (foot + FOOT.leg) / 4);
      storeInModel(character, foot + FOOT.ground, point, 1);
      storeInModel(character, foot + FOOT.normal, normal, 0);
      runtime.f32[(foot + FOOT.weight) / 4] = this.weight;
    }
    runtime.check(c.rbk_ik_plant_feet(file, this.job, local, joints.length));
  }
}
