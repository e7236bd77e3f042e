// A mesh, triangle by triangle. Each starts on an edge of an earlier one, its *gate*, and each vertex is coded when a
// triangle first names it. Edges are matched by position, so a seam in normals or UVs does not break the walk.
// A *corner* is a place in the index buffer.
#pragma once

#include "vertices.h"

namespace rbk::pack {

template <class Io>
class MeshModel {
public:
    explicit MeshModel(Io& io) : io_(io) {}

    /// `out` holds `region.size()` zeros, and the region has a vertex. False if the stream is damaged.
    bool code(const layout::Region& region, uint8_t* out) {
        region_ = &region, stride_ = region.stride();
        vertices_ = out, last_ = out, indices_ = out + size_t{region.count} * stride_;
        next_cursor_ = weight_width_ = 0, wide_indices_ = region.width == 4;
        for (uint32_t i = 0, at = layout::kPlaceBytes; i < region.part_count;
             at += layout::part_size(region.parts[i++].kind)) {
            if (layout::part_size(region.parts[i].kind) > 4)
                weights_at_ = at + 4, weight_width_ = layout::part_size(region.parts[i].kind) / 4 - 1;
        }
        for (uint32_t& cursor : cursors_) cursor = RBK_NONE;
        for (base_ = 0; base_ < 3 * region.triangles && io_.ok(); base_ += 3) code_triangle();
        // Then those that no triangle names.
        const uint32_t rest = code_number(io_, numbers_, [](auto& w) { return w.vertices_left(); });
        if (rest > region.count) return false;
        for (uint32_t i = 0; i < rest && io_.ok(); ++i) {
            Corner corner{.twin = RBK_NONE};
            take_new(corner, 0, [](auto& w) { return w.first_vertex_left(); });
            const Neighbours near{last_, last_, last_, last_, last_, last_, false, 0, corner.run};
            model_.code_position(io_, region, corner.vertex, near, last_, last_);
            model_.code_parts(io_, region, corner.vertex, near);
            last_ = corner.vertex;
        }
        return io_.ok();
    }

private:
    /// Where a corner's position comes from: the far end of the border's edge before or after the gate, or any corner.
    enum Place : uint32_t { kNewPlace, kBefore, kAfter, kFarPlace };
    /// Which vertex it has there: that of the corner which gave the place, or of the border's other edge, or any.
    enum Wedge : uint32_t { kSame, kOther, kNewWedge, kFarWedge };
    static constexpr uint32_t kNoGate = 15, kCursors = 64, kTableBits = 12;

    struct Corner {
        uint32_t twin, other;  ///< Earlier corners at its position, or RBK_NONE.
        uint8_t* vertex;
        uint32_t run;
        bool is_new;
    };

    static uint32_t next(uint32_t corner) { return corner + 1 - 3 * (corner % 3 == 2); }
    static uint32_t previous(uint32_t corner) { return corner - 1 + 3 * (corner % 3 == 0); }
    uint32_t index_in(const uint8_t* indices, uint32_t corner) const {
        return !wide_indices_ ? load16(indices + size_t{corner} * 2) : load32(indices + size_t{corner} * 4);
    }
    uint32_t index_at(uint32_t corner) const { return index_in(indices_, corner); }
    uint8_t* vertex_at(uint32_t corner) const { return vertices_ + size_t{index_at(corner)} * stride_; }
    static uint32_t slot_of(const uint8_t* vertex) {
        return static_cast<uint32_t>(load64(vertex) * 0x9E3779B97F4A7C15u >> (64 - kTableBits));
    }

    // What the writer knows of the triangle in hand.
    uint32_t wanted_index(auto& w, uint32_t k) const { return index_in(w.wanted(indices_), base_ + k); }
    bool wants_place_of(auto& w, uint32_t k, uint32_t corner) const {
        return corner != RBK_NONE &&
               load64(w.wanted(vertices_) + size_t{wanted_index(w, k)} * stride_) == load64(vertex_at(corner));
    }
    uint32_t wanted_wedge(auto& w, uint32_t k, uint32_t twin, uint32_t other) const {
        const uint32_t index = wanted_index(w, k);
        if (!w.is_coded(index) && (k == 0 || wanted_index(w, k - 1) != index)) return kNewWedge;
        return index == index_at(twin) ? kSame : other != RBK_NONE && index == index_at(other) ? kOther : kFarWedge;
    }

