#pragma once

#include "bake/rig/reference.h"
#include "bake/rig/settings.h"

namespace rigbake {

/// A time from the start of a clip, as it was typed.
struct ClipTime {
    double value = 0;
    bool in_seconds = false;  ///< Otherwise in frames.
};

struct ClipRange {
    ClipTime first;
    std::optional<ClipTime> last;  ///< Nothing for the clip's end.
};

/// Which clips go into the asset. Cuts come first, then new names, then the two lists.
struct ClipSelection {
    struct Cut {
        std::string name;
        std::string source;  ///< Empty if the cut names no clip.
        ClipRange range;
    };

    std::vector<Cut> cuts;
    std::vector<NamePair> renames;
    std::vector<std::string> only, skip;
};

struct TypedEvent {
    NameRef ref;
    ClipTime time;
};

struct RootAxes {
    bool travel[3] = {false, false, false};
    bool yaw = false;

    bool any() const { return travel[0] || travel[1] || travel[2] || yaw; }
};

/// These can differ from clip to clip.
struct MotionSettings {
    std::optional<ClipRange> cut;  ///< Given only under `per_clip`.
    bool trim_start = false;
    std::optional<ClipRange> find_loop;
    bool mirror = false;
    bool reverse = false;
    double speed = 1;
    bool face_forward = false;
    bool on_ground = false;
    bool lock_feet = false;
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
    std::vector<TypedEvent> events, markers;
    bool foot_markers = false;
    std::vector<NameRef> feet;
};

void describe(Fields& fields, ClipSelection& settings);
void describe(Fields& fields, MotionSettings& settings);
void describe_range(Fields& fields, const char* key, std::optional<ClipRange>& range, const char* help);

}  // namespace rigbake
