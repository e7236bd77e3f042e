#include "bake/texture/settings.h"

#include <algorithm>

#include "bake/texture/pixels.h"
#include "formats/base/fields.h"

namespace rigbake {

void describe(Fields& fields, TextureSettings& settings) {
    fields.choice("textures", settings.format,
                  "Store equal images once, as they are, as WebP, or in KTX2 with mipmaps; astc has blocks of 6x6",
                  {"source", "webp", "bc", "astc", "astc4x4", "astc8x8"});
    fields.integer("texture_size", settings.longest_side, "Shrink images until no side has more pixels than this",
                   {4, kLongestImageSide});
    fields.integer("texture_quality", settings.quality, "Of lossy WebP, and of a JPEG that is shrunk; 92 unless given",
                   {1, 100});
    const auto read_folder = [&settings](const Value& value, const Cursor& at) {
        std::string& folder = settings.folder = value.text();
        std::ranges::replace(folder, '\\', '/');
        const bool leaves = folder.starts_with('/') || ('/' + folder + '/').find("/../") != std::string::npos;
        return (value.is_text() && !leaves && folder.find('\0') == std::string::npos) ||
               at.expected(value, "a folder below the output's, such as textures, or . for that itself");
    };
    fields
        .custom("texture_folder", "Write the images into this folder beside the output, in place of embedding them",
                Value::object({{"type", "string"}}), read_folder)
        .shown_as("FOLDER");
}

}  // namespace rigbake
