#include "tests/bake/play/puppet.h"

#include <algorithm>

#include "bake/pipeline.h"
#include "bake/settings.h"
#include "formats/base/fields.h"
#include "formats/json/document.h"
#include "formats/rbk/convert.h"
#include "formats/scene/edit.h"

namespace rigbake::test {

Scene puppet() {
    return {.file = "puppet",
            .metres_per_unit = 1,
            .nodes = {{"armature"},
                      {"hips", kArmature, {{0, 1, 0}}},
                      {"arm", kHips, {{0.2, 0.4, 0}}},
                      {"hand", kArm, {{0.5, 0, 0}}},
                      {"LeftFoot", kHips, {{0.1, -1, 0}}},
                      {"RightFoot", kHips, {{-0.1, -1, 0}}}},
            .morphs = {{"smile", kArm}}};
}

Clip& add_clip(Scene& scene, const std::string& name, double duration) {
    return scene.clips.emplace_back(Clip{name, scene.file, duration});
}

void add_moves(Clip& clip, uint32_t joint, int frames, const std::function<Vec3(double)>& curve) {
    Track& track = clip.tracks.emplace_back(Track{joint, Property::kTranslation});
    for (int i = 0; i <= frames; ++i)
        append_key(track, clip.duration * i / frames, {curve(clip.duration * i / frames)});
}

void add_turns(Clip& clip, uint32_t joint, int frames, const std::function<Quat(double)>& curve) {
    Track& track = clip.tracks.emplace_back(Track{joint, Property::kRotation});
    for (int i = 0; i <= frames; ++i)
        append_key(track, clip.duration * i / frames, {{}, curve(clip.duration * i / frames)});
}

Clip& add_clock_clip(Scene& scene, const std::string& name, double duration, double x, double metres) {
    Clip& clip = add_clip(scene, name, duration);
    add_moves(clip, kHand, 1, [&](double t) { return Vec3{x, t, 0}; });
    add_moves(clip, kHips, 1, [&](double t) { return Vec3{0, 1, metres * t / duration}; });
    clip.tracks.push_back({0, Property::kWeight, Interpolation::kLinear, {0}, {x}});
    return clip;
}

PuppetBake::PuppetBake(const Scene& scene, std::string recipe, bool lint, std::vector<BakedFile> libraries) {
    std::replace(recipe.begin(), recipe.end(), '\'', '"');
    const std::string file = "recipe.json";
    const std::optional<Value> json = parse_json(bytes_of("{" + recipe + "}"), file, diagnostics);
    Settings settings;
    Fields fields;
    describe_settings(fields, settings);
    if (!json || !fields.read(*json, {file, "", diagnostics})) return;
    settings.inputs = {{scene.file}};
    settings.play.libraries = std::move(libraries);
    std::optional<Prepared> prepared = prepare({{scene}}, settings, {.lint = lint}, diagnostics);
    if (prepared) bytes = bake(*prepared, settings, {.lint = lint}, diagnostics).value_or(Bytes{});
    rbk_open(bytes.data(), bytes.size(), RBK_OPEN_CHECKSUM, &asset_);
}

const rbk_asset* PuppetBake::asset() const {
    if (bytes.empty()) throw std::runtime_error(listed(diagnostics));
    return &asset_;
}

rbk_clip PuppetBake::clip(const char* name) const {
    rbk_clip found;
    if (rbk_clip_get(asset(), rbk_find(asset(), RBK_CLIP, name), &found) != RBK_OK) throw std::runtime_error(name);
    return found;
}

rbk_playback_info PuppetBake::info(const char* name) const {
    const rbk_clip found = clip(name);
    rbk_playback_info result{sizeof(result)};
    EXPECT_EQ(rbk_playback_describe(&found, &result), RBK_OK);
    return result;
}

std::vector<rbk_transform> PuppetBake::pose(const char* name, double seconds) const {
    const rbk_clip found = clip(name);
    std::vector<rbk_transform> local(rbk_count(asset(), RBK_JOINT));
    EXPECT_EQ(rbk_clip_sample(&found, seconds, local.data(), local.size()), RBK_OK);
    return local;
}

std::vector<Affine> PuppetBake::model(std::span<const rbk_transform> local) const {
    std::vector<Affine> result;
    for (uint32_t joint = 0; joint < local.size(); ++joint) {
        const uint32_t parent = rbk_joint_parent(asset(), joint);
        result.push_back((parent == RBK_NONE ? Affine{} : result[parent]) * to_affine(from_runtime(local[joint])));
    }
    return result;
}

void StepLog::run(double seconds, const std::function<rbk_status(rbk_step*)>& advance) {
    rbk_event buffer[256];
    rbk_step step{sizeof(step), 256, buffer};
    ASSERT_EQ(advance(&step), RBK_OK);
    EXPECT_EQ(step.events_missed, 0u);
    rbk_motion_append(&place, &step.motion);
    for (uint32_t i = 0; i < step.event_count; ++i) events.emplace_back(buffer[i]).after += now;
    now += seconds;
}

std::vector<double> StepLog::times_of(std::string_view name) const {
    std::vector<double> times;
    for (const rbk_event& event : events) {
        if (event.name == name) times.push_back(event.after);
    }
    return times;
}

testing::AssertionResult same_times(const std::vector<double>& found, const std::vector<double>& expected,
                                    double tolerance) {
    const auto close = [&](double a, double b) { return std::abs(a - b) <= tolerance; };
    if (std::equal(found.begin(), found.end(), expected.begin(), expected.end(), close))
        return testing::AssertionSuccess();
    return testing::AssertionFailure() << testing::PrintToString(found) << " is not "
                                       << testing::PrintToString(expected);
}

}  // namespace rigbake::test
