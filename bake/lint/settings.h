#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace rigbake {

class Fields;
struct SkeletonOutline;

/// What counts as a fault. None of it changes a baked byte.
struct LintSettings {
    bool strict = false;
    std::vector<std::string> allow, deny;  ///< Names of codes.
    std::optional<uint32_t> max_joints, max_vertices, max_triangles, max_draws, max_texture_size;
    std::optional<uint64_t> max_bytes;
    std::optional<double> max_error_metres;
    std::string reference_skeleton;              ///< A path, which only `validate` reads.
    const SkeletonOutline* reference = nullptr;  ///< What it found there.
};

void describe(Fields& fields, LintSettings& settings);

}  // namespace rigbake
