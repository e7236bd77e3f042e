#include "formats/fbx/budget.h"

#include <fmt/core.h>

#include <algorithm>

#include "formats/base/codes/input.h"
#include "formats/base/limits.h"
#include "formats/fbx/failure.h"

namespace rigbake::fbx {
namespace {

constexpr uint64_t kMebi = uint64_t{1} << 20;

}  // namespace

void Allowance::refuse() const {
    fail(codes::kOverLimit, "", fmt::format("the file needs more than the limit of {} {}; {}", limit_, what_, cure_));
}

// Most limits grow with the file, so that a large asset has room and a small file cannot take the machine's memory.
Budget::Budget(uint64_t file_bytes)
    : records(8 * kMebi, "records", "export fewer takes or objects in each file"),
      values(16 * kMebi, "values outside arrays", "export fewer takes or objects in each file"),
      array_bytes(std::min(128 * kMebi + 32 * file_bytes, 8192 * kMebi), "bytes of decompressed arrays",
                  "split the asset, or export it as ASCII"),
      mesh_bytes(std::min(256 * kMebi + 64 * file_bytes, 8192 * kMebi), "bytes of meshes and images",
                 "use fewer instances, or split the asset"),
      samples(std::min(2 * kMebi + 4 * file_bytes, limits::kKeys / 3), "animation samples",
              "shorten the takes, lower the frame rate or bake the animation on export"),
      steps(64 * kMebi + 32 * file_bytes, "search steps",
            "triangulate very large polygons, bake repeating curves or split the asset") {}

}  // namespace rigbake::fbx
