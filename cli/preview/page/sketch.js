// What the overlays ask to have drawn in one frame, in world space.

/**
 * @typedef {import('./maths.js').Vector} Vector
 * @typedef {{shape: Float32Array, matrix: number[], colour: number[]}} Solid Its colour is sRGB with alpha.
 */

/** @type {(rgb: number, alpha?: number) => number[]} */
export const tint = (rgb, alpha = 1) => [(rgb >> 16) / 255, (rgb >> 8 & 255) / 255, (rgb & 255) / 255, alpha];

export class Layer {
  constructor() {
    /** @type {Solid[]} */
    this.solids = [];
    /** @type {number[]} Two ends, a colour and a width for each. */
    this.segments = [];
  }

  /** @param {Vector[]} points @param {number[]} colour @param {number} pixels */
  line(points, colour, pixels) {
    for (let i = 1; i < points.length; ++i) this.segments.push(...points[i - 1], ...points[i], ...colour, pixels);
  }

  /** @param {Vector} point @param {number[]} colour @param {number} pixels */
  spot(point, colour, pixels) {
    this.line([point, point], colour, pixels);
  }
}

export class Sketch {
  constructor() {
    /** Among the meshes: it is hidden by them, and casts shadows. */
    this.scene = new Layer();
    /** Seen through everything. */
    this.front = new Layer();
    /** @type {{text: string, position: Vector}[]} */
    this.labels = [];
  }
}
