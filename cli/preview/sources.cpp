#include "cli/preview/sources.h"

#include "formats/base/base64.h"
#include "formats/base/codes/run.h"
#include "formats/scene/scene.h"

namespace rigbake {

Value page_sources(const LoadedAsset& loaded, const Context& context, Diagnostics& diagnostics) {
    Value sources = Value::array();
    for (const InputFile& input : loaded.recipe.settings.inputs) {
        Value clips = Value::array();
        for (const Clip& clip : loaded.rig.clips) {
            if (!clip.retargeted || clip.file != input.file) continue;
            clips.push(Value::object({{"name", clip.name},
                                      {"source", clip.retargeted->source_clip},
                                      {"start", clip.retargeted->source_start},
                                      {"speed", clip.retargeted->source_speed}}));
        }
        if (clips.items().empty()) continue;
        Recipe alone{.allow_read = loaded.recipe.allow_read};
        alone.settings.inputs = {input};
        alone.settings.input = loaded.recipe.settings.input;
        alone.settings.input.joint_names.clear();
        alone.settings.input.roles.clear();
        alone.settings.meshes = false;
        alone.settings.clip.codec.error_at = ErrorAt::kJoints;
        DiskFiles files;
        // What there is to say about the file was said when the asset was baked.
        Diagnostics repeated;
        if (const std::optional<Bytes> bytes = bake_recipe(alone, files, context, repeated)) {
            sources.push(Value::object({{"asset", to_base64(*bytes)}, {"clips", clips}}));
        } else {
            diagnostics.note(codes::kNotApplied, {input.file},
                             "does not bake alone, so the page leaves its figure out");
        }
    }
    return sources;
}

}  // namespace rigbake
