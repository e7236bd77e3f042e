// One character in a three.js scene.
import {Matrix4, Vector3} from 'three';

import {Character} from '../character.js';
import {Figure} from './figure.js';

/** @typedef {import('./asset.js').RBKAsset} RBKAsset */

const offset = new Vector3(), eye = new Vector3(), inverse = new Matrix4();

export class RBKInstance extends Character {
  /** @param {RBKAsset} asset @param {import('./asset.js').InstanceOptions} options */
  constructor(asset, {tree, libraries = [], rootMotion = true}) {
    super(asset.core, {tree, libraries: libraries.map(({core}) => core)});
    /** Whether `update` moves `object` by the clips' root motion. */
    this.rootMotion = rootMotion;
    /** The body's, then the parts'. */
    this.figures = [new Figure(asset, this)];
    /** Add it to the scene, and place it as you like. */
    this.object = this.figures[0].object;
    this.shownLevel = 0;
  }

  /** @param {string} joint @returns {import('three').Object3D} Whatever is added to it follows the joint. */
  socket(joint) {
    this.require();
    return this.figures[0].socket(joint);
  }

  /**
   * Puts on the meshes of another file, until the result is disposed of.
   * @param {RBKAsset | import('../asset.js').Asset} asset
   */
  wear(asset) {
    if (!('core' in asset)) return super.wear(asset);
    const part = super.wear(asset.core), figure = new Figure(asset, part), takeOff = part.dispose.bind(part);
    figure.showLevel(this.shownLevel);
    this.object.add(figure.object);
    this.figures.push(figure);
    part.dispose = () => {
      this.figures = this.figures.filter((each) => each !== figure);
      figure.dispose();
      takeOff();
    };
    return part;
  }

  /** The level of detail that is drawn; 0 is the full mesh. */
  get level() {
    return this.shownLevel;
  }

  set level(level) {
    if (level !== this.shownLevel) for (const figure of this.figures) figure.showLevel(Math.max(0, Math.floor(level)));
    this.shownLevel = level;
  }

  /**
   * Chooses the coarsest level whose error covers at most `share` of the picture's height.
   * @param {import('three').Camera} camera
   */
  fitLevel(camera, share = 0.001) {
    const {levelErrors} = this.figures[0].asset, {matrixWorld} = this.object, {elements} = camera.projectionMatrix;
    const away = eye.setFromMatrixPosition(camera.matrixWorld).distanceTo(offset.setFromMatrixPosition(matrixWorld));
    const metres = share * 2 / elements[5] * (elements[15] === 0 ? away : 1) / matrixWorld.getMaxScaleOnAxis();
    let level = 0;
    while (level + 1 < levelErrors.length && levelErrors[level + 1] <= metres) ++level;
    this.level = level;
  }

  dispose() {
    if (this.figures && !this.disposed) this.figures[0].dispose();
    super.dispose();
  }

  /** @protected */
  travel() {
    const {object, motion} = this;
    if (this.rootMotion) {
      object.position.add(offset.fromArray(motion).multiply(object.scale).applyQuaternion(object.quaternion));
      if (motion[3] !== 0) object.rotateY(motion[3]);
    }
    if (this.solvers.length === 0) return;
    object.updateWorldMatrix(true, false);
    object.matrixWorld.toArray(this.worldFromModel);
    inverse.copy(object.matrixWorld).invert().toArray(this.modelFromWorld);
  }

  /** @protected */
  pose() {
    super.pose();
    // The core's constructor poses once, before there are figures.
    for (let i = 0; this.figures && i < this.figures.length; ++i) this.figures[i].follow();
  }
}
