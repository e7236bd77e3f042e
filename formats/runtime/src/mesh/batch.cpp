#include "../../include/rbk/batch.h"

#include "../../include/rbk/clip.h"
#include "../kernels/skin_declarations.h"
#include "../simd.h"

using namespace rbk;
using namespace rbk::detail;

namespace {

static_assert(RBK_BATCH == kBatchCharacters && sizeof(MatrixBatch) == RBK_BATCH * sizeof(rbk_matrix));

uint32_t palette_count(const rbk_mesh& mesh) { return mesh_header(mesh.private_.chunk).palette_count; }

// `stride` is the matrices of one character.
void write_batch_palettes(const rbk_mesh& mesh, uint32_t level, const MatrixBatch* model, rbk_matrix* palettes,
                          size_t stride) {
    const rbk_private& handle = mesh.private_;
    if (skin_chunk(handle)) {
        const auto kernel = RBK_WIDE_KERNEL(handle.backend, batch_to_palettes);
        kernel(palette_source(handle, level), model, palette_count(mesh), palettes, stride);
        return;
    }
    const MatrixBatch& joint = model[mesh_place(handle).joint];
    for (size_t character = 0; character < kBatchCharacters; ++character, palettes += stride) {
        for (uint32_t i = 0; i < palette_count(mesh); ++i) {
            RBK_UNROLL
            for (size_t k = 0; k < 12; ++k) palettes[i].rows[k / 4][k % 4] = joint.rows[k / 4][k % 4][character];
        }
    }
}

}  // namespace

rbk_status rbk_batch_palettes(const rbk_mesh* meshes, uint32_t mesh_count, uint32_t level, const rbk_transform* poses,
                              uint32_t count, rbk_matrix* palettes, uint32_t capacity, rbk_matrix* scratch,
                              uint32_t scratch_capacity) {
    if (mesh_count == 0) return RBK_ERROR_ARGUMENT;
    const rbk_private& first = meshes->private_;
    const uint32_t joints = joint_count(first);
    uint64_t total = 0;
    for (uint32_t i = 0; i < mesh_count; ++i) {
        if (meshes[i].private_.skeleton != first.skeleton) return RBK_ERROR_SKELETON;
        if (level >= mesh_level_count(mesh_header(meshes[i].private_.chunk))) return RBK_ERROR_NOT_FOUND;
        total += palette_count(meshes[i]);
    }
    if ((count > 0 && total > capacity / count) || scratch_capacity / RBK_BATCH <= joints) return RBK_ERROR_CAPACITY;

    const auto stride = static_cast<size_t>(total);
    const auto* parents = packed<uint16_t>(first.skeleton, skeleton(first).parents);
    const size_t skipped = (0 - reinterpret_cast<uintptr_t>(scratch)) % alignof(MatrixBatch);
    auto* model = reinterpret_cast<MatrixBatch*>(reinterpret_cast<uint8_t*>(scratch) + skipped);
    size_t done = 0;
    for (; count - done >= RBK_BATCH; done += RBK_BATCH) {
        rbk_matrix* out = palettes + done * stride;
        RBK_WIDE_KERNEL(first.backend, batch_to_model)(poses + done * joints, parents, joints, model, out, stride);
        for (uint32_t i = 0; i < mesh_count; out += palette_count(meshes[i++]))
            write_batch_palettes(meshes[i], level, model, out, stride);
    }
    const rbk_asset asset{first};
    for (rbk_matrix* out = palettes + done * stride; done < count; ++done) {
        rbk_local_to_model(&asset, poses + done * joints, scratch, joints);
        for (uint32_t i = 0; i < mesh_count; out += palette_count(meshes[i++]))
            rbk_mesh_palette(meshes + i, level, scratch, joints, out, palette_count(meshes[i]));
    }
    return RBK_OK;
}
