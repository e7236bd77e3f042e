// Paths: their curves, control polygons, frames and followers.
import {PATH_BY, POLYLINE_BY, WRAP} from './constants.js';
import {f64, pointer, RBK, struct, u32} from './layouts.js';
import {add, cross, fromPlacement, times, turnedAt} from './maths.js';
import {ARROW_SHAPE} from './shapes.js';
import {tint} from './sketch.js';

/** Pairs of out parameters. */
const SEGMENT_OUT = struct({degree: u32, points: pointer}), MARKER_OUT = struct({name: pointer, distance: f64});
const FRAMES_SHOWN = 40;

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
      return {text: runtime.text(marker.name), position};
    });
    this.frames = times(FRAMES_SHOWN + 1, (i) => this.at(PATH_BY.distance, length * i / FRAMES_SHOWN, WRAP.clamp));
  }

  /** @param {number} by @param {number} value @param {number} wrap */
  at(by, value, wrap) {
    return this.runtime.get(RBK.pathPoint, (out) => this.runtime.c.rbk_path_sample(this.handle, by, value, wrap, out));
  }

  /** @param {number} seconds A path with no duration of its own takes twelve seconds. */
  follower(seconds) {
    const {duration, length} = this.info;
    if (duration > 0) return this.at(PATH_BY.time, seconds, WRAP.loop);
    return this.at(PATH_BY.distance, seconds * length / 12, WRAP.loop);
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
   */
  sketch({scene, labels}, shown, seconds, size) {
    const blue = tint(0x3e63dd), grey = tint(0x7a8499), white = tint(0xffffff);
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
