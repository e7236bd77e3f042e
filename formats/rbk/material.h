#pragma once

#include <span>

#include "formats/scene/material.h"

namespace rigbake {

class FileWriter;

/// Borrowed from the rig, since images are most of many assets.
struct BakedMaterials {
    std::span<const Material> materials;
    std::span<const Image> images;
    bool embed = true;  ///< If not, only images without a reference keep their bytes.
};

void write_materials(const BakedMaterials& baked, FileWriter& file);

}  // namespace rigbake
