#include "cli/asset/contents.h"

#include "bake/unbake/unbake.h"
#include "bake/unbake/uncompressed.h"
#include "cli/asset/recipe.h"
#include "formats/scene/check.h"

namespace rigbake {

std::optional<Contents> load_contents(std::span<const std::string> inputs, const Invocation& invocation,
                                      Diagnostics& diagnostics) {
    if (inputs.size() == 1 && is_baked_file(inputs[0])) {
        std::optional<OpenAsset> opened = load_asset(inputs, Value::object(), invocation.context, diagnostics);
        if (!opened) return std::nullopt;
        Scene scene = unbake_scene(opened->asset(), invocation.context);
        scene.file = inputs[0];
        // The runtime checks a file's structure, but not its numbers.
        if (!check_scene(scene, diagnostics)) return std::nullopt;
        return Contents{std::move(scene), std::move(*opened)};
    }
    DiskFiles files;
    const uint64_t before = diagnostics.error_count();
    const std::optional<Recipe> recipe = load_recipe(inputs, invocation.settings, files, diagnostics);
    if (!recipe) return std::nullopt;
    std::optional<std::vector<Source>> sources = import_inputs(*recipe, files, diagnostics);
    if (!sources) return std::nullopt;
    auto whole = assemble_uncompressed(std::move(*sources), recipe->settings, invocation.context, diagnostics);
    if (!whole || diagnostics.error_count() != before) return std::nullopt;
    std::optional<OpenAsset> cooked = OpenAsset::open(std::move(whole->cooked), inputs[0], diagnostics);
    if (!cooked) return std::nullopt;
    return Contents{std::move(whole->scene), std::move(*cooked)};
}

}  // namespace rigbake
