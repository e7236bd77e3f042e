#include "formats/base/codes/input.h"
#include "formats/base/codes/play.h"
#include "formats/rbk/convert.h"
#include "tests/bake/play/puppet.h"
#include "tests/support/random.h"

namespace rigbake::test {
namespace {

// Two whole groups of eight, and three left over.
constexpr uint32_t kBlendedJoints = 19;
using BlendedPose = std::vector<rbk_transform>;

Scene chain_of_joints() {
    Scene scene{.file = "chain", .metres_per_unit = 1};
    for (uint32_t i = 0; i < kBlendedJoints; ++i)
        scene.nodes.push_back({"j" + std::to_string(i), i == 0 ? kNone : i - 1, {{0, 0.1, 0}}});
    return scene;
}

// Joint i is turned by `angle` about an axis of its own, which every pose shares; odd joints have the other sign.
BlendedPose pose_turned_by(double angle, Random& random, bool flip = false) {
    Random axes(1);
    BlendedPose pose;
    for (uint32_t i = 0; i < kBlendedJoints; ++i) {
        const Quat turn = axis_angle(normalised(axes.point()), angle);
        pose.push_back(
            to_runtime(Transform{random.point(), flip && i % 2 ? -turn : turn, random.point() + Vec3{2, 2, 2}}));
    }
    return pose;
}

void expect_blended(const rbk_transform& found, const Transform& expected) {
    const Transform value = from_runtime(found);
    EXPECT_TRUE(near(value.translation, expected.translation, 2e-6));
    EXPECT_TRUE(near(value.scale, expected.scale, 2e-6));
    EXPECT_NEAR(dot(value.rotation, value.rotation), 1, 1e-6);
    EXPECT_LT(angle_between(normalised(value.rotation), normalised(expected.rotation)), 2e-6);
}

// A normalised sum of turns about one axis is the turn whose half angle is that of the summed phasors.
void expect_mean(const BlendedPose& found, uint32_t joint, const std::vector<const BlendedPose*>& poses,
                 const std::vector<double>& angles, const std::vector<double>& weights) {
    Transform mean{{}, {}, {}};
    double sines = 0, cosines = 0;
    for (size_t i = 0; i < poses.size(); ++i) {
        mean.translation += to_vec3((*poses[i])[joint].translation) * weights[i];
        mean.scale += to_vec3((*poses[i])[joint].scale) * weights[i];
        sines += weights[i] * std::sin(angles[i] / 2);
        cosines += weights[i] * std::cos(angles[i] / 2);
    }
    Random unused(0);
    mean.rotation = to_quat(pose_turned_by(2 * std::atan2(sines, cosines), unused)[joint].rotation);
    expect_blended(found[joint], mean);
}

TEST(PlayBlend, TwoPosesMeetTheClosedFormWithAndWithoutAMask) {
    const PuppetBake baked(chain_of_joints(), "'masks': {'m': {'j3': 0.5, 'j9': 1, 'j17': 0.25}}");
    const float* mask = rbk_mask_weights(baked.asset(), rbk_find(baked.asset(), RBK_MASK, "m"));
    ASSERT_NE(mask, nullptr);
    Random random(2);
    const BlendedPose from = pose_turned_by(0.3, random), to = pose_turned_by(2.1, random, true);
    BlendedPose plain(kBlendedJoints), in_first = from, in_second = to;
    ASSERT_EQ(rbk_blend(baked.asset(), from.data(), to.data(), 0.3f, nullptr, plain.data(), kBlendedJoints), RBK_OK);
    rbk_blend(baked.asset(), in_first.data(), to.data(), 0.8f, mask, in_first.data(), kBlendedJoints);
    rbk_blend(baked.asset(), from.data(), in_second.data(), 0.8f, mask, in_second.data(), kBlendedJoints);
    for (uint32_t joint = 0; joint < kBlendedJoints; ++joint) {
        const double share = 0.8 * (joint < 3 ? 0 : joint < 9 ? 0.5 : joint < 17 ? 1 : 0.25);
        expect_mean(plain, joint, {&from, &to}, {0.3, 2.1}, {0.7, 0.3});
        expect_mean(in_first, joint, {&from, &to}, {0.3, 2.1}, {1 - share, share});
        expect_mean(in_second, joint, {&from, &to}, {0.3, 2.1}, {1 - share, share});
    }
    EXPECT_EQ(rbk_blend(baked.asset(), from.data(), to.data(), 0, nullptr, plain.data(), 18), RBK_ERROR_CAPACITY);
}

TEST(PlayBlend, ManyPosesGiveTheirWeightedMean) {
    const PuppetBake baked(chain_of_joints(), "");
    Random random(3);
    const BlendedPose a = pose_turned_by(-0.4, random), b = pose_turned_by(0.9, random, true),
                      c = pose_turned_by(1.7, random);
    BlendedPose mean(kBlendedJoints);
    const rbk_transform* poses[] = {a.data(), c.data(), b.data(), c.data()};
    const auto blend = [&](std::array<float, 4> weights) {
        return rbk_blend_many(baked.asset(), poses, weights.data(), 4, mean.data(), kBlendedJoints);
    };
    ASSERT_EQ(blend({1, 0, 2, 5}), RBK_OK);
    for (uint32_t i = 0; i < kBlendedJoints; ++i)
        expect_mean(mean, i, {&a, &b, &c}, {-0.4, 0.9, 1.7}, {0.125, 0.25, 0.625});
    ASSERT_EQ(blend({0, 0, 3, 0}), RBK_OK);
    expect_blended(mean[5], from_runtime(b[5]));
    ASSERT_EQ(blend({0, 0, 0, 0}), RBK_OK);
    expect_blended(mean[5], {{0, 0.1, 0}});
    EXPECT_EQ(blend({1, -1, 1, 1}), RBK_ERROR_ARGUMENT);
    EXPECT_EQ(blend({1, NAN, 1, 1}), RBK_ERROR_ARGUMENT);
}

TEST(PlayBlend, ADifferenceAddsInTheJointsOwnAxes) {
    const PuppetBake baked(chain_of_joints(), "");
    const Quat start = axis_angle({0, 1, 0}, 1), elsewhere = axis_angle({0, 0, 1}, -2);
    const BlendedPose base(kBlendedJoints, to_runtime(Transform{{1, 0, 0}, start, {0, 1, 1}}));
    const BlendedPose under(kBlendedJoints, to_runtime(Transform{{0, 0, 3}, elsewhere}));
    BlendedPose change(kBlendedJoints, to_runtime(Transform{{1, 2, 0}, start * axis_angle({1, 0, 0}, 0.8), {1, 1, 2}}));
    ASSERT_EQ(rbk_blend_difference(baked.asset(), base.data(), change.data(), change.data(), kBlendedJoints), RBK_OK);
    BlendedPose sum(kBlendedJoints);
    for (const double weight : {0.0, 0.5, 1.0, -1.0}) {
        ASSERT_EQ(rbk_blend_add(baked.asset(), under.data(), change.data(), narrow(weight), nullptr, sum.data(),
                                kBlendedJoints),
                  RBK_OK);
        expect_blended(
            sum[18],
            {{0, 2 * weight, 3}, elsewhere * axis_angle({1, 0, 0}, 0.8 * weight), {1 + weight, 1, 1 + weight}});
    }
}

TEST(PlayAdditive, BasePlusAdditiveKeepsTheBound) {
    Scene scene = puppet();
    for (const double rate : {3.0, 5.0, 7.0}) {
        Clip& clip = add_clip(scene, rate == 3 ? "aim" : rate == 5 ? "recoil" : "breathe", 1);
        add_turns(clip, kHips, 30, [&](double t) {
            return axis_angle(normalised(Vec3{1, t, rate}), std::sin(rate * t));
        });
        add_turns(clip, kArm, 30, [&](double t) {
            return axis_angle(normalised(Vec3{rate, 1, -t}), 2 * std::cos(rate * t));
        });
        add_moves(clip, kArm, 30, [&](double t) { return Vec3{0.2, 0.4 + 0.1 * std::sin(rate * t), 0}; });
    }
    const PuppetBake baked(
        scene,
        "'per_clip': {'recoil': {'additive_base': 'aim', 'additive_time': 0.41}, 'breathe': {'additive': true}}");
    EXPECT_FALSE(baked.info("aim").additive);
    for (const size_t index : {1, 2}) {
        const char* name = scene.clips[index].name.c_str();
        EXPECT_TRUE(baked.info(name).additive);
        const rbk_clip clip = baked.clip(name);
        const BlendedPose under = index == 1
                                      ? baked.pose("aim", 0.41)
                                      : BlendedPose(rbk_rest_pose(baked.asset()), rbk_rest_pose(baked.asset()) + 6);
        BlendedPose base(6);
        ASSERT_EQ(rbk_clip_sample_base(&clip, base.data(), 6), RBK_OK);
        for (int i = 0; i <= 97; ++i) {
            BlendedPose pose = baked.pose(name, i / 97.0);
            rbk_blend_difference(baked.asset(), base.data(), pose.data(), pose.data(), 6);
            rbk_blend_add(baked.asset(), under.data(), pose.data(), 1, nullptr, pose.data(), 6);
            const auto truth = model_pose(scene, evaluate_clip(scene, scene.clips[index], i / 97.0).joints);
            const auto found = baked.model(pose);
            for (size_t joint = 0; joint < 6; ++joint)
                ASSERT_TRUE(near(found[joint].origin, truth[joint].origin, kPuppetSlack));
        }
    }
}

TEST(PlaySettings, NamesAndTimesThatAreNotThereAreErrors) {
    Scene scene = puppet();
    add_clock_clip(scene, "walk", 1, 0);
    const auto faults = [&](const char* recipe) { return PuppetBake(scene, recipe).diagnostics; };
    EXPECT_TRUE(raised(faults("'additive_base': 'wakl'"), codes::kUnknownName, {"wakl", "'walk'"}));
    EXPECT_TRUE(raised(faults("'additive_base': 'walk', 'additive_time': 2"), codes::kOutsideClip, {"2 s", "walk"}));
    EXPECT_TRUE(raised(faults("'events': {'hit': [0.5, 30]}"), codes::kOutsideClip, {"events.hit", "30 s"}));
    EXPECT_TRUE(raised(faults("'events': {'hit': -1}"), codes::kBadValue, {"events.hit"}));
    EXPECT_TRUE(raised(faults("'masks': {'m': {'amr': 1}}"), codes::kUnknownName, {"masks.m", "amr"}));
    EXPECT_TRUE(raised(faults("'masks': {'m': {'arm': 2}}"), codes::kBadValue, {"0 to 1"}));
    EXPECT_TRUE(raised(faults("'root_motion': 'xw'"), codes::kBadValue, {"yaw"}));
    EXPECT_TRUE(raised(faults("'root_motion': 'xz', 'root_joint': 'hipz'"), codes::kUnknownName, {"'hips'"}));
    EXPECT_TRUE(raised(faults("'foot_markers': true, 'feet': 'paw'"), codes::kUnknownName, {"paw"}));
}

TEST(PlaySettings, UnusedFeaturesCostNoChunk) {
    Scene scene = puppet();
    add_clock_clip(scene, "walk", 1, 0, 1);
    const PuppetBake plain(scene, ""), in_place(scene, "'in_place': true"), looped(scene, "'loop': true");
    const rbk_kind motion = RBK_KIND('M', 'O', 'T', 'N');
    EXPECT_EQ(rbk_count(plain.asset(), motion) + rbk_count(in_place.asset(), motion), 0u);
    EXPECT_EQ(rbk_count(looped.asset(), motion), 1u);
}

}  // namespace
}  // namespace rigbake::test
