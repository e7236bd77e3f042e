// Skinning without a Bone for each joint: the palette goes straight to the bone texture.
import {Bone, Box3, DetachedBindMode, Matrix4, Skeleton, SkinnedMesh, Sphere, Vector4} from 'three';

const stand = new Bone(), identity = new Matrix4(), matrix = new Matrix4(), box = new Box3();
const given = new Vector4(), moved = new Vector4(), sum = new Vector4();

export class Palette extends Skeleton {
  /** @param {{joints: Uint16Array, inverseBinds: Float32Array}} skin */
  constructor(skin) {
    super(Array(skin.joints.length).fill(stand), Array(skin.joints.length).fill(identity));
    this.skin = skin;
    this.computeBoneTexture();
  }

  /** The renderer calls this; `fill` has done the work. */
  update() {}

  /** @param {Float32Array} numbers @param {number} first Where in them the model matrices begin. */
  fill(numbers, first) {
    const {joints, inverseBinds: b} = this.skin, out = /** @type {Float32Array} */ (this.boneMatrices);
    for (let slot = 0; slot < joints.length; ++slot) {
      const i = 12 * slot, o = 16 * slot;
      for (let row = 0, m = first + 12 * joints[slot]; row < 3; ++row, m += 4) {
        const x = numbers[m], y = numbers[m + 1], z = numbers[m + 2];
        out[o + row] = x * b[i] + y * b[i + 4] + z * b[i + 8];
        out[o + row + 4] = x * b[i + 1] + y * b[i + 5] + z * b[i + 9];
        out[o + row + 8] = x * b[i + 2] + y * b[i + 6] + z * b[i + 10];
        out[o + row + 12] = x * b[i + 3] + y * b[i + 7] + z * b[i + 11] + numbers[m + 3];
      }
      out[o + 15] = 1;
    }
    if (this.boneTexture) this.boneTexture.needsUpdate = true;
  }
}

/** Its bounds follow the pose, and are worked out only when they are asked for. */
export class PaletteMesh extends SkinnedMesh {
  /**
   * @param {import('./geometry.js').Geometries} geometries
   * @param {import('three').Material} material
   * @param {Palette} palette
   */
  constructor(geometries, material, palette) {
    super(geometries.levels[0], material);
    this.bindMode = DetachedBindMode;
    this.skeleton = palette;
    const sphere = new Sphere(), own = new Box3();
    const spheres = () => geometries.spheres[Math.max(0, geometries.levels.indexOf(this.geometry))];
    Object.defineProperties(this, {
      boundingBox: {get: () => boundSlots(spheres(), palette, own), set() {}},
      boundingSphere: {get: () => boundSlots(spheres(), palette, box).getBoundingSphere(sphere), set() {}},
    });
  }

  /**
   * For ray casts and `getVertexPosition`.
   * @template {import('three').Vector3 | Vector4} V
   * @param {number} index @param {V} vector
   */
  applyBoneTransform(index, vector) {
    const {skinIndex, skinWeight} = this.geometry.attributes;
    given.set(vector.x, vector.y, vector.z, 'w' in vector ? vector.w : 1);
    sum.set(0, 0, 0, 0);
    for (let i = 0; i < 4; ++i) {
      matrix.fromArray(/** @type {Float32Array} */ (this.skeleton.boneMatrices), 16 * skinIndex.getComponent(index, i));
      sum.addScaledVector(moved.copy(given).applyMatrix4(matrix), skinWeight.getComponent(index, i));
    }
    vector.x = sum.x;
    vector.y = sum.y;
    vector.z = sum.z;
    return vector;
  }
}

/** @param {Float32Array} spheres @param {Palette} palette @param {Box3} bounds */
function boundSlots(spheres, palette, bounds) {
  const m = /** @type {Float32Array} */ (palette.boneMatrices), {min, max} = bounds.makeEmpty();
  for (let i = 0; i < spheres.length; i += 5) {
    for (let axis = 0, o = 16 * spheres[i]; axis < 3; ++axis, ++o) {
      const middle = m[o] * spheres[i + 1] + m[o + 4] * spheres[i + 2] + m[o + 8] * spheres[i + 3] + m[o + 12];
      const reach = spheres[i + 4] * Math.sqrt(m[o] * m[o] + m[o + 4] * m[o + 4] + m[o + 8] * m[o + 8]);
      min.setComponent(axis, Math.min(min.getComponent(axis), middle - reach));
      max.setComponent(axis, Math.max(max.getComponent(axis), middle + reach));
    }
  }
  return bounds;
}
