// `export` and `diff`, as a user runs them.
#include "formats/base/codes/export.h"
#include "bake/compare/compare.h"
#include "formats/json/document.h"
#include "tests/support/expect.h"
#include "tests/support/places.h"
#include "tests/support/run.h"

#include <filesystem>

namespace rigbake::test {
namespace {

std::string export_case(const std::string& name) { return source_path("tests/data/cases/" + name); }

testing::AssertionResult succeeds(std::vector<std::string> arguments) {
    const Outcome outcome = run_rigbake(std::move(arguments));
    return outcome.exit_code == 0 ? testing::AssertionSuccess()
                                  : testing::AssertionFailure() << outcome.out << outcome.err;
}

Value glb_json(const std::string& path) {
    const Bytes bytes = read_file(path);
    ByteReader reader(ByteSpan(bytes).subspan(12));
    const auto size = reader.read<uint32_t>();
    return json_of(as_text(reader.take(size + 4).subspan(4)));
}

// The first item whose `key` is `text`; throws if there is none.
Value item_with(const Value& list, std::string_view key, std::string_view text) {
    for (const Value& item : list.items()) {
        if (item[key].text() == text) return item;
    }
    throw std::runtime_error("nothing has " + std::string(text));
}

// A root with a child 1 m along X. The root turns about Z to `degrees` at 0.5 s and back by 1 s.
std::string swing_bvh(const std::string& degrees, const std::string& child = "Hand") {
    return "HIERARCHY ROOT Arm { OFFSET 0 0 0 CHANNELS 1 Zrotation JOINT " + child +
           " { OFFSET 1 0 0 } }\nMOTION Frames: 3 Frame Time: 0.5\n0\n" + degrees + "\n0\n";
}

TEST(Export, SourcesConvertWithoutLoss) {
    const Scratch scratch;
    for (const std::string name :
         {"six_influences.gltf", "cubic_spline.gltf", "step_tracks.gltf", "sparse_morphs.gltf", "children_first.gltf",
          "negative_times.gltf", "one_key.gltf", "bvh_rate_59_94.bvh"}) {
        ASSERT_TRUE(succeeds({"export", export_case(name), "-o", scratch / "out.glb"})) << name;
        EXPECT_TRUE(succeeds(
            {"diff", export_case(name), scratch / "out.glb", "--tolerance", "0.001mm", "--mesh-tolerance", "0.001mm"}))
            << name;
    }
}

TEST(Export, BakedFilesComeBackWithinTheirBounds) {
    const Scratch scratch;
    for (const std::string name :
         {"step_tracks.gltf", "sparse_morphs.gltf", "big_rotation_steps.gltf", "keys_off_grid.gltf",
          "mirrored_and_stretched.gltf", "saved_in_pose_with_prop.gltf", "one_key.gltf"}) {
        ASSERT_TRUE(succeeds({"bake", export_case(name), "-o", scratch / "a.rbk"})) << name;
        ASSERT_TRUE(succeeds({"export", scratch / "a.rbk", "-o", scratch / "a.glb"})) << name;
        EXPECT_TRUE(succeeds({"diff", export_case(name), scratch / "a.rbk"})) << name;
        EXPECT_TRUE(succeeds({"diff", export_case(name), scratch / "a.glb"})) << name;
    }
}

// On a rig this tall, joints differ across a join between segments by less than a few roundings, and yet it counts.
TEST(Export, AHugeRigComesBackWithinItsBound) {
    const Scratch scratch;
    const std::string source = source_path("samples/character.glb"), baked = scratch / "a.rbk";
    ASSERT_TRUE(succeeds({"bake", source, "--scale", "50", "--error-at", "joints", "--no-meshes", "-o", baked}));
    EXPECT_TRUE(succeeds({"diff", source, baked, "--scale", "50", "--error-at", "joints", "--ignore", "lost"}));
}

TEST(Export, SplitDrawsKeepTheirJoints) {
    const Scratch scratch;
    const std::string source = source_path("samples/character.glb");
    ASSERT_TRUE(succeeds({"bake", source, "--no-clips", "--palette-size", "12", "-o", scratch / "a.rbk"}));
    ASSERT_TRUE(succeeds({"export", scratch / "a.rbk", "-o", scratch / "mesh.glb"}));
    ASSERT_TRUE(succeeds({"export", scratch / "mesh.glb", source, "-o", scratch / "posed.glb"}));
    const auto waving = [](const std::string& file) {
        const Value json =
            run_rigbake({"sample", file, "--clip", "wave", "--times", "1", "--vertices", "--json"}).json();
        std::vector<Vec3> points;
        for (const Value& p : json["vertices"].items().at(0).items())
            points.push_back({p[size_t{0}].number(), p[1].number(), p[2].number()});
        return points;
    };
    EXPECT_LT(cloud_distance(waving(source), waving(scratch / "posed.glb")), 2e-3);
}

TEST(Export, ARootThatItAddsIsNotedAndCanBeDenied) {
    const Scratch scratch;
    Value model = json_of(read_text(export_case("clean.gltf")));
    Value nodes = Value::array(), roots = Value::array();
    for (const Value& node : model["nodes"].items()) {
        roots.push(nodes.items().size());
        Value& loose = nodes.push(Value::object());
        for (const Member& member : node.members()) {
            if (member.key != "children") loose.set(member.key, member.value);
        }
    }
    model.set("nodes", nodes);
    model.set("scenes", Value::array({Value::object({{"nodes", roots}})}));
    const std::string input = scratch.write("loose.gltf", print_json(model)), output = scratch / "a.glb";

    EXPECT_EQ(run_rigbake({"export", input, "-o", output, "--deny", "not_exported"}).exit_code, 1);
    EXPECT_FALSE(std::filesystem::exists(output));
    EXPECT_TRUE(mentions(run_rigbake({"export", input, "-o", output}).err, {"note: skin", "is added above them"}));
    EXPECT_EQ(glb_json(output)["nodes"].items().size(), nodes.items().size() + 1);
}

TEST(Export, RootMotionIsPutBack) {
    const Scratch scratch;
    for (const std::string name : {"bvh_clean.bvh", "clean.gltf", "armature_centimetres.gltf"}) {
        ASSERT_TRUE(succeeds({"bake", export_case(name), "-o", scratch / "a.rbk", "--root-motion", "xz,yaw"}));
        ASSERT_TRUE(succeeds({"export", scratch / "a.rbk", "-o", scratch / "a.glb"}));
        EXPECT_TRUE(succeeds({"diff", export_case(name), scratch / "a.glb"})) << name;
    }
    const std::string source = export_case("bvh_clean.bvh");
    ASSERT_TRUE(succeeds({"bake", source, "-o", scratch / "still.rbk", "--in-place"}));
    const Value moved = run_rigbake({"diff", source, scratch / "still.rbk", "--json"}).json()["movements"];
    EXPECT_NEAR(item_with(moved, "object", "clip")["distance"].number(), 0.6, 1e-3);
}

TEST(Export, RealRigsSurviveBakeExportAndDiff) {
    const Scratch scratch;
    for (const auto& [name, scale, images] :
         {std::tuple{"Fox.glb", "0.01", 1u}, {"Knight.glb", "1", 1u}, {"human-female.glb", "1", 0u}}) {
        SCOPED_TRACE(name);
        const std::string source = corpus_path(std::string("corpus/gltf/") + name);
        if (source.empty()) GTEST_SKIP() << "no corpus";
        ASSERT_TRUE(succeeds({"bake", source, "--scale", scale, "-o", scratch / "a.rbk"}));
        ASSERT_TRUE(succeeds({"export", scratch / "a.rbk", "-o", scratch / "a.glb"}));
        ASSERT_TRUE(succeeds({"export", source, "--scale", scale, "-o", scratch / "metres.glb"}));
        EXPECT_TRUE(succeeds({"diff", scratch / "metres.glb", scratch / "a.glb"}));
        EXPECT_EQ(glb_json(scratch / "a.glb")["images"].items().size(), images);
    }
}

TEST(Export, PathsBecomeLinesAboutTheirOrigin) {
    const Scratch scratch;
    const std::string paths =
        scratch.write("arch.json", R"({"paths": [{"name": "arch", "segments": [[[0, 0, 0], [1, 2, 0], [2, 0, 0]]],
        "markers": [{"name": "top", "fraction": 0.5}]}]})");
    ASSERT_TRUE(succeeds({"export", paths, "-o", scratch / "a.glb"}));
    const Value json = glb_json(scratch / "a.glb");
    const Value lines = item_with(json["meshes"], "name", "arch")["primitives"].items().at(0);
    EXPECT_EQ(lines["mode"].number(), 1);
    const double origin = item_with(json["nodes"], "name", "arch")["translation"][1].number();
    const Value& positions = json["accessors"][static_cast<size_t>(lines["attributes"]["POSITION"].number())];
    EXPECT_NEAR(origin + positions["max"][1].number(), 1, 1e-3);
    EXPECT_NEAR(origin + item_with(json["nodes"], "name", "top")["translation"][1].number(), 1, 1e-4);
}

