// Paths: their curves, control polygons, frames and followers.
import {RBK, WRAP} from './layouts.js';
import {add, cross, fromPlacement, times, turnedAt} from './maths.js';
import {ARROW_SHAPE} from './shapes.js';
import {tint} from './sketch.js';

const BY_DISTANCE = 0, BY_TIME = 1, BY_FLATNESS = 2;
const FRAMES_SHOWN = 40;

export class Path {
  /** @param {import('./asset.js').Asset} asset @param {string} name @param {number} index */
  constructor({runtime, file}, name, index) {
    const {c} = runtime;
    const handle = runtime.handle((out) => c.rbk_path_get(file, index, out));
    this.runtime = runtime;
    this.name = name;
    this.handle = handle;
    this.info = runtime.get(RBK.path, (out) => c.rbk_path_describe(handle, out));
    const {length, origin, segmentCount, markerCount} = this.info;

    const flatness = length / 20000, count = c.rbk_path_polyline_count(handle, BY_FLATNESS, flatness);
    const line = runtime.allocate(count * 24);
    if (count > 0) runtime.check(c.rbk_path_polyline(handle, BY_FLATNESS, flatness, line, count));
    this.curve = times(count, (i) => Array.from(runtime.doubles(line + i * 24, 3)));
    this.polygons = times(segmentCount, (segment) => {
      const {degree, points} = runtime.get(RBK.pathSegment, (out) => c.rbk_path_segment(handle, segment, out, out + 4));
      return times(degree + 1, (i) => add(origin, Array.from(runtime.floats(points + i * 12, 3))));
    });
    this.markers = times(markerCount, (i) => {
      const marker = runtime.get(RBK.pathMarker, (out) => c.rbk_path_marker(handle, i, out, out + 8));
      return {text: runtime.text(marker.name), position: this.at(BY_DISTANCE, marker.distance, WRAP.clamp).position};
    });
    this.frames = times(FRAMES_SHOWN + 1, (i) => this.at(BY_DISTANCE, length * i / FRAMES_SHOWN, WRAP.clamp));
  }

  /** @param {number} by @param {number} value @param {number} wrap */
  at(by, value, wrap) {
    return this.runtime.get(RBK.pathPoint, (out) => this.runtime.c.rbk_path_sample(this.handle, by, value, wrap, out));
  }

  /** @param {number} seconds A path with no duration of its own takes twelve seconds. */
  follower(seconds) {
    const {duration, length} = this.info;
    return duration > 0 ? this.at(BY_TIME, seconds, WRAP.loop) : this.at(BY_DISTANCE, seconds * length / 12, WRAP.loop);
  }

  /** @param {number} metres @returns {import('./maths.js').Affine} A character this far along, upright. */
  walker(metres) {
    const {position, tangent} = this.at(BY_DISTANCE, metres, WRAP.loop);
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
    scene.solids.push({shape: ARROW_SHAPE, matrix: fromPlacement(this.follower(seconds), size), colour: tint(0xf59e2b)});
  }
}
