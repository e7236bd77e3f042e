// From a pose to what a mesh is skinned with.
#include "../kernels/skin_declarations.h"
#include "../matrix.h"
#include "access.h"

using namespace rbk;
using namespace rbk::detail;

namespace {

// -1 if the matrix mirrors, 0 if it flattens, and else 1.
int handedness(const rbk_matrix& m) {
    const float volume = dot(load3(m.rows[0]), cross(load3(m.rows[1]), load3(m.rows[2])));
    return (volume > 0) - (volume < 0);
}

// A rotation near the given axes. A mirror counts as a rotation times -1, which is the same whichever axis was flipped.
Quat rotation_near_axes(Vec3 x, Vec3 y, Vec3 z) {
    constexpr Vec3 kNoAxis{0, 0, 0};
    x = normalised(x, kNoAxis), y = normalised(y, kNoAxis), z = normalised(z, kNoAxis);
    const float sign = dot(x, cross(y, z)) < 0 ? -1.0f : 1.0f;
    // One axis that is scaled to nothing follows from the other two.
    if (!(dot(x, x) > 0)) x = normalised(cross(y, z), kNoAxis);
    if (!(dot(y, y) > 0)) y = cross(z, x);
    z = normalised(cross(x, y), kNoAxis);
    if (!(dot(z, z) > 0)) return {};
    return normalised(rotation_of_axes(x * sign, cross(z, x * sign), z));
}

// Splits model * bind into a stretch and then a rigid motion, as in Kavan and others, "Geometric skinning with
// approximate dual quaternion blending" (2008). The stretch puts the joint's pivot where its parent's stretch does,
// so that a scaled limb stays in one piece before it is bent.
rbk_dual_quaternion split_skinning_matrix(const rbk_matrix& model, const rbk_matrix& bind, Vec3 pivot,
                                          const rbk_matrix* parent_stretch) {
    const Quat real = rotation_near_axes(matrix_column(model, 0), matrix_column(model, 1), matrix_column(model, 2)) *
                      conjugate(rotation_near_axes(load3(bind.rows[0]), load3(bind.rows[1]), load3(bind.rows[2])));
    rbk_dual_quaternion result;
    for (uint32_t c = 0; c < 3; ++c) {
        set_matrix_column(result.stretch, c, rotate(conjugate(real), turn_by_matrix(model, matrix_column(bind, c))));
    }
    const Vec3 shift = parent_stretch ? place_by_matrix(*parent_stretch, pivot) - turn_by_matrix(result.stretch, pivot)
                                      : Vec3{0, 0, 0};
    set_matrix_column(result.stretch, 3, shift);
    const Vec3 move = place_by_matrix(model, matrix_column(bind, 3)) - rotate(real, shift);
    store(result.real, real);
    store(result.dual, Quat{move.x, move.y, move.z, 0} * real * 0.5f);
    return result;
}

// Fills `by_slot` for the listed slots and their ancestors alone: a reduced skeleton has no matrices for the rest.
void split_skin_slots(const uint8_t* skin, const uint16_t* wanted, uint32_t wanted_count, const rbk_matrix* model,
                      rbk_dual_quaternion* by_slot) {
    const auto& header = at<layout::SkinHeader>(skin);
    const auto slot_record = [&](uint32_t slot) { return record<layout::SlotRecord>(skin, header.slots, slot); };
    const auto needed = [&](uint32_t slot) -> float& { return by_slot[slot].real[0]; };
    for (uint32_t slot = 0; slot < header.slots.count; ++slot) needed(slot) = 0;
    for (uint32_t i = 0; i < wanted_count; ++i) {
        for (uint32_t slot = wanted[i]; slot != RBK_NONE && needed(slot) == 0; slot = slot_record(slot).parent) {
            needed(slot) = 1;
        }
    }
    for (uint32_t slot = 0; slot < header.slots.count; ++slot) {
        if (needed(slot) == 0) continue;
        const layout::SlotRecord found = slot_record(slot);
        by_slot[slot] = split_skinning_matrix(model[packed<uint16_t>(skin, header.joints)[slot]],
                                              packed<rbk_matrix>(skin, header.inverse_binds)[slot], load3(found.pivot),
                                              found.parent == RBK_NONE ? nullptr : &by_slot[found.parent].stretch);
    }
}

}  // namespace

