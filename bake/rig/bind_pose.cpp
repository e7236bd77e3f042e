#include "bake/rig/bind_pose.h"

#include <algorithm>

#include "bake/rig/rest.h"

namespace rigbake {
namespace {

using Binds = std::vector<std::optional<Affine>>;

// Each joint's matrix in the space of the largest skin. Another skin is brought there by a joint that they share.
Binds bound_matrices(const Scene& scene) {
    std::vector<const Skin*> skins;
    skins.reserve(scene.skins.size());
    for (const Skin& skin : scene.skins) skins.push_back(&skin);
    std::ranges::stable_sort(skins, std::greater(), [](const Skin* skin) { return skin->joints.size(); });
    Binds bound(scene.nodes.size());
    for (const Skin* skin : skins) {
        const auto shared =
            std::ranges::find_if(skin->joints, [&](uint32_t joint) { return bound[joint].has_value(); });
        Affine space;
        if (shared != skin->joints.end())
            space = bound[*shared].value_or(Affine{}) * skin->inverse_bind[shared - skin->joints.begin()];
        for (size_t slot = 0; slot < skin->joints.size(); ++slot) {
            const std::optional<Affine> matrix = inverse(skin->inverse_bind[slot]);
            if (matrix && !bound[skin->joints[slot]]) bound[skin->joints[slot]] = space * *matrix;
        }
    }
    return bound;
}

// What takes a top joint from its bind matrix to its rest, less the lean that the saved pose has.
Affine without_lean(const Affine& rest, const Affine& bound) {
    const Affine leaning = rest * inverse(bound).value_or(Affine{});
    const Vec3 x = nearest_axis(leaning.x), y = nearest_axis(leaning.y - x * dot(leaning.y, x));
    const double size = mean_stretch(leaning);
    Affine upright{x * size, y * size, cross(x, y) * std::copysign(size, determinant(leaning))};
    upright.origin = rest.origin - transform_vector(upright, bound.origin);
    return upright;
}

}  // namespace

Vec3 nearest_axis(Vec3 direction) {
    size_t longest = 0;
    for (size_t axis = 1; axis < 3; ++axis) {
        if (std::abs(direction[axis]) > std::abs(direction[longest])) longest = axis;
    }
    Vec3 unit;
    unit[longest] = direction[longest] < 0 ? -1 : 1;
    return unit;
}

std::vector<Transform> bind_pose(const Scene& scene) {
    Binds bound = bound_matrices(scene);
    // For a parent that no skin has: its own space, from the skins'. The first top joint below it decides.
    Binds spaces(scene.nodes.size() + 1);
    std::vector<Transform> locals;
    locals.reserve(scene.nodes.size());
    for (size_t joint = 0; joint < scene.nodes.size(); ++joint) {
        const Node& node = scene.nodes[joint];
        Transform& local = locals.emplace_back(node.rest);
        const std::optional<Affine> above = node.parent == kNone ? std::nullopt : bound[node.parent];
        std::optional<Affine>&own = bound[joint], &space = spaces[std::min<size_t>(node.parent, scene.nodes.size())];
        if (!own) {
            if (above) own = *above * to_affine(local);
            continue;
        }
        if (!space) space = above ? inverse(*above) : without_lean(to_affine(local), *own);
        const std::optional<Affine> unscale = inverse(to_affine({.scale = local.scale}));
        if (!space || !unscale) continue;
        const Transform found = decompose(*space * *own * *unscale);
        if (found.scale.x > 0) local = {found.translation, found.rotation, local.scale};
    }
    return locals;
}

}  // namespace rigbake