std::string crate_recipe(const std::string& crate) {
    return R"({"physics": {"layers": {"props": {}}, "materials": {"wood": {"friction": 0.3}},
        "bodies": {"floor": {"shape": "box", "size": [9, 1, 9], "position": [0, -0.5, 0]},
            "wedge": {"position": [3, 1, 0], "mass": 5, "points": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]},
            "goal": {"shape": "sphere", "radius": 0.5, "position": [-3, 1, 0], "trigger": true},
            "crate": {"shape": "box", "size": [1, 2, 3], "rotation": [0, 30, 0], "material": "wood", "layer": "props", )" +
           crate + R"(}},
        "constraints": {"hinge": {"type": "hinge", "body": "crate", "anchor": [0, 3, 0], "axis": [0, 0, 1], "limits": [-10, 40]}}}})";
}

TEST(Export, PhysicsCooksToTheSameBodiesAgain) {
    const Scratch scratch;
    const std::string recipe =
        scratch.write("level.json", crate_recipe(R"("position": [0, 2, 0], "mass": 12, "drag": 0.5)"));
    const Outcome exported = run_rigbake({"export", recipe, "-o", scratch / "a.glb"});
    ASSERT_EQ(exported.exit_code, 0) << exported.err;
    EXPECT_TRUE(mentions(exported.err, {codes::kNotExported.name, "drag"}));
    const Value found = run_rigbake({"diff", recipe, scratch / "a.glb", "--ignore", "joint", "--json"}).json();
    for (const char* name : {"crate", "wedge", "goal", "hinge"})
        EXPECT_LT(item_with(found["movements"], "name", name)["distance"].number(), 1e-5) << name;
    for (const Value& change : found["changes"].items()) {
        // A body of a recipe has no joint, and gains one as a node.
        if (change["change"].text() == "changed" && !change["detail"].text().starts_with("joint none")) {
            EXPECT_TRUE(mentions(change["detail"].text(), {"drag"})) << change["name"].text();
        }
    }
}

