#include "bake/rig/normals.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

#include "bake/rig/mesh_location.h"
#include "formats/base/codes/scene.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

// Half the step of a baked normal: directions that are closer than this are stored alike.
constexpr double kNormalStep = 1.0 / 254;

bool says_nothing(std::span<const Vec3f> vectors) {
    return std::ranges::all_of(vectors, [](Vec3f each) { return each == Vec3f{}; });
}

// The triangle's normal times twice its area, with each vertex moved by its offset, if there are any.
Vec3 triangle_area(const Mesh& mesh, size_t triangle, std::span<const Vec3f> offsets = {}) {
    const auto corner = [&](size_t i) {
        const uint32_t vertex = mesh.indices[3 * triangle + i];
        return widen(mesh.positions[vertex]) + (offsets.empty() ? Vec3{} : widen(offsets[vertex]));
    };
    return cross(corner(1) - corner(0), corner(2) - corner(0));
}

// Appends a copy of each of `originals`, which ascend.
void copy_vertices(Mesh& mesh, std::span<const uint32_t> originals) {
    const auto first_copy = static_cast<uint32_t>(mesh.positions.size());
    const auto copy = [&](auto& attribute, size_t width = 1) {
        if (attribute.empty()) return;
        attribute.reserve(attribute.size() + originals.size() * width);
        for (const size_t vertex : originals) {
            for (size_t i = 0; i < width; ++i) attribute.push_back(attribute[vertex * width + i]);
        }
    };
    copy(mesh.positions);
    copy(mesh.tangents);
    copy(mesh.colours);
    copy(mesh.influences, mesh.influences_per_vertex);
    for (auto& uvs : mesh.uv_sets) copy(uvs);
    for (MorphTarget& target : mesh.targets) {
        target.normals.clear();
        for (size_t i = 0, count = target.vertices.size(); i < count; ++i) {
            auto original = std::ranges::lower_bound(originals, target.vertices[i]);
            for (; original != originals.end() && *original == target.vertices[i]; ++original) {
                target.vertices.push_back(first_copy + static_cast<uint32_t>(original - originals.begin()));
                target.positions.push_back(target.positions[i]);
            }
        }
    }
}

void add_flat_normals(Mesh& mesh) {
    // Triangles in one plane go on sharing vertices, unless a morph may fold them.
    std::vector<Vec3> normals(mesh.indices.size() / 3);
    std::vector<std::pair<std::array<int64_t, 4>, uint32_t>> corners;
    for (uint32_t corner = 0; corner < 3 * normals.size(); ++corner) {
        const Vec3 steps = (normals[corner / 3] = normalised(triangle_area(mesh, corner / 3))) / kNormalStep;
        const int64_t vertex = mesh.indices[corner];
        corners.emplace_back(mesh.targets.empty() ? std::array<int64_t, 4>{vertex, std::lround(steps.x),
                                                                           std::lround(steps.y), std::lround(steps.z)}
                                                  : std::array<int64_t, 4>{vertex, corner},
                             corner);
    }
    std::ranges::sort(corners);
    mesh.normals.assign(mesh.positions.size(), {0, 1, 0});
    std::vector<uint32_t> originals;
    uint32_t vertex = 0;
    for (size_t i = 0; i < corners.size(); ++i) {
        const auto& [key, corner] = corners[i];
        if (i == 0 || key[0] != corners[i - 1].first[0]) {
            vertex = mesh.indices[corner];
            mesh.normals[vertex] = narrow(normals[corner / 3]);
        } else if (key != corners[i - 1].first) {
            originals.push_back(mesh.indices[corner]);
            vertex = static_cast<uint32_t>(mesh.normals.size());
            mesh.normals.push_back(narrow(normals[corner / 3]));
        }
        mesh.indices[corner] = vertex;
    }
    copy_vertices(mesh, originals);
}

