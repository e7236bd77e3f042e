#ifndef RBK_PLAY_H
#define RBK_PLAY_H

#include "core.h"

#endif
