#include <fmt/format.h>

#include <algorithm>

#include "formats/gltf/write/builder.h"
#include "formats/scene/check.h"
#include "formats/scene/edit.h"
#include "formats/scene/evaluate.h"

namespace rigbake::gltf {
namespace {

// A track of any width, as the weights of a node are in glTF.
struct Curve {
    Interpolation interpolation = Interpolation::kLinear;
    size_t width = 1;
    std::vector<double> times, values;

    bool cubic() const { return interpolation == Interpolation::kCubic; }
    size_t stride() const { return cubic() ? 3 * width : width; }
};

Quat quat_at(const std::vector<double>& values, size_t at) {
    return {values[at], values[at + 1], values[at + 2], values[at + 3]};
}

// glTF's rotation keys must have unit length. Scaling a cubic key would bend its curve, so that one is sampled instead.
Curve rotation_curve(const Track& track) {
    constexpr double kUnitEnough = 1e-3;
    constexpr size_t kSamplesPerKey = 256;
    Curve curve{track.interpolation, 4, track.times, track.values};
    if (curve.cubic()) {
        bool unit = true;
        for (size_t at = 4; at < curve.values.size(); at += 12) {
            unit = unit && std::abs(dot(quat_at(curve.values, at), quat_at(curve.values, at)) - 1) < kUnitEnough;
        }
        if (unit) return curve;
        curve = {Interpolation::kLinear, 4};
        for (size_t i = 0; i <= (track.times.size() - 1) * kSamplesPerKey; ++i) {
            const size_t key = i / kSamplesPerKey, step = i % kSamplesPerKey;
            const double span = step == 0 ? 0 : track.times[key + 1] - track.times[key];
            curve.times.push_back(track.times[key] + span * static_cast<double>(step) / kSamplesPerKey);
            std::ranges::copy(evaluate_track(track, curve.times.back()), std::back_inserter(curve.values));
        }
    }
    Quat previous;
    for (size_t at = 0; at < curve.values.size(); at += 4) {
        const Quat q = normalised(quat_at(curve.values, at));
        previous = dot(q, previous) < 0 ? -q : q;  // for players that do not take the short way
        std::ranges::copy(std::array{previous.x, previous.y, previous.z, previous.w}, &curve.values[at]);
    }
    return curve;
}

// The slopes at the ends of a stretch of a track that has no key inside it, and so is a cubic at most.
std::array<double, 2> end_slopes(const Track& track, double from, double to) {
    const double span = to - from;
    const double a = evaluate_track(track, from)[0], b = evaluate_track(track, from + span / 3)[0];
    const double c = evaluate_track(track, to - span / 3)[0], d = evaluate_track(track, to, Side::kBefore)[0];
    return {(18 * (b - a) - 9 * (c - a) + 2 * (d - a)) / (2 * span),
            (9 * (b - d) - 18 * (c - d) - 2 * (a - d)) / (2 * span)};
}

void append_weight_key(Curve& curve, const Clip& weights, std::span<const double> times, size_t key, Side side,
                       bool jumps) {
    const size_t start = curve.values.size();
    curve.times.push_back(times[key]);
    curve.values.resize(start + curve.stride());
    for (size_t i = 0; i < curve.width; ++i) {
        const Track& track = weights.tracks[i];
        double* value = &curve.values[start + i + (curve.cubic() ? curve.width : 0)];
        *value = evaluate_track(track, times[key], side)[0];
        if (!curve.cubic()) continue;
        if (key > 0 && (!jumps || side == Side::kBefore)) {
            *(value - curve.width) = end_slopes(track, times[key - 1], times[key])[1];
        }
        if (key + 1 < times.size() && side == Side::kAfter) {
            *(value + curve.width) = end_slopes(track, times[key], times[key + 1])[0];
        }
    }
}

// One curve that equals every track of `weights`, whatever their times and kinds.
Curve merged_weights(const Clip& weights) {
    Curve curve{Interpolation::kStep, weights.tracks.size()};
    for (const Track& track : weights.tracks) {
        if (track.times.size() > 1 && track.interpolation != Interpolation::kStep && !curve.cubic()) {
            curve.interpolation = track.interpolation;
        }
    }
    const std::vector<double> times = key_times(weights);
    for (size_t key = 0; key < times.size(); ++key) {
        const bool jumps =
            curve.interpolation != Interpolation::kStep && std::ranges::any_of(weights.tracks, [&](const Track& track) {
                const double before = evaluate_track(track, times[key], Side::kBefore)[0];
                return std::abs(before - evaluate_track(track, times[key])[0]) > 1e-9;
            });
        if (jumps) append_weight_key(curve, weights, times, key, Side::kBefore, jumps);
        append_weight_key(curve, weights, times, key, Side::kAfter, jumps);
    }
    return curve;
}

void hold_until(Curve& curve, double seconds) {
    if (narrow(curve.times.back()) >= narrow(seconds)) return;
    const auto width = static_cast<ptrdiff_t>(curve.width);
    if (curve.cubic()) std::fill(curve.values.end() - width, curve.values.end(), 0);
    std::vector<double> last(curve.values.end() - static_cast<ptrdiff_t>(curve.stride()), curve.values.end());
    if (curve.cubic()) std::fill_n(last.begin(), width, 0);
    curve.times.push_back(seconds);
    curve.values.insert(curve.values.end(), last.begin(), last.end());
}

// glTF's times are float32 and must rise, so the first key of a jump moves back by the least step there is.
// At time zero, where it cannot and where it is never seen, it is left out.
std::vector<float> rising_times(const std::vector<double>& times) {
    std::vector<float> rising;
    for (size_t key = times.size(); key-- > 0 && (rising.empty() || rising.back() > 0);) {
        const float time = narrow(times[key]);
        rising.push_back(rising.empty() ? time : std::min(time, std::nextafter(rising.back(), 0.0f)));
    }
    std::ranges::reverse(rising);
    return rising;
}

struct OutputChannel {
    std::vector<uint32_t> nodes;
    Property property = Property::kTranslation;
    Curve curve;
    std::vector<RotationCode> codes;  ///< For the curve's keys, if it has them.
};

Value sampler_of(Builder& builder, const OutputChannel& channel) {
    const Curve& curve = channel.curve;
    const std::vector<float> times = rising_times(curve.times);
    std::span<const double> kept = std::span(curve.values).last(times.size() * curve.stride());
    const bool lone_cubic = curve.cubic() && times.size() == 1;  // which glTF does not allow
    if (lone_cubic) kept = kept.subspan(curve.width, curve.width);
    Value json = Value::object({{"input", builder.add_floats(times, {1, Usage::kKeys, true})}});
    if (channel.codes.empty()) {
        std::vector<float> values;
        for (const double value : kept) values.push_back(narrow(value));
        const size_t width = channel.property == Property::kWeight ? 1 : curve.width;
        json.set("output", builder.add_floats(
                               values, {width, Usage::kKeys, false, std::string(property_name(channel.property))}));
    } else {
        std::vector<RotationCode> codes = channel.codes;
        codes.resize(curve.times.size(), channel.codes.back());  // the last key may have been repeated
        json.set("output", builder.add_rotations(std::span(codes).last(times.size())));
    }
    const bool steps = curve.interpolation == Interpolation::kStep;
    if (curve.cubic() && !lone_cubic) {
        json.set("interpolation", "CUBICSPLINE");
    } else if (steps || !builder.options.compact) {
        json.set("interpolation", steps ? "STEP" : "LINEAR");
    }
    return json;
}

struct ClipWriter {
    Builder& builder;
    const std::vector<std::vector<uint32_t>>& carriers;
    std::vector<std::vector<uint32_t>> morphs;

