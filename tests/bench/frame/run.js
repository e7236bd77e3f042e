// node run.js MODULE FILE WAY ROUNDS: prints the least nanoseconds that a character's frame takes in WebAssembly.
import {readFileSync} from 'node:fs';
import process from 'node:process';

const PAGE_BYTES = 65536, FRAMES_IN_ROUND = 4;

const [path, name, way, rounds] = process.argv.slice(2);
const {exports: wasm} = new WebAssembly.Instance(new WebAssembly.Module(readFileSync(path)));
const allocate = (size) => wasm.memory.grow(Math.ceil(size / PAGE_BYTES)) * PAGE_BYTES;

const bytes = readFileSync(name), file = allocate(bytes.length);
new Uint8Array(wasm.memory.buffer).set(bytes, file);
const crowd = allocate(wasm.make_frame_crowd(file, bytes.length, 0));
wasm.make_frame_crowd(file, bytes.length, crowd);

let least = Infinity;
for (let round = 0; round < Number(rounds); ++round) {
  const start = process.cpuUsage();
  let characters = 0;
  for (let frame = 0; frame < FRAMES_IN_ROUND; ++frame) characters += wasm.play_frame(crowd, Number(way));
  const {user, system} = process.cpuUsage(start);
  least = Math.min(least, 1000 * (user + system) / characters);
}
process.stdout.write(`${least}\n`);
