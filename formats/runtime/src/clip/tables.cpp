#include "tables.h"

namespace rbk::detail {
namespace {

constexpr double newton_root(double x) {
    double root = x + 1;
    for (int i = 0; i < 12; ++i) root = (root + x / root) / 2;
    return root;
}

// The three-term recurrence of the Gram polynomials.
constexpr ClipBasis make_clip_basis() {
    ClipBasis basis{};
    for (uint32_t frames = 2; frames <= ClipBasis::kLongest; ++frames) {
        double links[ClipBasis::kLongest] = {};
        for (uint32_t k = 1; k < frames; ++k)
            links[k] = newton_root(k * k * (frames * frames - k * k) / (16.0 * k * k - 4));
        for (uint32_t frame = 0; frame < frames; ++frame) {
            double before = 0, value = 1 / newton_root(frames);
            for (uint32_t k = 0; k < frames; ++k) {
                const double rounded = value * layout::kBasisUnit + (value < 0 ? -0.5 : 0.5);
                basis.rows[frames * (frames - 1) / 2 + frame][k] = static_cast<int16_t>(rounded);
                if (k + 1 == frames) break;
                const double next = ((frame - (frames - 1) / 2.0) * value - links[k] * before) / links[k + 1];
                before = value, value = next;
            }
        }
    }
    return basis;
}

struct RowUnpackings {
    RowUnpacking by_width[layout::kMaxRowBits + 1];
};

constexpr RowUnpackings make_row_unpackings() {
    RowUnpackings all{};
    for (uint32_t width = 0; width <= layout::kMaxRowBits; ++width) {
        RowUnpacking& row = all.by_width[width];
        row.width = width;
        for (uint32_t lane = 0; lane < 8; ++lane) {
            const uint32_t end = (lane + 1) * width, end_byte = (end + 7) / 8;
            for (uint32_t i = 0; i < 4; ++i) {
                row.bytes[4 * lane + i] = static_cast<uint8_t>(end_byte + i >= 4 ? end_byte + i - 4 : 0x80);
            }
            row.up[lane] = 8 * end_byte - end;
            row.up_factors[lane] = 1u << row.up[lane];
            row.to_low[lane] = width == 0 ? 0 : 32 - width;
            row.to_high[lane] = 16 - width;
        }
    }
    return all;
}
constexpr RowUnpackings kRowUnpackings = make_row_unpackings();

constexpr RowPairs make_row_pairs() {
    RowPairs pairs{};
    for (size_t i = 0; i < 256; ++i) {
        pairs.even[i] = &kRowUnpackings.by_width[i % 16];
        pairs.odd[i] = &kRowUnpackings.by_width[i / 16];
    }
    return pairs;
}

}  // namespace

constexpr ClipBasis kClipBasis = make_clip_basis();
constexpr RowPairs kRowPairs = make_row_pairs();

}  // namespace rbk::detail
