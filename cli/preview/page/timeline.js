// The transport, and the plot and the events of what it plays.
import {drawPlot, nearestSample, readPlot} from './plot.js';
import {byId, element, setText} from './widgets.js';
import {formatBytes, formatLength, formatSeconds} from './words.js';

/** @typedef {import('./asset.js').Clip} Clip */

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

/**
 * The baker's worst error joins the plot's samples, in place of its nearest, so that the caption and the plot agree.
 * @param {Clip} clip @param {number[][]} measured Seconds, metres and a joint.
 */
function withWorst({info: {worstSeconds, worstError, worstJoint}}, measured) {
  const worst = measured.reduce((a, b) => (b[1] > a[1] ? b : a), [worstSeconds, worstError, worstJoint]);
  const nearest = measured.length > 0 && nearestSample(measured, worst[0]);
  return {worst, samples: measured.map((sample) => (sample === nearest ? worst : sample))};
}

/** @param {import('./asset.js').Asset} asset @param {number[]} sample */
const errorWords = ({joints}, [, metres, joint]) =>
  formatLength(metres) + (joints[joint] ? ` at ${joints[joint].name}` : '');

/**
 * @param {Clip} clip @param {import('./asset.js').Asset} asset @param {number[][]} measured
 * @returns {import('./plot.js').Plot}
 */
function errorPlot(clip, asset, measured) {
  const {bound} = clip.info;
  return {
    title: measured.length > 0 ? 'Error over time' : 'Preview the source for a plot of the error',
    ...withWorst(clip, measured),
    words: (sample) => errorWords(asset, sample),
    bound: {value: bound, text: `bound ${formatLength(bound)}`},
  };
}

/** @param {Clip} clip */
function clipCaption({info}) {
  return [
    info.resamplingError > 0 && `resampling ${formatLength(info.resamplingError)}`,
    formatBytes(info.byteCount),
    `compressed ${(info.rawByteCount / info.byteCount).toFixed(1)} : 1`,
  ].filter(Boolean).join(' · ');
}

/**
 * @param {import('./data.js').Moment[]} events
 * @param {number} seconds
 * @returns {string} Those nearest to that time.
 */
function nearestEvents(events, seconds) {
  if (events.length === 0) return '';
  const [at] = nearestSample(events.map((event) => [event.seconds]), seconds);
  return `${events.filter((event) => event.seconds === at).map(({name}) => name).join(', ')} at ${formatSeconds(at)}`;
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
export function connectTimeline(widgets, viewer, errors) {
  const {asset, playback, paths, replay} = viewer;
  const time = /** @type {HTMLInputElement} */ (byId('time'));
  byId('transport').hidden = asset.clips.length === 0 && paths.length === 0 && !replay;
  widgets.on(byId('play'), 'click', () => togglePause(playback));
  widgets.on(byId('step-back'), 'click', () => viewer.stepFrame(-1));
  widgets.on(byId('step-on'), 'click', () => viewer.stepFrame(1));
  widgets.on(time, 'input', () => {
    playback.paused = true;
    playback.seek(time.valueAsNumber * playback.duration());
  });
  /** @type {unknown} */
  let plotted;
  /** @type {import('./plot.js').Plot | null} */
  let plot = null;
  widgets.on(byId('worst'), 'click', () => {
    const worst = plot && plot.worst, clip = asset.clips.find((each) => each === plotted);
    playback.paused = true;
    if (clip !== playback.clip) playback.choose({clip});
    if (worst) playback.seek(worst[0]);
  });
  widgets.updates.push(() => {
    // A tree has no time of its own, so the timeline follows its heaviest clip.
    const {tree} = playback, [heaviest] = tree ? playback.playing().sort((a, b) => b.weight - a.weight) : [];
    const clip = heaviest ? asset.clips[heaviest.clip] : playback.clip;
    const other = playback.replay || playback.path, timed = clip || other;
    const seconds = heaviest ? heaviest.seconds : playback.seconds();
    const share = timed ? seconds / (timed.duration || 1) : 0;
    byId('play').setAttribute('aria-label', playback.paused || playback.finished() ? 'Play' : 'Pause');
    setText(byId('now-playing'), [tree, timed].flatMap((each) => (each ? [each.name] : [])).join(' › ') || 'Rest pose');
    setText(byId('clock'), timed ? `${seconds.toFixed(2)} / ${formatSeconds(timed.duration)}` : '');
    setText(byId('frame'), playback.frame() >= 0 ? `frame ${playback.frame()}` : '');
    setText(byId('nearest-event'), timed && playback.paused ? nearestEvents(timed.events, seconds) : '');
    byId('playhead').style.left = `${100 * share}%`;
    byId('playhead').hidden = !timed;
    time.disabled = !timed || tree !== null;
    time.value = String(share);
    if (timed !== plotted) {
      plotted = timed;
      plot = clip ? errorPlot(clip, asset, errors[clip.index] || []) : other && other.plot();
      const events = timed ? eventMarks(timed.events, timed.duration) : [];
      byId('marks').replaceChildren(...drawPlot(plot, timed ? timed.duration : 0), ...events);
      const worst = plot && plot.worst;
      setText(byId('worst'), worst ? `Worst error ${errorWords(asset, worst)}, ${formatSeconds(worst[0])}` : '');
      byId('caption').title = clip ? clipCaption(clip) : other ? other.caption() : '';
      setText(byId('caption'), byId('caption').title);
    }
    readPlot(plot, seconds);
  });
}
