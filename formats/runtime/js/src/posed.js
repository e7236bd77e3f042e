// Whatever has model matrices and morph weights: a character, or a part that it wears.
import {RBK} from './layouts.js';

/** @typedef {import('./asset.js').Asset} Asset */

export class Posed {
  /** @param {Asset} asset */
  constructor(asset) {
    const {runtime} = asset;
    asset.retain();
    this.asset = asset;
    /** @type {number[]} */
    this.owned = [];
    this.disposed = false;
    /** Where the matrices and the weights lie in the runtime's memory. */
    this.model = this.keep(() => runtime.allocate(asset.joints.length * RBK.matrix.size));
    this.morphs = this.keep(() => runtime.allocate(asset.morphs.length * 4));
  }

  /** Model from joint, as three rows of four for each. The view lasts until anything else is made or loaded. */
  matrices() {
    this.require();
    return this.asset.runtime.floats(this.model, 12 * this.asset.joints.length);
  }

  /** One for each morph; likewise. */
  morphWeights() {
    this.require();
    return this.asset.runtime.floats(this.morphs, this.asset.morphs.length);
  }

  dispose() {
    if (this.disposed) return;
    this.disposed = true;
    this.asset.runtime.free(this.owned);
    this.asset.release();
  }

  /**
   * What `make` allocates lasts until this is disposed of.
   * @template T
   * @param {() => T} make
   */
  keep(make) {
    this.require();
    return this.asset.runtime.collect(this.owned, make);
  }

  require() {
    if (this.disposed) throw new Error('the character or part has been disposed of');
  }
}

/** The meshes of another file, such as a shirt, following a body's joints and morphs of the same names. */
export class Part extends Posed {
  /** @param {Posed} body @param {Asset} asset */
  constructor(body, asset) {
    super(asset);
    const {runtime} = asset, {c} = runtime, size = c.rbk_part_size(body.asset.file, asset.file);
    this.body = body;
    this.part = this.keep(() => runtime.allocate(size));
    if (c.rbk_part_create(body.asset.file, asset.file, this.part, size, runtime.scratch)) {
      this.dispose();
      throw new Error('the part shares no joint with the character; export both from one armature');
    }
    this.follow();
  }

  follow() {
    const {body, asset, part} = this, {runtime} = asset, {c} = runtime;
    runtime.check(c.rbk_part_to_model(part, body.model, body.asset.joints.length, 0, this.model, asset.joints.length));
    runtime.check(c.rbk_part_morphs(part, body.morphs, body.asset.morphs.length, this.morphs, asset.morphs.length));
  }
}
