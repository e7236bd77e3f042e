// An asset's images as textures, which materials copy with their own samplers.
import * as THREE from 'three';

import {TEXELS} from '../constants.js';
import {RBK} from '../layouts.js';

/** @typedef {{textures: (THREE.Texture | null)[], warnings: string[]}} Images */

/** Each format's sRGB twin is the next number. @type {Record<number, THREE.CompressedPixelFormat>} */
const COMPRESSED = {
  [TEXELS.bc1]: THREE.RGB_S3TC_DXT1_Format, [TEXELS.bc3]: THREE.RGBA_S3TC_DXT5_Format,
  [TEXELS.bc4]: THREE.RED_RGTC1_Format, [TEXELS.bc5]: THREE.RED_GREEN_RGTC2_Format,
  [TEXELS.astc4]: THREE.RGBA_ASTC_4x4_Format, [TEXELS.astc6]: THREE.RGBA_ASTC_6x6_Format,
  [TEXELS.astc8]: THREE.RGBA_ASTC_8x8_Format,
};
const KTX2_FIRST_BYTE = 0xAB;

/** @param {import('../runtime.js').Runtime} runtime @param {Uint8Array} bytes */
function textureOfKtx2(runtime, bytes) {
  /** @type {number[]} */
  const owned = [];
  const mips = runtime.collect(owned, () => {
    const at = runtime.store(bytes);
    /** @param {number} level */
    const mip = (level) => runtime.get(RBK.mip, (out) => runtime.c.rbk_mip_get(at, bytes.length, level, out));
    return Array.from({length: mip(0).levelCount}, (_, level) => mip(level))
      .map((each) => ({...each, data: runtime.bytes(each.bytes, each.byteCount).slice()}));
  });
  runtime.free(owned);
  const {data, width, height, format} = mips[0], compressed = COMPRESSED[format] || COMPRESSED[format - 1];
  if (compressed) return new THREE.CompressedTexture(mips, width, height, compressed);
  return Object.assign(new THREE.DataTexture(data, width, height), {mipmaps: mips});
}

/**
 * An image that cannot be had is left out with a warning, as every one but KTX2 is outside a browser.
 * @param {import('../asset.js').Asset} asset @param {(name: string) => Promise<Uint8Array>} readBeside
 * @returns {Promise<Images>}
 */
export async function loadImages(asset, readBeside) {
  const {runtime, file} = asset;
  /** @type {string[]} */
  const warnings = [];
  const textures = await Promise.all(asset.names('IMAG').map(async (name, index) => {
    const image = runtime.get(RBK.image, (out) => runtime.c.rbk_image_describe(file, index, out));
    const reference = runtime.text(image.reference);
    try {
      if (image.byteCount === 0 && !reference) throw new Error('it was missing when the file was baked');
      const bytes = image.byteCount > 0 ? runtime.bytes(image.bytes, image.byteCount).slice() :
        await readBeside('location' in globalThis ? reference.split('/').map(encodeURIComponent).join('/') : reference);
      if (bytes[0] === KTX2_FIRST_BYTE) return textureOfKtx2(runtime, bytes);
      const options = /** @type {const} */ ({premultiplyAlpha: 'none', colorSpaceConversion: 'none'});
      return new THREE.Texture(await createImageBitmap(new Blob([/** @type {BlobPart} */ (bytes)]), options));
    } catch (error) {
      warnings.push(`the image '${name || reference}' is left out: ${error instanceof Error ? error.message : error}`);
      return null;
    }
  }));
  return {textures, warnings};
}
