// Plays a playable file's clips as the columns of a crowd texture.
#pragma once

#include <span>
#include <vector>

#include "bake/clip/vertex_tree.h"
#include "rbk/clip.h"
#include "rbk/mesh.h"

namespace rigbake {

/// One mesh at one level.
struct CrowdPalette {
    rbk_mesh mesh;
    uint32_t level = 0;
    std::vector<rbk_draw> draws;
    std::vector<uint32_t> columns;  ///< One for each matrix.
};

/// Palettes share a column wherever they use one slot of a skin, or follow one joint without a skin.
struct CrowdColumns {
    uint32_t count = 0;
    std::vector<CrowdPalette> palettes;  ///< By mesh, and then by level.
    std::optional<VertexTree> vertices;  ///< Of every palette, with the columns as their joints.
};
CrowdColumns assign_columns(const rbk_asset& playable);

/// For one thread.
class CrowdPlayer {
public:
    CrowdPlayer(const rbk_asset& playable, const CrowdColumns& columns, uint32_t clip);

    /// One matrix a column, valid until the next call.
    std::span<const rbk_matrix> frame(double seconds);
    /// How far the worst vertex lies from where the clip has it at `seconds`, when it is skinned with `shown`; or
    /// `least`, if that is more. The higher that is, the fewer vertices are looked at.
    double error(double seconds, std::span<const Affine> shown, double least);
    /// The first morph of a mesh that has a weight at `seconds`, or RBK_NONE.
    uint32_t morph_in_use(double seconds);

private:
    const rbk_asset& playable_;
    const CrowdColumns& columns_;
    rbk_clip clip_{};
    std::vector<rbk_transform> pose_;
    std::vector<rbk_matrix> model_, palette_, frame_;
    Deviation deviation_;
    std::vector<float> morphs_;
};

}  // namespace rigbake
