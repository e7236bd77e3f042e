#include "cli/inspect/scene.h"

#include <fmt/format.h>

#include "formats/base/math.h"
#include "formats/base/text.h"
#include "formats/json/document.h"
#include "rbk/clip.h"
#include "rbk/mesh.h"
#include "rbk/scene.h"

namespace rigbake {
namespace {

Value number_or_null(float number) { return number != 0 ? Value(number) : Value(); }

Value cameras_json(const rbk_asset& asset, Table& table) {
    Value cameras = Value::array();
    for (uint32_t i = 0; i < rbk_count(&asset, RBK_CAMERA); ++i) {
        rbk_camera camera{sizeof(camera)};
        if (rbk_camera_describe(&asset, i, &camera) != RBK_OK) continue;
        const char *name = rbk_name(&asset, RBK_CAMERA, i), *joint = rbk_name(&asset, RBK_JOINT, camera.joint);
        const bool flat = camera.projection == RBK_ORTHOGRAPHIC;
        cameras.push(Value::object({{"name", name},
                                    {"joint", joint},
                                    {"projection", flat ? "orthographic" : "perspective"},
                                    {"yfov", number_or_null(camera.yfov)},
                                    {"aspect_ratio", number_or_null(camera.aspect_ratio)},
                                    {"half_width", number_or_null(camera.half_width)},
                                    {"half_height", number_or_null(camera.half_height)},
                                    {"znear", camera.znear},
                                    {"zfar", number_or_null(camera.zfar)},
                                    {"aim", Value::array_of(camera.aim)}}));
        table.rows.push_back(
            {name, joint, flat ? format_length(2.0 * camera.half_height) : fmt::format("{:.1f}°", degrees(camera.yfov)),
             format_length(camera.znear), camera.zfar > 0 ? format_length(camera.zfar) : "-"});
    }
    return cameras;
}

Value lights_json(const rbk_asset& asset, Table& table) {
    constexpr const char* kTypes[] = {"point", "directional", "spot"};
    Value lights = Value::array();
    for (uint32_t i = 0; i < rbk_count(&asset, RBK_LIGHT); ++i) {
        rbk_light light{sizeof(light)};
        if (rbk_light_describe(&asset, i, &light) != RBK_OK) continue;
        const char *name = rbk_name(&asset, RBK_LIGHT, i), *joint = rbk_name(&asset, RBK_JOINT, light.joint);
        const bool spot = light.type == RBK_LIGHT_SPOT;
        lights.push(Value::object({{"name", name},
                                   {"joint", joint},
                                   {"type", kTypes[light.type]},
                                   {"colour", Value::array_of(light.colour)},
                                   {"intensity", light.intensity},
                                   {"range", number_or_null(light.range)},
                                   {"inner_angle", spot ? Value(light.inner_angle) : Value()},
                                   {"outer_angle", spot ? Value(light.outer_angle) : Value()},
                                   {"aim", Value::array_of(light.aim)}}));
        table.rows.push_back({name, joint, kTypes[light.type], fmt::format("{:.4g}", light.intensity)});
    }
    return lights;
}

Value curves_json(const rbk_asset& asset, Table& table) {
    constexpr const char* kCurveTypes[] = {"property", "yfov", "intensity"};
    Value curves = Value::array();
    for (uint32_t i = 0; i < rbk_count(&asset, RBK_CURVE); ++i) {
        rbk_curve_info info{sizeof(info)};
        if (rbk_curve_describe(&asset, i, &info) != RBK_OK) continue;
        std::vector<std::string> clips;
        const rbk_curve_key* keys = nullptr;
        uint32_t count = 0;
        for (uint32_t clip = 0; rbk_curve_keys(&asset, i, clip, &keys, &count) == RBK_OK; ++clip) {
            if (count > 0) clips.emplace_back(rbk_name(&asset, RBK_CLIP, clip));
        }
        const char *name = rbk_name(&asset, RBK_CURVE, i), *joint = rbk_name(&asset, RBK_JOINT, info.joint);
        curves.push(Value::object({{"name", name},
                                   {"joint", joint},
                                   {"type", kCurveTypes[info.type]},
                                   {"rest", info.rest},
                                   {"clips", Value::array_of(clips)}}));
        table.rows.push_back({name, joint, fmt::format("{:.4g}", info.rest), quoted_list(clips, 3)});
    }
    return curves;
}

Value extras_json(const rbk_asset& asset, Table& table) {
    constexpr size_t kLongestCell = 72;
    Value all = Value::array();
    const auto add = [&](const char* kind, const char* name, uint32_t index, const char* text) {
        if (!text) return;
        Diagnostics ignored;  // What is not JSON is shown as text.
        all.push(Value::object({{"kind", kind}, {"name", name}, {"index", index}}))
            .set("value", parse_json(bytes_of(text), "", ignored).value_or(text));
        const std::string_view whole = text;
        size_t end = std::min(whole.size(), kLongestCell);
        while (end > 0 && end < whole.size() && (whole[end] & 0xC0) == 0x80) --end;
        table.rows.push_back({kind, name, std::string(whole.substr(0, end)) + (end < whole.size() ? "..." : "")});
    };
    uint32_t part = 0;
    for (const char* name : {"scene", "asset", "root"})
        add("document", name, part, rbk_extras(&asset, RBK_DOCUMENT, part)), ++part;
    for (const auto& [kind, word] : {std::pair{RBK_JOINT, "joint"},
                                     {RBK_MESH, "mesh"},
                                     {RBK_CLIP, "clip"},
                                     {RBK_CAMERA, "camera"},
                                     {RBK_LIGHT, "light"}}) {
        for (uint32_t i = 0; const char* name = rbk_name(&asset, kind, i); ++i)
            add(word, name, i, rbk_extras(&asset, kind, i));
    }
    return all;
}

}  // namespace

void inspect_scene(const rbk_asset& asset, Detail detail, Report& report) {
    Table tables[] = {{"Cameras", {"camera", "joint", ">picture's height", ">near", ">far"}},
                      {"Lights", {"light", "joint", "type", ">intensity"}},
                      {"Curves", {"curve", "joint", ">at rest", "clips"}},
                      {"Extras", {"of", "name", "value"}}};
    report.json.set("cameras", cameras_json(asset, tables[0]));
    report.json.set("lights", lights_json(asset, tables[1]));
    report.json.set("curves", curves_json(asset, tables[2]));
    report.json.set("extras", extras_json(asset, tables[3]));
    const std::string copyright = rbk_copyright(&asset);
    report.json.set("copyright", copyright);
    if (detail != Detail::kFull) return;
    for (Table& table : tables) {
        if (!table.rows.empty()) report.tables.push_back(std::move(table));
    }
    if (!copyright.empty()) report.add_line("Copyright: " + copyright);
}

}  // namespace rigbake