    OutputChannel joint_channel(const Track& track, size_t clip) const {
        OutputChannel channel{{track.target},
                              track.property,
                              {track.interpolation, component_count(track.property), track.times, track.values}};
        if (track.property != Property::kRotation) return channel;
        // Rounded keys are near enough to unit length, and scaling them would take them off their grid.
        if (!builder.options.compact || channel.curve.cubic()) channel.curve = rotation_curve(track);
        const RotationCodes& coded = builder.options.rotations;
        if (!coded.empty() && coded[clip].contains(track.target)) channel.codes = coded[clip].at(track.target);
        return channel;
    }

    std::vector<OutputChannel> channels_of(const Clip& clip, size_t index) const {
        const Scene& scene = builder.scene;
        std::vector<OutputChannel> channels;
        std::map<uint32_t, std::map<uint32_t, const Track*>> weights_by_node;
        for (const Track& track : clip.tracks) {
            if (track.property != Property::kWeight) {
                channels.push_back(joint_channel(track, index));
            } else if (const uint32_t node = scene.morphs[track.target].node; !carriers[node].empty()) {
                weights_by_node[node][track.target] = &track;
            }
        }
        for (const auto& [node, animated] : weights_by_node) {
            Clip weights{.duration = clip.duration};
            for (const uint32_t morph : morphs[node]) {
                const Track resting{
                    morph, Property::kWeight, Interpolation::kStep, {0}, {scene.morphs[morph].rest_weight}};
                weights.tracks.push_back(animated.contains(morph) ? *animated.at(morph) : resting);
            }
            channels.push_back({carriers[node], Property::kWeight, merged_weights(weights)});
        }
        // A glTF clip needs a channel, and lasts until its last key.
        if (channels.empty())
            channels.push_back(joint_channel(constant_track(0, Property::kTranslation, scene.nodes[0].rest), index));
        const auto last_key = [](const OutputChannel& channel) { return channel.curve.times.back(); };
        hold_until(std::ranges::max_element(channels, {}, last_key)->curve, clip.duration);
        return channels;
    }

