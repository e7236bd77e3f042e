#pragma once

#include <string>
#include <vector>

#include "formats/rbk/material.h"
#include "formats/runtime/src/mesh/layout.h"
#include "formats/scene/scene.h"

namespace rigbake {

class FileWriter;

struct BakedSkin {
    std::string name;
    std::vector<uint16_t> joints;
    std::vector<rbk_matrix> inverse_binds;
    std::vector<rbk::layout::SlotRecord> slots;
};

struct BakedTarget {
    uint32_t morph = 0;
    std::vector<uint32_t> vertices;
    rbk::layout::Encoding position_encoding{}, normal_encoding{};
    Bytes positions, normals;  ///< Three components for each of `vertices`; `normals` may be empty.
};

/// The members mean what those of `rbk::layout::MeshHeader` do.
struct BakedMesh {
    std::string name;
    Topology topology = Topology::kTriangles;
    uint32_t influences = 1;
    uint32_t joint = 0, skin = kNone, material = kNone;
    uint32_t palette_count = 0;
    rbk::layout::MeshCost cost{};
    std::vector<rbk::layout::AttributeRecord> attributes;
    std::vector<rbk::layout::DrawRecord> draws;
    std::vector<rbk::layout::RangeRecord> ranges;
    std::vector<uint16_t> slots;
    std::vector<rbk::layout::RunRecord> runs;
    std::vector<BakedTarget> targets;
    uint32_t vertex_size = 0;
    Bytes vertices;
    std::vector<uint32_t> indices;  ///< Narrowed to 16 bits when they are written, if they fit.
};

struct BakedLevel {
    double error_metres = 0;
    std::vector<uint16_t> joints;
};

struct BakedMeshes {
    std::vector<BakedSkin> skins;
    std::vector<BakedMesh> meshes;
    std::vector<BakedLevel> levels;
    std::vector<rbk_box> bounds;  ///< The rest pose's, and then each clip's.
    BakedMaterials materials;
};

/// Writes nothing if there are no meshes.
void write_meshes(const BakedMeshes& baked, FileWriter& file);

}  // namespace rigbake
