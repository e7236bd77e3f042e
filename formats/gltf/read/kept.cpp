// Cameras, lights, extras and copyright, and the curves that KHR_animation_pointer makes of them.
// None of these moves a vertex, so a fault in one is a warning.
#include <fmt/format.h>

#include <algorithm>

#include "formats/base/codes/gltf.h"
#include "formats/base/limits.h"
#include "formats/base/text.h"
#include "formats/gltf/pointer.h"
#include "formats/gltf/read/accessor.h"
#include "formats/json/document.h"

namespace rigbake::gltf {
namespace {

constexpr std::string_view kLights = "KHR_lights_punctual";

std::string extras_as_text(const Value& extras) {
    return extras.is_null() || (extras.is_object() && extras.members().empty()) ? "" : print_json(extras);
}

// The place in a list of `size` items, or kNone.
uint32_t place_in_list(const Value& index, size_t size) {
    const double number = index.number(-1);
    return number >= 0 && number < size && number == std::floor(number) ? static_cast<uint32_t>(number) : kNone;
}

std::optional<Camera> camera_of(const Value& json) {
    const std::string& type = json["type"].text();
    const Value& lens = json[type];
    Camera camera{.name = valid_utf8(json["name"].text()),
                  .orthographic = type == "orthographic",
                  .yfov = lens["yfov"].number(),
                  .aspect_ratio = lens["aspectRatio"].number(),
                  .half_width = lens["xmag"].number(),
                  .half_height = lens["ymag"].number(),
                  .znear = lens["znear"].number(),
                  .zfar = lens["zfar"].number(),
                  .extras = extras_as_text(json["extras"])};
    return camera.is_sound() ? std::optional(std::move(camera)) : std::nullopt;
}

std::optional<Light> light_of(const Value& json) {
    const std::string& type = json["type"].text();
    Light light{.name = valid_utf8(json["name"].text()),
                .type = type == "spot"    ? LightType::kSpot
                        : type == "point" ? LightType::kPoint
                                          : LightType::kDirectional,
                .intensity = json["intensity"].number(1),
                .range = json["range"].number(),
                .inner_angle = json["spot"]["innerConeAngle"].number(),
                .outer_angle = json["spot"]["outerConeAngle"].number(kPi / 4),
                .extras = extras_as_text(json["extras"])};
    for (size_t i = 0; i < 3; ++i) light.colour[i] = json["color"][i].number(1);
    const bool known = light.type != LightType::kDirectional || type == "directional";
    return known && light.is_sound() ? std::optional(std::move(light)) : std::nullopt;
}

const Value& camera_index(const Value& node) { return node["camera"]; }
const Value& light_index(const Value& node) { return node["extensions"][kLights]["light"]; }

using Carriers = std::vector<std::vector<uint32_t>>;

// Puts each of `list` on the nodes that name it, and returns those.
template <class Thing>
Carriers place_on_nodes(File& file, std::string_view kind, const Value& list,
                        std::optional<Thing> (*read)(const Value&), const Value& (*index_of)(const Value&),
                        std::optional<Thing> Node::*slot, Scene& scene) {
    Carriers carriers(list.items().size());
    for (uint32_t node = 0; node < file.json["nodes"].items().size(); ++node) {
        const Value& index = index_of(file.json["nodes"][node]);
        if (const uint32_t place = place_in_list(index, carriers.size()); place != kNone) {
            carriers[place].push_back(node);
        } else if (!index.is_null()) {
            file.diagnostics.warn(codes::kUnusedData, file.at(label("node", scene.nodes[node].name, node)),
                                  fmt::format("its {} is not in the file, and is left out; export it again", kind));
        }
    }
    for (size_t i = 0; i < carriers.size(); ++i) {
        const std::string place = label(kind, list[i]["name"].text(), i);
        const std::optional<Thing> thing = read(list[i]);
        if (carriers[i].empty()) {
            file.diagnostics.note(codes::kUnusedData, file.at(place), "no node carries it, so it is left out");
        } else if (!thing) {
            file.diagnostics.warn(
                codes::kUnusedData, file.at(place),
                "its type or its numbers are not ones that glTF allows, so it is left out; correct them");
        } else if (reserve(file, (thing->name.size() + thing->extras.size()) * carriers[i].size(), place)) {
            for (const uint32_t node : carriers[i]) scene.nodes[node].*slot = thing;
        }
    }
    return carriers;
}

void read_extras(File& file, Scene& scene) {
    const Value& json = file.json;
    const size_t shown = whole(json["scene"]);
    scene.copyright = valid_utf8(json["asset"]["copyright"].text());
    scene.extras = {extras_as_text(json["scenes"][shown]["extras"]), extras_as_text(json["asset"]["extras"]),
                    extras_as_text(json["extras"])};
    for (size_t i = 0; i < json["scenes"].items().size(); ++i) {
        if (i == shown || extras_as_text(json["scenes"][i]["extras"]).empty()) continue;
        file.diagnostics.note(codes::kUnusedData, file.at(label("scene", json["scenes"][i]["name"].text(), i)),
                              "it is not the default scene, so its extras are left out");
    }
    for (size_t i = 0; i < scene.nodes.size(); ++i) scene.nodes[i].extras = extras_as_text(json["nodes"][i]["extras"]);
    for (size_t i = 0; i < scene.clips.size(); ++i)
        scene.clips[i].extras = extras_as_text(json["animations"][i]["extras"]);
    std::vector<std::string> of_meshes;
    for (const Value& mesh : json["meshes"].items()) {
        Value extras = mesh["extras"];
        extras.erase("targetNames");
        of_meshes.push_back(extras_as_text(extras));
    }
    for (Mesh& mesh : scene.meshes) {
        const std::string& text = of_meshes[file.model.nodes[mesh.node].mesh];
        if (reserve(file, text.size(), "mesh extras")) mesh.extras = text;
    }
}

struct CurvePointer {
    CurveType type = CurveType::kProperty;
    uint32_t index = 0;  ///< Of the node, camera or light.
    std::string_view name;
};

std::optional<CurvePointer> curve_pointer(std::string_view pointer) {
    constexpr std::string_view kExtras = "/extras/";
    constexpr size_t kLongestPointer = 4096;
    if (pointer.size() > kLongestPointer) return std::nullopt;
    if (const auto node = take_indexed(pointer, "/nodes/")) {
        if (pointer.starts_with(kExtras)) return {{CurveType::kProperty, *node, pointer.substr(kExtras.size())}};
    } else if (const auto camera = take_indexed(pointer, "/cameras/")) {
        if (pointer == "/perspective/yfov") return {{CurveType::kYfov, *camera, "yfov"}};
    } else if (const auto light = take_indexed(pointer, "/extensions/KHR_lights_punctual/lights/")) {
        if (pointer == "/intensity") return {{CurveType::kIntensity, *light, "intensity"}};
    }
    return std::nullopt;
}

double curve_rest(const File& file, const Scene& scene, const NamedCurve& curve) {
    const Node& node = scene.nodes[curve.node];
    if (curve.type == CurveType::kYfov) return node.camera ? node.camera->yfov : 0;
    if (curve.type == CurveType::kIntensity) return node.light ? node.light->intensity : 0;
    const Value& value = follow_pointer(file.json["nodes"][curve.node]["extras"], curve.name);
    return std::clamp(value.number(value.truth()), -limits::kMagnitude, limits::kMagnitude);
}

// False if the channel's keys are not numbers, or pairs, triples or fours of them, one for each time.
bool read_curve(File& file, const tinygltf::AnimationSampler& sampler, const CurvePointer& pointer,
                std::span<const uint32_t> nodes, const std::string& place, const Scene& scene, Clip& clip) {
    const Interpolation interpolation = interpolation_of(sampler);
    const tinygltf::Accessor &input = file.model.accessors[sampler.input],
                             &output = file.model.accessors[sampler.output];
    const size_t rows = input.count * (interpolation == Interpolation::kCubic ? 3 : 1);
    const auto width = static_cast<size_t>(tinygltf::GetNumComponentsInType(output.type));
    if (nodes.empty() || rows == 0 || output.count != rows || width > (pointer.type == CurveType::kProperty ? 4u : 1u))
        return false;
    const uint64_t bytes = sizeof(NamedCurve) + pointer.name.size() + 2 * rows * sizeof(double);
    if (!reserve(file, bytes * width * nodes.size(), place)) return true;
    const auto times = Accessor::open(file, sampler.input, {1, 1}, place);
    const auto values = Accessor::open(file, sampler.output, {width, width}, place);
    if (!times || !values) return true;
    const std::vector<double> numbers = values->all();
    for (size_t part = 0; part < width; ++part) {
        NamedCurve curve{valid_utf8(pointer.name) + (width > 1 ? fmt::format("/{}", part) : ""),
                         0,
                         pointer.type,
                         0,
                         {0, Property::kWeight, interpolation, times->all()}};
        for (size_t row = 0; row < rows; ++row) curve.track.values.push_back(numbers[row * width + part]);
        clip.duration = std::max(clip.duration, curve.track.times.back());
        for (const uint32_t node : nodes) {
            curve.node = node;
            curve.rest = curve_rest(file, scene, curve);
            clip.curves.push_back(curve);
        }
    }
    return true;
}

void read_curves(File& file, const Carriers& cameras, const Carriers& lights, Scene& scene) {
    for (size_t clip = 0; clip < scene.clips.size(); ++clip) {
        const tinygltf::Animation& animation = file.model.animations[clip];
        for (size_t i = 0; i < animation.channels.size(); ++i) {
            const Value& target = file.json["animations"][clip]["channels"][i]["target"];
            const auto pointer = curve_pointer(target["extensions"]["KHR_animation_pointer"]["pointer"].text());
            if (!pointer || animation.channels[i].target_path != "pointer") continue;
            const Carriers& carriers = pointer->type == CurveType::kYfov ? cameras : lights;
            std::span<const uint32_t> nodes;
            if (pointer->type != CurveType::kProperty && pointer->index < carriers.size())
                nodes = carriers[pointer->index];
            if (pointer->type == CurveType::kProperty && pointer->index < scene.nodes.size())
                nodes = {&pointer->index, 1};
            const std::string place = fmt::format("{}, channel {}", label("clip", animation.name, clip), i);
            const auto sampler = static_cast<size_t>(animation.channels[i].sampler);
            if (sampler < animation.samplers.size() &&
                read_curve(file, animation.samplers[sampler], *pointer, nodes, place, scene, scene.clips[clip])) {
                continue;
            }
            file.diagnostics.warn(codes::kUnusedData, file.at(place),
                                  fmt::format("the animation of '{}' has no node or no fitting keys, and is left out; "
                                              "export it again",
                                              valid_utf8(pointer->name)));
        }
    }
}

}  // namespace

bool is_curve_pointer(std::string_view pointer) { return curve_pointer(pointer).has_value(); }

void read_kept(File& file, Scene& scene) {
    if (file.over_limit) return;
    read_extras(file, scene);
    const Carriers cameras =
        place_on_nodes(file, "camera", file.json["cameras"], camera_of, camera_index, &Node::camera, scene);
    const Carriers lights = place_on_nodes(file, "light", file.json["extensions"][kLights]["lights"], light_of,
                                           light_index, &Node::light, scene);
    read_curves(file, cameras, lights, scene);
}

}  // namespace rigbake::gltf
