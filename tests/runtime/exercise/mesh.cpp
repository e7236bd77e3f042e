#include <algorithm>
#include <vector>

#include "rbk/batch.h"
#include "rbk/clip.h"
#include "rbk/mesh.h"
#include "rbk/texture.h"
#include "tests/runtime/exercise/exercise.h"

namespace rigbake::test {
namespace {

// Of each kind of object, this many are looked at.
constexpr uint32_t kMeshObjectsExercised = 6;

void exercise_attribute(const rbk_attribute& attribute) {
    float value[4] = {};
    for (const uint32_t index : {0u, attribute.count - 1, attribute.count})
        rbk_attribute_read(&attribute, index, value);
    touch(value, sizeof(value));
}

void exercise_mesh_parts(const rbk_mesh& mesh, const rbk_mesh_info& info) {
    touch(info.vertex_bytes, info.vertex_byte_count);
    touch(info.index_bytes, size_t{info.index_count} * info.index_size);
    for (uint32_t semantic = 0; semantic < uint32_t{RBK_UV} + RBK_MAX_UV_SETS; ++semantic) {
        rbk_attribute attribute;
        if (rbk_mesh_attribute(&mesh, semantic, &attribute) == RBK_OK) exercise_attribute(attribute);
    }
    rbk_target target{sizeof(target)};
    for (uint32_t i = 0; i < kMeshObjectsExercised && rbk_mesh_target(&mesh, i, &target) == RBK_OK; ++i) {
        touch(target.vertices, size_t{target.count} * target.index_size);
        exercise_attribute(target.positions);
        exercise_attribute(target.normals);
    }
}

void exercise_mesh_level(const rbk_asset& asset, const rbk_mesh& mesh, const rbk_mesh_info& info, uint32_t level) {
    rbk_draw draw{sizeof(draw)};
    for (uint32_t i = 0; rbk_mesh_draw(&mesh, level, i, &draw) == RBK_OK; ++i) {
        touch(draw.slots, draw.matrix_count * sizeof(uint16_t));
        touch(static_cast<const uint8_t*>(info.index_bytes) + size_t{draw.first_index} * info.index_size,
              size_t{draw.index_count} * info.index_size);
    }
    const uint32_t joints = rbk_count(&asset, RBK_JOINT);
    std::vector<rbk_matrix> model(joints), palette(info.palette_count);
    std::vector<rbk_dual_quaternion> duals(info.dual_capacity);
    rbk_level_local_to_model(&asset, level, rbk_rest_pose(&asset), model.data(), joints);
    rbk_mesh_palette(&mesh, level, model.data(), joints, palette.data(), info.palette_count);
    rbk_mesh_winding(&mesh, model.data(), joints);
    rbk_mesh_dual_palette(&mesh, level, model.data(), joints, duals.data(), info.dual_capacity);

    std::vector<rbk_vertex> vertices(info.vertex_count);
    std::vector<float> tangents(size_t{4} * info.vertex_count);
    const std::vector<float> morphs(rbk_count(&asset, RBK_MORPH), 0.5f);
    const rbk_skin_job plain{sizeof(plain), level, nullptr, 0, info.vertex_count, vertices.data(), nullptr};
    const rbk_skin_job full{sizeof(full),
                            level,
                            morphs.data(),
                            static_cast<uint32_t>(morphs.size()),
                            info.vertex_count,
                            vertices.data(),
                            reinterpret_cast<float(*)[4]>(tangents.data())};
    rbk_mesh_skin(&mesh, palette.data(), info.palette_count, &plain);
    rbk_mesh_skin(&mesh, palette.data(), info.palette_count, &full);
    rbk_mesh_skin_dual(&mesh, duals.data(), info.palette_count, &full);
    rbk_mesh_morph(&mesh, &full);
}

void exercise_batch(const rbk_asset& asset, const rbk_mesh& mesh, const rbk_mesh_info& info) {
    const uint32_t joints = rbk_count(&asset, RBK_JOINT), count = RBK_BATCH + 1;
    const std::vector<rbk_transform> poses(size_t{count} * joints);
    std::vector<rbk_matrix> palettes(size_t{count} * info.palette_count), scratch(size_t{RBK_BATCH} * (joints + 1));
    rbk_batch_palettes(&mesh, 1, 0, poses.data(), count, palettes.data(), count * info.palette_count, scratch.data(),
                       RBK_BATCH * (joints + 1));
}

void exercise_mesh_belongings(const rbk_asset& asset, uint32_t index) {
    rbk_skin_info skin{sizeof(skin)};
    if (rbk_skin_describe(&asset, index, &skin) == RBK_OK) {
        touch(skin.joints, skin.slot_count * sizeof(uint16_t));
        touch(skin.inverse_binds, skin.slot_count * sizeof(rbk_matrix));
    }
    rbk_level level{sizeof(level)};
    if (rbk_level_describe(&asset, index, &level) == RBK_OK) touch(level.joints, level.joint_count * sizeof(uint16_t));
    rbk_material material{sizeof(material)};
    rbk_material_describe(&asset, index, &material);
    touch(rbk_material_json(&asset, index));
    rbk_texture_slot slot{sizeof(slot)};
    for (uint32_t i = 0; rbk_material_texture(&asset, index, i, &slot) == RBK_OK; ++i) touch(&slot, sizeof(slot));
    rbk_image image{sizeof(image)};
    if (rbk_image_describe(&asset, index, &image) == RBK_OK) {
        touch(image.bytes, image.byte_count);
        touch(image.mime_type);
        touch(image.reference);
        rbk_mip mip{sizeof(mip)};
        for (uint32_t i = 0; rbk_mip_get(image.bytes, image.byte_count, i, &mip) == RBK_OK; ++i)
            touch(mip.bytes, mip.byte_count);
    }
    rbk_box box;
    rbk_clip_bounds(&asset, index - 1, &box);
}

}  // namespace

void exercise_meshes(const rbk_asset& asset) {
    rbk_mesh_find(&asset, "absent", 0);
    for (uint32_t index = 0; index < kMeshObjectsExercised; ++index) {
        exercise_mesh_belongings(asset, index);
        rbk_mesh mesh;
        rbk_mesh_info info{sizeof(info)};
        if (rbk_mesh_get(&asset, index, &mesh) != RBK_OK || rbk_mesh_describe(&mesh, &info) != RBK_OK) continue;
        exercise_mesh_parts(mesh, info);
        exercise_batch(asset, mesh, info);
        // One level past the last must be refused.
        for (uint32_t level = 0; level <= std::min(rbk_level_count(&asset), kMeshObjectsExercised); ++level) {
            exercise_mesh_level(asset, mesh, info, level);
        }
    }
}

}  // namespace rigbake::test
