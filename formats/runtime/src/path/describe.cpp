// What a path holds.
#include "view.h"

using namespace rbk;
using namespace rbk::detail;

rbk_status rbk_path_get(const rbk_asset* asset, uint32_t index, rbk_path* path) {
    return make_handle(asset->private_, RBK_PATH, index, path->private_);
}

rbk_status rbk_path_describe(const rbk_path* path, rbk_path_info* info) {
    const PathView view(path);
    const layout::PathHeader& header = view.header;
    rbk_path_info found{};
    found.closed = header.flags & layout::kPathClosed;
    found.length = header.length;
    found.duration = header.duration;
    found.error = header.error;
    const Vec3d origin = load3d(header.origin);
    store(found.origin, origin);
    store(found.bounds_low, origin + load3d(header.bounds_low));
    store(found.bounds_high, origin + load3d(header.bounds_high));
    found.segment_count = view.segment_count();
    found.marker_count = header.markers.count;
    found.table_count = header.table.count;
    found.table_bytes = header.table.count * header.table.stride;
    found.frame_count = header.frames.count;
    found.polyline_count = header.polyline.count;
    found.polyline = header.polyline.count ? packed<float>(view.chunk, header.polyline) : nullptr;
    found.timing_count = view.timing().count;
    return copy_sized(found, info);
}

rbk_status rbk_path_segment(const rbk_path* path, uint32_t segment, uint32_t* degree, const float** points) {
    const PathView view(path);
    if (segment >= view.segment_count()) return RBK_ERROR_NOT_FOUND;
    *degree = view.degree(segment);
    *points = view.points(segment);
    return RBK_OK;
}

rbk_status rbk_path_marker(const rbk_path* path, uint32_t marker, const char** name, double* distance) {
    const PathView view(path);
    if (marker >= view.header.markers.count) return RBK_ERROR_NOT_FOUND;
    const auto& found = record<layout::PathMarker>(view.chunk, view.header.markers, marker);
    *name = name_text(path->private_, found.name);
    *distance = found.distance;
    return RBK_OK;
}

uint32_t rbk_path_find_marker(const rbk_path* path, const char* name) {
    const char* candidate = nullptr;
    double distance = 0;
    for (uint32_t marker = 0; rbk_path_marker(path, marker, &candidate, &distance) == RBK_OK; ++marker) {
        if (same_text(candidate, name)) return marker;
    }
    return RBK_NONE;
}
