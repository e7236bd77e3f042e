// Baking a path in one call, and a slow reference that shares no code with the baker.
#pragma once

#include <memory>

#include "bake/path/stages.h"
#include "tests/support/expect.h"

namespace rigbake::test {

using Segments = std::vector<std::vector<Vec3>>;

/// The paths that some sources bake to, played by the runtime. The calls are about the first.
struct Rails {
    Diagnostics diagnostics;
    BakedPaths baked;
    std::unique_ptr<PlayablePath> playable;

    /// Throws if the bake failed.
    const rbk_path* path() const;
    rbk_path_info info() const;
    Vec3 position(double distance) const;
    rbk_path_point at(double value, rbk_path_by by = RBK_PATH_BY_DISTANCE) const;
};

/// `settings` is a recipe's JSON.
Rails bake_sources(const std::vector<Source>& sources, std::string_view settings = "{}", double tolerance = 1e-4,
                   bool lint = false);
Source source_of(const Segments& segments, const PathStyle& style = {});
/// Throws if the JSON or SVG is refused.
Source source_of_text(std::string_view text);
/// One path named "p"; `members` is the rest of its JSON object.
Rails bake_members(std::string_view members);
Source fixture_source(const std::string& name);
Segments segments_of(const Source& source);

inline Vec3 vector_of(const double* v) { return {v[0], v[1], v[2]}; }
inline Vec3 vector_of(const float* v) { return {v[0], v[1], v[2]}; }

/// Points along the curve, with their distances from chord sums extrapolated to zero step.
struct Reference {
    std::vector<double> distances;
    std::vector<Vec3> points;

    explicit Reference(const Segments& segments, int steps = 2000);
};

}  // namespace rigbake::test
