#include "bake/clip/fit.h"

#include <numeric>

#include "bake/clip/keyed.h"
#include "bake/clip/steps.h"
#include "bake/clip/verify.h"
#include "formats/runtime/src/clip/handle.h"

namespace rigbake {
namespace {

// What is verified stays this far below the bound, for what the probes could miss.
constexpr double kVerifiedShare = 0.99;
// In errors of the source itself in float32: the least bound, and what rounding can add at a time that was not probed.
// Dense sampling of very large rigs finds up to 0.9 for the second.
constexpr double kBoundOverRounding = 5, kNoiseOverRounding = 1.5;

/// Shares of the bound that an attempt gives away before it quantises anything.
struct Thrift {
    double holding_still, shifting_keys, cutting_curves;
    bool drop_still_channels;
    int rounds;
};

// The second is tried only if the first leaves a segment that no finer step brings within the bound.
constexpr Thrift kThrifty{0.15, 0.3, 0.4, true, 12}, kCareful{0.002, 0.01, 0.15, false, 24};

// The time at which a translation or scale is largest, if that is far above its mean, as when a prop is moved out of
// sight for a moment.
std::optional<double> spike_time(const Track& track) {
    if (track.property != Property::kTranslation && track.property != Property::kScale) return std::nullopt;
    const bool cubic = track.interpolation == Interpolation::kCubic;
    double sum = 0, most = 0, seconds = 0;
    for (size_t key = 0; key < track.times.size(); ++key) {
        const double* value = &track.values[3 * (cubic ? 3 * key + 1 : key)];
        const double size = std::abs(value[0]) + std::abs(value[1]) + std::abs(value[2]);
        sum += size;
        if (size > most) most = size, seconds = track.times[key];
    }
    return most * static_cast<double>(track.times.size()) > 4 * sum ? std::optional(seconds) : std::nullopt;
}

// Spread evenly, and close around each spike, where rounding is coarser than the even ones would find.
std::vector<double> rounding_probes(const Clip& clip, std::span<const double> keys) {
    constexpr int kProbesEachSide = 8;
    std::vector<double> times = even_times(clip.duration, std::min(keys.size() + 6, keys.size() / 8 + 23));
    for (const Track& track : clip.tracks) {
        const std::optional<double> spike = spike_time(track);
        const auto key = spike ? std::lower_bound(keys.begin(), keys.end(), *spike) : keys.end();
        if (key == keys.end()) continue;
        for (const double beside : {key == keys.begin() ? *key : key[-1], key + 1 == keys.end() ? *key : key[1]}) {
            for (int i = 0; i < kProbesEachSide; ++i) times.push_back(*key + (beside - *key) * 0.03 * i);
        }
    }
    std::sort(times.begin(), times.end());
    times.erase(std::unique(times.begin(), times.end()), times.end());
    return times;
}

double rounding_error(const FitJob& job, SourcePlayer source, std::span<const double> keys) {
    RuntimeProbe probe(job.meter.excerpt(), job.skeleton);
    Deviation deviation;
    WorstError worst{job.rest_rounding};
    for (const double seconds : rounding_probes(job.clip, keys)) {
        probe.compare_rounded(source.at(seconds), deviation);
        job.meter.measure(deviation, worst);
    }
    return worst.metres;
}

bool ends_meet(const FitJob& job, SourcePlayer source, double within) {
    const Pose start = source.at(0);
    Deviation deviation;
    WorstError worst;
    compare_poses(job.meter.rig(), start, source.at(job.clip.duration), deviation);
    job.meter.measure(deviation, worst);
    return worst.metres <= within;
}

void choose_all_axes(Linkage& linkage, std::vector<ClipBlock>& blocks, double limit, const Context& context) {
    constexpr double kRoughStep = 0.2;  // a unit of p is four radians
    std::vector<RotationTrack*> rotations;
    for (ClipBlock& block : blocks) {
        for (RotationTrack& track : block.rotations) rotations.push_back(&track);
    }
    context.parallel_for(rotations.size(), [&](size_t i) {
        const uint32_t track = linkage.plan.channels[rotations[i]->first_channel].track;
        const MovingTrack& moving = linkage.plan.moving[track];
        rotations[i]->axes = choose_axes(*moving.track, linkage.timeline, kRoughStep * limit / moving.lever);
        linkage.axes[track] = decode_axes(rotations[i]->axes);
    });
}

/// How far the search for one segment has come.
struct SegmentSearch {
    double aim = 0;  // the limit that the model is held to
    int highest = UINT8_MAX, multiplier = 0;
    ErrorSample worst{0, HUGE_VAL};
};

// A miss is usually bad luck at one probe, so the first rounds are gentle.
void tighten(SegmentSearch& search, double limit, int round) {
    constexpr int kGentleRounds = 6;
    search.aim *= round < kGentleRounds ? std::clamp(limit / search.worst.metres, 0.95, 0.99) : 0.8;
    search.highest = search.multiplier - (round < kGentleRounds ? 1 : 4);
}

struct Attempt {
    QuantisedClip clip;
    ErrorSample worst;
};

class ClipFitter {
public:
    ClipFitter(const FitJob& job, const Context& context)
        : job_(job),
          context_(context),
          source_(job.meter.rig(), job.clip),
          keys_(key_times(job.clip)),
          rounding_(rounding_error(job, source_, keys_)) {}

