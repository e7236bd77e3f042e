// The buffers for one pose of the asset, in the runtime's memory.
import {RBK} from '../../../formats/runtime/js/src/layouts.js';
import {boxAround, column, endsOf, times} from './maths.js';

export class Pose {
  /** @param {import('./asset.js').Asset} asset */
  constructor(asset) {
    const {runtime} = asset;
    this.asset = asset;
    this.count = asset.joints.length;
    this.local = runtime.allocate(this.count * RBK.transform.size);
    this.model = runtime.allocate(this.count * RBK.matrix.size);
    this.morphs = runtime.allocate(asset.morphs.length * 4);
    /** An rbk_pose_buffers. */
    this.buffers = runtime.storeStruct(RBK.poseBuffers,
      {joints: this.local, morphs: this.morphs, jointCapacity: this.count, morphCapacity: asset.morphs.length});
    /** The memory for `vertices`, taken at its first use. */
    this.skinning = {vertices: 0, palette: 0, job: 0};
  }

  weights() {
    return this.asset.runtime.floats(this.morphs, this.asset.morphs.length);
  }

  rest() {
    const {runtime, file, morphs} = this.asset;
    runtime.floats(this.local, this.count * 10).set(runtime.floats(runtime.c.rbk_rest_pose(file), this.count * 10));
    this.weights().set(runtime.floats(runtime.c.rbk_rest_morphs(file), morphs.length));
  }

  /** Brings the model matrices up to date with the local pose. */
  finish() {
    const {runtime, file} = this.asset;
    runtime.check(runtime.c.rbk_local_to_model(file, this.local, this.model, this.count));
  }

  /** @param {number} joint */
  matrix(joint) {
    return Array.from(this.asset.runtime.floats(this.model + joint * RBK.matrix.size, 12));
  }

  positions() {
    return times(this.count, (joint) => column(this.matrix(joint), 3));
  }

  /**
   * Works on a mesh's vertices on the CPU. The result is a run of rbk_vertex, which lasts until the next call.
   * @param {import('./asset.js').Mesh} mesh
   * @param {'morph' | 'skin'} stage Where to stop.
   */
  vertices({handle, info}, stage) {
    const {runtime, meshes, morphs} = this.asset, {c} = runtime;
    if (!this.skinning.job) {
      const capacity = meshes.reduce((most, mesh) => Math.max(most, mesh.info.vertexCount), 0);
      const vertices = runtime.allocate(capacity * RBK.vertex.size);
      const matrices = meshes.reduce((most, mesh) => Math.max(most, mesh.info.paletteCount), 0);
      const job =
        runtime.storeStruct(RBK.skinJob, {morphs: this.morphs, morphCount: morphs.length, capacity, vertices});
      this.skinning = {vertices, palette: runtime.allocate(matrices * RBK.matrix.size), job};
    }
    const {vertices, palette, job} = this.skinning;
    if (stage === 'morph') {
      runtime.check(c.rbk_mesh_morph(handle, job));
    } else {
      runtime.check(c.rbk_mesh_palette(handle, 0, this.model, this.count, palette, info.paletteCount));
      runtime.check(c.rbk_mesh_skin(handle, palette, info.paletteCount, job));
    }
    return runtime.floats(vertices, info.vertexCount * 8);
  }

  /** A box around the skinned meshes or, without any, the joints. */
  bounds() {
    if (this.asset.meshes.length === 0) return boxAround(this.asset.figure.map((i) => column(this.matrix(i), 3)));
    return boxAround(this.asset.meshes.flatMap((mesh) => {
      const floats = this.vertices(mesh, 'skin');
      const positions = times(mesh.info.vertexCount, (i) => [floats[8 * i], floats[8 * i + 1], floats[8 * i + 2]]);
      return endsOf(boxAround(positions));
    }));
  }
}
