#include "bake/clip/steps.h"

#include "bake/clip/groups.h"

namespace rigbake {
namespace {

constexpr size_t kSurveyedSegments = 96, kModelledSegments = 16;
constexpr int kBalancingRounds = 4;
constexpr double kLeastMass = 0.02;  // of the mean
constexpr double kTypicalOverPeak = 0.42;
constexpr double kStillSteps = 0.35;  // rounding alone would add 0.29
constexpr double kIdleEagerness = 0.3, kBusyEagerness = 1;

uint8_t nearest_step_code(double step) {
    const auto bits =
        std::bit_cast<int32_t>(static_cast<float>(std::clamp(step, 1e-30, 1e30) / rbk::layout::kBasisUnit));
    return static_cast<uint8_t>(
        std::clamp(((bits >> rbk::layout::kStepShift) - rbk::layout::kStepBias - kPlainMultiplier + 2) / 4, 0, 255));
}

/// What is known of a channel over the whole clip.
struct ChannelSurvey {
    std::vector<double> amplitudes;
    std::vector<std::vector<Spectrum>> spectra;  // by channel, for a sample of the segments
};

ChannelSurvey survey_channels(const Linkage& linkage, const SampleModels& models, const Context& context) {
    constexpr size_t kBatch = 32;
    const size_t channels = linkage.plan.channels.size(), segments = linkage.timeline.segment_count();
    const std::vector<size_t> sample = linkage.timeline.sample_segments(kSurveyedSegments);
    ChannelSurvey survey{std::vector<double>(channels), {channels, std::vector<Spectrum>(sample.size())}};
    std::vector<std::vector<double>> amplitudes((segments + kBatch - 1) / kBatch, survey.amplitudes);
    context.parallel_for(amplitudes.size(), [&](size_t batch) {
        for (size_t segment = batch * kBatch; segment < std::min(segments, (batch + 1) * kBatch); ++segment) {
            const auto place = static_cast<size_t>(std::find(sample.begin(), sample.end(), segment) - sample.begin());
            if (const auto model = models.find(segment); model != models.end()) {
                for (size_t i = 0; i < channels; ++i) {
                    amplitudes[batch][i] = std::max<double>(amplitudes[batch][i], model->second.channels[i].amplitude);
                    if (place < sample.size()) survey.spectra[i][place] = model->second.channels[i].spectrum;
                }
                continue;
            }
            const FrameRange frames = linkage.timeline.segment(segment);
            const std::vector<Spectrum> values = channel_values(linkage, frames);
            const SegmentBasis& basis = segment_basis(frames.count);
            on_widest_lanes([&] {
                for (size_t i = 0; i < channels; ++i) {
                    amplitudes[batch][i] = std::max<double>(amplitudes[batch][i], amplitude(values[i]));
                    if (place < sample.size()) survey.spectra[i][place] = basis.analyse(values[i]);
                }
            });
        }
    });
    for (const std::vector<double>& each : amplitudes) {
        for (size_t i = 0; i < channels; ++i) survey.amplitudes[i] = std::max(survey.amplitudes[i], each[i]);
    }
    return survey;
}

// Corrections are free in a channel whose coefficients are large anyway, and cost bits where they would be zero.
float channel_eagerness(std::span<const Spectrum> spectra, size_t frames, double step) {
    const double busy = on_widest_lanes([&] {
        Series counts{};
        const auto half = static_cast<float>(step / 2);
        for (const Spectrum& spectrum : spectra) {
            RIGBAKE_EACH_LANE (k) counts[k] += only_if(std::abs(static_cast<float>(spectrum[k])) > half, 1);
        }
        return total(counts);
    });
    const double share = busy / static_cast<double>(spectra.size() * frames);
    return static_cast<float>(kIdleEagerness + (kBusyEagerness - kIdleEagerness) * share);
}

/// Looks for the masses at which every point's error is alike; the steps follow from them.
class StepBalancer {
public:
    StepBalancer(const Linkage& linkage, const ChannelSurvey& survey, SampleModels& models, double limit,
                 bool drop_still, const Context& context)
        : linkage_(linkage), survey_(survey), context_(context), limit_(limit), drop_still_(drop_still) {
        const size_t channels = linkage.plan.channels.size();
        for (auto& [segment, model] : models) {
            models_.push_back(&model);
            frames_ += static_cast<double>(model.basis->frames);
        }
        plan_ = {std::vector<uint8_t>(channels), std::vector<bool>(channels, true),
                 std::vector<float>(channels, static_cast<float>(kIdleEagerness)),
                 std::vector<float>(linkage.points.size(), 1 / static_cast<float>(linkage.points.size()))};
        // Rounding adds a twelfth of a squared step, and the masses sum to one.
        cost_per_channel_ = typical() * std::sqrt(12 / static_cast<double>(channels));
    }

