// The node hierarchy, and what a node's transform properties mean.
#pragma once

#include <array>

#include "formats/base/euler.h"
#include "formats/fbx/document.h"
#include "formats/scene/scene.h"

namespace rigbake::fbx {

/// The properties that place a node, any of which may be animated.
enum Part : uint8_t {
    kLocalTranslation,
    kLocalRotation,
    kLocalScaling,
    kPreRotation,
    kPostRotation,
    kRotationOffset,
    kRotationPivot,
    kScalingOffset,
    kScalingPivot,
    kPartCount
};
inline constexpr std::array<std::string_view, kPartCount> kPartNames{
    "Lcl Translation", "Lcl Rotation",  "Lcl Scaling",   "PreRotation", "PostRotation",
    "RotationOffset",  "RotationPivot", "ScalingOffset", "ScalingPivot"};
using Parts = std::array<Vec3, kPartCount>;

/// How a node takes its parent's scale, in the file's numbering.
enum class Inherit : uint8_t {
    kScalePerAxis,       ///< Along its own axes, not the parent's.
    kWhole,              ///< The plain product of matrices.
    kIgnoreParentScale,  ///< Maya's segment scale compensation.
};

struct RigNode {
    const Object* object = nullptr;
    uint32_t parent = kNone;
    Parts parts;
    RotationOrder order = RotationOrder::kXyz;
    bool rotation_active = true;        ///< Without it there is no pre- or post-rotation.
    Inherit inherit = Inherit::kWhole;  ///< Always `kWhole` without a parent.
    Affine geometric;                   ///< Moves the node's mesh, but not its children.
};

struct Rig {
    std::vector<RigNode> nodes;     ///< In file order, except that parents come first.
    std::vector<uint32_t> node_of;  ///< For each object of the document; `kNone` if it is no node.
};

Rig read_rig(const Document& document);

/// The node's own transform with these values of its properties; pivots and offsets fold into the translation.
Transform own_transform(const RigNode& node, const Parts& parts);

/// Where a node is, with what its children need to inherit from it.
struct Placement {
    Affine unscaled;
    Vec3 inherited_scale{1, 1, 1};
    Vec3 scale{1, 1, 1};  ///< Its own times the inherited one.

    Affine world() const;
};

Placement place(const Placement& parent, Inherit inherit, const Transform& own);
/// World-from-node matrices without animation.
std::vector<Affine> rest_world(const Rig& rig);

}  // namespace rigbake::fbx
