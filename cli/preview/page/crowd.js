// An instanced crowd, played by the shipped crowd.glsl. It reads the texture of an asset that was baked with
// `--crowd`; for any other, a texture of the same form is filled here for each mesh, one clip at a time.
import {kind, MAX, WRAP} from './constants.js';
import {RBK} from './layouts.js';
import {clamp, times, turnedAt} from './maths.js';
import {Pose} from './pose.js';
import {bindTexture, createMatrixTexture, UNIT} from './programs.js';

/** @typedef {import('./asset.js').Clip} Clip @typedef {import('./mesh.js').GpuMesh} GpuMesh */

const INSTANCE_FLOATS = RBK.crowdInstance.size / 4;
/** The location and size of each field of an rbk_crowd_instance. */
const INSTANCE_FIELDS = [[11, 4], [12, 4], [13, 4], [14, 3], [15, 2]];
const GOLDEN_TURN = (3 - Math.sqrt(5)) / 2;

/** @param {Clip} clip How many frames follow the first in a texture that is filled here. */
const filledSteps = (clip) => clamp(Math.ceil(clip.duration * 30), 1, 1023);

/** @param {number} index Members stand on a sunflower's spiral, which is even for any count. @param {number} spacing */
export const crowdReach = (index, spacing) => 0.62 * spacing * Math.sqrt(index > 0 ? index + 1.5 : 0);

export class Crowd {
  /** @param {WebGL2RenderingContext} gl @param {import('./asset.js').Asset} asset @param {GpuMesh[]} meshes */
  constructor(gl, asset, meshes) {
    const {runtime, file} = asset;
    this.gl = gl;
    this.asset = asset;
    this.count = 1;
    this.clip = asset.clips[0];
    this.pose = new Pose(asset);
    this.columns = runtime.allocate(MAX.palette * 4);
    this.instances = gl.createBuffer();
    /** @type {Map<GpuMesh, {texture: WebGLTexture | null, holds: string}>} */
    this.filled = new Map();

    this.baked = runtime.find(RBK.crowdInfo, (out) => runtime.c.rbk_crowd_describe(file, out));
    this.bakedTexture = this.baked ? createMatrixTexture(gl) : null;
    if (this.baked) {
      const {width, height, componentSize, bytes} = this.baked, isHalf = componentSize === 2;
      gl.texImage2D(gl.TEXTURE_2D, 0, isHalf ? gl.RGBA16F : gl.RGBA32F, width, height, 0, gl.RGBA,
        isHalf ? gl.HALF_FLOAT : gl.FLOAT, runtime[isHalf ? 'shorts' : 'floats'](bytes, width * height * 4));
    }
    gl.bindBuffer(gl.ARRAY_BUFFER, this.instances);
    for (const mesh of meshes) {
      gl.bindVertexArray(mesh.vertexArray);
      INSTANCE_FIELDS.reduce((offset, [location, size]) => {
        gl.enableVertexAttribArray(location);
        gl.vertexAttribPointer(location, size, gl.FLOAT, false, INSTANCE_FLOATS * 4, offset);
        gl.vertexAttribDivisor(location, 1);
        return offset + size * 4;
      }, 0);
    }
  }

  /** Whether the file's own texture holds the clip, which it does not for one of a library. */
  isBaked() {
    const {runtime, file} = this.asset;
    return this.baked !== null && this.clip.index < runtime.c.rbk_count(file, kind('CLIP'));
  }

  /**
   * The first member stands at the origin, at `seconds`; the others are spread over the clip.
   * @param {number} count @param {number} spacing @param {Clip} clip @param {number} seconds
   */
  arrange(count, spacing, clip, seconds) {
    const {gl, asset: {runtime, file}} = this;
    this.count = count;
    this.clip = clip;
    const instances = new Float32Array(count * INSTANCE_FLOATS);
    for (let i = 0; i < count; ++i) {
      const angle = 2 * Math.PI * GOLDEN_TURN * i, reach = crowdReach(i, spacing);
      const place = turnedAt([reach * Math.sin(angle), 0, reach * Math.cos(angle)], 0.3 * Math.sin(i * 12.9));
      const own = seconds + clip.duration * (i * Math.SQRT2 % 1), steps = filledSteps(clip);
      let playing = [0, steps, WRAP.loop, clip.duration > 0 ? own / clip.duration * steps : 0, 0];
      if (this.isBaked()) {
        const {frames, clock} =
          runtime.get(RBK.crowdInstance, (out) => runtime.c.rbk_crowd_play(file, clip.index, own, 0, WRAP.loop, out));
        playing = [...frames, ...clock];
      }
      instances.set([...place, ...playing], i * INSTANCE_FLOATS);
    }
    gl.bindBuffer(gl.ARRAY_BUFFER, this.instances);
    gl.bufferData(gl.ARRAY_BUFFER, instances, gl.DYNAMIC_DRAW);
  }

  /** @param {GpuMesh} mesh @param {number} level Binds a texture with a row for each frame of the clip. */
  fill(mesh, level) {
    const {gl, clip, pose, asset: {runtime}} = this;
    const kept = this.filled.get(mesh), holds = `${clip.index} ${level}`;
    const texture = kept ? kept.texture : createMatrixTexture(gl);
    bindTexture(gl, UNIT.matrices, texture);
    if (kept && kept.holds === holds) return;
    this.filled.set(mesh, {texture, holds});
    const steps = filledSteps(clip), width = mesh.mesh.info.paletteCount * 3;
    const texels = new Float32Array((steps + 1) * width * 4);
    for (let frame = 0; frame <= steps; ++frame) {
      runtime.check(runtime.c.rbk_clip_sample(clip.handle, clip.duration * frame / steps, pose.local, pose.count));
      pose.finish();
      texels.set(mesh.linearPalette(pose, level), frame * width * 4);
    }
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, width, steps + 1, 0, gl.RGBA, gl.FLOAT, texels);
  }

  /**
   * Binds the texture for one draw.
   * @param {GpuMesh} mesh @param {number} level @param {number} draw
   * @returns {import('./programs.js').Uniforms}
   */
  bind(mesh, level, draw) {
    const {runtime} = this.asset, {handle, info, levels} = mesh.mesh;
    if (this.baked && this.isBaked()) {
      bindTexture(this.gl, UNIT.matrices, this.bakedTexture);
      runtime.check(runtime.c.rbk_crowd_columns(handle, level, draw, this.columns));
      const columns = Array.from(runtime.words(this.columns, MAX.palette));
      return {rbk_column_count: this.baked.columnCount, rbk_columns: columns};
    }
    this.fill(mesh, level);
    const {firstMatrix} = levels[level][draw];
    return {rbk_column_count: info.paletteCount, rbk_columns: times(MAX.palette, (entry) => firstMatrix + entry)};
  }
}
