#include "formats/scene/check.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>

#include "formats/base/codes/input.h"
#include "formats/base/codes/scene.h"
#include "formats/base/limits.h"

namespace rigbake {
namespace {

bool is_sane(double number) { return std::abs(number) <= limits::kMagnitude; }
bool is_sane(Vec3 v) { return is_sane(v.x) && is_sane(v.y) && is_sane(v.z); }
bool is_sane(Vec3f v) { return is_sane(widen(v)); }
bool is_sane(Influence influence) { return is_sane(influence.weight); }
template <size_t N>
bool is_sane(const std::array<float, N>& numbers) {
    return std::all_of(numbers.begin(), numbers.end(), [](float number) { return is_sane(number); });
}

// Any shorter, and rounding decides the direction.
bool is_zero(Quat q) { return dot(q, q) < 1e-12; }

std::string label_of(const std::string& name, size_t index) {
    return name.empty() ? fmt::format("#{}", index) : fmt::format("'{}'", name);
}

struct SceneChecker {
    const Scene& scene;
    Diagnostics& diagnostics;

    bool fail(Code code, std::string place, std::string message) const {
        return diagnostics.error(code, {scene.file, std::move(place)}, std::move(message));
    }

    bool count(uint64_t found, uint64_t limit, std::string_view what) const {
        return found <= limit || fail(codes::kOverLimit, "",
                                      fmt::format("{} {}, and the limit is {}; split the file", found, what, limit));
    }

    bool counts() const {
        uint64_t vertices = 0, keys = 0;
        for (const Mesh& each : scene.meshes) vertices += each.positions.size();
        for (const Clip& each : scene.clips) {
            for (const Track& keyed : each.tracks) keys += keyed.times.size();
        }
        return count(scene.nodes.size(), limits::kNodes, "nodes") &&
               count(scene.morphs.size(), limits::kMorphs, "morph targets") &&
               count(scene.clips.size(), limits::kClips, "clips") && count(vertices, limits::kVertices, "vertices") &&
               count(keys, limits::kKeys, "keys");
    }

    bool index(uint32_t found, size_t size, const std::string& place, std::string_view what) const {
        return found < size ||
               fail(codes::kBadIndex, place,
                    fmt::format("refers to {} {}, and there are {}; export it again", what, found, size));
    }

    void hierarchy() const {
        std::vector<uint32_t> reached_from(scene.nodes.size(), kNone);
        for (uint32_t start = 0; start < scene.nodes.size(); ++start) {
            uint32_t at = start;
            for (; at < scene.nodes.size() && reached_from[at] == kNone; at = scene.nodes[at].parent) {
                reached_from[at] = start;
            }
            if (at == kNone || !index(at, scene.nodes.size(), "node " + node_label(scene, start), "parent")) continue;
            if (reached_from[at] == start) {
                fail(codes::kBadHierarchy, "node " + node_label(scene, at), "is its own ancestor; export it again");
            }
        }
    }

    void rest_pose() const {
        for (uint32_t i = 0; i < scene.nodes.size(); ++i) {
            const auto& [translation, rotation, scale] = scene.nodes[i].rest;
            if (!is_sane(translation) || !is_sane(scale) || !is_sane(dot(rotation, rotation))) {
                fail(codes::kNotFinite, "node " + node_label(scene, i),
                     "its transform is not a number, or is absurdly large; reset it");
            } else if (is_zero(rotation)) {
                fail(codes::kZeroRotation, "node " + node_label(scene, i), "its rotation is all zeros; reset it");
            }
        }
        for (size_t i = 0; i < scene.morphs.size(); ++i) {
            const std::string place = "morph " + label_of(scene.morphs[i].name, i);
            index(scene.morphs[i].node, scene.nodes.size(), place, "node");
            if (!is_sane(scene.morphs[i].rest_weight)) fail(codes::kNotFinite, place, "its weight is not a number");
        }
    }

    void skin(const Skin& checked, const std::string& place) const {
        if (checked.inverse_bind.size() != checked.joints.size()) {
            fail(codes::kMalformed, place,
                 fmt::format("{} inverse bind matrices for {} joints; bind the skin again", checked.inverse_bind.size(),
                             checked.joints.size()));
            return;
        }
        for (size_t i = 0; i < checked.joints.size(); ++i) {
            const Affine& m = checked.inverse_bind[i];
            if (index(checked.joints[i], scene.nodes.size(), place, "node") &&
                !(is_sane(m.x) && is_sane(m.y) && is_sane(m.z) && is_sane(m.origin))) {
                fail(codes::kNotFinite, fmt::format("{}, joint {}", place, node_label(scene, checked.joints[i])),
                     "its inverse bind matrix is not a number; bind the skin again");
            }
        }
    }

