// The transport, with the plot of a clip's error over time behind its playhead.
import {byId, element, setText} from './widgets.js';
import {counted, formatBytes, formatLength, formatSeconds} from './words.js';

/** @typedef {import('./asset.js').Clip} Clip */

/** The room above the highest value, for its label. */
const PLOT_HEADROOM = 1.4;

/**
 * @param {import('./data.js').Moment[]} events
 * @param {number} duration
 */
function eventMarks(events, duration) {
  // A name is written only where it has room: after its mark or, for the last one, before it.
  const width = byId('timeline').clientWidth, LETTER_PIXELS = 6.5;
  /** @param {string} name */
  const shareOf = (name) => (name.length + 1) * LETTER_PIXELS / width;
  const places = events.map(({name, seconds}) => ({name, share: seconds / (duration || 1)}));
  return places.sort((a, b) => a.share - b.share).map(({name, share}, i) => {
    const next = places[i + 1], previous = places[i - 1] || {name: '', share: 0};
    const fitsAfter = (next ? next.share : 1) - share > shareOf(name);
    if (fitsAfter || next || share - previous.share < shareOf(previous.name) + shareOf(name)) {
      return element('span', {class: 'event', style: `left: ${100 * share}%`}, fitsAfter && name);
    }
    return element('span', {class: 'event last', style: `right: ${100 - 100 * share}%`}, name);
  });
}

/** @param {Clip | null} clip @param {number[][]} samples @returns {HTMLElement[]} Marks to lay over it. */
function plotError(clip, samples) {
  for (const id of ['plot-line', 'plot-area', 'plot-bound']) byId(id).removeAttribute('d');
  if (!clip) return [];
  const {bound, worstError, worstSeconds} = clip.info;
  const top = PLOT_HEADROOM * Math.max(bound, worstError, ...samples.map(([, metres]) => metres));
  /** @param {number} seconds */
  const x = (seconds) => 1000 * seconds / (clip.duration || 1);
  /** @param {number} metres */
  const y = (metres) => 100 * (1 - metres / top);
  if (samples.length > 0) {
    const line = samples.map(([seconds, metres]) => `${x(seconds).toFixed(1)},${y(metres).toFixed(1)}`).join(' ');
    byId('plot-line').setAttribute('d', `M${line}`);
    byId('plot-area').setAttribute('d', `M${line} V100 H${x(samples[0][0])} Z`);
  }
  byId('plot-bound').setAttribute('d', `M0,${y(bound)} H1000`);
  return [
    element('span', {class: 'heading'}, samples.length > 0 ? 'Error over time' : 'Preview the source for a plot'),
    element('span', {class: 'bound'}, `bound ${formatLength(bound)}`),
    element('span', {class: 'worst', style: `left: ${x(worstSeconds) / 10}%; top: ${y(worstError)}%`}),
  ];
}

/** @param {Clip} clip @param {import('./asset.js').Asset} asset */
function clipCaption({info}, {joints}) {
  const joint = joints[info.worstJoint];
  return [
    `Worst error ${formatLength(info.worstError)}${joint ? ` at ${joint.name}` : ''}`,
    info.resamplingError > 0 && `resampling ${formatLength(info.resamplingError)}`,
    formatBytes(info.byteCount),
    `compressed ${(info.rawByteCount / info.byteCount).toFixed(1)} : 1`,
  ].filter(Boolean).join(' · ');
}

/** @param {import('./playback.js').Playback} playback */
export function togglePause(playback) {
  const restarts = playback.finished();
  if (restarts) playback.seek(0);
  playback.paused = !restarts && !playback.paused;
}

/**
 * @param {import('./widgets.js').Widgets} widgets
 * @param {import('./viewer.js').Viewer} viewer
 * @param {number[][][]} errors
 */
export function connectTimeline(widgets, {asset, playback, paths, replay: recorded}, errors) {
  const time = /** @type {HTMLInputElement} */ (byId('time'));
  byId('transport').hidden = asset.clips.length === 0 && paths.length === 0 && !recorded;
  byId('timeline').hidden = asset.clips.length === 0 && !recorded;
  widgets.on(byId('play'), 'click', () => togglePause(playback));
  widgets.on(time, 'input', () => {
    playback.paused = true;
    playback.seek(time.valueAsNumber * playback.duration());
  });
  /** @type {unknown} */
  let plotted;
  widgets.updates.push(() => {
    // A tree has no time of its own, so the timeline follows its heaviest clip.
    const {tree, replay} = playback, [heaviest] = tree ? playback.playing().sort((a, b) => b.weight - a.weight) : [];
    const clip = heaviest ? asset.clips[heaviest.clip] : playback.clip, timed = clip || replay;
    const seconds = heaviest ? heaviest.seconds : playback.seconds();
    const share = timed ? seconds / (timed.duration || 1) : 0;
    byId('play').setAttribute('aria-label', playback.paused || playback.finished() ? 'Play' : 'Pause');
    const still = asset.clips.length > 0 ? 'Rest pose' : paths.map(({name}) => name).join(', ');
    setText(byId('now-playing'), [tree, timed].flatMap((each) => (each ? [each.name] : [])).join(' › ') || still);
    setText(byId('clock'), timed ? `${seconds.toFixed(2)} / ${formatSeconds(timed.duration)}` : '');
    byId('playhead').style.left = `${100 * share}%`;
    byId('playhead').hidden = !timed;
    time.disabled = !timed || tree !== null;
    time.value = String(share);
    if (timed === plotted) return;
    plotted = timed;
    const samples = (clip && errors[clip.index]) || [];
    const events = timed ? eventMarks(timed.events, timed.duration) : [];
    byId('marks').replaceChildren(...plotError(clip, samples), ...events);
    const recording = replay ? `${counted(replay.count, 'frame')} · ${counted(replay.events.length, 'event')}` : '';
    setText(byId('caption'), clip ? clipCaption(clip, asset) : recording);
    byId('caption').title = byId('caption').textContent || '';
  });
}
