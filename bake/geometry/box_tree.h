#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "formats/base/math.h"

namespace rigbake {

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

    /// `best`, or the nearest item that beats it. `squared_distance(item)` is never less than that to the item's box.
    template <class Distance>
    Nearest nearest(Vec3 point, const Distance& squared_distance, Nearest best = {0, HUGE_VAL}) const {
        if (!nodes_.empty()) search(0, point, squared_distance, best);
        return best;
    }

    /// Calls `visit(item)` for every item whose box touches `box`, and for a few others.
    template <class Visit>
    void around(const Box& box, const Visit& visit, uint32_t at = 0) const {
        if (at >= nodes_.size() || !touch(nodes_[at].box, box)) return;
        const TreeNode& node = nodes_[at];
        if (node.second == 0) {
            for (uint32_t i = node.first; i < node.end; ++i) visit(order_[i]);
        } else {
            around(box, visit, at + 1);
            around(box, visit, node.second);
        }
    }

    static bool touch(const Box& a, const Box& b) {
        return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y &&
               a.low.z <= b.high.z && b.low.z <= a.high.z;
    }

private:
    struct TreeNode {
        Box box;
        uint32_t first = 0, end = 0;  ///< Its part of `order_`.
        uint32_t second = 0;          ///< Its second child, or 0 for a leaf. The first child is the next node.
    };

    void split(std::span<const Box> items, uint32_t first, uint32_t end);

    double squared_gap(uint32_t at, Vec3 point) const {
        const Vec3 gap = max(max(nodes_[at].box.low - point, point - nodes_[at].box.high), {});
        return dot(gap, gap);
    }

    template <class Distance>
    void search(uint32_t at, Vec3 point, const Distance& squared_distance, Nearest& best) const {
        const TreeNode& node = nodes_[at];
        if (node.second == 0) {
            for (uint32_t i = node.first; i < node.end; ++i) {
                const double found = squared_distance(order_[i]);
                if (found < best.squared_distance) best = {order_[i], found};
            }
            return;
        }
        Nearest closer{at + 1, squared_gap(at + 1, point)}, further{node.second, squared_gap(node.second, point)};
        if (further.squared_distance < closer.squared_distance) std::swap(closer, further);
        if (closer.squared_distance < best.squared_distance) search(closer.item, point, squared_distance, best);
        if (further.squared_distance < best.squared_distance) search(further.item, point, squared_distance, best);
    }

    std::vector<TreeNode> nodes_;
    std::vector<uint32_t> order_;
};

/// The box of each triangle in a list of indices.
std::vector<Box> triangle_boxes(std::span<const uint32_t> indices, std::span<const Vec3> points);

}  // namespace rigbake