    // A corner at the position of `vertex`, whose edge in or out had no triangle across it. Entries are only hints.
    RBK_INLINE uint32_t open_corner(const uint16_t* table, const uint8_t* vertex) const {
        const uint32_t back = (base_ - table[slot_of(vertex)]) & 0xFFFF;
        return back > 0 && back <= base_ && load64(vertex_at(base_ - back)) == load64(vertex) ? base_ - back : RBK_NONE;
    }

    void set_index(Corner& corner, uint32_t k, uint32_t index) {
        !wide_indices_ ? store16(indices_ + size_t{base_ + k} * 2, index)
                       : store32(indices_ + size_t{base_ + k} * 4, index);
        corner.vertex = vertices_ + size_t{index} * stride_;
    }

    template <class Find>
    uint32_t earlier_corner(uint32_t k, Odds& odds, Find find) {
        const uint32_t back = code_number(io_, odds, [&](auto& w) { return base_ + k - find(w); });
        return io_.require(back > 0 && back <= base_ + k) ? base_ + k - back : 0;
    }

    // Vertices lie in several runs, each in the order of first use, so a new one is mostly the next of some run.
    template <class Find>
    uint32_t take_new(Corner& corner, uint32_t context, Find find) {
        constexpr uint32_t kLaterCursor = 14, kNewCursor = 15;
        const auto holder = [&](auto& w) {
            uint32_t at = 0;
            while (at < kCursors && cursors_[at] != find(w)) ++at;
            return at;
        };
        uint32_t run = io_.symbol(runs_[last_run_ % 8][context], [&](auto& w) {
            return holder(w) == kCursors ? kNewCursor : lesser(holder(w), kLaterCursor);
        });
        if (run == kLaterCursor) {
            run = io_.bits(6, holder);
        } else if (run == kNewCursor) {
            run = next_cursor_++ % kCursors;
            cursors_[run] = code_number(io_, numbers_, find);
        }
        const uint32_t index = io_.require(cursors_[run] < region_->count) ? cursors_[run]++ : 0;
        io_.mark_coded(index);
        corner.vertex = vertices_ + size_t{index} * stride_, corner.run = last_run_ = run, corner.is_new = true;
        return index;
    }

    // The influences of a vertex less one, which tells its run.
    uint32_t influence_class(const uint8_t* vertex) const {
        if (weight_width_ == 0) return 0;
        const auto has = [&](uint32_t i) {
            return (vertex[weights_at_ + i * weight_width_] | vertex[weights_at_ + (i + 1) * weight_width_ - 1]) != 0;
        };
        return has(1) + has(2) + has(3);
    }

    void settle_afresh(Corner& corner, uint32_t k, uint32_t wedge, const uint8_t* beside) {
        if (wedge == kFarWedge) {
            const auto find = [&](auto& w) { return w.last_corner_of(wanted_index(w, k)); };
            return set_index(corner, k, index_at(earlier_corner(k, far_wedges_, find)));
        }
        const uint8_t* twin = corner.twin == RBK_NONE ? nullptr : vertex_at(corner.twin);
        const uint32_t context = twin ? 4 + influence_class(twin) : influence_class(beside);
        set_index(corner, k, take_new(corner, context, [&](auto& w) { return wanted_index(w, k); }));
        if (twin) store64(corner.vertex, load64(twin));
    }

    RBK_INLINE void settle(Corner& corner, uint32_t k, uint32_t wedge, const uint8_t* beside) {
        if (wedge <= kOther) {
            const uint32_t source = wedge == kSame ? corner.twin : corner.other;
            set_index(corner, k, io_.require(source != RBK_NONE) ? index_at(source) : 0);
        } else {
            settle_afresh(corner, k, wedge, beside);
        }
        io_.note_corner(base_ + k, index_at(base_ + k));
    }

