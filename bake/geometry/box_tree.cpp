#include "bake/geometry/box_tree.h"

#include <algorithm>
#include <numeric>

namespace rigbake {

BoxTree::BoxTree(std::span<const Box> items) : order_(items.size()) {
    std::iota(order_.begin(), order_.end(), 0);
    if (!items.empty()) split(items, 0, static_cast<uint32_t>(items.size()));
    refit(items);
}

// Halving at the median keeps the depth, and so the recursion, under 32.
void BoxTree::split(std::span<const Box> items, uint32_t first, uint32_t end) {
    constexpr uint32_t kLeafItems = 4;
    const size_t at = nodes_.size();
    nodes_.push_back({{}, first, end});
    if (end - first <= kLeafItems) {
        std::sort(order_.begin() + first, order_.begin() + end);
        nodes_[at].lowest = order_[first];
        return;
    }
    Box centres;
    for (uint32_t i = first; i < end; ++i) centres.add(items[order_[i]].low + items[order_[i]].high);
    const Vec3 size = centres.size();
    const size_t axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    const auto key = [&](uint32_t item) { return std::pair(items[item].low[axis] + items[item].high[axis], item); };
    const uint32_t middle = first + (end - first) / 2;
    std::nth_element(order_.begin() + first, order_.begin() + middle, order_.begin() + end,
                     [&](uint32_t a, uint32_t b) { return key(a) < key(b); });
    split(items, first, middle);
    nodes_[at].second = static_cast<uint32_t>(nodes_.size());
    split(items, middle, end);
    nodes_[at].lowest = std::min(nodes_[at + 1].lowest, nodes_[nodes_[at].second].lowest);
}

// They miss each other only if an axis of the box parts them, or one at right angles to that and to the segment.
bool BoxTree::segment_meets(const Box& box, Vec3 from, Vec3 to) {
    if (!boxes_meet(box, {min(from, to), max(from, to)})) return false;
    const Vec3 way = to - from, span = max(way, -way), size = box.high - box.low;
    const Vec3 gap = cross(way, from * 2 - box.low - box.high);
    return std::abs(gap.x) <= size.y * span.z + size.z * span.y &&
           std::abs(gap.y) <= size.z * span.x + size.x * span.z && std::abs(gap.z) <= size.x * span.y + size.y * span.x;
}

void BoxTree::refit(std::span<const Box> items) {
    const auto joined = [](const Box& a, const Box& b) { return Box{min(a.low, b.low), max(a.high, b.high)}; };
    for (size_t at = nodes_.size(); at-- > 0;) {
        TreeNode& node = nodes_[at];
        if (node.second != 0) {
            node.box = joined(nodes_[at + 1].box, nodes_[node.second].box);
            continue;
        }
        node.box = {};
        for (uint32_t i = node.first; i < node.end; ++i) node.box = joined(node.box, items[order_[i]]);
    }
}

std::vector<Box> point_boxes(std::span<const Vec3> points) {
    std::vector<Box> boxes;
    boxes.reserve(points.size());
    for (const Vec3 point : points) boxes.push_back({point, point});
    return boxes;
}

std::vector<Box> triangle_boxes(std::span<const uint32_t> indices, std::span<const Vec3> points) {
    std::vector<Box> boxes(indices.size() / 3);
    for (size_t i = 0; i < boxes.size(); ++i) {
        const Vec3 a = points[indices[3 * i]], b = points[indices[3 * i + 1]], c = points[indices[3 * i + 2]];
        boxes[i] = {min(min(a, b), c), max(max(a, b), c)};
    }
    return boxes;
}

}  // namespace rigbake
