// Materials and their images, ready for mesh.frag.
import {ADDRESS, ALPHA, MATERIAL, NONE} from './constants.js';
import {decode} from './data.js';
import {RBK} from './layouts.js';
import {times} from './maths.js';
import {bindTexture} from './programs.js';
import {element, nameOf, section} from './widgets.js';
import {counted} from './words.js';

/** @typedef {ReturnType<typeof prepareMaterial>} Material */

/** Which of a material's maps hold colours, and so are in sRGB. */
const MAP_IS_COLOUR = [true, false, false, false, true];
const S3TC = 'WEBGL_compressed_texture_s3tc', RGTC = 'EXT_texture_compression_rgtc';
const ASTC = 'WEBGL_compressed_texture_astc';
/** From each compressed rbk_texel_format to WebGL's. */
const TEXEL_FORMATS = new Map(/** @type {[number, string, string, number][]} */ ([
  [131, 'BC1', S3TC, 0x83F0], [132, 'BC1', `${S3TC}_srgb`, 0x8C4C], [137, 'BC3', S3TC, 0x83F3],
  [138, 'BC3', `${S3TC}_srgb`, 0x8C4F], [139, 'BC4', RGTC, 0x8DBB], [141, 'BC5', RGTC, 0x8DBD],
  [157, 'ASTC 4×4', ASTC, 0x93B0], [158, 'ASTC 4×4', ASTC, 0x93D0], [165, 'ASTC 6×6', ASTC, 0x93B4],
  [166, 'ASTC 6×6', ASTC, 0x93D4], [171, 'ASTC 8×8', ASTC, 0x93B7], [172, 'ASTC 8×8', ASTC, 0x93D7],
]).map(([format, name, extension, code]) => [format, {name, extension, code}]));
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
 * The levels of an image in KTX2; none for another.
 * @param {import('./asset.js').Asset} asset
 * @param {number} index
 */
function mipsOf({runtime, file}, index) {
  const {bytes, byteCount} = runtime.get(RBK.image, (out) => runtime.c.rbk_image_describe(file, index, out));
  /** @type {(level: number) => (out: number) => number} */
  const mip = (level) => (out) => runtime.c.rbk_mip_get(bytes, byteCount, level, out);
  try {
    return times(runtime.get(RBK.mip, mip(0)).levelCount, (level) => runtime.get(RBK.mip, mip(level)));
  } catch (refusal) {
    return [];
  }
}

/**
 * Hands the GPU the very blocks that a game would, if it takes their format.
 * @param {WebGL2RenderingContext} gl
 * @param {import('./asset.js').Asset} asset
 * @param {number} index
 */
function uploadBlocks(gl, asset, index) {
  const mips = mipsOf(asset, index), [top] = mips, known = top && TEXEL_FORMATS.get(top.format);
  if (!known || !gl.getExtension(known.extension)) return false;
  if (known.extension !== ASTC && (top.width % 4 > 0 || top.height % 4 > 0)) return false;
  mips.forEach(({width, height, bytes, byteCount}, level) =>
    gl.compressedTexImage2D(gl.TEXTURE_2D, level, known.code, width, height, 0, asset.runtime.bytes(bytes, byteCount)));
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAX_LEVEL, mips.length - 1);
  return true;
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {import('./asset.js').Asset} asset
 * @param {ImageBitmap} image
 * @param {import('./layouts.js').Struct<'textureSlot'>} slot
 * @param {boolean} isColour
 */
function uploadImage(gl, asset, image, {texture: {image: index, address, nearest}, minFilter}, isColour) {
  const wraps = {[ADDRESS.repeat]: gl.REPEAT, [ADDRESS.clamp]: gl.CLAMP_TO_EDGE, [ADDRESS.mirror]: gl.MIRRORED_REPEAT};
  const filters = [
    gl.LINEAR_MIPMAP_LINEAR, gl.NEAREST, gl.LINEAR, gl.NEAREST_MIPMAP_NEAREST, gl.LINEAR_MIPMAP_NEAREST,
    gl.NEAREST_MIPMAP_LINEAR, gl.LINEAR_MIPMAP_LINEAR,
  ];
  const texture = gl.createTexture();
  bindTexture(gl, 0, texture);
  if (!uploadBlocks(gl, asset, index)) {
    gl.texImage2D(gl.TEXTURE_2D, 0, isColour ? gl.SRGB8_ALPHA8 : gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, image);
    gl.generateMipmap(gl.TEXTURE_2D);
  }
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, filters[minFilter]);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, nearest ? gl.NEAREST : gl.LINEAR);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, wraps[address[0]]);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, wraps[address[1]]);
  return texture;
}

