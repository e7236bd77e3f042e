#include "bake/clip/quantise.h"

namespace rigbake {
namespace {

// The constants here and in steps.cpp were tuned on real clips. They change the size and the time, never the bound.
// Errors and costs are in squared steps, of which plain rounding has a twelfth.
constexpr double kErrorPerRowBit = 0.35;
constexpr double kLeastRepairHarm = 0.1, kWideningHarm = 1;
constexpr int kMostRepairs = 4;
constexpr int kMultipliersAboveTrial = 10;
constexpr int kBoostRounds[] = {2, 1, 1};
constexpr size_t kMostBoostTrials = 16;
constexpr size_t kLongClipSegments = 32;  // a long clip leaves out the last round

using RowWidths = std::array<uint8_t, rbk::layout::kMaxSegmentFrames>;

// Rounds to the nearest without a call to the C library. NaN gives the lowest coefficient.
int32_t nearest_coefficient(double x) {
    constexpr double kShifter = 0x1.8p52;
    x = x > -kMaxCoefficient ? std::min<double>(x, kMaxCoefficient) : -kMaxCoefficient;
    return static_cast<int32_t>(x + kShifter - kShifter);
}

int32_t clamp_to_row(int32_t value, uint32_t bits) {
    return bits == 0 ? 0 : std::clamp(value, -(1 << (bits - 1)), (1 << (bits - 1)) - 1);
}

// The squared steps of error that holding a value to `bits` adds.
double clamping_cost(double wanted, int32_t nearest, uint32_t bits) {
    const double held = wanted - clamp_to_row(nearest, bits), free = wanted - nearest;
    return held * held - free * free;
}

int32_t widen_row(double wanted, int32_t nearest, uint8_t& width) {
    const uint32_t bits = row_bits(nearest);
    for (uint32_t held = std::max<uint32_t>(width, bits > 2 ? bits - 1 : 0); held < bits; ++held) {
        if (clamping_cost(wanted, nearest, held) < kErrorPerRowBit * (bits - held)) {
            width = static_cast<uint8_t>(held);
            return clamp_to_row(nearest, held);
        }
    }
    width = static_cast<uint8_t>(bits);
    return nearest;
}

// Rounds a value, and widens its row for it unless holding it back costs less.
inline int32_t fit_to_row(double wanted, uint8_t& width) {
    const int32_t nearest = nearest_coefficient(wanted);
    const uint32_t values = 1u << width;
    return static_cast<uint32_t>(nearest) + values / 2 < values ? nearest : widen_row(wanted, nearest, width);
}

/// A group's widths before any correction, and the multiplier, with its boost, that they are for.
struct PlannedRows {
    int multiplier = -1;
    RowWidths widths{};
};

/// The point where a body's error is worst.
struct BodyPeak {
    float square = 0;
    size_t point = 0;
};

class SegmentQuantiser {
public:
    SegmentQuantiser(const Linkage& linkage, const StepPlan& plan, const SegmentModel& model)
        : linkage_(linkage),
          plan_(plan),
          model_(model),
          basis_(*model.basis),
          twists_(linkage.bodies.size()),
          misses_(model.channels.size()),
          steps_(model.channels.size()),
          widths_(plan.group_count),
          planned_(plan.group_count) {
        result_.channels.resize(model.channels.size());
        result_.boosts.resize(plan.group_count);
    }

    // Returns the worst error of a point. With a finite `limit` it repairs peaks, and stops at one that it cannot.
    double run(int multiplier, double limit) {
        result_.multiplier = static_cast<uint8_t>(multiplier);
        for (size_t i = 0; i < steps_.size(); ++i) {
            const int boost = widths_.empty() ? 0 : result_.boosts[plan_.groups[i]];
            steps_[i] = step_size(plan_.steps[i], multiplier + 2 * boost);
        }
        if (!widths_.empty()) plan_widths();
        const double most = limit * limit;
        double worst = 0;
        for (size_t i = 0; i < steps_.size(); ++i) {
            if (linkage_.loose_levers[i] > 0) worst = std::max(worst, quantise_loose(i));
        }
        for (size_t body = 0; body < linkage_.bodies.size() && worst <= most; ++body) {
            quantise_body(body);
            BodyPeak peak = find_peak(body);
            for (int round = 0; peak.square > most && round < kMostRepairs && repair(body, peak); ++round)
                peak = find_peak(body);
            worst = std::max<double>(worst, peak.square);
        }
        return std::sqrt(worst);
    }

