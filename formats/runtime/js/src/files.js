// Reading files, in a browser or in Node.
import {startRuntime} from './runtime.js';

/**
 * @param {string | URL} url In Node, also a path.
 * @param {RequestInit} [request]
 * @returns {Promise<Uint8Array>}
 */
export async function readBytes(url, request) {
  if ('process' in globalThis && !('location' in globalThis) && !/^(https?|data|blob):/.test(String(url))) {
    // By way of a variable, so that bundlers leave it alone.
    const module = 'node:fs/promises', files = await import(/* webpackIgnore: true, @vite-ignore */ module);
    return files.readFile(String(url).startsWith('file:') ? new URL(url) : url);
  }
  const response = await fetch(url, request);
  if (!response.ok) throw new Error(`${url}: the server answers ${response.status} ${response.statusText}`);
  return new Uint8Array(await response.arrayBuffer());
}

/** @type {Promise<import('./runtime.js').Runtime> | null} */
let shared = null;

/**
 * Starts the runtime, once. Call it first with a URL if rbk.wasm does not lie beside this code.
 * @param {string | URL} [url]
 */
export function loadRuntime(url) {
  shared = shared || readBytes(url || new URL('./rbk.wasm', import.meta.url)).then(startRuntime).catch((error) => {
    shared = null;
    throw error;
  });
  return shared;
}
