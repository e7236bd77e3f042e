#include "formats/fbx/shear.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/base/codes/fbx.h"
#include "formats/base/text.h"

namespace rigbake::fbx {
namespace {

// A joint without a mesh is judged by points this far from it, as the clip compressor judges it by default.
constexpr double kBareJointMetres = 0.03;
// A tenth of the default error of a clip.
constexpr double kNegligibleMetres = 1e-5;
// Relative to an axis's length; the rounding of a long chain of products stays well below it.
constexpr double kSquareAxes = 1e-9;

}  // namespace

Transform nearest_local(const Affine& parent_world, const Affine& world, const Transform& own) {
    const std::optional<Affine> from_world = inverse(parent_world);
    if (!from_world) return own;
    Affine local = *from_world * world;
    if (!is_finite(local)) return own;
    const Affine own_axes = to_affine({{}, own.rotation});
    Vec3 along, signs;
    bool fits = true;
    for (size_t i = 0; i < 3; ++i) {
        along[i] = dot(local.axis(i), own_axes.axis(i));
        fits = fits && distance(local.axis(i), own_axes.axis(i) * along[i]) <= kSquareAxes * std::abs(along[i]);
        // Mirrored axes stay the ones that the file mirrors, so that neighbouring frames can be interpolated.
        signs[i] = along[i] < 0 ? -1 : 1;
        local.axis(i) = local.axis(i) * signs[i];
    }
    if (fits) return {local.origin, own.rotation, along};
    Transform nearest = decompose(local);
    nearest.scale = scaled(nearest.scale, signs);
    return nearest;
}

Transform evening_transform(Vec3 scale) {
    std::array<double, 3> sizes{std::abs(scale.x), std::abs(scale.y), std::abs(scale.z)};
    std::sort(sizes.begin(), sizes.end());
    if (!(sizes[0] > 0)) return {};
    // The middle one stays, so that a stretch along one axis changes one number.
    return {.scale = {sizes[1] / std::abs(scale.x), sizes[1] / std::abs(scale.y), sizes[1] / std::abs(scale.z)}};
}

ShearGauge::ShearGauge(const Scene& scene)
    : reach_(scene.nodes.size()), metres_per_unit_(scene.metres_per_unit.value_or(1)) {
    for (const Mesh& mesh : scene.meshes) {
        if (mesh.skin == kNone) {
            for (const Vec3f& position : mesh.positions) reach_[mesh.node].add(widen(position));
            continue;
        }
        const Skin& skin = scene.skins[mesh.skin];
        for (size_t i = 0; i < mesh.influences.size(); ++i) {
            const auto [joint, weight] = mesh.influences[i];
            if (weight <= 0) continue;
            const Vec3 position = widen(mesh.positions[i / mesh.influences_per_vertex]);
            reach_[skin.joints[joint]].add(transform_point(skin.inverse_bind[joint], position));
        }
    }
}

double ShearGauge::gap_metres(uint32_t node, const Affine& exact, const Affine& kept) const {
    const Affine gap{kept.x - exact.x, kept.y - exact.y, kept.z - exact.z, kept.origin - exact.origin};
    double metres = length(gap.origin) * metres_per_unit_;
    for (size_t i = 0; i < 3; ++i) {
        const double size = length(exact.axis(i));
        if (size > 0) metres = std::max(metres, kBareJointMetres * length(gap.axis(i)) / size);
    }
    const Box& box = reach_[node];
    for (uint32_t corner = 0; corner < 8 && !box.empty(); ++corner) {
        const Vec3 point{(corner & 1 ? box.high : box.low).x, (corner & 2 ? box.high : box.low).y,
                         (corner & 4 ? box.high : box.low).z};
        metres = std::max(metres, length(transform_point(gap, point)) * metres_per_unit_);
    }
    return metres;
}

bool ShearGauge::matters(uint32_t node, const Affine& exact, const Affine& kept) const {
    return gap_metres(node, exact, kept) > kNegligibleMetres;
}

void ShearGauge::measure(uint32_t node, const Affine& exact, const Affine& kept, uint32_t clip, double seconds) {
    const double metres = gap_metres(node, exact, kept);
    if (!(metres > worst_metres_)) return;
    worst_metres_ = metres;
    worst_seconds_ = seconds;
    worst_node_ = node;
    worst_clip_ = clip;
}

void ShearGauge::report(const Document& document, const Scene& scene) const {
    if (worst_metres_ <= kNegligibleMetres) return;
    std::string place = label("joint", scene.nodes[worst_node_].name);
    if (worst_clip_ != kNone) {
        place = fmt::format("{}, {} ({:.3f} s)", label("clip", scene.clips[worst_clip_].name), place, worst_seconds_);
    }
    document.warn(codes::kSheared, place,
                  fmt::format("an uneven scale above it leaves it sheared, and without the shear its skin moves by up "
                              "to {}; scale its ancestors uniformly, or let it inherit their whole scale",
                              format_length(worst_metres_)));
}

}  // namespace rigbake::fbx
