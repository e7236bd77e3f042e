#include <fmt/format.h>

#include "bake/lint/stages.h"
#include "formats/base/codes/build.h"
#include "formats/base/codes/lint.h"
#include "formats/base/text.h"
#include "rbk/clip.h"
#include "rbk/mesh.h"
#include "rbk/path.h"

namespace rigbake {
namespace {

std::vector<rbk_mesh_info> mesh_figures(const rbk_asset& asset) {
    std::vector<rbk_mesh_info> meshes;
    rbk_mesh mesh;
    for (uint32_t i = 0; rbk_mesh_get(&asset, i, &mesh) == RBK_OK; ++i) {
        rbk_mesh_describe(&mesh, &meshes.emplace_back(rbk_mesh_info{sizeof(rbk_mesh_info)}));
    }
    return meshes;
}

struct DrawnCounts {
    uint64_t triangles = 0, draws = 0;
};

// At the finest level, with every placement counted.
DrawnCounts count_drawn(const rbk_asset& asset) {
    DrawnCounts counts;
    const std::vector<rbk_mesh_info> meshes = mesh_figures(asset);
    rbk_mesh mesh;
    rbk_draw draw{sizeof(draw)};
    for (uint32_t i = 0; rbk_mesh_get(&asset, i, &mesh) == RBK_OK; ++i) {
        for (uint32_t k = 0; rbk_mesh_draw(&mesh, 0, k, &draw) == RBK_OK; ++k) {
            counts.draws += draw.index_count > 0;
            if (meshes[i].topology == RBK_TOPOLOGY_TRIANGLES) counts.triangles += draw.index_count / 3;
        }
    }
    return counts;
}

void check_texture_budget(const rbk_asset& asset, uint32_t budget, const std::string& file, Diagnostics& diagnostics) {
    rbk_image image{sizeof(image)};
    for (uint32_t i = 0; rbk_image_describe(&asset, i, &image) == RBK_OK; ++i) {
        const Location where{file, fmt::format("image {} '{}'", i, rbk_name(&asset, RBK_IMAGE, i))};
        if (image.width == 0) {
            diagnostics.warn(codes::kBudgetNotJudged, where,
                             "its size is not known, so max_texture_size cannot judge it; bake it again with its image "
                             "file at hand");
        } else if (std::max(image.width, image.height) > budget) {
            diagnostics.error(
                codes::kOverBudget, where,
                fmt::format("it is {0}x{1} pixels, over the budget of {2} (max_texture_size); pass --texture-size {2}",
                            image.width, image.height, budget));
        }
    }
}

void check_error_budget(const rbk_asset& asset, double budget, const std::string& file, Diagnostics& diagnostics) {
    const auto judge = [&](const char* noun, rbk_kind kind, uint32_t index, double metres, const char* cure) {
        if (metres <= budget) return;
        diagnostics.error(codes::kOverBudget, {file, fmt::format("{} '{}'", noun, rbk_name(&asset, kind, index))},
                          fmt::format("its error is {}, over the budget of {} (max_error); {}", format_length(metres),
                                      format_length(budget), cure));
    };
    rbk_clip clip;
    rbk_clip_info clip_info{sizeof clip_info};
    for (uint32_t i = 0; rbk_clip_get(&asset, i, &clip) == RBK_OK; ++i) {
        rbk_clip_describe(&clip, &clip_info);
        judge("clip", RBK_CLIP, i, double{clip_info.worst_error} + clip_info.resampling_error,
              clip_info.resampling_error > 0 ? "bake it at its own rate, or lower --tolerance" : "lower --tolerance");
    }
    const std::vector<rbk_mesh_info> meshes = mesh_figures(asset);
    for (uint32_t i = 0; i < meshes.size(); ++i) {
        judge("mesh", RBK_MESH, i, meshes[i].quantisation_error, "lower --mesh-tolerance");
        judge("mesh", RBK_MESH, i, meshes[i].limit_error.worst, "paint no more than four weights on a vertex");
    }
    if (rbk_level base{sizeof(base)}; rbk_level_describe(&asset, 0, &base) == RBK_OK && base.error > budget) {
        diagnostics.error(
            codes::kOverBudget, {file},
            fmt::format("the simplified meshes' error is {}, over the budget of {} (max_error); ask less of --simplify",
                        format_length(base.error), format_length(budget)));
    }
    rbk_path path;
    rbk_path_info path_info{sizeof path_info};
    for (uint32_t i = 0; rbk_path_get(&asset, i, &path) == RBK_OK; ++i) {
        rbk_path_describe(&path, &path_info);
        judge("path", RBK_PATH, i, path_info.error, "lower --tolerance");
    }
}

}  // namespace

void check_budgets(const rbk_asset& asset, uint64_t file_bytes, const std::string& file, const LintSettings& settings,
                   Diagnostics& diagnostics) {
    const auto judge = [&](uint64_t count, std::optional<uint64_t> budget, const char* noun, const char* cure) {
        if (!budget || count <= *budget) return;
        diagnostics.error(codes::kOverBudget, {file},
                          fmt::format("it has {0} {1} when baked, over the budget of {2} (max_{1}); {3}", count, noun,
                                      *budget, cure));
    };
    uint64_t vertices = 0;
    for (const rbk_mesh_info& mesh : mesh_figures(asset)) vertices += mesh.vertex_count;
    judge(rbk_count(&asset, RBK_JOINT), settings.max_joints, "joints", "prune the joints that move nothing");
    judge(vertices, settings.max_vertices, "vertices", "simplify the meshes, or pass --simplify");
    const DrawnCounts drawn = count_drawn(asset);
    judge(drawn.triangles, settings.max_triangles, "triangles", "give --simplify a count, such as 5000tris");
    judge(drawn.draws, settings.max_draws, "draws", "join meshes that share a material, or raise --palette-size");
    judge(file_bytes, settings.max_bytes, "bytes", "`rigbake inspect` shows where they go");
    if (settings.max_texture_size) check_texture_budget(asset, *settings.max_texture_size, file, diagnostics);
    if (settings.max_error_metres) check_error_budget(asset, *settings.max_error_metres, file, diagnostics);
}

}  // namespace rigbake
