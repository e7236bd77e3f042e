#include "../file.h"
#include "../scalar_math.h"
#include "layout.h"

namespace rbk::detail {
namespace {

bool check_path_knots(Chunk chunk, const layout::PathHeader& header) {
    const uint32_t* knots = packed<uint32_t>(chunk.bytes, header.knots);
    for (uint32_t i = 1; i < header.knots.count; ++i) {
        if (knots[i] <= knots[i - 1] || knots[i] - knots[i - 1] > RBK_PATH_MAX_DEGREE) return false;
    }
    return knots[header.knots.count - 1] < header.points.count;
}

bool check_path_table(Chunk chunk, const layout::PathHeader& header) {
    const auto* table = packed<layout::PathEntry>(chunk.bytes, header.table);
    const auto is_share = [](float value) { return value >= 0 && value <= 1; };
    for (uint32_t i = 0; i < header.table.count; ++i) {
        const layout::PathEntry &entry = table[i], &before = table[i > 0 ? i - 1 : 0];
        const bool in_order = entry.distance >= before.distance && entry.segment >= before.segment;
        if (!in_order || entry.segment >= header.knots.count - 1) return false;
        if (!is_share(entry.t) || !is_share(entry.shape[0]) || !is_share(entry.shape[1])) return false;
    }
    return table[0].distance == 0 && table[header.table.count - 1].distance == header.length &&
           is_finite(header.length);
}

bool check_path_timing(Chunk chunk) {
    const auto* header = chunk.header<layout::TimedPathHeader>();
    if (!header || !chunk.holds_packed<layout::PathTiming>(header->timing) || header->timing.count < 2) return false;
    const auto* keys = packed<layout::PathTiming>(chunk.bytes, header->timing);
    for (uint32_t i = 0; i < header->timing.count; ++i) {
        if (!(keys[i].time >= (i > 0 ? keys[i - 1].time : 0) && keys[i].time <= 1 && keys[i].distance >= 0 &&
              keys[i].distance <= header->length)) {
            return false;
        }
    }
    return true;
}

bool check_path(const rbk_private& file, Chunk chunk) {
    using Point = float[3];
    const auto* header = chunk.header<layout::PathHeader>();
    if (!header || !chunk.holds_packed<Point>(header->points) || !chunk.holds_packed<Point>(header->residuals) ||
        !chunk.holds_packed<uint32_t>(header->knots) || !chunk.holds_packed<layout::PathEntry>(header->table) ||
        !chunk.holds_packed<layout::PathFrame>(header->frames) || !chunk.holds<layout::PathMarker>(header->markers) ||
        !chunk.holds_packed<Point>(header->polyline)) {
        return false;
    }
    if (header->knots.count < 2 || header->table.count < 2 || header->frames.count == 1 ||
        (header->residuals.count != 0 && header->residuals.count != header->points.count)) {
        return false;
    }
    for (uint32_t i = 0; i < header->markers.count; ++i) {
        if (!is_name(file, record<layout::PathMarker>(chunk.bytes, header->markers, i).name)) return false;
    }
    return check_path_knots(chunk, *header) && check_path_table(chunk, *header) &&
           (!(header->flags & layout::kPathTimed) || check_path_timing(chunk));
}

}  // namespace

const ChunkKind kPathKinds[] = {{RBK_PATH, 2, check_path}, {}};

}  // namespace rbk::detail