    void add_squares(std::span<double> squares) const {
        for (size_t index = 0; index < linkage_.bodies.size(); ++index) {
            const LinkBody& body = linkage_.bodies[index];
            for (size_t point = body.first_point; point < body.first_point + body.point_count; ++point) {
                Lanes sum{};
                for (size_t quad = 0; quad < basis_.quads; ++quad) sum += squared_error(index, point, quad);
                squares[point] += total(sum);
            }
        }
    }

    const QuantisedSegment& result() const { return result_; }

    // One body usually sets the multiplier, so many groups have room for a larger step. Call it after a run that fits.
    QuantisedSegment boost_groups(double limit) {
        // Every trial costs a run, so a rig with many groups tries them several at a time.
        const size_t trials = std::min(widths_.size(), kMostBoostTrials);
        QuantisedSegment best = result_;
        size_t fewest = row_bytes();
        for (const int raise :
             std::span(kBoostRounds).first(linkage_.timeline.segment_count() > kLongClipSegments ? 2 : 3)) {
            for (size_t trial = 0; trial < trials; ++trial) {
                result_.boosts = best.boosts;
                for (size_t group = trial; group < widths_.size(); group += trials) {
                    result_.boosts[group] =
                        static_cast<uint8_t>(std::min<int>(best.boosts[group] + raise, rbk::layout::kMaxBoost));
                }
                if (result_.boosts == best.boosts || run(best.multiplier, limit) > limit) continue;
                if (const size_t bytes = row_bytes(); bytes < fewest) fewest = bytes, best = result_;
            }
        }
        return best;
    }

private:
    bool turns(size_t channel) const { return linkage_.plan.channels[channel].property == Property::kRotation; }

    size_t row_bytes() const {
        // For each row, a number as wide as the widest of its values.
        std::vector<Coefficients> widest(widths_.size());
        for (size_t i = 0; i < steps_.size(); ++i) {
            if (!plan_.stored[i]) continue;
            const Coefficients values = result_.channels[i];
            Coefficients& rows = widest[plan_.groups[i]];
            for (size_t k = 0; k < values.size(); ++k) rows[k] |= values[k] ^ values[k] * 2;
        }
        size_t bytes = 0;
        for (const Coefficients& rows : widest) {
            size_t pairs = 0;
            for (size_t k = 0; k < basis_.frames; ++k)
                bytes += std::bit_width(static_cast<uint32_t>(rows[k])), pairs = rows[k] ? k / 2 + 1 : pairs;
            bytes += pairs;
        }
        return bytes;
    }

    // A row is as wide as its largest value, so a bit is often saved by holding one or two values back.
    // Most runs change the steps of only a few groups.
    void plan_widths() {
        const auto multiplier = [&](size_t group) { return result_.multiplier + 2 * result_.boosts[group]; };
        const auto is_stale = [&](size_t group) { return planned_[group].multiplier != multiplier(group); };
        for (size_t group = 0; group < planned_.size(); ++group) {
            if (is_stale(group)) planned_[group].widths = {};
        }
        for (size_t i = 0; i < steps_.size(); ++i) {
            if (!plan_.stored[i] || !is_stale(plan_.groups[i])) continue;
            const double per_step = 1 / steps_[i];
            RowWidths& widths = planned_[plan_.groups[i]].widths;
            for (size_t k = 0; k < basis_.frames; ++k) fit_to_row(model_.channels[i].spectrum[k] * per_step, widths[k]);
        }
        for (size_t group = 0; group < planned_.size(); ++group) {
            planned_[group].multiplier = multiplier(group);
            widths_[group] = planned_[group].widths;
        }
    }