// Turns each normal as a morph turns the surface round it, which keeps what the artist did to the normals.
class MorphNormals {
public:
    explicit MorphNormals(const Mesh& mesh)
        : mesh_(mesh),
          patch_of_(mesh.positions.size()),
          triangles_of_(mesh.positions.size()),
          offsets_(patch_of_.size()) {
        // Vertices that only a seam in UVs or colours keeps apart are one patch of surface.
        std::map<std::array<float, 6>, uint32_t> known;
        for (uint32_t vertex = 0; vertex < patch_of_.size(); ++vertex) {
            const Vec3f p = mesh.positions[vertex], n = mesh.normals[vertex];
            const auto [entry, is_new] = known.try_emplace({p.x, p.y, p.z, n.x, n.y, n.z}, patches_.size());
            if (is_new) patches_.emplace_back();
            patches_[patch_of_[vertex] = entry->second].vertices.push_back(vertex);
        }
        for (uint32_t corner = 0; corner < mesh.indices.size(); ++corner) {
            triangles_of_[mesh.indices[corner]].push_back(corner / 3);
            patches_[patch_of_[mesh.indices[corner]]].area += triangle_area(mesh, corner / 3);
        }
    }

    // Returns whether any normal turns.
    bool add_to(MorphTarget& target) {
        std::map<uint32_t, Vec3f> turns;
        for (size_t i = 0; i < target.vertices.size(); ++i) offsets_[target.vertices[i]] = target.positions[i];
        for (const auto& [index, change] : area_changes(target)) {
            const Patch& patch = patches_[index];
            const Vec3 before = normalised(patch.area, {}), after = normalised(patch.area + change, {});
            if (before == Vec3{} || after == Vec3{}) continue;
            const Vec3 normal = normalised(widen(mesh_.normals[patch.vertices[0]]), before);
            const Vec3 turn = rotate(rotation_between(before, after), normal) - normal;
            if (length(turn) < kNormalStep) continue;
            for (const uint32_t vertex : patch.vertices) turns[vertex] = narrow(turn);
        }
        const bool any = !turns.empty();
        for (const uint32_t vertex : target.vertices) turns.try_emplace(vertex);
        target.vertices.clear(), target.positions.clear(), target.normals.clear();
        for (const auto& [vertex, turn] : turns) {
            target.vertices.push_back(vertex);
            target.positions.push_back(std::exchange(offsets_[vertex], {}));
            if (any) target.normals.push_back(turn);
        }
        return any;
    }

private:
    struct Patch {
        std::vector<uint32_t> vertices;
        Vec3 area;
    };

    // By patch. The work is that of the triangles which the morph moves.
    std::map<uint32_t, Vec3> area_changes(const MorphTarget& target) const {
        std::vector<uint32_t> moved;
        for (const uint32_t vertex : target.vertices) {
            moved.insert(moved.end(), triangles_of_[vertex].begin(), triangles_of_[vertex].end());
        }
        std::ranges::sort(moved);
        moved.erase(std::unique(moved.begin(), moved.end()), moved.end());
        std::map<uint32_t, Vec3> changes;
        for (const size_t triangle : moved) {
            const Vec3 change = triangle_area(mesh_, triangle, offsets_) - triangle_area(mesh_, triangle);
            for (size_t i = 0; i < 3; ++i) changes[patch_of_[mesh_.indices[3 * triangle + i]]] += change;
        }
        return changes;
    }

    const Mesh& mesh_;
    std::vector<uint32_t> patch_of_;
    std::vector<std::vector<uint32_t>> triangles_of_;
    std::vector<Vec3f> offsets_;  // Of the morph in hand, by vertex.
    std::vector<Patch> patches_;
};

}  // namespace

void complete_normals(Scene& rig, const Context& context, Diagnostics& diagnostics) {
    context.for_each(rig.meshes.size(), diagnostics, [&](size_t index, Diagnostics& found) {
        Mesh& mesh = rig.meshes[index];
        const bool unlit = mesh.material != kNone && rig.materials[mesh.material].unlit;
        if (mesh.topology != Topology::kTriangles || mesh.indices.empty() || (unlit && mesh.normals.empty())) return;
        const Location where = mesh_location(rig, mesh);
        if (says_nothing(mesh.normals)) {
            add_flat_normals(mesh);
            found.note(codes::kNormalsMade, where, "has no normals, so flat ones were made; export it with normals");
        }
        std::optional<MorphNormals> morphs;
        bool turned = false;
        for (MorphTarget& target : mesh.targets) {
            if (target.vertices.empty() || !says_nothing(target.normals)) continue;
            turned = (morphs ? *morphs : morphs.emplace(mesh)).add_to(target) || turned;
        }
        if (turned)
            found.note(codes::kNormalsMade, where, "its morphs have no normals, so they were made from the shapes");
    });
}

}  // namespace rigbake