    void write(size_t index) const {
        const Clip& clip = builder.scene.clips[index];
        const bool overruns =
            std::ranges::any_of(clip.tracks, [&](const Track& track) { return track.times.back() > clip.duration; });
        Value samplers, channels;
        for (const OutputChannel& channel :
             overruns ? channels_of(cut_clip(clip, 0, clip.duration), index) : channels_of(clip, index)) {
            const bool weights = channel.property == Property::kWeight;
            for (const uint32_t node : channel.nodes) {
                const Value target =
                    Value::object({{"node", node}, {"path", weights ? "weights" : property_name(channel.property)}});
                channels.push(Value::object({{"sampler", samplers.items().size()}, {"target", target}}));
            }
            samplers.push(sampler_of(builder, channel));
        }
        Value json = Value::object({{"name", clip.name}});
        json.set("channels", std::move(channels));
        json.set("samplers", std::move(samplers));
        set_extras(builder, json, clip.extras);
        const std::vector<Value>& extras = builder.options.clip_extras;
        if (!extras.empty() && !extras[index].is_null()) json.member("extras").merge(extras[index]);
        builder.animations.push_back(std::move(json));
    }
};

}  // namespace

Value number_sampler(Builder& builder, const Track& track) {
    return sampler_of(builder, {{}, Property::kWeight, {track.interpolation, 1, track.times, track.values}});
}

void write_clips(Builder& builder, const std::vector<std::vector<uint32_t>>& carriers) {
    const ClipWriter writer{builder, carriers, morphs_by_node(builder.scene)};
    for (const Clip& clip : builder.scene.clips) {
        if (builder.scene.nodes.empty()) {
            builder.warn(fmt::format("clip '{}'", clip.name),
                         "is left out, since there is no joint to move; delete it");
        } else {
            writer.write(&clip - builder.scene.clips.data());
        }
    }
}

}  // namespace rigbake::gltf
