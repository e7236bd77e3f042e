// The npm package in Node, against the native runtime. check_package.py runs it where the tarball is installed.
import assert from 'node:assert/strict';
import {execFileSync} from 'node:child_process';
import {readFileSync, writeFileSync} from 'node:fs';
import {test} from 'node:test';

import {Asset, Character, loadRuntime} from 'rigbake';
import {RBKLoader} from 'rigbake/three';
import * as THREE from 'three';

const rigbake = (...words) =>
  JSON.parse(execFileSync(process.env.RIGBAKE, [...words, '--json'], {maxBuffer: 1 << 28, stdio: 'pipe'}));
const load = (name) => new RBKLoader().loadAsync(name);
const placeOf = (object) => object.getWorldPosition(new THREE.Vector3());
const LEGS = ['l', 'r'].map((side) => [`thigh_${side}`, `shin_${side}`, `foot_${side}`]);

function assertNear(found, expected, tolerance) {
  assert.equal(found.length, expected.length);
  const worst = found.reduce((most, value, i) => Math.max(most, Math.abs(value - expected[i])), 0);
  assert.ok(worst <= tolerance, `${worst} apart: ${found.slice(0, 6)} and ${expected.slice(0, 6)}`);
}

/** As three.js morphs and skins them, in the character's space. */
function verticesOf({object}) {
  const numbers = [], point = new THREE.Vector3();
  object.traverse((mesh) => {
    for (let i = 0; mesh.isMesh && i < mesh.geometry.attributes.position.count; ++i) {
      numbers.push(...mesh.getVertexPosition(i, point).applyMatrix4(mesh.matrix));
    }
  });
  return numbers;
}

const nativeVertices = (...words) => rigbake('sample', ...words, '--vertices').vertices[0].flat();

test('a tree plays as it does natively, with events, root motion and a socket', async () => {
  const native = rigbake('sample', 'hero.rbk', '--tree', 'locomotion', '--set', 'speed=1.5', '--step', '0.125',
    '--times', '2', '--vertices');
  const asset = await load('hero.rbk'), hero = asset.instantiate({tree: 'locomotion'}), sword = new THREE.Object3D();
  let steps = 0;
  new THREE.Scene().add(hero.object);
  hero.set('speed', 1.5);
  hero.on('foot_l', () => ++steps);
  hero.socket('hand_r').add(sword);
  for (let i = 0; i < 16; ++i) hero.update(0.125);

  assertNear(verticesOf(hero), native.vertices[0].flat(), 1e-5);
  assert.ok(steps > 0);
  assert.equal(steps, native.events.filter(({name}) => name === 'foot_l').length);
  assertNear([...hero.object.position], native.root_motion[0].translation, 1e-5);
  assertNear([...placeOf(sword).sub(hero.object.position)], native.world[0][asset.joints.indexOf('hand_r')].slice(9),
    1e-5);
  assert.equal(hero.state(), 'moving');
  hero.dispose();
  assert.equal(hero.object.parent, null);
});

test('a packed file, a library and a part give the native vertices', async () => {
  const moment = ['--clip', 'wave', '--times', '0.7'];
  const whole = nativeVertices('packed.rbk', ...moment);
  const bound = nativeVertices('body.rbk', '--library', 'clips.rbk', ...moment);
  const [packed, body, clips] = await Promise.all(['packed.rbk', 'body.rbk', 'clips.rbk'].map(load));
  const dressed = clips.instantiate(), part = dressed.wear(body);
  const cases = [[packed.instantiate(), whole], [body.instantiate({libraries: [clips]}), bound], [dressed, bound]];
  for (const [hero, expected] of cases) {
    hero.play('wave');
    hero.update(0.7);
    assertNear(verticesOf(hero), expected, 1e-5);
  }
  part.dispose();
  assert.deepEqual(verticesOf(dressed), []);
});

test('a fade is half-way at half its time, and a held morph stays', async () => {
  const asset = await load('hero.rbk'),
    [fading, idle, run] = [0, 1, 2].map(() => asset.instantiate({rootMotion: false}));
  fading.play('idle');
  fading.play('run', {fade: 1});
  idle.play('idle');
  run.play('run');
  fading.morph('blink', 0.75);
  const [mixed, from, to] = [fading, idle, run].map((hero) => (hero.update(0.5), placeOf(hero.socket('hips'))));
  assertNear([...mixed], [...from.lerp(to, 0.5)], 1e-5);
  assert.equal(fading.morphWeights()[asset.morphs.indexOf('blink')], 0.75);
});

test('instances share geometry, levels are coarser, and bounds hold every vertex', async () => {
  const asset = await load('hero.rbk'), [near, far] = [0, 1].map(() => asset.instantiate({rootMotion: false}));
  const [mine, theirs] = [near, far].map(({object}) => object.children[0]), camera = new THREE.PerspectiveCamera();
  assert.equal(mine.geometry, theirs.geometry);
  far.object.position.z = -500;
  far.object.updateMatrixWorld();
  [near, far].forEach((hero) => hero.fitLevel(camera));
  assert.deepEqual([near.level, far.level], [0, 1]);
  assert.ok(theirs.geometry.index.count < mine.geometry.index.count);
  near.play('run');
  near.update(0.3);
  const box = new THREE.Box3().setFromObject(near.object), exact = new THREE.Box3().setFromArray(verticesOf(near));
  assert.ok(box.containsBox(exact) && box.max.y < exact.max.y + 0.5);
});

