// JSON that is read as the glTF physics extensions of a small scene, with a "recipe" and a "scenario" for it. It is
// either refused with an error, or cooked into a file that the runtime opens, and simulated for a few steps.
#include <algorithm>
#include <cstdlib>

#include "bake/physics/stages.h"
#include "bake/simulate/run.h"
#include "formats/base/fields.h"
#include "formats/gltf/physics.h"
#include "formats/json/document.h"
#include "formats/rbk/baked.h"

namespace {

rigbake::Source four_tetrahedra() {
    using namespace rigbake;
    Source source;
    for (uint32_t node = 0; node < 4; ++node) {
        const Transform rest{{0, 1, 0}, {}, {node == 3 ? -2.0 : 1.0, 1, 1}};
        source.scene.nodes.push_back({std::string(1, "abcd"[node]), node % 2 ? node - 1 : kNone, rest, node});
        source.scene.meshes.push_back({.node = node,
                                       .indices = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3},
                                       .positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}});
    }
    return source;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace rigbake;
    const std::string file = "fuzz.json";
    Diagnostics diagnostics;
    const std::optional<Value> json = parse_json({data, size}, file, diagnostics);
    Source source = four_tetrahedra();
    PhysicsSettings settings;
    if (!json || !read_gltf_physics(*json, file, source, diagnostics)) return 0;
    if (json->contains("recipe") && !read_fields((*json)["recipe"], {file, "", diagnostics}, settings)) return 0;
    const PhysicsPlan plan = plan_physics({&source, 1}, source.scene, settings, diagnostics);
    if (diagnostics.failed()) return 0;
    BakedAsset baked{.skeleton = {source.scene.nodes}};
    baked.physics = cook_physics(plan, source.scene, settings, {.lint = true}, diagnostics);
    const std::optional<Bytes> bytes = write_asset(baked);
    rbk_asset asset;
    if (!bytes || rbk_open(bytes->data(), bytes->size(), 0, &asset) != RBK_OK) std::abort();
    if (std::optional<simulate::Scenario> scenario = simulate::read_scenario((*json)["scenario"], file, diagnostics)) {
        scenario->duration = std::min(scenario->duration, 0.1);
        simulate::run_scenario(asset, std::move(*scenario), {.file = file, .record = true});
    }
    return 0;
}
