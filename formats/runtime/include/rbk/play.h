/* Playing clips as a game does. docs/playback.md is the guide. */
#ifndef RBK_PLAY_H
#define RBK_PLAY_H

#include "blend.h"
#include "mixer.h"
#include "motion.h"
#include "tree.h"

#endif
