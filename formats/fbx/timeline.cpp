#include "formats/fbx/timeline.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "formats/base/codes/input.h"
#include "formats/base/limits.h"

namespace rigbake::fbx {
namespace {

// Exporters that keep time in floats miss a frame by microseconds. A key this near one, in frames, is on it.
constexpr double kOnFrame = 0.002;
// How long a key lasts whose curve leaves it at once, unless float32 is coarser there.
constexpr double kInstantSeconds = 1e-6;

// Keeps the samples in order, which moving a jump by a rounding could upset.
void add_sample(std::vector<Sample>& samples, Sample sample) {
    if (!samples.empty()) sample.seconds = std::max(sample.seconds, samples.back().seconds);
    samples.push_back(sample);
}

// A game that asks for `seconds`, as a float or as a double, gets the key's own value.
void add_jump(std::vector<Sample>& samples, double seconds, Ticks first, const Moment& last, bool ends_clip) {
    const float rounded = narrow(seconds);
    const double reached = std::min<double>(seconds, rounded);
    if (seconds > 0) add_sample(samples, {reached, first, Edge::kBefore});
    add_sample(samples, {reached, last.time, Edge::kAt});
    if (!last.leaves || ends_clip) return;
    const double left = std::max(std::nextafter(rounded, INFINITY), narrow(seconds + kInstantSeconds));
    add_sample(samples, {left, last.time, Edge::kAt});
    add_sample(samples, {left, last.time, Edge::kAfter});
}

}  // namespace

Timeline::Timeline(Ticks start, Ticks stop, const Clock& clock, const std::string& place)
    : start_(start), clock_(clock), frame_ticks_(static_cast<double>(clock.second) / clock.frame_rate) {
    const auto span = static_cast<double>(stop - start);
    if (span / static_cast<double>(clock.second) > limits::kClipSeconds) {
        fail(codes::kOverLimit, place,
             fmt::format("it is longer than the limit of {} s; shorten the take's range", limits::kClipSeconds));
    }
    last_frame_ = std::llround(std::ceil(span / frame_ticks_ - kOnFrame));
    if (static_cast<double>(last_frame_) - span / frame_ticks_ > kOnFrame) early_stop_ = stop;
}

Ticks Timeline::frame_time(int64_t frame) const {
    if (early_stop_ && frame >= last_frame_) return *early_stop_;
    return start_ + std::llround(static_cast<double>(frame) * frame_ticks_);
}

double Timeline::frame_seconds(int64_t frame) const {
    return early_stop_ && frame == last_frame_
               ? static_cast<double>(*early_stop_ - start_) / static_cast<double>(clock_.second)
               : static_cast<double>(frame) / clock_.frame_rate;
}

std::vector<Sample> Timeline::samples(std::span<const Curve* const> curves, uint64_t cost, Budget& budget) const {
    if (curves.empty()) {
        budget.samples.spend(1);
        return {{0, start_}};
    }
    budget.samples.spend(frame_count() * cost);
    const auto slack = static_cast<Ticks>(kOnFrame * frame_ticks_);
    // Most keys are on frames and do not jump; dropping those curve by curve leaves little to sort.
    std::vector<Moment> moments;
    for (const Curve* curve : curves) {
        const auto known = std::ssize(moments);
        curve->add_moments(start_ - slack, frame_time(last_frame_) + slack, budget.steps, moments);
        const auto says_nothing = [&](const Moment& moment) {
            const int64_t frame = std::llround(static_cast<double>(moment.time - start_) / frame_ticks_);
            return !moment.jumps && std::abs(moment.time - frame_time(frame)) <= slack;
        };
        moments.erase(std::remove_if(moments.begin() + known, moments.end(), says_nothing), moments.end());
    }
    std::sort(moments.begin(), moments.end(), [](const Moment& a, const Moment& b) {
        return std::tie(a.time, b.leaves, b.jumps) < std::tie(b.time, a.leaves, a.jumps);
    });
    const auto same_time = [](const Moment& a, const Moment& b) { return a.time == b.time; };
    moments.erase(std::unique(moments.begin(), moments.end(), same_time), moments.end());
    size_t extra = 0;
    for (const Moment& moment : moments) extra += moment.leaves ? 4 : moment.jumps ? 2 : 1;
    budget.samples.spend(extra * cost);

    std::vector<Sample> samples;
    samples.reserve(frame_count() + extra);
    auto next = moments.begin();
    for (int64_t frame = 0; frame <= last_frame_; ++frame) {
        const Ticks time = frame_time(frame);
        for (; next != moments.end() && next->time < time - slack; ++next) {
            const double seconds = static_cast<double>(next->time - start_) / static_cast<double>(clock_.second);
            if (next->jumps) {
                add_jump(samples, seconds, next->time, *next, false);
            } else {
                add_sample(samples, {seconds, next->time});
            }
        }
        const double seconds = frame_seconds(frame);
        const auto first_jump = next;
        while (next != moments.end() && next->time <= time + slack) ++next;
        if (next == first_jump) {
            add_sample(samples, {seconds, time});
        } else {
            add_jump(samples, seconds, first_jump->time, next[-1], frame == last_frame_);
        }
    }
    return samples;
}

}  // namespace rigbake::fbx