    // Returns the channel's error at each frame.
    Series quantise_channel(size_t i, const Series& correction) {
        const Spectrum& source = model_.channels[i].spectrum;
        const double step = steps_[i], per_step = 1 / step;
        // In plain arrays of a fixed length, which compilers vectorise. Degrees past the segment's length are zero.
        using Floats = std::array<float, Spectrum().size()>;
        const auto corrections = std::bit_cast<Floats>(correction);
        Spectrum wanted;
        for (size_t k = 0; k < wanted.size(); ++k) wanted[k] = (source[k] + corrections[k]) * per_step;
        Coefficients values{};
        if (plan_.stored[i] && widths_.empty()) {
            std::transform(wanted.begin(), wanted.end(), values.begin(), nearest_coefficient);
        } else if (plan_.stored[i]) {
            RowWidths& widths = widths_[plan_.groups[i]];
            for (size_t k = 0, frames = basis_.frames; k < frames; ++k) values[k] = fit_to_row(wanted[k], widths[k]);
        }
        Floats misses, errors;
        for (size_t k = 0; k < wanted.size(); ++k) {
            misses[k] = static_cast<float>(values[k] - wanted[k]);
            errors[k] = static_cast<float>(values[k] * step - source[k]);
        }
        result_.channels[i] = values;
        misses_[i] = std::bit_cast<Series>(misses);
        return basis_.synthesise(std::bit_cast<Series>(errors));
    }

    double quantise_loose(size_t i) {
        const Series errors = quantise_channel(i, {});
        double worst = 0;
        for (size_t t = 0; t < basis_.frames; ++t)
            worst = std::max(worst, std::abs(element(errors, t)) * linkage_.loose_levers[i]);
        return worst * worst;
    }

    void add_error(size_t channel, const Series& errors, TwistSeries& twists) const {
        for (size_t quad = 0; quad < basis_.quads; ++quad) {
            Lanes3& part = turns(channel) ? twists[quad].turn : twists[quad].move;
            part = part + model_.channels[channel].direction[quad] * errors[quad];
        }
    }

    void quantise_body(size_t index) {
        const LinkBody& body = linkage_.bodies[index];
        TwistSeries& twists = twists_[index];
        for (size_t quad = 0; quad < basis_.quads; ++quad) {
            const Twist above = body.parent == kNone ? Twist{} : twists_[body.parent][quad];
            twists[quad] = {above.turn, above.move + cross(above.turn, model_.bodies[index].offset[quad])};
        }
        for (size_t i = body.first_channel; i < body.first_channel + body.channel_count; ++i) {
            Series correction{};
            if (plan_.stored[i]) {
                const TwistSeries& gain = model_.channels[i].gain;
                for (size_t quad = 0; quad < basis_.quads; ++quad) {
                    correction[quad] =
                        -(dot(gain[quad].turn, twists[quad].turn) + dot(gain[quad].move, twists[quad].move));
                }
                correction = basis_.analyse(correction);
            }
            add_error(i, quantise_channel(i, correction), twists);
        }
    }

    Lanes3 point_error(size_t body, size_t point, size_t quad) const {
        return twists_[body][quad].move + cross(twists_[body][quad].turn, model_.points[point][quad]);
    }

    Lanes squared_error(size_t body, size_t point, size_t quad) const {
        const Lanes3 error = point_error(body, point, quad);
        return dot(error, error) * linkage_.points[point].emphasis;
    }

    BodyPeak find_peak(size_t index) const {
        const LinkBody& body = linkage_.bodies[index];
        BodyPeak peak;
        for (size_t point = body.first_point; point < body.first_point + body.point_count; ++point) {
            Lanes most{};
            for (size_t quad = 0; quad < basis_.quads; ++quad) most = higher(most, squared_error(index, point, quad));
            const float square = largest(most);
            if (square > peak.square) peak = {square, point};
        }
        return peak;
    }

    size_t peak_frame(size_t index, const BodyPeak& peak) const {
        size_t frame = 0;
        for (size_t quad = 0; quad < basis_.quads; ++quad) {
            const Lanes squares = squared_error(index, peak.point, quad);
            for (size_t lane = 0; lane < kLaneCount; ++lane)
                frame = squares[lane] == peak.square ? quad * kLaneCount + lane : frame;
        }
        return frame;
    }

