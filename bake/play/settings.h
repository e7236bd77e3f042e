#pragma once

#include "bake/play/tree_settings.h"

namespace rigbake {

/// A name with a number: an event and its time, or a joint and its weight in a mask.
struct NamedNumber {
    NameRef ref;
    double number = 0;
};

struct RootAxes {
    bool travel[3] = {false, false, false};
    bool yaw = false;

    bool any() const { return travel[0] || travel[1] || travel[2] || yaw; }
};

/// These can differ from clip to clip.
struct MotionSettings {
    bool trim_start = false;
    bool loop = false;
    bool close_loop = false;
    RootAxes root_motion;
    NameRef root_joint;
    bool root_steady = false;
    bool root_centre = false;
    bool in_place = false;
    bool additive = false;
    NameRef additive_base;
    double additive_seconds = 0;
    std::vector<NamedNumber> events, markers;
    bool foot_markers = false;
    std::vector<NameRef> feet;
};

struct MaskSettings {
    std::string name;
    std::vector<NamedNumber> joints;
};

/// For the whole asset.
struct PlaySettings {
    std::vector<MaskSettings> masks;
    std::vector<TreeSettings> trees;
};

void describe(Fields& fields, MotionSettings& settings);

void describe(Fields& fields, PlaySettings& settings);

}  // namespace rigbake
