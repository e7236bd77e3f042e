#ifndef RBK_MESH_H
#define RBK_MESH_H

#include "core.h"

#endif
