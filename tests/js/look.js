// Draws one character of the sample page alone, straight on, and reads the picture back. It runs in the page.
window.look = ({asset, camera, draw, renderer, scene, walkers}) => {
  renderer.setAnimationLoop(null);
  draw(0.1);
  const SIDE = 300, hero = asset.instantiate(), gl = renderer.getContext(), pixels = new Uint8Array(4 * SIDE * SIDE);
  for (const walker of walkers) walker.hero.dispose();
  scene.children.find(({isMesh}) => isMesh).visible = false;
  scene.background.set(0xff00ff);
  scene.add(hero.object);
  hero.play('wave');
  hero.update(0.7);
  camera.position.set(0, 1, 10);
  camera.lookAt(0, 1, 0);
  camera.projectionMatrix.makeOrthographic(-1.5, 1.5, 1.5, -1.5, 1, 20);
  renderer.setSize(SIDE, SIDE);
  renderer.render(scene, camera);
  gl.readPixels(0, 0, SIDE, SIDE, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  const colours = [...new Uint32Array(pixels.buffer)];
  const covered = colours.flatMap((colour, i) =>
    (colour === colours[0] ? [] : [[(i % SIDE + 0.5) / 100 - 1.5, (Math.floor(i / SIDE) + 0.5) / 100 - 0.5]]));
  const box = [Math.min, Math.max]
    .flatMap((pick) => [0, 1].map((axis) => pick(...covered.map((point) => point[axis]))));
  return {box, colours: new Set(colours).size, warnings: asset.warnings};
};
