// A loaded file, with the geometries and materials that its instances share.
import {readMeshes} from '../meshes.js';
import {RBKPath} from './path.js';
import {Geometries} from './geometry.js';
import {RBKInstance} from './instance.js';
import {Materials} from './materials.js';

/**
 * @typedef {object} InstanceOptions
 * @property {string} [tree] A tree to run, of the asset or of a library.
 * @property {RBKAsset[]} [libraries] Files whose clips and trees it may play.
 * @property {boolean} [rootMotion] Whether clips move its object; they do by default.
 */

export class RBKAsset {
  /** @param {import('../asset.js').Asset} core @param {import('./textures.js').Images} images */
  constructor(core, images) {
    const {meshes, skins, levelErrors} = readMeshes(core);
    /** @type {Map<import('../meshes.js').Shape, Geometries>} */
    const geometries = new Map();
    this.core = core;
    /** The names of what it holds. */
    this.clips = core.clips;
    this.trees = core.trees;
    this.paths = core.paths;
    this.joints = core.joints;
    this.morphs = core.morphs;
    /** What could not be loaded, such as an image. */
    this.warnings = images.warnings;
    /** How far each level of detail is from the full mesh, in metres. */
    this.levelErrors = levelErrors;
    this.skins = skins;
    this.materials = new Materials(core, images);
    this.meshes = meshes.map((mesh) => {
      const shared = geometries.get(mesh.shape) || new Geometries(mesh.shape);
      geometries.set(mesh.shape, shared);
      if (mesh.skin >= 0 && mesh.topology > 0) {
        this.warnings.push(`three.js cannot skin the lines or points of '${mesh.name}'`);
      }
      return {data: mesh, geometries: shared, material: this.materials.of(mesh)};
    });
  }

  /** @param {InstanceOptions} [options] */
  instantiate(options = {}) {
    return new RBKInstance(this, options);
  }

  /** @param {string} name Of a path. */
  path(name) {
    return new RBKPath(this.core.path(name));
  }

  /** Frees what is on the GPU now, and the rest once no instance uses it. */
  dispose() {
    for (const {geometries} of this.meshes) for (const level of geometries.levels) level.dispose();
    this.materials.dispose();
    this.core.dispose();
  }
}
