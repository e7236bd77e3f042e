#include "formats/fbx/curve.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "formats/base/codes/input.h"
#include "formats/base/codes/scene.h"
#include "formats/fbx/document.h"

namespace rigbake::fbx {
namespace {

// The bits of KeyAttrFlags.
constexpr uint32_t kKeyStep = 0x2, kKeyCubic = 0x8, kKeyStepToNext = 0x100, kKeyTcb = 0x200, kKeyUser = 0x400;
constexpr uint32_t kKeyFlatByEqual = 0x1000, kKeyTimeIndependent = 0x2000, kKeyNoOvershoot = 0x4000;
constexpr uint32_t kKeyWeightedOut = 0x1000000, kKeyWeightedNextIn = 0x2000000;

constexpr double kThird = 1.0 / 3;

double cubic_bezier(double p0, double p1, double p2, double p3, double u) {
    const double v = 1 - u;
    return v * v * (v * p0 + 3 * u * p1) + u * u * (3 * v * p2 + u * p3);
}

// The parameter at which a segment has covered `share` of its time. Bisection, since handles of full length stop time
// dead, where Newton's method fails.
double bezier_parameter(double out_length, double in_length, double share) {
    if (out_length == kThird && in_length == kThird) return share;
    double low = 0, high = 1;
    for (int step = 0; step < 44; ++step) {
        const double middle = (low + high) / 2;
        (cubic_bezier(0, out_length, 1 - in_length, 1, middle) < share ? low : high) = middle;
    }
    return (low + high) / 2;
}

// Moves `slope` towards `target` by a bias in percent. Past 500 the editor adds a square.
double biased_slope(double slope, double target, double bias) {
    constexpr double kNoDirection = 1e-5;
    const double share = std::abs(bias) / 100, excess = std::max(share - 5, 0.0), gap = target - slope;
    return slope + gap * share + std::copysign(40 * excess * excess, std::abs(gap) > kNoDirection ? gap : bias);
}

Ticks floor_divide(Ticks a, Ticks b) { return a / b - (a % b < 0 ? 1 : 0); }

}  // namespace

Curve::Curve(const Record& record, Ticks second, const std::string& place)
    : pre_(read_extrapolation(record["Pre-Extrapolation"])),
      post_(read_extrapolation(record["Post-Extrapolation"])),
      second_(static_cast<double>(second)) {
    const std::vector<int64_t> times = record["KeyTime"].integers();
    const std::vector<double> values = record["KeyValueFloat"].reals();
    if (times.size() != values.size()) {
        fail(codes::kMalformed, place,
             fmt::format("a curve has {} times but {} values; export the file again", times.size(), values.size()),
             record.line());
    }
    const auto refuse = [&](Code code, size_t key, const char* message) {
        fail(code, fmt::format("{} key {} ({:.3f} s)", place, key, static_cast<double>(times[key]) / second_), message,
             record.line());
    };
    keys_.resize(times.size());
    for (size_t i = 0; i < keys_.size(); ++i) {
        if (times[i] < -kMaxTicks || times[i] > kMaxTicks) {
            refuse(codes::kOverLimit, i, "the key is absurdly far from time zero; delete it");
        }
        if (i > 0 && times[i] < times[i - 1]) refuse(codes::kKeyOrder, i, "time goes backwards; rebake the curve");
        keys_[i].time = times[i];
        keys_[i].value = values[i];
        if (!is_sane(values[i]))
            refuse(codes::kNotFinite, i, "the value is not a usable number; fix or delete the key");
    }
    read_tangents(record, place);
    for (size_t i = 0; i + 1 < keys_.size(); ++i) {
        const Key &key = keys_[i], &next = keys_[i + 1];
        if (!std::isfinite(key.out.slope) || !std::isfinite(next.in.slope)) {
            refuse(codes::kNotFinite, i, "a tangent is not a usable number; reset the key's tangents");
        }
        varies_ = varies_ || key.value != next.value || key.out.slope != 0 || next.in.slope != 0;
        may_jump_ = may_jump_ || key.shape == Shape::kStep || key.shape == Shape::kStepToNext || !has_segment(i);
    }
    may_jump_ = may_jump_ || pre_.cycles() || post_.cycles();
}

Curve::Extrapolation Curve::read_extrapolation(const Record& record) {
    const Record type = record["Type"];
    const int64_t repetitions = record["Repetition"].integer(0, -1);
    return {type.text().empty() ? static_cast<char>(type.integer(0, 'C')) : type.text()[0],
            repetitions < 0 ? INT64_MAX : repetitions};
}

void Curve::read_tangents(const Record& record, const std::string& place) {
    const std::vector<int64_t> flags = record["KeyAttrFlags"].integers();
    const std::vector<int64_t> runs = record["KeyAttrRefCount"].integers();
    const std::vector<uint32_t> data = record["KeyAttrDataFloat"].float_bits();
    size_t key = 0;
    if (flags.empty()) {
        constexpr uint32_t kNoData[4] = {};
        for (; key < keys_.size(); ++key) shape_key(key, 0, kNoData);
    }
    for (size_t run = 0; run < std::min({flags.size(), runs.size(), data.size() / 4}); ++run) {
        for (int64_t i = 0; i < runs[run] && key < keys_.size(); ++i) {
            shape_key(key++, static_cast<uint32_t>(flags[run]), &data[4 * run]);
        }
    }
    if (key < keys_.size()) {
        fail(codes::kMalformed, place, "a curve has keys without attributes; export the file again", record.line());
    }
}

// A key's attributes give its own outgoing handle and the next key's incoming one, which that key may then replace.
void Curve::shape_key(size_t index, uint32_t flags, const uint32_t* data) {
    const auto number = [&](size_t i) -> double { return std::bit_cast<float>(data[i]); };
    Key& key = keys_[index];
    Handle next_in;
    if (flags & kKeyStep) {
        key.shape = flags & kKeyStepToNext ? Shape::kStepToNext : Shape::kStep;
    } else if (!(flags & kKeyCubic)) {
        key.out.slope = next_in.slope = secant(index);
    } else {
        key.shape = Shape::kCubic;
        if (flags & kKeyWeightedOut) key.out.length = (data[2] & 0xFFFF) / 10000.0;
        if (flags & kKeyWeightedNextIn) next_in.length = (data[2] >> 16) / 10000.0;
        next_in.slope = number(1);
        if (flags & kKeyTcb) {
            const double tension = number(0), continuity = number(1), bias = number(2);
            const double factor = (1 - tension) / (has_segment(index - 1) && has_segment(index) ? 2 : 1);
            const double before = factor * (1 + bias) * secant(index - 1), after = factor * (1 - bias) * secant(index);
            key.in.slope = (1 - continuity) * before + (1 + continuity) * after;
            key.out.slope = (1 + continuity) * before + (1 - continuity) * after;
            next_in = {};
        } else if (flags & kKeyUser) {
            key.out.slope = number(0);
        } else {
            key.in.slope = automatic_slope(index, flags, -key.in.slope);
            key.out.slope = automatic_slope(index, flags, number(0));
        }
    }
    if (index + 1 < keys_.size()) keys_[index + 1].in = next_in;
}

double Curve::automatic_slope(size_t index, uint32_t flags, double bias) const {
    const bool has_before = has_segment(index - 1), has_after = has_segment(index);
    const double before = secant(index - 1), after = secant(index);
    if ((flags & kKeyFlatByEqual) && ((has_before && before == 0) || (has_after && after == 0))) return 0;
    if (!has_before || !has_after) {
        if ((flags & kKeyNoOvershoot) || has_before == has_after) return 0;
        return flags & kKeyTimeIndependent ? before + after : biased_slope(before + after, before + after, bias);
    }
    const double share = segment_seconds(index - 1) / (segment_seconds(index - 1) + segment_seconds(index));
    double slope = before * share + after * (1 - share);
    if (!(flags & kKeyTimeIndependent)) {
        slope = biased_slope((slope + before * (1 - share) + after * share) / 2, bias > 0 ? after : before, bias);
    }
    if (!(flags & kKeyNoOvershoot)) return slope;
    const double sign = slope < 0 ? -1 : 1;
    const auto steepest = [&](double chord, double handle) {
        return handle > 0 ? std::max(sign * chord / handle, 0.0) : 0;
    };
    const Key& key = keys_[index];
    return sign * std::min({sign * slope, steepest(before, key.in.length), steepest(after, key.out.length)});
}

// Segment i runs from key i. The index before the first wraps round, and so has none.
bool Curve::has_segment(size_t index) const {
    return index < keys_.size() - 1 && keys_[index + 1].time > keys_[index].time;
}

double Curve::segment_seconds(size_t index) const {
    return static_cast<double>(keys_[index + 1].time - keys_[index].time) / second_;
}

double Curve::secant(size_t index) const {
    return has_segment(index) ? (keys_[index + 1].value - keys_[index].value) / segment_seconds(index) : 0;
}

double Curve::value(Ticks time, Edge edge) const {
    if (!varies_) return keys_[0].value;
    if (time < first_time() || (time == first_time() && edge == Edge::kBefore)) {
        return beyond_keys(pre_, true, time, edge);
    }
    if (time > last_time() || (time == last_time() && edge == Edge::kAfter)) {
        return beyond_keys(post_, false, time, edge);
    }
    return within_keys(time, edge);
}

double Curve::within_keys(Ticks time, Edge edge) const {
    const auto next = std::partition_point(keys_.begin(), keys_.end(), [&](const Key& key) {
        return key.time < time || (key.time == time && edge != Edge::kBefore);
    });
    if (next == keys_.begin()) return next->value;
    const Key& key = next[-1];
    if (next == keys_.end() || key.shape == Shape::kStep) return key.value;
    if (time == key.time && (edge == Edge::kAt || key.shape != Shape::kStepToNext)) return key.value;
    if (time == next->time || key.shape == Shape::kStepToNext) return next->value;
    const auto span = static_cast<double>(next->time - key.time);
    const double share = static_cast<double>(time - key.time) / span;
    if (key.shape == Shape::kLinear) return key.value + (next->value - key.value) * share;
    const double seconds = span / second_;
    return cubic_bezier(key.value, key.value + key.out.slope * key.out.length * seconds,
                        next->value - next->in.slope * next->in.length * seconds, next->value,
                        bezier_parameter(key.out.length, next->in.length, share));
}

double Curve::beyond_keys(const Extrapolation& rule, bool before, Ticks time, Edge edge) const {
    const Key& end = before ? keys_.front() : keys_.back();
    if (rule.type == 'K') {
        return end.value + (before ? end.out : end.in).slope * (static_cast<double>(time - end.time) / second_);
    }
    const Ticks span = last_time() - first_time();
    if (!rule.cycles() || span == 0) return end.value;
    int64_t cycle = floor_divide(time - first_time() - (edge == Edge::kBefore ? 1 : 0), span);
    Ticks offset = time - first_time() - cycle * span;
    if (std::abs(cycle) > rule.repetitions) {
        cycle = before ? -rule.repetitions : rule.repetitions;
        offset = before ? 0 : span;
        edge = Edge::kAt;
    }
    if (rule.type == 'M' && cycle % 2 != 0) {
        offset = span - offset;
        edge = edge == Edge::kBefore ? Edge::kAfter : edge == Edge::kAfter ? Edge::kBefore : edge;
    }
    const double gain = rule.type == 'A' ? keys_.back().value - keys_.front().value : 0;
    return within_keys(first_time() + offset, edge) + gain * static_cast<double>(cycle);
}

void Curve::add_moments(Ticks start, Ticks stop, Allowance& steps, std::vector<Moment>& moments) const {
    if (!varies_) return;
    // A moment costs a place in a list and in a sort, where a step of a search costs one comparison.
    constexpr uint64_t kStepsPerMoment = 16;
    // Far below a float's precision, and above the rounding of a repetition's offset.
    constexpr double kSameValue = 1e-12;
    const Ticks span = last_time() - first_time();
    int64_t first_cycle = 0, last_cycle = 0;
    if (span > 0 && pre_.cycles()) {
        first_cycle = std::clamp<int64_t>(floor_divide(start - first_time(), span), -pre_.repetitions, 0);
    }
    if (span > 0 && post_.cycles()) {
        last_cycle = std::clamp<int64_t>(floor_divide(stop - first_time(), span), 0, post_.repetitions);
    }
    if (span > 0) {
        first_cycle = std::max(first_cycle, floor_divide(start - first_time(), span) - 1);
        last_cycle = std::min(last_cycle, floor_divide(stop - first_time(), span) + 1);
    }
    if (first_cycle > last_cycle) return;
    const auto cycles = static_cast<uint64_t>(last_cycle - first_cycle + 1);
    steps.require(cycles);
    steps.spend(cycles * keys_.size() * (cycles > 1 ? kStepsPerMoment : 1));
    for (int64_t cycle = first_cycle; cycle <= last_cycle; ++cycle) {
        const bool mirrored = (cycle < 0 ? pre_ : post_).type == 'M' && cycle % 2 != 0;
        for (const Key& key : keys_) {
            const Ticks time = cycle * span + (mirrored ? first_time() + last_time() - key.time : key.time);
            if (time < start || time > stop) continue;
            Moment& moment = moments.emplace_back(Moment{time});
            if (!may_jump_) continue;
            const double own = value(time, Edge::kAt);
            const auto differs = [&](Edge edge) {
                return std::abs(value(time, edge) - own) > kSameValue * (1 + std::abs(own));
            };
            moment.leaves = differs(Edge::kAfter);
            moment.jumps = moment.leaves || differs(Edge::kBefore);
        }
    }
}

}  // namespace rigbake::fbx
