// Facts about a scene at rest. Parents must come before their children.
#pragma once

#include <span>

#include "formats/scene/scene.h"

namespace rigbake {

/// Model-from-joint matrices.
std::vector<Affine> rest_model(const Scene& scene);
/// The box round the joints of a pose.
Box joint_bounds(std::span<const Affine> model);
double longest_side(const Box& box);
/// How much `matrix` lengthens things, taken over its three axes.
double mean_stretch(const Affine& matrix);

/// Refers to the scene, which must outlive it and keep its joints.
class RestScene {
public:
    explicit RestScene(const Scene& posed);

    /// A joint descends from itself.
    bool descends(uint32_t joint, uint32_t ancestor) const;
    /// The lowest joint that both descend from; kNone if there is none, or either is kNone.
    uint32_t common_ancestor(uint32_t a, uint32_t b) const;
    /// Metres from the joint's parent; 0 for a root.
    double bone_length(uint32_t joint) const;
    /// Metres for each unit of the joint's translation.
    double translation_unit(uint32_t joint) const;
    /// kNone if no joint has just this name.
    uint32_t find(const std::string& name) const;

    const Scene& scene;
    std::vector<Affine> model;
    std::vector<double> weights;  ///< Of the morphs.
    std::vector<std::vector<uint32_t>> children;
    std::vector<std::vector<uint32_t>> meshes;  ///< Those of triangles.
    std::vector<bool> animated;                 ///< Some clip moves it or an ancestor.
    std::vector<bool> weighted;                 ///< A vertex of some skin has weight on it.
    std::vector<bool> shows;      ///< It or a descendant moves a mesh. In a rig without meshes every joint shows.
    std::vector<bool> has_limbs;  ///< One of its children shows.
    double size_metres = 0;       ///< The longest side of the box round the meshes and their joints.

private:
    std::vector<uint32_t> by_name_;
};

}  // namespace rigbake
