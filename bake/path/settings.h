#pragma once

#include "formats/scene/path.h"

namespace rigbake {

class Fields;

/// How a path is taken from a scene's nodes.
struct NodePathOptions {
    std::optional<uint32_t> degree;
    std::optional<bool> waypoints;
    std::string clip;
    std::optional<double> fit_metres;
    std::optional<bool> timing;
    std::optional<double> corner_degrees;
};

/// For the paths whose names match.
struct PathOverride {
    std::string name;  ///< May hold wildcards.
    PathStyle style;
    NodePathOptions node;
};

/// For the whole asset.
struct PathSettings {
    std::vector<std::string> from_children, from_motion, from_lines;  ///< Names of nodes.
    std::optional<bool> timing;
    std::optional<PathPlane> plane;
    std::optional<PathFrames> frames;
    std::vector<PathOverride> per_path;
};

void describe(Fields& fields, PathOverride& settings);
void describe(Fields& fields, PathSettings& settings);

/// What the settings say about the path with this name. Later entries of `per_path` win.
PathOverride settings_for_path(const PathSettings& settings, const std::string& name);

}  // namespace rigbake
