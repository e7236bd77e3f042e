// What a file says about its meshes, skins and levels.
#include "../scalar_math.h"
#include "../simd.h"
#include "access.h"

using namespace rbk;
using namespace rbk::detail;

namespace {

rbk_attribute attribute_of(const uint8_t* chunk, layout::ArrayRef array, uint32_t offset, const layout::Encoding& e) {
    return {chunk + array.offset,
            offset,
            array.stride,
            array.count,
            e.format,
            e.components,
            {e.bias[0], e.bias[1], e.bias[2], 0},
            {e.scale[0], e.scale[1], e.scale[2], 1}};
}

float stored_component(const uint8_t* bytes, rbk_format format) {
    switch (format) {
        case RBK_FORMAT_FLOAT32: return read_unaligned<float>(bytes);
        case RBK_FORMAT_SNORM8: return greater<float>(read_unaligned<int8_t>(bytes), -127);
        case RBK_FORMAT_UNORM16: return read_unaligned<uint16_t>(bytes);
        case RBK_FORMAT_SNORM16: return greater<float>(read_unaligned<int16_t>(bytes), -32767);
        default: return *bytes;
    }
}

}  // namespace

rbk_status rbk_skin_describe(const rbk_asset* asset, uint32_t skin, rbk_skin_info* info) {
    rbk_private found;
    if (const rbk_status status = make_handle(asset->private_, RBK_SKIN, skin, found)) return status;
    const auto& header = at<layout::SkinHeader>(found.chunk);
    return copy_sized<rbk_skin_info>({0, header.joints.count, packed<uint16_t>(found.chunk, header.joints),
                                      packed<rbk_matrix>(found.chunk, header.inverse_binds)},
                                     info);
}

rbk_status rbk_mesh_get(const rbk_asset* asset, uint32_t index, rbk_mesh* mesh) {
    rbk_private found;
    if (const rbk_status status = make_handle(asset->private_, RBK_MESH, index, found)) return status;
    if (const uint8_t* stored = stored_mesh(found, index); stored != found.chunk) {
        if (!stored) return RBK_ERROR_VERSION;
        found.pointers[1] = found.chunk;
        found.chunk = stored;
    }
    const uint32_t skin = mesh_place(found).skin;
    found.pointers[0] = find_chunk(found, RBK_SKIN, skin).bytes;
    if ((skin != RBK_NONE && !skin_chunk(found)) || rbk_level_count(asset) == 0) return RBK_ERROR_VERSION;
    mesh->private_ = found;
    return RBK_OK;
}

uint32_t rbk_mesh_find(const rbk_asset* asset, const char* name, uint32_t first) {
    for (uint32_t index = first; const char* own = rbk_name(asset, RBK_MESH, index); ++index) {
        rbk_mesh mesh;
        if (same_text(own, name) || (rbk_mesh_get(asset, index, &mesh) == RBK_OK &&
                                     same_text(rbk_name(asset, RBK_JOINT, mesh_place(mesh.private_).joint), name))) {
            return index;
        }
    }
    return RBK_NONE;
}

rbk_status rbk_mesh_describe(const rbk_mesh* mesh, rbk_mesh_info* info) {
    const uint8_t* chunk = mesh->private_.chunk;
    const layout::MeshHeader& header = mesh_header(chunk);
    const layout::PlacementHeader place = mesh_place(mesh->private_);
    const layout::MeshCost& cost = place.header_size > sizeof(place)
                                       ? at<layout::CostedPlacementHeader>(placement_chunk(mesh->private_)).cost
                                       : header.cost;
    return copy_sized<rbk_mesh_info>({.topology = header.topology,
                                      .joint = place.joint,
                                      .skin = place.skin,
                                      .material = place.material,
                                      .vertex_count = header.vertices.count,
                                      .index_count = header.indices.count,
                                      .index_size = header.indices.stride,
                                      .influences = header.influences,
                                      .draw_count = header.draws.count,
                                      .palette_count = header.palette_count,
                                      .dual_capacity = header.palette_count + slot_count(skin_chunk(mesh->private_)),
                                      .target_count = header.targets.count,
                                      .vertex_byte_count = header.vertices.count * header.vertices.stride,
                                      .vertex_bytes = chunk + header.vertices.offset,
                                      .index_bytes = chunk + header.indices.offset,
                                      .source_byte_count = cost.source_bytes,
                                      .quantisation_error = cost.quantisation_error,
                                      .limited_count = cost.limited_count,
                                      .limit_error = cost.limit_error,
                                      .heaviest_error = cost.heaviest_error,
                                      .original = place.original},
                                     info);
}