    template <class T>
    bool attribute(const std::vector<T>& values, size_t vertices, const std::string& place, std::string_view what,
                   size_t per_vertex = 1) const {
        if (values.empty()) return true;
        if (values.size() != vertices * per_vertex) {
            return fail(codes::kMalformed, place,
                        fmt::format("{} {} values for {} vertices; export it again", values.size(), what, vertices));
        }
        const auto bad = std::find_if(values.begin(), values.end(), [](const T& value) { return !is_sane(value); });
        return bad == values.end() ||
               fail(codes::kNotFinite, fmt::format("{}, vertex {}", place, (bad - values.begin()) / per_vertex),
                    fmt::format("its {} is not a number, or is absurdly large; fix or delete the vertex", what));
    }

    void influences(const Mesh& checked, const std::string& place) const {
        const size_t slots = checked.influences_per_vertex;
        if (checked.skin == kNone || !index(checked.skin, scene.skins.size(), place, "skin")) return;
        const size_t joints = scene.skins[checked.skin].joints.size();
        if (slots == 0 || joints == 0 || checked.influences.empty() != checked.positions.empty()) {
            fail(codes::kMalformed, place, "has a skin without joints or weights; bind the skin again");
            return;
        }
        if (!attribute(checked.influences, checked.positions.size(), place, "weight", slots)) return;
        for (size_t i = 0; i < checked.influences.size(); ++i) {
            const Influence influence = checked.influences[i];
            if (influence.weight == 0 || influence.joint < joints) continue;
            fail(codes::kBadIndex, fmt::format("{}, vertex {}", place, i / slots),
                 fmt::format("gives weight to joint index {}, and the skin has {} joints; bind the skin again",
                             influence.joint, joints));
        }
    }

    void target(const MorphTarget& checked, size_t vertices, const std::string& mesh_place) const {
        if (!index(checked.morph, scene.morphs.size(), mesh_place, "morph")) return;
        const std::string place = mesh_place + ", morph " + label_of(scene.morphs[checked.morph].name, checked.morph);
        const auto& moved = checked.vertices;
        if (std::adjacent_find(moved.begin(), moved.end(), std::greater_equal<>()) != moved.end() ||
            checked.positions.size() != moved.size()) {
            fail(codes::kMalformed, place, "its list of vertices is out of order or incomplete; export it again");
        } else if (moved.empty() || index(moved.back(), vertices, place, "vertex")) {
            attribute(checked.positions, moved.size(), place, "offset");
            attribute(checked.normals, moved.size(), place, "normal");
        }
    }

    void mesh(const Mesh& checked, const std::string& place) const {
        const size_t vertices = checked.positions.size();
        index(checked.node, scene.nodes.size(), place, "node");
        if (checked.material != kNone) index(checked.material, scene.materials.size(), place, "material");
        const size_t corners = checked.topology == Topology::kTriangles ? 3
                               : checked.topology == Topology::kLines   ? 2
                                                                        : 1;
        if (checked.indices.size() % corners != 0) {
            fail(codes::kMalformed, place,
                 fmt::format("{} indices is not a multiple of {}; export it again", checked.indices.size(), corners));
        }
        if (!checked.indices.empty()) {
            index(*std::max_element(checked.indices.begin(), checked.indices.end()), vertices, place, "vertex");
        }
        attribute(checked.positions, vertices, place, "position");
        attribute(checked.normals, vertices, place, "normal");
        attribute(checked.tangents, vertices, place, "tangent");
        attribute(checked.colours, vertices, place, "colour");
        for (const auto& uvs : checked.uv_sets) attribute(uvs, vertices, place, "texture coordinate");
        influences(checked, place);
        for (const MorphTarget& each : checked.targets) target(each, vertices, place);
    }

    void material(const Material& checked, const std::string& place) const {
        bool sane = is_sane(checked.base_colour) && is_sane(checked.emissive) &&
                    is_sane(std::array{checked.metallic, checked.roughness, checked.normal_scale,
                                       checked.occlusion_strength, checked.alpha_cutoff});
        sane = sane && is_sane(checked.loose.specular_colour.value_or(std::array<float, 3>{}));
        for (const Texture* texture : textures_of(checked)) {
            if (texture->image != kNone) index(texture->image, scene.images.size(), place, "image");
            sane = sane && is_sane(texture->offset) && is_sane(texture->scale) && is_sane(texture->rotation);
        }
        if (!sane) fail(codes::kNotFinite, place, "one of its values is not a number; set it again");
    }

