#include "formats/fbx/clips.h"

#include <fmt/core.h>

#include <algorithm>

#include "formats/base/codes/input.h"
#include "formats/base/limits.h"
#include "formats/base/text.h"
#include "formats/fbx/kept.h"
#include "formats/fbx/shear.h"
#include "formats/fbx/timeline.h"
#include "formats/scene/edit.h"

namespace rigbake::fbx {
namespace {

// Keys are floats and rest values are doubles, so equal values differ by a float's rounding.
constexpr double kFloatRounding = 1e-7;
// Scales that exporters mean to be equal differ by a few roundings of a float.
constexpr double kSameScale = 1e-6;

// One node through one take.
class NodeMotion {
public:
    NodeMotion(const RigNode& node, Take& take) : node_(&node) {
        for (size_t part = 0; part < kPartCount; ++part) {
            const Quantity quantity = part == kLocalRotation  ? Quantity::kRotation
                                      : part == kLocalScaling ? Quantity::kScale
                                                              : Quantity::kPlain;
            Animated property = take.property(*node.object, kPartNames[part], node.parts[part], quantity, node.order);
            if (property.layers.empty()) continue;
            property.add_varying_curves(curves_);
            cost_ = std::max<uint64_t>(cost_, property.layers.size());
            animated_.emplace_back(part, std::move(property));
        }
    }

    const std::vector<const Curve*>& curves() const { return curves_; }
    uint64_t cost() const { return cost_; }

    Transform at(const Sample& sample) const {
        Parts parts = node_->parts;
        for (const auto& [part, property] : animated_) parts[part] = property.value(sample.time, sample.edge);
        return own_transform(*node_, parts);
    }

private:
    const RigNode* node_;
    std::vector<std::pair<size_t, Animated>> animated_;
    std::vector<const Curve*> curves_;
    uint64_t cost_ = 1;
};

// A node's translation, rotation and scale tracks.
struct NodeTracks {
    explicit NodeTracks(uint32_t node)
        : tracks{{{node, Property::kTranslation}, {node, Property::kRotation}, {node, Property::kScale}}} {}

    void reserve(size_t keys) {
        for (Track& track : tracks) {
            track.times.reserve(keys);
            track.values.reserve(keys * component_count(track.property));
        }
    }

    void add(double seconds, const Transform& local) {
        // Neighbouring keys stay in one hemisphere.
        last = {local.translation, dot(local.rotation, last.rotation) < 0 ? -local.rotation : local.rotation,
                local.scale};
        for (Track& track : tracks) append_key(track, seconds, last);
    }

    std::array<Track, 3> tracks;
    Transform last;
};

bool same_key(const double* a, const double* b, Property property, double tolerance) {
    const size_t width = component_count(property);
    double size = 0, agreement = 0;
    for (size_t i = 0; i < width; ++i) {
        size = std::max(size, std::abs(b[i]));
        agreement += a[i] * b[i];
    }
    const double sign = property == Property::kRotation && agreement < 0 ? -1 : 1;
    for (size_t i = 0; i < width; ++i) {
        if (!(std::abs(a[i] * sign - b[i]) <= tolerance * size)) return false;
    }
    return true;
}

// Leaves out a track that stays at `rest`, and keys that only repeat another.
void add_track(Clip& clip, Track track, const std::array<double, 4>& rest) {
    constexpr double kDoubleRounding = 1e-12;
    const size_t width = component_count(track.property);
    double* values = track.values.data();
    bool at_rest = true, constant = true;
    size_t kept = 0;
    for (size_t key = 0; key < track.times.size(); ++key) {
        const double* value = values + key * width;
        at_rest = at_rest && same_key(value, rest.data(), track.property, kFloatRounding);
        constant = constant && same_key(value, values, track.property, kDoubleRounding);
        // Another of the node's properties jumped here.
        if (kept > 0 && track.times[kept - 1] == track.times[key] &&
            same_key(value, values + (kept - 1) * width, track.property, kDoubleRounding)) {
            continue;
        }
        track.times[kept] = track.times[key];
        std::memmove(values + kept++ * width, value, width * sizeof(double));
    }
    if (at_rest) return;
    track.times.resize(constant ? 1 : kept);
    track.values.resize(track.times.size() * width);
    track.times.shrink_to_fit();
    track.values.shrink_to_fit();
    clip.tracks.push_back(std::move(track));
}

// What a node's scale is like throughout a take.
struct ScaleTraits {
    bool unit = true;  // Its own scale is 1.
    bool even = true;  // Its own scale, times the inherited one, is the same on every axis.
    bool inherits_even = true;
};

ScaleTraits scale_traits(const Track& scale, Inherit inherit, const ScaleTraits& parent) {
    ScaleTraits traits;
    traits.inherits_even =
        inherit == Inherit::kWhole || (inherit == Inherit::kScalePerAxis ? parent.even : parent.inherits_even);
    traits.even = traits.inherits_even;
    for (size_t i = 0; i < scale.values.size(); ++i) {
        const double x = scale.values[i - i % 3];
        traits.unit = traits.unit && std::abs(scale.values[i] - 1) <= kSameScale;
        traits.even = traits.even && std::abs(scale.values[i] - x) <= kSameScale * std::abs(x);
    }
    return traits;
}

// Finds the local transforms of every node through one take.
class TakeSampler {
public:
    TakeSampler(const Rig& rig, Take& take, const Timeline& timeline, Budget& budget)
        : rig_(rig), timeline_(timeline), budget_(budget) {
        motions_.reserve(rig.nodes.size());
        for (const RigNode& node : rig.nodes) {
            const NodeMotion& motion = motions_.emplace_back(node, take);
            least_samples_ += motion.curves().empty() ? 1 : timeline.frame_count() * motion.cost();
            budget.samples.require(least_samples_);
        }
    }

