// A new vertex, guessed from the vertices around it. The writer picks the best guess for each part, and says which.
#pragma once

#include "layout.h"
#include "shape.h"
#include "skin.h"

namespace rbk::pack {

/// Vertices that are already unpacked. Where one is lacking, another stands in for it, so none is null.
struct Neighbours {
    const uint8_t* twin;               ///< At the same position.
    const uint8_t *a, *b;              ///< The triangle's other corners, in its winding.
    const uint8_t* opposite;           ///< Across the edge from a to b.
    const uint8_t *place_a, *place_b;  ///< Those corners themselves, of which only the positions may be there yet.
    bool has_twin;
    uint32_t known;  ///< How many of a and b are truly corners.
    uint32_t run;    ///< Which cursor the vertex came from. Vertices of one run have equally many influences.
};

class VertexModel {
public:
    /// The third corner of a triangle on the edge from `a` to `b`. `before` and `after` carry the border on from there.
    template <class Io>
    void code_position(Io& io, const layout::Region& region, uint8_t* vertex, const Neighbours& near,
                       const uint8_t* before, const uint8_t* after) {
        const Whole3 a = position_at(near.a), b = position_at(near.b), o = position_at(near.opposite);
        const Whole3 left = position_at(before), right = position_at(after);
        // A quad's other half; the next line of a grid; a quad with the border; and no more than "nearby".
        const Whole3 guesses[] = {
            a + b - o, a + a - o, b + b - o, b + left - a, a + right - b, ((a + b) * 3 - o * 2) >> 2, (a + b) >> 1};
        const int64_t edge = dot(a - b, a - b), side_a = dot(a - o, a - o), side_b = dot(b - o, b - o);
        const uint32_t shape = near.known < 2 ? 3 : edge >= greater(side_a, side_b) ? 0 : side_a < side_b ? 1 : 2;
        const uint32_t choice = io.choose(position_choices_[shape], 7, [&](auto& w, uint32_t i) {
            const Whole3 miss = position_at(w.wanted(vertex)) - guesses[i];
            const double blur = 2 + static_cast<double>(absolute(miss.x) + absolute(miss.y) + absolute(miss.z)) / 4;
            return (blur + miss_cost(static_cast<int32_t>(miss.x))) * (blur + miss_cost(static_cast<int32_t>(miss.y))) *
                   (blur + miss_cost(static_cast<int32_t>(miss.z)));
        }) % 7;
        const Whole3 guess = guesses[choice];
        int32_t values[4] = {static_cast<int32_t>(guess.x), static_cast<int32_t>(guess.y),
                             static_cast<int32_t>(guess.z),
                             region.position_lanes == 4 ? static_cast<int32_t>(load16(near.a + 6)) : 0};
        const uint32_t size = near.known < 2 ? position_miss_ + 2 : bit_length(a - b);
        position_miss_ =
            positions_[near.known < 2].code<3>(io, values, (size + position_miss_) / 2,
                                               [&](auto& w, uint32_t i) { return load16(w.wanted(vertex) + 2 * i); });
        if (uint32_t expected = 0; region.position_lanes == 4)
            values[3] += code_miss(io, fourth_shorts_, expected, [&](auto& w) {
                return static_cast<int32_t>(load16(w.wanted(vertex) + 6)) - values[3];
            });
        const auto lane = [&](uint32_t i) { return static_cast<uint64_t>(values[i] & 0xFFFF) << 16 * i; };
        store64(vertex, lane(0) | lane(1) | lane(2) | lane(3));
    }

