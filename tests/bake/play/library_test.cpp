#include "bake/motion/library.h"

#include "formats/base/codes/play.h"
#include "formats/rbk/convert.h"
#include "tests/bake/play/puppet.h"

namespace rigbake::test {
namespace {

// The puppet's moves. It has an ear and a frown that the wearer lacks.
Scene moves() {
    Scene scene = puppet();
    scene.nodes.push_back({"ear", kHips});
    scene.morphs.push_back({"frown", kArm});
    Clip& walk = add_clock_clip(scene, "walk", 1, 0.25, 2);
    add_turns(walk, kArm, 4, [](double t) { return axis_angle({0, 0, 1}, t); });
    add_turns(walk, 6, 4, [](double t) { return axis_angle({1, 0, 0}, t); });
    walk.tracks.push_back({1, Property::kWeight, Interpolation::kLinear, {0}, {1}});
    add_clock_clip(scene, "reach", 1, 0.75);
    return scene;
}

constexpr const char* kMovesRecipe = R"('masks': {'arm': {'arm': 1}}, 'per_clip': {
    'walk': {'loop': true, 'root_motion': 'xz', 'events': {'step': 0.5}}, 'reach': {'additive_base': 'walk'}},
    'trees': {'shared': {'states': {'still': {}}, 'layers': {'top': {'mask': 'arm', 'states': {'w': {'play': 'walk'}}}}}})";

// The same bones in another order, under another wrapper and namespace, with longer legs, a ring and a morph more.
enum WearerJoint : uint8_t { kWrapper, kWaist, kLeg, kUpperArm, kPalm, kRing };
Scene wearer() {
    return {.file = "wearer",
            .metres_per_unit = 1,
            .nodes = {{"Rig.001"},
                      {"rig:Hips", kWrapper, {{0, 1, 0}}},
                      {"rig:LeftFoot", kWaist, {{0.1, -1.5, 0}}},
                      {"rig:arm", kWaist, {{0.2, 0.4, 0}}},
                      {"rig:hand", kUpperArm, {{0.5, 0, 0}}},
                      {"ring", kPalm, {{0.1, 0, 0}}}},
            .morphs = {{"blink", kUpperArm, 0.5}, {"Face/Smile", kUpperArm}}};
}

struct WearerPose {
    rbk_transform joints[6]{};
    float morphs[2]{};
    rbk_pose_buffers buffers{joints, morphs, 6, 2};

    Vec3 offset(uint32_t joint) const { return to_vec3(joints[joint].translation); }
};

struct Dressed {
    explicit Dressed(const Scene& body = wearer(), const Scene& clips = moves(), const char* recipe = kMovesRecipe)
        : character(body, ""),
          library(clips, recipe),
          binding({"wearer", *character.asset()}, {"moves", *library.asset()}) {}

    rbk_clip clip(const char* name) const {
        rbk_clip found{};
        EXPECT_EQ(rbk_binding_clip(binding.get(), rbk_find(library.asset(), RBK_CLIP, name), &found), RBK_OK);
        return found;
    }

    PuppetBake character, library;
    LibraryBinding binding;
};

TEST(Library, BindsByNameAndLeavesTheRestAlone) {
    const Dressed dressed;
    ASSERT_TRUE(dressed.binding.get()) << dressed.binding.refusal;
    EXPECT_EQ(dressed.binding.info.joint_count, 4u);
    EXPECT_EQ(dressed.binding.info.skipped_tracks, 2u);
    EXPECT_TRUE(raised(dressed.binding.remarks, codes::kTracksSkipped, {"2 tracks", "'ear'", "'frown'"}));
    const rbk_clip walk = dressed.clip("walk");
    WearerPose pose;
    EXPECT_EQ(rbk_clip_sample(&walk, 0.5, pose.joints, 5), RBK_ERROR_CAPACITY);
    ASSERT_EQ(rbk_clip_sample(&walk, 0.5, pose.joints, 6), RBK_OK);
    ASSERT_EQ(rbk_clip_sample_morphs(&walk, 0.5, pose.morphs, 2), RBK_OK);
    const std::vector<Affine> model = dressed.character.model(pose.joints);
    EXPECT_TRUE(near(model[kPalm].origin, Vec3{0.2, 1.4, 0} + rotate(axis_angle({0, 0, 1}, 0.5), {0.25, 0.5, 0}),
                     kPuppetSlack));
    EXPECT_TRUE(near(pose.offset(kLeg), {0.1, -1.5, 0}, 1e-6));
    EXPECT_TRUE(near(pose.offset(kRing), {0.1, 0, 0}, 1e-6));
    EXPECT_EQ(pose.morphs[0], 0.5f);
    EXPECT_NEAR(pose.morphs[1], 0.25, 1e-3);
    for (uint32_t joint = 0; joint < 6; ++joint) {
        rbk_transform alone;
        ASSERT_EQ(rbk_clip_sample_joint(&walk, 0.5, joint, &alone), RBK_OK);
        EXPECT_EQ(from_runtime(alone), from_runtime(pose.joints[joint]));
    }
    rbk_clip refused;
    EXPECT_EQ(rbk_clip_bind(dressed.character.asset(), dressed.library.asset(), 0, &refused), RBK_ERROR_SKELETON);
}

