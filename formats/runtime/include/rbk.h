/* The rigbake runtime: plays a .rbk file in place. It allocates nothing and has no global state.
 * Start with rbk_open in rbk/core.h, whose first comment gives the conventions of every call. */
#ifndef RBK_H
#define RBK_H

#include "rbk/batch.h"
#include "rbk/clip.h"
#include "rbk/core.h"
#include "rbk/crowd.h"
#include "rbk/ik.h"
#include "rbk/library.h"
#include "rbk/matrix.h"
#include "rbk/mesh.h"
#include "rbk/pack.h"
#include "rbk/path.h"
#include "rbk/physics.h"
#include "rbk/play.h"
#include "rbk/scene.h"
#include "rbk/texture.h"

#endif