    /// All that follows the position.
    template <class Io>
    void code_parts(Io& io, const layout::Region& region, uint8_t* vertex, const Neighbours& near) {
        for (uint32_t i = 0, at = layout::kPlaceBytes; i < region.part_count;
             at += layout::part_size(region.parts[i++].kind)) {
            const Part part{vertex + at, {near.twin + at, near.a + at, near.b + at, near.opposite + at}};
            switch (region.parts[i].kind) {
                case layout::kPartShorts: code_shorts(io, part, region.parts[i].step, vertex, near); break;
                case layout::kPartNormal: code_normal(io, part, vertex, near); break;
                case layout::kPartSkin8: code_skin<1>(io, part, region.parts[i].step, near); break;
                case layout::kPartSkin16: code_skin<2>(io, part, region.parts[i].step, near); break;
                case layout::kPartRepeat: copy_words(part.out, part.out - 4, 4); break;
                default: code_bytes(io, part, near);
            }
        }
    }

private:
    /// Every part's first choices are to copy one of these.
    enum Copy : uint32_t { kTwin, kA, kB, kOpposite, kCopies };
    struct Part {
        uint8_t* out;
        const uint8_t* of[kCopies];
    };

    static uint32_t situation(const Neighbours& near) { return 2 * near.known + near.has_twin; }

    // Returns the choice among the `others`, or RBK_NONE if the part was copied.
    template <class Io, class Cost>
    RBK_INLINE static uint32_t copy_or(Io& io, Odds& odds, const Part& part, uint32_t size, uint32_t others,
                                       Cost cost) {
        const uint32_t choice = io.choose(odds, kCopies + others, [&](auto& w, uint32_t i) {
            return i >= kCopies                                       ? cost(w, i - kCopies)
                   : same_bytes(w.wanted(part.out), part.of[i], size) ? 1
                                                                      : kImpossible;
        });
        if (choice >= kCopies) return lesser(choice - kCopies, others - 1);
        copy_words(part.out, part.of[choice], size);
        return RBK_NONE;
    }

    // Colours, tangents and the like.
    template <class Io>
    void code_bytes(Io& io, const Part& part, const Neighbours& near) {
        const auto guess = [&](uint32_t choice, uint32_t i) -> int32_t {
            const int32_t a = part.of[kA][i], b = part.of[kB][i];
            return choice == 0   ? a + static_cast<int8_t>(b - a) / 2
                   : choice == 1 ? a + b - part.of[kOpposite][i]
                                 : part.of[kTwin][i];
        };
        const auto wanted = [&](auto& w, uint32_t choice, uint32_t i) {
            return guess(choice, i) + static_cast<int8_t>(w.wanted(part.out)[i] - guess(choice, i));
        };
        const uint32_t choice = copy_or(io, byte_choices_[situation(near)], part, 4, 3, [&](auto& w, uint32_t each) {
            double cost = 1;
            for (uint32_t i = 0; i < 4; ++i) cost *= miss_cost(wanted(w, each, i) - guess(each, i));
            return cost;
        });
        if (choice == RBK_NONE) return;
        int32_t values[4] = {guess(choice, 0), guess(choice, 1), guess(choice, 2), guess(choice, 3)};
        byte_miss_ = bytes_.code<3>(io, values, byte_miss_, [&](auto& w, uint32_t i) { return wanted(w, choice, i); });
        uint32_t expected = 0;
        values[3] += code_miss(io, fourth_bytes_, expected, [&](auto& w) { return wanted(w, choice, 3) - values[3]; });
        for (uint32_t i = 0; i < 4; ++i) part.out[i] = values[i] & 0xFF;
    }

    struct Pair {
        int32_t values[2];
    };
    // In steps. The first two guesses give the triangle the shape in the texture that it has in space, either way
    // round.
    RBK_INLINE static Pair guess_shorts(uint32_t choice, const Part& part, uint32_t step, const uint8_t* vertex,
                                        const Neighbours& near) {
        const auto pair = [&](Copy which) { return Whole3{load16(part.of[which]), load16(part.of[which] + 2), 0}; };
        const Whole3 a = pair(kA), edge = pair(kB) - a;
        Whole3 guess = choice == 2 ? a + pair(kB) - pair(kOpposite) : choice == 3 ? a : pair(kTwin);
        if (choice < 2) {
            const Whole3 origin = position_at(near.place_a);
            const Apex apex(position_at(near.place_b) - origin, position_at(vertex) - origin);
            guess =
                a + ((edge * apex.along + Whole3{-edge.y, edge.x, 0} * (choice ? -apex.across : apex.across)) >> 12);
        }
        const auto in_steps = [&](int64_t value) {
            return static_cast<int32_t>((static_cast<uint32_t>(clamp<int64_t>(value, 0, 0xFFFF)) + step / 2) / step);
        };
        return {in_steps(guess.x), in_steps(guess.y)};
    }

