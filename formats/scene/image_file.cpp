#include "formats/scene/image_file.h"

#include <fmt/format.h>

#include "formats/base/codes/texture.h"
#include "formats/base/text.h"

namespace rigbake {

std::string image_mime_type(ByteSpan bytes, std::string_view path) {
    constexpr std::pair<std::string_view, const char*> kByContent[] = {{"\x89PNG*", "image/png"},
                                                                       {"\xFF\xD8\xFF*", "image/jpeg"},
                                                                       {"DDS *", "image/vnd-ms.dds"},
                                                                       {"\xABKTX 20*", "image/ktx2"},
                                                                       {"RIFF????WEBP*", "image/webp"},
                                                                       {"GIF8*", "image/gif"},
                                                                       {"8BPS*", "image/vnd.adobe.photoshop"}};
    constexpr std::pair<std::string_view, const char*> kByName[] = {
        {".png", "image/png"}, {".jpg", "image/jpeg"},  {".jpeg", "image/jpeg"}, {".webp", "image/webp"},
        {".bmp", "image/bmp"}, {".tga", "image/x-tga"}, {".tif", "image/tiff"},  {".tiff", "image/tiff"}};
    const std::string_view first = as_text(bytes).substr(0, 4);
    if (first == std::string_view("II*\0", 4) || first == std::string_view("MM\0*", 4)) return "image/tiff";
    for (const auto& [start, type] : kByContent) {
        if (matches_wildcard(start, as_text(bytes).substr(0, 12))) return type;
    }
    for (const auto& [extension, type] : kByName) {
        if (lower_case(path).ends_with(extension)) return type;
    }
    return "";
}

bool search_for_image(const Input& input, const Location& from, Image& image, Diagnostics& diagnostics) {
    const std::vector<std::string> found = input.files.similar_images(from, image.reference);
    if (found.empty()) return false;
    std::optional<Bytes> bytes = input.files.read_reference(from, found[0], Severity::kWarning, diagnostics);
    if (!bytes) return false;
    const std::string taken = fmt::format("'{}' is not there, so '{}' was taken", image.reference, found[0]);
    if (found.size() == 1) {
        diagnostics.note(codes::kImageFound, from, taken + "; if that is another image, correct the path");
    } else {
        diagnostics.warn(codes::kImageFound, from,
                         fmt::format("{}, though {} would do as well; correct the path", taken,
                                     quoted_list(std::span(found).subspan(1))));
    }
    image.reference = found[0];
    image.bytes = std::move(*bytes);
    image.mime_type = image_mime_type(image.bytes, image.reference);
    return true;
}

}  // namespace rigbake
