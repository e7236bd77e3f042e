// The pose and morph weights of a fader.
#pragma once

#include "fader.h"

namespace rbk::detail {

rbk_status check_buffers(const rbk_private& character, const rbk_pose_buffers& pose);
void write_rest(const rbk_private& character, const rbk_pose_buffers& pose);
/// Lays the fader's pose over `pose`, as rbk_mixer_layer describes.
void lay_fader(const Fader& fader, const Desk& desk, float weight, const float* mask, const rbk_pose_buffers& pose);
/// Adds an outgoing voice, as it is now and at its share, to the held sums.
void hold_voice(Fader& fader, const Desk& desk, uint32_t voice);

}  // namespace rbk::detail