    // Rounds the other way the one coefficient that does most for the peak and least harm elsewhere.
    bool repair(size_t index, const BodyPeak& peak) {
        const LinkBody& body = linkage_.bodies[index];
        const size_t frame = peak_frame(index, peak), quad = frame / kLaneCount, lane = frame % kLaneCount;
        const Lanes3 error = point_error(index, peak.point, quad);
        double best = 0;
        size_t best_channel = 0, best_degree = 0;
        int best_change = 0;
        for (size_t i = body.first_channel; i < body.first_channel + body.channel_count; ++i) {
            if (!plan_.stored[i]) continue;
            const Lanes3& direction = model_.channels[i].direction[quad];
            const double slope =
                dot(error, turns(i) ? cross(direction, model_.points[peak.point][quad]) : direction)[lane] * steps_[i];
            for (size_t k = 0; k < basis_.frames; ++k) {
                const double effect = slope * element(basis_.polynomials[k], frame);
                const int change = effect > 0 ? -1 : 1;
                const double harm = 1 + 2.0 * change * element(misses_[i], k);
                if (harm < 0) continue;  // it would undo an earlier repair, or a saved bit
                const bool widens = row_bits(result_.channels[i][k] + change) > widths_[plan_.groups[i]][k];
                const double merit = std::abs(effect) / (harm + kLeastRepairHarm + (widens ? kWideningHarm : 0));
                if (merit > best) best = merit, best_channel = i, best_degree = k, best_change = change;
            }
        }
        if (best_change == 0) return false;
        int32_t& value = result_.channels[best_channel][best_degree];
        value = std::clamp(value + best_change, -kMaxCoefficient, kMaxCoefficient);
        uint8_t& width = widths_[plan_.groups[best_channel]][best_degree];
        width = std::max(width, static_cast<uint8_t>(row_bits(value)));
        set_element(misses_[best_channel], best_degree,
                    element(misses_[best_channel], best_degree) + static_cast<float>(best_change));
        Series errors = basis_.polynomials[best_degree];
        for (Lanes& each : errors) each *= static_cast<float>(best_change * steps_[best_channel]);
        add_error(best_channel, errors, twists_[index]);
        return true;
    }

    const Linkage& linkage_;
    const StepPlan& plan_;
    const SegmentModel& model_;
    const SegmentBasis& basis_;
    std::vector<TwistSeries> twists_;  // each body's error
    std::vector<Series> misses_;       // each coefficient less the one that was wanted, in steps
    std::vector<double> steps_;
    std::vector<RowWidths> widths_;
    std::vector<PlannedRows> planned_;
    QuantisedSegment result_;
};

int lowest_multiplier(const StepPlan& plan, const SegmentModel& model) {
    int lowest = 0;
    for (size_t i = 0; i < model.channels.size(); ++i) {
        const double most = model.channels[i].amplitude * std::sqrt(static_cast<double>(model.basis->frames)) * 1.01;
        while (lowest < UINT8_MAX && step_size(plan.steps[i], lowest) * kMaxCoefficient < most) ++lowest;
    }
    return lowest;
}

// How many multipliers make about this factor.
int multipliers_in(double factor) {
    const auto bits = std::bit_cast<int32_t>(static_cast<float>(std::clamp(factor, 1e-6, 1e6)));
    return (bits - std::bit_cast<int32_t>(1.0f)) >> rbk::layout::kStepShift;
}

}  // namespace

void measure_quantising(const Linkage& linkage, const StepPlan& plan, const SegmentModel& model,
                        std::span<double> squares) {
    SegmentQuantiser quantiser(linkage, plan, model);
    quantiser.run(kPlainMultiplier, HUGE_VAL);
    quantiser.add_squares(squares);
}

QuantisedSegment quantise_segment(const Linkage& linkage, const StepPlan& plan, const SegmentModel& model, double limit,
                                  int highest) {
    SegmentQuantiser quantiser(linkage, plan, model);
    const int lowest = lowest_multiplier(plan, model);
    // Repairs and luck allow larger steps than an unrepaired trial suggests, so start above it and walk down.
    const int trial = std::max(lowest, std::min(kPlainMultiplier, highest));
    const int likely = trial + multipliers_in(limit / quantiser.run(trial, HUGE_VAL)) + kMultipliersAboveTrial;
    int multiplier = std::max(lowest, std::min(likely, highest));
    for (int tries = 0;; ++tries) {
        const double error = quantiser.run(multiplier, limit);
        if (error <= limit) return quantiser.boost_groups(limit);
        if (multiplier == lowest) return quantiser.result();
        multiplier = std::max(lowest, multiplier - 1 - tries / 16 - multipliers_in(error / limit) / 4);
    }
}

}  // namespace rigbake
