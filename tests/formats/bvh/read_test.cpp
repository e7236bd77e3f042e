#include "formats/bvh/read.h"

#include "bake/rig/sampling.h"
#include "formats/base/codes/bvh.h"
#include "formats/scene/check.h"
#include "tests/support/expect.h"
#include "tests/support/memory_files.h"
#include "tests/support/places.h"
#include "tests/support/random.h"

namespace rigbake::test {
namespace {

struct BvhResult {
    std::optional<Scene> scene;
    Diagnostics diagnostics;

    Vec3 position(uint32_t joint, double seconds) const {
        return model_pose(*scene, evaluate_clip(*scene, scene->clips.at(0), seconds).joints).at(joint).origin;
    }
};

BvhResult parsed(std::string_view text) {
    MemoryFiles files;
    BvhResult result;
    result.scene = read_bvh({"takes/Jump.bvh", bytes_of(text), files}, result.diagnostics);
    if (result.scene) check_scene(*result.scene, result.diagnostics);
    return result;
}

std::string case_text(const std::string& name) { return read_text(source_path("tests/data/cases/" + name + ".bvh")); }

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    EXPECT_NE(text.find(from), std::string::npos) << from;
    for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
        text.replace(at, from.size(), to);
    return text;
}

// One joint, whose End Site is at (1, 0, 0).
std::string lever(const std::string& channels, const std::string& motion) {
    return "HIERARCHY\nROOT Lever\n{\nOFFSET 5 6 7\nCHANNELS " + channels +
           "\nEnd Site\n{\nOFFSET 1 0 0\n}\n}\nMOTION\n" + motion;
}

BvhResult posed(const std::string& channels, const std::string& row) {
    return parsed(lever(channels, "Frames: 1\nFrame Time: 0.1\n" + row));
}

void expect_same_as_clean(const BvhResult& found) {
    static const BvhResult kClean = parsed(case_text("bvh_clean"));
    ASSERT_TRUE(found.scene) << listed(found.diagnostics);
    ASSERT_EQ(found.scene->nodes.size(), 7u);
    EXPECT_DOUBLE_EQ(found.scene->clips.at(0).duration, 0.5);
    for (uint32_t joint = 0; joint < 7; ++joint) {
        for (const double seconds : {0.0, 0.25, 0.5}) {
            EXPECT_TRUE(near(found.position(joint, seconds), kClean.position(joint, seconds), 1e-5));
        }
    }
}

TEST(Bvh, KeepsJointsInOrderAndNamesTheClipAfterTheFile) {
    const BvhResult clean = parsed(case_text("bvh_clean"));
    ASSERT_TRUE(quiet(clean.diagnostics));
    std::string outline;
    for (const Node& node : clean.scene->nodes)
        outline += node.name + ":" + std::to_string(static_cast<int>(node.parent)) + " ";
    EXPECT_EQ(outline, "Hips:-1 Spine:0 Arm:1 Arm_end:2 Leg:0 Foot:4 Foot_end:5 ");
    EXPECT_EQ(clean.scene->clips[0].name, "Jump");
    EXPECT_EQ(clean.scene->clips[0].frame_rate, 30);
    EXPECT_FALSE(clean.scene->metres_per_unit);
    EXPECT_TRUE(near(clean.position(0, 0.5), {0, 0.9, 0.6}, 1e-12));
}

TEST(Bvh, RotationsComposeInTheOrderListed) {
    EXPECT_TRUE(near(posed("2 Zrotation Yrotation", "90 90").position(1, 0), {5, 6, 6}, 1e-12));
    EXPECT_TRUE(near(posed("2 Yrotation Zrotation", "90 90").position(1, 0), {5, 7, 7}, 1e-12));
    EXPECT_TRUE(near(posed("3 Zrotation Xrotation Zrotation", "90 90 90").position(1, 0), {5, 6, 8}, 1e-12));
    EXPECT_TRUE(near(posed("1 Zrotation", "3600000090").position(1, 0), {5, 7, 7}, 1e-12));
}

TEST(Bvh, PositionsAndScalesReplaceTheRestValueOnTheirAxis) {
    EXPECT_TRUE(near(posed("2 Zrotation Yposition", "90 2").position(0, 0), {5, 2, 7}, 0));
    EXPECT_TRUE(near(posed("1 Xscale", "3").position(1, 0), {8, 6, 7}, 0));
    const BvhResult everywhere = parsed(case_text("bvh_positions_everywhere"));
    EXPECT_NEAR(distance(everywhere.position(0, 0), everywhere.position(1, 0)), 0.2, 1e-4);
    EXPECT_NEAR(distance(everywhere.position(0, 0.5), everywhere.position(1, 0.5)), 0.2236, 1e-4);
}

TEST(Bvh, DialectsReadLikeTheCleanFile) {
    const std::string clean = case_text("bvh_clean");
    const size_t rows = clean.find('\n', clean.find("Frame Time")) + 1;
    std::string wide = "\xFF\xFE";
    for (const char c : clean) wide += {c, '\0'};
    const std::string dialects[] = {case_text("bvh_windows_text"),
                                    case_text("bvh_braces_on_same_line"),
                                    case_text("bvh_lower_case"),
                                    case_text("bvh_names_with_spaces"),
                                    wide,
                                    replaced(clean, "\n", "\r"),
                                    replaced(clean, "\n", " \n\n"),
                                    replaced(clean, "Frames: ", "Frames :"),
                                    replaced(clean, "Frame Time: ", "FrameTime:"),
                                    replaced(clean, "End Site", "EndSite"),
                                    replaced(clean, "End Site", "End Site tip"),
                                    replaced(clean, "Zrotation X", "Zrotation\nX"),
                                    "# exported today\n" + clean + "// the end\n",
                                    clean + "\x1A",
                                    clean.substr(0, rows) + replaced(clean.substr(rows), "\n", " "),
                                    clean.substr(0, rows) + replaced(clean.substr(rows), " ", "\n"),
                                    clean.substr(0, rows) + replaced(clean.substr(rows), " ", ", "),
                                    clean.substr(0, rows) + replaced(clean.substr(rows), " ", "\xC2\xA0")};
    for (const std::string& text : dialects) {
        SCOPED_TRACE(&text - dialects);
        const BvhResult found = parsed(text);
        EXPECT_TRUE(quiet(found.diagnostics));
        expect_same_as_clean(found);
    }
    const BvhResult commas = parsed(replaced(clean, ".", ","));
    EXPECT_TRUE(raised(commas.diagnostics, codes::kDecimalComma));
    expect_same_as_clean(commas);
}

TEST(Bvh, NamesAreKeptWhole) {
    for (const std::string name : {"Bip01 L Arm", "rig:Arm.001", "End Effector", "Arm{1}", "#2", "OFFSET", "Épaule"}) {
        const BvhResult found = parsed(replaced(case_text("bvh_clean"), "JOINT Arm", "JOINT " + name));
        ASSERT_TRUE(found.scene) << listed(found.diagnostics);
        EXPECT_EQ(found.scene->nodes[2].name, name);
    }
}

TEST(Bvh, SeveralRootsShareTheRows) {
    const BvhResult found = parsed(
        "HIERARCHY ROOT A { OFFSET 0 0 0 CHANNELS 1 Xposition } ROOT B { CHANNELS 1 Yposition OFFSET 0 0 1 }\n"
        "MOTION Frames: 1 Frame Time: 0\n3 4");
    ASSERT_TRUE(quiet(found.diagnostics));
    EXPECT_TRUE(near(found.position(0, 0), {3, 0, 0}, 0));
    EXPECT_TRUE(near(found.position(1, 0), {0, 4, 1}, 0));
}

TEST(Bvh, FrameTimeIsAStandardRateOnlyWhereItsDigitsAllow) {
    const std::pair<std::string, double> steps[] = {
        {".0083333", 1.0 / 120}, {"0.016683", 1.001 / 60}, {"0.033", 0.033},
        {"0.0333", 1.0 / 30},    {"0.033300", 1.0 / 30},   {"0.0334", 1.0 / 30},
        {"0.03351", 0.03351},    {"3.33e-2", 0.0333},      {"2.5", 2.5}};
    for (const auto& [written, step] : steps) {
        const BvhResult found = parsed(lever("1 Xrotation", "Frames: 2\nFrame Time: " + written + "\n0\n0\n"));
        EXPECT_NEAR(found.scene.value().clips.at(0).duration, step, 1e-15) << written;
    }
}

TEST(Bvh, AMiscountUsesTheRowsAndGivesBothCounts) {
    for (const auto& [name, declared] :
         {std::pair{"bvh_last_frame_missing", "17"}, std::pair{"bvh_one_frame_extra", "15"}}) {
        const BvhResult found = parsed(case_text(name));
        EXPECT_TRUE(raised(found.diagnostics, codes::kFrameCount, {declared, "16"}));
        expect_same_as_clean(found);
    }
}

TEST(Bvh, ASkeletonAloneHasNoClip) {
    const BvhResult empty = parsed(lever("1 Xrotation", "Frames: 0\nFrame Time: 0.1\n"));
    EXPECT_TRUE(quiet(empty.diagnostics));
    EXPECT_TRUE(empty.scene.value().clips.empty());
    const BvhResult bare = parsed(replaced(lever("1 Xrotation", ""), "MOTION", ""));
    EXPECT_TRUE(raised(bare.diagnostics, codes::kFrameCount, {"MOTION"}));
    EXPECT_EQ(bare.scene.value().nodes.size(), 2u);
}

TEST(Bvh, FaultsAreNamedWithTheirLine) {
    const BvhResult short_row = parsed(case_text("broken_short_row"));
    EXPECT_TRUE(raised(short_row.diagnostics, codes::kMalformed, {"17 values", "18 channels"}));
    EXPECT_EQ(short_row.diagnostics.all().at(0).where.line, 44u);
    EXPECT_TRUE(raised(parsed(case_text("broken_cut_off")).diagnostics, codes::kTruncated, {"16 frames", "5 whole"}));
    EXPECT_TRUE(raised(parsed(lever("1 Xrotation", "Frames: 9\nFrame Time: 1\n0\n")).diagnostics, codes::kTruncated));
    for (const char* word : {"nan", "-1.#IND00", "inf"}) {
        EXPECT_TRUE(
            raised(posed("1 Yrotation", word).diagnostics, codes::kNotFinite, {"Lever", "Y rotation", "frame 0"}));
    }
    EXPECT_TRUE(raised(posed("1 Yrotation", "1.2.3").diagnostics, codes::kMalformed, {"'1.2.3'"}));
    EXPECT_TRUE(raised(posed("2 Yrotation", "1").diagnostics, codes::kMalformed, {"2 channel names"}));
    EXPECT_TRUE(raised(posed("1 Wrotation", "1").diagnostics, codes::kMalformed, {"Wrotation"}));
    EXPECT_TRUE(raised(parsed(lever("1 Xrotation", "Frames: 2\nFrame Time: 0\n0\n0")).diagnostics, codes::kMalformed));
    EXPECT_TRUE(raised(parsed("HIERARCHY ROOT A { }").diagnostics, codes::kMalformed, {"OFFSET", "'A'"}));
}

TEST(Bvh, LimitsAreRefusedBeforeMemoryIsSpent) {
    std::string deep = "HIERARCHY\n";
    for (int i = 0; i < 65'536; ++i) deep += "JOINT a { OFFSET 0 0 0\n";
    EXPECT_TRUE(raised(parsed(deep).diagnostics, codes::kOverLimit, {"65535"}));
    EXPECT_TRUE(raised(parsed(lever("1 Xrotation", "Frames: 1e12\nFrame Time: 1\n0")).diagnostics, codes::kOverLimit));
    EXPECT_TRUE(raised(parsed("HIERARCHY ROOT " + std::string(1025, 'a')).diagnostics, codes::kOverLimit, {"name"}));
}

TEST(Bvh, NoTruncationIsSilentAndNoDamageCrashes) {
    const std::string clean = case_text("bvh_clean");
    for (size_t size = 0; size <= clean.rfind(' '); ++size) {
        EXPECT_FALSE(quiet(parsed(std::string_view(clean).substr(0, size)).diagnostics)) << size;
    }
    Random random(1);
    const Bytes bytes(clean.begin(), clean.end());
    for (int i = 0; i < 1000; ++i) {
        const BvhResult found = parsed(as_text(random.damaged(bytes)));
        EXPECT_TRUE(found.scene || found.diagnostics.failed()) << i;
    }
}

}  // namespace
}  // namespace rigbake::test
