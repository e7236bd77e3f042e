// One mesh on the GPU: the file's own vertex and index bytes, skinned by the shipped shaders.
import {FORMAT, SEMANTIC, TOPOLOGY} from '../../../formats/runtime/js/src/constants.js';
import {RBK} from '../../../formats/runtime/js/src/layouts.js';
import {determinant} from './maths.js';
import {bindTexture, createMatrixTexture, UNIT} from './programs.js';

/** @param {Uint16Array | Uint32Array} corners @returns {Uint16Array | Uint32Array} Each triangle as three lines. */
function edgesOf(corners) {
  const ends = new (corners instanceof Uint16Array ? Uint16Array : Uint32Array)(2 * corners.length);
  for (let i = 0; i < corners.length; ++i) {
    ends[2 * i] = corners[i];
    ends[2 * i + 1] = corners[i % 3 === 2 ? i - 2 : i + 1];
  }
  return ends;
}

export class GpuMesh {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {import('../../../formats/runtime/js/src/runtime.js').Runtime} runtime
   * @param {import('./asset.js').Mesh} mesh
   * @param {import('./materials.js').Material} material
   */
  constructor(gl, runtime, mesh, material) {
    const {info} = mesh;
    this.gl = gl;
    this.runtime = runtime;
    this.mesh = mesh;
    this.material = material;
    this.palette = runtime.allocate(Math.max(info.paletteCount, info.dualCapacity) * RBK.dualQuaternion.size);
    this.paletteTexture = createMatrixTexture(gl);
    this.isMirrored = false;
    /** The morph weights that `morphed` was made from. */
    this.morphedBy = '';

    this.vertexArray = gl.createVertexArray();
    gl.bindVertexArray(this.vertexArray);
    this.indices = gl.createBuffer();
    /** @type {WebGLBuffer | null} For the wireframe; made when it is first shown. */
    this.edges = null;
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, this.indices);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, runtime.bytes(info.indexBytes, info.indexCount * info.indexSize),
      gl.STATIC_DRAW);
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ARRAY_BUFFER, runtime.bytes(info.vertexBytes, info.vertexByteCount), gl.STATIC_DRAW);
    for (const semantic of [SEMANTIC.normal, SEMANTIC.joints, SEMANTIC.weights]) this.attach(semantic);
    const position = this.attach(SEMANTIC.position), colour = this.attach(SEMANTIC.colour);
    const uvs = [this.attach(SEMANTIC.uv), this.attach(SEMANTIC.uv + material.secondUvSet, SEMANTIC.uv + 1)];

    this.morphed = info.targetCount > 0 ? gl.createBuffer() : null;
    if (this.morphed) {
      gl.bindBuffer(gl.ARRAY_BUFFER, this.morphed);
      gl.vertexAttribPointer(SEMANTIC.position, 3, gl.FLOAT, false, RBK.vertex.size, 0);
      gl.vertexAttribPointer(SEMANTIC.normal, 3, gl.FLOAT, false, RBK.vertex.size, RBK.vertex.size / 2);
    }
    const stored = this.morphed ? null : position;
    this.uniforms = {
      ...material.uniforms,
      rbk_position_bias: stored ? stored.bias.slice(0, 3) : [0, 0, 0],
      rbk_position_scale: stored ? stored.scale.slice(0, 3) : [1, 1, 1],
      uv_bias: uvs.flatMap((uv) => (uv ? uv.bias.slice(0, 2) : [0, 0])),
      uv_scale: uvs.flatMap((uv) => (uv ? uv.scale.slice(0, 2) : [1, 1])),
      has_colour: colour !== null,
    };
  }

  /** @param {number} semantic @param {number} location */
  attach(semantic, location = semantic) {
    const {gl, runtime, mesh} = this;
    const attribute = runtime.find(RBK.attribute, (out) => runtime.c.rbk_mesh_attribute(mesh.handle, semantic, out));
    if (!attribute) return null;
    const {format, components, stride, byteOffset} = attribute;
    const type = {
      [FORMAT.float32]: gl.FLOAT, [FORMAT.unorm8]: gl.UNSIGNED_BYTE, [FORMAT.snorm8]: gl.BYTE,
      [FORMAT.uint8]: gl.UNSIGNED_BYTE, [FORMAT.unorm16]: gl.UNSIGNED_SHORT, [FORMAT.snorm16]: gl.SHORT,
    }[format];
    gl.enableVertexAttribArray(location);
    gl.vertexAttribPointer(location, components, type, semantic !== SEMANTIC.joints, stride, byteOffset);
    return attribute;
  }

  /**
   * The matrices of a pose, which last until the next call.
   * @param {import('./pose.js').Pose} pose @param {number} level
   */
  linearPalette(pose, level) {
    const {runtime, mesh: {handle, info}} = this;
    runtime.check(runtime.c.rbk_mesh_palette(handle, level, pose.model, pose.count, this.palette, info.paletteCount));
    return runtime.floats(this.palette, info.paletteCount * 12);
  }

  /** @param {import('./pose.js').Pose} pose @param {number} level @param {boolean} isDual */
  update(pose, level, isDual) {
    const {gl, runtime, mesh: {handle, info}} = this;
    this.isMirrored = determinant(Array.from(this.linearPalette(pose, level).subarray(0, 12))) < 0;
    if (isDual) {
      runtime.check(
        runtime.c.rbk_mesh_dual_palette(handle, level, pose.model, pose.count, this.palette, info.dualCapacity));
    }
    const texels = isDual ? 5 : 3;
    bindTexture(gl, UNIT.matrices, this.paletteTexture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, texels, info.paletteCount, 0, gl.RGBA, gl.FLOAT,
      runtime.floats(this.palette, info.paletteCount * texels * 4));
    if (!this.morphed || pose.weights().join() === this.morphedBy) return;
    this.morphedBy = pose.weights().join();
    gl.bindBuffer(gl.ARRAY_BUFFER, this.morphed);
    gl.bufferData(gl.ARRAY_BUFFER, pose.vertices(this.mesh, 'morph'), gl.DYNAMIC_DRAW);
  }

  bindEdges() {
    const {gl, runtime, mesh: {info}} = this, isMade = this.edges !== null;
    this.edges = this.edges || gl.createBuffer();
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, this.edges);
    if (isMade) return;
    const corners = runtime[info.indexSize === 2 ? 'shorts' : 'words'](info.indexBytes, info.indexCount);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, edgesOf(corners), gl.STATIC_DRAW);
  }

  /**
   * @param {ReturnType<import('./programs.js').Programs['use']>} program
   * @param {{level: number, joint: number}} shown
   * @param {import('./crowd.js').Crowd | null} crowd
   * @param {boolean} asEdges
   */
  draw(program, {level, joint}, crowd, asEdges) {
    const {gl, mesh: {info, levels}, material} = this;
    if (asEdges && info.topology !== TOPOLOGY.triangles) return;
    const modes = {[TOPOLOGY.triangles]: gl.TRIANGLES, [TOPOLOGY.lines]: gl.LINES, [TOPOLOGY.points]: gl.POINTS};
    const type = info.indexSize === 2 ? gl.UNSIGNED_SHORT : gl.UNSIGNED_INT;
    const [mode, repeats] = asEdges ? [gl.LINES, 2] : [modes[info.topology], 1];
    gl.bindVertexArray(this.vertexArray);
    if (asEdges) this.bindEdges();
    else gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, this.indices);
    gl.frontFace(this.isMirrored ? gl.CW : gl.CCW);
    material.textures.forEach((texture, map) => bindTexture(gl, map, texture));
    bindTexture(gl, UNIT.matrices, this.paletteTexture);
    program.set({...this.uniforms, shows_heat: joint >= 0, is_edge: asEdges});
    levels[level].forEach((draw, index) => {
      if (draw.indexCount === 0) return;
      program.set({rbk_first_matrix: draw.firstMatrix, heat_entry: draw.joints.indexOf(joint)});
      if (crowd) program.set(crowd.bind(this, level, index));
      gl.drawElementsInstanced(mode, repeats * draw.indexCount, type, repeats * draw.firstIndex * info.indexSize,
        crowd ? crowd.count : 1);
    });
    gl.frontFace(gl.CCW);
  }
}
