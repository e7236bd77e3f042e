#include "formats/rbk/scene.h"

#include "formats/rbk/container.h"
#include "formats/rbk/convert.h"
#include "rbk/clip.h"
#include "rbk/mesh.h"

namespace rigbake {
namespace {

template <class Struct>
void write_aimed(rbk_kind tag, const std::string& name, Struct stored, Quat aim, FileWriter& file) {
    stored.size = sizeof(stored);
    store_floats(stored.aim, aim);
    const auto* first = reinterpret_cast<const uint8_t*>(&stored);
    file.add({.tag = tag, .name = name, .alignment = 4}, Bytes(first, first + sizeof(stored)));
}

rbk_camera stored_camera(const Camera& camera, uint32_t joint) {
    return {.joint = joint,
            .projection = camera.orthographic ? RBK_ORTHOGRAPHIC : RBK_PERSPECTIVE,
            .yfov = narrow(camera.yfov),
            .aspect_ratio = narrow(camera.aspect_ratio),
            .half_width = narrow(camera.half_width),
            .half_height = narrow(camera.half_height),
            .znear = narrow(camera.znear),
            .zfar = narrow(camera.zfar)};
}

rbk_light stored_light(const Light& light, uint32_t joint) {
    return {.joint = joint,
            .type = static_cast<rbk_light_type>(light.type),
            .colour = {narrow(light.colour.x), narrow(light.colour.y), narrow(light.colour.z)},
            .intensity = narrow(light.intensity),
            .range = narrow(light.range),
            .inner_angle = narrow(light.inner_angle),
            .outer_angle = narrow(light.outer_angle)};
}

void write_one_curve(const BakedCurve& curve, FileWriter& file) {
    ChunkWriter<rbk::layout::CurveHeader> chunk;
    const rbk::layout::CurveHeader header{.joint = curve.joint,
                                          .type = static_cast<uint32_t>(curve.type),
                                          .rest = narrow(curve.rest),
                                          .clips = chunk.append(curve.clips),
                                          .keys = chunk.append(curve.keys)};
    file.add({.tag = RBK_CURVE, .name = curve.name, .alignment = 4}, chunk.finish(header));
}

void put_extras(BakedScene& baked, rbk_kind kind, uint32_t index, const std::string& text) {
    if (!text.empty()) baked.extras[{kind, index}] = text;
}

}  // namespace

BakedScene gather_extras(const Scene& rig, bool with_meshes) {
    BakedScene baked{.copyright = rig.copyright};
    for (uint32_t part = 0; part < rig.extras.size(); ++part) put_extras(baked, RBK_DOCUMENT, part, rig.extras[part]);
    for (uint32_t clip = 0; clip < rig.clips.size(); ++clip) put_extras(baked, RBK_CLIP, clip, rig.clips[clip].extras);
    uint32_t written = 0;
    for (const Mesh& mesh : rig.meshes) {
        if (with_meshes && !mesh.positions.empty()) put_extras(baked, RBK_MESH, written++, mesh.extras);
    }
    return baked;
}

void write_scene(const BakedScene& baked, std::span<const Node> joints, FileWriter& file) {
    BakedScene all{.extras = baked.extras};
    for (uint32_t joint = 0, cameras = 0, lights = 0; joint < joints.size(); ++joint) {
        const Node& node = joints[joint];
        put_extras(all, RBK_JOINT, joint, node.extras);
        if (const auto& camera = node.camera) {
            write_aimed(RBK_CAMERA, camera->name.empty() ? node.name : camera->name, stored_camera(*camera, joint),
                        camera->aim, file);
            put_extras(all, RBK_CAMERA, cameras++, camera->extras);
        }
        if (const auto& light = node.light) {
            write_aimed(RBK_LIGHT, light->name.empty() ? node.name : light->name, stored_light(*light, joint),
                        light->aim, file);
            put_extras(all, RBK_LIGHT, lights++, light->extras);
        }
    }
    for (const BakedCurve& curve : baked.curves) write_one_curve(curve, file);
    if (all.extras.empty() && baked.copyright.empty()) return;
    std::vector<rbk::layout::ExtrasRecord> records;
    records.reserve(all.extras.size());
    for (const auto& [owner, text] : all.extras) records.push_back({owner.first, owner.second, file.name(text)});
    ChunkWriter<rbk::layout::ExtrasHeader> chunk;
    const rbk::layout::ExtrasHeader header{.copyright = file.name(baked.copyright), .records = chunk.append(records)};
    file.add({.tag = rbk::layout::kExtrasTag, .alignment = 4}, chunk.finish(header));
}

}  // namespace rigbake
