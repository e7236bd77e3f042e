#include "tests/bake/motion/walker.h"

#include <algorithm>

#include "bake/rig/sampling.h"
#include "bake/settings.h"
#include "formats/base/fields.h"
#include "formats/scene/edit.h"
#include "tests/support/run.h"

namespace rigbake::test {

Scene walker() {
    Scene scene{.file = "walker",
                .metres_per_unit = 1,
                .nodes = {{"armature"},
                          {"Hips", kWalkerRoot, {{0, 0.98, 0}}},
                          {"Spine", kPelvis, {{0, 0.2, 0}}},
                          {"Head", kSpine, {{0, 0.5, 0}}}},
                .morphs = {{"blink_l", kSkull}, {"blink_r", kSkull}}};
    for (const std::string side : {"Left", "Right"}) {
        const auto thigh = static_cast<uint32_t>(scene.nodes.size());
        scene.nodes.push_back({side + "UpLeg", kPelvis, {{side == "Left" ? 0.1 : -0.1, 0, 0}}});
        scene.nodes.push_back({side + "Leg", thigh, {{0, -0.45, 0}}});
        scene.nodes.push_back({side + "Foot", thigh + 1, {{0, -0.45, 0}}});
        scene.nodes.push_back({side + "ToeBase", thigh + 2, {{0, -0.06, 0.12}}});
    }
    return scene;
}

Clip& add_walk(Scene& scene, Gait gait) {
    constexpr double kHipsAboveAnkles = 0.8;
    Clip& clip = scene.clips.emplace_back(Clip{"walk", scene.file, gait.laps, 30});
    const Quat heading = axis_angle({0, 1, 0}, gait.heading);
    const auto add_track = [&](uint32_t joint, Property property, const std::function<Transform(double)>& curve) {
        Track& track = clip.tracks.emplace_back(Track{joint, property});
        for (int frame = 0; frame <= std::round(30 * gait.laps); ++frame)
            append_key(track, frame / 30.0, curve(frame / 30.0));
    };
    for (const Property property : {Property::kTranslation, Property::kRotation}) {
        add_track(kPelvis, property, [&](double t) {
            return Transform{rotate(heading, {0, gait.height + 0.08 + kHipsAboveAnkles, gait.travel * t}), heading};
        });
    }
    for (uint32_t joint = 0; joint < 6; ++joint) {
        add_track((joint < 3 ? kLeftThigh : kRightThigh) + joint % 3, Property::kRotation, [&](double t) {
            const double since = std::fmod(t + (joint < 3 ? 0 : 0.5), 1), swing = std::max(0.0, since - 0.6) / 0.4;
            const double ahead = 0.3 - since + swing, down = kHipsAboveAnkles - 0.12 * std::sin(kPi * swing);
            const double lean = std::atan2(-ahead, down), bend = std::acos(std::hypot(ahead, down) / 0.9);
            return Transform{{}, axis_angle({1, 0, 0}, std::array{lean - bend, 2 * bend, -lean - bend}[joint % 3])};
        });
    }
    return clip;
}

Edited::Edited(const Scene& scene, std::string recipe, bool lint) {
    std::replace(recipe.begin(), recipe.end(), '\'', '"');
    const std::string file = "recipe.json";
    Settings settings;
    Fields fields;
    describe_settings(fields, settings);
    if (!fields.read(json_of("{" + recipe + "}"), {file, "", diagnostics})) return;
    settings.inputs = {{scene.file}};
    prepared = prepare({{scene}}, settings, {.lint = lint}, diagnostics);
    if (!prepared) return;
    // Baking takes the root motion out of the rig's clips.
    Prepared baked = *prepared;
    bake(baked, settings, {.lint = lint}, diagnostics);
    prepared->asset = baked.asset;
}

const Prepared& Edited::get() const {
    if (!prepared) throw std::runtime_error(listed(diagnostics));
    return *prepared;
}

Affine Edited::at(uint32_t joint, double seconds) const { return joint_at(get().rig, joint, seconds); }

Affine joint_at(const Scene& scene, uint32_t joint, double seconds) {
    return JointCurves(scene, scene.clips.at(0)).model(joint, seconds);
}

}  // namespace rigbake::test
