#include "bake/mesh/pack.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <cstring>

#include "formats/runtime/src/pack/numbers.h"

namespace rigbake {
namespace {

// Over this many repeats of a texture, 16 bits would miss by more than an eighth of a texel in 4096.
constexpr double kWidestNarrowUvs = 4;

// A texture is taken to have at least the first size, so that a stand-in or a palette can be swapped for a painting.
// One of unknown size is taken to have the second, and so is one that is not filtered, since its texels' edges show.
constexpr double kLeastTexels = 1024, kUnknownTexels = 4096;

// The stored numbers are multiples of this. It divides 65535, so both ends of the range stay exact.
uint32_t uv_step(const Encoding& encoding, double tolerance) {
    const double most = 2 * tolerance * 65535 / std::max(encoding.scale[0], encoding.scale[1]);
    for (const uint32_t step : {51, 17, 15, 5, 3}) {
        if (step <= most) return step;
    }
    return 1;
}

void encode_uv(const Encoding& encoding, std::array<float, 2> uv, double tolerance, uint8_t* out) {
    encode(encoding, {uv[0], uv[1], 0}, 0, out);
    // An odd step has no ties, so rounding twice comes to the same as once.
    const uint32_t step = uv_step(encoding, tolerance);
    for (size_t at = 0; encoding.format == RBK_FORMAT_UNORM16 && at < 4; at += 2)
        rbk::pack::store16(out + at, (rbk::pack::load16(out + at) + step / 2) / step * step);
}

Encoding uv_encoding(std::span<const std::array<float, 2>> uvs) {
    Box box;
    for (const auto& [u, v] : uvs) box.add({u, v, 0});
    if (box.low.x >= 0 && box.low.y >= 0 && box.high.x <= 1 && box.high.y <= 1) {
        return plain_encoding(RBK_FORMAT_UNORM16, 2);
    }
    return std::max(box.size().x, box.size().y) <= kWidestNarrowUvs ? box_encoding(box, 2)
                                                                    : plain_encoding(RBK_FORMAT_FLOAT32, 2);
}

// Linear colours band in 8 bits, so those are used only for colours that were bytes already.
Encoding colour_encoding(std::span<const std::array<float, 4>> colours) {
    bool were_bytes = true;
    for (const auto& colour : colours) {
        for (const double c : colour) {
            if (c < 0 || c > 1) return plain_encoding(RBK_FORMAT_FLOAT32, 4);
            were_bytes = were_bytes && std::abs(c * 255 - std::round(c * 255)) < 0.001;
        }
    }
    return plain_encoding(were_bytes ? RBK_FORMAT_UNORM8 : RBK_FORMAT_UNORM16, 4);
}

void lay_out_vertex(const BoundMesh& bound, const MeshWidths& widths, PackedVertices& packed) {
    const Mesh& mesh = bound.mesh;
    bool has_joints = false;
    for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        const FewInfluences<uint32_t>& rounded = bound.site(vertex).rounded;
        packed.influences = std::max(packed.influences, rounded.count);
        has_joints = has_joints || rounded.count > 1 || rounded.slots[0] != bound.site(0).rounded.slots[0];
    }
    const auto add = [&](size_t semantic, const Encoding& encoding) {
        packed.attributes.push_back(
            {static_cast<uint16_t>(semantic), static_cast<uint16_t>(packed.vertex_size), encoding});
        if (semantic == RBK_JOINTS) packed.joints_offset = packed.vertex_size;
        packed.vertex_size += static_cast<uint32_t>(encoded_size(encoding));
    };
    add(RBK_POSITION, widths.position);
    if (!mesh.normals.empty()) add(RBK_NORMAL, plain_encoding(RBK_FORMAT_SNORM8, 4));
    if (!mesh.tangents.empty()) add(RBK_TANGENT, plain_encoding(RBK_FORMAT_SNORM8, 4));
    if (has_joints) add(RBK_JOINTS, plain_encoding(RBK_FORMAT_UINT8, 4));
    if (packed.influences > 1) add(RBK_WEIGHTS, plain_encoding(widths.weight_format, 4));
    if (!mesh.colours.empty()) add(RBK_COLOUR, colour_encoding(mesh.colours));
    for (size_t set = 0; set < std::min<size_t>(mesh.uv_sets.size(), RBK_MAX_UV_SETS); ++set) {
        if (!mesh.uv_sets[set].empty()) add(RBK_UV + set, uv_encoding(mesh.uv_sets[set]));
    }
}

void encode_attribute(const BoundMesh& bound, const rbk::layout::AttributeRecord& attribute, size_t vertex,
                      std::span<const double> uv_tolerances, uint8_t* out) {
    const bool is_rounded = bound.site_of.size() >= kLeastRoundedVertices;
    const Mesh& mesh = bound.mesh;
    const Encoding& encoding = attribute.encoding;
    switch (attribute.semantic) {
        case RBK_POSITION: return encode(encoding, widen(mesh.positions[vertex]), 0, out);
        case RBK_NORMAL: {
            const Vec3 normal = normalised(widen(mesh.normals[vertex]), {});
            return is_rounded ? encode_lattice_normal(normal, out) : encode(encoding, normal, 0, out);
        }
        case RBK_TANGENT: {
            const auto [x, y, z, w] = mesh.tangents[vertex];
            return encode(encoding, normalised(Vec3{x, y, z}, {}), w < 0 ? -1 : 1, out);
        }
        case RBK_JOINTS: return;
        case RBK_WEIGHTS: {
            const double unit = weight_unit(encoding.format);
            const auto& whole = bound.site(vertex).rounded.weights;
            return encode(encoding, {whole[0] / unit, whole[1] / unit, whole[2] / unit}, whole[3] / unit, out);
        }
        case RBK_COLOUR: {
            const auto [r, g, b, a] = mesh.colours[vertex];
            return encode(encoding, {r, g, b}, a, out);
        }
        default: {
            const size_t set = attribute.semantic - RBK_UV;
            return encode_uv(encoding, mesh.uv_sets[set][vertex], is_rounded ? uv_tolerances[set] : 0, out);
        }
    }
}

// Leaves out the vertices whose offsets come to nothing.
BakedTarget pack_target(const Mesh& mesh, const MorphTarget& source, const MeshWidths& widths) {
    BakedTarget target{
        .morph = source.morph,
        .position_encoding = offset_encoding(source.positions, widths.offset_format, widths.offset_step)};
    const bool is_rounded = mesh.positions.size() >= kLeastRoundedVertices;
    const bool turns = !mesh.normals.empty() && std::any_of(source.normals.begin(), source.normals.end(),
                                                            [](Vec3f normal) { return normal != Vec3f{}; });
    if (turns)
        target.normal_encoding = offset_encoding(source.normals, RBK_FORMAT_SNORM8, is_rounded ? kMorphNormalStep : 0);
    for (size_t i = 0; i < source.vertices.size(); ++i) {
        std::array<uint8_t, 12> position{};
        std::array<uint8_t, 3> normal{};
        encode(target.position_encoding, widen(source.positions[i]), 0, position.data());
        if (turns) encode(target.normal_encoding, widen(source.normals[i]), 0, normal.data());
        if (position == decltype(position){} && normal == decltype(normal){}) continue;
        target.vertices.push_back(source.vertices[i]);
        target.positions.insert(target.positions.end(), position.data(),
                                position.data() + encoded_size(target.position_encoding));
        if (turns) target.normals.insert(target.normals.end(), normal.begin(), normal.end());
    }
    return target;
}

// What tells two vertices apart beside their bytes.
struct WeldKey {
    std::array<uint16_t, rbk::layout::kMaxInfluences> slots;
    uint64_t morph_class;  ///< Equal for vertices that every target moves alike.
};

void split_morph_classes(const BakedTarget& target, std::vector<WeldKey>& keys, uint64_t& classes) {
    const size_t size = encoded_size(target.position_encoding);
    std::vector<std::array<uint8_t, 24>> records(target.vertices.size());
    for (size_t i = 0; i < records.size(); ++i) {
        std::memcpy(&records[i][0], &keys[target.vertices[i]].morph_class, 8);
        std::memcpy(&records[i][8], &target.positions[i * size], size);
        if (!target.normals.empty()) std::memcpy(&records[i][20], &target.normals[i * 3], 3);
    }
    std::vector<uint32_t> numbers;
    const size_t count = number_records(records.data(), records.size(), sizeof(records[0]), numbers);
    for (size_t i = 0; i < records.size(); ++i) keys[target.vertices[i]].morph_class = classes + numbers[i];
    classes += count;
}

std::vector<uint32_t> weld_vertices(const BoundMesh& bound, const PackedVertices& packed) {
    const size_t count = bound.site_of.size();
    std::vector<WeldKey> keys(count);
    for (size_t vertex = 0; vertex < count; ++vertex) keys[vertex].slots = bound.site(vertex).rounded.slots;
    uint64_t classes = 1;
    for (const BakedTarget& target : packed.targets) split_morph_classes(target, keys, classes);
    const meshopt_Stream streams[] = {{packed.bytes.data(), packed.vertex_size, packed.vertex_size},
                                      {keys.data(), sizeof(WeldKey), sizeof(WeldKey)}};
    std::vector<uint32_t> welded(count), firsts;
    // The library wants whole triangles, even to list every vertex once.
    std::vector<uint32_t> listed((count + 2) / 3 * 3);
    for (uint32_t vertex = 0; vertex < count; ++vertex) listed[vertex] = vertex;
    meshopt_generateVertexRemapMulti(welded.data(), listed.data(), listed.size(), count, streams, std::size(streams));
    for (uint32_t vertex = 0; vertex < count; ++vertex) {
        if (welded[vertex] == firsts.size()) firsts.push_back(vertex);
        welded[vertex] = firsts[welded[vertex]];
    }
    return welded;
}

}  // namespace

