// The right panel: what to draw, and where the file's bytes go.
import {element, nameOf, present, section} from './widgets.js';
import {counted, formatBytes, formatLength} from './words.js';

/** @typedef {import('./widgets.js').Widgets} Widgets @typedef {import('./viewer.js').Viewer} Viewer */

const CROWD_SIZES = [1, 10, 30, 100, 300, 1000];
/** A name, a colour and the tags of its chunks. What is left over is "Other". */
const BYTE_GROUPS = [
  ['Clips', '#3e63dd', 'CLIP MOTN'], ['Meshes', '#12a594', 'MESH SKIN MSET'], ['Materials', '#f5a524', 'IMAG MATL'],
  ['Skeleton', '#8e4ec6', 'SKEL'], ['Trees and masks', '#e5484d', 'TREE MASK'], ['Paths', '#5bb9f0', 'PATH'],
  ['Physics', '#d6409f', 'PHYS'], ['Crowd texture', '#99b83b', 'CRWD'],
];

/**
 * @param {Widgets} widgets @param {Viewer} viewer @param {string} label
 * @param {'meshes' | 'skeleton' | 'paths' | 'polygons' | 'frames' | 'colliders' | 'constraints'} key
 */
const showToggle = (widgets, {shown}, label, key) => widgets.toggle(label, () => shown[key], (on) => (shown[key] = on));

/** @param {Widgets} widgets @param {Viewer} viewer */
function meshControls(widgets, viewer) {
  const {asset: {joints, deformers, levels, clips}, shown} = viewer;
  /** @type {[number, string][]} */
  const weighted = [...deformers].sort((a, b) => a - b).map((joint) => [joint, joints[joint].name]);
  const levelNote = () => {
    const {triangles, error} = levels[shown.level];
    return counted(triangles, 'triangle') + (shown.level > 0 ? `, within ${formatLength(error)}` : '');
  };
  return [
    widgets.when(() => shown.crowd === 1, widgets.segments('Skinning', ['Linear', 'Dual quaternion'],
      () => Number(shown.dual), (index) => (shown.dual = index === 1))),
    widgets.menu('Weights of', weighted, (joint) => (shown.joint = joint)),
    levels.length > 1 && widgets.slider('Level of detail', {min: 0, max: levels.length - 1, step: 1, text: String},
      () => shown.level, (level) => (shown.level = level)),
    levels.length > 1 && widgets.readout(levelNote),
    clips.length > 0 && widgets.slider('Crowd',
      {min: 0, max: CROWD_SIZES.length - 1, step: 1, text: (i) => (i > 0 ? String(CROWD_SIZES[i]) : 'off')},
      () => CROWD_SIZES.indexOf(shown.crowd), (i) => {
        shown.crowd = CROWD_SIZES[i];
        viewer.frame();
      }),
  ];
}

/** @param {Widgets} widgets @param {Viewer} viewer */
function pathControls(widgets, viewer) {
  const {paths, shown} = viewer;
  /** @type {(label: string, key: 'polygons' | 'frames') => HTMLElement} */
  const detail = (label, key) => widgets.toggle(label, () => shown[key], (on) => {
    shown[key] = on;
    if (on) viewer.frame(true);
  });
  return section('Paths',
    showToggle(widgets, viewer, 'Curves and followers', 'paths'),
    widgets.when(() => shown.paths, detail('Control polygons', 'polygons')),
    widgets.when(() => shown.paths, detail('Frames', 'frames')),
    viewer.hasFigure && widgets.menu('Walk along', paths.map(({name}, i) => [i, name]), (path) => {
      shown.walked = path;
      viewer.frame(path >= 0);
    }));
}

/** @param {import('./data.js').PageData['chunks']} chunks @param {number} total */
function byteShares(chunks, total) {
  const named = BYTE_GROUPS.map(([name, colour, tags]) => ({
    name, colour, bytes: chunks.reduce((sum, {tag, bytes}) => sum + (tags.split(' ').includes(tag) ? bytes : 0), 0),
  })).filter(({bytes}) => bytes > 0).sort((a, b) => b.bytes - a.bytes);
  const other = total - named.reduce((sum, {bytes}) => sum + bytes, 0);
  const groups = [...named, {name: 'Other', colour: '#c6ccd7', bytes: other}];
  return section('Where the bytes go',
    element('div', {class: 'shares'},
      ...groups.map(({colour, bytes}) => element('i', {style: `flex: ${bytes}; background: ${colour}`}))),
    element('ul', {class: 'key', id: 'bytes'}, ...groups.map(({name, colour, bytes}) =>
      element('li', {class: 'row', title: counted(bytes, 'byte')},
        element('i', {style: `background: ${colour}`}), nameOf(name), element('small', {}, formatBytes(bytes))))));
}

/** @param {Widgets} widgets @param {Viewer} viewer @param {import('./data.js').PageData} data */
export function displayPanel(widgets, viewer, data) {
  const {asset, physics} = viewer, hasMeshes = asset.meshes.length > 0;
  return present([
    viewer.hasFigure && section('Character',
      hasMeshes && showToggle(widgets, viewer, 'Mesh', 'meshes'),
      showToggle(widgets, viewer, 'Skeleton', 'skeleton'),
      ...(hasMeshes ? meshControls(widgets, viewer) : [])),
    viewer.paths.length > 0 && pathControls(widgets, viewer),
    physics && section('Physics',
      showToggle(widgets, viewer, 'Colliders', 'colliders'), showToggle(widgets, viewer, 'Constraints', 'constraints')),
    byteShares(data.chunks, asset.byteCount),
  ]);
}