    // Texture coordinates, and the halves of floats.
    template <class Io>
    void code_shorts(Io& io, const Part& part, uint32_t step, const uint8_t* vertex, const Neighbours& near) {
        const auto wanted = [&](auto& w, uint32_t i) {
            return static_cast<int32_t>(load16(w.wanted(part.out) + 2 * i) / step);
        };
        Odds& odds = short_choices_[situation(near)][mirrored_];
        const uint32_t choice = copy_or(io, odds, part, 4, 5, [&](auto& w, uint32_t each) {
            const Pair guess = guess_shorts(each, part, step, vertex, near);
            return miss_cost(wanted(w, 0) - guess.values[0]) * miss_cost(wanted(w, 1) - guess.values[1]);
        });
        if (choice == RBK_NONE) return;
        if (choice < 2) mirrored_ = choice;
        Pair found = guess_shorts(choice, part, step, vertex, near);
        uint32_t& usual = short_misses_[near.known];
        const uint32_t edge = absolute(static_cast<int32_t>(load16(part.of[kA]) - load16(part.of[kB]))) |
                              absolute(static_cast<int32_t>(load16(part.of[kA] + 2) - load16(part.of[kB] + 2)));
        const uint32_t expected = near.known == 2 ? (bit_length(edge / step) + usual) / 2 : usual;
        usual = shorts_[near.known].code<2>(io, found.values, expected, wanted);
        store32(part.out, (found.values[0] * step & 0xFFFF) | found.values[1] * step << 16);
    }

    // Of a smooth surface; of a flat one; between the two; and of a neighbour.
    static LatticeGuess guess_normal(uint32_t choice, const Part& part, const uint8_t* vertex, const Neighbours& near) {
        const Whole3 here = position_at(vertex), from_a = here - position_at(near.place_a),
                     from_b = here - position_at(near.place_b);
        const Whole3 a = normal_at(part.of[kA]), b = normal_at(part.of[kB]);
        if (choice == 1) return LatticeGuess(cross(from_a, from_b));
        if (choice == 3) return LatticeGuess((a + b) * 16);
        const Whole3 smooth = normal_along(a, here - position_at(near.a)) + normal_along(b, here - position_at(near.b));
        return LatticeGuess(choice == 0 ? smooth : smooth + (a + b) * 256);
    }

    // The face on which the normal is a point of the lattice, trying `first` first. 6 if there is none.
    static uint32_t face_of(const uint8_t* normal, uint32_t first) {
        for (uint32_t i = 0; i < 6; ++i) {
            const uint32_t face = (first + i) % 6;
            if (lattice_normal(face, half_of(normal, face, 0), half_of(normal, face, 1)) == load32(normal)) return face;
        }
        return 6;
    }
    static int32_t half_of(const uint8_t* normal, uint32_t face, uint32_t i) {
        return static_cast<int8_t>(normal[(face / 2 + 1 + i) % 3]) / 2;
    }