    void set_steps() {
        context_.parallel_for(models_.size(),
                              [&](size_t i) { articulate(linkage_, plan_.masses, plan_.eagerness, *models_[i]); });
        for (size_t i = 0; i < plan_.steps.size(); ++i) {
            double inertia = 0;
            for (const SegmentModel* model : models_)
                inertia += model->channels[i].inertia * static_cast<double>(model->basis->frames) / frames_;
            const double lever = linkage_.loose_levers[i];
            const double step =
                lever > 0 ? limit_ / lever : cost_per_channel_ / std::sqrt(inertia > 0 ? inertia : 1e-30);
            plan_.steps[i] = nearest_step_code(step);
            plan_.stored[i] = !drop_still_ || survey_.amplitudes[i] > kStillSteps * step;
            plan_.eagerness[i] =
                plan_.stored[i] ? channel_eagerness(survey_.spectra[i], linkage_.timeline.segment(0).count, step) : 0;
        }
    }

    void set_masses() {
        std::vector<std::vector<double>> squares(models_.size(), std::vector<double>(plan_.masses.size()));
        context_.parallel_for(models_.size(),
                              [&](size_t i) { measure_quantising(linkage_, plan_, *models_[i], squares[i]); });
        std::vector<double> masses(plan_.masses.size());
        double sum = 0, mean_square = 0;
        for (size_t point = 0; point < masses.size(); ++point) {
            double square = 0;
            for (const std::vector<double>& each : squares) square += each[point] / (frames_ * typical() * typical());
            square = square > 1e-3 ? std::min(square, 1e3) : 1e-3;
            masses[point] = plan_.masses[point] * std::sqrt(square * std::sqrt(square));  // a higher power overshoots
            sum += masses[point];
            mean_square += plan_.masses[point] * square;
        }
        const double least = kLeastMass / static_cast<double>(masses.size());
        for (size_t point = 0; point < masses.size(); ++point)
            plan_.masses[point] = static_cast<float>(masses[point] / sum + least);
        cost_per_channel_ /= std::sqrt(std::clamp(mean_square, 0.5, 16.0));
    }

    void set_groups(std::span<ClipBlock> blocks) {
        context_.parallel_for(blocks.size(), [&](size_t i) {
            blocks[i].stored_channels = group_channels(blocks[i], plan_, survey_.spectra);
        });
        plan_.groups.assign(plan_.steps.size(), 0);
        plan_.group_count = 0;
        for (const ClipBlock& block : blocks) {
            for (size_t place = 0; place < block.stored_channels.size(); ++place) {
                const uint32_t channel = block.stored_channels[place];
                if (channel != kEmptyLane)
                    plan_.groups[channel] =
                        static_cast<uint32_t>(plan_.group_count + place / rbk::layout::kGroupChannels);
            }
            plan_.group_count += block.stored_channels.size() / rbk::layout::kGroupChannels;
        }
    }

    StepPlan take() { return std::move(plan_); }

private:
    // The root mean square of errors whose peaks just fit.
    double typical() const { return limit_ * kTypicalOverPeak; }

    const Linkage& linkage_;
    const ChannelSurvey& survey_;
    const Context& context_;
    double limit_, frames_ = 0, cost_per_channel_ = 0;
    bool drop_still_;
    std::vector<SegmentModel*> models_;
    StepPlan plan_;
};

}  // namespace

StepPlan plan_steps(const Linkage& linkage, double limit, bool drop_still, std::span<ClipBlock> blocks,
                    SampleModels& models, const Context& context) {
    if (linkage.plan.channels.empty()) return {};
    const std::vector<size_t> sample = linkage.timeline.sample_segments(kModelledSegments);
    for (const size_t segment : sample) models.try_emplace(segment);
    context.parallel_for(sample.size(), [&](size_t i) { models.at(sample[i]) = model_segment(linkage, sample[i]); });
    const ChannelSurvey survey = survey_channels(linkage, models, context);
    StepBalancer balancer(linkage, survey, models, limit, drop_still, context);
    balancer.set_steps();
    for (int round = 0; round < kBalancingRounds && !linkage.points.empty(); ++round) {
        balancer.set_masses();
        balancer.set_steps();
    }
    balancer.set_groups(blocks);
    return balancer.take();
}

}  // namespace rigbake