    uint64_t least_samples() const { return least_samples_; }

    std::vector<NodeTracks> sample(ShearGauge& gauge, uint32_t clip) {
        std::vector<NodeTracks> result;
        std::vector<ScaleTraits> traits(rig_.nodes.size());
        std::vector<bool> coupled(rig_.nodes.size());
        for (uint32_t i = 0; i < rig_.nodes.size(); ++i) {
            const RigNode& node = rig_.nodes[i];
            NodeTracks& tracks = result.emplace_back(i);
            const ScaleTraits parent = node.parent == kNone ? ScaleTraits{} : traits[node.parent];
            // Below an even scale that it inherits in full, a node's own transform is its local one.
            const bool plain = node.inherit == Inherit::kWhole ||
                               (parent.even && (node.inherit == Inherit::kScalePerAxis || parent.unit));
            coupled[i] = !plain || (node.parent != kNone && coupled[node.parent]);
            if (coupled[i]) continue;
            const std::vector<Sample> samples = timeline_.samples(motions_[i].curves(), motions_[i].cost(), budget_);
            tracks.reserve(samples.size());
            for (const Sample& sample : samples) tracks.add(sample.seconds, motions_[i].at(sample));
            traits[i] = scale_traits(tracks.tracks[2], node.inherit, parent);
        }
        sample_coupled(coupled, gauge, clip, result);
        return result;
    }

private:
    // Nodes whose local transforms depend on their ancestors are sampled together, from the root down.
    void sample_coupled(const std::vector<bool>& coupled, ShearGauge& gauge, uint32_t clip,
                        std::vector<NodeTracks>& result) {
        std::vector<bool> needed = coupled;
        std::vector<uint32_t> nodes;
        std::vector<const Curve*> curves;
        uint64_t cost = 0;
        for (auto i = static_cast<uint32_t>(needed.size()); i-- > 0;) {
            if (!needed[i]) continue;
            if (rig_.nodes[i].parent != kNone) needed[rig_.nodes[i].parent] = true;
            nodes.push_back(i);
            curves.insert(curves.end(), motions_[i].curves().begin(), motions_[i].curves().end());
            cost += motions_[i].cost();
        }
        if (nodes.empty()) return;
        std::reverse(nodes.begin(), nodes.end());
        std::vector<Placement> exact(needed.size());
        std::vector<Affine> kept(needed.size());
        const std::vector<Sample> samples = timeline_.samples(curves, cost, budget_);
        for (const uint32_t i : nodes) {
            if (coupled[i]) result[i].reserve(samples.size());
        }
        for (const Sample& sample : samples) {
            for (const uint32_t i : nodes) {
                const RigNode& node = rig_.nodes[i];
                const Transform own = motions_[i].at(sample);
                exact[i] = place(node.parent == kNone ? Placement{} : exact[node.parent], node.inherit, own);
                const Affine world = exact[i].world(), parent = node.parent == kNone ? Affine{} : kept[node.parent];
                const Transform local = coupled[i] ? nearest_local(parent, world, own) : own;
                kept[i] = parent * to_affine(local);
                if (!coupled[i]) continue;
                result[i].add(sample.seconds, local);
                gauge.measure(i, world, kept[i], clip, sample.seconds);
            }
        }
    }

