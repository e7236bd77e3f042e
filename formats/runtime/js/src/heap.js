// Hands out the WebAssembly module's memory, and takes it back.

const WASM_PAGE_BYTES = 65536, BLOCK_BYTES = 16;

export class Heap {
  /** @param {WebAssembly.Memory} memory @param {number} start */
  constructor(memory, start) {
    this.memory = memory;
    this.top = Math.ceil(start / BLOCK_BYTES) * BLOCK_BYTES;
    this.bytesInUse = 0;
    /** @type {Map<number, number>} The size of each block, by its address. */
    this.blocks = new Map();
    /** @type {{at: number, size: number}[]} Ascending. None touches another, or the top. */
    this.gaps = [];
  }

  /** @param {number} wanted @returns {number} The address of that many zeros. */
  allocate(wanted) {
    const size = Math.ceil(Math.max(wanted, 1) / BLOCK_BYTES) * BLOCK_BYTES;
    const index = this.gaps.findIndex((gap) => gap.size >= size), at = index < 0 ? this.top : this.gaps[index].at;
    if (index < 0) {
      const lacking = at + size - this.memory.buffer.byteLength;
      if (lacking > 0) this.memory.grow(Math.ceil(lacking / WASM_PAGE_BYTES));
      this.top += size;
    } else {
      const left = this.gaps[index].size - size;
      this.gaps.splice(index, 1, ...(left > 0 ? [{at: at + size, size: left}] : []));
    }
    this.blocks.set(at, size);
    this.bytesInUse += size;
    new Uint8Array(this.memory.buffer, at, size).fill(0);
    return at;
  }

  /** @param {number} address */
  free(address) {
    const {gaps} = this, freed = {at: address, size: this.blocks.get(address) || 0};
    if (!this.blocks.delete(address)) return;
    this.bytesInUse -= freed.size;
    let index = gaps.findIndex((gap) => gap.at > address);
    if (index < 0) index = gaps.length;
    if (index < gaps.length && gaps[index].at === address + freed.size) freed.size += gaps.splice(index, 1)[0].size;
    if (index > 0 && gaps[index - 1].at + gaps[index - 1].size === address) {
      const [before] = gaps.splice(--index, 1);
      Object.assign(freed, {at: before.at, size: before.size + freed.size});
    }
    if (freed.at + freed.size === this.top) this.top = freed.at;
    else gaps.splice(index, 0, freed);
  }
}
