#pragma once

#include <string>
#include <vector>

#include "formats/base/bytes.h"
#include "formats/base/math.h"
#include "formats/runtime/src/path/layout.h"

namespace rigbake {

class FileWriter;

struct BakedMarker {
    std::string name;
    double distance = 0;
};

/// The arrays are those of `PathHeader`, whose references to them the writer fills in.
struct BakedPath {
    std::string name;
    rbk::layout::PathHeader header{};
    std::vector<Vec3f> points, residuals, polyline;
    std::vector<uint32_t> knots;
    std::vector<rbk::layout::PathEntry> table;
    std::vector<rbk::layout::PathFrame> frames;
    std::vector<BakedMarker> markers;
    std::vector<rbk::layout::PathTiming> timing;
};

struct BakedPaths {
    std::vector<BakedPath> paths;
};

void write_paths(const BakedPaths& baked, FileWriter& file);

/// One path in a file of its own, so that the baker can put questions to the shipped runtime.
class PlayablePath {
public:
    explicit PlayablePath(const BakedPath& path);
    PlayablePath(const PlayablePath&) = delete;
    PlayablePath& operator=(const PlayablePath&) = delete;

    const rbk_path* get() const { return &path_; }

private:
    Bytes bytes_;
    rbk_path path_{};
};

}  // namespace rigbake