    double least_bound() const { return std::max(job_.tolerance_metres, kBoundOverRounding * rounding_); }
    double noise() const { return kNoiseOverRounding * rounding_; }
    double limit_for(double bound) const { return bound * kVerifiedShare - noise(); }
    double bound_for(double error) const { return (error + noise()) / kVerifiedShare; }

    // Nothing if frames suit the clip, or if its keys in float32 miss the bound.
    std::optional<Attempt> attempt_keys(double bound) const {
        if (keys_.size() > kMaxClipFrames || keys_.size() < kLeastScatteredKeys) return std::nullopt;
        const TrackPlan plan = plan_tracks(job_.meter, job_.clip, 0);
        if (!has_scattered_keys(plan, keys_)) return std::nullopt;
        Attempt result{{.header = header({keys_, sizeof(double)}, bound),
                        .times = keys_,
                        .keyed = keyed_tracks(job_.meter.excerpt(), job_.clip)}};
        result.clip.header.flags |= rbk::layout::kClipKeyed;
        Bytes bytes;
        result.worst = worst_key_error(job_.meter, plan, job_.clip.duration, playable(result.clip, bytes));
        result.worst.metres += rounding_;
        return result.worst.metres <= limit_for(bound) ? std::optional(std::move(result)) : std::nullopt;
    }

