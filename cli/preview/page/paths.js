// Paths: their curves, control polygons, frames and followers.
import {PATH_BY, POLYLINE_BY, WRAP} from '../../../formats/runtime/js/src/constants.js';
import {f64, pointer, RBK, struct, u32} from '../../../formats/runtime/js/src/layouts.js';
import {add, cross, fromPlacement, times, turnedAt} from './maths.js';
import {ARROW_SHAPE} from './shapes.js';
import {tint} from './sketch.js';
import {counted, formatLength} from './words.js';

/** Pairs of out parameters. */
const SEGMENT_OUT = struct({degree: u32, points: pointer}), MARKER_OUT = struct({name: pointer, distance: f64});
const FRAMES_SHOWN = 40, CURVATURES_PLOTTED = 240;
/** How long the follower takes on a path that has no duration. */
const UNTIMED_SECONDS = 12;

export class Path {
  /** @param {import('./asset.js').Asset} asset @param {string} name @param {number} index */
  constructor({runtime, file}, name, index) {
    const {c} = runtime;
    const handle = runtime.handle((out) => c.rbk_path_get(file, index, out));
    this.runtime = runtime;
    this.name = name;
    this.handle = handle;
    this.info = runtime.get(RBK.pathInfo, (out) => c.rbk_path_describe(handle, out));
    const {length, origin, segmentCount, markerCount} = this.info;
    this.duration = this.info.duration || UNTIMED_SECONDS;
    this.box = {low: this.info.boundsLow, high: this.info.boundsHigh};

    const flatness = length / 20000, count = c.rbk_path_polyline_count(handle, POLYLINE_BY.flatness, flatness);
    const line = runtime.allocate(count * 24);
    if (count > 0) runtime.check(c.rbk_path_polyline(handle, POLYLINE_BY.flatness, flatness, line, count));
    this.curve = times(count, (i) => Array.from(runtime.doubles(line + i * 24, 3)));
    this.polygons = times(segmentCount, (segment) => {
      const {degree, points} = runtime.get(SEGMENT_OUT, (out) => c.rbk_path_segment(handle, segment, out, out + 4));
      return times(degree + 1, (i) => add(origin, Array.from(runtime.floats(points + i * 12, 3))));
    });
    this.markers = times(markerCount, (i) => {
      const marker = runtime.get(MARKER_OUT, (out) => c.rbk_path_marker(handle, i, out, out + 8));
      const {position} = this.at(PATH_BY.distance, marker.distance, WRAP.clamp);
      return {text: runtime.text(marker.name), position, distance: marker.distance};
    });
    this.events = this.markers.map(({text, distance}) => ({name: text, seconds: this.secondsAt(distance)}));
    this.frames = times(FRAMES_SHOWN + 1, (i) => this.at(PATH_BY.distance, length * i / FRAMES_SHOWN, WRAP.clamp));
  }

  /** @param {number} by @param {number} value @param {number} wrap */
  at(by, value, wrap) {
    return this.runtime.get(RBK.pathPoint, (out) => this.runtime.c.rbk_path_sample(this.handle, by, value, wrap, out));
  }

  /** @param {number} seconds It starts again once it is past the end. */
  follower(seconds) {
    const {duration, length} = this.info, wrap = seconds > this.duration ? WRAP.loop : WRAP.clamp;
    if (duration > 0) return this.at(PATH_BY.time, seconds, wrap);
    return this.at(PATH_BY.distance, seconds * length / UNTIMED_SECONDS, wrap);
  }

  /** @param {number} distance @returns {number} When the follower gets that far, by bisection. */
  secondsAt(distance) {
    let seconds = 0;
    for (let step = this.duration / 2; step > this.duration * 1e-6; step /= 2) {
      if (this.follower(seconds + step).distance < distance) seconds += step;
    }
    return seconds;
  }

  /** @returns {import('./plot.js').Plot} */
  plot() {
    const moments = times(CURVATURES_PLOTTED + 1, (i) => this.duration * i / CURVATURES_PLOTTED);
    return {
      title: 'Curvature',
      samples: moments.map((at) => [at, this.follower(at).curvature]).filter(([, value]) => Number.isFinite(value)),
      words: ([, value]) => (value * this.info.length > 1e-4 ? `radius ${formatLength(1 / value)}` : 'straight'),
    };
  }

  caption() {
    const {length, closed, segmentCount, error} = this.info;
    return [
      `${formatLength(length)} ${closed ? 'round' : 'long'}`, counted(segmentCount, 'segment'),
      `positions within ${formatLength(error)}`,
    ].join(' · ');
  }

  /** @param {number} metres @returns {import('./maths.js').Affine} A character this far along, upright. */
  walker(metres) {
    const {position, tangent} = this.at(PATH_BY.distance, metres, WRAP.loop);
    return turnedAt(position, Math.atan2(tangent[0], tangent[2]));
  }

  /**
   * @param {import('./sketch.js').Sketch} sketch
   * @param {{polygons: boolean, frames: boolean}} shown
   * @param {number} seconds
   * @param {number} size Of the follower and the frames.
   * @param {number} ground Its height.
   */
  sketch({scene, labels}, shown, seconds, size, ground) {
    const blue = tint(0x3e63dd), grey = tint(0x7a8499), white = tint(0xffffff);
    // Its plan on the ground shows how high it is.
    if (this.box.high[1] > ground + size) scene.line(this.curve.map(([x, , z]) => [x, ground, z]), tint(0xb9c1d2), 2);
    scene.line(this.curve, blue, 3);
    for (const {position, tangent, up} of shown.frames ? this.frames : []) {
      scene.line([position, add(position, up, size * 1.2)], tint(0x30a46c), 1.5);
      scene.line([position, add(position, cross(up, tangent), size * 0.8)], tint(0xe5484d), 1.5);
    }
    for (const polygon of shown.polygons ? this.polygons : []) {
      scene.line(polygon, grey, 1);
      polygon.forEach((point, i) => {
        const isEnd = i === 0 || i === polygon.length - 1;
        scene.spot(point, isEnd ? blue : grey, isEnd ? 9 : 7);
        if (!isEnd) scene.spot(point, white, 4);
      });
    }
    for (const marker of this.markers) {
      scene.spot(marker.position, tint(0xd9730d), 11);
      labels.push(marker);
    }
    const matrix = fromPlacement(this.follower(seconds), size);
    scene.solids.push({shape: ARROW_SHAPE, matrix, colour: tint(0xf59e2b)});
  }
}
