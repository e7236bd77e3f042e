#include "tests/shaders/played.h"

#include <stdexcept>

#include "tests/support/places.h"
#include "tests/support/run.h"

namespace rigbake::test {
namespace {

void require_success(rbk_status status) {
    if (status != RBK_OK) throw std::runtime_error(rbk_status_text(status));
}

}  // namespace

BakedFile::BakedFile(const std::string& input, std::vector<std::string> flags) {
    const Scratch folder;
    flags.insert(flags.begin(), {"bake", input, "-o", folder / "baked.rbk"});
    if (const Outcome ran = run_rigbake(flags); ran.exit_code != 0) throw std::runtime_error(ran.err);
    bytes_ = read_file(folder / "baked.rbk");
    require_success(rbk_open(bytes_.data(), bytes_.size(), 0, &asset_));
}

double BakedFile::duration(uint32_t clip) const {
    rbk_clip played;
    require_success(rbk_clip_get(&asset_, clip, &played));
    return rbk_clip_duration(&played);
}

std::vector<rbk_matrix> BakedFile::model(uint32_t clip, double seconds) const {
    const uint32_t joints = rbk_count(&asset_, RBK_JOINT);
    std::vector<rbk_transform> pose(joints);
    std::vector<rbk_matrix> result(joints);
    rbk_clip played;
    require_success(rbk_clip_get(&asset_, clip, &played));
    require_success(rbk_clip_sample(&played, seconds, pose.data(), joints));
    require_success(rbk_local_to_model(&asset_, pose.data(), result.data(), joints));
    return result;
}

rbk_attribute MeshPart::attribute(rbk_semantic semantic) const {
    rbk_attribute found{};
    rbk_mesh_attribute(&mesh, semantic, &found);
    return found;
}

std::vector<float> MeshPart::palette(const std::vector<rbk_matrix>& model, bool dual) const {
    const auto joints = static_cast<uint32_t>(model.size());
    const auto floats = [&](const auto& entries) {
        const auto* first = reinterpret_cast<const float*>(entries.data());
        return std::vector<float>(first, first + info.palette_count * (sizeof(entries[0]) / sizeof(float)));
    };
    if (dual) {
        std::vector<rbk_dual_quaternion> entries(info.dual_capacity);
        require_success(rbk_mesh_dual_palette(&mesh, level, model.data(), joints, entries.data(), info.dual_capacity));
        return floats(entries);
    }
    std::vector<rbk_matrix> entries(info.palette_count);
    require_success(rbk_mesh_palette(&mesh, level, model.data(), joints, entries.data(), info.palette_count));
    return floats(entries);
}

SkinnedVertices MeshPart::skin(const std::vector<float>& palette, bool dual, const std::vector<float>& morphs) const {
    SkinnedVertices result{std::vector<rbk_vertex>(info.vertex_count),
                           std::vector<float>(size_t{4} * info.vertex_count)};
    const rbk_skin_job job{sizeof(job),
                           level,
                           morphs.empty() ? nullptr : morphs.data(),
                           static_cast<uint32_t>(morphs.size()),
                           info.vertex_count,
                           result.vertices.data(),
                           reinterpret_cast<float(*)[4]>(result.tangents.data())};
    const auto* duals = reinterpret_cast<const rbk_dual_quaternion*>(palette.data());
    const auto* matrices = reinterpret_cast<const rbk_matrix*>(palette.data());
    require_success(palette.empty() ? rbk_mesh_morph(&mesh, &job)
                    : dual          ? rbk_mesh_skin_dual(&mesh, duals, info.palette_count, &job)
                                    : rbk_mesh_skin(&mesh, matrices, info.palette_count, &job));
    return result;
}

std::vector<MeshPart> parts_of(const BakedFile& file) {
    std::vector<MeshPart> parts;
    for (uint32_t index = 0; index < rbk_count(file.asset(), RBK_MESH); ++index) {
        for (uint32_t level = 0; level < rbk_level_count(file.asset()); ++level) {
            MeshPart& part = parts.emplace_back(MeshPart{.level = level});
            require_success(rbk_mesh_get(file.asset(), index, &part.mesh));
            require_success(rbk_mesh_describe(&part.mesh, &part.info));
            rbk_draw draw{sizeof(draw)};
            for (uint32_t i = 0; rbk_mesh_draw(&part.mesh, level, i, &draw) == RBK_OK; ++i) part.draws.push_back(draw);
        }
    }
    if (parts.empty()) throw std::runtime_error("the file has no meshes");
    return parts;
}

}  // namespace rigbake::test
