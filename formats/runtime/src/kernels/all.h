// Every kernel. Included inside each back end's namespace, so these files have no include guards and include no
// header from outside this folder: what they need comes in through declarations.h.

// clang-format off
#include "../simd/derived.h"
#include "pose_math.h"
#include "clip_targets.h"
#include "clip_rows.h"
#include "clip_rotations.h"
#include "clip_tracks.h"
#include "model.h"
#include "batch.h"
#include "blend.h"
#include "skin.h"
// clang-format on
