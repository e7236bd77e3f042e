#pragma once

#include "bake/rig/reference.h"
#include "bake/rig/settings.h"

namespace rigbake {

/// Which clips go into the asset. Cuts come first, then new names, then the two lists.
struct ClipSelection {
    struct Bound {
        double value = 0;
        bool in_seconds = false;  ///< Otherwise in frames from the clip's start.
    };
    struct Cut {
        std::string name, source;
        Bound first, last;
    };

    std::vector<Cut> cuts;
    std::vector<NamePair> renames;
    std::vector<std::string> only, skip;
};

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

void describe(Fields& fields, ClipSelection& settings);
void describe(Fields& fields, MotionSettings& settings);

}  // namespace rigbake
