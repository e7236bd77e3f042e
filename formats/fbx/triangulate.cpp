#include "formats/fbx/triangulate.h"

#include <algorithm>

namespace rigbake::fbx {
namespace {

// The share of a polygon's area that rounding can give to three corners in a line.
constexpr double kRounding = 1e-12;

// Cuts off one ear at a time: a convex corner whose triangle holds no other corner.
class EarClipper {
public:
    EarClipper(std::span<const Vec3> points, Allowance& steps) : points_(points), steps_(steps) {
        const auto count = static_cast<uint32_t>(points.size());
        for (uint32_t i = 0; i < count; ++i) {
            ring_.push_back({(i + count - 1) % count, (i + 1) % count});
            normal_ += cross(points[i] - points[0], points[(i + 1) % count] - points[0]);
        }
        flat_ = kRounding * dot(normal_, normal_);
        // Only a corner that is not convex can lie in an ear, and a convex one stays convex.
        for (uint32_t i = 0; i < count; ++i) {
            if (!is_convex(i)) dents_.push_back(i);
        }
        // Each ear is tested against them all.
        steps.require(uint64_t{count} * dents_.size());
    }

    void clip(uint32_t first, std::vector<uint32_t>& triangles) {
        uint32_t corner = 1;
        bool has_ears = true;
        for (size_t left = points_.size(); left >= 3; --left) {
            size_t tried = 0;
            for (; has_ears && left > 3 && tried < left && !is_ear(corner); ++tried) corner = ring_[corner].next;
            // What is left has no inside to respect, and becomes a fan.
            if (tried == left) has_ears = false;
            const uint32_t before = ring_[corner].previous, after = ring_[corner].next;
            triangles.insert(triangles.end(), {first + before, first + corner, first + after});
            ring_[before].next = after;
            ring_[after].previous = before;
            ring_[corner].cut = true;
            corner = after;
        }
    }

private:
    struct Neighbours {
        uint32_t previous = 0, next = 0;
        bool cut = false;
    };

    // Positive if a, b and c turn the way that the polygon does.
    double turn(Vec3 a, Vec3 b, Vec3 c) const { return dot(cross(b - a, c - a), normal_); }

    bool is_convex(uint32_t i) const {
        return turn(points_[ring_[i].previous], points_[i], points_[ring_[i].next]) > flat_;
    }

    bool is_ear(uint32_t i) const {
        steps_.spend(1);
        if (!is_convex(i)) return false;
        steps_.spend(dents_.size());
        const Vec3 a = points_[ring_[i].previous], b = points_[i], c = points_[ring_[i].next];
        return std::none_of(dents_.begin(), dents_.end(), [&](uint32_t dent) {
            const Vec3 p = points_[dent];
            // The bridge to a hole visits its ends twice.
            if (ring_[dent].cut || p == a || p == b || p == c) return false;
            return turn(a, b, p) >= -flat_ && turn(b, c, p) >= -flat_ && turn(c, a, p) >= -flat_;
        });
    }

    std::span<const Vec3> points_;
    Allowance& steps_;
    Vec3 normal_;
    double flat_ = 0;  // A turn within this is a straight line.
    std::vector<Neighbours> ring_;
    std::vector<uint32_t> dents_;
};

}  // namespace

void triangulate(std::span<const Vec3> corners, uint32_t first, Allowance& steps, std::vector<uint32_t>& triangles) {
    if (corners.size() == 3) {
        triangles.insert(triangles.end(), {first, first + 1, first + 2});
    } else {
        EarClipper(corners, steps).clip(first, triangles);
    }
}

}  // namespace rigbake::fbx
