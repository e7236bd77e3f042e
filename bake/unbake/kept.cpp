// Cameras, lights, curves, extras and copyright.
#include "bake/unbake/unbake.h"
#include "formats/rbk/convert.h"
#include "rbk/clip.h"
#include "rbk/mesh.h"
#include "rbk/scene.h"

namespace rigbake {
namespace {

std::string extras_text(const rbk_asset& asset, rbk_kind kind, uint32_t index) {
    const char* text = rbk_extras(&asset, kind, index);
    return text ? text : "";
}

Quat aim_of(const float* q) { return normalised(Quat{q[0], q[1], q[2], q[3]}); }

void unbake_curves(const rbk_asset& asset, Scene& scene) {
    rbk_curve_info info{sizeof(info)};
    for (uint32_t curve = 0; curve < rbk_count(&asset, RBK_CURVE); ++curve) {
        if (rbk_curve_describe(&asset, curve, &info) != RBK_OK) continue;
        for (uint32_t clip = 0; clip < scene.clips.size(); ++clip) {
            const rbk_curve_key* keys = nullptr;
            uint32_t count = 0;
            if (rbk_curve_keys(&asset, curve, clip, &keys, &count) != RBK_OK || count == 0) continue;
            Track track{0, Property::kWeight};
            for (const rbk_curve_key key : std::span(keys, count))
                track.times.push_back(key.seconds), track.values.push_back(key.value);
            scene.clips[clip].curves.push_back({rbk_name(&asset, RBK_CURVE, curve), info.joint,
                                                static_cast<CurveType>(info.type), info.rest, std::move(track)});
        }
    }
}

}  // namespace

void unbake_kept(const rbk_asset& asset, Scene& scene) {
    scene.copyright = rbk_copyright(&asset);
    for (uint32_t i = 0; i < scene.extras.size(); ++i) scene.extras[i] = extras_text(asset, RBK_DOCUMENT, i);
    for (uint32_t i = 0; i < scene.nodes.size(); ++i) scene.nodes[i].extras = extras_text(asset, RBK_JOINT, i);
    for (uint32_t i = 0; i < scene.clips.size(); ++i) scene.clips[i].extras = extras_text(asset, RBK_CLIP, i);
    for (uint32_t i = 0; i < rbk_count(&asset, RBK_CAMERA); ++i) {
        rbk_camera c{sizeof(c)};
        if (rbk_camera_describe(&asset, i, &c) != RBK_OK) continue;
        scene.nodes[c.joint].camera = {rbk_name(&asset, RBK_CAMERA, i),
                                       c.projection == RBK_ORTHOGRAPHIC,
                                       c.yfov,
                                       c.aspect_ratio,
                                       c.half_width,
                                       c.half_height,
                                       c.znear,
                                       c.zfar,
                                       aim_of(c.aim),
                                       extras_text(asset, RBK_CAMERA, i)};
    }
    for (uint32_t i = 0; i < rbk_count(&asset, RBK_LIGHT); ++i) {
        rbk_light l{sizeof(l)};
        if (rbk_light_describe(&asset, i, &l) != RBK_OK) continue;
        scene.nodes[l.joint].light = {rbk_name(&asset, RBK_LIGHT, i),
                                      static_cast<LightType>(l.type),
                                      to_vec3(l.colour),
                                      l.intensity,
                                      l.range,
                                      l.inner_angle,
                                      l.outer_angle,
                                      aim_of(l.aim),
                                      extras_text(asset, RBK_LIGHT, i)};
    }
    unbake_curves(asset, scene);
}

}  // namespace rigbake
