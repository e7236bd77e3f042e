// `export --compact`, and the choices of an export from a baked asset.
#include <fmt/format.h>

#include <set>

#include "formats/base/trig.h"
#include "formats/import.h"
#include "formats/scene/evaluate.h"
#include "tests/support/expect.h"
#include "tests/support/memory_files.h"
#include "tests/support/places.h"
#include "tests/support/run.h"

namespace rigbake::test {
namespace {

using ExportWords = std::vector<std::string>;

class ExportedGlb : public testing::Test {
protected:
    static std::string sample(const std::string& name) { return source_path("samples/" + name); }
    static std::string hard_case(const std::string& name) { return source_path("tests/data/cases/" + name); }

    testing::AssertionResult runs(ExportWords words, const ExportWords& more = {}) {
        words.insert(words.end(), more.begin(), more.end());
        last = run_rigbake(std::move(words), folder.path());
        return last.exit_code == 0 ? testing::AssertionSuccess() : testing::AssertionFailure() << last.out << last.err;
    }
    Value json(const std::string& file) const {
        const Bytes bytes = read_file(folder / file);
        ByteReader reader(ByteSpan(bytes).subspan(12));
        const auto size = reader.read<uint32_t>();
        return json_of(as_text(reader.take(size + 4).subspan(4)));
    }
    static Scene scene_of(const std::string& path) {
        const Bytes bytes = read_file(path);
        MemoryFiles files;
        Diagnostics ignored;
        return import_file({path, bytes, files}, ignored).value().scene;
    }
    size_t size(const std::string& file) const { return read_file(folder / file).size(); }

    // A chain of five 40 cm bones that all sway, while the root walks a quarter of a circle from (3, 1, 0).
    std::string snake() const {
        std::string text = "HIERARCHY ROOT j0 { OFFSET 0 1 0 CHANNELS 3 Xposition Zposition Yrotation ";
        for (int joint = 1; joint < 6; ++joint)
            text += fmt::format("JOINT j{} {{ OFFSET 0 0.4 0 CHANNELS 2 Zrotation Xrotation ", joint);
        text += "} } } } } }\nMOTION Frames: 31 Frame Time: 0.0333333\n";
        for (int frame = 0; frame <= 30; ++frame) {
            text +=
                fmt::format("{} {} {}", 3 * trig::cos(frame * kPi / 60), 3 * trig::sin(frame * kPi / 60), -3 * frame);
            for (int channel = 1; channel <= 10; ++channel)
                text += fmt::format(" {}", 25 * trig::sin(0.07 * frame * channel));
            text += "\n";
        }
        return folder.write("snake.bvh", text);
    }

