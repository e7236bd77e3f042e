// An opened .rbk file.
import {kind} from './constants.js';
import {Path} from './path.js';

/** @typedef {import('./runtime.js').Runtime} Runtime */

/**
 * The index of `name`; or else an error that lists the choices.
 * @param {string[]} names @param {string} name @param {string} what
 */
export function indexOfName(names, name, what) {
  const index = names.indexOf(name);
  if (index >= 0) return index;
  const choices = names.slice(0, 12).map((each) => `'${each}'`).join(', ') + (names.length > 12 ? ' and more' : '');
  throw new Error(`there is no ${what} '${name}'${choices && `; choose from ${choices}`}`);
}

export class Asset {
  /**
   * Copies the bytes of a plain or a packed file, and throws if they are damaged.
   * @param {Runtime} runtime @param {Uint8Array | ArrayBuffer} bytes
   */
  constructor(runtime, bytes) {
    const {c} = runtime;
    this.runtime = runtime;
    /** @type {number[]} */
    this.owned = [];
    this.users = 1;
    this.disposed = false;
    /** An rbk_asset. */
    this.file = runtime.collect(this.owned, () => runtime.open(new Uint8Array(bytes)));
    this.joints = this.names('JOIN');
    this.morphs = this.names('MRPH');
    this.clips = this.names('CLIP');
    this.trees = this.names('TREE');
    this.paths = this.names('PATH');
    this.clipHandles =
      this.keep(() => this.clips.map((_, i) => runtime.handle((out) => c.rbk_clip_get(this.file, i, out))));
    /** @type {Map<Asset, Library>} */
    this.libraries = new Map();
    /** @type {Map<number, string>} */
    this.texts = new Map();
  }

  /** @param {string} tag A kind of object, as in the C API's RBK_KIND. */
  names(tag) {
    const {runtime, file} = this, {c} = runtime;
    return Array.from({length: c.rbk_count(file, kind(tag))}, (_, i) => runtime.text(c.rbk_name(file, kind(tag), i)));
  }

  /** @param {string} clip @returns {number} Seconds. */
  duration(clip) {
    this.require();
    return this.runtime.c.rbk_clip_duration(this.clipHandles[indexOfName(this.clips, clip, 'clip')]);
  }

  /** @param {string} name @returns {Path} It lasts until the asset is disposed of. */
  path(name) {
    const index = indexOfName(this.paths, name, 'path');
    return this.keep(() => new Path(this, index));
  }

  /** Its memory is returned once no character uses it. */
  dispose() {
    if (!this.disposed) this.release();
    this.disposed = true;
  }

  /**
   * What `make` allocates lasts as long as the file.
   * @template T
   * @param {() => T} make
   */
  keep(make) {
    this.require();
    return this.runtime.collect(this.owned, make);
  }

  require() {
    if (this.users === 0) throw new Error('the asset has been disposed of');
  }

  retain() {
    this.require();
    ++this.users;
  }

  release() {
    if (--this.users === 0) this.runtime.free(this.owned);
  }
}

/** Another file's clips and trees, bound to one character's joints. Characters of one asset share it. */
export class Library {
  /** @param {Asset} character @param {Asset} file */
  constructor(character, file) {
    const {runtime} = character, {c} = runtime;
    file.require();
    this.character = character;
    this.file = file;
    this.users = 0;
    /** @type {number[]} */
    this.owned = [];
    const {binding, clipHandles} = runtime.collect(this.owned, () => {
      const bound = runtime.bind(character.file, file.file);
      return {binding: bound,
        clipHandles: file.clips.map((_, i) => runtime.handle((out) => c.rbk_binding_clip(bound, i, out)))};
    });
    this.binding = binding;
    this.clipHandles = clipHandles;
    file.retain();
  }

  /** @param {Asset} character @param {Asset} file */
  static use(character, file) {
    const library = character.libraries.get(file) || new Library(character, file);
    character.libraries.set(file, library);
    ++library.users;
    return library;
  }

  release() {
    if (--this.users > 0) return;
    this.character.libraries.delete(this.file);
    this.character.texts.clear();
    this.character.runtime.free(this.owned);
    this.file.release();
  }
}