    template <class Io>
    void code_normal(Io& io, const Part& part, const uint8_t* vertex, const Neighbours& near) {
        // Each guess has two choices: on its own face, or on another. The last choice is a normal off the lattice.
        constexpr uint32_t kGuesses = 4, kOffLattice = 2 * kGuesses;
        Odds& odds = normal_choices_[situation(near)][last_normal_];
        const uint32_t choice = copy_or(io, odds, part, 4, kOffLattice + 1, [&](auto& w, uint32_t each) {
            const uint8_t* wanted = w.wanted(part.out);
            if (each == kOffLattice) return 1e20;
            const LatticeGuess guess = guess_normal(each % kGuesses, part, vertex, near);
            const uint32_t face = face_of(wanted, guess.face);
            if (face == 6 || (face != guess.face) != (each >= kGuesses)) return kImpossible;
            return miss_cost(half_of(wanted, face, 0) - guess.halves[face / 2 + 1]) *
                   miss_cost(half_of(wanted, face, 1) - guess.halves[face / 2 + 2]);
        });
        last_normal_ = choice == RBK_NONE ? 0 : choice % kGuesses == 1 ? 1 : 2;
        if (choice == RBK_NONE) return;
        if (choice == kOffLattice) return code_bytes(io, part, near);
        const LatticeGuess guess = guess_normal(choice % kGuesses, part, vertex, near);
        uint32_t face = guess.face;
        if (choice >= kGuesses) {
            const uint32_t runner_up = absolute(guess.halves[face / 2 + 2]) > absolute(guess.halves[face / 2 + 1]);
            const uint32_t negative = guess.halves[face / 2 + 1 + runner_up] < 0, axis = (face / 2 + 1 + runner_up) % 3;
            const uint32_t likely = 2 * axis + negative;
            face = (likely +
                    io.symbol(faces_,
                              [&](auto& w) { return (face_of(w.wanted(part.out), guess.face) + 6 - likely) % 6; })) %
                   6;
        }
        int32_t values[2] = {guess.halves[face / 2 + 1], guess.halves[face / 2 + 2]};
        const uint32_t is_flat = choice % kGuesses == 1;
        const uint32_t expected = (normal_misses_[is_flat] + (choice >= kGuesses ? 4 : 0)) * 3 / 4;
        normal_misses_[is_flat] = normals_[is_flat].code<2>(
            io, values, expected, [&](auto& w, uint32_t i) { return half_of(w.wanted(part.out), face, i); });
        store32(part.out, lattice_normal(face, values[0], values[1]));
    }

    template <uint32_t kWidth, class Io>
    void code_skin(Io& io, const Part& part, uint32_t step, const Neighbours& near) {
        constexpr uint32_t kSize = SkinBytes<kWidth>::kSize;
        if (near.has_twin && step == layout::kSkinFollowsPlace) return copy_words(part.out, part.of[kTwin], kSize);
        const uint32_t count =
            copy_or(io, skin_choices_[near.has_twin ? 8 : near.run % 8], part, kSize, 5, [&](auto& w, uint32_t each) {
                return each == SkinBytes<kWidth>::usual_count(w.wanted(part.out)) ? 1e6 : kImpossible;
            });
        if (count == RBK_NONE) return;
        store32(part.out, 0), store32(part.out + 4, 0), store32(part.out + kSize - 4, 0);
        if (count > 0) return skin_.code<kWidth>(io, part.out, count, part.of[kA], part.of[kB], part.of[kOpposite]);
        for (uint32_t at = 0; at < kSize; at += 4)
            store32(part.out + at, io.bits(32, [&](auto& w) { return load32(w.wanted(part.out) + at); }));
    }

    Odds position_choices_[4], byte_choices_[6], short_choices_[6][2], normal_choices_[6][3], skin_choices_[9];
    Odds fourth_bytes_, fourth_shorts_, faces_;
    MissOdds positions_[2], bytes_, shorts_[3], normals_[2];
    SkinModel skin_;
    // How long the last misses of each kind were, and the last choices.
    uint32_t position_miss_ = 6, byte_miss_ = 3, short_misses_[3] = {8, 6, 4}, normal_misses_[2] = {3, 1};
    uint32_t mirrored_ = 0, last_normal_ = 0;
};

}  // namespace rbk::pack
