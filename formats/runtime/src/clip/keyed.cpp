#include "keyed.h"

#include "../scalar_math.h"

namespace rbk::detail {
namespace {

// sin(share * t) / sin(t) as a power series in cos(t) - 1, for t up to a right angle.
double slerp_weight(double share, double cosine_less_one) {
    constexpr int kMostTerms = 32;
    double term = share, sum = share;
    for (int i = 1; i < kMostTerms && absolute(term) > 1e-10; ++i)
        sum += term *= (share * share - i * i) / (i * (2 * i + 1)) * cosine_less_one;
    return sum;
}

// Writes the numbers of one track.
void sample_keys(KeyedTracks tracks, const layout::KeyedTrack& track, double seconds, float* out) {
    const size_t width = layout::keyed_width(track.property), parts = layout::keyed_parts(track.interpolation);
    const auto time = [&](size_t key) {
        return read_unaligned<double>(tracks.bytes + track.offset + key * sizeof(double));
    };
    const auto number = [&](size_t slot, size_t i) -> double {
        return read_unaligned<float>(tracks.values(track) + (slot * width + i) * sizeof(float));
    };
    size_t key = 0;
    for (size_t left = track.key_count; left > 1; left -= left / 2)
        key += time(key + left / 2) <= seconds ? left / 2 : 0;
    // Key times are mostly float32, so a time that rounds to that of a jump counts as reaching it.
    const bool steps = track.interpolation == layout::kKeyedStep;
    if (key + 1 < track.key_count && static_cast<float>(seconds) >= time(key + 1)) {
        size_t last = key + 1;
        while (last + 1 < track.key_count && time(last + 1) == time(key + 1)) ++last;
        if (steps || last > key + 1) key = last;
    }
    const size_t from = key * parts + parts / 2;
    double value[4] = {};
    for (size_t i = 0; i < width; ++i) value[i] = number(from, i);
    if (!steps && key + 1 < track.key_count && seconds > time(key)) {
        const double span = time(key + 1) - time(key), u = (seconds - time(key)) / span;
        double stay = 1 - u, go = u;
        if (parts > 1) {
            go = u * u * (3 - 2 * u), stay = 1 - go;
        } else if (track.property == layout::kKeyedRotation) {
            double cosine = 0;
            for (size_t i = 0; i < width; ++i) cosine += value[i] * number(from + 1, i);
            stay = slerp_weight(stay, absolute(cosine) - 1);
            go = slerp_weight(go, absolute(cosine) - 1) * (cosine < 0 ? -1 : 1);
        }
        for (size_t i = 0; i < width; ++i) {
            value[i] = value[i] * stay + number(from + parts, i) * go;
            if (parts > 1) value[i] += span * u * (u - 1) * ((u - 1) * number(from + 1, i) + u * number(from + 2, i));
        }
    }
    double size = 1;
    if (track.property == layout::kKeyedRotation) {
        size = square_root(value[0] * value[0] + value[1] * value[1] + value[2] * value[2] + value[3] * value[3]);
        if (!(size > 0)) value[3] = size = 1;
    }
    for (size_t i = 0; i < width; ++i) out[i] = static_cast<float>(value[i] / size);
}

}  // namespace

bool check_keyed_tracks(KeyedTracks tracks, size_t size, uint32_t joints, uint32_t morphs) {
    if (size < sizeof(uint32_t) || tracks.count() > (size - sizeof(uint32_t)) / sizeof(layout::KeyedTrack))
        return false;
    uint64_t end = sizeof(uint32_t) + uint64_t{tracks.count()} * sizeof(layout::KeyedTrack);
    for (uint32_t i = 0; i < tracks.count(); ++i) {
        const layout::KeyedTrack track = tracks[i];
        if (track.property > layout::kKeyedWeight || track.interpolation > layout::kKeyedCubic ||
            track.key_count == 0 || track.target >= (track.property == layout::kKeyedWeight ? morphs : joints) ||
            track.offset != end || (i > 0 && layout::keyed_order(tracks[i - 1]) >= layout::keyed_order(track))) {
            return false;
        }
        end += uint64_t{track.key_count} * (sizeof(double) + sizeof(float) * layout::keyed_width(track.property) *
                                                                 layout::keyed_parts(track.interpolation));
        if (end > size) return false;
    }
    return true;
}

void sample_keyed_tracks(KeyedTracks tracks, double seconds, bool morphs, const uint32_t* places, float* out) {
    for (uint32_t index = 0; index < tracks.count(); ++index) {
        const layout::KeyedTrack track = tracks[index];
        if ((track.property == layout::kKeyedWeight) != morphs) continue;
        float value[4];
        sample_keys(tracks, track, seconds, value);
        const uint32_t first = layout::keyed_float(track);
        for (uint32_t i = 0; i < layout::keyed_width(track.property); ++i) {
            if (const uint32_t place = places ? places[first + i] : first + i; place != RBK_NONE) out[place] = value[i];
        }
    }
}

void sample_keyed_joint(KeyedTracks tracks, double seconds, uint32_t joint, rbk_transform* local) {
    const uint32_t order = layout::keyed_order({static_cast<uint16_t>(joint)});
    uint32_t index = 0;
    for (uint32_t end = tracks.count(); index < end;) {
        const uint32_t middle = index + (end - index) / 2;
        layout::keyed_order(tracks[middle]) < order ? index = middle + 1 : end = middle;
    }
    for (; index < tracks.count() && layout::keyed_order(tracks[index]) < order + layout::kKeyedWeight; ++index) {
        const layout::KeyedTrack track = tracks[index];
        sample_keys(tracks, track, seconds,
                    reinterpret_cast<float*>(local) + layout::keyed_float(track) % layout::kTransformFloats);
    }
}

}  // namespace rbk::detail
