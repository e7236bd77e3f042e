#pragma once

#include <string>
#include <vector>

#include "formats/base/math.h"
#include "formats/runtime/src/play/layout.h"

namespace rigbake {

class FileWriter;

struct ClipEvent {
    std::string name;
    double seconds = 0;
};

/// What one clip carries besides its poses.
struct BakedMotion {
    uint32_t flags = 0;  ///< `kMotionLoops` and the others.
    double seam_metres = 0;
    uint32_t root_joint = RBK_NONE;
    Vec3 pivot;
    std::vector<rbk::layout::RootKey> root_keys;
    uint32_t base_clip = RBK_NONE;
    double base_seconds = 0;
    std::vector<ClipEvent> events, markers;  ///< Each in order of time.
};

struct BakedMask {
    std::string name;
    std::vector<float> weights;
};

/// A record whose `name` the writer fills in.
template <class Record>
struct NamedRecord {
    std::string name;
    Record record;
};

struct BakedTree {
    std::string name;
    std::vector<NamedRecord<rbk::layout::ParameterRecord>> parameters;
    std::vector<NamedRecord<rbk::layout::LayerRecord>> layers;
    std::vector<NamedRecord<rbk::layout::StateRecord>> states;
    std::vector<rbk::layout::NodeRecord> nodes;
    std::vector<rbk::layout::InputRecord> inputs;
    std::vector<rbk::layout::TransitionRecord> transitions;
    std::vector<rbk::layout::ConditionRecord> conditions;
    std::vector<std::string> library_clips;
    std::vector<rbk::layout::GaitRecord> gaits;  ///< One for each input, or none.
};

struct BakedPlay {
    std::vector<BakedMotion> motions;  ///< One for each clip, or none.
    std::vector<BakedMask> masks;
    std::vector<BakedTree> trees;
};

/// Writes nothing for what is not used.
void write_play(const BakedPlay& baked, FileWriter& file);

}  // namespace rigbake
