// A node that does not inherit its parent's whole scale has a local matrix that depends on its ancestors, and that may
// be sheared. This finds the nearest translation, rotation and scale, and measures what they lose.
#pragma once

#include "formats/fbx/rig.h"

namespace rigbake::fbx {

/// The local transform that puts a node at exactly the position of `world` below `parent_world`, with axes as near to
/// its own as can be. `own` is the node's own transform: its rotation is kept if it fits, and it stands in where a
/// parent has collapsed.
Transform nearest_local(const Affine& parent_world, const Affine& world, const Transform& own);

/// A helper joint's transform: the scale that makes its parent's `scale` even. Below it there is no shear.
Transform evening_transform(Vec3 scale);

/// Keeps the largest distance between where the file puts the skin and where the scene does.
class ShearGauge {
public:
    /// The scene must have its meshes and its unit.
    explicit ShearGauge(const Scene& scene);

    /// `clip` is `kNone` for the rest pose.
    void measure(uint32_t node, const Affine& exact, const Affine& kept, uint32_t clip, double seconds);
    /// Whether that distance would be worth a warning.
    bool matters(uint32_t node, const Affine& exact, const Affine& kept) const;
    /// Warns with `sheared` if the distance matters.
    void report(const Document& document, const Scene& scene) const;

private:
    double gap_metres(uint32_t node, const Affine& exact, const Affine& kept) const;

    std::vector<Box> reach_;  // The vertices that each node moves, in its own space.
    double metres_per_unit_;
    double worst_metres_ = 0, worst_seconds_ = 0;
    uint32_t worst_node_ = 0, worst_clip_ = kNone;
};

}  // namespace rigbake::fbx
