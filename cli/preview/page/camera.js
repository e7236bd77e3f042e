// A camera that orbits a target, and the pointer and keys that move it.
import {add, centreOf, clamp, column, corners, cross, dot, magnitude, radiusOf, scaled, subtract, unit}
  from './maths.js';

/**
 * @typedef {import('./maths.js').Vector} Vector
 * @typedef {{matrix: number[], halfView: number, isParallel: boolean, near: number}} Lens A camera of the file.
 *   `halfView` is as HALF_VIEW or, for parallel rays, half the picture's height.
 */

/** The tangent of half the vertical field of view: a long lens, which flatters figures. */
const HALF_VIEW = 0.28;

/** @param {Vector} back A unit vector from the subject to the eye. */
function viewAxes(back) {
  const right = unit(cross([0, 1, 0], back));
  return {right, up: cross(back, right), back};
}

/** @param {number[][]} rows @returns {number[]} The matrix by columns, as WebGL takes it. */
const byColumns = (rows) => [0, 1, 2, 3].flatMap((index) => rows.map((row) => row[index]));

/**
 * Clip space from world space, for parallel rays that cover a sphere.
 * @param {Vector} towardsLight @param {Vector} centre @param {number} radius
 */
export function parallelProjection(towardsLight, centre, radius) {
  const {right, up, back} = viewAxes(towardsLight);
  const rows = [scaled(right, 1 / radius), scaled(up, 1 / radius), scaled(back, -1 / (3 * radius))];
  return byColumns([...rows.map((axis) => [...axis, -dot(axis, centre)]), [0, 0, 0, 1]]);
}

export class Camera {
  constructor() {
    this.target = [0, 0, 0];
    this.yaw = 0.45;
    this.pitch = 0.2;
    this.distance = 4;
    this.aspect = 1;
    /** The radius of what was last framed, which sets the limits of zoom. */
    this.reach = 1;
    /** @type {Lens | null} Takes the place of the orbit. */
    this.lens = null;
  }

  axes() {
    const {lens} = this;
    if (lens) return {right: column(lens.matrix, 0), up: column(lens.matrix, 1), back: column(lens.matrix, 2)};
    const level = Math.cos(this.pitch);
    return viewAxes([Math.sin(this.yaw) * level, Math.sin(this.pitch), Math.cos(this.yaw) * level]);
  }

  eye() {
    return this.lens ? column(this.lens.matrix, 3) : add(this.target, this.axes().back, this.distance);
  }

  /** Clip space from world space, by rows. */
  rows() {
    const {right, up, back} = this.axes(), eye = this.eye();
    const {halfView, isParallel, near} =
      this.lens || {halfView: HALF_VIEW, isParallel: false, near: this.distance / 40};
    const far = near + (magnitude(subtract(eye, this.target)) + this.reach) * 20;
    /** @type {(axis: Vector, factor: number, offset?: number) => number[]} */
    const row = (axis, factor, offset = 0) => [...scaled(axis, factor), offset - factor * dot(axis, eye)];
    const sides = [row(right, 1 / (halfView * this.aspect)), row(up, 1 / halfView)];
    if (isParallel) return [...sides, row(back, 2 / (near - far), (far + near) / (near - far)), [0, 0, 0, 1]];
    return [...sides, row(back, (far + near) / (near - far), 2 * far * near / (near - far)), row(back, -1)];
  }

  projection() {
    return byColumns(this.rows());
  }

  /**
   * @param {Vector} point
   * @returns {number[] | null} Its place as shares of the view from the top left; null if it is out of sight.
   */
  project(point) {
    const [x, y, , w] = this.rows().map((row) => dot(row, [...point, 1]));
    return Math.abs(x) < w && Math.abs(y) < w ? [(1 + x / w) / 2, (1 - y / w) / 2] : null;
  }

  /** @param {import('./maths.js').Box} box */
  frame(box) {
    const MARGIN = 1.16;
    const {right, up, back} = this.axes();
    this.target = centreOf(box);
    this.reach = radiusOf(box) || 1;
    this.distance = Math.max(this.reach * 2, ...corners(box).map((corner) => {
      const offset = subtract(corner, this.target);
      const span = Math.max(Math.abs(dot(offset, right)) / this.aspect, Math.abs(dot(offset, up)));
      return dot(offset, back) + MARGIN * span / HALF_VIEW;
    }));
  }

  /** @param {number} right @param {number} down Both in heights of the view. */
  orbit(right, down) {
    this.yaw -= right * 4;
    this.pitch = clamp(this.pitch + down * 4, -1.5, 1.5);
  }

  /** @param {number} right @param {number} down */
  pan(right, down) {
    const axes = this.axes(), metres = 2 * HALF_VIEW * this.distance;
    this.target = add(add(this.target, axes.right, -right * metres), axes.up, down * metres);
  }

  /** @param {number} factor */
  zoom(factor) {
    this.distance = clamp(this.distance * factor, this.reach / 50, this.reach * 100);
  }
}

/** @param {Camera} camera @param {HTMLElement} surface @param {() => void} moved */
export function steer(camera, surface, moved) {
  /** @type {Map<number, Vector>} */
  const pointers = new Map();
  surface.addEventListener('pointerdown', (event) => {
    surface.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, [event.clientX, event.clientY]);
  });
  surface.addEventListener('lostpointercapture', (event) => pointers.delete(event.pointerId));
  surface.addEventListener('contextmenu', (event) => event.preventDefault());
  surface.addEventListener('pointermove', (event) => {
    const was = pointers.get(event.pointerId), now = [event.clientX, event.clientY];
    if (!was) return;
    const other = [...pointers.values()].find((point) => point !== was);
    pointers.set(event.pointerId, now);
    const [right, down] = scaled(subtract(now, was), 1 / (surface.clientHeight * pointers.size));
    if (other) camera.zoom((magnitude(subtract(was, other)) + 1) / (magnitude(subtract(now, other)) + 1));
    if (other || event.shiftKey || event.buttons > 1) camera.pan(right, down);
    else camera.orbit(right, down);
    moved();
  });
  surface.addEventListener('wheel', (event) => {
    event.preventDefault();
    camera.zoom(Math.exp(event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 0.0012 : 0.04)));
    moved();
  }, {passive: false});
  /** @type {Record<string, number[]>} Right, down and zoom. */
  const KEYS = {
    'ArrowLeft': [0.03, 0, 1], 'ArrowRight': [-0.03, 0, 1], 'ArrowUp': [0, 0.03, 1], 'ArrowDown': [0, -0.03, 1],
    '+': [0, 0, 0.9], '=': [0, 0, 0.9], '-': [0, 0, 1 / 0.9],
  };
  surface.addEventListener('keydown', (event) => {
    const move = KEYS[event.key];
    if (!move || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    camera.orbit(move[0], move[1]);
    camera.zoom(move[2]);
    moved();
  });
}
