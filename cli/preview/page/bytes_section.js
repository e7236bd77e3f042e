// Where the file's bytes go: by kind and, within a kind, by name.
import {kind} from '../../../formats/runtime/js/src/constants.js';
import {RBK} from '../../../formats/runtime/js/src/layouts.js';
import {times} from './maths.js';
import {element, nameOf, section} from './widgets.js';
import {counted, formatBytes} from './words.js';

/** @typedef {{name: string, bytes: number}} Item */

/** A name, a colour and the tags of its chunks. What is left over is "Other". */
const BYTE_GROUPS = [
  ['Clips', '#3e63dd', 'CLIP MOTN'], ['Meshes', '#12a594', 'MESH SKIN MSET'], ['Materials', '#f5a524', 'IMAG MATL'],
  ['Skeleton', '#8e4ec6', 'SKEL'], ['Trees and masks', '#e5484d', 'TREE MASK'], ['Paths', '#5bb9f0', 'PATH'],
  ['Physics', '#d6409f', 'PHYS'], ['Crowd texture', '#99b83b', 'CRWD'],
];
const MOST_ITEMS_LISTED = 12;

/** @param {{bytes: number}[]} items */
const totalOf = (items) => items.reduce((sum, {bytes}) => sum + bytes, 0);
/** @type {(a: {bytes: number}, b: {bytes: number}) => number} */
const largestFirst = (a, b) => b.bytes - a.bytes;
/** @param {Item} item */
const sizeCells = ({name, bytes}) =>
  [nameOf(name), element('small', {title: counted(bytes, 'byte')}, formatBytes(bytes))];

/** @param {Item[]} chunks @returns {Item[]} The largest names, and then all else as one. */
function largestByName(chunks) {
  /** @type {Map<string, number>} */
  const sizes = new Map();
  for (const {name, bytes} of chunks) if (name) sizes.set(name, (sizes.get(name) || 0) + bytes);
  const listed = [...sizes].map(([name, bytes]) => ({name, bytes})).sort(largestFirst).slice(0, MOST_ITEMS_LISTED);
  const rest = totalOf(chunks) - totalOf(listed);
  return listed.length > 0 && rest > 0 ? [...listed, {name: 'The rest', bytes: rest}] : listed;
}

/** @param {Item & {colour: string, items: Item[]}} group */
function groupRow(group) {
  const cells = [element('i', {style: `background: ${group.colour}`}), ...sizeCells(group)];
  if (group.items.length === 0) return element('div', {class: 'row'}, ...cells);
  return element('details', {}, element('summary', {class: 'row'}, ...cells),
    ...group.items.map((item) => element('div', {class: 'row'}, ...sizeCells(item))));
}

/** @param {import('./asset.js').Asset} asset */
export function bytesSection({runtime, file, byteCount}) {
  const chunks = times(runtime.c.rbk_chunk_count(file), (i) => {
    const chunk = runtime.get(RBK.chunk, (out) => runtime.c.rbk_chunk_get(file, i, out));
    return {tag: chunk.tag, name: runtime.text(chunk.name), bytes: chunk.byteCount};
  });
  const known = BYTE_GROUPS.map(([name, colour, tags]) => {
    const kinds = tags.split(' ').map(kind), own = chunks.filter(({tag}) => kinds.includes(tag));
    return {name, colour, bytes: totalOf(own), items: largestByName(own)};
  }).filter(({bytes}) => bytes > 0).sort(largestFirst);
  const groups = [...known, {name: 'Other', colour: '#c6ccd7', bytes: byteCount - totalOf(known), items: []}];
  return section('Where the bytes go',
    element('div', {class: 'shares'},
      ...groups.map(({colour, bytes}) => element('i', {style: `flex: ${bytes}; background: ${colour}`}))),
    element('div', {class: 'key', id: 'bytes'}, ...groups.map(groupRow)));
}
