#include "formats/gltf/read/document.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/base/codes/input.h"
#include "formats/base/text.h"
#include "formats/gltf/material_json.h"
#include "formats/json/document.h"

namespace rigbake::gltf {
namespace {

// Once parsed, a value takes up to a hundred bytes and an object several hundred, however short their text.
constexpr uint64_t kMaxJsonValues = 5'000'000, kMaxJsonObjects = 1'000'000;

constexpr std::string_view kReadExtensions[] = {
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_avif",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_implicit_shapes",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_physics_rigid_bodies",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "VRM",
    "VRMC_vrm",
    "VRMC_vrm_animation",
    "MSFT_lod",
};

bool refuse_version_one(const Input& input, Diagnostics& diagnostics) {
    return diagnostics.error(codes::kUnsupportedFormat, {input.path},
                             "this is glTF 1, and only glTF 2.0 is read; export it again as glTF 2.0, or upgrade it "
                             "with gltf-pipeline");
}

bool split_glb(const Input& input, ByteSpan& json, std::optional<ByteSpan>& binary, Diagnostics& diagnostics) {
    const auto truncated = [&](const std::string& detail) {
        return diagnostics.error(codes::kTruncated, {input.path},
                                 fmt::format("the file is truncated: {}; copy or export it again", detail));
    };
    ByteReader header(input.bytes.subspan(4));
    const auto version = header.read<uint32_t>();
    const auto declared = header.read<uint32_t>();
    if (!header.ok()) return truncated("it ends inside the GLB header");
    if (version == 1) return refuse_version_one(input, diagnostics);
    if (version != 2) {
        return diagnostics.error(codes::kUnsupportedFormat, {input.path},
                                 fmt::format("this is GLB version {}; export it as glTF 2.0", version));
    }
    if (declared > input.bytes.size()) {
        return truncated(fmt::format("its header declares {} bytes and it has {}", declared, input.bytes.size()));
    }
    ByteReader chunks(input.bytes.first(declared));
    chunks.take(12);
    for (int index = 0; index == 0 || chunks.remaining() >= 8; ++index) {
        const auto size = chunks.read<uint32_t>();
        const std::string_view type = as_text(chunks.take(4));
        const ByteSpan contents = chunks.take(size);
        if (!chunks.ok() || (index == 0 && type != "JSON")) {
            return diagnostics.error(codes::kMalformed, {input.path, fmt::format("GLB chunk {}", index)},
                                     fmt::format("{}; export it again, and copy it as binary, not text",
                                                 chunks.ok() ? "is not JSON" : "runs past the end of the file"));
        }
        if (index == 0) json = contents;
        if (!binary && type == std::string_view("BIN\0", 4)) {
            binary = contents;
        } else if (index > 0 && !contents.empty()) {
            diagnostics.note(codes::kUnsupportedFeature, {input.path},
                             fmt::format("the GLB chunk '{}' is left out", valid_utf8(type)));
        }
    }
    while (!json.empty() && json.back() == 0) json = json.first(json.size() - 1);  // some writers pad with zeros
    return true;
}

// Counts punctuation, so that a huge document is refused without being parsed.
bool check_json_size(ByteSpan text, const Input& input, Diagnostics& diagnostics) {
    uint64_t values = 0, objects = 0;
    for (const uint8_t c : text) {
        values += c == ',' || c == '[' || c == '{';
        objects += c == '{';
        if (values <= kMaxJsonValues && objects <= kMaxJsonObjects) continue;
        return diagnostics.error(codes::kOverLimit, {input.path},
                                 fmt::format("over the limit of {} JSON values or {} objects; split the file",
                                             kMaxJsonValues, kMaxJsonObjects));
    }
    return true;
}

bool check_version(const Value& json, const Input& input, Diagnostics& diagnostics) {
    const Value& asset = json["asset"];
    const std::string& version = asset["version"].text();
    if (version == "1" || version.starts_with("1.") || asset["version"].number() == 1 || json["nodes"].is_object() ||
        json["accessors"].is_object()) {
        return refuse_version_one(input, diagnostics);
    }
    if (version.empty() && asset["version"].number() != 2) {
        return diagnostics.error(codes::kMalformed, {input.path, "asset.version", asset.line()},
                                 "is missing; export the file again as glTF 2.0");
    }
    // A later 2.x file can be read unless it says otherwise.
    const std::string& least = asset["minVersion"].text();
    const bool too_new = !least.empty() && parse_number(least) != 2.0;
    if (!too_new && (version.empty() || version == "2" || version.starts_with("2."))) return true;
    return diagnostics.error(codes::kUnsupportedFormat, {input.path},
                             fmt::format("this is glTF {}; export it as glTF 2.0", too_new ? least : version));
}

bool only_changes_looks(std::string_view extension) {
    for (const std::string_view part : {"_materials_", "_texture_", "_lights_", "_xmp", "_techniques_", "VRM"}) {
        if (extension.find(part) != std::string_view::npos) return true;
    }
    return false;
}

bool check_extensions(const Value& json, const Input& input, Diagnostics& diagnostics) {
    std::set<std::string> seen;
    std::vector<std::string> ignored;
    bool readable = true;
    for (const bool required : {true, false}) {
        for (const Value& entry : json[required ? "extensionsRequired" : "extensionsUsed"].items()) {
            const std::string& name = entry.text();
            if (std::ranges::count(kReadExtensions, name) != 0 || is_kept_material_extension(name) ||
                !seen.insert(name).second)
                continue;
            if (required && !only_changes_looks(name)) {
                readable = diagnostics.error(
                    codes::kUnsupportedFeature, {input.path},
                    fmt::format("requires the extension {}, which is not read; export it without", name));
            } else if (required) {
                diagnostics.warn(codes::kUnsupportedFeature, {input.path},
                                 fmt::format("what the extension {} adds is left out; export it without", name));
            } else {
                ignored.push_back(name);
            }
        }
    }
    if (!ignored.empty()) {
        diagnostics.note(codes::kUnsupportedFeature, {input.path},
                         fmt::format("optional extensions are left out: {}", quoted_list(ignored, 20)));
    }
    return readable;
}

// Old VRM exporters write -1 for an index that is absent, and put extras among a morph's attributes.
Value without_absent_indices(const Value& value, std::string_view key) {
    if (key == "extensions" || key == "extras" || (!value.is_array() && !value.is_object())) return value;
    Value kept = value.is_array() ? Value::array() : Value::object();
    kept.set_line(value.line());
    for (const Value& item : value.items()) kept.push(without_absent_indices(item, key));
    for (const Member& member : value.members()) {
        const bool absent = member.value["index"] == Value(-1) || (member.value == Value(-1) && member.key != "scale");
        if (absent || (key == "targets" && member.key == "extras")) continue;
        kept.append(member.key, without_absent_indices(member.value, member.key));
    }
    return kept;
}

}  // namespace

std::optional<Document> open_document(const Input& input, Diagnostics& diagnostics) {
    Document document;
    ByteSpan text = input.bytes;
    if (as_text(text).starts_with("glTF") && !split_glb(input, text, document.binary_chunk, diagnostics)) {
        return std::nullopt;
    }
    if (!check_json_size(text, input, diagnostics)) return std::nullopt;
    auto json =
        parse_json(bytes_of(input.file_text(text, diagnostics)), input.path, diagnostics, RepeatedKey::kLaterWins);
    if (!json || !check_version(*json, input, diagnostics) || !check_extensions(*json, input, diagnostics)) {
        return std::nullopt;
    }
    document.json = (*json)["extensions"].contains("VRM") ? without_absent_indices(*json, "") : std::move(*json);
    return document;
}

}  // namespace rigbake::gltf
