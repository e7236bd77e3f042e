// Curves whose control points move: single segments, and paths built in the caller's memory.
#include "table.h"
#include "view.h"

namespace rbk::detail {
namespace {

constexpr bool is_bezier_degree(uint32_t degree) { return degree >= 1 && degree <= RBK_PATH_MAX_DEGREE; }

void store_bezier(float* points, const Bezier& curve) {
    for (uint32_t i = 0; i <= curve.degree; ++i) store(points + size_t{3} * i, narrowed(curve.points[i]));
}

// The header, the points and the knots come first, so that the table may take all that is left.
uint64_t built_table_offset(uint32_t degree, uint32_t segment_count) {
    const uint64_t end = sizeof(layout::PathHeader) + (uint64_t{degree} * segment_count + 1) * sizeof(float[3]) +
                         (uint64_t{segment_count} + 1) * sizeof(uint32_t);
    return (end + RBK_ALIGNMENT - 1) / RBK_ALIGNMENT * RBK_ALIGNMENT;
}

// Fills in all but the table. The origin is the first point; the residuals that would make the others exact are left
// out, so the table is built from the points as they are stored.
layout::PathHeader& copy_built_points(const float* points, uint32_t degree, uint32_t segment_count, uint8_t* chunk) {
    auto& header = *reinterpret_cast<layout::PathHeader*>(chunk);
    header = {};
    header.header_size = sizeof(header);
    header.up[1] = 1;
    header.points = {sizeof(header), degree * segment_count + 1, sizeof(float[3])};
    header.knots = {header.points.offset + header.points.count * header.points.stride, segment_count + 1,
                    sizeof(uint32_t)};
    store(header.origin, load3d(points));
    store(header.end, load3d(points + size_t{3} * (header.points.count - 1)));
    auto* copy = reinterpret_cast<float*>(chunk + header.points.offset);
    for (size_t i = 0; i < size_t{3} * header.points.count; ++i) {
        copy[i] = points[i] - points[i % 3];
        header.bounds_low[i % 3] = lesser(header.bounds_low[i % 3], copy[i]);
        header.bounds_high[i % 3] = greater(header.bounds_high[i % 3], copy[i]);
    }
    for (uint32_t i = 0; i <= segment_count; ++i)
        reinterpret_cast<uint32_t*>(chunk + header.knots.offset)[i] = i * degree;
    return header;
}

}  // namespace
}  // namespace rbk::detail

using namespace rbk;
using namespace rbk::detail;

rbk_status rbk_bezier_evaluate(const float* points, uint32_t degree, float t, float position[3], float derivative[3]) {
    if (!is_bezier_degree(degree)) return RBK_ERROR_ARGUMENT;
    Bezier curve = load_bezier(points, degree);
    t = clamp(t, 0.0f, 1.0f);
    store(position, narrowed(evaluate(curve, t)));
    if (derivative) {
        differentiate(curve);
        store(derivative, narrowed(evaluate(curve, t)));
    }
    return RBK_OK;
}

rbk_status rbk_bezier_split(const float* points, uint32_t degree, float t, float* before, float* after) {
    if (!is_bezier_degree(degree)) return RBK_ERROR_ARGUMENT;
    Bezier first = load_bezier(points, degree), second = first;
    keep_before(first, clamp(t, 0.0f, 1.0f));
    keep_after(second, clamp(t, 0.0f, 1.0f));
    store_bezier(before, first);
    store_bezier(after, second);
    return RBK_OK;
}

size_t rbk_path_build_size(uint32_t degree, uint32_t segment_count, uint32_t table_count) {
    if (!is_bezier_degree(degree) || segment_count == 0) return 0;
    const uint64_t size = built_table_offset(degree, segment_count) + uint64_t{table_count} * sizeof(layout::PathEntry);
    return size <= UINT32_MAX ? static_cast<size_t>(size) : 0;
}

rbk_status rbk_path_build(const float* points, uint32_t degree, uint32_t segment_count, double tolerance, void* memory,
                          size_t size, rbk_path* path) {
    constexpr float kLargest = 1e15f;
    const size_t offset = rbk_path_build_size(degree, segment_count, 0);
    if (offset == 0 || !(tolerance > 0)) return RBK_ERROR_ARGUMENT;
    for (size_t i = 0; i < 3 * (size_t{degree} * segment_count + 1); ++i) {
        if (!(absolute(points[i]) <= kLargest)) return RBK_ERROR_ARGUMENT;
    }
    if (reinterpret_cast<uintptr_t>(memory) % RBK_ALIGNMENT != 0) return RBK_ERROR_ALIGNMENT;
    if (size < offset) return RBK_ERROR_CAPACITY;

    auto* chunk = static_cast<uint8_t*>(memory);
    layout::PathHeader& header = copy_built_points(points, degree, segment_count, chunk);
    header.table = {static_cast<uint32_t>(offset), 0, sizeof(layout::PathEntry)};
    const size_t room = (lesser<size_t>(size, UINT32_MAX) - offset) / sizeof(layout::PathEntry);
    TableBuilder table(tolerance, [&](const layout::PathEntry& entry) {
        if (header.table.count == room) return false;
        reinterpret_cast<layout::PathEntry*>(chunk + offset)[header.table.count++] = entry;
        return true;
    });
    const rbk_path built{{nullptr, chunk}};
    for (uint32_t segment = 0; segment < segment_count; ++segment) {
        if (!table.add_segment(segment, PathView(&built).curve(segment))) return RBK_ERROR_CAPACITY;
    }
    if (!table.finish()) return RBK_ERROR_CAPACITY;
    header.length = table.length();
    header.error = static_cast<float>(table.error());
    *path = built;
    return RBK_OK;
}
