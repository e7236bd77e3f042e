// The runtime's C API in WebAssembly, and the memory that it works in.
import {ERROR} from './constants.js';
import {aligned, RBK} from './layouts.js';

const WASM_PAGE_BYTES = 65536;
const LARGEST_STRUCT_BYTES = 1024;

/** Views of the memory end when it grows, so they are taken as needed and never kept. */
export class Runtime {
  /** @param {WebAssembly.Exports} exports */
  constructor(exports) {
    /** The C functions, by name. Pointers are byte offsets. */
    this.c = /** @type {Record<string, (...values: number[]) => number>} */ (exports);
    this.memory = /** @type {WebAssembly.Memory} */ (exports.memory);
    /** @type {number} */
    this.top = /** @type {WebAssembly.Global} */ (exports.__heap_base).value;
    this.scratch = this.allocate(LARGEST_STRUCT_BYTES);
  }

  /**
   * Zeroed memory that lasts as long as the page.
   * @param {number} size
   */
  allocate(size) {
    const at = aligned(this.top, 16);
    this.top = at + size;
    const lacking = this.top - this.memory.buffer.byteLength;
    if (lacking > 0) this.memory.grow(Math.ceil(lacking / WASM_PAGE_BYTES));
    return at;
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
}

/** @param {Uint8Array} module */
export async function startRuntime(module) {
  return new Runtime((await WebAssembly.instantiate(module)).instance.exports);
}