/**
 * The page refracts nothing, so it blends what lets light through.
 * @param {typeof CLAY} material
 * @param {string} json
 */
function seenThrough(material, json) {
  const {extensions = {}} = JSON.parse(json || '{}');
  const share = Number((extensions.KHR_materials_transmission || {}).transmissionFactor);
  if (!(share > 0)) return material;
  const baseColour = material.baseColour.map((part, i) => (i < 3 ? part : part * (1 - 0.8 * Math.min(share, 1))));
  return {...material, alphaMode: ALPHA.blend, baseColour};
}

/**
 * @param {typeof CLAY} material
 * @param {import('./layouts.js').Struct<'texture'>[]} uses
 * @param {(WebGLTexture | null)[]} textures
 */
function prepareMaterial(material, uses, textures) {
  const other = uses.find((use, map) => textures[map] && use.uvSet > 0);
  // A factor that was to multiply a lost map would make all of the surface glow, or be metal.
  const [glows, isMetal] = [4, 1].map((map) => !uses[map] || uses[map].image === NONE || textures[map] !== null);
  return {
    textures,
    /** The UV set that goes beside set 0. */
    secondUvSet: other ? other.uvSet : 1,
    isBlended: material.alphaMode === ALPHA.blend,
    isDoubleSided: (material.flags & MATERIAL.doubleSided) !== 0,
    uniforms: {
      base_colour: material.baseColour,
      emissive: glows ? material.emissive : [0, 0, 0],
      finish: [isMetal ? material.metallic : 0, material.roughness, material.normalScale, material.occlusionStrength],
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
export function loadMaterials(gl, asset, images) {
  const {runtime, file, names} = asset;
  /** @type {Map<string, WebGLTexture | null>} */
  const uploaded = new Map();
  const materials = names('MATL').map((_, index) => {
    const material = runtime.get(RBK.material, (out) => runtime.c.rbk_material_describe(file, index, out));
    const slots = times(5, (map) =>
      runtime.get(RBK.textureSlot, (out) => runtime.c.rbk_material_texture(file, index, map, out)));
    const shown = seenThrough(material, runtime.text(runtime.c.rbk_material_json(file, index)));
    return prepareMaterial(shown, slots.map(({texture}) => texture), slots.map((slot, map) => {
      const {texture: use, minFilter} = slot, image = images[use.image];
      const key = [use.image, use.address, use.nearest, minFilter, MAP_IS_COLOUR[map]].join();
      if (image && !uploaded.has(key)) uploaded.set(key, uploadImage(gl, asset, image, slot, MAP_IS_COLOUR[map]));
      return uploaded.get(key) || null;
    }));
  });
  return [...materials, prepareMaterial(CLAY, [], [])];
}

/** @param {import('./asset.js').Asset} asset @returns {HTMLElement[]} Nothing if it has no images. */
export function imagesSection(asset) {
  const {runtime, file, names} = asset;
  const rows = names('IMAG').map((name, index) => {
    const {width, height, mimeType} = runtime.get(RBK.image, (out) => runtime.c.rbk_image_describe(file, index, out));
    const mips = mipsOf(asset, index), type = runtime.text(mimeType).replace(/.*[/.-]/, '').toUpperCase();
    const format = mips.length === 0 ? type
      : `${(TEXEL_FORMATS.get(mips[0].format) || {name: 'RGBA8'}).name}, ${counted(mips.length, 'level')}`;
    return element('div', {class: 'row'}, nameOf(name || `Image ${index}`),
      element('small', {}, width > 0 ? `${width}×${height} ${format}` : format));
  });
  return rows.length > 0 ? [section('Images', element('div', {class: 'key', id: 'images'}, ...rows))] : [];
}
