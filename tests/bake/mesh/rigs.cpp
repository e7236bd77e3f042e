#include "tests/bake/mesh/rigs.h"

#include <algorithm>
#include <stdexcept>

#include "bake/rig/canonicalise.h"
#include "bake/rig/prune.h"
#include "bake/texture/stages.h"
#include "formats/import.h"
#include "formats/rbk/baked.h"
#include "formats/rbk/convert.h"
#include "tests/support/memory_files.h"
#include "tests/support/places.h"

namespace rigbake::test {
namespace {

void add_tube_weights(const Tube& tube, double y, Mesh& mesh) {
    const double along = std::clamp(y / tube.bone - 0.5, 0.0, tube.joints - 1.0);
    const size_t first = mesh.influences.size();
    double sum = 0;
    for (uint32_t joint = 0; joint < tube.joints; ++joint) {
        const double weight = 1 - std::abs(along - joint) / tube.spread;
        if (weight < 1e-9) continue;
        mesh.influences.push_back({joint, narrow(weight)});
        sum += weight;
    }
    mesh.influences.resize(first + mesh.influences_per_vertex);
    for (Influence& each : std::span(mesh.influences).subspan(first)) each.weight = narrow(each.weight / sum);
}

void require_ok(rbk_status status) {
    if (status != RBK_OK) throw std::runtime_error(rbk_status_text(status));
}

}  // namespace

Scene tube_rig(const Tube& tube) {
    Scene rig{.file = "tube.glb", .skins = {{.name = "Skin"}}};
    for (uint32_t joint = 0; joint < tube.joints; ++joint) {
        rig.nodes.push_back({"j" + std::to_string(joint), joint - 1, {.translation = {0, joint ? tube.bone : 0, 0}}});
        rig.skins[0].joints.push_back(joint);
        rig.skins[0].inverse_bind.push_back({.origin = {0, -tube.bone * joint, 0}});
    }
    Mesh mesh{.name = "Tube", .skin = 0, .influences_per_vertex = static_cast<uint32_t>(std::ceil(2 * tube.spread))};
    for (uint32_t ring = 0; ring < tube.rings; ++ring) {
        const double y = tube.bone * tube.joints * ring / (tube.rings - 1);
        for (uint32_t side = 0; side < tube.sides; ++side) {
            const double x = std::cos(2 * kPi * side / tube.sides), z = std::sin(2 * kPi * side / tube.sides);
            mesh.positions.push_back(narrow({x * tube.radius, y, z * tube.radius}));
            mesh.normals.push_back(narrow({x, 0, z}));
            mesh.tangents.push_back({narrow(-z), 0, narrow(x), side % 2 ? 1.0f : -1.0f});
            add_tube_weights(tube, y, mesh);
            if (ring + 1 == tube.rings) continue;
            const uint32_t a = ring * tube.sides + side, b = ring * tube.sides + (side + 1) % tube.sides;
            mesh.indices.insert(mesh.indices.end(), {a, a + tube.sides, b, b, a + tube.sides, b + tube.sides});
        }
    }
    rig.meshes.push_back(std::move(mesh));
    return rig;
}

Clip turning_clip(const std::string& name, uint32_t joint, Vec3 axis, double angle_degrees) {
    const Quat end = axis_angle(axis, radians(angle_degrees));
    const Track track{
        joint, Property::kRotation, Interpolation::kLinear, {0, 1}, {0, 0, 0, 1, end.x, end.y, end.z, end.w}};
    return {.name = name, .file = "tube.glb", .duration = 1, .tracks = {track}};
}

Pose random_bends(const Scene& rig, Random& random, double most_degrees) {
    Pose pose = rest_pose(rig);
    for (Transform& joint : pose.joints) {
        const Vec3 axis = normalised(random.point());
        joint.rotation = joint.rotation * axis_angle(axis, radians(random.uniform(0, most_degrees)));
    }
    return pose;
}

Scene load_rig(const std::string& path, Diagnostics& diagnostics) {
    const Bytes bytes = read_file(path);
    MemoryFiles files;
    std::optional<Source> source = import_file({path, bytes, files}, diagnostics);
    if (!source) throw std::runtime_error("cannot import " + path);
    canonicalise(*source, {}, diagnostics);
    return std::move(source->scene);
}

void number_vertices(Scene& rig) {
    for (Mesh& mesh : rig.meshes) {
        mesh.uv_sets.assign(1, {});
        for (size_t i = 0; i < mesh.positions.size(); ++i) mesh.uv_sets[0].push_back({static_cast<float>(i), 0});
    }
}

BakedRig::BakedRig(Scene source, const MeshSettings& settings, const Context& context) : rig(std::move(source)) {
    repair_weights(rig, context, diagnostics);
    prune_joints(rig, settings.prune, {}, diagnostics);
    BakedAsset baked{.skeleton = {rig.nodes, rig.morphs}, .meshes = bake_meshes(rig, settings, context, diagnostics)};
    baked.meshes.materials = bake_materials(rig, settings.embed_textures, diagnostics);
    bytes = write_asset(baked).value_or(Bytes{});
    require_ok(rbk_open(bytes.data(), bytes.size(), 0, &asset));
}

rbk_mesh BakedRig::mesh(uint32_t index) const {
    rbk_mesh found;
    require_ok(rbk_mesh_get(&asset, index, &found));
    return found;
}

rbk_mesh_info BakedRig::info(uint32_t index) const {
    const rbk_mesh handle = mesh(index);
    rbk_mesh_info found{sizeof(found)};
    require_ok(rbk_mesh_describe(&handle, &found));
    return found;
}

std::vector<rbk_draw> BakedRig::draws(uint32_t index, uint32_t level) const {
    const rbk_mesh handle = mesh(index);
    std::vector<rbk_draw> found(info(index).draw_count, {sizeof(rbk_draw)});
    for (uint32_t i = 0; i < found.size(); ++i) require_ok(rbk_mesh_draw(&handle, level, i, &found[i]));
    return found;
}

std::vector<uint32_t> BakedRig::indices(uint32_t index, uint32_t level) const {
    const rbk_mesh_info found = info(index);
    std::vector<uint32_t> all;
    for (const rbk_draw& draw : draws(index, level)) {
        for (uint32_t i = draw.first_index; i < draw.first_index + draw.index_count; ++i) {
            all.push_back(found.index_size == 2 ? static_cast<const uint16_t*>(found.index_bytes)[i]
                                                : static_cast<const uint32_t*>(found.index_bytes)[i]);
        }
    }
    return all;
}

rbk_format BakedRig::format(rbk_semantic semantic, uint32_t index) const {
    const rbk_mesh handle = mesh(index);
    rbk_attribute attribute{};
    rbk_mesh_attribute(&handle, semantic, &attribute);
    return attribute.format;
}

std::array<float, 4> BakedRig::read(rbk_semantic semantic, size_t vertex, uint32_t index) const {
    const rbk_mesh handle = mesh(index);
    rbk_attribute attribute;
    std::array<float, 4> value{};
    require_ok(rbk_mesh_attribute(&handle, semantic, &attribute));
    require_ok(rbk_attribute_read(&attribute, static_cast<uint32_t>(vertex), value.data()));
    return value;
}

std::vector<uint32_t> BakedRig::source_vertices(uint32_t index) const {
    const rbk_mesh handle = mesh(index);
    rbk_attribute numbers;
    require_ok(rbk_mesh_attribute(&handle, RBK_UV, &numbers));
    std::vector<uint32_t> sources(numbers.count);
    for (uint32_t i = 0; i < numbers.count; ++i) {
        float value[4];
        rbk_attribute_read(&numbers, i, value);
        sources[i] = static_cast<uint32_t>(std::lround(value[0]));
    }
    return sources;
}

std::vector<rbk_vertex> BakedRig::skin(const Pose& pose, Skinning method, uint32_t index, uint32_t level,
                                       std::vector<float>* tangents) const {
    std::vector<rbk_matrix> model;
    for (const Affine& each : model_pose(rig, pose.joints)) model.push_back(to_runtime(each));
    const std::vector<float> morphs(pose.weights.begin(), pose.weights.end());
    const rbk_mesh handle = mesh(index);
    const rbk_mesh_info found = info(index);
    std::vector<rbk_vertex> vertices(found.vertex_count);
    if (tangents) tangents->assign(size_t{4} * found.vertex_count, 0);
    const rbk_skin_job job{sizeof(job),
                           level,
                           morphs.data(),
                           static_cast<uint32_t>(morphs.size()),
                           found.vertex_count,
                           vertices.data(),
                           tangents ? reinterpret_cast<float(*)[4]>(tangents->data()) : nullptr};
    const auto joints = static_cast<uint32_t>(model.size());
    if (method == Skinning::kLinear) {
        std::vector<rbk_matrix> palette(found.palette_count);
        require_ok(rbk_mesh_palette(&handle, level, model.data(), joints, palette.data(), found.palette_count));
        require_ok(rbk_mesh_skin(&handle, palette.data(), found.palette_count, &job));
    } else {
        std::vector<rbk_dual_quaternion> palette(found.dual_capacity);
        require_ok(rbk_mesh_dual_palette(&handle, level, model.data(), joints, palette.data(), found.dual_capacity));
        require_ok(rbk_mesh_skin_dual(&handle, palette.data(), found.palette_count, &job));
    }
    return vertices;
}

std::vector<double> BakedRig::errors(const Pose& pose, uint32_t index) const {
    const std::vector<Vec3> truth = deform_mesh(rig, rig.meshes[index], model_pose(rig, pose.joints), pose.weights);
    const std::vector<rbk_vertex> found = skin(pose, Skinning::kLinear, index);
    const std::vector<uint32_t> sources = source_vertices(index);
    std::vector<double> result(found.size());
    for (size_t i = 0; i < found.size(); ++i) result[i] = distance(position_of(found[i]), truth[sources[i]]);
    return result;
}

double largest(const std::vector<double>& values) {
    double most = 0;
    for (const double value : values) most = std::isnan(value) ? HUGE_VAL : std::max(most, value);
    return most;
}

}  // namespace rigbake::test
