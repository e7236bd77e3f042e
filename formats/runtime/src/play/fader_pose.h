// The pose and morph weights of a fader.
#pragma once

#include "fader.h"

namespace rbk::detail {

rbk_status check_buffers(const rbk_private& character, const rbk_pose_buffers& pose);
void write_rest(const rbk_private& character, const rbk_pose_buffers& pose);

/// As rbk_mixer_layer describes.
struct Laying {
    float weight;
    const float* mask;
    bool over_rest;  ///< The buffers hold nothing yet. The rest pose is written only if some of it will show.
};
void lay_fader(const Fader& fader, const Desk& desk, Laying how, const rbk_pose_buffers& pose);
/// Adds an outgoing voice, as it is now and at its share, to the held sums.
void hold_voice(Fader& fader, const Desk& desk, uint32_t voice);

}  // namespace rbk::detail
