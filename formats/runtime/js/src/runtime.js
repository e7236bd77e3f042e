// The runtime's C API in WebAssembly, and the memory that it works in.
import {ERROR, OPEN} from './constants.js';
import {Heap} from './heap.js';
import {RBK} from './layouts.js';

const LARGEST_STRUCT_BYTES = 1024;

/** Views of the memory end when it grows, so they must not be kept across an allocation. */
export class Runtime {
  /** @param {WebAssembly.Exports} exports */
  constructor(exports) {
    /** The C functions, by name. Pointers are byte offsets. */
    this.c = /** @type {Record<string, (...values: number[]) => number>} */ (exports);
    this.memory = /** @type {WebAssembly.Memory} */ (exports.memory);
    this.heap = new Heap(this.memory, /** @type {WebAssembly.Global} */ (exports.__heap_base).value);
    /** @type {number[] | null} */
    this.collecting = null;
    /** The whole memory. Each allocation brings them up to date. */
    this.u32 = new Uint32Array();
    this.f32 = new Float32Array();
    this.f64 = new Float64Array();
    this.scratch = this.allocate(LARGEST_STRUCT_BYTES);
  }

  /**
   * Zeroed memory. Outside `collect` it is never returned.
   * @param {number} size
   */
  allocate(size) {
    const at = this.heap.allocate(size >>> 0), {buffer} = this.memory;
    if (this.collecting) this.collecting.push(at);
    if (this.u32.buffer !== buffer) {
      Object.assign(this, {u32: new Uint32Array(buffer), f32: new Float32Array(buffer), f64: new Float64Array(buffer)});
    }
    return at;
  }

  /**
   * Adds what `make` allocates to `owned`, for `free`. If it throws, that is freed at once.
   * @template T
   * @param {number[]} owned @param {() => T} make
   */
  collect(owned, make) {
    const outer = this.collecting, before = owned.length;
    this.collecting = owned;
    try {
      return make();
    } catch (error) {
      this.free(owned.splice(before));
      throw error;
    } finally {
      this.collecting = outer;
    }
  }

  /** @param {number[]} owned Is left empty. */
  free(owned) {
    for (const at of owned.splice(0).reverse()) this.heap.free(at);
  }

  /** @param {Uint8Array} bytes */
  store(bytes) {
    const at = this.allocate(bytes.length);
    this.bytes(at, bytes.length).set(bytes);
    return at;
  }

  /**
   * A new struct, with any `size` set and its other fields zero.
   * @template T
   * @param {import('./layouts.js').Layout<T>} layout
   * @param {Partial<T>} words Fields that are 32-bit integers or pointers.
   */
  storeStruct(layout, words) {
    const at = this.allocate(layout.size), values = new Map(Object.entries({size: layout.size, ...words}));
    for (const {path, offset} of layout.leaves) this.words(at + offset, 1)[0] = Number(values.get(path.slice(1)) || 0);
    return at;
  }

  /** @param {number} at @param {number} count */
  bytes(at, count) { return new Uint8Array(this.memory.buffer, at, count); }
  /** @param {number} at @param {number} count */
  shorts(at, count) { return new Uint16Array(this.memory.buffer, at, count); }
  /** @param {number} at @param {number} count */
  words(at, count) { return new Uint32Array(this.memory.buffer, at, count); }
  /** @param {number} at @param {number} count */
  floats(at, count) { return new Float32Array(this.memory.buffer, at, count); }
  /** @param {number} at @param {number} count */
  doubles(at, count) { return new Float64Array(this.memory.buffer, at, count); }

  /** @param {number} at A C string. */
  text(at) {
    const rest = new Uint8Array(this.memory.buffer, at);
    return new TextDecoder().decode(rest.subarray(0, rest.indexOf(0)));
  }

  /** @param {number | undefined} status What a call returned, if anything. */
  check(status) {
    if (status) throw new Error(`the runtime reports: ${this.text(this.c.rbk_status_text(status))}`);
  }

  /**
   * @template T
   * @param {import('./layouts.js').Layout<T>} layout
   * @param {number} at
   */
  read(layout, at) {
    return layout.read(new DataView(this.memory.buffer), at);
  }

  /**
   * The struct that `call` fills in, with any `size` set beforehand; null if there is no such object.
   * @template T
   * @param {import('./layouts.js').Layout<T>} layout
   * @param {(out: number) => number} call
   */
  find(layout, call) {
    this.words(this.scratch, layout.size / 4).fill(0)[0] = layout.size;
    const status = call(this.scratch);
    if (status === ERROR.notFound) return null;
    this.check(status);
    return this.read(layout, this.scratch);
  }

  /**
   * As `find`, for an object that must be there.
   * @template T
   * @param {import('./layouts.js').Layout<T>} layout
   * @param {(out: number) => number} call
   */
  get(layout, call) {
    const found = this.find(layout, call);
    if (found === null) throw new Error('the asset lacks an object that it lists');
    return found;
  }

  /** @param {(out: number) => number} call Fills in a handle. */
  handle(call) {
    const at = this.allocate(RBK.private.size);
    this.check(call(at));
    return at;
  }

  /** @param {Uint8Array} bytes A plain or a packed file. @returns {number} An rbk_asset. */
  open(bytes) {
    const {c} = this, file = this.allocate(RBK.private.size);
    let stored = this.store(bytes), size = bytes.length, status = c.rbk_open(stored, size, OPEN.checksum, file);
    if (status === ERROR.packed) {
      const packed = stored;
      size = c.rbk_unpacked_size(packed, bytes.length) >>> 0;
      stored = this.allocate(size);
      status = c.rbk_unpack(packed, bytes.length, stored, size) || c.rbk_open(stored, size, 0, file);
      if (this.collecting) this.free(this.collecting.splice(this.collecting.lastIndexOf(packed), 1));
    }
    if (status) throw new Error(`${this.text(c.rbk_status_text(status))}; bake it again, or check the address`);
    return file;
  }

  /** @param {number} character @param {number} file Both are an rbk_asset. @returns {number} An rbk_binding. */
  bind(character, file) {
    const {c} = this, size = c.rbk_binding_size(character, file), binding = this.allocate(size);
    if (c.rbk_binding_create(character, file, binding, size, this.scratch, 0)) {
      throw new Error('the library does not fit the character; `rigbake validate --reference-skeleton` says why');
    }
    return binding;
  }
}

/** @param {Uint8Array} module */
export async function startRuntime(module) {
  return new Runtime((await WebAssembly.instantiate(/** @type {BufferSource} */ (module))).instance.exports);
}
