// A crowd that walks round a path, each at the pace of its own steps. docs/three.md says how to run it.
import {RBKLoader} from 'rigbake/three';
import * as THREE from 'three';

const WALKERS = 24;

function createStage() {
  const renderer = new THREE.WebGLRenderer({antialias: true}), scene = new THREE.Scene();
  renderer.setSize(innerWidth, innerHeight);
  renderer.shadowMap.enabled = true;
  document.body.append(renderer.domElement);
  const sun = new THREE.DirectionalLight(0xffffff, 2.2);
  sun.position.set(4, 9, 5);
  sun.castShadow = true;
  const ground = new THREE.Mesh(new THREE.CircleGeometry(40).rotateX(-Math.PI / 2),
    new THREE.MeshStandardMaterial({color: 0xdde2eb}));
  ground.receiveShadow = true;
  scene.add(sun, ground, new THREE.HemisphereLight(0xffffff, 0x99a0b0, 1.6));
  scene.background = new THREE.Color(0xf7f8fb);
  return {renderer, scene};
}

async function start() {
  const {renderer, scene} = createStage(), asset = await new RBKLoader().loadAsync('hero.rbk');
  const path = asset.path('patrol'), bounds = new THREE.Box3().setFromPoints(path.getPoints(50));
  const camera = new THREE.PerspectiveCamera(35, innerWidth / innerHeight),
    middle = bounds.getCenter(new THREE.Vector3());
  camera.position.set(0.3, 0.55, 1).multiplyScalar(1.3 * bounds.min.distanceTo(bounds.max)).add(middle);
  camera.lookAt(middle);

  const walkers = Array.from({length: WALKERS}, (_, i) => {
    const hero = asset.instantiate({tree: 'locomotion', rootMotion: false});
    hero.set('speed', 0.8);
    hero.update(i * 0.37);
    scene.add(hero.object);
    return {hero, metres: path.getLength() * i / WALKERS};
  });
  /** @param {number} seconds */
  const draw = (seconds) => {
    for (const walker of walkers) {
      walker.hero.update(seconds);
      path.place(walker.hero.object, walker.metres += walker.hero.motion[2]);
      walker.hero.fitLevel(camera);
    }
    renderer.render(scene, camera);
  };
  let last = performance.now();
  renderer.setAnimationLoop(() => {
    const now = performance.now();
    draw(Math.min(now - last, 100) / 1000);
    last = now;
  });
  return {asset, camera, draw, renderer, scene, walkers};
}

// For the browser's console.
Object.assign(window, {crowd: start()});
