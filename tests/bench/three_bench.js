// node three_bench.js NAME...: a crowd's frame from NAME.rbk, against AnimationMixer on NAME.glb, to skin matrices.
import {readFileSync} from 'node:fs';

import {RBKLoader} from 'rigbake/three';
import * as THREE from 'three';
import {MeshoptDecoder} from 'three/addons/libs/meshopt_decoder.module.js';
import {GLTFLoader} from 'three/addons/loaders/GLTFLoader.js';
import {clone} from 'three/addons/utils/SkeletonUtils.js';

const CHARACTERS = 50, FRAMES = 60, ROUNDS = 9;

async function theirs(name) {
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).register(() =>
    ({name: 'plain', loadTexture: async () => null}));
  const gltf = await loader.parseAsync(new Uint8Array(readFileSync(`${name}.glb`)).buffer, '');
  // Tracks find a nameless node by its UUID, which its clone does not have.
  gltf.scene.traverse((node) => (node.name = node.name || node.uuid));
  return Array.from({length: CHARACTERS}, (_, i) => {
    const object = clone(gltf.scene), mixer = new THREE.AnimationMixer(object), skeletons = new Map();
    mixer.clipAction(gltf.animations[i % gltf.animations.length]).play();
    // Cloning gives each mesh a skeleton; those with the same bones are counted once.
    object.traverse(({skeleton}) => skeleton && skeletons.set(skeleton.bones.map(({id}) => id).join(), skeleton));
    const distinct = [...skeletons.values()];
    return (seconds) => {
      mixer.update(seconds);
      object.updateMatrixWorld();
      for (const skeleton of distinct) skeleton.update();
    };
  });
}

async function ours(name) {
  const asset = await new RBKLoader().loadAsync(`${name}.rbk`);
  return Array.from({length: CHARACTERS}, (_, i) => {
    const hero = asset.instantiate();
    hero.play(asset.clips[i % asset.clips.length], {wrap: 'loop'});
    return (seconds) => {
      hero.update(seconds);
      hero.object.updateMatrixWorld();
    };
  });
}

function microseconds(crowd) {
  const start = process.cpuUsage();
  for (let frame = 0; frame < FRAMES; ++frame) for (const update of crowd) update(1 / 60);
  const {user, system} = process.cpuUsage(start);
  return (user + system) / (FRAMES * CHARACTERS);
}

async function main(names) {
  let logs = 0;
  for (const name of names) {
    const crowds = [await theirs(name), await ours(name)],
      rounds = Array.from({length: ROUNDS}, () => crowds.map(microseconds));
    const [mixer, runtime] = [0, 1].map((side) => Math.min(...rounds.map((round) => round[side])));
    logs += Math.log(mixer / runtime);
    process.stdout.write(`${name}: ${mixer.toFixed(1)} µs a character against our ${runtime.toFixed(1)}\n`);
  }
  process.stdout.write(`${Math.exp(logs / names.length).toFixed(1)} times as fast, as a geometric mean\n`);
}

main(process.argv.slice(2));
