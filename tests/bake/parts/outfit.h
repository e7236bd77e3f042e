#pragma once

#include <algorithm>

#include "bake/pipeline.h"
#include "bake/rig/names.h"
#include "bake/rig/rest.h"
#include "bake/rig/sampling.h"
#include "bake/settings.h"
#include "formats/base/fields.h"
#include "tests/bake/parts/sleeve.h"
#include "tests/support/expect.h"
#include "tests/support/run.h"

namespace rigbake::test {

/// Scenes through `prepare`: the inputs, then one for each part and prop that the recipe names.
struct Outfit {
    Scene rig;
    BakedAsset asset;
    Diagnostics found;

    Outfit(const std::vector<Scene>& scenes, std::string_view recipe, const Context& context = {}) {
        Settings settings;
        Fields fields;
        describe_settings(fields, settings);
        if (!fields.read(json_of(recipe), {"recipe", "", found})) return;
        std::vector<Source> sources;
        sources.reserve(scenes.size());
        for (const Scene& scene : scenes) sources.push_back({scene});
        if (auto prepared = prepare(sources, settings, context, found)) {
            rig = std::move(prepared->rig);
            asset = std::move(prepared->asset);
        }
    }

    uint32_t joint(const std::string& name) const { return RestScene(rig).find(name); }
    /// The first on that node. Throws if there is none.
    const Mesh& mesh(const std::string& node) const {
        return rig.meshes.at(std::ranges::find(rig.meshes, joint(node), &Mesh::node) - rig.meshes.begin());
    }
    /// At the end of the first clip, or at rest if there is none.
    std::vector<Vec3> posed(const std::string& node) const {
        const Pose pose = rig.clips.empty() ? rest_pose(rig) : evaluate_clip(rig, rig.clips[0], rig.clips[0].duration);
        return deform_mesh(rig, mesh(node), model_pose(rig, pose.joints), pose.weights);
    }
    double weight(const std::string& node, size_t vertex, const std::string& on) const {
        const Mesh& skinned = mesh(node);
        double sum = 0;
        for (size_t i = 0; i < skinned.influences_per_vertex; ++i) {
            const Influence each = skinned.influences.at(vertex * skinned.influences_per_vertex + i);
            if (rig.nodes[rig.skins[skinned.skin].joints[each.joint]].name == on) sum += each.weight;
        }
        return sum;
    }
};

/// Turns a joint by a right angle about Z in one second.
inline Clip bending_clip(uint32_t joint) {
    const double half = std::sqrt(0.5);
    return {.name = "bend",
            .duration = 1,
            .tracks = {{joint, Property::kRotation, Interpolation::kLinear, {0, 1}, {0, 0, 0, 1, 0, 0, half, half}}}};
}

}  // namespace rigbake::test