rbk_status rbk_mesh_attribute(const rbk_mesh* mesh, rbk_semantic semantic, rbk_attribute* attribute) {
    const uint8_t* chunk = mesh->private_.chunk;
    const layout::AttributeRecord* found = find_attribute(chunk, semantic);
    if (!found) return RBK_ERROR_NOT_FOUND;
    *attribute = attribute_of(chunk, mesh_header(chunk).vertices, found->offset, found->encoding);
    return RBK_OK;
}

rbk_status rbk_attribute_read(const rbk_attribute* attribute, uint32_t index, float value[4]) {
    const uint32_t size = layout::format_size(attribute->format);
    if (index >= attribute->count || size == 0) return RBK_ERROR_ARGUMENT;
    const uint8_t* element =
        static_cast<const uint8_t*>(attribute->bytes) + attribute->byte_offset + size_t{index} * attribute->stride;
    const float unit = layout::format_unit(attribute->format);
    for (uint32_t c = 0; c < 4; ++c) {
        value[c] = 0;
        if (c >= attribute->components) continue;
        const float stored = stored_component(element + size_t{c} * size, attribute->format) / unit;
        value[c] = attribute->bias[c] + attribute->scale[c] * stored;
    }
    return RBK_OK;
}

rbk_status rbk_mesh_draw(const rbk_mesh* mesh, uint32_t level, uint32_t index, rbk_draw* draw) {
    const uint8_t* chunk = mesh->private_.chunk;
    const layout::MeshHeader& header = mesh_header(chunk);
    if (level >= mesh_level_count(header) || index >= header.draws.count) return RBK_ERROR_NOT_FOUND;
    const auto& found = record<layout::DrawRecord>(chunk, header.draws, index);
    const layout::RangeRecord& range = draw_range(chunk, level, index);
    return copy_sized<rbk_draw>(
        {0, range.first_index, range.index_count, found.first_vertex, range.vertex_count, found.first_matrix,
         found.matrix_count, level_slots(chunk, level) + found.first_matrix},
        draw);
}

rbk_status rbk_mesh_target(const rbk_mesh* mesh, uint32_t index, rbk_target* target) {
    const uint8_t* chunk = mesh->private_.chunk;
    if (index >= mesh_header(chunk).targets.count) return RBK_ERROR_NOT_FOUND;
    const auto& found = record<layout::TargetRecord>(chunk, mesh_header(chunk).targets, index);
    return copy_sized<rbk_target>(
        {0, target_morph(mesh->private_, found), found.vertices.count, found.vertices.stride,
         chunk + found.vertices.offset, attribute_of(chunk, found.positions, 0, found.position_encoding),
         found.normals.count ? attribute_of(chunk, found.normals, 0, found.normal_encoding) : rbk_attribute{}},
        target);
}

uint32_t rbk_level_count(const rbk_asset* asset) {
    const uint8_t* set = find_chunk(asset->private_, layout::kMeshSetTag, 0).bytes;
    return set ? at<layout::MeshSetHeader>(set).levels.count : 0;
}

rbk_status rbk_level_describe(const rbk_asset* asset, uint32_t index, rbk_level* level) {
    rbk_private set;
    if (const rbk_status status = make_handle(asset->private_, layout::kMeshSetTag, 0, set)) return status;
    const auto& header = at<layout::MeshSetHeader>(set.chunk);
    if (index >= header.levels.count) return RBK_ERROR_NOT_FOUND;
    const auto& found = record<layout::LevelRecord>(set.chunk, header.levels, index);
    return copy_sized<rbk_level>(
        {0, found.error, found.joint_count, packed<uint16_t>(set.chunk, header.joints) + found.first_joint}, level);
}

rbk_status rbk_clip_bounds(const rbk_asset* asset, uint32_t clip, rbk_box* bounds) {
    rbk_private set;
    if (const rbk_status status = make_handle(asset->private_, layout::kMeshSetTag, 0, set)) return status;
    const layout::ArrayRef boxes = at<layout::MeshSetHeader>(set.chunk).bounds;
    const uint32_t place = clip == RBK_NONE ? 0 : clip + 1;
    if (place >= boxes.count) return RBK_ERROR_NOT_FOUND;
    *bounds = record<rbk_box>(set.chunk, boxes, place);
    return RBK_OK;
}