TEST(Export, PhysicsThatCameFromGltfGoesBackOnItsOwnNodes) {
    const Scratch scratch;
    const std::string recipe = scratch.write("level.json", R"({"physics": {
        "layers": {"default": {"ignores": ["default"]}, "props": {}}, "materials": {"default": {"friction": 0.25}},
        "bodies": {"floor": {"shape": "box", "size": [9, 1, 9]},
            "wheel": {"shape": "cylinder", "radius": 1, "height": 0.2, "position": [0, 3, 0], "rotation": [20, 0, 50],
                      "mass": 3, "lock": ["x", "y", "z"], "layer": "props"}}}})");
    ASSERT_TRUE(succeeds({"export", recipe, "-o", scratch / "a.glb"}));
    ASSERT_TRUE(succeeds({"export", scratch / "a.glb", "-o", scratch / "b.glb"}));
    EXPECT_TRUE(succeeds({"diff", scratch / "a.glb", scratch / "b.glb"}));
    const Value found = run_rigbake({"diff", recipe, scratch / "b.glb", "--ignore", "joint", "--json"}).json();
    for (const Value& change : found["changes"].items()) {
        // An infinite mass has no figure in glTF, so the wheel's is computed again.
        const std::string detail = change["detail"].text();
        EXPECT_TRUE(detail.starts_with("joint none") || detail.starts_with("mass")) << change["name"].text() << detail;
    }
}

TEST(Export, AHingeAboutYKeepsItsNodeAndItsLimits) {
    const Scratch scratch;
    const std::string door = scratch.write("door.gltf", R"({"asset": {"version": "2.0"}, "extensions": {
        "KHR_physics_rigid_bodies": {"physicsJoints": [{"limits": [{"linearAxes": [0, 1, 2], "min": 0, "max": 0},
            {"angularAxes": [0, 2], "min": 0, "max": 0}, {"angularAxes": [1], "min": -0.25, "max": 1}]}]}}, "nodes": [
        {"name": "door", "children": [1], "extensions": {"KHR_physics_rigid_bodies": {"motion": {"mass": 2}}}},
        {"name": "hinge", "extensions": {"KHR_physics_rigid_bodies": {"joint": {"connectedNode": 2, "joint": 0}}}},
        {"name": "post"}]})");
    ASSERT_TRUE(succeeds({"export", door, "-o", scratch / "a.glb"}));
    EXPECT_TRUE(succeeds({"diff", door, scratch / "a.glb", "--ignore", "joint"}));
}

