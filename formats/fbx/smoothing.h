// Normals for a mesh that says only which of its polygons or edges are smooth.
#pragma once

#include "formats/fbx/document.h"

namespace rigbake::fbx {

struct Corner {
    uint32_t point = 0, polygon = 0;
};

/// One for each of `corners`, which come polygon by polygon. None if `geometry` has no smoothing groups or edges.
std::vector<Vec3> smoothed_normals(const Record& geometry, std::span<const Vec3> points,
                                   std::span<const Corner> corners);

}  // namespace rigbake::fbx
