#include "formats/scene/edit.h"

#include <algorithm>

#include "formats/scene/evaluate.h"

namespace rigbake {
namespace {

// A key for a cubic track that splits its curve at `seconds` without changing it. Rotations stay unnormalised.
void append_cubic_split(const Track& from, double seconds, Side side, Track& to) {
    const size_t width = component_count(from.property);
    const auto next = side == Side::kAfter ? std::upper_bound(from.times.begin(), from.times.end(), seconds)
                                           : std::lower_bound(from.times.begin(), from.times.end(), seconds);
    const auto passed = static_cast<size_t>(next - from.times.begin());
    const bool outside = passed == 0 || passed == from.times.size();
    const size_t key = std::max<size_t>(passed, 1) - 1, first = to.values.size();
    to.values.resize(first + 3 * width);
    for (size_t i = 0; i < width; ++i) {
        const double* a = &from.values[(3 * key + 1) * width + i];
        double value = *a, slope = 0;
        if (!outside) {
            const double span = from.times[key + 1] - from.times[key], u = (seconds - from.times[key]) / span;
            const double out = a[width], in = a[2 * width], rise = a[3 * width] - *a;
            value += rise * u * u * (3 - 2 * u) + span * u * (u - 1) * (out * (u - 1) + in * u);
            slope = rise * 6 * u * (1 - u) / span + out * (u - 1) * (3 * u - 1) + in * u * (3 * u - 2);
        }
        to.values[first + i] = to.values[first + 2 * width + i] = slope;
        to.values[first + width + i] = value;
    }
}

Track cut_track(const Track& track, double start, double end) {
    Track cut{track.target, track.property, track.interpolation};
    const size_t stride = track.values.size() / track.times.size();
    const auto split = [&](double seconds, Side side) {
        cut.times.push_back(seconds - start);
        if (track.interpolation == Interpolation::kCubic) return append_cubic_split(track, seconds, side, cut);
        const auto value = evaluate_track(track, seconds, side);
        cut.values.insert(cut.values.end(), value.begin(), value.begin() + stride);
    };
    const size_t first = std::upper_bound(track.times.begin(), track.times.end(), start) - track.times.begin();
    const size_t last = std::upper_bound(track.times.begin(), track.times.end(), end) - track.times.begin();
    // Outside its keys a track holds its end value, so it needs a new key only where the cut falls between two.
    if (first > 0 || last == 0) split(start, Side::kAfter);
    for (size_t key = first; key < last; ++key) cut.times.push_back(track.times[key] - start);
    cut.values.insert(cut.values.end(), track.values.begin() + first * stride, track.values.begin() + last * stride);
    if (last > 0 && last < track.times.size() && cut.times.back() < end - start) split(end, Side::kBefore);
    return cut;
}

}  // namespace

Clip cut_clip(const Clip& clip, double start, double end) {
    Clip cut{clip.name, clip.file, end - start, clip.frame_rate, clip.loops};
    cut.extras = clip.extras;
    for (const Track& track : clip.tracks) cut.tracks.push_back(cut_track(track, start, end));
    cut.retargeted = clip.retargeted;
    if (cut.retargeted) cut.retargeted->source_start += start * cut.retargeted->source_speed;
    return cut;
}

std::optional<Similarity> as_similarity(const Affine& matrix) {
    // Scales that were saved as float32 differ by about this much.
    constexpr double kRounding = 1e-6;
    const double scale = (length(matrix.x) + length(matrix.y) + length(matrix.z)) / (determinant(matrix) < 0 ? -3 : 3);
    if (scale == 0) return std::nullopt;
    const Affine unit{matrix.x / scale, matrix.y / scale, matrix.z / scale, {}};
    const Quat rotation = decompose(unit).rotation;
    for (size_t i = 0; i < 3; ++i) {
        if (!(distance(rotate(rotation, Affine{}.axis(i)), unit.axis(i)) <= kRounding)) return std::nullopt;
    }
    return Similarity{matrix.origin, rotation, scale};
}

void premultiply(const Similarity& above, Transform& transform) {
    transform = {rotate(above.rotation, transform.translation) * above.scale + above.translation,
                 above.rotation * transform.rotation, transform.scale * above.scale};
}

void premultiply(const Similarity& above, Track& track) {
    const size_t width = component_count(track.property);
    for (size_t slot = 0; slot * width < track.values.size(); ++slot) {
        double* v = &track.values[slot * width];
        if (track.property == Property::kRotation) {
            const Quat turned = above.rotation * Quat{v[0], v[1], v[2], v[3]};
            std::copy_n(std::array{turned.x, turned.y, turned.z, turned.w}.begin(), 4, v);
        } else if (track.property != Property::kWeight) {
            Vec3 moved = Vec3{v[0], v[1], v[2]} * above.scale;
            if (track.property == Property::kTranslation) {
                const bool is_slope = track.interpolation == Interpolation::kCubic && slot % 3 != 1;
                moved = rotate(above.rotation, moved) + (is_slope ? Vec3{} : above.translation);
            }
            std::copy_n(std::array{moved.x, moved.y, moved.z}.begin(), 3, v);
        }
    }
}

Track constant_track(uint32_t joint, Property property, const Transform& transform) {
    Track track{joint, property};
    append_key(track, 0, transform);
    return track;
}

void append_key(Track& track, double seconds, const Transform& transform) {
    const Quat q = transform.rotation;
    const Vec3 v = track.property == Property::kScale ? transform.scale : transform.translation;
    track.times.push_back(seconds);
    if (track.property == Property::kRotation) {
        track.values.insert(track.values.end(), {q.x, q.y, q.z, q.w});
    } else {
        track.values.insert(track.values.end(), {v.x, v.y, v.z});
    }
}

}  // namespace rigbake