TEST(Export, AMistakeLeavesEveryFileAsItWas) {
    const Scratch scratch;
    const std::string old = scratch.write("old.glb", "previous");
    EXPECT_EQ(run_rigbake({"export", export_case("broken_nan_key.gltf"), "-o", old}).exit_code, 1);
    EXPECT_EQ(run_rigbake({"export", old, "-o", old}).exit_code, 2);
    EXPECT_EQ(read_text(old), "previous");
    EXPECT_EQ(run_rigbake({"export", export_case("clean.gltf"), "-o", scratch / "a.fbx"}).exit_code, 2);
    EXPECT_EQ(run_rigbake({"export", export_case("clean.gltf")}).exit_code, 2);
}

TEST(Diff, GivesTheWorstMovementWithItsJointAndTime) {
    const Scratch scratch;
    const std::string a = scratch.write("a.bvh", swing_bvh("10")), b = scratch.write("b.bvh", swing_bvh("70"));
    const Outcome outcome = run_rigbake({"diff", a, b, "--json"});
    EXPECT_EQ(outcome.exit_code, 1);
    EXPECT_TRUE(mentions(outcome.err, {codes::kDiffers.name, "Hand", "0.500 s"}));
    // The chord of 60 degrees equals its radius, which reaches 3 cm past the joint.
    const Value clip = item_with(outcome.json()["movements"], "object", "clip");
    EXPECT_NEAR(clip["distance"].number(), 1.03, 1e-9);
    EXPECT_EQ(clip["time"].number(), 0.5);
    EXPECT_TRUE(succeeds({"diff", a, b, "--tolerance", "1.031m"}));
    EXPECT_EQ(run_rigbake({"diff", a, b, "--tolerance", "1.029m"}).exit_code, 1);
}

TEST(Diff, SeesVerticesThatMoveWhileJointsDoNot) {
    const std::string clean = export_case("clean.gltf"), morphed = export_case("sparse_morphs.gltf");
    const Scratch scratch;
    std::string text = read_text(morphed);
    const size_t weight = text.find("0.25", text.find("\"weights\"", text.find("\"meshes\"")));
    const std::string changed = scratch.write("a.gltf", text.replace(weight, 4, "1.25"));
    const Value moved = run_rigbake({"diff", morphed, changed, "--json"}).json()["movements"];
    EXPECT_NEAR(item_with(moved, "object", "rest_pose")["distance"].number(), 0.25, 1e-6);
    EXPECT_TRUE(item_with(moved, "object", "mesh")["over"].truth());
    EXPECT_TRUE(succeeds({"diff", morphed, changed, "--error-at", "joints", "--ignore", "mesh"}));
    EXPECT_TRUE(succeeds({"diff", clean, export_case("children_first.gltf")}));
}

// A triangle on two joints at the origin. Its corner at 1 m along X has `weight` on the joint that a clip lifts by 2 m,
// and a morph that no clip uses moves that corner by `bulge`.
std::string write_flap(const Scratch& scratch, const std::string& name, float weight, float bulge) {
    std::vector<float> numbers{0, 0, 0, 1, 0, 0, 0, 0, 1};
    numbers.insert(numbers.end(), {1, 0, 0, 0, 1 - weight, weight, 0, 0, 1, 0, 0, 0});
    numbers.insert(numbers.end(), {0, 0, 0, bulge, 0, 0, 0, 0, 0});
    numbers.insert(numbers.end(), {0, 1, 0, 0, 0, 0, 2, 0});
    std::string bytes(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(float));
    scratch.write(name + ".bin", bytes.append("\0\1\0\0\0\1\0\0\0\1\0\0", 12));
    return scratch.write(name + ".gltf", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 2]}],
        "nodes": [{"name": "base", "children": [1]}, {"name": "lifter"}, {"name": "flap", "mesh": 0, "skin": 0}],
        "skins": [{"joints": [0, 1]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "WEIGHTS_0": 1, "JOINTS_0": 5},
                                    "targets": [{"POSITION": 2}]}]}],
        "animations": [{"samplers": [{"input": 3, "output": 4}],
                        "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}]}],
        "bufferViews": [{"buffer": 0, "byteLength": 164}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                      {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 3, "type": "VEC4"},
                      {"bufferView": 0, "byteOffset": 84, "componentType": 5126, "count": 3, "type": "VEC3"},
                      {"bufferView": 0, "byteOffset": 120, "componentType": 5126, "count": 2, "type": "SCALAR"},
                      {"bufferView": 0, "byteOffset": 128, "componentType": 5126, "count": 2, "type": "VEC3"},
                      {"bufferView": 0, "byteOffset": 152, "componentType": 5121, "count": 3, "type": "VEC4"}],
        "buffers": [{"byteLength": 164, "uri": ")" +
                                             name + R"(.bin"}]})");
}

