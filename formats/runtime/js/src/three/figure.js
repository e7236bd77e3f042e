// The objects that show one character or part.
import {Group, LineSegments, Mesh, Object3D, Points} from 'three';

import {indexOfName} from '../asset.js';
import {TOPOLOGY} from '../constants.js';
import {Palette, PaletteMesh} from './skin.js';

export class Figure {
  /** @param {import('./asset.js').RBKAsset} asset @param {import('../posed.js').Posed} posed */
  constructor(asset, posed) {
    this.asset = asset;
    this.posed = posed;
    this.object = new Group();
    this.palettes = asset.skins.map((skin) => new Palette(skin));
    /** @type {{object: Object3D, joint: number}[]} Rigid meshes and sockets. */
    this.followers = [];
    /** @type {Map<string, Object3D>} */
    this.sockets = new Map();
    /** @type {{influences: number[], morphs: number[]}[]} */
    this.morphed = [];
    this.meshes = asset.meshes.map(({data, geometries, material}) => {
      const isSkinned = data.skin >= 0 && data.topology === TOPOLOGY.triangles;
      const [base] = geometries.levels;
      const mesh = isSkinned ? new PaletteMesh(geometries, material, this.palettes[data.skin]) :
        data.topology === TOPOLOGY.triangles ? new Mesh(base, material) :
          data.topology === TOPOLOGY.lines ? new LineSegments(base, material) : new Points(base, material);
      Object.assign(mesh, {name: asset.joints[data.joint], castShadow: true, receiveShadow: true,
        matrixAutoUpdate: false});
      if (data.skin < 0) this.followers.push({object: mesh, joint: data.joint});
      if (mesh.morphTargetInfluences) this.morphed.push({influences: mesh.morphTargetInfluences, morphs: data.morphs});
      this.object.add(mesh);
      return mesh;
    });
    this.follow();
  }

  /** @param {string} name */
  socket(name) {
    const known = this.sockets.get(name), joint = indexOfName(this.asset.joints, name, 'joint');
    if (known) return known;
    const object = Object.assign(new Object3D(), {name, matrixAutoUpdate: false});
    this.sockets.set(name, object);
    this.followers.push({object, joint});
    this.object.add(object);
    this.follow();
    return object;
  }

  /** @param {number} level */
  showLevel(level) {
    this.meshes.forEach((mesh, i) => {
      const {levels} = this.asset.meshes[i].geometries;
      mesh.geometry = levels[Math.min(level, levels.length - 1)];
    });
  }

  follow() {
    const {palettes, followers, morphed, posed} = this, {f32} = posed.asset.runtime, model = posed.model / 4;
    for (let i = 0; i < palettes.length; ++i) palettes[i].fill(f32, model);
    for (let i = 0; i < followers.length; ++i) {
      const {object, joint} = followers[i], {elements} = object.matrix;
      for (let k = 0; k < 12; ++k) elements[4 * (k & 3) + (k >> 2)] = f32[model + 12 * joint + k];
      object.matrixWorldNeedsUpdate = true;
    }
    for (let i = 0; i < morphed.length; ++i) {
      const {influences, morphs} = morphed[i];
      for (let k = 0; k < morphs.length; ++k) influences[k] = f32[posed.morphs / 4 + morphs[k]];
    }
  }

  dispose() {
    this.object.removeFromParent();
    for (const palette of this.palettes) palette.dispose();
  }
}
