#include "bake/unbake/uncompressed.h"

#include "bake/lint/stages.h"
#include "bake/mesh/stages.h"
#include "bake/path/stages.h"
#include "bake/physics/stages.h"
#include "bake/pipeline.h"
#include "bake/settings.h"
#include "formats/base/codes/input.h"
#include "formats/rbk/baked.h"

namespace rigbake {
namespace {

std::optional<Uncompressed> run_lossless_stages(std::vector<Source>& sources, const Settings& settings,
                                                const Context& context, Diagnostics& diagnostics) {
    Scene* rig = assemble_rig(sources, settings, diagnostics);
    if (!rig) return std::nullopt;
    BakedAsset asset{
        .paths = bake_paths(sources, settings.path, settings.clip.codec.tolerance_metres, context, diagnostics)};
    const PhysicsPlan plan = gather_physics(sources, *rig, settings.physics, diagnostics);
    repair_weights(*rig, context, diagnostics);
    if (!diagnostics.failed()) asset.physics = cook_physics(plan, *rig, settings.physics, context, diagnostics);
    if (diagnostics.failed()) return std::nullopt;
    asset.skeleton = {rig->nodes, rig->morphs};
    std::optional<Bytes> cooked = write_asset(asset);
    if (!cooked) {
        diagnostics.error(codes::kOverLimit, {rig->file}, "the paths and physics would pass 4 GiB; split the asset");
        return std::nullopt;
    }
    if (!settings.meshes) {
        rig->meshes.clear();
        rig->materials.clear();
        rig->images.clear();
    }
    return Uncompressed{std::move(*rig), std::move(*cooked)};
}

}  // namespace

std::optional<Uncompressed> assemble_uncompressed(std::vector<Source> sources, const Settings& settings,
                                                  const Context& context, Diagnostics& diagnostics) {
    Diagnostics found;
    std::optional<Uncompressed> result = run_lossless_stages(sources, settings, context, found);
    found = apply_policy(found, settings.lint);
    diagnostics.merge(found);
    return found.failed() ? std::nullopt : std::move(result);
}

}  // namespace rigbake
