#include "bake/crowd/player.h"

#include <algorithm>
#include <map>

#include "formats/rbk/convert.h"

namespace rigbake {
namespace {

// Compression leaves a weight that was zero within this of it.
constexpr float kIdleMorphWeight = 1e-3f;

rbk_matrix matrix_difference(rbk_matrix a, const rbk_matrix& b) {
    for (size_t row = 0; row < 3; ++row) {
        for (size_t c = 0; c < 4; ++c) a.rows[row][c] -= b.rows[row][c];
    }
    return a;
}

}  // namespace

CrowdColumns assign_columns(const rbk_asset& playable) {
    CrowdColumns result;
    std::map<std::pair<uint32_t, uint32_t>, uint32_t> by_skin_and_slot;
    rbk_mesh mesh;
    for (uint32_t index = 0; rbk_mesh_get(&playable, index, &mesh) == RBK_OK; ++index) {
        rbk_mesh_info info{sizeof(info)};
        rbk_mesh_describe(&mesh, &info);
        for (uint32_t level = 0; level < rbk_level_count(&playable); ++level) {
            CrowdPalette& palette = result.palettes.emplace_back(CrowdPalette{mesh, level, info.vertex_count});
            rbk_draw draw{sizeof(draw)};
            for (uint32_t i = 0; rbk_mesh_draw(&mesh, level, i, &draw) == RBK_OK; ++i) {
                palette.draws.push_back(draw);
                for (const uint16_t slot : std::span(draw.slots, draw.matrix_count)) {
                    const auto [place, is_new] =
                        by_skin_and_slot.insert({{info.skin, info.skin == RBK_NONE ? info.joint : slot}, result.count});
                    palette.columns.push_back(place->second);
                    result.count += is_new ? 1 : 0;
                }
            }
        }
    }
    return result;
}

CrowdPlayer::CrowdPlayer(const rbk_asset& playable, const CrowdColumns& columns, uint32_t clip)
    : playable_(playable),
      columns_(columns),
      pose_(rbk_count(&playable, RBK_JOINT)),
      model_(pose_.size()),
      frame_(columns.count),
      morphs_(rbk_count(&playable, RBK_MORPH)) {
    rbk_clip_get(&playable, clip, &clip_);
    for (const CrowdPalette& each : columns.palettes) {
        palette_.resize(std::max(palette_.size(), each.columns.size()));
        vertices_.resize(std::max<size_t>(vertices_.size(), each.vertex_count));
    }
}

std::span<const rbk_matrix> CrowdPlayer::frame(double seconds) {
    const auto joints = static_cast<uint32_t>(pose_.size());
    rbk_clip_sample(&clip_, seconds, pose_.data(), joints);
    rbk_local_to_model(&playable_, pose_.data(), model_.data(), joints);
    for (const CrowdPalette& each : columns_.palettes) {
        rbk_mesh_palette(&each.mesh, each.level, model_.data(), joints, palette_.data(),
                         static_cast<uint32_t>(palette_.size()));
        for (size_t i = 0; i < each.columns.size(); ++i) frame_[each.columns[i]] = palette_[i];
    }
    return frame_;
}

// Skinning is linear in the matrices, so skinning with their differences gives each vertex's error in one pass.
double CrowdPlayer::error(double seconds, std::span<const rbk_matrix> shown) {
    frame(seconds);
    double worst_squared = 0;
    for (const CrowdPalette& each : columns_.palettes) {
        for (size_t i = 0; i < each.columns.size(); ++i) {
            palette_[i] = matrix_difference(shown[each.columns[i]], frame_[each.columns[i]]);
        }
        const rbk_skin_job job{
            .size = sizeof(job), .level = each.level, .capacity = each.vertex_count, .vertices = vertices_.data()};
        rbk_mesh_skin(&each.mesh, palette_.data(), static_cast<uint32_t>(palette_.size()), &job);
        for (const rbk_draw& draw : each.draws) {
            for (const rbk_vertex& vertex : std::span(vertices_).subspan(draw.first_vertex, draw.vertex_count)) {
                const Vec3 offset = to_vec3(vertex.position);
                worst_squared = std::max(worst_squared, dot(offset, offset));
            }
        }
    }
    return std::sqrt(worst_squared);
}

uint32_t CrowdPlayer::morph_in_use(double seconds) {
    if (morphs_.empty()) return RBK_NONE;
    rbk_clip_sample_morphs(&clip_, seconds, morphs_.data(), static_cast<uint32_t>(morphs_.size()));
    for (const CrowdPalette& each : columns_.palettes) {
        rbk_target target{sizeof(target)};
        for (uint32_t i = 0; each.level == 0 && rbk_mesh_target(&each.mesh, i, &target) == RBK_OK; ++i) {
            if (target.count > 0 && std::abs(morphs_[target.morph]) > kIdleMorphWeight) return target.morph;
        }
    }
    return RBK_NONE;
}

}  // namespace rigbake
