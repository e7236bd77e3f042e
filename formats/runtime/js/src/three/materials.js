// An asset's materials, made as its meshes need them.
import * as THREE from 'three';

import {ALPHA, MATERIAL} from '../constants.js';
import {RBK} from '../layouts.js';

const WRAPS = [THREE.RepeatWrapping, THREE.ClampToEdgeWrapping, THREE.MirroredRepeatWrapping];
const MIN_FILTERS = [THREE.LinearMipmapLinearFilter, THREE.NearestFilter, THREE.LinearFilter,
  THREE.NearestMipmapNearestFilter, THREE.LinearMipmapNearestFilter, THREE.NearestMipmapLinearFilter,
  THREE.LinearMipmapLinearFilter];

export class Materials {
  /** @param {import('../asset.js').Asset} asset @param {import('./textures.js').Images} images */
  constructor(asset, images) {
    this.asset = asset;
    this.images = images.textures;
    this.names = asset.names('MATL');
    /** @type {Map<string, THREE.Material>} */
    this.made = new Map();
    /** @type {THREE.Texture[]} */
    this.textures = [];
  }

  /** @param {import('../meshes.js').MeshData} mesh */
  of(mesh) {
    const {material, topology, shape} = mesh,
      key = [material, topology, !shape.colours, !shape.normals, !shape.tangents].join();
    const made = this.made.get(key) || this.make(mesh);
    this.made.set(key, made);
    return made;
  }

  dispose() {
    for (const each of [...this.made.values(), ...this.textures]) each.dispose();
  }

  /**
   * @private
   * @param {number} material @param {number} slot @param {boolean} isColour
   */
  texture(material, slot, isColour = false) {
    const {runtime, file} = this.asset;
    const {texture: use, minFilter} = runtime.get(RBK.textureSlot,
      (out) => runtime.c.rbk_material_texture(file, material, slot, out));
    const image = this.images[use.image];
    if (!image) return null;
    const texture = Object.assign(image.clone(), {
      flipY: false, channel: use.uvSet, rotation: use.rotation, wrapS: WRAPS[use.address[0]],
      wrapT: WRAPS[use.address[1]],
      magFilter: use.nearest ? THREE.NearestFilter : THREE.LinearFilter, minFilter: MIN_FILTERS[minFilter],
      colorSpace: isColour ? THREE.SRGBColorSpace : THREE.NoColorSpace, needsUpdate: true,
    });
    texture.offset.fromArray(use.offset);
    texture.repeat.fromArray(use.scale);
    this.textures.push(texture);
    return texture;
  }

  /**
   * @private
   * @param {import('../meshes.js').MeshData} mesh
   * @returns {THREE.Material}
   */
  make({material, topology, shape}) {
    const {runtime, file} = this.asset, {c} = runtime, vertexColors = shape.colours !== null;
    const Plain = [THREE.MeshBasicMaterial, THREE.LineBasicMaterial, THREE.PointsMaterial][topology];
    if (material < 0 && topology > 0) return new Plain({vertexColors});
    if (material < 0) return new THREE.MeshStandardMaterial({vertexColors, flatShading: !shape.normals});
    const given = runtime.get(RBK.material, (out) => c.rbk_material_describe(file, material, out));
    const userData = JSON.parse(runtime.text(c.rbk_material_json(file, material)) || '{}');
    const blends = given.alphaMode === ALPHA.blend;
    const common = {
      name: this.names[material], userData, vertexColors, color: new THREE.Color().fromArray(given.baseColour),
      map: this.texture(material, 0, true), opacity: given.baseColour[3], transparent: blends, depthWrite: !blends,
      alphaTest: given.alphaMode === ALPHA.mask ? given.alphaCutoff : 0,
      side: given.flags & MATERIAL.doubleSided ? THREE.DoubleSide : THREE.FrontSide,
    };
    if (topology > 0 || given.flags & MATERIAL.unlit) return new Plain(common);
    const packed = this.texture(material, 1), {KHR_materials_emissive_strength: glow = {}} = userData.extensions || {};
    return new THREE.MeshStandardMaterial({
      ...common, flatShading: !shape.normals,
      metalness: given.metallic, roughness: given.roughness, metalnessMap: packed, roughnessMap: packed,
      // Tangents that three.js works out for itself have V upwards.
      normalMap: this.texture(material, 2),
      normalScale: new THREE.Vector2(1, shape.tangents ? 1 : -1).multiplyScalar(given.normalScale),
      aoMap: this.texture(material, 3), aoMapIntensity: given.occlusionStrength,
      emissive: new THREE.Color().fromArray(given.emissive), emissiveMap: this.texture(material, 4, true),
      emissiveIntensity: 'emissiveStrength' in glow ? glow.emissiveStrength : 1,
    });
  }
}
