#include "formats/import.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/base/codes/input.h"
#include "formats/base/text.h"
#include "formats/bvh/read.h"
#include "formats/fbx/read.h"
#include "formats/gltf/read.h"
#include "formats/json/document.h"
#include "formats/json/paths.h"
#include "formats/scene/check.h"
#include "formats/scene/levels.h"
#include "formats/svg/gzip.h"
#include "formats/svg/read.h"

namespace rigbake {
namespace {

// Enough for the licence comments and XML preambles that exporters write first.
constexpr size_t kHeadBytes = 16384;

bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

// The start of a text file in lower case, after blank and comment lines.
std::string head_of(ByteSpan bytes) {
    const std::string text = lower_case(decode_text(bytes.first(std::min(bytes.size(), kHeadBytes))));
    std::string_view rest = trimmed(text);
    while (rest.starts_with('#') || rest.starts_with("//")) {
        rest = trimmed(rest.substr(std::min(rest.find_first_of("\r\n"), rest.size())));
    }
    return std::string(rest);
}

bool is_web_page(std::string_view head) { return head.starts_with("<!doctype html") || head.starts_with("<html"); }

// Looks for a top-level key that only glTF has, without parsing what may be a huge or broken file.
bool is_gltf_json(std::string_view text) {
    int depth = 0;
    for (size_t at = 0; at < text.size(); ++at) {
        depth += (text[at] == '{' || text[at] == '[') - (text[at] == '}' || text[at] == ']');
        if (text[at] != '"') continue;
        const size_t start = ++at;
        while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
        if (depth != 1 || at >= text.size()) continue;
        const std::string_view key = text.substr(start, at - start);
        const bool known = key == "asset" || key == "accessors" || key == "bufferViews" || key == "nodes";
        if (known && trimmed(text.substr(at + 1, 64)).starts_with(':')) return true;
    }
    return false;
}

struct ForeignFormat {
    std::string_view signature, name, way_out;
};

constexpr std::string_view kExportIt = "open it in Blender or another art tool and export glTF 2.0 or FBX";
constexpr std::string_view kUnpackIt = "unpack it; if it is a .blend or .usdz file, export glTF 2.0 or FBX from it";
constexpr ForeignFormat kForeignFormats[] = {
    {"BLENDER", "a Blender (.blend) file", "use File > Export > glTF 2.0 in Blender"},
    {"\x28\xB5\x2F\xFD", "a Zstandard archive, as a compressed Blender (.blend) file is", kUnpackIt},
    {"\x1F\x8B", "a gzip archive, as a compressed Blender (.blend) file is", kUnpackIt},
    {"PK\x03\x04", "a zip archive, as a USD (.usdz) package is", kUnpackIt},
    {"PXR-USDC", "a USD file", kExportIt},
    {"#usda", "a USD file", kExportIt},
    {"//Maya ASCII", "a Maya scene", "use File > Export All > FBX in Maya"},
    {"\x89RBK", "already baked", "give the source file, or turn this one into glTF with `rigbake export`"},
};

void refuse(const Input& input, Diagnostics& diagnostics) {
    const std::string head = head_of(input.bytes);
    const Location where{input.path};
    if (head.starts_with("version https://git-lfs")) {
        diagnostics.error(codes::kLfsPointer, where, "this is a Git LFS pointer, not the asset; run `git lfs pull`");
        return;
    }
    if (input.bytes.empty()) {
        diagnostics.error(codes::kTruncated, where, "the file is empty; copy or export it again");
        return;
    }
    std::string message = "this is not a glTF, GLB, FBX, BVH, SVG or path JSON file; export it as one of those";
    if (contains(head, "<collada")) message = fmt::format("this is a Collada (.dae) file; {}", kExportIt);
    if (is_web_page(head)) message = "this is a web page, not the asset; download the file itself, by its raw link";
    if (head.starts_with("```")) message = "this starts with a Markdown fence; delete the lines with ```";
    for (const ForeignFormat& format : kForeignFormats) {
        if (!as_text(input.bytes).starts_with(format.signature)) continue;
        message = fmt::format("this is {}; {}", format.name, format.way_out);
    }
    diagnostics.error(codes::kUnsupportedFormat, where, message);
}

std::optional<Source> as_source(std::optional<Scene> scene) {
    return scene ? std::optional(Source{std::move(*scene)}) : std::nullopt;
}

std::optional<Source> read_any(const Input& input, Diagnostics& diagnostics) {
    switch (recognise(input.bytes)) {
        case Format::kGltf: return read_gltf(input, diagnostics);
        case Format::kFbx: return as_source(read_fbx(input, diagnostics));
        case Format::kBvh: return as_source(read_bvh(input, diagnostics));
        case Format::kSvg: return read_svg(input, diagnostics);
        case Format::kJson: {
            const auto document =
                parse_json(bytes_of(input.file_text(input.bytes, diagnostics)), input.path, diagnostics);
            if (!document) return std::nullopt;
            if (is_paths_document(*document)) return read_paths(*document, input.path, diagnostics);
            if (!document->contains("inputs")) break;
            diagnostics.error(codes::kUnsupportedFormat, {input.path},
                              "this is a recipe, which must be a .json file and come first; name it first, or name its "
                              "inputs instead");
            return std::nullopt;
        }
        case Format::kRbk:
        case Format::kUnknown: break;
    }
    refuse(input, diagnostics);
    return std::nullopt;
}

}  // namespace

Format recognise(ByteSpan bytes) {
    const std::string_view raw = as_text(bytes);
    if (raw.starts_with("glTF")) return Format::kGltf;
    if (raw.starts_with("Kaydara FBX Binary")) return Format::kFbx;
    if (raw.starts_with("\x89RBK")) return Format::kRbk;
    if (svg::is_gzip(bytes)) {
        const Bytes start = svg::gunzip(bytes, kHeadBytes).bytes;
        return !svg::is_gzip(start) && recognise(start) == Format::kSvg ? Format::kSvg : Format::kUnknown;
    }
    const std::string head = head_of(bytes);
    if (head.starts_with('{') || head.starts_with('[') || head.starts_with("/*")) {
        const bool wide = raw.starts_with("\xFF\xFE") || raw.starts_with("\xFE\xFF");
        return (wide ? is_gltf_json(decode_text(bytes)) : is_gltf_json(raw)) ? Format::kGltf : Format::kJson;
    }
    if (is_web_page(head)) return Format::kUnknown;
    if (head.starts_with('<'))
        return contains(head, "<svg") || contains(head, ":svg") ? Format::kSvg : Format::kUnknown;
    if (head.starts_with("; fbx") || contains(head, "fbxheaderextension:")) return Format::kFbx;
    const bool bvh = head.starts_with("hierarchy") || (contains(head, "hierarchy") && contains(head, "channels"));
    return bvh ? Format::kBvh : Format::kUnknown;
}

std::optional<Source> import_file(const Input& input, Diagnostics& diagnostics) {
    const uint64_t before = diagnostics.error_count();
    std::optional<Source> source = read_any(input, diagnostics);
    if (!source) return std::nullopt;
    source->scene.file = input.path;
    for (Clip& clip : source->scene.clips) clip.file = input.path;
    check_scene(source->scene, diagnostics);
    if (diagnostics.error_count() != before) return std::nullopt;
    assign_levels_by_name(source->scene, diagnostics);
    return source;
}

}  // namespace rigbake