rbk_status rbk_mesh_palette(const rbk_mesh* mesh, uint32_t level, const rbk_matrix* model, uint32_t joint_count,
                            rbk_matrix* palette, uint32_t capacity) {
    const rbk_private& handle = mesh->private_;
    const layout::MeshHeader& header = mesh_header(handle.chunk);
    if (level >= mesh_level_count(header)) return RBK_ERROR_NOT_FOUND;
    if (joint_count < detail::joint_count(handle) || capacity < header.palette_count) return RBK_ERROR_CAPACITY;
    if (skin_chunk(handle)) {
        const auto kernel = RBK_WIDE_KERNEL(handle.backend, make_palette);
        kernel(palette_source(handle, level), model, header.palette_count, palette);
    } else {
        for (uint32_t i = 0; i < header.palette_count; ++i) palette[i] = model[mesh_place(handle).joint];
    }
    return RBK_OK;
}

rbk_winding rbk_mesh_winding(const rbk_mesh* mesh, const rbk_matrix* model, uint32_t joint_count) {
    const rbk_private& handle = mesh->private_;
    if (joint_count < detail::joint_count(handle)) return RBK_WINDING_ANTICLOCKWISE;
    const uint8_t* skin = skin_chunk(handle);
    int votes = skin ? 0 : handedness(model[mesh_place(handle).joint]);
    // The coarsest level's joints are posed at every level.
    const layout::MeshHeader& header = mesh_header(handle.chunk);
    const uint16_t* slots = level_slots(handle.chunk, mesh_level_count(header) - 1);
    for (uint32_t i = 0; skin && i < header.palette_count; ++i) {
        const auto& bound = at<layout::SkinHeader>(skin);
        votes += handedness(model[packed<uint16_t>(skin, bound.joints)[slots[i]]]) *
                 handedness(packed<rbk_matrix>(skin, bound.inverse_binds)[slots[i]]);
    }
    return votes < 0 ? RBK_WINDING_CLOCKWISE : RBK_WINDING_ANTICLOCKWISE;
}

rbk_status rbk_mesh_dual_palette(const rbk_mesh* mesh, uint32_t level, const rbk_matrix* model, uint32_t joint_count,
                                 rbk_dual_quaternion* palette, uint32_t capacity) {
    const rbk_private& handle = mesh->private_;
    const layout::MeshHeader& header = mesh_header(handle.chunk);
    const uint8_t* skin = skin_chunk(handle);
    if (level >= mesh_level_count(header)) return RBK_ERROR_NOT_FOUND;
    if (joint_count < detail::joint_count(handle) || capacity < header.palette_count + slot_count(skin)) {
        return RBK_ERROR_CAPACITY;
    }
    const uint16_t* slots = level_slots(handle.chunk, level);
    rbk_dual_quaternion* by_slot = palette + header.palette_count;
    if (skin) {
        split_skin_slots(skin, slots, header.palette_count, model, by_slot);
    } else {
        by_slot[0] = split_skinning_matrix(model[mesh_place(handle).joint], kIdentityMatrix, {0, 0, 0}, nullptr);
    }
    for (uint32_t i = 0; i < header.palette_count; ++i) palette[i] = by_slot[slots[i]];
    return RBK_OK;
}

rbk_status rbk_level_local_to_model(const rbk_asset* asset, uint32_t level, const rbk_transform* pose,
                                    rbk_matrix* model, uint32_t capacity) {
    const rbk_private& file = asset->private_;
    rbk_level found{sizeof(found)};
    if (const rbk_status status = rbk_level_describe(asset, level, &found)) return status;
    if (capacity < joint_count(file)) return RBK_ERROR_CAPACITY;
    const auto* parents = packed<uint16_t>(file.skeleton, skeleton(file).parents);
    RBK_KERNEL(file.backend, listed_to_model)(pose, parents, found.joints, found.joint_count, model);
    return RBK_OK;
}