TEST(Library, ABoneThatRestsInAnotherPoseTakesTheLibrarys) {
    Scene posed = moves();
    posed.nodes[kLeftFoot].rest.rotation = axis_angle({1, 0, 0}, 1);
    const Dressed dressed(wearer(), posed);
    const rbk_clip walk = dressed.clip("walk");
    rbk_transform leg;
    ASSERT_EQ(rbk_clip_sample_joint(&walk, 0, kLeg, &leg), RBK_OK);
    EXPECT_LT(angle_between(to_quat(leg.rotation), axis_angle({1, 0, 0}, 1)), 1e-6);
}

TEST(Library, RefusesBonesWhoseParentsDisagree) {
    const auto refused_joint = [](const std::function<void(Scene&)>& change) {
        Scene body = wearer();
        change(body);
        const Dressed dressed(body);
        Diagnostics found;
        const BakedFile library{"moves", *dressed.library.asset()};
        check_libraries({"wearer", *dressed.character.asset()}, {&library, 1}, found);
        EXPECT_TRUE(raised(found, codes::kCannotBind, {"first input"}));
        const char* name = rbk_name(dressed.character.asset(), RBK_JOINT, dressed.binding.info.refused_joint);
        return std::string(name ? name : "");
    };
    EXPECT_EQ(refused_joint([](Scene& body) { body.nodes[kPalm].parent = kWaist; }), "rig:hand");
    EXPECT_EQ(refused_joint([](Scene& body) { body.nodes[kUpperArm].name = "elbow"; }), "rig:hand");
    EXPECT_EQ(refused_joint([](Scene& body) { body.nodes[kWrapper].rest.scale = {2, 2, 2}; }), "rig:Hips");
    EXPECT_EQ(refused_joint([](Scene& body) {
                  body = {.metres_per_unit = 1, .nodes = {{"armature"}, {"door", 0}}};
              }),
              "");
}

TEST(Library, WarnsOfAnotherSizeAndOfOtherAxes) {
    Scene large = wearer(), turned = wearer();
    for (Node& node : large.nodes) node.rest.translation = node.rest.translation * 10;
    for (Node& node : turned.nodes) node.rest.translation = rotate(axis_angle({0, 0, 1}, 2), node.rest.translation);
    EXPECT_TRUE(raised(Dressed(large).binding.remarks, codes::kPoorBinding, {"0.1 times as long"}));
    EXPECT_TRUE(raised(Dressed(turned).binding.remarks, codes::kPoorBinding, {"other axes"}));
    EXPECT_TRUE(quiet(Dressed().binding.remarks));
}

TEST(Library, PlaysInAMixerWithRootMotionEventsMasksAndAdditives) {
    const Dressed dressed;
    const rbk_clip walk = dressed.clip("walk"), reach = dressed.clip("reach");
    Bytes memory(rbk_mixer_size(dressed.character.asset()));
    rbk_mixer* mixer = nullptr;
    ASSERT_EQ(rbk_mixer_create(dressed.character.asset(), memory.data(), memory.size(), &mixer), RBK_OK);
    ASSERT_EQ(rbk_mixer_play(mixer, &walk, RBK_WRAP_LOOP, 0, RBK_EASE_LINEAR), RBK_OK);
    StepLog log;
    log.run(1.75, [&](rbk_step* step) { return rbk_mixer_advance(mixer, 1.75, step); });
    EXPECT_TRUE(near(travel_of(log.place), {0, 0, 3.5}, 1e-6));
    EXPECT_TRUE(same_times(log.times_of("step"), {0.5, 1.5}));
    EXPECT_EQ(rbk_mixer_uses(mixer, dressed.library.asset()), 1u);
    rbk_playback_info info{sizeof(info)};
    rbk_playback_describe(&walk, &info);
    EXPECT_EQ(info.root_joint, kWaist);

    const float* mask = rbk_binding_mask(dressed.binding.get(), 0);
    EXPECT_EQ(std::vector(mask, mask + 6), (std::vector<float>{0, 0, 0, 1, 1, 1}));
    WearerPose pose;
    ASSERT_EQ(rbk_mixer_sample(mixer, &pose.buffers), RBK_OK);
    EXPECT_TRUE(near(pose.offset(kPalm), {0.25, 0.75, 0}, kPuppetSlack));
    ASSERT_EQ(rbk_mixer_play(mixer, &reach, RBK_WRAP_CLAMP, 0, RBK_EASE_LINEAR), RBK_OK);
    ASSERT_EQ(rbk_mixer_layer(mixer, 0.5f, mask, &pose.buffers), RBK_OK);
    EXPECT_TRUE(near(pose.offset(kPalm), {0.5, 0.75, 0}, 3 * kPuppetSlack));
    EXPECT_TRUE(near(pose.offset(kLeg), {0.1, -1.5, 0}, 1e-6));
}

