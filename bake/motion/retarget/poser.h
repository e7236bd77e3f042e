// Puts the target rig into the pose of the source, one moment at a time.
#pragma once

#include "bake/motion/retarget/body.h"
#include "bake/motion/retarget/leg_fit.h"

namespace rigbake::retarget {

/// Where a joint of the target gets its frame: from a node of the source, or from between two.
struct Drive {
    uint32_t from = kNone, to = kNone;
    double share = 0;
};

/// A twist bone has the frame of its `bone`, rolled by a share of the roll between two joints.
struct Twist {
    uint32_t joint, bone, before, after;
    double share;
};

/// A joint that slides or grows as its node does. The node slides from where `anchor`, or the world, would hold it.
struct Slide {
    uint32_t joint, node, anchor;
    Vec3 held;   ///< In the anchor's space.
    Vec3 scale;  ///< The node's in its reference pose.
    Quat axes;   ///< Takes the joint's axes to the node's.
};

/// What ties two rigs together.
struct Linkage {
    std::vector<Axes> node_axes, joint_axes;
    /// For each node, two between which its frame's X runs, if those tell better than its own axes do.
    std::vector<std::array<uint32_t, 2>> aims;
    std::vector<Drive> drives;  ///< For each joint.
    std::vector<Twist> twists;
    std::vector<Slide> slides;
    std::vector<Transform> locals;  ///< What each joint has unless it is driven.
    Quat turn;                      ///< From the way that the source faces to the target's.
    double scale = 1;               ///< Of travel.
};

/// How a humanoid stands at one moment.
struct Placing {
    Vec3 centre;  ///< Where the point between the hip joints goes, before the correction.
    std::array<double, 2> toes_on_floor{};
    const Correction* correction = nullptr;
};

class Poser {
public:
    /// `body` is the target's, and null unless it is a humanoid. All three must outlive this.
    Poser(const Scene& rig, const Linkage& linkage, const Body* body);

    /// `source` has the source's local transforms, and `source_model` its matrices.
    void pose(std::span<const Transform> source, std::span<const Affine> source_model, const Placing& placing = {});

    const std::vector<Transform>& locals() const { return locals_; }
    const std::vector<Affine>& model() const { return model_; }
    Quat frame(uint32_t joint) const { return frames_[joint]; }
    bool turns(uint32_t joint) const { return turns_[joint]; }
    bool moves(uint32_t joint) const;

private:
    void find_frames(std::span<const Affine> source_model);
    void bend_legs(const Correction& correction);
    void lay_toes(uint32_t toes, double on_floor);
    void roll_twist_bones();
    uint32_t carrier(uint32_t joint) const { return body_ ? body_->carriers[joint] : kNone; }

    const Scene& rig_;
    const Linkage& linkage_;
    const Body* body_;
    std::vector<uint32_t> order_;  ///< Each joint after its parent and its carrier.
    std::vector<uint32_t> sources_;
    std::vector<bool> turns_;
    std::vector<const Slide*> slides_;
    std::vector<Quat> undo_axes_, twists_at_rest_;
    std::vector<Vec3> held_;  ///< A carried joint in its carrier's space, and the centre in that of the hips.

    std::vector<Quat> node_frames_, frames_;
    std::vector<Transform> locals_;
    std::vector<Affine> model_;
};

/// The point in the joint's own space.
Vec3 local_point(const Affine& model, Vec3 point);

}  // namespace rigbake::retarget
