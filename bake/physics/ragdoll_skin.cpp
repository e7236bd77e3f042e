// Spreads points evenly over a character, so that a ragdoll does not depend on how finely it was modelled.
#include <algorithm>

#include "bake/physics/ragdoll.h"
#include "bake/rig/anatomy.h"
#include "formats/base/trig.h"
#include "formats/scene/evaluate.h"

namespace rigbake::physics {
namespace {

constexpr double kSkinPoints = 12'000;
/// With at least this share of the area skinned, the rigid meshes are taken for props: swords, shields and hats.
constexpr double kSkinnedShare = 0.2;
/// The radius of a bone that carries the skeleton's longest chain, as a share of that chain: a human thigh's.
constexpr double kBoneGirth = 0.085;

/// Roberts's sequence, which fills a square more evenly than random numbers do.
std::array<double, 2> even_pair(uint64_t n) {
    return {std::fmod(0.5 + 0.7548776662466927 * n, 1), std::fmod(0.5 + 0.5698402909980532 * n, 1)};
}

struct RestMesh {
    const Mesh& mesh;
    std::vector<Vec3> positions;

    Vec3 corner(size_t index) const { return positions[mesh.indices[index]]; }
    double area(size_t first) const {
        return length(cross(corner(first + 1) - corner(first), corner(first + 2) - corner(first))) / 2;
    }
};

uint32_t heaviest_joint(const Scene& scene, const Mesh& mesh, size_t first_corner, Vec3 shares) {
    if (mesh.skin == kNone) return mesh.node;
    std::vector<std::pair<uint32_t, double>> totals;
    for (size_t i = 0; i < 3; ++i) {
        for (size_t slot = 0; slot < mesh.influences_per_vertex; ++slot) {
            const Influence influence =
                mesh.influences[size_t{mesh.indices[first_corner + i]} * mesh.influences_per_vertex + slot];
            if (influence.weight <= 0) continue;
            auto found = std::find_if(totals.begin(), totals.end(),
                                      [&](const auto& each) { return each.first == influence.joint; });
            if (found == totals.end()) found = totals.insert(found, {influence.joint, 0});
            found->second += influence.weight * shares[i];
        }
    }
    const auto most = std::max_element(totals.begin(), totals.end(),
                                       [](const auto& a, const auto& b) { return a.second < b.second; });
    return most == totals.end() ? kNone : scene.skins[mesh.skin].joints[most->first];
}

bool sample_meshes(const RestScene& rig, const std::vector<bool>& hidden, SkinPoints& points,
                   std::vector<uint32_t>& props) {
    std::vector<RestMesh> meshes;
    double rigid = 0, skinned = 0;
    for (const Mesh& mesh : rig.scene.meshes) {
        if (mesh.topology != Topology::kTriangles || hidden[mesh.node] || mesh.hidden || mesh.first_level > 0) continue;
        meshes.push_back({mesh, deform_mesh(rig.scene, mesh, rig.model, rig.weights)});
        for (size_t i = 0; i + 2 < mesh.indices.size(); i += 3)
            (mesh.skin == kNone ? rigid : skinned) += meshes.back().area(i);
    }
    const bool skin_only = skinned >= kSkinnedShare * (rigid + skinned);
    const double each = (skin_only ? skinned : rigid + skinned) / kSkinPoints;
    if (!(each > 0 && std::isfinite(each))) return false;
    double covered = 0;
    uint64_t made = 0;
    for (const RestMesh& rest : meshes) {
        if (skin_only && rest.mesh.skin == kNone) {
            if (props.empty() || props.back() != rest.mesh.node) props.push_back(rest.mesh.node);
            continue;
        }
        for (size_t i = 0; i + 2 < rest.mesh.indices.size(); i += 3) {
            for (covered += rest.area(i); (made + 0.5) * each < covered; ++made) {
                auto [u, v] = even_pair(made);
                if (u + v > 1) u = 1 - u, v = 1 - v;
                const uint32_t joint = heaviest_joint(rig.scene, rest.mesh, i, {1 - u - v, u, v});
                if (joint == kNone) continue;
                points[joint].push_back(rest.corner(i) * (1 - u - v) + rest.corner(i + 1) * u + rest.corner(i + 2) * v);
            }
        }
    }
    return true;
}

/// The first joint at which the skeleton forks. What lies above it only carries the character about.
uint32_t trunk_joint(const RestScene& rig, const std::vector<double>& total) {
    std::vector<uint32_t> next;
    for (uint32_t joint = 0; joint < total.size(); ++joint) {
        if (rig.scene.nodes[joint].parent == kNone) next.push_back(joint);
    }
    const uint32_t root =
        *std::max_element(next.begin(), next.end(), [&](uint32_t a, uint32_t b) { return total[a] < total[b]; });
    for (uint32_t joint = root;; joint = next.front()) {
        next = rig.children[joint];
        std::erase_if(next, [&](uint32_t child) { return total[child] == 0; });
        if (next.size() != 1) return next.empty() ? root : joint;
    }
}

// As in a tree, a bone's cross-section follows the length of the limbs that it carries. Only a head is fatter.
void sample_bones(const RestScene& rig, SkinPoints& points) {
    const auto count = static_cast<uint32_t>(points.size());
    std::vector<double> total(count), reach(count);
    for (uint32_t joint = count; joint-- > 0;) {
        for (const uint32_t child : rig.children[joint]) {
            const double bone = rig.bone_length(child);
            total[joint] += total[child] + bone;
            reach[joint] = std::max(reach[joint], reach[child] + bone);
        }
    }
    const uint32_t trunk = trunk_joint(rig, total);
    const double size = reach[trunk], each = kBoneGirth * size * total[trunk] / kSkinPoints;
    if (!(each > 0 && std::isfinite(each))) return;
    // Short branches, such as fingers, count only as the longest of them.
    std::vector<double> carried(count);
    for (uint32_t joint = count; joint-- > 0;) {
        for (const uint32_t child : rig.children[joint]) {
            if (reach[child] > size / 4) carried[joint] += carried[child] + rig.bone_length(child);
        }
        carried[joint] = std::max(carried[joint], reach[joint]);
    }
    uint64_t made = 0;
    for (uint32_t child = trunk + 1; child < count; ++child) {
        if (!rig.descends(child, trunk)) continue;
        const uint32_t joint = rig.scene.nodes[child].parent;
        const Vec3 from = rig.model[joint].origin, to = rig.model[child].origin;
        const double bone = distance(from, to);
        const double load = is_head(rig.scene, joint) ? size : std::min(carried[child] + bone / 2, 3 * size);
        const double radius = kBoneGirth * std::sqrt(size * load);
        const Vec3 side = perpendicular(normalised(to - from)), up = cross(normalised(to - from), side);
        for (auto left = static_cast<size_t>(radius * bone / each); left > 0; --left) {
            const auto [along, round] = even_pair(made++);
            points[joint].push_back(lerp(from, to, along) +
                                    (side * trig::cos(2 * kPi * round) + up * trig::sin(2 * kPi * round)) * radius);
        }
    }
}

}  // namespace

SkinPoints sample_skin(const RestScene& rig, const std::vector<bool>& hidden, std::vector<uint32_t>& props) {
    SkinPoints points(rig.model.size());
    if (!points.empty() && !sample_meshes(rig, hidden, points, props)) sample_bones(rig, points);
    return points;
}

}  // namespace rigbake::physics