std::vector<double> uv_tolerances(const Scene& rig, const Mesh& mesh) {
    std::vector<double> tolerances(mesh.uv_sets.size(), HUGE_VAL);
    if (mesh.material != kNone) {
        for (const Texture* texture : textures_of(rig.materials[mesh.material])) {
            if (texture->image == kNone || texture->uv_set >= tolerances.size()) continue;
            const double pixels = std::max(rig.images[texture->image].width, rig.images[texture->image].height);
            const double texels = std::max(pixels, pixels == 0 || texture->nearest ? kUnknownTexels : kLeastTexels);
            // Turning the texture can add the errors of the two coordinates.
            const double repeats = std::max({1.0f, std::abs(texture->scale[0]), std::abs(texture->scale[1])}) *
                                   (texture->rotation != 0 ? 1.5 : 1);
            tolerances[texture->uv_set] = std::min(tolerances[texture->uv_set], 0.5 / (texels * repeats));
        }
    }
    for (double& tolerance : tolerances) tolerance = tolerance == HUGE_VAL ? 0.5 / kUnknownTexels : tolerance;
    // Equal sets are rounded alike, so that the copies cost nothing in a packed file or a compact export.
    const size_t baked = std::min<size_t>(tolerances.size(), RBK_MAX_UV_SETS);
    for (size_t set = 0; set < baked; ++set) {
        for (size_t other = 0; other < baked; ++other) {
            if (tolerances[other] < tolerances[set] && mesh.uv_sets[other] == mesh.uv_sets[set])
                tolerances[set] = tolerances[other];
        }
    }
    return tolerances;
}