    std::optional<Attempt> attempt(double bound, const Thrift& thrift) {
        const double limit = limit_for(bound);
        const TrackPlan plan = plan_tracks(job_.meter, job_.clip, thrift.holding_still * limit);
        const std::optional<Timeline> timeline = plan_timeline(
            job_.meter, job_.clip, plan, source_, {thrift.shifting_keys * limit, thrift.cutting_curves * limit});
        if (!timeline) return std::nullopt;
        Attempt result{{header(*timeline, bound), timeline->times, plan.blocks}};
        Linkage linkage(job_.meter, plan, *timeline, source_);
        choose_all_axes(linkage, result.clip.blocks, limit, context_);
        SampleModels models;
        const StepPlan steps =
            plan_steps(linkage, limit, thrift.drop_still_channels, result.clip.blocks, models, context_);
        result.clip.steps = steps.steps;
        result.clip.segments.resize(timeline->segment_count());

        std::vector<SegmentSearch> searches(timeline->segment_count(),
                                            {limit * (timeline->curved ? 1 - thrift.cutting_curves / 2 : 1)});
        std::vector<size_t> open(searches.size());
        std::iota(open.begin(), open.end(), 0);
        for (int round = 0; round < thrift.rounds && !open.empty(); ++round) {
            context_.parallel_for(open.size(), [&](size_t i) {
                SegmentModel fresh;
                const auto kept = models.find(open[i]);
                if (kept == models.end())
                    articulate(linkage, steps.masses, steps.eagerness, fresh = model_segment(linkage, open[i]));
                SegmentSearch& search = searches[open[i]];
                const QuantisedSegment segment = quantise_segment(
                    linkage, steps, kept == models.end() ? fresh : kept->second, search.aim, search.highest);
                search.multiplier = segment.multiplier;
                result.clip.segments[open[i]] = pack_segment(result.clip.blocks, segment);
                if (round == 0 && !reported_) job_.advance(1 / static_cast<double>(searches.size()));
            });
            verify(result.clip, *timeline, limit, open, searches);
            std::erase_if(open, [&](size_t segment) { return searches[segment].worst.metres <= limit; });
            for (const size_t segment : open) tighten(searches[segment], limit, round);
        }
        reported_ = true;
        for (const SegmentSearch& search : searches) {
            if (search.worst.metres > result.worst.metres) result.worst = search.worst;
        }
        return result;
    }

private:
    rbk::layout::ClipHeader header(const Timeline& timeline, double bound) const {
        constexpr double kEndsApart = 0.002;  // of the bound, well inside the margin
        const bool closed = job_.clip.closed && ends_meet(job_, source_, kEndsApart * bound);
        return {.flags = closed ? rbk::layout::kClipClosed : uint8_t{0},
                .time_bytes = timeline.time_bytes,
                .segment_intervals = timeline.segment_intervals,
                .frame_count = static_cast<uint32_t>(timeline.times.size()),
                .duration = job_.clip.duration + 0.0,
                .resampling_error = narrow(job_.resampling_error),
                .worst_joint = rbk::layout::kNoParent};
    }

    rbk_clip playable(const QuantisedClip& clip, Bytes& bytes) const {
        bytes = encode_clip(clip);
        const auto size = static_cast<uint32_t>(bytes.size());
        bytes.resize(bytes.size() + rbk::layout::kTailSlack);
        return rbk::detail::clip_handle(job_.skeleton.private_, {bytes.data(), size});
    }

    void verify(const QuantisedClip& clip, const Timeline& timeline, double limit, std::span<const size_t> segments,
                std::span<SegmentSearch> searches) const {
        Bytes bytes;
        const VerifyJob job{job_.meter, source_, timeline, keys_, job_.skeleton, playable(clip, bytes), limit};
        context_.parallel_for(segments.size(),
                              [&](size_t i) { searches[segments[i]].worst = verify_segment(job, segments[i]); });
    }

    const FitJob& job_;
    const Context& context_;
    SourcePlayer source_;
    std::vector<double> keys_;
    double rounding_;
    bool reported_ = false;
};

}  // namespace

std::optional<FittedClip> fit_clip(const FitJob& job, const Context& context) {
    ClipFitter fitter(job, context);
    double bound = fitter.least_bound();
    if (!std::isfinite(bound)) return FittedClip{{}, bound};
    std::optional<Attempt> best = fitter.attempt_keys(bound);
    if (!best) best = fitter.attempt(bound, kThrifty);
    if (!best) return std::nullopt;
    if (best->worst.metres > fitter.limit_for(bound)) {
        std::optional<Attempt> second = fitter.attempt(bound, kCareful);
        if (second && second->worst.metres < best->worst.metres) best = std::move(second);
    }
    // The search between probes stops in a segment that has failed, so a higher bound needs verifying afresh.
    for (int round = 0; best && best->worst.metres > fitter.limit_for(bound); ++round) {
        bound = fitter.bound_for(best->worst.metres) * 1.25;
        if (!std::isfinite(bound) || round == 8) return FittedClip{{}, HUGE_VAL};
        best = fitter.attempt(bound, kCareful);
    }
    if (!best) return std::nullopt;
    rbk::layout::ClipHeader& header = best->clip.header;
    header.bound = narrow(bound);
    header.worst_error = narrow(best->worst.metres + fitter.noise());
    header.worst_seconds = narrow(best->worst.seconds);
    header.worst_joint = static_cast<uint16_t>(job.meter.excerpt().whole_joint(best->worst.joint));
    return FittedClip{encode_clip(best->clip), bound};
}

}  // namespace rigbake