TEST(Diff, SeesRepaintedWeightsAndChangedMorphs) {
    const Scratch scratch;
    const std::string flap = write_flap(scratch, "flap", 0.75f, 0.25f);
    const auto moved = [&](const std::string& other) {
        const Outcome outcome = run_rigbake({"diff", flap, other, "--json"});
        EXPECT_EQ(outcome.exit_code, 1);
        EXPECT_TRUE(mentions(outcome.err, {"mesh 'flap', joint 'lifter'"}));
        EXPECT_TRUE(succeeds({"diff", flap, other, "--error-at", "joints"}));
        return item_with(outcome.json()["movements"], "object", "mesh")["distance"].number();
    };
    EXPECT_NEAR(moved(write_flap(scratch, "repainted", 0.875f, 0.25f)), 0.25, 1e-6);
    EXPECT_NEAR(moved(write_flap(scratch, "bulged", 0.75f, 0.375f)), 0.125, 1e-6);
}

TEST(Diff, ListsWhatWasAddedAndLost) {
    const Scratch scratch;
    const std::string a = scratch.write("a.bvh", swing_bvh("10")), b = scratch.write("b.bvh", swing_bvh("10", "Claw"));
    const Value changes = run_rigbake({"diff", a, b, "--json"}).json()["changes"];
    EXPECT_EQ(item_with(changes, "change", "lost")["name"].text(), "Hand");
    EXPECT_EQ(item_with(changes, "change", "added")["name"].text(), "Claw");
    EXPECT_EQ(run_rigbake({"diff", a, b, "--ignore", "added"}).exit_code, 1);
    EXPECT_TRUE(succeeds({"diff", a, b, "--ignore", "added", "--ignore", "lost"}));
    EXPECT_TRUE(mentions(run_rigbake({"diff", a, b, "--ignore", "joints"}).err, {"did you mean 'joint'"}));
    EXPECT_TRUE(mentions(run_rigbake({"diff", export_case("clean.gltf"), export_case("one_key.gltf")}).out,
                         {"clip 'wave'", "clip 'hold'"}));
}

TEST(Diff, FindsTheSameRagdollWhetherOrNotItsClipsAreWritten) {
    const Scratch scratch;
    const std::string arm = scratch.write("a.bvh", swing_bvh("70"));
    ASSERT_TRUE(succeeds({"bake", arm, "--scale", "1m", "--ragdoll", "-o", scratch / "with.rbk"}));
    ASSERT_TRUE(succeeds({"bake", arm, "--scale", "1m", "--ragdoll", "--no-clips", "-o", scratch / "without.rbk"}));
    EXPECT_TRUE(succeeds({"diff", scratch / "with.rbk", scratch / "without.rbk", "--ignore", "clip"}));
}

TEST(Diff, CoversPathsAndPhysics) {
    const Scratch scratch;
    const auto line = [&](const std::string& file, const std::string& end) {
        return scratch.write(file, R"({"paths": [{"name": "rail", "segments": [[[0, 0, 0], [)" + end + ", 0, 0]]]}]}");
    };
    const Value rail =
        item_with(run_rigbake({"diff", line("a.json", "4"), line("b.json", "4.25"), "--json"}).json()["movements"],
                  "name", "rail");
    EXPECT_NEAR(rail["distance"].number(), 0.25, 1e-5);
    EXPECT_NEAR(rail["along"].number(), 4, 1e-5);

    const std::string before = scratch.write("c.json", crate_recipe(R"("position": [0, 2, 0], "mass": 12)"));
    const std::string after = scratch.write("d.json", crate_recipe(R"("position": [0, 2.125, 0], "mass": 13)"));
    const Value found = run_rigbake({"diff", before, after, "--json"}).json();
    EXPECT_EQ(item_with(found["changes"], "name", "crate")["detail"].text(), "mass 12 became 13");
    EXPECT_NEAR(item_with(found["movements"], "name", "crate")["distance"].number(), 0.125, 1e-6);
    EXPECT_TRUE(succeeds({"diff", before, after, "--ignore", "physics"}));
}

}  // namespace
}  // namespace rigbake::test