TEST(Library, ItsOwnTreePlaysOnTheCharacter) {
    const Dressed dressed;
    rbk_tree tree;
    ASSERT_EQ(rbk_binding_tree(dressed.binding.get(), 0, &tree), RBK_OK);
    Bytes memory(rbk_player_size(&tree));
    rbk_player* player = nullptr;
    ASSERT_EQ(rbk_player_create(&tree, memory.data(), memory.size(), &player), RBK_OK);
    rbk_player_advance(player, 0.5, nullptr);
    WearerPose pose;
    ASSERT_EQ(rbk_player_sample(player, &pose.buffers), RBK_OK);
    EXPECT_TRUE(near(pose.offset(kPalm), {0.25, 0.5, 0}, kPuppetSlack));
    EXPECT_NEAR(pose.morphs[1], 0.25, 1e-3);
}

TEST(Library, ACharactersTreeNamesItsClips) {
    const Dressed dressed;
    Scene body = wearer();
    add_clip(body, "stand", 1);
    const PuppetBake baked(body,
                           R"('loop': true, 'trees': {'t': {'parameters': {'p': 0.5}, 'states': {'s': {'play': 'b'}},
        'blends': {'b': {'by': 'p', 'inputs': [{'play': 'stand', 'at': 0}, {'play': 'walk', 'at': 1}]}}}})",
                           false, {{"moves", *dressed.library.asset()}});
    rbk_tree tree;
    ASSERT_EQ(rbk_tree_get(baked.asset(), 0, &tree), RBK_OK);
    Bytes memory(rbk_player_size(&tree));
    rbk_player* player = nullptr;
    EXPECT_EQ(rbk_player_create(&tree, memory.data(), memory.size(), &player), RBK_ERROR_NOT_FOUND);
    const LibraryBinding other({"", *dressed.library.asset()}, {"", *dressed.library.asset()});
    const rbk_binding* bindings[] = {dressed.binding.get(), other.get()};
    EXPECT_EQ(rbk_player_create_bound(&tree, bindings + 1, 1, memory.data(), memory.size(), &player),
              RBK_ERROR_SKELETON);
    ASSERT_EQ(rbk_player_create_bound(&tree, bindings, 1, memory.data(), memory.size(), &player), RBK_OK);

    Bytes snapshot = memory;
    memory.assign(memory.size(), 0xFF);
    player = reinterpret_cast<rbk_player*>(snapshot.data());
    StepLog log;
    log.run(0.75, [&](rbk_step* step) { return rbk_player_advance(player, 0.75, step); });
    EXPECT_TRUE(near(travel_of(log.place), {0, 0, 0.75}, 1e-6));
    ASSERT_EQ(log.events.size(), 1u);
    EXPECT_STREQ(rbk_tree_name(&tree, RBK_CLIP, log.events[0].clip), "walk");
    EXPECT_EQ(rbk_tree_count(&tree, RBK_CLIP), 2u);
    WearerPose pose;
    ASSERT_EQ(rbk_player_sample(player, &pose.buffers), RBK_OK);
    EXPECT_TRUE(near(pose.offset(kPalm), {0.375, 0.375, 0}, kPuppetSlack));
}

TEST(Parts, FollowTheBodyAndHangTheirOwnJointsFromIt) {
    Scene scene = puppet();
    add_turns(add_clock_clip(scene, "wave", 1, 0.5), kArm, 2, [](double t) {
        return axis_angle({0, 0, 1}, t * kPi / 2);
    });
    const PuppetBake body(scene, "");
    const PuppetBake glove({.metres_per_unit = 1,
                            .nodes = {{"GloveRig"}, {"Hand", 0, {{9, 9, 9}}}, {"tassel", 1, {{0.25, 0, 0}}}},
                            .morphs = {{"a/smile", 1}, {"b/smile", 1}, {"torn", 1, 0.75}}},
                           "");
    Bytes memory(rbk_part_size(body.asset(), glove.asset()));
    rbk_part* part = nullptr;
    ASSERT_EQ(rbk_part_create(body.asset(), glove.asset(), memory.data(), memory.size(), &part), RBK_OK);
    rbk_matrix body_model[6], model[3];
    rbk_local_to_model(body.asset(), body.pose("wave", 1).data(), body_model, 6);
    EXPECT_EQ(rbk_part_to_model(part, body_model, 5, nullptr, model, 3), RBK_ERROR_CAPACITY);
    ASSERT_EQ(rbk_part_to_model(part, body_model, 6, nullptr, model, 3), RBK_OK);
    EXPECT_TRUE(near(from_runtime(model[2]).origin, {-0.8, 2.15, 0}, 3 * kPuppetSlack));
    std::vector<float> weights(3);
    const float smile = 0.5f;
    ASSERT_EQ(rbk_part_morphs(part, &smile, 1, weights.data(), 3), RBK_OK);
    EXPECT_EQ(weights, (std::vector{0.5f, 0.5f, 0.75f}));

    const PuppetBake stranger({.metres_per_unit = 1, .nodes = {{"door"}}}, "");
    EXPECT_EQ(rbk_part_create(body.asset(), stranger.asset(), memory.data(), memory.size(), &part), RBK_ERROR_SKELETON);
}

}  // namespace
}  // namespace rigbake::test