    const Rig& rig_;
    const Timeline& timeline_;
    Budget& budget_;
    std::vector<NodeMotion> motions_;
    uint64_t least_samples_ = 0;
};

void add_node_tracks(std::vector<NodeTracks> sampled, const Scene& scene, Clip& clip) {
    for (size_t node = 0; node < sampled.size(); ++node) {
        const auto [t, r, s] = scene.nodes[node].rest;
        std::array<Track, 3>& tracks = sampled[node].tracks;
        add_track(clip, std::move(tracks[0]), {t.x, t.y, t.z});
        add_track(clip, std::move(tracks[1]), {r.x, r.y, r.z, r.w});
        add_track(clip, std::move(tracks[2]), {s.x, s.y, s.z});
    }
}

void add_morph_tracks(const MorphDriver& driver, Take& take, const Timeline& timeline, Budget& budget, Clip& clip) {
    budget.steps.spend(1);
    const Object* owner = take.animates(*driver.owner, driver.property) ? driver.owner : driver.model;
    if (!take.animates(*owner, driver.property)) return;
    if (driver.geometry) take.pass_over(*driver.geometry, driver.owner->name);
    const Animated percent = take.property(*owner, driver.property, {driver.percent});
    std::vector<const Curve*> curves;
    percent.add_varying_curves(curves);
    budget.samples.spend(driver.stops.size());
    const std::vector<Sample> samples = timeline.samples(curves, driver.stops.size() * percent.layers.size(), budget);
    for (uint32_t shape = 0; shape < driver.stops.size(); ++shape) {
        Track track{driver.first_morph + shape, Property::kWeight};
        for (const Sample& sample : samples) {
            track.times.push_back(sample.seconds);
            track.values.push_back(shape_weight(driver.stops, shape, percent.value(sample.time, sample.edge).x));
        }
        add_track(clip, std::move(track), {shape_weight(driver.stops, shape, driver.percent)});
    }
}

// Refuses a file whose takes together are too much, before any of them is sampled.
void require_room(const Document& document, const Rig& rig, const Clock& clock,
                  const std::vector<const Object*>& stacks) {
    if (stacks.size() > limits::kClips) {
        fail(codes::kOverLimit, "", fmt::format("the file has more than {} takes; split it", limits::kClips));
    }
    Budget& budget = document.budget();
    budget.samples.require(stacks.size() * rig.nodes.size());
    std::vector<Timeline> timelines;
    uint64_t frames = 0;
    for (const Object* stack : stacks) {
        const Take take(document, *stack, clock.second);
        frames += timelines.emplace_back(take.start(), take.stop(), clock, label("clip", stack->name)).frame_count();
    }
    // The curves need reading only if the takes would not fit with every node moving.
    if (budget.samples.fits(frames) && budget.samples.fits(frames * rig.nodes.size())) return;
    uint64_t samples = 0;
    for (size_t i = 0; i < stacks.size(); ++i) {
        Take take(document, *stacks[i], clock.second);
        samples += TakeSampler(rig, take, timelines[i], budget).least_samples();
        budget.samples.require(samples);
    }
}

}  // namespace

void read_clips(const Document& document, const Rig& rig, std::span<const MorphDriver> drivers, Scene& scene) {
    Budget& budget = document.budget();
    const Clock clock = read_clock(document);
    ShearGauge gauge(scene);
    Take still(document);
    const Timeline instant(0, 0, clock, "");
    const std::vector<NodeTracks> rest = TakeSampler(rig, still, instant, budget).sample(gauge, kNone);
    for (size_t node = 0; node < rest.size(); ++node) scene.nodes[node].rest = rest[node].last;

    std::vector<const Object*> stacks;
    for (const Object& object : document.objects()) {
        if (object.kind == "AnimationStack") stacks.push_back(&object);
    }
    require_room(document, rig, clock, stacks);
    for (const Object* stack : stacks) {
        const std::string where = label("clip", stack->name);
        Take take(document, *stack, clock.second);
        const Timeline timeline(take.start(), take.stop(), clock, where);
        Clip clip{.name = stack->name, .duration = timeline.duration(), .frame_rate = clock.frame_rate};
        const auto index = static_cast<uint32_t>(scene.clips.size());
        add_node_tracks(TakeSampler(rig, take, timeline, budget).sample(gauge, index), scene, clip);
        for (const MorphDriver& driver : drivers) add_morph_tracks(driver, take, timeline, budget, clip);
        add_curves(document, rig, scene, take, timeline, clip);
        if (const std::vector<std::string> unread = take.unread_properties(); !unread.empty()) {
            document.note(codes::kUnsupportedFeature, where,
                          fmt::format("the animation of {} is left out; only transforms, blend shapes, user "
                                      "properties, lenses and intensities are baked",
                                      quoted_list(unread)));
        }
        scene.clips.push_back(std::move(clip));
    }
    gauge.report(document, scene);
}

}  // namespace rigbake::fbx
