// What the tests use to work the page's controls and read its state. It runs in the page.
window.probed = window.preview.then(({viewer, stage}) => {
  const {playback, shown, camera} = viewer;
  const start = {shown: {...shown}, camera: {...camera}, tracked: viewer.tracked, playback: {...playback}};
  const control = (label) => document.querySelector(`[aria-label="${label}"]`);
  const text = (selector) => document.querySelector(selector).textContent;
  const texts = (selector) => [...document.querySelectorAll(selector)].map((each) => each.textContent);
  // Drawing is slow without a GPU, so it happens only where a test looks at the picture.
  stage.redraw = () => {};

  /** Brings the pose and the controls up to date, as a frame does. */
  function update() {
    viewer.pose();
    stage.drawn();
  }

  function click(name) {
    const named = (button) => (button.querySelector('.name') || button).textContent === name;
    (control(name) || [...document.querySelectorAll('button')].find(named)).click();
    update();
  }

  function set(label, value) {
    const input = control(label), isMenu = input.matches('select');
    input.value = isMenu ? [...input.options].find((option) => option.text === value).value : value;
    input.dispatchEvent(new Event(isMenu ? 'change' : 'input'));
    update();
  }

  function advance(seconds) {
    stage.announce(viewer.advance(seconds));
    update();
  }

  /** Model matrices by columns, as `rigbake sample` prints them. */
  const matrices = () => viewer.asset.joints.map((_, joint) => {
    const rows = playback.pose.matrix(joint);
    return [...rows.keys()].map((i) => rows[4 * (i % 3) + Math.floor(i / 3)]);
  });

  /** The opaque pixels of a frame, which leaves out the ground, as [x, y, red, green, blue] from the top left. */
  function picture(changes = {}) {
    stage.fit();
    stage.renderer.draw({...viewer.compose(), ...changes});
    const {gl} = stage.renderer, {width, height} = stage.canvas;
    const bytes = new Uint8Array(4 * width * height), pixels = [];
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
    if (gl.getError() !== gl.NO_ERROR) throw new Error('WebGL reports an error');
    for (let i = 0; i < width * height; ++i) {
      if (bytes[4 * i + 3] < 140) continue;
      pixels.push([i % width, height - 1 - Math.floor(i / width), ...bytes.subarray(4 * i, 4 * i + 3)]);
    }
    return pixels;
  }

  function onScreen(point) {
    const [x, y] = camera.project(point);
    return [x * stage.canvas.width - 0.5, y * stage.canvas.height - 0.5];
  }

  /** Left, top, right and bottom. */
  const extent = (points) => [Math.min, Math.max].flatMap((pick) =>
    [0, 1].map((axis) => points.reduce((best, point) => pick(best, point[axis]), points[0][axis])));

  /** How many of the pixels `after` are not among those `before`. */
  function changed(before, after) {
    const known = new Set(before.map(String));
    return after.filter((pixel) => !known.has(String(pixel))).length;
  }

  function reset() {
    const {clip, replay, path, speed, wrap, fadeSeconds, rootMotion} = start.playback;
    Object.assign(shown, start.shown).hiddenParts.clear();
    Object.assign(camera, start.camera);
    Object.assign(viewer, {tracked: start.tracked, pathSeconds: 0, walkedMetres: 0});
    Object.assign(playback, {paused: true, speed, wrap, fadeSeconds, rootMotion}).heldMorphs.clear();
    playback.choose({clip, replay, path});
    document.getElementById('happenings').replaceChildren();
    update();
  }

  Object.assign(window, {
    viewer, stage, playback, shown, camera, control, text, texts, update, click, set, advance, matrices, picture,
    onScreen, extent, changed, reset,
  });
});
