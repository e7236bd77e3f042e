#include "bake/crowd/player.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "formats/rbk/convert.h"

namespace rigbake {
namespace {

// Compression leaves a weight that was zero within this of it.
constexpr float kIdleMorphWeight = 1e-3f;

Mesh on_columns(const CrowdPalette& palette) {
    rbk_attribute positions{}, joints{}, weights{};
    rbk_mesh_attribute(&palette.mesh, RBK_POSITION, &positions);
    rbk_mesh_attribute(&palette.mesh, RBK_JOINTS, &joints);
    rbk_mesh_attribute(&palette.mesh, RBK_WEIGHTS, &weights);
    Mesh mesh{.skin = 0, .influences_per_vertex = 4};
    for (const rbk_draw& draw : palette.draws) {
        for (uint32_t vertex = draw.first_vertex; vertex < draw.first_vertex + draw.vertex_count; ++vertex) {
            // An attribute that is absent leaves these as they are.
            float position[4] = {}, entry[4] = {}, weight[4] = {1};
            rbk_attribute_read(&positions, vertex, position);
            rbk_attribute_read(&joints, vertex, entry);
            rbk_attribute_read(&weights, vertex, weight);
            mesh.positions.push_back({position[0], position[1], position[2]});
            for (size_t i = 0; i < 4; ++i) {
                const size_t matrix = draw.first_matrix + (weight[i] > 0 ? static_cast<size_t>(entry[i]) : 0);
                mesh.influences.push_back({palette.columns[matrix], weight[i]});
            }
        }
    }
    return mesh;
}

VertexTree column_vertices(const CrowdColumns& columns) {
    Scene scene{.skins = {{.joints = std::vector<uint32_t>(columns.count),
                           .inverse_bind = std::vector<Affine>(columns.count)}}};
    std::iota(scene.skins[0].joints.begin(), scene.skins[0].joints.end(), 0);
    for (const CrowdPalette& palette : columns.palettes) scene.meshes.push_back(on_columns(palette));
    return VertexTree(scene);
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
            CrowdPalette& palette = result.palettes.emplace_back(CrowdPalette{mesh, level});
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
    result.vertices.emplace(column_vertices(result));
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
    for (const CrowdPalette& each : columns.palettes) palette_.resize(std::max(palette_.size(), each.columns.size()));
    deviation_.model_change.resize(columns.count);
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

double CrowdPlayer::error(double seconds, std::span<const Affine> shown, double least) {
    frame(seconds);
    for (size_t i = 0; i < shown.size(); ++i)
        deviation_.model_change[i] = add_scaled(shown[i], from_runtime(frame_[i]), -1);
    WorstError worst{least};
    columns_.vertices->measure(deviation_, worst);
    return worst.metres;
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
