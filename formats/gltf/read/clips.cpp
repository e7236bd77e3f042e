// Animations, with KHR_animation_pointer.
#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "formats/base/codes/gltf.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/scene.h"
#include "formats/base/limits.h"
#include "formats/gltf/read/accessor.h"
#include "formats/scene/check.h"

namespace rigbake::gltf {
namespace {

// A channel that will be read, as one track or, for morph weights, several.
struct PlannedChannel {
    size_t clip = 0;
    const tinygltf::AnimationSampler* sampler = nullptr;
    uint32_t node = 0;
    Property property = Property::kTranslation;
    uint32_t first_target = 0, targets = 1;
};

std::optional<Property> property_of(std::string_view path) {
    for (const Property property : {Property::kTranslation, Property::kRotation, Property::kScale}) {
        if (path == property_name(property)) return property;
    }
    return path == "weights" ? std::optional(Property::kWeight) : std::nullopt;
}

struct ChannelTarget {
    uint32_t node = kNone;
    std::optional<Property> property;
    std::optional<uint32_t> one_weight;
};

ChannelTarget target_of_pointer(std::string_view pointer) {
    const auto node = take_indexed(pointer, "/nodes/");
    if (!node || !pointer.starts_with('/')) return {};
    if (const auto weight = take_indexed(pointer, "/weights/")) {
        return pointer.empty() ? ChannelTarget{*node, Property::kWeight, weight} : ChannelTarget{};
    }
    return {*node, property_of(pointer.substr(1))};
}

struct ClipReader {
    File& file;
    Scene& scene;
    /// The first track of each clip, target and property.
    std::map<std::tuple<size_t, uint32_t, Property>, size_t> first_tracks;

    std::string clip_label(size_t clip) const { return label("clip", file.model.animations[clip].name, clip); }

    bool choose_morphs(PlannedChannel& planned, std::optional<uint32_t> one_weight) const {
        const auto first = std::ranges::lower_bound(scene.morphs, planned.node, {}, &Morph::node);
        const auto count =
            static_cast<uint32_t>(std::ranges::upper_bound(scene.morphs, planned.node, {}, &Morph::node) - first);
        if (one_weight.value_or(0) >= count) {
            file.diagnostics.warn(codes::kUnusedData,
                                  file.at(clip_label(planned.clip) + ", joint " + node_label(scene, planned.node)),
                                  "a channel animates a morph target that the node does not have, and is left out; "
                                  "export the mesh with its shape keys");
            return false;
        }
        planned.first_target = static_cast<uint32_t>(first - scene.morphs.begin()) + one_weight.value_or(0);
        planned.targets = one_weight ? 1 : count;
        return true;
    }

    std::optional<PlannedChannel> plan(size_t clip, size_t index) const {
        const tinygltf::Animation& animation = file.model.animations[clip];
        const tinygltf::AnimationChannel& channel = animation.channels[index];
        const Value& json = file.json["animations"][clip]["channels"][index]["target"];
        const std::string& pointer = json["extensions"]["KHR_animation_pointer"]["pointer"].text();
        const auto place = [&] { return file.at(fmt::format("{}, channel {}", clip_label(clip), index)); };
        const bool by_pointer = channel.target_path == "pointer";
        if (by_pointer && is_curve_pointer(pointer)) return std::nullopt;
        const ChannelTarget target =
            by_pointer ? target_of_pointer(pointer)
                       : ChannelTarget{static_cast<uint32_t>(channel.target_node), property_of(channel.target_path)};
        if (!target.property) {
            file.diagnostics.warn(codes::kUnsupportedFeature, place(),
                                  fmt::format("the animation of '{}' is left out; only transforms, morph weights, "
                                              "the extras of nodes, fields of view and intensities are baked",
                                              by_pointer ? pointer : channel.target_path));
        } else if (!by_pointer && target.node == kNone) {
            file.diagnostics.warn(codes::kUnusedData, place(), "a channel has no node, and is left out; delete it");
        } else if (target.node >= scene.nodes.size()) {
            file.diagnostics.error(codes::kBadIndex, place(),
                                   fmt::format("refers to '{}', and there are {} nodes; export the file again", pointer,
                                               scene.nodes.size()));
        } else if (static_cast<size_t>(channel.sampler) >= animation.samplers.size()) {
            file.diagnostics.error(codes::kBadIndex, place(),
                                   fmt::format("refers to sampler {}, and there are {}; export the file again",
                                               channel.sampler, animation.samplers.size()));
        } else {
            PlannedChannel planned{clip, &animation.samplers[channel.sampler], target.node, *target.property,
                                   target.node};
            if (planned.property != Property::kWeight || choose_morphs(planned, target.one_weight)) return planned;
        }
        return std::nullopt;
    }

