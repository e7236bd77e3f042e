#include "bake/path/settings.h"

#include "formats/base/fields.h"
#include "formats/base/text.h"

namespace rigbake {

void describe(Fields& fields, PathOverride& settings) {
    describe(fields, settings.style);
    fields.integer("degree", settings.node.degree,
                   "From children: the degree of each segment; 3 if their number allows", {1, limits::kPathDegree});
    fields.boolean("waypoints", settings.node.waypoints, "From children: pass through them all");
    fields.text("clip", settings.node.clip, "From motion: the clip to trace; by default each that moves the node");
    fields.length("fit", settings.node.fit_metres, "From motion: how far the path may stray from it; 1mm by default",
                  {1e-6, 1e15});
    fields.boolean("timing", settings.node.timing, "From motion: keep its changes of speed");
    fields.number("corner", settings.node.corner_degrees,
                  "From lines: a turn of this many degrees or more is a corner; 25 by default", {0, 170});
}

void describe(Fields& fields, PathSettings& settings) {
    fields
        .texts("path_from_children", settings.from_children, "Make a path with this node's children as control points")
        .shown_as("NODE");
    fields.texts("path_from_motion", settings.from_motion, "Fit a path to this node's animated position")
        .shown_as("NODE");
    fields.boolean("path_timing", settings.timing, "Such a path keeps the motion's changes of speed");
    fields.texts("path_from_lines", settings.from_lines, "Make a path of this node's mesh of lines").shown_as("NODE");
    fields.choice("path_plane", settings.plane,
                  "The plane for 2D paths; by default xz (the ground) for SVG, xy for JSON", path_plane_names());
    fields.choice("path_frames", settings.frames,
                  "Whether frames turn as little as possible (the default) or stay level", path_frames_names());
    fields.named("per_path", settings.per_path, "Tilt, markers, timing and more, by path name or wildcard");
}

PathOverride settings_for_path(const PathSettings& settings, const std::string& name) {
    PathOverride result{name, {.plane = settings.plane, .frames = settings.frames}, {.timing = settings.timing}};
    for (const PathOverride& entry : settings.per_path) {
        if (!matches_wildcard(entry.name, name)) continue;
        override_style(result.style, entry.style);
        if (entry.node.degree) result.node.degree = entry.node.degree;
        if (entry.node.waypoints) result.node.waypoints = entry.node.waypoints;
        if (!entry.node.clip.empty()) result.node.clip = entry.node.clip;
        if (entry.node.fit_metres) result.node.fit_metres = entry.node.fit_metres;
        if (entry.node.timing) result.node.timing = entry.node.timing;
        if (entry.node.corner_degrees) result.node.corner_degrees = entry.node.corner_degrees;
    }
    return result;
}

}  // namespace rigbake
