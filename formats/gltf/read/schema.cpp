#include "formats/gltf/read/schema.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "formats/base/codes/input.h"
#include "formats/base/codes/scene.h"
#include "formats/base/limits.h"
#include "formats/gltf/read/unread.h"
#include "formats/json/document.h"

namespace rigbake::gltf {
namespace {

// tinygltf spends up to a few kilobytes on an object, however short its JSON is.
constexpr size_t kMaxListItems = 500'000;
constexpr size_t kMaxMaterials = 65'535;
// Each instance of a mesh copies its names.
constexpr size_t kMaxNameBytes = 4096;
// By then the file is plainly broken, and nobody reads on.
constexpr uint64_t kMostSchemaErrors = 1000;

enum class Shape : uint8_t { kText, kUri, kBool, kNumber, kWhole, kIndex, kChoice, kObject, kAny };
enum class Many : uint8_t { kOne, kList, kMap, kListOfMaps };

struct Rule {
    std::string_view key;
    Shape shape = Shape::kText;
    std::string_view detail;  ///< The list that an index points into, or the choices, each with a space either side.
    std::span<const Rule> members;
    Many many = Many::kOne;
    size_t fewest = 0, most = SIZE_MAX;
    bool is_required = false, is_hidden = false;
    std::string_view stand_in;  ///< Given to tinygltf when the key is absent, lest it drop the whole object.

