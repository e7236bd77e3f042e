#ifndef RBK_PHYSICS_H
#define RBK_PHYSICS_H

#include "core.h"

#endif