test('IK reaches, aims and plants feet in the world', async () => {
  const hero = (await load('hero.rbk')).instantiate(), [ankle, other] = LEGS.map((leg) => hero.socket(leg[2]));
  hero.object.position.set(5, 0, 2);
  hero.object.rotateY(1);
  const rest = placeOf(ankle), target = rest.clone().add(new THREE.Vector3(0.05, 0.2, 0.1)),
    eye = new THREE.Vector3(6, 1, 4);
  const solvers = [hero.reach(LEGS[0], target), hero.aim('head', eye)];
  hero.update(0);
  assertNear([...placeOf(ankle)], [...target], 1e-4);
  const head = hero.socket('head');
  assertNear([...head.getWorldDirection(new THREE.Vector3())], [...eye.sub(placeOf(head)).normalize()], 1e-4);

  solvers.forEach((solver) => (solver.weight = 0));
  hero.plantFeet('hips', LEGS, (point) => (point.y = point.x > 5 ? 0.1 : -0.1));
  hero.update(0);
  assertNear([placeOf(ankle).y, placeOf(other).y], [rest.y + 0.1, rest.y - 0.1], 2e-3);
});

test('a path is a THREE.Curve', async () => {
  const curve = (await load('hero.rbk')).path('patrol');
  const native = rigbake('sample', 'hero.rbk', '--path', 'patrol', '--distances', String(curve.getLength() / 4));
  assert.ok(curve instanceof THREE.Curve);
  assertNear([...curve.getPointAt(0.25)], native.positions[0], 1e-9);
  assertNear([...curve.getTangentAt(0.25)], [...curve.getPoint(0.2501).sub(curve.getPoint(0.2499)).normalize()], 1e-2);
});

test('disposing returns all memory, in any order', async () => {
  const {heap} = await loadRuntime(), before = heap.bytesInUse;
  let top = 0;
  for (let round = 0; round < 3; ++round) {
    const [body, clips] = [await load('body.rbk'), await load('packed.rbk')];
    const hero = body.instantiate({libraries: [clips], tree: 'locomotion'});
    hero.wear(clips);
    hero.reach(LEGS[0], new THREE.Vector3());
    assert.throws(() => body.instantiate({libraries: [clips], tree: 'walking'}), /no tree 'walking'.*'locomotion'/);
    for (const each of round === 1 ? [hero, body, clips] : [clips, body]) each.dispose();
    if (round !== 1) hero.update(0.1);
    hero.dispose();
    assert.throws(() => hero.update(0.1), /disposed/);
    assert.equal(heap.bytesInUse, before);
    assert.equal(heap.top, top = top || heap.top);
  }
});

test('update makes no garbage', async () => {
  const hero = (await load('hero.rbk')).instantiate({tree: 'locomotion'}), UPDATES = 2000;
  hero.set('speed', 1.5);
  const run = () => {
    const before = process.memoryUsage().heapUsed;
    for (let i = 0; i < UPDATES; ++i) hero.update(1 / 60);
    return process.memoryUsage().heapUsed - before;
  };
  // Until it is compiled, V8 boxes numbers. A collection in between would give a negative figure.
  const grown = Array.from({length: 40}, run).slice(20).filter((bytes) => bytes >= 0);
  assert.ok(Math.min(...grown) < 4 * UPDATES, String(grown));
});

test('a damaged file is rejected by name, and leaves nothing behind', async () => {
  const runtime = await loadRuntime(), before = runtime.heap.bytesInUse;
  for (const name of ['hero.rbk', 'packed.rbk']) {
    const bytes = readFileSync(name);
    writeFileSync('short.rbk', bytes.subarray(0, 999));
    bytes[bytes.length >> 1] ^= 1;
    writeFileSync('changed.rbk', bytes);
    await assert.rejects(load('short.rbk'), /short\.rbk: .*damaged/);
    await assert.rejects(load('changed.rbk'), /changed\.rbk: .*damaged/);
  }
  await assert.rejects(load('package.json'), /package\.json: not an/);
  await assert.rejects(load('absent.rbk'), /absent\.rbk/);
  assert.equal(runtime.heap.bytesInUse, before);
});

test('the core plays with no engine', async () => {
  const hero = new Character(new Asset(await loadRuntime(), readFileSync('hero.rbk')));
  hero.play('wave', {time: 0.5, speed: 2});
  hero.update(0.125);
  const rows = hero.matrices(), {world} = rigbake('sample', 'hero.rbk', '--clip', 'wave', '--times', '0.75');
  const byColumns = (joint) => world[0][joint].map((_, i) => rows[12 * joint + 4 * (i % 3) + Math.floor(i / 3)]);
  assertNear(world[0].flatMap((_, joint) => byColumns(joint)), world[0].flat(), 0);
});
