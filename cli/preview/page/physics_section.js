// The right panel's part for physics: what to draw, and the facts of one body.
import {BODY, BODY_TYPE} from '../../../formats/runtime/js/src/constants.js';
import {element, section} from './widgets.js';
import {formatLength, formatMass} from './words.js';

const TYPE_NAMES = {[BODY_TYPE.static]: 'Static', [BODY_TYPE.kinematic]: 'Kinematic', [BODY_TYPE.dynamic]: 'Dynamic'};
/** In the order of rbk_shape. */
const SHAPE_NAMES = ['box', 'sphere', 'capsule', 'cylinder', 'plane', 'hull', 'mesh'];

/** @param {import('./physics.js').Physics} physics @param {number} index @returns {string} A fact a line. */
function bodyFacts({bodies, colliders, layerNames}, index) {
  const {type, flags, mass, layer, firstCollider, colliderCount} = bodies[index];
  const own = colliders.slice(firstCollider, firstCollider + colliderCount).map(({info}) => info);
  const shapes = SHAPE_NAMES.flatMap((name, shape) => {
    const count = own.filter((collider) => collider.shape === shape).length;
    return count === 0 ? [] : [count === 1 ? name : `${count} × ${name}`];
  });
  const uncovered = own.reduce((most, collider) => Math.max(most, collider.uncovered), 0);
  const bulge = own.reduce((most, collider) => Math.max(most, collider.bulge), 0);
  const weight = type === BODY_TYPE.dynamic ? `, ${formatMass(mass)}` : '';
  return [
    `${TYPE_NAMES[type]}${flags & BODY.trigger ? ' trigger' : weight}`,
    `Colliders: ${shapes.join(', ') || 'none'}`,
    uncovered > 0 && `The mesh sticks out by ${formatLength(uncovered)}`,
    bulge > 0 && `It stands off by ${formatLength(bulge)}`,
    `Layer: ${layerNames[layer]}`,
  ].filter(Boolean).join('\n');
}

/**
 * @param {import('./widgets.js').Widgets} widgets
 * @param {import('./viewer.js').Viewer} viewer
 * @param {import('./physics.js').Physics} physics
 */
export function physicsSection(widgets, viewer, physics) {
  const {shown} = viewer;
  const facts = widgets.readout(() => (shown.body < 0 ? '' : bodyFacts(physics, shown.body)));
  return section('Physics',
    widgets.toggle('Colliders', () => shown.colliders, (on) => (shown.colliders = on)),
    physics.constraints.length > 0 &&
      widgets.toggle('Constraints', () => shown.constraints, (on) => (shown.constraints = on)),
    widgets.menu('Follow body', physics.bodyNames.map((name, i) => [i, name]), (body) => {
      shown.body = body;
      viewer.frame();
    }),
    widgets.when(() => shown.body >= 0, element('div', {id: 'body-facts'}, facts)));
}
