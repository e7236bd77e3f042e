// Puts authored weights into the one form that later stages rely on.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "bake/geometry/points.h"
#include "bake/mesh/binding.h"
#include "bake/mesh/stages.h"
#include "bake/rig/mesh_location.h"
#include "formats/base/codes/mesh.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

// Weights that were exported as bytes may each be half a step out, or a whole one if they were truncated.
constexpr double kWeightSumSlack = 4.0 / 255;

// The vertices of one mesh that have one fault.
struct WeightFault {
    size_t count = 0, first = 0;

    void add(size_t vertex) { first = count++ == 0 ? vertex : first; }
    std::string subject(std::string_view one, std::string_view many) const {
        return fmt::format("{} {}", counted(count, "vertex", "vertices"), count == 1 ? one : many);
    }
};

struct WeightFaults {
    WeightFault negative, repeated, unused, sum;
    double worst_sum = 1;
};

// Orders the skin's joints parents first, and returns the new slot of each old one.
std::vector<uint32_t> sort_skin(Skin& skin) {
    std::vector<uint32_t> order(skin.joints.size()), slot_of(order.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](uint32_t a, uint32_t b) { return skin.joints[a] < skin.joints[b]; });
    const Skin old = skin;
    for (uint32_t slot = 0; slot < order.size(); ++slot) {
        skin.joints[slot] = old.joints[order[slot]];
        skin.inverse_bind[slot] = old.inverse_bind[order[slot]];
        slot_of[order[slot]] = slot;
    }
    return slot_of;
}

void clean_vertex(std::span<Influence> influences, std::span<const uint32_t> slot_of, size_t vertex,
                  WeightFaults& faults) {
    bool negative = false, unused = false, repeated = false;
    auto end = influences.begin();
    double sum = 0;
    for (const Influence influence : influences) {
        negative = negative || influence.weight < 0;
        unused = unused || influence.joint >= slot_of.size();
        if (influence.weight <= 0) continue;
        sum += influence.weight;
        const uint32_t slot = slot_of[influence.joint];
        const auto same = std::find_if(influences.begin(), end, [&](Influence other) { return other.joint == slot; });
        if (same == end) {
            *end++ = {slot, influence.weight};
        } else {
            same->weight += influence.weight;
            repeated = true;
        }
    }
    std::fill(end, influences.end(), Influence{});
    for (auto each = influences.begin(); each != end; ++each) each->weight = narrow(each->weight / sum);
    std::sort(influences.begin(), end,
              [](Influence a, Influence b) { return a.weight != b.weight ? a.weight > b.weight : a.joint < b.joint; });
    if (negative) faults.negative.add(vertex);
    if (unused) faults.unused.add(vertex);
    if (repeated) faults.repeated.add(vertex);
    if (sum > 0 && !negative && std::abs(sum - 1) > kWeightSumSlack) {
        faults.sum.add(vertex);
        if (std::abs(sum - 1) > std::abs(faults.worst_sum - 1)) faults.worst_sum = sum;
    }
}

void clean_mesh_weights(const Scene& rig, Mesh& mesh, std::span<const uint32_t> slot_of, Diagnostics& diagnostics) {
    WeightFaults faults;
    const size_t width = mesh.influences_per_vertex;
    for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        clean_vertex(std::span(mesh.influences).subspan(vertex * width, width), slot_of, vertex, faults);
    }
    const auto warn = [&](Code code, const WeightFault& fault, const std::string& text) {
        if (fault.count == 0) return;
        diagnostics.warn(code, mesh_location(rig, mesh, fault.first), fault.subject("has ", "have ") + text);
    };
    warn(codes::kNegativeWeight, faults.negative, "a weight below zero, which was dropped; paint the weights again");
    warn(codes::kRepeatedInfluence, faults.repeated,
         "one joint listed more than once, so its weights were added together; clean the weights before exporting");
    warn(codes::kUnusedInfluence, faults.unused,
         "an influence of no weight on a joint that the skin lacks, which was ignored; export with such slots as 0");
    warn(codes::kWeightSum, faults.sum,
         fmt::format("weights that do not sum to 1 (at worst {:.3g}) and were divided by their sum; normalise the "
                     "weights before exporting",
                     faults.worst_sum));
}