    // `before` and `after` are the corners at the far ends of the border's edges, or RBK_NONE.
    uint32_t code_free_corner(Corner& corner, uint32_t k, Odds& odds, uint32_t before, uint32_t after,
                              const uint8_t* beside) {
        const uint32_t symbol = io_.symbol(odds, [&](auto& w) -> uint32_t {
            if (wants_place_of(w, k, before)) return 4 * kBefore + wanted_wedge(w, k, before, after);
            if (wants_place_of(w, k, after)) return 4 * kAfter + wanted_wedge(w, k, after, before);
            if (w.is_coded(wanted_index(w, k))) return 4 * kFarPlace + kSame;
            return 4 * (w.last_corner_at_place_of(wanted_index(w, k)) == RBK_NONE ? kNewPlace : kFarPlace) + kNewWedge;
        });
        const uint32_t place = symbol / 4, wedge = symbol % 4;
        corner.twin = place == kBefore ? before : place == kAfter ? after : RBK_NONE;
        corner.other = place == kBefore ? after : before;
        if (place == kFarPlace) {
            corner.twin = earlier_corner(k, far_places_[k == 2][wedge == kSame], [&](auto& w) {
                return wedge == kSame ? w.last_corner_of(wanted_index(w, k))
                                      : w.last_corner_at_place_of(wanted_index(w, k));
            });
        }
        settle(corner, k, wedge, beside);
        return place;
    }

    void code_position(const Corner& corner, Neighbours near, uint32_t before, uint32_t after) {
        if (!corner.is_new || corner.twin != RBK_NONE) return;
        model_.code_position(io_, *region_, corner.vertex, near, before == RBK_NONE ? near.a : vertex_at(before),
                             after == RBK_NONE ? near.b : vertex_at(after));
    }

    // The first two corners of a triangle that has no recent gate. Returns its gate if it has an old one.
    uint32_t code_start(Corner* corners) {
        code_free_corner(corners[0], 0, starts_[0], RBK_NONE, RBK_NONE, last_);
        code_position(corners[0], {.a = last_, .b = last_, .opposite = last_}, RBK_NONE, RBK_NONE);
        const uint8_t* first = corners[0].vertex;
        const uint32_t into = open_corner(edges_in_, first), edge = into == RBK_NONE ? into : previous(into);
        const uint32_t place = code_free_corner(corners[1], 1, starts_[1 + (edge == RBK_NONE)], edge, RBK_NONE, first);
        code_position(corners[1], {.a = first, .b = first, .opposite = first}, RBK_NONE, RBK_NONE);
        return place == kBefore ? edge : RBK_NONE;
    }

    // One of the last two edges of one of the last triangles. Its corner is where it starts; the new triangle runs
    // back.
    uint32_t gate_corner(uint32_t gate) const {
        return gate != kNoGate && 3 * (gate / 2 + 1) <= base_ ? base_ - 3 * (gate / 2 + 1) + 1 + gate % 2 : RBK_NONE;
    }

