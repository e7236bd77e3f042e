#include "formats/fbx/clips.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/base/codes/input.h"
#include "formats/base/limits.h"
#include "formats/base/text.h"
#include "formats/fbx/kept.h"
#include "formats/fbx/node_tracks.h"

namespace rigbake::fbx {
namespace {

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
void require_room(const Document& document, const Rig& rig, const NodeSampler& nodes, const Clock& clock,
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
        samples += nodes.least_samples(take, timelines[i]);
        budget.samples.require(samples);
    }
}

}  // namespace

void read_clips(const Document& document, const Rig& rig, std::span<const MorphDriver> drivers, Scene& scene) {
    Budget& budget = document.budget();
    const Clock clock = read_clock(document);
    NodeSampler nodes(document, rig, clock, scene);
    std::vector<const Object*> stacks;
    for (const Object& object : document.objects()) {
        if (object.kind == "AnimationStack") stacks.push_back(&object);
    }
    require_room(document, rig, nodes, clock, stacks);
    nodes.settle_rest(stacks);
    for (const Object* stack : stacks) {
        const std::string where = label("clip", stack->name);
        Take take(document, *stack, clock.second);
        const Timeline timeline(take.start(), take.stop(), clock, where);
        Clip clip{.name = stack->name, .duration = timeline.duration(), .frame_rate = clock.frame_rate};
        nodes.add_tracks(take, timeline, clip);
        for (const MorphDriver& driver : drivers) add_morph_tracks(driver, take, timeline, budget, clip);
        add_curves(document, rig, scene, take, timeline, clip);
        if (const std::vector<std::string> unread = take.unread_properties(); !unread.empty()) {
            document.note(codes::kUnsupportedFeature, where,
                          fmt::format("the animation of {} is left out; only transforms, blend shapes, user "
                                      "properties, lenses and intensities are baked",
                                      quoted_list(unread)));
        }
        clip.empty_take = clip.tracks.empty() && !take.has_curves();
        take.report_range();
        scene.clips.push_back(std::move(clip));
    }
    nodes.report();
}

}  // namespace rigbake::fbx
