// The left panel: what to play, and how.
import {element, nameOf, present, section} from './widgets.js';
import {formatLength, formatSeconds} from './words.js';

/** @typedef {import('./widgets.js').Widgets} Widgets @typedef {import('./viewer.js').Viewer} Viewer */

const CLIPS_WITHOUT_SEARCH = 12;

/**
 * @param {Widgets} widgets @param {string} name @param {string} note
 * @param {() => boolean} is @param {() => void} go
 */
function listItem(widgets, name, note, is, go) {
  // A long name wraps between its words.
  const label = nameOf(name);
  label.replaceChildren(...name.split(/(?=[_|.])/).flatMap((word) => [element('wbr', {}), word]).slice(1));
  const item = widgets.choice([label, element('small', {}, note)], is, go);
  item.className = 'item row';
  return item;
}

/** @param {Widgets} widgets @param {Viewer} viewer */
function clipList(widgets, {asset, playback}) {
  const items = asset.clips.map((clip) => listItem(
    widgets, clip.name, formatSeconds(clip.duration), () => playback.clip === clip, () => playback.choose({clip})));
  // Each clip's row fills by its share of the pose.
  widgets.updates.push(() => {
    const weights = items.map(() => 0);
    for (const {clip, weight} of playback.playing()) weights[clip] += weight;
    items.forEach((item, clip) => item.style.setProperty('--weight', String(weights[clip])));
  });
  const isAtRest = () => !playback.clip && !playback.tree && !playback.replay;
  const rest = listItem(widgets, 'Rest pose', '', isAtRest, () => playback.choose({}));
  const search = element('input', {type: 'search', placeholder: 'Find a clip', 'aria-label': 'Find a clip'});
  const nothing = element('p', {class: 'aside', id: 'no-clip', role: 'status', hidden: ''}, 'No clip has those words.');
  widgets.on(search, 'input', () => {
    const words = search.value.toLowerCase().split(/\s+/);
    asset.clips.forEach(({name}, i) => (items[i].hidden = !words.every((word) => name.toLowerCase().includes(word))));
    nothing.hidden = items.some(({hidden}) => !hidden);
  });
  return section('Clips', items.length > CLIPS_WITHOUT_SEARCH && search, nothing,
    element('div', {class: 'list', id: 'clips'}, ...items, rest));
}

/** @param {Widgets} widgets @param {Viewer} viewer @param {import('./asset.js').Tree} tree */
function treeControls(widgets, {playback}, tree) {
  const values = tree.parameters.map(({initial}) => initial);
  const start = () => {
    if (playback.tree === tree) return;
    playback.choose({tree});
    tree.parameters.forEach(({trigger}, i) => trigger || playback.setParameter(i, values[i]));
  };
  /** @type {(parameter: number, value: number) => void} */
  const set = (parameter, value) => {
    values[parameter] = value;
    start();
    playback.setParameter(parameter, value);
  };
  const parameters = tree.parameters.map(({name, trigger, low, high}, i) => (trigger ?
    element('div', {class: 'row'}, nameOf(name), widgets.action('Trigger', () => set(i, 1))) :
    widgets.slider(name, {min: low, max: high > low ? high : low + 1}, () => values[i], (value) => set(i, value))));
  const states = widgets.readout(() =>
    (playback.tree === tree ? tree.layers.map((_, layer) => tree.states[playback.state(layer)]).join(' · ') : ''));
  const item = listItem(widgets, tree.name, '', () => playback.tree === tree, start);
  item.replaceChildren(nameOf(tree.name), states);
  return [element('div', {class: 'list'}, item), ...parameters];
}

/** @param {Widgets} widgets @param {Viewer} viewer */
function playbackControls(widgets, {asset, playback}) {
  return section('Playback',
    widgets.segments('At the end', ['Once', 'Loop', 'Ping-pong'], () => playback.wrap,
      (wrap) => playback.setWrap(wrap)),
    widgets.slider('Speed', {min: 0.05, max: 3, step: 0.05, text: (speed) => `${speed.toFixed(2)}×`},
      () => playback.speed, (speed) => (playback.speed = speed)),
    asset.clips.length > 1 && widgets.slider('Cross-fade', {min: 0, max: 2, step: 0.05, text: formatSeconds},
      () => playback.fadeSeconds, (seconds) => (playback.fadeSeconds = seconds)),
    playback.travels() && widgets.toggle('Root motion', () => playback.rootMotion, (on) => playback.setRootMotion(on)));
}

/** @param {Widgets} widgets @param {Viewer} viewer */
function morphControls(widgets, {asset, playback}) {
  const {heldMorphs, pose} = playback;
  return section('Morphs',
    ...asset.morphs.map((name, morph) =>
      widgets.slider(name, {min: 0, max: 1}, () => pose.weights()[morph], (weight) => heldMorphs.set(morph, weight))),
    widgets.when(() => heldMorphs.size > 0, widgets.action('Follow the clip again', () => heldMorphs.clear())));
}

/** @param {Widgets} widgets @param {Viewer} viewer */
export function animationPanel(widgets, viewer) {
  const {asset, playback, replay, paths} = viewer;
  return present([
    replay && section('Simulation', element('div', {class: 'list'}, listItem(widgets, replay.name,
      formatSeconds(replay.duration), () => playback.replay === replay, () => playback.choose({replay})))),
    asset.clips.length > 0 && clipList(widgets, viewer),
    asset.clips.length === 0 && paths.length > 0 && section('Followers', element('div', {class: 'list'},
      ...paths.map((path) => listItem(widgets, path.name, formatLength(path.info.length), () => playback.path === path,
        () => playback.choose({path}))))),
    asset.trees.length > 0 && section('Blend trees',
      ...asset.trees.flatMap((tree) => treeControls(widgets, viewer, tree))),
    (asset.clips.length > 0 || replay !== null || paths.length > 0) && playbackControls(widgets, viewer),
    asset.morphs.length > 0 && morphControls(widgets, viewer),
  ]);
}