    Scratch folder;
    Outcome last;
};

TEST_F(ExportedGlb, CompactHoldsTheBoundsOnHardCases) {
    for (const std::string name :
         {"clean.gltf", "cubic_spline.gltf", "step_tracks.gltf", "sparse_morphs.gltf", "big_rotation_steps.gltf",
          "keys_off_grid.gltf", "mirrored_and_stretched.gltf", "saved_in_pose_with_prop.gltf", "one_key.gltf",
          "armature_centimetres.gltf", "quaternion_sign_flips.gltf", "bvh_positions_everywhere.bvh"}) {
        ASSERT_TRUE(runs({"export", hard_case(name), "--compact", "-o", "a.glb"})) << name;
        EXPECT_TRUE(runs({"diff", hard_case(name), "a.glb"})) << name;
    }
}

TEST_F(ExportedGlb, CompactSpendsTheToleranceThatItIsGiven) {
    const std::string source = snake();
    size_t bytes = SIZE_MAX;
    for (const double metres : {2e-6, 1e-4, 5e-3}) {
        const std::string tolerance = fmt::format("{}", metres);
        ASSERT_TRUE(
            runs({"export", source, "--compact", "--tolerance", tolerance, "--deny", "bound_raised", "-o", "a.glb"}));
        ASSERT_TRUE(runs({"diff", source, "a.glb", "--tolerance", tolerance, "--json"}));
        EXPECT_GT(last.json()["movements"][1]["distance"].number(), metres / 4);
        EXPECT_LT(size("a.glb"), bytes);
        bytes = size("a.glb");
    }
    ASSERT_TRUE(runs({"export", source, "--compact", "--tolerance", "1e-9", "-o", "a.glb"}));
    EXPECT_TRUE(mentions(last.err, {"[bound_raised]"}));
}

TEST_F(ExportedGlb, CompactIsSmallAndTheSameOnAnyThreads) {
    const ExportWords input{sample("character.glb"), "--only-clips", "wave", "--only-clips", "walk"};
    ASSERT_TRUE(runs({"export", "-o", "plain.glb"}, input));
    ASSERT_TRUE(runs({"export", "--compact", "-j1", "-o", "a.glb"}, input));
    ASSERT_TRUE(runs({"export", "--compact", "-j3", "-o", "b.glb"}, input));
    EXPECT_EQ(read_file(folder / "a.glb"), read_file(folder / "b.glb"));
    EXPECT_LT(2 * size("a.glb"), size("plain.glb"));
    EXPECT_EQ(json("a.glb")["extensionsRequired"], Value::array({"EXT_meshopt_compression", "KHR_mesh_quantization"}));
}

TEST_F(ExportedGlb, CompactKeepsNormalsWithinADegreeAndUvsWithinHalfATexel) {
    ASSERT_TRUE(runs({"export", sample("character.glb"), "--no-clips", "--compact", "-o", "a.glb"}));
    const Mesh was = scene_of(sample("character.glb")).meshes.at(0), now = scene_of(folder / "a.glb").meshes.at(0);
    ASSERT_EQ(was.uv_sets.size(), now.uv_sets.size());
    for (size_t vertex = 0; vertex < was.positions.size(); vertex += 7) {
        bool found = false;
        for (size_t other = 0; other < now.positions.size() && !found; ++other) {
            found = distance(widen(was.positions[vertex]), widen(now.positions[other])) <= 5e-4 &&
                    dot(normalised(widen(was.normals.at(vertex))), normalised(widen(now.normals.at(other)))) >=
                        trig::cos(radians(1));
            for (size_t i = 0; found && i < 2 * was.uv_sets.size(); ++i)
                found = std::abs(was.uv_sets[i / 2][vertex][i % 2] - now.uv_sets[i / 2][other][i % 2]) <= 0.5 / 1024;
        }
        EXPECT_TRUE(found) << vertex;
    }
}

TEST_F(ExportedGlb, CompactIsTheAssetAsItWouldBeBaked) {
    const std::string source = snake();
    for (const ExportWords& edits : {ExportWords{"--in-place"},
                                     {"--root-motion", "xz,yaw", "--close-loop"},
                                     {"--root-motion", "xz", "--root-centre"},
                                     {"--rate", "10"}}) {
        ASSERT_TRUE(runs({"bake", source, "--tolerance", "0.01mm", "-o", "a.rbk"}, edits));
        ASSERT_TRUE(runs({"export", source, "--compact", "-o", "a.glb"}, edits));
        EXPECT_TRUE(runs({"diff", "a.rbk", "a.glb", "--tolerance", "0.12mm"})) << edits.back();
    }
    ASSERT_TRUE(runs({"export", "a.rbk", "--compact", "--tolerance", "0.05mm", "-o", "a.glb"}));
    EXPECT_TRUE(runs({"diff", "a.rbk", "a.glb", "--tolerance", "0.05mm"}));
    ASSERT_TRUE(runs({"export", source, "--compact", "--crowd", "half", "-o", "a.glb"}));
    EXPECT_TRUE(mentions(last.err, {"--crowd has no effect on a compact glTF"}));
}

TEST_F(ExportedGlb, CompactLimitsInfluencesAsABakeDoes) {
    ASSERT_TRUE(runs({"export", hard_case("six_influences.gltf"), "--compact", "-o", "a.glb"}));
    EXPECT_EQ(scene_of(folder / "a.glb").meshes.at(0).influences_per_vertex, 4U);
    ASSERT_TRUE(runs({"bake", hard_case("six_influences.gltf"), "--mesh-tolerance", "0.01mm", "-o", "a.rbk"}));
    EXPECT_TRUE(runs({"diff", "a.rbk", "a.glb", "--tolerance", "0.2mm"}));
}

TEST_F(ExportedGlb, ViewsOfKeysAreNotMarkedForTheGpu) {
    for (const char* form : {"--quiet", "--compact"}) {
        ASSERT_TRUE(runs({"export", snake(), form, "-o", "a.glb"}));
        const Value views = json("a.glb")["bufferViews"];
        ASSERT_FALSE(views.items().empty());
        for (const Value& view : views.items())
            EXPECT_FALSE(view.contains("target") || view.contains("byteStride")) << form;
    }
}

TEST_F(ExportedGlb, AMotionJointCarriesTheTravel) {
    const std::string source = snake();
    for (const char* form : {"--as-baked", "--compact"}) {
        ASSERT_TRUE(
            runs({"export", source, form, "--root-motion", "xz,yaw", "--motion-joint", "travel", "-o", "a.glb"}));
        EXPECT_TRUE(runs({"diff", source, "a.glb", "--ignore", "added", "--tolerance", "0.11mm"})) << form;
        const Scene scene = scene_of(folder / "a.glb");
        ASSERT_EQ(scene.nodes.at(scene.nodes[0].parent).name, "travel");
        // Under it, the old root stays where it began.
        for (const Track& track : scene.clips.at(0).tracks) {
            if (track.target != 0 || track.property != Property::kTranslation) continue;
            const auto [x, y, z, unused] = evaluate_track(track, 1);
            EXPECT_TRUE(near({x, y, z}, {3, 1, 0}, 1e-4)) << form;
        }
    }
    EXPECT_FALSE(runs({"export", source, "--as-baked", "--motion-joint", "j0", "-o", "a.glb"}));
    EXPECT_TRUE(mentions(last.err, {"a joint 'j0' already"}));
    EXPECT_FALSE(runs({"export", source, "--motion-joint", "travel", "-o", "a.glb"}));
    EXPECT_EQ(last.exit_code, 2);
}

TEST_F(ExportedGlb, EventsBecomeExtras) {
    const Value expected = json_of(R"({"loop": true, "events": [{"name": "hiss", "time": 0.25}],
                                       "markers": [{"name": "left", "time": 0.5}]})");
    for (const char* form : {"--as-baked", "--compact"}) {
        ASSERT_TRUE(
            runs({"export", snake(), form, "--loop", "--events", "hiss=0.25", "--markers", "left=0.5", "-o", "a.glb"}));
        EXPECT_EQ(json("a.glb")["animations"][size_t{0}]["extras"], expected) << form;
    }
}

TEST_F(ExportedGlb, ALevelOfDetailCanBeChosen) {
    const ExportWords input{sample("character.glb"), "--no-clips", "--levels", "3cm"};
    ASSERT_TRUE(runs({"bake", "-o", "a.rbk"}, input));
    const auto corners_and_vertices = [&](const ExportWords& words, const ExportWords& more) {
        EXPECT_TRUE(runs(words, more));
        std::pair<size_t, size_t> sums;
        for (const Mesh& mesh : scene_of(folder / "a.glb").meshes)
            sums.first += mesh.indices.size(), sums.second += mesh.positions.size();
        return sums;
    };
    const auto full = corners_and_vertices({"export", "a.rbk", "-o", "a.glb"}, {});
    const auto coarse = corners_and_vertices({"export", "a.rbk", "--level", "1", "-o", "a.glb"}, {});
    EXPECT_LT(coarse.first, full.first * 3 / 4);
    EXPECT_LT(coarse.second, full.second);
    EXPECT_EQ(corners_and_vertices({"export", "--compact", "--level", "1", "-o", "a.glb"}, input).first, coarse.first);
    EXPECT_FALSE(runs({"export", "a.rbk", "--level", "2", "-o", "a.glb"}));
    EXPECT_TRUE(mentions(last.err, {"2 levels of detail"}));
}

TEST_F(ExportedGlb, EachClipHoldsAtRestWhatAnotherMoves) {
    const std::string head =
        "HIERARCHY ROOT Arm { OFFSET 0 0 0 CHANNELS 1 Zrotation JOINT Hand { OFFSET 1 0 0 CHANNELS 1 Zrotation } }\n"
        "MOTION Frames: 2 Frame Time: 1\n0 0\n";
    const ExportWords input{folder.write("lift.bvh", head + "40 0\n"), folder.write("flick.bvh", head + "0 40\n")};
    for (const char* form : {"--quiet", "--as-baked", "--compact"}) {
        ASSERT_TRUE(runs({"export", form, "-o", "a.glb"}, input));
        const Scene scene = scene_of(folder / "a.glb");
        ASSERT_EQ(scene.clips.size(), 2U);
        for (const Clip& clip : scene.clips) {
            std::set<uint32_t> turned;
            for (const Track& track : clip.tracks) {
                if (track.property == Property::kRotation) turned.insert(track.target);
            }
            EXPECT_EQ(turned, (std::set<uint32_t>{0, 1})) << form << " " << clip.name;
        }
    }
}

}  // namespace
}  // namespace rigbake::test
