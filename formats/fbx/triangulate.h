#pragma once

#include <span>
#include <vector>

#include "formats/base/math.h"
#include "formats/fbx/budget.h"

namespace rigbake::fbx {

/// Appends the n - 2 triangles of a polygon of n >= 3 corners, which may be concave, as corner numbers from `first`.
/// They keep its winding. A polygon that crosses itself or has no area gets as many triangles, in some arrangement.
void triangulate(std::span<const Vec3> corners, uint32_t first, Allowance& steps, std::vector<uint32_t>& triangles);

}  // namespace rigbake::fbx
