// The curve behind the timeline's playhead.
import {byId, element, setText} from './widgets.js';

/**
 * @typedef {object} Plot
 * @property {string} title
 * @property {number[][]} samples In order of time. Each starts with its seconds and its value.
 * @property {(sample: number[]) => string} words For the sample under the playhead.
 * @property {{value: number, text: string}} [bound] Drawn as a dashed line.
 * @property {number[]} [worst] Seconds and a value, drawn as a dot.
 */

/** The room above the highest value, for its label. */
const PLOT_HEADROOM = 1.5;

/** @param {Plot | null} plot @param {number} duration @returns {HTMLElement[]} Marks to lay over it. */
export function drawPlot(plot, duration) {
  for (const id of ['plot-line', 'plot-area', 'plot-bound']) byId(id).removeAttribute('d');
  if (!plot) return [];
  const {samples, bound, worst} = plot;
  const highest = Math.max(bound ? bound.value : 0, worst ? worst[1] : 0, ...samples.map(([, value]) => value));
  /** @param {number} seconds */
  const x = (seconds) => 1000 * seconds / (duration || 1);
  /** @param {number} value */
  const y = (value) => 100 * (1 - value / (PLOT_HEADROOM * highest || 1));
  if (samples.length > 0) {
    const line = samples.map(([seconds, value]) => `${x(seconds).toFixed(1)},${y(value).toFixed(1)}`).join(' ');
    const across = `M0,${y(samples[0][1])} ${line} H1000`;
    byId('plot-line').setAttribute('d', across);
    byId('plot-area').setAttribute('d', `${across} V100 H0 Z`);
  }
  if (bound) byId('plot-bound').setAttribute('d', `M0,${y(bound.value)} H1000`);
  return [
    ...(bound ? [element('span', {class: 'bound'}, bound.text)] : []),
    ...(worst ? [element('span', {class: 'worst', style: `left: ${x(worst[0]) / 10}%; top: ${y(worst[1])}%`})] : []),
  ];
}

/** @param {number[][]} samples Not empty. @param {number} seconds */
export const nearestSample = (samples, seconds) =>
  samples.reduce((a, b) => (Math.abs(b[0] - seconds) < Math.abs(a[0] - seconds) ? b : a));

/** @param {Plot | null} plot @param {number} seconds Writes the title, with the value nearest to that time. */
export function readPlot(plot, seconds) {
  const value = plot && plot.samples.length > 0 ? ` · ${plot.words(nearestSample(plot.samples, seconds))}` : '';
  setText(byId('plot-title'), plot ? plot.title + value : '');
}
