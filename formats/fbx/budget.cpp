#include "formats/fbx/budget.h"

#include <fmt/format.h>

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
// Up to 4 MiB they are at their least, and together well under 1 GB: a sample takes 104 bytes.
Budget::Budget(uint64_t file_bytes)
    : records(8 * kMebi, "records", "export fewer takes or objects in each file"),
      values(16 * kMebi, "values outside arrays", "export fewer takes or objects in each file"),
      array_bytes(std::clamp(32 * file_bytes, 128 * kMebi, 8192 * kMebi), "bytes of decompressed arrays",
                  "split the asset, or export it as ASCII"),
      mesh_bytes(std::clamp(64 * file_bytes, 256 * kMebi, 8192 * kMebi), "bytes of meshes and images",
                 "use fewer instances, or split the asset"),
      samples(std::clamp(file_bytes / 2, 2 * kMebi, limits::kKeys / 3), "animation samples",
              "shorten the takes, lower the frame rate or bake the animation on export"),
      steps(std::max(16 * file_bytes, 64 * kMebi), "search steps",
            "triangulate very large polygons, bake repeating curves or split the asset") {}

}  // namespace rigbake::fbx
