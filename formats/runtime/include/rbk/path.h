#ifndef RBK_PATH_H
#define RBK_PATH_H

#include "core.h"

#endif