PackedVertices pack_vertices(const BoundMesh& bound, const MeshWidths& widths, std::span<const double> uv_tolerances) {
    PackedVertices packed;
    lay_out_vertex(bound, widths, packed);
    packed.bytes.resize(bound.site_of.size() * packed.vertex_size);
    for (size_t vertex = 0; vertex < bound.site_of.size(); ++vertex) {
        for (const rbk::layout::AttributeRecord& attribute : packed.attributes) {
            encode_attribute(bound, attribute, vertex, uv_tolerances,
                             &packed.bytes[vertex * packed.vertex_size + attribute.offset]);
        }
    }
    // A target that moves nothing is kept, so that an export still has every morph.
    for (const MorphTarget& target : bound.mesh.targets) {
        packed.targets.push_back(pack_target(bound.mesh, target, widths));
    }
    packed.welded_to = weld_vertices(bound, packed);
    return packed;
}

uint64_t source_mesh_bytes(const Mesh& mesh, size_t slot_count) {
    const uint64_t index_size = mesh.positions.size() > 0xFFFF ? 4 : 2, joint_size = slot_count > 256 ? 2 : 1;
    uint64_t bytes =
        12 * (mesh.positions.size() + mesh.normals.size()) + 16 * (mesh.tangents.size() + mesh.colours.size());
    for (const auto& uvs : mesh.uv_sets) bytes += 8 * uvs.size();
    bytes += (4 + joint_size) * mesh.influences.size();
    for (const MorphTarget& target : mesh.targets) {
        bytes += index_size * target.vertices.size() + 12 * (target.positions.size() + target.normals.size());
    }
    for (size_t i = 0; i < mesh.indices.size(); ++i) {
        if (mesh.indices[i] != i) return bytes + index_size * mesh.indices.size();
    }
    return bytes;
}

}  // namespace rigbake
