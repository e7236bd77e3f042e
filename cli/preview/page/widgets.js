// The controls. Each reads its value through a function, so that none can fall out of step with the scene.
// Names from the asset enter the page only as text nodes and attribute values.

/** @typedef {Node | string | false | null} Child False and null are left out. */

/** @param {Child[]} children */
export const present = (children) => children.flatMap((child) => (child ? [child] : []));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
export function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...present(children));
  return made;
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} text Cut short where it does not fit. */
export const nameOf = (text) => element('span', {class: 'name', title: text}, text);
/** @param {string} title @param {Child[]} children */
export const section = (title, ...children) => element('section', {}, element('h2', {}, title), ...children);

/** @param {HTMLElement} target @param {string} text */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

export class Widgets {
  /** @param {() => void} changed Called after each edit. */
  constructor(changed) {
    this.changed = changed;
    /** @type {(() => void)[]} */
    this.updates = [];
  }

  refresh() {
    for (const update of this.updates) update();
  }

  /** @param {HTMLElement} target @param {string} type @param {() => void} act */
  on(target, type, act) {
    target.addEventListener(type, () => {
      act();
      this.changed();
    });
  }

  /** @param {() => boolean} isShown @param {HTMLElement} target */
  when(isShown, target) {
    this.updates.push(() => target.toggleAttribute('hidden', !isShown()));
    return target;
  }

  /** @param {() => string} text */
  readout(text) {
    const output = element('output', {'aria-live': 'off', class: 'name'});
    this.updates.push(() => setText(output, text()));
    return output;
  }

  /** @param {string} label @param {() => void} act */
  action(label, act) {
    const button = element('button', {type: 'button', class: 'action name'}, label);
    this.on(button, 'click', act);
    return button;
  }

  /** @param {Child[]} children @param {() => boolean} isChosen @param {() => void} choose */
  choice(children, isChosen, choose) {
    const button = element('button', {type: 'button'}, ...children);
    this.on(button, 'click', choose);
    this.updates.push(() => button.setAttribute('aria-pressed', String(isChosen())));
    return button;
  }

  /** @param {string} label @param {string[]} names @param {() => number} get @param {(index: number) => void} set */
  segments(label, names, get, set) {
    return element('div', {class: 'segments', role: 'group', 'aria-label': label},
      ...names.map((name, i) => this.choice([name], () => get() === i, () => set(i))));
  }

  /** @param {string} label @param {() => boolean} get @param {(value: boolean) => void} set */
  toggle(label, get, set) {
    const input = element('input', {type: 'checkbox', role: 'switch', class: 'switch', 'aria-label': label});
    this.on(input, 'change', () => set(input.checked));
    this.updates.push(() => (input.checked = get()));
    return element('label', {class: 'row'}, nameOf(label), input);
  }

  /**
   * A list whose first entry, "None", is -1.
   * @param {string} label @param {[number, string][]} entries @param {(index: number) => void} set
   */
  menu(label, entries, set) {
    const select = element('select', {'aria-label': label}, element('option', {value: -1}, 'None'));
    for (const [value, name] of entries) select.append(element('option', {value}, name));
    this.on(select, 'change', () => set(Number(select.value)));
    return element('label', {class: 'row menu'}, nameOf(label), select);
  }

  /**
   * @param {string} label
   * @param {{min: number, max: number, step?: number, text?: (value: number) => string}} range
   * @param {() => number} get
   * @param {(value: number) => void} set
   */
  slider(label, {min, max, step, text = (value) => value.toFixed(2).replace('-0.00', '0.00')}, get, set) {
    const input = element('input', {type: 'range', min, max, step: step || 'any', 'aria-label': label});
    this.on(input, 'input', () => set(input.valueAsNumber));
    this.updates.push(() => {
      input.value = String(get());
      input.style.setProperty('--filled', `${100 * (get() - min) / (max - min)}%`);
    });
    const heading = element('div', {class: 'row'}, nameOf(label), this.readout(() => text(get())));
    return element('div', {class: 'slider'}, heading, input);
  }
}
