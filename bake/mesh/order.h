// The order of a draw's triangles, which serves both the GPU's vertex cache and the packer.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace rigbake {

/// `places` numbers the position of each vertex, so that the order runs on across seams. Each triangle is then turned
/// to start on the edge that it shares with the latest triangle before it, which is where the packer looks first.
void order_triangles(std::vector<uint32_t>& indices, std::span<const uint32_t> places);

}  // namespace rigbake
