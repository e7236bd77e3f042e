// Starts the page.
import {animationPanel} from './animation_panel.js';
import {openAsset} from './asset.js';
import {decode} from './data.js';
import {displayPanel} from './display_panel.js';
import {decodeImages} from './materials.js';
import {startRuntime} from './runtime.js';
import {showNotice, Stage} from './stage.js';
import {connectTimeline, togglePause} from './timeline.js';
import {Viewer} from './viewer.js';
import {byId, element, Widgets} from './widgets.js';
import {counted, formatBytes} from './words.js';

/** @param {import('./data.js').PageData} data @param {Viewer} viewer */
function fillHeader({title, version}, {asset, paths, physics}) {
  document.title = `${title} · rigbake preview`;
  byId('title').textContent = title;
  byId('version').textContent = `rigbake ${version}`;
  const facts = [
    formatBytes(asset.byteCount),
    asset.joints.length > 0 && counted(asset.joints.length, 'joint'),
    asset.levels.length > 0 && counted(asset.levels[0].triangles, 'triangle'),
    asset.clips.length > 0 && counted(asset.clips.length, 'clip'),
    paths.length > 0 && counted(paths.length, 'path'),
    physics && counted(physics.bodies.length, 'body', 'bodies'),
  ];
  byId('facts').append(...facts.filter(Boolean).map((fact) => element('li', {}, fact)));
}

/** @param {Viewer} viewer Opens at the moment that the address names, as in `#clip=wave&time=0.95`. */
function followAddress({asset, playback}) {
  const address = new URLSearchParams(location.hash.slice(1));
  const clip = asset.clips.find(({name}) => name === address.get('clip'));
  const seconds = parseFloat(address.get('time') || '');
  playback.paused = true;
  if (clip) playback.choose({clip});
  if (Number.isFinite(seconds)) playback.seek(seconds);
  else playback.paused = matchMedia('(prefers-reduced-motion: reduce)').matches;
}

/** @param {Viewer} viewer @param {Widgets} widgets */
function connectKeys(viewer, widgets) {
  widgets.on(byId('reframe'), 'click', () => viewer.frame());
  document.addEventListener('keydown', (event) => {
    const target = /** @type {Element} */ (event.target);
    if (event.ctrlKey || event.metaKey || event.altKey || target.matches('select, [type=search]')) return;
    if (event.key === 'f') viewer.frame();
    else if (event.key === ',' || event.key === '.') viewer.playback.stepFrame(event.key === '.' ? 1 : -1);
    else if (event.key === ' ' && !target.matches('button, summary, .switch')) togglePause(viewer.playback);
    else return;
    event.preventDefault();
    widgets.changed();
  });
}

function scrollToChosenClip() {
  const chosen = document.querySelector('#clips [aria-pressed=true]');
  if (!(chosen instanceof HTMLElement)) return;
  byId('clips').scrollTop = chosen.offsetTop + (chosen.offsetHeight - byId('clips').clientHeight) / 2;
}

async function start() {
  /** @type {import('./data.js').PageData} */
  const data = JSON.parse(byId('data').textContent || '');
  const asset = openAsset(await startRuntime(decode(data.runtime)), decode(data.asset), data.libraries.map(decode));
  const images = await decodeImages(asset, data.images), unread = images.filter((image) => !image).length;
  if (unread > 0) showNotice(`Left out: ${counted(unread, 'image')}, missing or in a format that this browser lacks.`);

  const viewer = new Viewer(asset, data);
  /** @type {Widgets} */
  const widgets = new Widgets(() => stage.redraw());
  const stage = new Stage(viewer, data.shaders, images, () => widgets.refresh());
  fillHeader(data, viewer);
  byId('animation').append(...animationPanel(widgets, viewer));
  byId('display').append(...displayPanel(widgets, viewer));
  connectTimeline(widgets, viewer, data.errors);
  connectKeys(viewer, widgets);
  followAddress(viewer);
  widgets.refresh();
  scrollToChosenClip();
  stage.fit();
  viewer.frame();
  stage.redraw();
  return {viewer, stage};
}

/** @param {unknown} error */
function reportFailure(error) {
  showNotice(`The preview has stopped: ${error instanceof Error ? error.message : error}`);
}

addEventListener('error', (event) => reportFailure(event.error));
addEventListener('unhandledrejection', (event) => reportFailure(event.reason));
// For the browser's console, and for tests.
Object.assign(window, {preview: start()});
