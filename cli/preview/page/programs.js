// Shader programs, compiled when they are first drawn with.

/** @typedef {Record<string, number | boolean | number[] | Int32Array>} Uniforms */

const SKINNING = ['skin.glsl', 'attributes.glsl'];
/** The files of each vertex shader, the fragment shader, and what to define. */
const PROGRAMS = {
  linear: {vertex: [...SKINNING, 'palette.glsl', 'mesh.vert'], fragment: 'mesh.frag', defines: ['RBK_PALETTE_TEXTURE']},
  dual: {
    vertex: [...SKINNING, 'palette.glsl', 'mesh.vert'], fragment: 'mesh.frag',
    defines: ['RBK_PALETTE_TEXTURE', 'RBK_DUAL'],
  },
  crowd: {vertex: [...SKINNING, 'crowd.glsl', 'mesh.vert'], fragment: 'mesh.frag', defines: []},
  solid: {vertex: ['solid.vert'], fragment: 'solid.frag', defines: []},
  ground: {vertex: ['solid.vert'], fragment: 'ground.frag', defines: []},
  line: {vertex: ['line.vert'], fragment: 'line.frag', defines: []},
};

/** Texture units. A material's five maps take the first. */
export const UNIT = {shadow: 5, matrices: 6};

class Program {
  /** @param {WebGL2RenderingContext} gl @param {string} vertex @param {string} fragment */
  constructor(gl, vertex, fragment) {
    this.gl = gl;
    this.program = /** @type {WebGLProgram} */ (gl.createProgram());
    const shaders = [vertex, fragment].map((source, stage) => {
      const shader = /** @type {WebGLShader} */ (gl.createShader(stage === 0 ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER));
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
      return shader;
    });
    gl.linkProgram(this.program);
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS)) {
      const logs = [...shaders.map((shader) => gl.getShaderInfoLog(shader)), gl.getProgramInfoLog(this.program)];
      throw new Error(`a shader does not compile: ${logs.join(' ')}`);
    }
    /** @type {Map<string, {type: number, place: WebGLUniformLocation | null}>} */
    this.uniforms = new Map();
    for (let i = 0; i < gl.getProgramParameter(this.program, gl.ACTIVE_UNIFORMS); ++i) {
      const {name, type} = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(this.program, i));
      this.uniforms.set(name.replace('[0]', ''), {type, place: gl.getUniformLocation(this.program, name)});
    }
  }

  /** @param {Uniforms} values Those that this program does not read are passed over. */
  set(values) {
    const {gl} = this;
    for (const [name, value] of Object.entries(values)) {
      const uniform = this.uniforms.get(name);
      if (!uniform) continue;
      const {type, place} = uniform, numbers = typeof value === 'object' ? Array.from(value) : [Number(value)];
      if (type === gl.FLOAT) gl.uniform1fv(place, numbers);
      else if (type === gl.FLOAT_VEC2) gl.uniform2fv(place, numbers);
      else if (type === gl.FLOAT_VEC3) gl.uniform3fv(place, numbers);
      else if (type === gl.FLOAT_VEC4) gl.uniform4fv(place, numbers);
      else if (type === gl.FLOAT_MAT4) gl.uniformMatrix4fv(place, false, numbers);
      else if (type === gl.FLOAT_MAT3x4) gl.uniformMatrix3x4fv(place, false, numbers);
      else if (type === gl.FLOAT_MAT3x2) gl.uniformMatrix3x2fv(place, false, numbers);
      else if (type === gl.INT_VEC4) gl.uniform4iv(place, numbers);
      else gl.uniform1iv(place, numbers);
    }
  }
}

export class Programs {
  /** @param {WebGL2RenderingContext} gl @param {Record<string, string>} sources */
  constructor(gl, sources) {
    this.gl = gl;
    this.sources = sources;
    /** @type {Map<string, Program>} */
    this.compiled = new Map();
    /** Whether the pass under way draws the shadow map. */
    this.isShadowPass = false;
    /** @type {Uniforms} What every program of that pass is given. */
    this.shared = {};
  }

  /** @param {keyof typeof PROGRAMS} name */
  use(name) {
    const key = `${name} ${this.isShadowPass}`;
    let program = this.compiled.get(key);
    if (!program) {
      const {vertex, fragment, defines} = PROGRAMS[name];
      const macros = [...defines, ...(this.isShadowPass ? ['SHADOW'] : [])].map((macro) => `#define ${macro}`);
      /** @param {string[]} files */
      const joined = (files) => ['#version 300 es', ...macros, ...files.map((file) => this.sources[file])].join('\n');
      program = new Program(this.gl, joined(vertex), joined(['light.glsl', fragment]));
      this.compiled.set(key, program);
    }
    this.gl.useProgram(program.program);
    program.set(this.shared);
    return program;
  }
}

/**
 * A new texture of skinning matrices, left bound to their unit.
 * @param {WebGL2RenderingContext} gl
 */
export function createMatrixTexture(gl) {
  const texture = gl.createTexture();
  gl.activeTexture(gl.TEXTURE0 + UNIT.matrices);
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
  return texture;
}

/** @param {WebGL2RenderingContext} gl @param {number} unit @param {WebGLTexture | null} texture */
export function bindTexture(gl, unit, texture) {
  gl.activeTexture(gl.TEXTURE0 + unit);
  gl.bindTexture(gl.TEXTURE_2D, texture);
}
