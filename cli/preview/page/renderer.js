// Draws one frame on WebGL 2: the shadow map, the ground, the meshes, and the overlays.
import {parallelProjection} from './camera.js';
import {Crowd} from './crowd.js';
import {loadMaterials} from './materials.js';
import {column, fromAxes, IDENTITY, magnitude, subtract, unit} from './maths.js';
import {GpuMesh} from './mesh.js';
import {bindTexture, Programs, UNIT} from './programs.js';
import {facetedShape} from './shapes.js';

/**
 * @typedef {object} Frame
 * @property {import('./camera.js').Camera} camera
 * @property {import('./pose.js').Pose} pose
 * @property {number[]} world From model space.
 * @property {import('./viewer.js').Viewer['shown']} shown
 * @property {{count: number, spacing: number, clip: import('./asset.js').Clip, seconds: number} | null} crowd
 * @property {import('./sketch.js').Sketch} sketch
 * @property {{height: number, spacing: number, isSolid?: boolean}} ground
 */

const SHADOW_TEXELS = 1024;
const TOWARDS_LIGHT = unit([-0.5, 0.85, 0.55]);
const GROUND_SHAPE = facetedShape([[-1, 0, -1], [-1, 0, 1], [1, 0, 1], [1, 0, -1]], [0, 1, 2, 0, 2, 3]);
const SEGMENT_FLOATS = 11;

/** @param {WebGL2RenderingContext} gl */
function createShadowMap(gl) {
  const texture = gl.createTexture(), framebuffer = gl.createFramebuffer();
  bindTexture(gl, UNIT.shadow, texture);
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT24, SHADOW_TEXELS, SHADOW_TEXELS);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, texture, 0);
  gl.drawBuffers([gl.NONE]);
  return framebuffer;
}

/**
 * A vertex array over a new buffer of floats, both left bound.
 * @param {WebGL2RenderingContext} gl @param {number[]} sizes Of each attribute. @param {number} divisor
 */
function createFloatArray(gl, sizes, divisor) {
  const array = gl.createVertexArray(), buffer = gl.createBuffer();
  gl.bindVertexArray(array);
  gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
  const stride = 4 * sizes.reduce((sum, size) => sum + size);
  sizes.reduce((offset, size, location) => {
    gl.enableVertexAttribArray(location);
    gl.vertexAttribPointer(location, size, gl.FLOAT, false, stride, offset);
    gl.vertexAttribDivisor(location, divisor);
    return offset + 4 * size;
  }, 0);
  return {array, buffer};
}

export class Renderer {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {import('./asset.js').Asset} asset
   * @param {Record<string, string>} shaders
   * @param {(ImageBitmap | null)[]} images
   */
  constructor(gl, asset, shaders, images) {
    const materials = loadMaterials(gl, asset, images);
    this.gl = gl;
    this.asset = asset;
    this.programs = new Programs(gl, shaders);
    this.meshes = asset.meshes.map(
      (mesh) => new GpuMesh(gl, asset.runtime, mesh, materials[Math.min(mesh.info.material, materials.length - 1)]));
    /** @type {Crowd | null} Made when it is first shown. */
    this.crowd = null;
    this.shadowMap = createShadowMap(gl);
    this.segments = createFloatArray(gl, [3, 3, 4, 1], 1);
    /** @type {Map<Float32Array, WebGLVertexArrayObject | null>} */
    this.shapes = new Map();
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    gl.depthFunc(gl.LEQUAL);
    gl.polygonOffset(1, 1);
    gl.enable(gl.BLEND);
    gl.enable(gl.DEPTH_TEST);
  }

  /** @param {Frame} frame */
  draw(frame) {
    const {gl, programs} = this, {camera, pose, shown, crowd, sketch} = frame;
    for (const mesh of shown.meshes || shown.wireframe ? this.meshes : []) mesh.update(pose, shown.level, shown.dual);
    if (crowd) {
      this.crowd = this.crowd || new Crowd(gl, this.asset, this.meshes);
      this.crowd.arrange(crowd.count, crowd.spacing, crowd.clip, crowd.seconds);
    }
    const shadowRadius = Math.max(camera.reach * 1.3, camera.distance * 0.5);
    const shadowProjection = parallelProjection(TOWARDS_LIGHT, camera.target, shadowRadius);
    const units = {
      map0: 0, map1: 1, map2: 2, map3: 3, map4: 4, shadow_map: UNIT.shadow, rbk_palette: UNIT.matrices,
      rbk_crowd: UNIT.matrices,
    };

    programs.isShadowPass = true;
    programs.shared = {...units, projection: shadowProjection};
    this.begin(this.shadowMap, SHADOW_TEXELS, SHADOW_TEXELS);
    this.drawMeshes(frame, false);
    this.drawMeshes(frame, true);
    this.drawSolids(sketch.scene.solids.filter(({colour}) => colour[3] === 1), false);

    const canvas = /** @type {HTMLCanvasElement} */ (gl.canvas);
    programs.isShadowPass = false;
    programs.shared = {
      ...units, projection: camera.projection(), eye: camera.eye(), towards_light: TOWARDS_LIGHT,
      shadow_projection: shadowProjection, shadow_texel: 2 * shadowRadius / SHADOW_TEXELS,
      half_view: [canvas.width / 2, canvas.height / 2], pixel_ratio: canvas.height / (canvas.clientHeight || 1),
    };
    this.begin(null, canvas.width, canvas.height);
    this.drawGround(frame);
    this.drawMeshes(frame, false);
    this.drawLayer(sketch.scene, camera, true);
    this.drawMeshes(frame, true);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    this.drawLayer({solids: sketch.front.solids, segments: []}, camera, false);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    this.drawSegments(sketch.front.segments);
  }

