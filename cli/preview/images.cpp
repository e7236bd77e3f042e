#include "cli/preview/images.h"

#include "bake/texture/stages.h"
#include "bake/unbake/unbake.h"
#include "formats/base/base64.h"

namespace rigbake {

Value page_images(const LoadedAsset& loaded, const std::string& beside, const Context& context,
                  Diagnostics& diagnostics) {
    Scene scene;
    unbake_materials(loaded.opened.asset(), scene);
    DiskFiles files;
    for (const std::string& path : loaded.recipe.allow_read) files.allow(path);
    std::vector<bool> is_copied(scene.images.size());
    for (size_t i = 0; i < scene.images.size(); ++i) {
        Image& image = scene.images[i];
        is_copied[i] = image.bytes.empty() && !image.reference.empty();
        if (!is_copied[i]) continue;
        image.bytes =
            i < loaded.rig.images.size()
                ? loaded.rig.images[i].bytes
                : files.read_reference({beside}, image.reference, Severity::kWarning, diagnostics).value_or(Bytes{});
    }
    std::vector<std::string> copies(scene.images.size());
    context.for_each(copies.size(), diagnostics, [&](size_t i, Diagnostics& found) {
        const std::optional<Bytes> png = as_portable(scene.images[i], beside, found);
        if (png || is_copied[i]) copies[i] = to_base64(png ? *png : scene.images[i].bytes);
    });
    return Value::array_of(copies);
}

}  // namespace rigbake
