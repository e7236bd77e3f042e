// The right panel: what to draw, and where the file's bytes go.
import {bytesSection} from './bytes_section.js';
import {imagesSection} from './materials.js';
import {physicsSection} from './physics_section.js';
import {element, nameOf, present, section} from './widgets.js';
import {counted, formatLength} from './words.js';

/** @typedef {import('./widgets.js').Widgets} Widgets @typedef {import('./viewer.js').Viewer} Viewer */

const CROWD_SIZES = [1, 10, 30, 100, 300, 1000];

/**
 * @param {Widgets} widgets @param {Viewer} viewer @param {string} label
 * @param {'meshes' | 'wireframe' | 'skeleton' | 'paths' | 'source' | 'sockets' | 'cameras'} key
 */
const showToggle = (widgets, {shown}, label, key) => widgets.toggle(label, () => shown[key], (on) => (shown[key] = on));

/** @param {Widgets} widgets @param {Viewer} viewer */
function meshControls(widgets, viewer) {
  const {asset: {joints, deformers, levels, clips, isSkinned}, shown} = viewer;
  /** @type {[number, string][]} */
  const weighted = [...deformers].sort((a, b) => a - b).map((joint) => [joint, joints[joint].name]);
  const levelNote = () => {
    const {triangles, error} = levels[shown.level];
    return counted(triangles, 'triangle') + (shown.level > 0 ? `, within ${formatLength(error)}` : '');
  };
  return [
    isSkinned && widgets.when(() => !viewer.crowd(), widgets.segments('Skinning', ['Linear', 'Dual quaternion'],
      () => Number(shown.dual), (index) => (shown.dual = index === 1))),
    widgets.menu('Weights of', weighted, (joint) => (shown.joint = joint)),
    levels.length > 1 && widgets.slider('Level of detail', {min: 0, max: levels.length - 1, step: 1, text: String},
      () => shown.level, (level) => (shown.level = level)),
    levels.length > 1 && widgets.readout(levelNote),
    clips.length > 0 && widgets.when(() => viewer.playback.playing().length > 0, widgets.slider('Crowd',
      {min: 0, max: CROWD_SIZES.length - 1, step: 1, text: (i) => (i > 0 ? String(CROWD_SIZES[i]) : 'off')},
      () => CROWD_SIZES.indexOf(shown.crowd), (i) => {
        shown.crowd = CROWD_SIZES[i];
        viewer.frame();
      })),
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
    }),
    widgets.when(() => viewer.standsOnPath(),
      element('p', {class: 'aside', id: 'standing'}, 'This clip stays in place. Choose one that travels.')));
}

/** @param {Widgets} widgets @param {Viewer} viewer A switch for each node that carries meshes, if there are several. */
function partControls(widgets, {asset, shown: {hiddenParts}}) {
  const parts = [...new Set(asset.meshes.map(({info}) => info.joint))];
  return parts.length > 1 && element('details', {id: 'parts'},
    element('summary', {class: 'row'}, nameOf('Parts'), element('small', {}, String(parts.length))),
    ...parts.map((joint) => widgets.toggle(asset.joints[joint].name, () => !hiddenParts.has(joint),
      (on) => (on ? hiddenParts.delete(joint) : hiddenParts.add(joint)))));
}

/** @param {Widgets} widgets @param {Viewer} viewer */
export function displayPanel(widgets, viewer) {
  const {asset, physics, fittings: {cameras, lights, sockets}} = viewer, hasMeshes = asset.meshes.length > 0;
  return present([
    viewer.hasFigure && section('Model',
      hasMeshes && showToggle(widgets, viewer, 'Mesh', 'meshes'),
      hasMeshes && showToggle(widgets, viewer, 'Wireframe', 'wireframe'),
      showToggle(widgets, viewer, 'Skeleton', 'skeleton'),
      sockets.length > 0 && showToggle(widgets, viewer, 'Sockets', 'sockets'),
      viewer.sources.size > 0 && showToggle(widgets, viewer, 'Source of the clip', 'source'),
      ...(hasMeshes ? meshControls(widgets, viewer) : []),
      partControls(widgets, viewer)),
    cameras.length + lights.length > 0 && section('Cameras and lights',
      showToggle(widgets, viewer, 'Where they are', 'cameras'),
      cameras.length > 0 &&
        widgets.menu('Look through', cameras.map(({name}, i) => [i, name]), (index) => (viewer.shown.lens = index))),
    viewer.paths.length > 0 && pathControls(widgets, viewer),
    physics && physicsSection(widgets, viewer, physics),
    bytesSection(asset),
    ...imagesSection(asset),
  ]);
}
