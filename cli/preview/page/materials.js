// Materials and their images, ready for mesh.frag.
import {ADDRESS, ALPHA, MATERIAL} from './constants.js';
import {decode} from './data.js';
import {RBK} from './layouts.js';
import {times} from './maths.js';
import {bindTexture} from './programs.js';

/** @typedef {ReturnType<typeof prepareMaterial>} Material */

/** Which of a material's maps hold colours, and so are in sRGB. */
const MAP_IS_COLOUR = [true, false, false, false, true];
const CLAY = {
  flags: 0, alphaMode: ALPHA.opaque, alphaCutoff: 0, baseColour: [0.55, 0.57, 0.62, 1], emissive: [0, 0, 0],
  metallic: 0, roughness: 0.7, normalScale: 1, occlusionStrength: 1,
};

/**
 * Null stands for an image that is missing, or in a format that the browser does not read.
 * @param {import('./asset.js').Asset} asset
 * @param {string[]} referenced
 */
export function decodeImages({runtime, file}, referenced) {
  return Promise.all(referenced.map((copy, index) => {
    const image = runtime.get(RBK.image, (out) => runtime.c.rbk_image_describe(file, index, out));
    const blob = new Blob([copy ? decode(copy) : runtime.bytes(image.bytes, image.byteCount)]);
    return createImageBitmap(blob, {premultiplyAlpha: 'none', colorSpaceConversion: 'none'}).catch(() => null);
  }));
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {ImageBitmap} image
 * @param {{address: number[], nearest: number}} use
 * @param {boolean} isColour
 */
function uploadImage(gl, image, {address, nearest}, isColour) {
  const wraps = {[ADDRESS.repeat]: gl.REPEAT, [ADDRESS.clamp]: gl.CLAMP_TO_EDGE, [ADDRESS.mirror]: gl.MIRRORED_REPEAT};
  const texture = gl.createTexture();
  bindTexture(gl, 0, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, isColour ? gl.SRGB8_ALPHA8 : gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, image);
  gl.generateMipmap(gl.TEXTURE_2D);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, nearest ? gl.NEAREST : gl.LINEAR);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, wraps[address[0]]);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, wraps[address[1]]);
  return texture;
}

/**
 * @param {typeof CLAY} material
 * @param {import('./layouts.js').Struct<'texture'>[]} uses
 * @param {(WebGLTexture | null)[]} textures
 */
function prepareMaterial(material, uses, textures) {
  const other = uses.find((use, map) => textures[map] && use.uvSet > 0);
  return {
    textures,
    /** The UV set that goes beside set 0. */
    secondUvSet: other ? other.uvSet : 1,
    isBlended: material.alphaMode === ALPHA.blend,
    isDoubleSided: (material.flags & MATERIAL.doubleSided) !== 0,
    uniforms: {
      base_colour: material.baseColour,
      emissive: material.emissive,
      finish: [material.metallic, material.roughness, material.normalScale, material.occlusionStrength],
      alpha_cutoff: {[ALPHA.opaque]: 0, [ALPHA.mask]: material.alphaCutoff, [ALPHA.blend]: 0.01}[material.alphaMode],
      is_blended: material.alphaMode === ALPHA.blend,
      is_unlit: (material.flags & MATERIAL.unlit) !== 0,
      map_sets: times(5, (map) => (textures[map] ? Math.min(uses[map].uvSet, 1) : -1)),
      map_transforms: times(5, (map) => {
        if (!textures[map]) return [1, 0, 0, 1, 0, 0];
        const {offset, scale: [x, y], rotation} = uses[map], cos = Math.cos(rotation), sin = Math.sin(rotation);
        return [x * cos, -x * sin, y * sin, y * cos, ...offset];
      }).flat(),
    },
  };
}

/**
 * The asset's materials, and after them one for meshes that have none.
 * @param {WebGL2RenderingContext} gl
 * @param {import('./asset.js').Asset} asset
 * @param {(ImageBitmap | null)[]} images
 */
export function loadMaterials(gl, {runtime, file, names}, images) {
  /** @type {Map<string, WebGLTexture | null>} */
  const uploaded = new Map();
  const materials = names('MATL').map((_, index) => {
    const material = runtime.get(RBK.material, (out) => runtime.c.rbk_material_describe(file, index, out));
    const uses = [
      material.baseColourTexture, material.metallicRoughnessTexture, material.normalTexture, material.occlusionTexture,
      material.emissiveTexture,
    ];
    return prepareMaterial(material, uses, uses.map((use, map) => {
      const image = images[use.image], key = [use.image, use.address, use.nearest, MAP_IS_COLOUR[map]].join();
      if (image && !uploaded.has(key)) uploaded.set(key, uploadImage(gl, image, use, MAP_IS_COLOUR[map]));
      return uploaded.get(key) || null;
    }));
  });
  return [...materials, prepareMaterial(CLAY, [], [])];
}
