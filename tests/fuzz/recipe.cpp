// JSON that is read as the settings of a small rig. It is either refused with an error, or baked into a file that the
// runtime opens. The rig has the names that the recipes among the seeds use.
#include <cstdlib>

#include "bake/pipeline.h"
#include "bake/settings.h"
#include "formats/base/fields.h"
#include "formats/json/document.h"
#include "rbk/core.h"

namespace rigbake {

struct FuzzedRecipe {
    Settings settings;
};

void describe(Fields& fields, FuzzedRecipe& recipe) {
    describe_inputs(fields, recipe.settings);
    describe_settings(fields, recipe.settings);
}

namespace {

Source small_rig() {
    Scene scene{.file = "rig", .metres_per_unit = 1, .skins = {{}}};
    for (const char* name : {"hips", "spine", "chest", "foot_l", "foot_r"}) {
        const uint32_t joint = scene.nodes.size();
        const Vec3 offset = joint < 3 ? Vec3{0, 0.5, 0} : Vec3{joint - 3.5, -0.5, 0};
        scene.nodes.push_back({name, joint == 0 ? kNone : joint == 2 ? 1 : 0, {offset}});
        scene.skins[0].joints.push_back(joint);
        scene.skins[0].inverse_bind.emplace_back();
    }
    scene.meshes.push_back({.skin = 0,
                            .indices = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3},
                            .positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                            .influences_per_vertex = 2,
                            .influences = {{0, 1}, {1, 1}, {1, 1}, {2, 3}, {2, 1}, {3, 1}, {4, 1}, {0, 0}}});
    for (const char* name : {"idle", "walk", "run", "wave"}) {
        const double stride = scene.clips.size();
        const Track travel{0, Property::kTranslation, Interpolation::kLinear, {0, 1}, {0, 0.5, 0, 0, 0.5, stride}};
        const Track bend{1, Property::kRotation, Interpolation::kLinear, {0, 1}, {0, 0, 0, 1, 0.1, 0, 0, 1}};
        scene.clips.push_back({.name = name, .duration = 1, .tracks = {travel, bend}});
    }
    return {scene};
}

}  // namespace
}  // namespace rigbake

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace rigbake;
    const std::string file = "fuzz.json";
    Diagnostics diagnostics;
    const std::optional<Value> json = parse_json({data, size}, file, diagnostics);
    FuzzedRecipe recipe;
    if (!json || !read_fields(*json, {file, "", diagnostics}, recipe)) return 0;
    recipe.settings.inputs.resize(1);
    std::optional<Prepared> prepared = prepare(std::vector(source_files(recipe.settings).size(), small_rig()),
                                               recipe.settings, {.lint = true}, diagnostics);
    const auto bytes = prepared ? bake(*prepared, recipe.settings, {.lint = true}, diagnostics) : std::nullopt;
    rbk_asset asset;
    if (bytes ? rbk_open(bytes->data(), bytes->size(), 0, &asset) != RBK_OK : !diagnostics.failed()) std::abort();
    return 0;
}
