#include "bake/mesh/split.h"

#include <algorithm>
#include <tuple>

namespace rigbake {
namespace {

// The slots that one primitive needs: their count, and then the slots, ascending.
struct SlotSet {
    uint16_t count = 0;
    std::array<uint16_t, 3 * rbk::layout::kMaxInfluences> slots{};

    std::span<const uint16_t> all() const { return std::span(slots).first(count); }
    void add(const FewInfluences<uint32_t>& influences) {
        for (const uint16_t slot : std::span(influences.slots).first(influences.count)) {
            const auto at = std::lower_bound(slots.begin(), slots.begin() + count, slot);
            if (at != slots.begin() + count && *at == slot) continue;
            std::copy_backward(at, slots.begin() + count, slots.begin() + count + 1);
            *at = slot;
            ++count;
        }
    }
};

// Grows one palette at a time. Each step takes the set that needs the fewest new slots, and with it all that now fit,
// so a draw spreads along limbs and its border stays short.
class PaletteFiller {
public:
    PaletteFiller(std::span<const SlotSet> sets, size_t slot_count)
        : sets_(sets), users_(slot_count), missing_(sets.size()), draw_of_(sets.size()) {
        for (uint32_t set = 0; set < sets.size(); ++set) {
            open_.push_back(set);
            for (const uint16_t slot : sets[set].all()) users_[slot].push_back(set);
        }
    }

    /// The draw of each set.
    std::vector<uint32_t> fill(size_t palette_size) && {
        for (uint32_t draw = 0; !open_.empty(); ++draw) {
            std::vector<uint16_t> palette;
            for (const uint32_t set : open_) missing_[set] = sets_[set].count;
            while (!open_.empty()) {
                const uint32_t next = *std::min_element(open_.begin(), open_.end(),
                                                        [&](uint32_t a, uint32_t b) { return cost(a) < cost(b); });
                if (palette.size() + missing_[next] > palette_size) break;
                take(next, palette);
                for (const uint32_t set : open_) draw_of_[set] = draw;
                std::erase_if(open_, [&](uint32_t set) { return missing_[set] == 0; });
            }
        }
        return std::move(draw_of_);
    }

private:
    // Sets that touch the palette come first. Otherwise the highest slot does: it is the tip of a limb, and starting
    // there leaves the rest of the mesh in one piece.
    std::tuple<bool, int, int, uint32_t> cost(uint32_t set) const {
        const bool apart = missing_[set] == sets_[set].count;
        return {apart, apart ? 0 : missing_[set], -sets_[set].all().back(), set};
    }

    void take(uint32_t set, std::vector<uint16_t>& palette) {
        for (const uint16_t slot : sets_[set].all()) {
            if (std::find(palette.begin(), palette.end(), slot) != palette.end()) continue;
            palette.push_back(slot);
            for (const uint32_t user : users_[slot]) --missing_[user];
        }
    }

    std::span<const SlotSet> sets_;
    std::vector<std::vector<uint32_t>> users_;
    std::vector<uint32_t> open_;
    std::vector<int> missing_;
    std::vector<uint32_t> draw_of_;
};

std::vector<uint16_t> slots_in_use(const BoundMesh& bound, std::span<const uint32_t> vertices) {
    std::vector<bool> used(bound.binding.joints.size());
    for (const uint32_t vertex : vertices) {
        const FewInfluences<uint32_t>& rounded = bound.site(vertex).rounded;
        for (size_t i = 0; i < rounded.count; ++i) used[rounded.slots[i]] = true;
    }
    std::vector<uint16_t> slots;
    for (size_t slot = 0; slot < used.size(); ++slot) {
        if (used[slot]) slots.push_back(static_cast<uint16_t>(slot));
    }
    return slots;
}

// Welded source vertices: whole primitives, and the vertices that none of them names.
struct MeshPiece {
    std::vector<uint32_t> indices, loose;
};

std::vector<MeshPiece> divide_piece(const BoundMesh& bound, const MeshPiece& whole, uint32_t palette_size) {
    const size_t corners = corner_count(bound.mesh.topology), primitives = whole.indices.size() / corners;
    std::vector<SlotSet> sets(primitives + whole.loose.size());
    for (size_t i = 0; i < whole.indices.size(); ++i) sets[i / corners].add(bound.site(whole.indices[i]).rounded);
    for (size_t i = 0; i < whole.loose.size(); ++i) sets[primitives + i].add(bound.site(whole.loose[i]).rounded);
    std::vector<uint32_t> set_of;
    const size_t distinct = number_records(sets.data(), sets.size(), sizeof(SlotSet), set_of);
    for (size_t i = 0; i < sets.size(); ++i) sets[set_of[i]] = sets[i];
    sets.resize(distinct);
    const std::vector<uint32_t> draw_of = PaletteFiller(sets, bound.binding.joints.size()).fill(palette_size);
    std::vector<MeshPiece> pieces(*std::max_element(draw_of.begin(), draw_of.end()) + 1);
    for (size_t i = 0; i < whole.indices.size(); ++i)
        pieces[draw_of[set_of[i / corners]]].indices.push_back(whole.indices[i]);
    for (size_t i = 0; i < whole.loose.size(); ++i)
        pieces[draw_of[set_of[primitives + i]]].loose.push_back(whole.loose[i]);
    return pieces;
}

// `local` is by source vertex, and is all kNone before and after.
MeshDraw draw_of_piece(const BoundMesh& bound, MeshPiece piece, std::vector<uint32_t>& local) {
    MeshDraw draw;
    for (uint32_t& index : piece.indices) {
        if (local[index] == kNone) {
            local[index] = static_cast<uint32_t>(draw.vertices.size());
            draw.vertices.push_back(index);
        }
        index = local[index];
    }
    for (const uint32_t vertex : draw.vertices) local[vertex] = kNone;
    draw.vertices.insert(draw.vertices.end(), piece.loose.begin(), piece.loose.end());
    draw.slots = slots_in_use(bound, draw.vertices);
    draw.levels.push_back(std::move(piece.indices));
    return draw;
}

}  // namespace

std::vector<MeshDraw> split_draws(const BoundMesh& bound, std::span<const uint32_t> welded_to, uint32_t palette_size) {
    std::vector<MeshPiece> pieces(1);
    std::vector<bool> named(welded_to.size());
    pieces[0].indices.reserve(bound.mesh.indices.size());
    for (const uint32_t index : bound.mesh.indices) {
        pieces[0].indices.push_back(welded_to[index]);
        named[welded_to[index]] = true;
    }
    for (uint32_t vertex = 0; vertex < welded_to.size(); ++vertex) {
        if (welded_to[vertex] == vertex && !named[vertex]) pieces[0].loose.push_back(vertex);
    }
    if (slots_in_use(bound, welded_to).size() > palette_size) pieces = divide_piece(bound, pieces[0], palette_size);
    std::vector<MeshDraw> draws;
    draws.reserve(pieces.size());
    std::vector<uint32_t> local(welded_to.size(), kNone);
    for (MeshPiece& piece : pieces) draws.push_back(draw_of_piece(bound, std::move(piece), local));
    return draws;
}

}  // namespace rigbake