    template <class T>
    constexpr Rule with(T Rule::*member, T value) const {
        Rule copy = *this;
        copy.*member = value;
        return copy;
    }
    constexpr Rule required() const { return with(&Rule::is_required, true); }
    /// Checked, but not given to tinygltf.
    constexpr Rule hidden() const { return with(&Rule::is_hidden, true); }
    constexpr Rule as(Many how) const { return with(&Rule::many, how); }
    constexpr Rule or_else(std::string_view json) const { return with(&Rule::stand_in, json); }
};

namespace rules {

constexpr Rule text(std::string_view key) { return {key, Shape::kText}; }
constexpr Rule flag(std::string_view key) { return {key, Shape::kBool}; }
constexpr Rule number(std::string_view key) { return {key, Shape::kNumber}; }
constexpr Rule size(std::string_view key) { return {key, Shape::kWhole}; }
constexpr Rule index(std::string_view key, std::string_view list) { return {key, Shape::kIndex, list}; }
constexpr Rule choice(std::string_view key, std::string_view choices) { return {key, Shape::kChoice, choices}; }
constexpr Rule object(std::string_view key, std::span<const Rule> members) {
    return {key, Shape::kObject, {}, members};
}
constexpr Rule objects(std::string_view key, std::span<const Rule> members, size_t most = kMaxListItems) {
    return {key, Shape::kObject, {}, members, Many::kList, 0, most};
}
constexpr Rule numbers(std::string_view key, size_t count) {
    return {key, Shape::kNumber, {}, {}, Many::kList, count, count};
}
constexpr Rule extensions(std::span<const Rule> members) { return object("extensions", members).hidden(); }
/// A key that is carried, by code that checks it itself. Every key without a rule is reported as left out.
constexpr Rule read_elsewhere(std::string_view key) { return Rule{key, Shape::kAny}.hidden(); }

constexpr Rule kName = text("name");
constexpr Rule kUri{"uri", Shape::kUri};
constexpr Rule kWeights = number("weights").as(Many::kList);

constexpr Rule kBuffer[] = {kUri, size("byteLength").required()};
constexpr Rule kMeshopt[] = {index("buffer", "buffers").required(),
                             size("byteOffset"),
                             size("byteLength").required(),
                             size("byteStride").required(),
                             size("count").required(),
                             choice("mode", " ATTRIBUTES TRIANGLES INDICES ").required(),
                             choice("filter", " NONE OCTAHEDRAL QUATERNION EXPONENTIAL COLOR ")};
constexpr Rule kViewExtensions[] = {object("EXT_meshopt_compression", kMeshopt),
                                    object("KHR_meshopt_compression", kMeshopt)};
constexpr Rule kView[] = {index("buffer", "buffers").required(), size("byteOffset"), size("byteLength").required(),
                          size("byteStride").hidden(), extensions(kViewExtensions)};

constexpr Rule kSparseIndices[] = {index("bufferView", "bufferViews").required(), size("byteOffset").or_else("0"),
                                   choice("componentType", " 5121 5123 5125 ").required()};
constexpr Rule kSparseValues[] = {index("bufferView", "bufferViews").required(), size("byteOffset").or_else("0")};
constexpr Rule kSparse[] = {size("count").required(), object("indices", kSparseIndices).required(),
                            object("values", kSparseValues).required()};
constexpr Rule kAccessor[] = {index("bufferView", "bufferViews"),
                              size("byteOffset"),
                              flag("normalized"),
                              choice("componentType", " 5120 5121 5122 5123 5125 5126 ").required(),
                              size("count").required(),
                              choice("type", " SCALAR VEC2 VEC3 VEC4 MAT2 MAT3 MAT4 ").required(),
                              object("sparse", kSparse)};

constexpr Rule kDraco[] = {index("bufferView", "bufferViews").required(), size("attributes").as(Many::kMap).required()};
constexpr Rule kPrimitiveExtensions[] = {object("KHR_draco_mesh_compression", kDraco)};
// tinygltf refuses indices without a buffer view, which Draco and sparse accessors have.
constexpr Rule kPrimitive[] = {index("attributes", "accessors").as(Many::kMap).or_else("{}"),
                               index("indices", "accessors").hidden(),
                               index("material", "materials"),
                               choice("mode", " 0 1 2 3 4 5 6 "),
                               index("targets", "accessors").as(Many::kListOfMaps),
                               extensions(kPrimitiveExtensions)};
constexpr Rule kMesh[] = {kName, objects("primitives", kPrimitive), kWeights};
constexpr Rule kInstancing[] = {index("attributes", "accessors").as(Many::kMap).required()};
constexpr Rule kVisibility[] = {flag("visible")};
constexpr Rule kLevels[] = {index("ids", "nodes").as(Many::kList)};
constexpr Rule kNodeExtensions[] = {object("EXT_mesh_gpu_instancing", kInstancing),
                                    object("KHR_node_visibility", kVisibility), object("MSFT_lod", kLevels),
                                    read_elsewhere("KHR_physics_rigid_bodies")};
constexpr Rule kNode[] = {kName,
                          index("children", "nodes").as(Many::kList),
                          index("mesh", "meshes"),
                          index("skin", "skins"),
                          numbers("matrix", 16),
                          numbers("translation", 3),
                          numbers("rotation", 4),
                          numbers("scale", 3),
                          kWeights,
                          extensions(kNodeExtensions)};
constexpr Rule kSkin[] = {kName, index("inverseBindMatrices", "accessors").or_else("-1"),
                          index("joints", "nodes").as(Many::kList).required()};
constexpr Rule kScene[] = {index("nodes", "nodes").as(Many::kList)};

constexpr Rule kPointer[] = {text("pointer").required()};
constexpr Rule kTargetExtensions[] = {object("KHR_animation_pointer", kPointer)};
constexpr Rule kTarget[] = {index("node", "nodes").or_else("-1"), text("path").required(),
                            extensions(kTargetExtensions)};
constexpr Rule kChannel[] = {size("sampler").required(), object("target", kTarget).required()};
constexpr Rule kCurve[] = {index("input", "accessors").required(), index("output", "accessors").required(),
                           choice("interpolation", " LINEAR STEP CUBICSPLINE ")};
constexpr Rule kAnimation[] = {kName, objects("channels", kChannel), objects("samplers", kCurve)};

constexpr Rule kImage[] = {kName, kUri, text("mimeType"), index("bufferView", "bufferViews")};
constexpr Rule kSampler[] = {size("magFilter"), size("minFilter"), size("wrapS"), size("wrapT")};
constexpr Rule kOtherSource[] = {index("source", "images")};
constexpr Rule kTextureExtensions[] = {object("EXT_texture_webp", kOtherSource),
                                       object("EXT_texture_avif", kOtherSource),
                                       object("KHR_texture_basisu", kOtherSource)};
constexpr Rule kTexture[] = {index("source", "images"), index("sampler", "samplers"), extensions(kTextureExtensions)};
constexpr Rule kUvTransform[] = {numbers("offset", 2), numbers("scale", 2), number("rotation"), size("texCoord")};
constexpr Rule kSlotExtensions[] = {object("KHR_texture_transform", kUvTransform)};
constexpr Rule kSlot[] = {index("index", "textures").required(), size("texCoord"), number("scale"), number("strength"),
                          extensions(kSlotExtensions)};
constexpr Rule kPbr[] = {numbers("baseColorFactor", 4), number("metallicFactor"), number("roughnessFactor"),
                         object("baseColorTexture", kSlot), object("metallicRoughnessTexture", kSlot)};
constexpr Rule kGlossy[] = {numbers("diffuseFactor", 4), numbers("specularFactor", 3), number("glossinessFactor"),
                            object("diffuseTexture", kSlot), object("specularGlossinessTexture", kSlot)};
constexpr Rule kGlow[] = {number("emissiveStrength")};
constexpr Rule kMaterialExtensions[] = {object("KHR_materials_pbrSpecularGlossiness", kGlossy),
                                        object("KHR_materials_emissive_strength", kGlow)};
constexpr Rule kMaterial[] = {kName,
                              object("pbrMetallicRoughness", kPbr),
                              object("normalTexture", kSlot),
                              object("occlusionTexture", kSlot),
                              object("emissiveTexture", kSlot),
                              numbers("emissiveFactor", 3),
                              choice("alphaMode", " OPAQUE MASK BLEND "),
                              number("alphaCutoff"),
                              flag("doubleSided"),
                              extensions(kMaterialExtensions)};

constexpr Rule kRoot[] = {objects("buffers", kBuffer).hidden(),
                          objects("bufferViews", kView),
                          objects("accessors", kAccessor),
                          objects("meshes", kMesh),
                          objects("nodes", kNode, limits::kNodes),
                          objects("skins", kSkin, limits::kNodes),
                          objects("scenes", kScene).hidden(),
                          index("scene", "scenes").hidden(),
                          objects("animations", kAnimation, limits::kClips),
                          objects("images", kImage).hidden(),
                          objects("samplers", kSampler),
                          objects("textures", kTexture),
                          objects("materials", kMaterial, kMaxMaterials)};

}  // namespace rules

bool is_whole(const Value& value) {
    const double number = value.number(-1);
    return number >= 0 && number == std::floor(number);
}

// Walks the document once, checking each value and writing it out.
struct SchemaWalk {
    struct Step {
        std::string_view key;  ///< Empty for an item of a list.
        size_t item = 0;
    };

