// Baked files, and their vertices as the CPU skins them.
#pragma once

#include <string>
#include <vector>

#include "formats/base/bytes.h"
#include "rbk/clip.h"
#include "rbk/crowd.h"

namespace rigbake::test {

/// The result of `rigbake bake`, opened. Throws if that fails.
class BakedFile {
public:
    explicit BakedFile(const std::string& input, std::vector<std::string> flags = {});
    BakedFile(const BakedFile&) = delete;
    BakedFile& operator=(const BakedFile&) = delete;

    const Bytes& bytes() const { return bytes_; }
    const rbk_asset* asset() const { return &asset_; }
    double duration(uint32_t clip) const;
    std::vector<rbk_matrix> model(uint32_t clip, double seconds) const;

private:
    Bytes bytes_;
    rbk_asset asset_{};
};

struct SkinnedVertices {
    std::vector<rbk_vertex> vertices;
    std::vector<float> tangents;  ///< Four for each vertex.
};

/// One mesh at one level.
struct MeshPart {
    rbk_mesh mesh{};
    rbk_mesh_info info{sizeof(info)};
    uint32_t level = 0;
    std::vector<rbk_draw> draws;

    /// Zeros if the mesh does not have it.
    rbk_attribute attribute(rbk_semantic semantic) const;
    /// The matrices or dual quaternions, end to end.
    std::vector<float> palette(const std::vector<rbk_matrix>& model, bool dual) const;
    /// With no palette, it morphs and does not skin.
    SkinnedVertices skin(const std::vector<float>& palette, bool dual, const std::vector<float>& morphs = {}) const;
};
std::vector<MeshPart> parts_of(const BakedFile& file);

}  // namespace rigbake::test
