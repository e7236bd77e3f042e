// The canvas and the text over it. It draws only when something has changed or is moving.
import {steer} from './camera.js';
import {Renderer} from './renderer.js';
import {byId, element} from './widgets.js';

/** A longer gap between frames, as in a hidden tab, is not caught up on. */
const LONGEST_STEP_SECONDS = 0.25;
const EVENT_SHOWN_MS = 1600, MOST_EVENTS_SHOWN = 5;

/** @param {string} text */
export function showNotice(text) {
  byId('notice').textContent = text;
  byId('notice').hidden = false;
}

export class Stage {
  /**
   * @param {import('./viewer.js').Viewer} viewer
   * @param {Record<string, string>} shaders
   * @param {(ImageBitmap | null)[]} images
   * @param {() => void} drawn Called after each frame.
   */
  constructor(viewer, shaders, images, drawn) {
    this.viewer = viewer;
    this.drawn = drawn;
    this.canvas = /** @type {HTMLCanvasElement} */ (byId('view'));
    this.isWaiting = false;
    /** @type {number | null} When the last frame was drawn, if the scene was moving then. */
    this.lastMs = null;
    const gl = this.canvas.getContext('webgl2');
    if (!gl) showNotice('This browser has no WebGL 2, so the asset cannot be drawn. Turn on hardware acceleration.');
    const createRenderer = () => gl && new Renderer(gl, viewer.asset, shaders, images);
    this.renderer = createRenderer();
    this.canvas.addEventListener('webglcontextlost', (event) => {
      event.preventDefault();
      this.renderer = null;
    });
    this.canvas.addEventListener('webglcontextrestored', () => {
      this.renderer = createRenderer();
      this.redraw();
    });
    steer(viewer.camera, this.canvas, () => this.redraw());
    new ResizeObserver(() => this.redraw()).observe(this.canvas);
  }

  /** Asks for a frame. */
  redraw() {
    if (this.isWaiting) return;
    this.isWaiting = true;
    requestAnimationFrame((ms) => {
      this.isWaiting = false;
      if (this.lastMs !== null && !this.viewer.playback.paused) {
        this.announce(this.viewer.advance(Math.max(0, Math.min((ms - this.lastMs) / 1000, LONGEST_STEP_SECONDS))));
      }
      this.draw();
      this.lastMs = this.viewer.isMoving() ? ms : null;
      if (this.lastMs !== null) this.redraw();
    });
  }

  fit() {
    const {canvas} = this, ratio = Math.min(devicePixelRatio, 2);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) => Math.round(size * ratio) || 1);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, {width, height});
    this.viewer.camera.aspect = width / height;
  }

  draw() {
    this.fit();
    const frame = this.viewer.compose();
    if (this.renderer) this.renderer.draw(frame);
    byId('labels').replaceChildren(...frame.sketch.labels.flatMap(({text, position}) => {
      const place = frame.camera.project(position);
      return place ? [element('span', {style: `left: ${100 * place[0]}%; top: ${100 * place[1]}%`}, text)] : [];
    }));
    byId('legend').hidden = frame.shown.joint < 0;
    this.drawn();
  }

  /** @param {string[]} events */
  announce(events) {
    const list = byId('happenings');
    for (const name of events.slice(-MOST_EVENTS_SHOWN)) {
      const item = list.appendChild(element('li', {}, name));
      setTimeout(() => item.remove(), EVENT_SHOWN_MS);
    }
    while (list.children.length > MOST_EVENTS_SHOWN) list.children[0].remove();
  }
}