  /** @param {WebGLFramebuffer | null} target @param {number} width @param {number} height */
  begin(target, width, height) {
    const {gl} = this;
    gl.bindFramebuffer(gl.FRAMEBUFFER, target);
    gl.viewport(0, 0, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  }

  /** @param {boolean} isCulled Shadows are cast by both sides. */
  cull(isCulled) {
    if (isCulled && !this.programs.isShadowPass) this.gl.enable(this.gl.CULL_FACE);
    else this.gl.disable(this.gl.CULL_FACE);
  }

  /** @param {Frame} frame @param {boolean} blended Which meshes to draw. */
  drawMeshes({shown, crowd, world}, blended) {
    const {gl} = this;
    const meshes = this.meshes.filter(
      ({mesh, material}) => material.isBlended === blended && !shown.hiddenParts.has(mesh.info.joint));
    if (!(shown.meshes || shown.wireframe) || meshes.length === 0) return;
    const program = this.programs.use(crowd ? 'crowd' : shown.dual ? 'dual' : 'linear');
    program.set({world: crowd ? IDENTITY : world});
    const hasEdges = shown.wireframe && !this.programs.isShadowPass;
    if (hasEdges) gl.enable(gl.POLYGON_OFFSET_FILL);
    for (const mesh of shown.meshes ? meshes : []) {
      this.cull(!mesh.material.isDoubleSided);
      mesh.draw(program, shown, crowd && this.crowd, false);
    }
    gl.disable(gl.POLYGON_OFFSET_FILL);
    for (const mesh of hasEdges ? meshes : []) mesh.draw(program, shown, crowd && this.crowd, true);
  }

  /** @param {Float32Array} shape */
  drawShape(shape) {
    const {gl} = this;
    if (!this.shapes.has(shape)) {
      this.shapes.set(shape, createFloatArray(gl, [3, 3], 0).array);
      gl.bufferData(gl.ARRAY_BUFFER, shape, gl.STATIC_DRAW);
    }
    gl.bindVertexArray(this.shapes.get(shape) || null);
    gl.drawArrays(gl.TRIANGLES, 0, shape.length / 6);
  }

  /** @param {Frame} frame */
  drawGround({camera, ground}) {
    const centre = [camera.target[0], ground.height, camera.target[2]];
    const radius = Math.max(camera.distance * 1.4, camera.reach * 3);
    const world = fromAxes([radius, 0, 0], [0, radius, 0], [0, 0, radius], centre);
    this.programs.use('ground').set({world, centre, radius, spacing: ground.spacing});
    this.cull(true);
    this.gl.depthMask(Boolean(ground.isSolid));
    this.drawShape(GROUND_SHAPE);
    this.gl.depthMask(true);
  }

  /** @param {import('./sketch.js').Solid[]} solids @param {boolean} isShadowed */
  drawSolids(solids, isShadowed) {
    if (solids.length === 0) return;
    const program = this.programs.use('solid');
    for (const {shape, matrix, colour} of solids) {
      this.cull(colour[3] < 1);
      program.set({world: matrix, colour, is_shadowed: isShadowed});
      this.drawShape(shape);
    }
  }

  /** @param {number[]} segments */
  drawSegments(segments) {
    const {gl} = this;
    if (segments.length === 0) return;
    this.programs.use('line');
    this.cull(false);
    gl.bindVertexArray(this.segments.array);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.segments.buffer);
    gl.bufferData(gl.ARRAY_BUFFER, Float32Array.from(segments), gl.DYNAMIC_DRAW);
    gl.depthMask(false);
    gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, segments.length / SEGMENT_FLOATS);
    gl.depthMask(true);
  }

  /**
   * @param {{solids: import('./sketch.js').Solid[], segments: number[]}} layer
   * @param {import('./camera.js').Camera} camera
   * @param {boolean} isShadowed
   */
  drawLayer({solids, segments}, camera, isShadowed) {
    const eye = camera.eye();
    /** @param {import('./sketch.js').Solid} solid */
    const depth = ({matrix}) => magnitude(subtract(column(matrix, 3), eye));
    this.drawSolids(solids.filter(({colour}) => colour[3] === 1), isShadowed);
    this.drawSegments(segments);
    this.drawSolids(solids.filter(({colour}) => colour[3] < 1).sort((a, b) => depth(b) - depth(a)), false);
  }
}