    const Document& document;
    const std::string& file;
    Diagnostics& diagnostics;
    uint64_t errors_before = diagnostics.error_count();
    std::vector<Step> path;
    std::string out;
    UnreadKeys unread{document.json};

    void fail(Code code, const Value& value, std::string message) const {
        std::string place;
        for (const Step& step : path) {
            place += step.key.empty() ? fmt::format("[{}]", step.item)
                                      : fmt::format("{}{}", place.empty() ? "" : ".", step.key);
        }
        if (path.size() > 1) {
            const std::string& name = document.json[path[0].key][path[1].item]["name"].text();
            if (!name.empty() && name.size() <= kMaxNameBytes) place += fmt::format(", in '{}'", name);
        }
        diagnostics.error(code, {file, place, document.binary_chunk ? 0 : value.line()}, std::move(message));
    }

    bool expect(bool holds, const Value& value, std::string_view what) const {
        if (!holds) fail(codes::kMalformed, value, fmt::format("must be {}; export the file again", what));
        return holds;
    }

    bool within(double found, double limit, const Value& value, std::string_view what) const {
        if (found > limit) {
            fail(codes::kOverLimit, value,
                 fmt::format("{}{}, and the limit is {}; split the file", found, what, limit));
        }
        return found <= limit;
    }

    void write_text(std::string_view text) {
        const bool plain = std::ranges::none_of(text, [](uint8_t c) { return c < ' ' || c == '"' || c == '\\'; });
        if (plain) out.append(1, '"').append(text).append(1, '"');
        if (!plain) out += print_json(text);
    }

    void begin_member(std::string_view key) {
        if (out.back() != '{') out += ',';
        write_text(key);
        out += ':';
    }

    void index(const Rule& rule, const Value& value) {
        if (!expect(is_whole(value), value, "a whole number, 0 or more")) return;
        const size_t size = document.json[rule.detail].items().size();
        if (rule.shape == Shape::kIndex && value.number() >= static_cast<double>(size)) {
            fail(codes::kBadIndex, value,
                 fmt::format("refers to {}[{}], and there are {}; export the file again", rule.detail, value.number(),
                             size));
        } else if (within(value.number(), INT32_MAX, value, "")) {
            out += std::to_string(whole(value));
        }
    }

