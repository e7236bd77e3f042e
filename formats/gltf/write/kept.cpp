// Cameras, lights, extras and copyright, and named curves as channels of KHR_animation_pointer.
#include <fmt/format.h>

#include "formats/base/limits.h"
#include "formats/gltf/pointer.h"
#include "formats/gltf/write/builder.h"
#include "formats/json/document.h"

namespace rigbake::gltf {
namespace {

Value camera_json(const Camera& camera) {
    Value lens = Value::object({{"yfov", camera.yfov}});
    if (camera.orthographic) lens = Value::object({{"xmag", camera.half_width}, {"ymag", camera.half_height}});
    if (!camera.orthographic && camera.aspect_ratio > 0) lens.set("aspectRatio", camera.aspect_ratio);
    lens.set("znear", camera.znear);
    if (camera.zfar > 0) lens.set("zfar", camera.zfar);
    const char* type = camera.orthographic ? "orthographic" : "perspective";
    return Value::object({{"name", camera.name}, {"type", type}, {type, lens}});
}

// glTF's colours end at 1, and its cones at a right angle, with the inner one strictly inside.
Value light_json(const Light& light) {
    constexpr const char* kTypes[] = {"point", "directional", "spot"};
    const double brightest = std::max({1.0, light.colour.x, light.colour.y, light.colour.z});
    Value json = Value::object({{"name", light.name},
                                {"type", kTypes[static_cast<size_t>(light.type)]},
                                {"color", numbers_of(light.colour / brightest)},
                                {"intensity", light.intensity * brightest}});
    if (light.range > 0 && light.type != LightType::kDirectional) json.set("range", light.range);
    if (light.type != LightType::kSpot) return json;
    const double outer = std::min(light.outer_angle, kPi / 2);
    json.set("spot", Value::object({{"innerConeAngle", std::min(light.inner_angle, outer * (1 - 1e-6))},
                                    {"outerConeAngle", outer}}));
    return json;
}

// Makes the place that a curve points at, if the extras lack it. False if something else is in the way.
bool give_curve_a_place(Value& node, const NamedCurve& curve) {
    if (const Value& found = follow_pointer(node["extras"], curve.name); !found.is_null())
        return found.is_number() || found.is_bool();
    const std::vector<std::string> keys = pointer_keys(curve.name);
    if (keys.size() > limits::kNesting / 2) return false;
    Value* at = &node.member("extras");
    for (const std::string& key : keys) {
        if (!at->is_null() && !at->is_object()) return false;
        at = &at->member(key);
    }
    *at = curve.rest;
    return true;
}

struct KeptWriter {
    Builder& builder;
    std::map<uint32_t, uint32_t> cameras, lights;  ///< By the scene's node.

    // glTF's cameras and lights look down their node's -Z, so one that is aimed otherwise goes on a child.
    Value& carrier(uint32_t node, Quat aim, const char* suffix) const {
        if (aim == Quat{}) return builder.nodes[node];
        Value& child = builder.nodes[builder.add_node(builder.scene.nodes[node].name + suffix, node)];
        child.set("rotation", numbers_of(aim));
        return child;
    }

    void write_node(uint32_t index) {
        const Node& node = builder.scene.nodes[index];
        set_extras(builder, builder.nodes[index], node.extras);
        if (node.camera) {
            Value json = camera_json(*node.camera);
            set_extras(builder, json, node.camera->extras);
            cameras[index] = builder.add("cameras", std::move(json));
            carrier(index, node.camera->aim, "_camera").set("camera", cameras[index]);
        }
        if (!node.light) return;
        constexpr const char* kExtension = "KHR_lights_punctual";
        builder.use_extension(kExtension);
        Value& list = builder.json.member("extensions").member(kExtension).member("lights");
        lights[index] = static_cast<uint32_t>(list.items().size());
        set_extras(builder, list.push(light_json(*node.light)), node.light->extras);
        carrier(index, node.light->aim, "_light").member("extensions").member(kExtension).set("light", lights[index]);
    }

    // Empty if there is nothing to point at.
    std::string pointer_to(const NamedCurve& curve) const {
        if (curve.type == CurveType::kYfov && cameras.contains(curve.node))
            return fmt::format("/cameras/{}/perspective/yfov", cameras.at(curve.node));
        if (curve.type == CurveType::kIntensity && lights.contains(curve.node))
            return fmt::format("/extensions/KHR_lights_punctual/lights/{}/intensity", lights.at(curve.node));
        if (curve.type == CurveType::kProperty && give_curve_a_place(builder.nodes[curve.node], curve))
            return fmt::format("/nodes/{}/extras/{}", curve.node, curve.name);
        return "";
    }

    void write_clip(const Clip& clip, Value& animation) const {
        for (const NamedCurve& curve : clip.curves) {
            const std::string pointer = pointer_to(curve);
            if (pointer.empty()) {
                builder.warn(fmt::format("clip '{}', curve '{}'", clip.name, curve.name),
                             "is left out, since its joint has a property of that name which is no number; rename one");
                continue;
            }
            builder.use_extension("KHR_animation_pointer");
            Value target = Value::object({{"path", "pointer"}});
            target.member("extensions").member("KHR_animation_pointer").set("pointer", pointer);
            animation.member("channels")
                .push(Value::object({{"sampler", animation["samplers"].items().size()}, {"target", target}}));
            animation.member("samplers").push(number_sampler(builder, curve.track));
        }
    }
};

}  // namespace

void set_extras(Builder& builder, Value& owner, const std::string& text) {
    if (text.empty()) return;
    Diagnostics found;
    if (std::optional<Value> extras = parse_json(bytes_of(text), "", found)) {
        owner.set("extras", std::move(*extras));
    } else {
        builder.warn(fmt::format("'{}'", owner["name"].text()),
                     "its extras are not JSON, and are left out; bake it again");
    }
}

void write_kept(Builder& builder) {
    const Scene& scene = builder.scene;
    if (!scene.copyright.empty()) builder.json.member("asset").set("copyright", scene.copyright);
    set_extras(builder, builder.json.member("asset"), scene.extras[Scene::kAssetExtras]);
    set_extras(builder, builder.json, scene.extras[Scene::kRootExtras]);
    KeptWriter writer{builder};
    for (uint32_t node = 0; node < scene.nodes.size(); ++node) writer.write_node(node);
    for (size_t clip = 0; clip < builder.animations.size(); ++clip)
        writer.write_clip(scene.clips[clip], builder.animations[clip]);
}

}  // namespace rigbake::gltf
