#include "formats/gltf/read/draco.h"

#include <draco/compression/decode.h>

namespace rigbake::gltf {
namespace {

int component_type_of(draco::DataType type) {
    switch (type) {
        case draco::DT_INT8: return 5120;
        case draco::DT_UINT8: return 5121;
        case draco::DT_INT16: return 5122;
        case draco::DT_UINT16: return 5123;
        case draco::DT_UINT32: return 5125;
        case draco::DT_FLOAT32: return 5126;
        default: return 0;
    }
}

bool copy_attributes(const draco::PointCloud& cloud, uint64_t most_bytes, DracoMesh& mesh) {
    mesh.vertices = cloud.num_points();
    for (int32_t i = 0; i < cloud.num_attributes(); ++i) {
        const draco::PointAttribute& source = *cloud.attribute(i);
        const int type = component_type_of(source.data_type());
        if (type == 0) continue;
        const size_t size = size_t{source.num_components()} * draco::DataTypeLength(source.data_type());
        if (size * mesh.vertices > most_bytes || size != static_cast<size_t>(source.byte_stride())) return false;
        if (!source.is_mapping_identity() && source.indices_map_size() < mesh.vertices) return false;
        most_bytes -= size * mesh.vertices;
        DracoAttribute& copy = mesh.attributes[source.unique_id()];
        copy = {type, source.num_components(), Bytes(size * mesh.vertices)};
        for (uint32_t vertex = 0; vertex < mesh.vertices; ++vertex) {
            const draco::AttributeValueIndex value = source.mapped_index(draco::PointIndex(vertex));
            if (value.value() >= source.size()) return false;
            std::memcpy(&copy.bytes[vertex * size], source.GetAddress(value), size);
        }
    }
    return true;
}

}  // namespace

std::optional<DracoMesh> decode_draco(ByteSpan stored, uint64_t most_bytes) {
    try {
        draco::DecoderBuffer buffer;
        buffer.Init(as_text(stored).data(), stored.size());
        auto decoded = draco::Decoder().DecodePointCloudFromBuffer(&buffer);  // gives a mesh if it is one
        DracoMesh mesh;
        if (!decoded.ok() || !copy_attributes(*decoded.value(), most_bytes, mesh)) return std::nullopt;
        if (const auto* faces = dynamic_cast<const draco::Mesh*>(decoded.value().get())) {
            for (draco::FaceIndex face(0); face < faces->num_faces(); ++face) {
                for (const draco::PointIndex& corner : faces->face(face)) mesh.indices.push_back(corner.value());
            }
        }
        return mesh;
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

}  // namespace rigbake::gltf
