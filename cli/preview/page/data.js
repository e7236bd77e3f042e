// What the tool wrote into the page. Bytes are in base 64.

/**
 * @typedef {{name: string, seconds: number}} Moment
 *
 * @typedef {object} ReplayData
 * @property {string} name
 * @property {number} step Seconds between frames.
 * @property {number} count Of frames.
 * @property {string} frames Float32: x, y, z and a rotation, for each body of each frame.
 * @property {string} poses Float32: an rbk_transform for each joint of each frame. May be empty.
 * @property {number | null} floor
 * @property {(Moment & {broken?: number})[]} events `broken` is a constraint that holds nothing from then on.
 *
 * @typedef {object} SourceData A file whose clips were retargeted.
 * @property {string} asset Its skeleton and clips, baked alone.
 * @property {{name: string, source: string, start: number, speed: number}[]} clips Time t of the asset's clip `name`
 *   is time `start + speed * t` of this file's clip `source`.
 *
 * @typedef {object} PageData
 * @property {string} title
 * @property {string} version
 * @property {string} runtime The WebAssembly module.
 * @property {string} asset The .rbk file.
 * @property {string[]} libraries The .rbk files whose clips and trees also play on it.
 * @property {Record<string, string>} shaders By file name.
 * @property {string[]} images For each image, a copy if the asset's own bytes may not serve; otherwise empty.
 * @property {number[][][]} errors For each clip, a list of [seconds, metres, joint]. Empty without the source.
 * @property {SourceData[]} sources
 * @property {string[]} sockets The joints that the recipe added as sockets.
 * @property {ReplayData} [replay]
 */

/** @param {string} base64 */
export function decode(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; ++i) bytes[i] = text.charCodeAt(i);
  return bytes;
}
