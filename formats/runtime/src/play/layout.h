// Root motion, events, masks and trees as they lie in the file. docs/format/play.md describes every field.
#pragma once

#include "../../include/rbk/play.h"
#include "../layout.h"

namespace rbk::layout {

/// At most one in a file, and none if no clip has anything to put in it.
inline constexpr uint32_t kMotionTag = RBK_KIND('M', 'O', 'T', 'N');

/// A run of records in one of the chunk's arrays.
struct Run {
    uint32_t first;
    uint32_t count;
};

struct RootKey {
    double seconds;
    float travel[3];  ///< Of the pivot, from where it began.
    float yaw;        ///< About the pivot.
};
static_assert(sizeof(RootKey) == 24);

struct EventRecord {
    double seconds;
    uint32_t name;
    uint32_t reserved;
};
static_assert(sizeof(EventRecord) == 16);

inline constexpr uint32_t kMotionLoops = 1, kMotionClosed = 2, kMotionAdditive = 4;

struct MotionRecord {
    uint32_t clip;
    uint32_t flags;
    uint32_t root_joint;
    uint32_t base_clip;
    double base_seconds;
    float seam;
    float pivot[3];
    Run keys;
    Run events;
    Run markers;  ///< In the array of events, straight after this clip's.
};
static_assert(sizeof(MotionRecord) == 64);

struct MotionHeader {
    uint32_t header_size;
    ArrayRef clips;   ///< MotionRecord, ascending by clip
    ArrayRef keys;    ///< RootKey
    ArrayRef events;  ///< EventRecord
};
static_assert(sizeof(MotionHeader) == 40);

struct MaskHeader {
    uint32_t header_size;
    ArrayRef weights;  ///< float, packed, one a joint
};
static_assert(sizeof(MaskHeader) == 16);

// These let a player work in fixed arrays.
inline constexpr uint32_t kMaxParameters = 256;
inline constexpr uint32_t kMaxTreeLayers = 16;
inline constexpr uint32_t kMaxStateNodes = 128;
inline constexpr uint32_t kMaxStateClips = 64;
inline constexpr uint32_t kMaxBlendInputs = 32;
inline constexpr uint32_t kMaxLibraryClips = 0xFFFF;

struct ParameterRecord {
    uint32_t name;
    uint32_t trigger;
    float initial, low, high;
};
static_assert(sizeof(ParameterRecord) == 20);

/// A number that is fixed, or follows a parameter.
struct Control {
    uint32_t parameter;  ///< RBK_NONE for `value`.
    float value;
};

struct LayerRecord {
    uint32_t name;
    uint32_t mask;
    Control weight;
    Run states;
    Run transitions;
};
static_assert(sizeof(LayerRecord) == 32);

/// A state's clock is its phase, which counts markers passed, or laps if its clips have none.
struct StateRecord {
    double start_phase;
    uint32_t name;
    rbk_wrap wrap;
    Control speed;
    Run nodes;         ///< Inputs before the blends that use them; the last is the root. Empty for no pose.
    uint32_t markers;  ///< Markers in a lap; 0 if the phase counts laps.
    uint32_t reserved;
};
static_assert(sizeof(StateRecord) == 40);

enum NodeKind : uint32_t { kNodeFreeClip, kNodeSyncedClip, kNodeBlend1D, kNodeBlend2D, kNodeDirectional };

struct NodeRecord {
    uint32_t kind;
    uint32_t clip;
    float speed;
    uint32_t first_marker;  ///< The clip's marker that stands at phase 0.
    uint32_t parameters[2];
    Run inputs;
};
static_assert(sizeof(NodeRecord) == 32);

struct InputRecord {
    uint32_t node;  ///< Counted from the state's first.
    float at[2];    ///< In a directional blend, its stride: how far it goes along X and Z while the phase rises by 1.
};
static_assert(sizeof(InputRecord) == 12);

/// What a directional blend knows of an input. Those of one spoke stand together, the slowest first.
struct GaitRecord {
    uint32_t spoke;   ///< RBK_NONE for the input that stands still.
    float speed;      ///< At which it plays alone.
    float seconds;    ///< That its stride takes.
    float travel[2];  ///< For a clip in place: the root motion that it is given, in a second of its own time.
};
static_assert(sizeof(GaitRecord) == 20);

enum Comparison : uint32_t { kEqual, kNotEqual, kLess, kLessOrEqual, kGreater, kGreaterOrEqual };

struct ConditionRecord {
    uint32_t parameter;
    uint32_t comparison;
    float value;
};
static_assert(sizeof(ConditionRecord) == 12);

struct TransitionRecord {
    double after_laps;
    double fade_seconds;
    uint32_t from;  ///< RBK_NONE for every state of the layer but `to`.
    uint32_t to;
    Run conditions;
    rbk_ease ease;
    uint32_t sync;
};
static_assert(sizeof(TransitionRecord) == 40);

struct TreeHeader {
    uint32_t header_size;
    ArrayRef parameters, layers, states, nodes, inputs, transitions, conditions;
};
static_assert(sizeof(TreeHeader) == 88);

/// Version 2, which is written only for a tree that needs it.
struct WideTreeHeader : TreeHeader {
    ArrayRef library_clips;  ///< uint32_t: names. A node counts these on from the file's own clips.
    ArrayRef gaits;          ///< GaitRecord: one for each input, or none.
};
static_assert(sizeof(WideTreeHeader) == 112);

}  // namespace rbk::layout
