// The C API's constants. `WRAP.pingPong` is RBK_WRAP_PING_PONG, and so on; a test holds them to the headers.

export const NONE = 0xFFFFFFFF;
export const MAX = {palette: 256};
export const ERROR = {notFound: 6, packed: 9};
export const OPEN = {checksum: 1};
export const WRAP = {clamp: 0, loop: 1, pingPong: 2};
export const EASE = {smooth: 0};

export const TOPOLOGY = {triangles: 0, lines: 1, points: 2};
export const FORMAT = {float32: 1, unorm8: 2, snorm8: 3, uint8: 4, unorm16: 5, snorm16: 6};
/** These have no prefix in C. Each is also its attribute's location. */
export const SEMANTIC = {position: 0, normal: 1, tangent: 2, joints: 3, weights: 4, colour: 5, uv: 6};
export const ADDRESS = {repeat: 0, clamp: 1, mirror: 2};
export const ALPHA = {opaque: 0, mask: 1, blend: 2};
export const WINDING = {clockwise: 1};
export const TEXELS = {bc1: 131, bc3: 137, bc4: 139, bc5: 141, astc4: 157, astc6: 165, astc8: 171};
export const MATERIAL = {doubleSided: 1, unlit: 2};

export const CURVE = {yfov: 1};

export const PATH_BY = {distance: 0, time: 1};
export const POLYLINE_BY = {flatness: 2};

export const PHYSICS = {body: 0, collider: 1, constraint: 2, layer: 5};
export const BODY_TYPE = {static: 0, kinematic: 1, dynamic: 2};
export const BODY = {trigger: 1, ragdoll: 2};
export const SHAPE = {box: 0, sphere: 1, capsule: 2, cylinder: 3, plane: 4};
export const CONSTRAINT_TYPE = {hinge: 1, spring: 2, cone: 3};

/** @param {string} tag @returns {number} As RBK_KIND. */
export const kind = (tag) => [...tag].reduceRight((value, letter) => value * 256 + letter.charCodeAt(0), 0);