    void keys(const Track& checked, const std::string& place) const {
        const size_t width = component_count(checked.property);
        const size_t stride = checked.interpolation == Interpolation::kCubic ? 3 * width : width;
        if (checked.times.empty() || checked.values.size() != checked.times.size() * stride) {
            fail(codes::kMalformed, place,
                 fmt::format("{} numbers for {} keys; export it again", checked.values.size(), checked.times.size()));
            return;
        }
        for (size_t key = 0; key < checked.times.size(); ++key) {
            const double time = checked.times[key];
            const double* first = &checked.values[key * stride];
            const double* value = first + (stride - width) / 2;
            const auto fail_key = [&](Code code, std::string message) {
                fail(code, fmt::format("{} key {} ({:.3f} s)", place, key, time), std::move(message));
            };
            if (!is_sane(time) || !std::all_of(first, first + stride, [](double number) { return is_sane(number); })) {
                return fail_key(codes::kNotFinite, "not a number, or absurdly large; delete the key or set it again");
            }
            if (std::abs(time) > limits::kClipSeconds) {
                return fail_key(
                    codes::kOverLimit,
                    fmt::format("keys must lie within {} s of zero; move or split the clip", limits::kClipSeconds));
            }
            if (key > 0 && time < checked.times[key - 1]) {
                return fail_key(codes::kKeyOrder,
                                fmt::format("key times do not increase: {:.3f} s comes after {:.3f} s; sort the keys",
                                            time, checked.times[key - 1]));
            }
            if (checked.property == Property::kRotation && is_zero({value[0], value[1], value[2], value[3]})) {
                return fail_key(codes::kZeroRotation, "the rotation is all zeros; delete the key or set it again");
            }
        }
    }

    void clip(const Clip& checked, const std::string& clip_place) const {
        const uint64_t before = diagnostics.error_count();
        std::set<std::pair<uint32_t, Property>> seen;
        for (const Track& track : checked.tracks) {
            const bool morph = track.property == Property::kWeight;
            const size_t targets = morph ? scene.morphs.size() : scene.nodes.size();
            if (!index(track.target, targets, clip_place, morph ? "morph" : "node")) continue;
            const std::string& name = morph ? scene.morphs[track.target].name : scene.nodes[track.target].name;
            const std::string place = fmt::format("{}, {} {}, {}", clip_place, morph ? "morph" : "joint",
                                                  label_of(name, track.target), property_name(track.property));
            if (!seen.emplace(track.target, track.property).second) {
                fail(codes::kMalformed, place, "has two tracks; delete one");
            }
            keys(track, place);
        }
        for (const NamedCurve& curve : checked.curves) {
            if (index(curve.node, scene.nodes.size(), clip_place, "node"))
                keys(curve.track, fmt::format("{}, curve '{}'", clip_place, curve.name));
        }
        if (diagnostics.error_count() == before && !(checked.duration <= limits::kClipSeconds)) {
            fail(
                codes::kOverLimit, clip_place,
                fmt::format("lasts {} s, and the limit is {}; split the clip", checked.duration, limits::kClipSeconds));
        }
    }
};

}  // namespace

bool check_scene(const Scene& scene, Diagnostics& diagnostics) {
    const uint64_t before = diagnostics.error_count();
    const SceneChecker check{scene, diagnostics};
    if (!check.counts()) return false;
    check.hierarchy();
    check.rest_pose();
    for (size_t i = 0; i < scene.skins.size(); ++i)
        check.skin(scene.skins[i], "skin " + label_of(scene.skins[i].name, i));
    for (size_t i = 0; i < scene.meshes.size(); ++i) {
        check.mesh(scene.meshes[i], "mesh " + label_of(scene.meshes[i].name, i));
    }
    for (size_t i = 0; i < scene.materials.size(); ++i) {
        check.material(scene.materials[i], "material " + label_of(scene.materials[i].name, i));
    }
    for (size_t i = 0; i < scene.clips.size(); ++i)
        check.clip(scene.clips[i], "clip " + label_of(scene.clips[i].name, i));
    return diagnostics.error_count() == before;
}

std::string node_label(const Scene& scene, uint32_t node) { return label_of(scene.nodes[node].name, node); }

std::string_view property_name(Property property) {
    constexpr std::string_view kNames[] = {"translation", "rotation", "scale", "weight"};
    return kNames[static_cast<size_t>(property)];
}

}  // namespace rigbake
