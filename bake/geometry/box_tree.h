#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "formats/base/math.h"

namespace rigbake {

constexpr double squared_distance(Vec3 a, Vec3 b) { return dot(a - b, a - b); }
constexpr bool boxes_meet(const Box& a, const Box& b) {
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y &&
           a.low.z <= b.high.z && b.low.z <= a.high.z;
}

/// A bounding volume hierarchy over numbered items. Its shape and its answers do not depend on the standard library.
class BoxTree {
public:
    struct Nearest {
        uint32_t item;
        double squared_distance;
    };

    explicit BoxTree(std::span<const Box> items);

    /// Follows the same items to new places. Queries stay right, and stay quick if neighbours have moved together.
    void refit(std::span<const Box> items);

    /// `best`, or the nearest item that beats it. `measure(item)` is the squared distance to something in its box.
    /// Items from `end` on are passed over.
    template <class Distance>
    Nearest nearest(Vec3 point, const Distance& measure, Nearest best = {0, HUGE_VAL},
                    uint32_t end = UINT32_MAX) const {
        if (!nodes_.empty()) search(0, point, measure, end, best);
        return best;
    }

    /// Calls `visit(item)` for every item whose box touches `box`, and for a few others.
    template <class Visit>
    void around(const Box& box, const Visit& visit, uint32_t at = 0) const {
        if (at >= nodes_.size() || !boxes_meet(nodes_[at].box, box)) return;
        const TreeNode& node = nodes_[at];
        if (node.second == 0) {
            for (uint32_t i = node.first; i < node.end; ++i) visit(order_[i]);
        } else {
            around(box, visit, at + 1);
            around(box, visit, node.second);
        }
    }

    /// Whether `test(item)` holds for any of the items whose boxes the segment meets, or for one of a few others.
    template <class Test>
    bool any_along(Vec3 from, Vec3 to, const Test& test, uint32_t at = 0) const {
        if (at >= nodes_.size() || !segment_meets(nodes_[at].box, from, to)) return false;
        const TreeNode& node = nodes_[at];
        if (node.second == 0) return std::any_of(order_.begin() + node.first, order_.begin() + node.end, test);
        return any_along(from, to, test, at + 1) || any_along(from, to, test, node.second);
    }

private:
    struct TreeNode {
        Box box;
        uint32_t first = 0, end = 0;  ///< Its part of `order_`.
        uint32_t second = 0;          ///< Its second child, or 0 for a leaf. The first child is the next node.
        uint32_t lowest = 0;          ///< Of its items.
    };

    static bool segment_meets(const Box& box, Vec3 from, Vec3 to);
    void split(std::span<const Box> items, uint32_t first, uint32_t end);

    double squared_gap(uint32_t at, Vec3 point) const {
        const Vec3 gap = max(max(nodes_[at].box.low - point, point - nodes_[at].box.high), {});
        return dot(gap, gap);
    }

    template <class Distance>
    void search(uint32_t at, Vec3 point, const Distance& measure, uint32_t end, Nearest& best) const {
        const TreeNode& node = nodes_[at];
        if (node.lowest >= end) return;
        if (node.second == 0) {
            for (uint32_t i = node.first; i < node.end && order_[i] < end; ++i) {
                const double found = measure(order_[i]);
                if (found < best.squared_distance) best = {order_[i], found};
            }
            return;
        }
        Nearest closer{at + 1, squared_gap(at + 1, point)}, further{node.second, squared_gap(node.second, point)};
        if (further.squared_distance < closer.squared_distance) std::swap(closer, further);
        if (closer.squared_distance < best.squared_distance) search(closer.item, point, measure, end, best);
        if (further.squared_distance < best.squared_distance) search(further.item, point, measure, end, best);
    }

    std::vector<TreeNode> nodes_;
    std::vector<uint32_t> order_;
};

std::vector<Box> point_boxes(std::span<const Vec3> points);
/// The box of each triangle in a list of indices.
std::vector<Box> triangle_boxes(std::span<const uint32_t> indices, std::span<const Vec3> points);

}  // namespace rigbake
