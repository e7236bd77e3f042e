#include "formats/fbx/materials_textures.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "formats/base/codes/input.h"
#include "formats/base/text.h"
#include "formats/base/trig.h"
#include "formats/scene/image_file.h"

namespace rigbake::fbx {
namespace {

std::string stored_path(const Document& document, const Record& record, size_t value = 0) {
    std::string path = document.plain(record.text(value));
    std::replace(path.begin(), path.end(), '\\', '/');
    return path;
}

// Textures and videos spell the record differently.
std::string full_path(const Document& document, const Object& object) {
    return stored_path(document, object.record[object.record["FileName"] ? "FileName" : "Filename"]);
}

bool has_content(const Object* video) { return !video->record["Content"].text().empty(); }

// The bitmap nodes of 3ds Max's OSL and Arnold shaders have their file among their inputs.
std::string shader_path(const Document& document, const Object& texture) {
    constexpr size_t kValueOfRow = 4;
    for (const Record& row : texture.record["Properties70"].children()) {
        document.budget().steps.spend(1);
        if (!lower_case(row.text()).ends_with("|filename")) continue;
        row.mark_read();
        return stored_path(document, row, kValueOfRow);
    }
    return "";
}

Vec3 turned_in_plane(Vec3 v, double angle) {
    return {trig::cos(angle) * v.x - trig::sin(angle) * v.y, trig::sin(angle) * v.x + trig::cos(angle) * v.y, 0};
}

void read_placement(const Object& object, Texture& texture) {
    const Properties& p = object.properties;
    if (p.integer("WrapModeU") == 1) texture.wrap_u = Wrap::kClamp;
    if (p.integer("WrapModeV") == 1) texture.wrap_v = Wrap::kClamp;
    const Vec3 about = p.vec3("TextureRotationPivot"), from = p.vec3("TextureScalingPivot");
    Vec3 scale = p.vec3("Scaling", {1, 1, 1});
    double angle = radians(std::fmod(p.vec3("Rotation").z, 360));
    Vec3 offset = p.vec3("Translation") + about;
    if (is_sane(angle)) offset += turned_in_plane(from - scaled(from, scale) - about, angle);
    if (p.integer("UVSwap") != 0) {
        // Exchanging u and v is a mirror and a quarter turn.
        std::swap(offset.x, offset.y);
        scale.y = -scale.y;
        angle = kPi / 2 - angle;
    }
    place_texture(offset, scale, angle, label("texture", object.name), texture);
}

bool takes_normals(const Link& input) { return lower_case(input.property).find("normal") != std::string::npos; }

// Whether a node only hands on its one input.
bool changes_nothing(const Link& input) {
    return input.property.empty() || input.property.ends_with("sourceMap") || takes_normals(input);
}

}  // namespace

bool is_texture(const Object& object) { return object.kind == "Texture" || object.kind == "LayeredTexture"; }

void place_texture(Vec3 offset, Vec3 scale, double angle_radians, const std::string& place, Texture& texture) {
    if (!is_sane(offset) || !is_sane(scale) || !is_sane(angle_radians)) {
        fail(codes::kNotFinite, place, "its placement is not a usable number; reset it");
    }
    texture.offset = {narrow(offset.x - trig::sin(angle_radians) * scale.y),
                      narrow(1 - offset.y - trig::cos(angle_radians) * scale.y)};
    texture.scale = {narrow(scale.x), narrow(scale.y)};
    texture.rotation = narrow(angle_radians);
}

TextureReader::TextureReader(const Document& document, const Input& input, Scene& scene)
    : document_(document), input_(input), scene_(scene) {
    // An image that several textures use is embedded with only one of them.
    for (const Object& object : document.objects()) {
        if (object.kind == "Video" && has_content(&object)) embedded_.try_emplace(full_path(document, object), &object);
    }
    embedded_.erase("");
}

LinkedTexture TextureReader::follow(const Object& node, const std::string& property, const std::string& place) {
    struct Step {
        const Object* node;
        bool is_normal_map, is_changed;
    };
    std::set<const Object*> seen;
    for (std::vector<Step> pending{{&node, false, false}}; !pending.empty();) {
        const Step step = pending.back();
        pending.pop_back();
        if (!seen.insert(step.node).second) continue;
        document_.budget().steps.spend(1 + step.node->sources.size());
        if (const uint32_t image = step.node->kind == "Texture" ? image_of(*step.node) : kNone; image != kNone) {
            LinkedTexture found{{image}, document_.plain(step.node->properties.text("UVSet")), step.is_normal_map};
            read_placement(*step.node, found.texture);
            if (step.is_changed || !step.node->properties.text("3dsMax|params|OSLShaderName").empty()) {
                document_.note(codes::kUnsupportedFeature, place,
                               fmt::format("the layers or nodes on '{}' are not evaluated, so '{}' is used as it is; "
                                           "bake them to one image",
                                           property, scene_.images[image].name));
            }
            return found;
        }
        std::vector<Link> inputs = step.node->sources;
        std::erase_if(inputs, [](const Link& link) { return !is_texture(*link.object); });
        // A bump node may have heights too, which are of no use.
        std::stable_partition(inputs.begin(), inputs.end(), takes_normals);
        for (auto input = inputs.rbegin(); input != inputs.rend(); ++input) {
            pending.push_back({input->object, step.is_normal_map || takes_normals(*input),
                               step.is_changed || inputs.size() > 1 || !changes_nothing(*input)});
        }
    }
    // Exporters also link textures that are wholly empty.
    if (seen.size() > 1 || !node.properties.text("3dsMax|MaxTexture").empty()) {
        document_.note(codes::kUnsupportedFeature, place,
                       fmt::format("the procedural map on '{}' is left out; bake it to an image", property));
    }
    return {};
}

uint32_t TextureReader::image_of(const Object& texture) {
    const std::vector<const Object*> videos = document_.children(texture, "Video");
    std::string relative = stored_path(document_, texture.record["RelativeFilename"]);
    std::string full = full_path(document_, texture);
    if (relative.empty() && full.empty() && !videos.empty()) {
        relative = stored_path(document_, videos[0]->record["RelativeFilename"]);
        full = full_path(document_, *videos[0]);
    }
    if (relative.empty() && full.empty()) full = shader_path(document_, texture);
    const std::string path = relative.empty() ? full : relative;
    const Object* video = !videos.empty() && has_content(videos[0]) ? videos[0] : nullptr;
    if (const auto twin = embedded_.find(full); !video && twin != embedded_.end()) video = twin->second;
    if (!video && path.empty()) return kNone;

    const auto key = video ? std::pair(video->index, std::string()) : std::pair(kNone, path);
    const auto [entry, is_new] = images_.try_emplace(key, static_cast<uint32_t>(scene_.images.size()));
    if (is_new) {
        Image image{path.empty() ? texture.name : file_stem(path)};
        if (video) {
            image.bytes = video->record["Content"].content();
        } else {
            image.reference = path;
            load_reference(texture, full, image);
        }
        image.mime_type = image_mime_type(image.bytes, video ? path : image.reference);
        if (image.mime_type.empty()) image.mime_type = "application/octet-stream";
        scene_.images.push_back(std::move(image));
    }
    return entry->second;
}

// The stored paths are those of the artist's machine, so the places where images travel with a file are tried too.
void TextureReader::load_reference(const Object& texture, const std::string& full, Image& image) {
    const Location from = document_.at(label("texture", texture.name));
    const std::string name = image.reference.substr(image.reference.rfind('/') + 1);
    Diagnostics failure;
    for (const std::string& path :
         {image.reference, name, file_stem(input_.path) + ".fbm/" + name, "textures/" + name, full}) {
        if (path.empty()) continue;
        Diagnostics attempt;
        if (std::optional<Bytes> bytes = input_.files.read_reference(from, path, Severity::kWarning, attempt)) {
            image.bytes = std::move(*bytes);
            // The letter case of a place that was only guessed is no fault of the file.
            const bool is_stored = path == image.reference || path == full;
            for (const Diagnostic& said : attempt.all()) {
                if (is_stored || said.code != codes::kFileCase) document_.diagnostics().add(said);
            }
            return;
        }
        // A file that is there and cannot be used says more than one that is not.
        if (failure.all().empty() || (failure.has(codes::kMissingFile) && !attempt.has(codes::kMissingFile))) {
            failure = attempt;
        }
    }
    if (failure.has(codes::kMissingFile)) {
        if (search_for_image(input_, from, image, document_.diagnostics())) return;
        // A pack that is in no project keeps its images just outside the folders that are searched.
        Diagnostics sibling;
        input_.files.read_reference(from, "../textures/" + name, Severity::kWarning, sibling);
        if (sibling.has(codes::kOutsideRoot)) failure = sibling;
    }
    document_.diagnostics().merge(failure);
}

}  // namespace rigbake::fbx
