// Hands a mesh's vertices to the skinning kernels, draw by draw.
#include "../kernels/skin_declarations.h"
#include "../scalar_math.h"
#include "access.h"

using namespace rbk;
using namespace rbk::detail;

namespace {

constexpr uint8_t kAbsentJoints[layout::kMaxInfluences] = {};

rbk_status check_skin_job(const rbk_private& mesh, const rbk_skin_job& job) {
    const layout::MeshHeader& header = mesh_header(mesh.chunk);
    if (job.size < sizeof(rbk_skin_job)) return RBK_ERROR_ARGUMENT;
    if (job.level >= mesh_level_count(header)) return RBK_ERROR_NOT_FOUND;
    const bool fits = job.capacity >= header.vertices.count && (!job.morphs || job.morph_count >= morph_count(mesh));
    return fits ? RBK_OK : RBK_ERROR_CAPACITY;
}

SkinStreams skin_streams(const uint8_t* chunk, const rbk_skin_job& job) {
    const layout::ArrayRef vertices = mesh_header(chunk).vertices;
    const auto stream = [&](const layout::AttributeRecord* found) {
        return found ? chunk + vertices.offset + found->offset : nullptr;
    };
    const layout::AttributeRecord* joints = find_attribute(chunk, RBK_JOINTS);
    const layout::AttributeRecord* weights = find_attribute(chunk, RBK_WEIGHTS);
    return {.positions = chunk + vertices.offset,
            .normals = stream(find_attribute(chunk, RBK_NORMAL)),
            .tangents = stream(find_attribute(chunk, RBK_TANGENT)),
            .joints = joints ? stream(joints) : kAbsentJoints,
            .weights = stream(weights),
            .stride = vertices.stride,
            .joint_stride = joints ? vertices.stride : 0,
            .position = find_attribute(chunk, RBK_POSITION)->encoding,
            .weight_format = weights ? weights->encoding.format : rbk_format{RBK_FORMAT_NONE},
            .out = job.vertices,
            .out_tangents = job.tangents};
}

bool any_target_applies(const rbk_private& mesh, const rbk_skin_job& job) {
    const layout::ArrayRef targets = mesh_header(mesh.chunk).targets;
    for (uint32_t i = 0; job.morphs && i < targets.count; ++i) {
        if (job.morphs[target_morph(mesh, record<layout::TargetRecord>(mesh.chunk, targets, i))] != 0) return true;
    }
    return false;
}

// Calls `visit` with each draw and the part of it that the level uses, as a list of runs.
template <class Visit>
void for_each_skin_draw(const uint8_t* chunk, uint32_t level, const Visit& visit) {
    const layout::MeshHeader& header = mesh_header(chunk);
    for (uint32_t i = 0, run = 0; i < header.draws.count; ++i) {
        const auto& draw = record<layout::DrawRecord>(chunk, header.draws, i);
        const uint32_t count = draw_range(chunk, level, i).vertex_count;
        if (count == 0) continue;
        while (record<layout::RunRecord>(chunk, header.runs, run).end <= draw.first_vertex) ++run;
        visit(draw, SkinSpan{draw.first_vertex, draw.first_vertex + count, &record<uint8_t>(chunk, header.runs, run),
                             header.runs.stride});
    }
}

// The place of the first of the target's vertices that is not below `vertex`.
uint32_t first_moved_from(const uint8_t* chunk, layout::ArrayRef moved, uint32_t vertex) {
    uint32_t low = 0, high = moved.count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (index_at(chunk, moved, middle) < vertex) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void decode_and_morph(const rbk_private& mesh, const rbk_skin_job& job, const SkinStreams& streams, SkinSpan span) {
    RBK_KERNEL(mesh.backend, decode_vertices)(streams, span);
    const layout::ArrayRef targets = mesh_header(mesh.chunk).targets;
    for (uint32_t i = 0; job.morphs && i < targets.count; ++i) {
        const auto& target = record<layout::TargetRecord>(mesh.chunk, targets, i);
        if (job.morphs[target_morph(mesh, target)] == 0) continue;
        const uint32_t first = first_moved_from(mesh.chunk, target.vertices, span.first);
        const uint32_t end = first_moved_from(mesh.chunk, target.vertices, span.end);
        RBK_KERNEL(mesh.backend, add_target)
        (mesh.chunk, target, first, end, job.morphs[target_morph(mesh, target)], job.vertices);
    }
}

}  // namespace

rbk_status rbk_mesh_skin(const rbk_mesh* mesh, const rbk_matrix* palette, uint32_t palette_count,
                         const rbk_skin_job* job) {
    const rbk_private& handle = mesh->private_;
    if (const rbk_status status = check_skin_job(handle, *job)) return status;
    if (palette_count < mesh_header(handle.chunk).palette_count) return RBK_ERROR_CAPACITY;
    const SkinStreams streams = skin_streams(handle.chunk, *job);
    const bool direct = streams.position.format == RBK_FORMAT_UNORM16 && streams.weight_format != RBK_FORMAT_FLOAT32 &&
                        !any_target_applies(handle, *job);
    for_each_skin_draw(handle.chunk, job->level, [&](const layout::DrawRecord& draw, SkinSpan span) {
        if (!direct) decode_and_morph(handle, *job, streams, span);
        RBK_KERNEL(handle.backend, skin_linear)(streams, span, palette + draw.first_matrix, draw.matrix_count, direct);
    });
    return RBK_OK;
}

rbk_status rbk_mesh_skin_dual(const rbk_mesh* mesh, const rbk_dual_quaternion* palette, uint32_t palette_count,
                              const rbk_skin_job* job) {
    const rbk_private& handle = mesh->private_;
    if (const rbk_status status = check_skin_job(handle, *job)) return status;
    if (palette_count < mesh_header(handle.chunk).palette_count) return RBK_ERROR_CAPACITY;
    const SkinStreams streams = skin_streams(handle.chunk, *job);
    for_each_skin_draw(handle.chunk, job->level, [&](const layout::DrawRecord& draw, SkinSpan span) {
        decode_and_morph(handle, *job, streams, span);
        RBK_KERNEL(handle.backend, skin_dual)(streams, span, palette + draw.first_matrix);
    });
    return RBK_OK;
}

rbk_status rbk_mesh_morph(const rbk_mesh* mesh, const rbk_skin_job* job) {
    const rbk_private& handle = mesh->private_;
    if (const rbk_status status = check_skin_job(handle, *job)) return status;
    const SkinStreams streams = skin_streams(handle.chunk, *job);
    for_each_skin_draw(handle.chunk, job->level, [&](const layout::DrawRecord& /*draw*/, SkinSpan span) {
        decode_and_morph(handle, *job, streams, span);
    });
    return RBK_OK;
}