// The vertices of a skin's meshes that have weights.
struct PaintedVertices {
    std::vector<Vec3> points;
    std::vector<std::span<const Influence>> influences;
};

// If nothing at all is painted, the joints themselves stand in; `whole` holds their influences.
PaintedVertices find_painted(std::span<Mesh* const> meshes, const Skin& skin, std::vector<Influence>& whole) {
    PaintedVertices painted;
    const auto add = [&](Vec3 point, std::span<const Influence> influences) {
        painted.points.push_back(point);
        painted.influences.push_back(influences);
    };
    for (const Mesh* mesh : meshes) {
        for (size_t vertex = 0; vertex < mesh->positions.size(); ++vertex) {
            const std::span<const Influence> influences = vertex_influences(*mesh, vertex);
            if (!influences.empty()) add(widen(mesh->positions[vertex]), influences);
        }
    }
    if (!painted.points.empty()) return painted;
    for (uint32_t slot = 0; slot < skin.joints.size(); ++slot) whole.push_back({slot, 1});
    for (const Influence& each : whole) add(bind_pivot(skin.inverse_bind[each.joint]), {&each, 1});
    return painted;
}

bool has_unweighted_vertex(const Mesh* mesh) {
    for (size_t i = 0; i < mesh->influences.size(); i += mesh->influences_per_vertex) {
        if (mesh->influences[i].weight == 0) return true;
    }
    return false;
}

void widen_influences(Mesh& mesh, uint32_t width) {
    const size_t old_width = mesh.influences_per_vertex;
    if (old_width >= width) return;
    std::vector<Influence> wider(mesh.positions.size() * width);
    for (size_t i = 0; i < mesh.influences.size(); ++i)
        wider[i / old_width * width + i % old_width] = mesh.influences[i];
    mesh.influences = std::move(wider);
    mesh.influences_per_vertex = width;
}

void bind_unweighted(const Scene& rig, std::span<Mesh* const> meshes, Diagnostics& diagnostics) {
    if (std::none_of(meshes.begin(), meshes.end(), has_unweighted_vertex)) return;
    uint32_t width = 0;
    for (const Mesh* mesh : meshes) width = std::max(width, mesh->influences_per_vertex);
    for (Mesh* mesh : meshes) widen_influences(*mesh, has_unweighted_vertex(mesh) ? width : 0);
    const Skin& skin = rig.skins[meshes[0]->skin];
    std::vector<Influence> whole;
    const PaintedVertices painted = find_painted(meshes, skin, whole);
    const PointCloud cloud(painted.points);
    for (Mesh* mesh : meshes) {
        WeightFault fault;
        for (size_t vertex = 0; vertex < mesh->positions.size(); ++vertex) {
            if (!vertex_influences(*mesh, vertex).empty()) continue;
            const auto found = painted.influences[cloud.nearest(widen(mesh->positions[vertex]))];
            std::copy(found.begin(), found.end(), &mesh->influences[vertex * width]);
            fault.add(vertex);
        }
        if (fault.count == 0) continue;
        const uint32_t joint = skin.joints[vertex_influences(*mesh, fault.first)[0].joint];
        diagnostics.warn(codes::kUnweightedVertex, mesh_location(rig, *mesh, fault.first),
                         fmt::format("{} the nearest {} (here joint '{}'); paint weights there",
                                     fault.subject("has no weight and now follows", "have no weight and now follow"),
                                     whole.empty() ? "painted vertex" : "joint", rig.nodes[joint].name));
    }
}

}  // namespace

void repair_weights(Scene& rig, const Context& context, Diagnostics& diagnostics) {
    std::vector<std::vector<uint32_t>> slots_of;
    slots_of.reserve(rig.skins.size());
    for (Skin& skin : rig.skins) slots_of.push_back(sort_skin(skin));
    std::vector<std::vector<Mesh*>> by_skin(rig.skins.size());
    for (Mesh& mesh : rig.meshes) {
        if (mesh.skin != kNone) by_skin[mesh.skin].push_back(&mesh);
    }
    context.for_each(by_skin.size(), diagnostics, [&](size_t skin, Diagnostics& found) {
        for (Mesh* mesh : by_skin[skin]) clean_mesh_weights(rig, *mesh, slots_of[skin], found);
        bind_unweighted(rig, by_skin[skin], found);
    });
}

}  // namespace rigbake