    // A second track that says something else is kept, for `check_scene` to refuse.
    void add(size_t clip, Track track, const std::string& place) {
        std::vector<Track>& tracks = scene.clips[clip].tracks;
        const auto [first, is_new] =
            first_tracks.emplace(std::tuple(clip, track.target, track.property), tracks.size());
        const auto keys_of = [](const Track& each) { return std::tie(each.interpolation, each.times, each.values); };
        if (is_new || keys_of(tracks[first->second]) != keys_of(track)) {
            tracks.push_back(std::move(track));
        } else {
            file.diagnostics.warn(codes::kUnusedData, file.at(place),
                                  "a second channel with the same keys is left out; delete it");
        }
    }

    void read(const PlannedChannel& planned) {
        const std::string place = fmt::format("{}, joint {}, {}", clip_label(planned.clip),
                                              node_label(scene, planned.node), property_name(planned.property));
        const size_t width = component_count(planned.property);
        const auto times = Accessor::open(file, planned.sampler->input, {1, 1}, place);
        const auto values = Accessor::open(file, planned.sampler->output, {width, width}, place);
        if (!times || !values) return;
        const Interpolation interpolation = interpolation_of(*planned.sampler);
        const size_t rows = times->count() * (interpolation == Interpolation::kCubic ? 3 : 1);
        if (values->count() != rows * planned.targets) {
            file.fail(codes::kMalformed, place,
                      fmt::format("has {} values where its {} keys need {}; export the file again", values->count(),
                                  times->count(), rows * planned.targets));
            return;
        }
        for (uint32_t i = 0; i < planned.targets; ++i) {
            Track track{planned.first_target + i, planned.property, interpolation, times->all(),
                        std::vector<double>(rows * width)};
            for (size_t row = 0; row < rows; ++row) values->read(row * planned.targets + i, &track.values[row * width]);
            add(planned.clip, std::move(track), place);
        }
    }

    // From the counts alone, before anything is unpacked.
    bool within_clip_limits(const std::vector<PlannedChannel>& channels) const {
        uint64_t keys = 0, bytes = 0;
        for (const PlannedChannel& planned : channels) {
            const uint64_t count = file.model.accessors[planned.sampler->input].count * planned.targets;
            const uint64_t rows = planned.sampler->interpolation == "CUBICSPLINE" ? 3 : 1;
            keys += count;
            bytes += planned.targets * sizeof(Track) +
                     count * (1 + rows * component_count(planned.property)) * sizeof(double);
            if (keys > limits::kKeys) break;
        }
        return within_limit(file, keys, limits::kKeys, "keys or more") && reserve(file, bytes, "animations");
    }
};

// Channels that are left out count too, by the bound that the file gives for their times.
double last_key_time(const File& file, size_t index, const Clip& clip) {
    std::optional<double> last;
    const auto reach = [&](double seconds) { last = std::max(last.value_or(seconds), seconds); };
    for (const Track& track : clip.tracks) {
        if (!track.times.empty()) reach(track.times.back());
    }
    const tinygltf::Animation& animation = file.model.animations[index];
    for (const tinygltf::AnimationChannel& channel : animation.channels) {
        if (property_of(channel.target_path) || static_cast<size_t>(channel.sampler) >= animation.samplers.size())
            continue;
        const auto times = static_cast<size_t>(animation.samplers[channel.sampler].input);
        const double bound = file.json["accessors"][times]["max"][size_t{0}].number();
        if (bound > 0 && bound <= limits::kClipSeconds) reach(narrow(bound));
    }
    return last.value_or(0);
}

}  // namespace

void read_clips(File& file, Scene& scene) {
    if (file.over_limit) return;
    ClipReader reader{file, scene};
    std::vector<PlannedChannel> channels;
    for (size_t clip = 0; clip < file.model.animations.size(); ++clip) {
        scene.clips.push_back({file.model.animations[clip].name});
        for (size_t i = 0; i < file.model.animations[clip].channels.size(); ++i) {
            if (const auto planned = reader.plan(clip, i)) channels.push_back(*planned);
        }
    }
    if (!reader.within_clip_limits(channels)) return;
    for (const PlannedChannel& planned : channels) reader.read(planned);
    for (size_t clip = 0; clip < scene.clips.size(); ++clip) {
        scene.clips[clip].duration = last_key_time(file, clip, scene.clips[clip]);
        scene.clips[clip].empty_take = file.model.animations[clip].channels.empty();
    }
}

}  // namespace rigbake::gltf
