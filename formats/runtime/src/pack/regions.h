// The coded stream: each region's description, and then its contents.
#pragma once

#include "triangles.h"

namespace rbk::pack {

template <class Io>
class RegionModel {
public:
    explicit RegionModel(Io& io) : io_(io), meshes_(io) {}

    /// A writer gives the region, and a reader receives it. False if it is not one that `code_contents` can take.
    bool code_description(layout::Region& region) {
        uint32_t field = 0;
        const auto code = [&](uint32_t& value) {
            value = code_number(io_, fields_[lesser(field++, 7u)], [&](auto& /*w*/) { return value; });
        };
        code(region.gap), code(region.count), code(region.lanes), code(region.width);
        if (region.lanes > 0) {
            region.triangles = region.part_count = 0;
            return region.count > 0 && region.lanes <= layout::kMaxRowLanes && (region.width == 1 || region.width == 2);
        }
        code(region.triangles), code(region.position_lanes), code(region.part_count);
        if (region.part_count > layout::kMaxParts) return false;
        for (uint32_t i = 0; i < region.part_count; ++i) {
            layout::VertexPart& part = region.parts[i];
            part.kind = io_.symbol(kinds_, [&](auto& /*w*/) { return part.kind; });
            code(part.step);
            if (part.kind >= layout::kPartKinds || part.step == 0 || part.step > 0xFFFF) return false;
        }
        return region.count > 0 && (region.position_lanes == 3 || region.position_lanes == 4) &&
               (region.width == 2 || region.width == 4);
    }

    /// `out` has room for `region.size()` bytes. False if the stream is damaged.
    bool code_contents(const layout::Region& region, uint8_t* out) {
        for (size_t i = 0, size = static_cast<size_t>(region.size()); i < size; ++i) out[i] = 0;
        if (region.lanes == 0) return meshes_.code(region, out);
        for (uint32_t row = 0; row < region.count && io_.ok(); ++row) code_row(region, out, row);
        return io_.ok();
    }

private:
    // A row repeats one of the last few, or is guessed from one. A single number is guessed to count up.
    void code_row(const layout::Region& region, uint8_t* rows, uint32_t row) {
        constexpr uint32_t kRecent = kSymbols / 2;
        const uint32_t size = region.lanes * region.width;
        uint8_t* out = rows + size_t{row} * size;
        const auto earlier = [&](uint32_t choice) { return out - size_t{lesser(choice % kRecent + 1, row)} * size; };
        const auto guess = [&](uint32_t choice, uint32_t i) {
            return static_cast<int32_t>(region.width == 2 ? load16(earlier(choice) + 2 * i) : earlier(choice)[i]) +
                   (region.lanes == 1);
        };
        const auto wanted = [&](auto& w, uint32_t choice, uint32_t i) {
            const uint8_t* truth = w.wanted(out);
            return region.width == 2 ? static_cast<int32_t>(load16(truth + 2 * i))
                                     : guess(choice, i) + static_cast<int8_t>(truth[i] - guess(choice, i));
        };
        const uint32_t kind = region.lanes == 1 ? 0 : region.width;
        const uint32_t choice =
            kind == 0 ? 0 : io_.choose(row_choices_[kind - 1][last_choice_], kSymbols, [&](auto& w, uint32_t each) {
                if (each >= kRecent) return same_bytes(w.wanted(out), earlier(each), size) ? 1 : kImpossible;
                double cost = 1;
                for (uint32_t i = 0; i < region.lanes; ++i) cost *= miss_cost(wanted(w, each, i) - guess(each, i));
                return cost;
            });
        last_choice_ = choice / kRecent;
        int32_t values[layout::kMaxRowLanes];
        for (uint32_t i = 0; i < region.lanes; ++i) values[i] = guess(choice, i);
        uint32_t expected = kind == 0 ? 0 : row_miss_;
        for (uint32_t i = 0; choice < kRecent && i < region.lanes; ++i) {
            uint32_t found = expected;
            values[i] += code_miss(io_, rows_[kind].odds[lesser(i, 2u)][lesser(expected / 2, 3u)], found,
                                   [&](auto& w) { return wanted(w, choice, i) - values[i]; });
            row_miss_ = expected = (expected + found + 1) / 2;
        }
        for (uint32_t i = 0; i < region.lanes; ++i) {
            region.width == 2 ? store16(out + 2 * i, static_cast<uint32_t>(values[i]))
                              : void(out[i] = values[i] & 0xFF);
        }
    }

    Io& io_;
    MeshModel<Io> meshes_;
    Odds fields_[8], kinds_, row_choices_[2][2];
    MissOdds rows_[3];
    uint32_t row_miss_ = 0, last_choice_ = 0;
};

}  // namespace rbk::pack