    void choice(const Rule& rule, const Value& value) {
        const bool numeric = rule.detail[1] <= '9';
        const std::string word = numeric ? fmt::format("{}", value.number(-1)) : value.text();
        if (word.find(' ') != std::string::npos || rule.detail.find(' ' + word + ' ') == std::string_view::npos) {
            expect(false, value, fmt::format("one of{}", rule.detail.substr(0, rule.detail.size() - 1)));
        } else if (numeric) {
            out += word;
        } else {
            write_text(word);
        }
    }

    void members(std::span<const Rule> rules, const Value& object) {
        out += '{';
        for (const Rule& rule : rules) {
            const Value& value = object[rule.key];
            const size_t start = out.size();
            path.push_back({rule.key});
            if (!value.is_null() || !rule.stand_in.empty()) begin_member(rule.key);
            if (!value.is_null()) {
                property(rule, rule.many, value);
            } else if (rule.is_required) {
                fail(codes::kMalformed, object, "is missing; export the file again");
            } else {
                out += rule.stand_in;
            }
            path.pop_back();
            if (rule.is_hidden) out.resize(start);
        }
        out += '}';
        for (const Member& member : object.members()) {
            if (std::ranges::find(rules, member.key, &Rule::key) != rules.end()) continue;
            std::string owner;
            for (const Step& step : path) owner += step.key.empty() ? "" : std::string(step.key) + '.';
            unread.add(owner, member);
        }
    }

    void one(const Rule& rule, const Value& value) {
        switch (rule.shape) {
            case Shape::kText:
                if (expect(value.is_text(), value, "text") &&
                    within(value.text().size(), kMaxNameBytes, value, " bytes of text")) {
                    write_text(value.text());
                }
                break;
            case Shape::kAny: break;
            case Shape::kUri: expect(value.is_text(), value, "text"); break;
            case Shape::kBool:
                if (expect(value.is_bool(), value, "true or false")) out += value.truth() ? "true" : "false";
                break;
            case Shape::kNumber:
                if (expect(value.is_number(), value, "a number")) out += fmt::format("{}", value.number());
                break;
            case Shape::kWhole:
            case Shape::kIndex: index(rule, value); break;
            case Shape::kChoice: choice(rule, value); break;
            case Shape::kObject:
                if (expect(value.is_object(), value, "an object")) members(rule.members, value);
                break;
        }
    }

    void list(const Rule& rule, Many each, const Value& value) {
        const size_t size = value.items().size();
        if (rule.fewest > 0 && size != rule.fewest) {
            expect(false, value, fmt::format("a list of {} numbers", rule.fewest));
            return;
        }
        if (!expect(value.is_array(), value, "a list") ||
            !within(size, std::min(rule.most, kMaxListItems), value, " items")) {
            return;
        }
        out += '[';
        for (size_t i = 0; i < size && diagnostics.error_count() < errors_before + kMostSchemaErrors; ++i) {
            if (i > 0) out += ',';
            path.push_back({{}, i});
            property(rule, each, value[i]);
            path.pop_back();
        }
        out += ']';
    }

    void property(const Rule& rule, Many many, const Value& value) {
        if (many == Many::kOne) return one(rule, value);
        if (many != Many::kMap) return list(rule, many == Many::kList ? Many::kOne : Many::kMap, value);
        if (!expect(value.is_object(), value, "an object")) return;
        out += '{';
        for (const Member& member : value.members()) {
            begin_member(member.key);
            path.push_back({member.key});
            one(rule, member.value);
            path.pop_back();
        }
        out += '}';
    }
};

}  // namespace

std::optional<std::string> check_schema(const Document& document, const std::string& file, Diagnostics& diagnostics) {
    SchemaWalk walk{document, file, diagnostics};
    walk.members(rules::kRoot, document.json);
    if (diagnostics.error_count() != walk.errors_before) return std::nullopt;
    walk.unread.report(file, diagnostics);
    walk.out.pop_back();
    walk.begin_member("asset");
    walk.out += R"({"version":"2.0"}})";
    return std::move(walk.out);
}

}  // namespace rigbake::gltf
