// The local transforms of a file's nodes through a take.
#pragma once

#include "formats/fbx/shear.h"
#include "formats/fbx/timeline.h"

namespace rigbake::fbx {

/// Leaves out a track that stays at `rest`, and keys that only repeat another.
void add_track(Clip& clip, Track track, const std::array<double, 4>& rest);

/// Samples the rig into a scene that has its nodes, meshes and unit. All that it is given must outlive it.
class NodeSampler {
public:
    NodeSampler(const Document& document, const Rig& rig, const Clock& clock, Scene& scene);

    /// What the take would spend of the budget's samples, at least.
    uint64_t least_samples(Take& take, const Timeline& timeline) const;
    /// Appends the helper joints that the rest pose or any of the takes needs, and sets every node's rest transform.
    void settle_rest(std::span<const Object* const> stacks);
    /// Adds the nodes' tracks to `clip`, which will be the scene's next.
    void add_tracks(Take& take, const Timeline& timeline, Clip& clip);
    /// Warns of what could not be held.
    void report() const;

private:
    friend class TakeSampler;

    bool stretches(Take& take, const Timeline& timeline) const;
    void add_helpers();

    const Document& document_;
    const Rig& rig_;
    Clock clock_;
    Scene& scene_;
    ShearGauge gauge_;
    Allowance between_;                // Evaluations between samples.
    std::vector<bool> sheared_;        // By node: it needs a helper above it.
    std::vector<bool> collapses_;      // By node: a scale of it comes to zero, which no helper can undo.
    std::vector<uint32_t> helper_of_;  // By node: the helper between it and its parent.
    bool stayed_straight_ = false;
};

}  // namespace rigbake::fbx