    void code_triangle() {
        const uint32_t gate = io_.symbol(gates_[last_gates_][last_closed_], [&](auto& w) {
            uint32_t each = 0;
            while (each < kNoGate &&
                   !(wants_place_of(w, 1, gate_corner(each)) && wants_place_of(w, 0, next(gate_corner(each)))))
                ++each;
            return each;
        });
        Corner corners[3] = {};
        uint32_t edge = gate_corner(gate), wedges = 0;
        const bool has_gate = edge != RBK_NONE;
        if (!has_gate) edge = code_start(corners);
        const uint8_t *a = has_gate ? vertex_at(next(edge)) : corners[0].vertex,
                      *b = has_gate ? vertex_at(edge) : corners[1].vertex;
        const uint32_t out_of_a = open_corner(edges_out_, a), into_b = open_corner(edges_in_, b);
        if (has_gate) {
            corners[0] = {next(edge), out_of_a}, corners[1] = {edge, into_b};
            wedges = io_.symbol(wedges_[last_wedges_][lesser(gate, 2u)], [&](auto& w) {
                return wanted_wedge(w, 0, next(edge), out_of_a) + 4 * wanted_wedge(w, 1, edge, into_b);
            });
            settle(corners[0], 0, wedges % 4, a), settle(corners[1], 1, wedges / 4, b);
        }
        const uint32_t before = out_of_a == RBK_NONE ? RBK_NONE : next(out_of_a);
        const uint32_t after = into_b == RBK_NONE ? RBK_NONE : previous(into_b);
        const uint8_t *left = before == RBK_NONE ? a : vertex_at(before),
                      *right = after == RBK_NONE ? b : vertex_at(after);
        const uint32_t seam = wedges == 0 ? 0 : wedges == kNewWedge * 5 ? 1 : 2;
        const uint32_t border = load64(left) == load64(right) ? 9 : 3 * sharpness(a, b, left) + sharpness(b, a, right);
        code_free_corner(corners[2], 2, thirds_[border][seam][gate == kNoGate ? 3 : lesser(gate, 2u)], before, after,
                         a);
        const uint8_t* opposite = edge == RBK_NONE ? a : vertex_at(previous(edge));
        code_position(corners[2], {.a = a, .b = b, .opposite = opposite, .known = 2}, before, after);
        code_new_vertices(corners, opposite);

        // An edge that met the border has closed it there. The others are the border now.
        const uint64_t third = load64(corners[2].vertex);
        const bool closed[3] = {edge != RBK_NONE, after != RBK_NONE && load64(right) == third,
                                before != RBK_NONE && load64(left) == third};
        for (uint32_t k = 0; k < 3; ++k) {
            const uint32_t slot = slot_of(corners[k].vertex);
            if (!closed[k]) edges_out_[slot] = (base_ + k) & 0xFFFF;
            if (!closed[(k + 2) % 3]) edges_in_[slot] = (base_ + k) & 0xFFFF;
        }
        last_gates_ = last_gates_ % 3 * 3 + lesser(gate, 2u), last_closed_ = closed[1] + 2 * closed[2],
        last_wedges_ = seam;
    }

    // How likely the border's angle at `at` is to be filled by one triangle: 2 if acute, 1 up to 120 degrees, else 0.
    static uint32_t sharpness(const uint8_t* at, const uint8_t* along_gate, const uint8_t* along_border) {
        const Whole3 u = position_at(along_gate) - position_at(at), v = position_at(along_border) - position_at(at);
        const int64_t product = dot(u, v);
        return (product > 0) + (-4 * product < dot(u, u) + dot(v, v) && product != 0);
    }

    void code_new_vertices(Corner* corners, const uint8_t* opposite) {
        for (uint32_t k = 0; k < 3; ++k) {
            Corner& corner = corners[k];
            if (!corner.is_new) continue;
            const Corner &a = corners[(k + 1) % 3], &b = corners[(k + 2) % 3];
            const uint8_t* twin = corner.twin == RBK_NONE ? last_ : vertex_at(corner.twin);
            const uint8_t* any = !a.is_new ? a.vertex : !b.is_new ? b.vertex : twin;
            model_.code_parts(io_, *region_, corner.vertex,
                              {twin, any, b.is_new ? any : b.vertex, k == 2 ? opposite : last_, a.vertex, b.vertex,
                               corner.twin < base_, 2u - a.is_new - b.is_new, corner.run});
            corner.is_new = false, last_ = corner.vertex;
        }
    }

    Io& io_;
    const layout::Region* region_ = nullptr;
    uint8_t *vertices_ = nullptr, *indices_ = nullptr;
    const uint8_t* last_ = nullptr;   ///< The vertex that was finished last.
    uint32_t stride_ = 0, base_ = 0;  ///< The latter is the first corner of the triangle in hand.
    uint32_t weights_at_ = 0, weight_width_ = 0;
    bool wide_indices_ = false;
    uint32_t cursors_[kCursors] = {}, next_cursor_ = 0;
    /// The low bits of corners, by a hash of their positions.
    uint16_t edges_in_[1 << kTableBits] = {}, edges_out_[1 << kTableBits] = {};

    VertexModel model_;
    Odds gates_[9][4], wedges_[3][3], starts_[3], thirds_[10][3][4], runs_[8][8], far_places_[2][2], far_wedges_,
        numbers_;
    uint32_t last_gates_ = 0, last_closed_ = 0, last_wedges_ = 0, last_run_ = 0;
};

}  // namespace rbk::pack
