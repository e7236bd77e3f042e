// What rides on joints and has no mesh: the file's cameras and lights, and sockets.
import {CURVE, kind} from '../../../formats/runtime/js/src/constants.js';
import {f32, RBK} from '../../../formats/runtime/js/src/layouts.js';
import {apply, column, fromAxes, fromPlacement, multiply, scaled, times, unit} from './maths.js';
import {sketchAxes} from './skeleton.js';
import {tint} from './sketch.js';

export class Fittings {
  /** @param {import('./playback.js').Playback} playback @param {string[]} sockets Names of joints. */
  constructor(playback, sockets) {
    const {runtime, file, names, joints} = playback.asset, {c} = runtime;
    this.playback = playback;
    const curves = times(c.rbk_count(file, kind('CURV')),
      (i) => runtime.get(RBK.curveInfo, (out) => c.rbk_curve_describe(file, i, out)));
    this.cameras = names('CAMR').map((_, i) => {
      const camera = runtime.get(RBK.camera, (out) => c.rbk_camera_describe(file, i, out));
      const zoom = curves.findIndex(({joint, type}) => joint === camera.joint && type === CURVE.yfov);
      return {...camera, name: joints[camera.joint].name, zoom};
    });
    this.lights = names('LGHT').map((_, i) => runtime.get(RBK.light, (out) => c.rbk_light_describe(file, i, out)));
    this.sockets = joints.flatMap(({name}, joint) => (sockets.includes(name) ? [joint] : []));
  }

  /** @param {{joint: number, aim: number[]}} thing @param {import('./maths.js').Affine} world */
  place({joint, aim}, world) {
    const matrix = multiply(world, this.playback.pose.matrix(joint));
    const [x, y, z] = times(3, (axis) => unit(column(matrix, axis)));
    return multiply(fromAxes(x, y, z, column(matrix, 3)), fromPlacement({rotation: aim, position: [0, 0, 0]}));
  }

  /** @param {number} index @param {import('./maths.js').Affine} world @returns {import('./camera.js').Lens} */
  lens(index, world) {
    const camera = this.cameras[index], {clip, asset: {runtime, file}} = this.playback;
    // A library's clips come after the file's own, and have no curves of this file.
    const zooms = camera.zoom >= 0 && clip && clip.index < runtime.c.rbk_count(file, kind('CLIP'));
    const yfov = !zooms ? camera.yfov : runtime.get(f32,
      (out) => runtime.c.rbk_curve_sample(file, camera.zoom, clip.index, this.playback.seconds(), out));
    const isParallel = camera.projection !== 0;
    return {
      matrix: this.place(camera, world), isParallel, near: camera.znear,
      halfView: isParallel ? camera.halfHeight : Math.tan(yfov / 2),
    };
  }

  /**
   * @param {import('./sketch.js').Sketch} sketch @param {import('./maths.js').Affine} world @param {number} size
   * @param {{cameras: boolean, sockets: boolean, lens: number}} shown
   */
  sketch({front, labels}, world, size, shown) {
    const {pose, asset: {joints}} = this.playback, depth = size * 0.25;
    if (shown.cameras) {
      this.cameras.forEach((camera, index) => {
        if (index === shown.lens) return;
        const {matrix, halfView, isParallel} = this.lens(index, world), height = depth * (isParallel ? 0.4 : halfView);
        const width = height * (isParallel ? camera.halfWidth / camera.halfHeight : camera.aspectRatio || 1.5);
        const [eye, ...rim] = [[0, 0, 0], [-1, 1, 1], [1, 1, 1], [1, -1, 1], [-1, -1, 1], [0, 1.5, 1]]
          .map(([x, y, z]) => apply(matrix, [x * width, y * height, -z * depth]));
        front.line([0, 1, 2, 3, 0, 4, 1].map((corner) => rim[corner]), tint(0x3e63dd), 1.5);
        for (const corner of rim.slice(0, 4)) front.line([eye, corner], tint(0x3e63dd), 1.5);
        labels.push({text: camera.name, position: eye});
      });
      for (const light of this.lights) {
        const matrix = this.place(light, world), position = column(matrix, 3);
        front.spot(position, tint(0xffb224), 12);
        if (light.type !== 0) front.line([position, apply(matrix, scaled([0, 0, -1], depth))], tint(0xffb224), 2);
        labels.push({text: joints[light.joint].name, position});
      }
    }
    for (const joint of shown.sockets ? this.sockets : []) {
      const matrix = multiply(world, pose.matrix(joint));
      sketchAxes(front, matrix, size);
      labels.push({text: joints[joint].name, position: column(matrix, 3)});
    }
  }
}
