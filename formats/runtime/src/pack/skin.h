// A vertex's joints and weights, guessed from those of its neighbours.
#pragma once

#include "numbers.h"

namespace rbk::pack {

/// `kWidth` is the bytes in a weight. Four joints come first, and then four weights.
template <uint32_t kWidth>
struct SkinBytes {
    static constexpr uint32_t kUnit = kWidth == 1 ? 0xFF : 0xFFFF, kSize = 4 + 4 * kWidth;

    static uint32_t weight(const uint8_t* skin, uint32_t i) {
        return kWidth == 1 ? skin[4 + i] : load16(skin + 4 + 2 * i);
    }
    static void set_weight(uint8_t* skin, uint32_t i, uint32_t value) {
        kWidth == 1 ? void(skin[4 + i] = value & 0xFF) : store16(skin + 4 + 2 * i, value);
    }
    /// The number of influences, if the weights sum to one and only zeros follow them. Otherwise 0.
    static uint32_t usual_count(const uint8_t* skin) {
        uint32_t count = 0, sum = 0;
        for (; count < 4 && weight(skin, count) > 0; ++count) sum += weight(skin, count);
        for (uint32_t i = count; i < 4; ++i) {
            if (skin[i] != 0 || weight(skin, i) != 0) return 0;
        }
        return sum == kUnit ? count : 0;
    }
};

/// The joints of three neighbours, each with a guess at its weight: halfway between the mean of the first two and the
/// far corner of their parallelogram.
class JointGuesses {
public:
    struct Guess {
        uint32_t joint;
        int32_t quarters;  ///< Of the weight.
        int32_t across;    ///< The first neighbour's weight less the second's.
        int32_t onward;    ///< Twice their mean less the third's.
    };

    template <uint32_t kWidth>
    void add(const uint8_t* skin, int32_t quarters, int32_t across, int32_t onward) {
        for (uint32_t i = 0; i < 4; ++i) {
            const auto weight = static_cast<int32_t>(SkinBytes<kWidth>::weight(skin, i));
            if (weight == 0) break;
            const uint32_t at = rank_of(skin[i]);
            if (at == count_) list_[count_++] = {skin[i], 0, 0, 0};
            list_[at].quarters += quarters * weight, list_[at].across += across * weight,
                list_[at].onward += onward * weight;
        }
    }
    void sort() {
        for (uint32_t i = 1; i < count_; ++i) {
            const Guess moved = list_[i];
            uint32_t at = i;
            for (; at > 0 && list_[at - 1].quarters < moved.quarters; --at) list_[at] = list_[at - 1];
            list_[at] = moved;
        }
    }
    uint32_t count() const { return count_; }
    /// `count()` if it is not listed.
    uint32_t rank_of(uint32_t joint) const {
        uint32_t at = 0;
        while (at < count_ && list_[at].joint != joint) ++at;
        return at;
    }
    Guess take(uint32_t rank) {
        const Guess taken = list_[rank];
        for (--count_; rank < count_; ++rank) list_[rank] = list_[rank + 1];
        return taken;
    }

private:
    Guess list_[12];
    uint32_t count_ = 0;
};

class SkinModel {
public:
    /// Codes `count` influences into `skin`, which holds zeros.
    template <uint32_t kWidth, class Io>
    void code(Io& io, uint8_t* skin, uint32_t count, const uint8_t* a, const uint8_t* b, const uint8_t* opposite) {
        using Bytes = SkinBytes<kWidth>;
        JointGuesses guesses;
        guesses.add<kWidth>(a, 3, 1, 1), guesses.add<kWidth>(b, 3, -1, 1), guesses.add<kWidth>(opposite, -2, 0, -2);
        guesses.sort();
        // The baker gives each vertex's lighter weights as many low zeros as the tolerance allows.
        if (kWidth == 2 && count > 1) {
            shift_ = io.symbol(shifts_[lesser(shift_, 8u)], [&](auto& w) {
                uint32_t any = 1 << 8;
                for (uint32_t i = 1; i < count; ++i) any |= Bytes::weight(w.wanted(skin), i);
                return bit_length(any & (0 - any)) - 1;
            });
        }
        const uint32_t shift = kWidth == 2 ? shift_ : 0;
        uint32_t left = Bytes::kUnit, most = Bytes::kUnit / 2;
        for (uint32_t i = 0; i < count; ++i) {
            const JointGuesses::Guess guess = code_joint(io, skin, i, guesses);
            skin[i] = guess.joint & 0xFF;
            if (i == 0) continue;
            int32_t steps = static_cast<int32_t>(lesser<uint32_t>(greater(guess.quarters, 0) / 4, most) >> shift);
            const uint32_t spread = lesser<uint32_t>(absolute(guess.across) / 2 + absolute(guess.onward) / 4, most);
            uint32_t expected = lesser(bit_length(spread >> shift), 15u);
            steps += code_miss(
                io, weights_[i - 1][guess.quarters > 0][lesser(expected / 2, 3u)], expected,
                [&](auto& w) { return static_cast<int32_t>(Bytes::weight(w.wanted(skin), i) >> shift) - steps; });
            most = (static_cast<uint32_t>(steps) << shift) & Bytes::kUnit;
            Bytes::set_weight(skin, i, most);
            left -= most;
        }
        Bytes::set_weight(skin, 0, left);
    }

private:
    template <class Io>
    JointGuesses::Guess code_joint(Io& io, const uint8_t* skin, uint32_t i, JointGuesses& guesses) {
        // The first symbol is a joint that no neighbour has.
        const uint32_t rank = io.symbol(ranks_[i][lesser(guesses.count(), 3u)], [&](auto& w) {
            return (guesses.rank_of(w.wanted(skin)[i]) + 1) % (guesses.count() + 1);
        });
        if (rank > 0 && rank <= guesses.count()) return guesses.take(rank - 1);
        const int32_t near = i > 0 ? skin[0] : 0;
        uint32_t expected = 0;
        const int32_t miss =
            code_miss(io, strangers_[i > 0], expected, [&](auto& w) { return w.wanted(skin)[i] - near; });
        return {static_cast<uint32_t>(near + miss), 0, 0, 0};
    }

    Odds shifts_[9], ranks_[4][4], strangers_[2], weights_[3][2][4];
    uint32_t shift_ = 0;
};

}  // namespace rbk::pack
