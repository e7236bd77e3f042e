#include <algorithm>

#include "formats/base/codes/input.h"
#include "formats/fbx/budget.h"
#include "formats/fbx/read.h"
#include "tests/formats/fbx/writer.h"
#include "tests/support/random.h"

namespace rigbake::test {
namespace {

std::vector<Bytes> sampler_forms() {
    const std::string text = fbx_sampler().text();
    return {Bytes(text.begin(), text.end()), fbx_binary(text, 7400, false), fbx_binary(text, 7700, true)};
}

Diagnostics said_of(const std::string& text) { return read_fbx_bytes(bytes_of(text)).diagnostics; }

std::string repeated_text(const std::string& part, size_t count) {
    std::string text;
    for (size_t i = 0; i < count; ++i) text += part;
    return text;
}

TEST(FbxDamage, EveryTruncationIsRefused) {
    for (const Bytes& whole : sampler_forms()) {
        ASSERT_EQ(read_fbx_bytes(whole).scene.clips.size(), 1u);
        for (size_t size = 0; size < whole.size(); ++size) {
            const Diagnostics said = read_fbx_bytes(Bytes(whole.begin(), whole.begin() + size)).diagnostics;
            ASSERT_TRUE(size > 60 ? said.has(codes::kTruncated) : said.failed()) << size << listed(said);
        }
    }
}

TEST(FbxDamage, ChangedBytesGiveASceneOrAnError) {
    Random random(11);
    for (const Bytes& whole : sampler_forms()) {
        for (int round = 0; round < 1500; ++round) {
            const Bytes bytes = random.damaged(whole);
            fbx::Budget budget(bytes.size());
            budget.samples.set_limit(2000);
            MemoryFiles files;
            Diagnostics said;
            const bool read = read_fbx_within(budget, {"a.fbx", bytes, files}, said).has_value();
            ASSERT_NE(read, said.failed());
        }
    }
}

TEST(FbxDamage, TextAsEditorsSaveItReadsTheSame) {
    const std::string text = fbx_sampler().text();
    std::string windows = "\xEF\xBB\xBF", wide = "\xFF\xFE";
    for (const char c : text) {
        windows += c == '\n' ? std::string("\r\n") : std::string(1, c);
        wide += {c, '\0'};
    }
    const Scene plain = read_fbx_bytes(bytes_of(text)).scene;
    for (const std::string& saved : {windows, wide}) {
        const Scene scene = read_fbx_bytes(bytes_of(saved)).scene;
        EXPECT_EQ(scene.clips.at(0).tracks.at(0).values, plain.clips.at(0).tracks.at(0).values);
    }
}

TEST(FbxDamage, ASyntaxErrorGivesItsLine) {
    const Diagnostics said = said_of("; FBX 7.4.0 project file\nObjects: {\n  Model 1\n}\n");
    ASSERT_TRUE(raised(said, codes::kMalformed));
    EXPECT_EQ(said.all()[0].where.line, 3u);
}

TEST(FbxDamage, Version6IsRefusedWithTheWayOut) {
    for (const Diagnostics& said : {said_of("; FBX 6.1.0 project file\n{"), said_of(FbxWriter{.version = 6100}.text()),
                                    read_fbx_bytes(fbx_binary(FbxWriter{}.text(), 6100, false)).diagnostics}) {
        EXPECT_TRUE(raised(said, codes::kUnsupportedFormat, {"FBX 6.1", "FBX Converter"}));
    }
}

TEST(FbxDamage, ABinaryFileSavedAsTextIsToldSo) {
    Bytes bytes = fbx_binary(FbxWriter{}.text(), 7400, false);
    std::replace(bytes.begin(), bytes.end(), uint8_t{0}, uint8_t{' '});
    EXPECT_TRUE(raised(read_fbx_bytes(bytes).diagnostics, codes::kMalformed, {"as text"}));
}

TEST(FbxLimits, DeepNestingIsRefused) {
    EXPECT_TRUE(raised(said_of(repeated_text("a:{", 100'000)), codes::kOverLimit, {"256 deep"}));
}

TEST(FbxLimits, TooManyNodesAreRefused) {
    EXPECT_TRUE(raised(said_of(FbxWriter{.objects = repeated_text("Model: 1\n", 65'536)}.text()), codes::kOverLimit,
                       {"65535 nodes"}));
}

TEST(FbxLimits, AnArrayIsJudgedBeforeItIsDecompressed) {
    Bytes bytes = fbx_binary(fbx_sampler().text(), 7400, true);
    const size_t count = as_text(bytes).find("Verticesd") + 9;
    bytes.at(count + 3) = 0x10;
    EXPECT_TRUE(raised(read_fbx_bytes(bytes).diagnostics, codes::kOverLimit, {"decompressed"}));
    bytes[count + 3] = 0;
    bytes[count] += 3;
    EXPECT_TRUE(raised(read_fbx_bytes(bytes).diagnostics, codes::kMalformed, {"Vertices", "damaged"}));
}

TEST(FbxLimits, ASmallFileCannotAskForEndlessAnimation) {
    const auto said = [](double stop, double period) {
        FbxWriter file{.settings = fbx_row("TimeMode", "12")};
        const int node = file.model("a");
        file.animate(file.take("t", 0, stop), node, "Lcl Translation", "X", {{0, 0}, {period, 1}},
                     "Post-Extrapolation: { Type: R\nRepetition: -1 }");
        return said_of(file.text());
    };
    EXPECT_TRUE(raised(said(1e6, 1), codes::kOverLimit, {"clip 't'", "86400"}));
    EXPECT_TRUE(raised(said(80'000, 1), codes::kOverLimit, {"animation samples"}));
    EXPECT_TRUE(raised(said(1, 9e-7), codes::kOverLimit, {"animation samples"})) << "each jump is two samples";
    EXPECT_TRUE(raised(said(10, 1e-9), codes::kOverLimit));
}

TEST(FbxLimits, AFileOfAFewMegabytesGetsNoMoreRoomThanATinyOne) {
    FbxWriter file{.settings = fbx_row("TimeMode", "12")};
    file.animate(file.take("t", 0, 3000), file.model("a"), "Lcl Translation", "X", {{0, 0}, {3000, 1}});
    const std::string padding = ";" + std::string(4'000'000, ' ') + "\n";
    EXPECT_TRUE(raised(said_of(file.text() + padding), codes::kOverLimit, {"2097152 animation samples"}));
}

TEST(FbxLimits, TakesAreCountedTogetherAndStillOnesCostNothing) {
    const auto said = [](double last_value) {
        FbxWriter file;
        const int node = file.model("a");
        for (int i = 0; i < 3; ++i) {
            file.animate(file.take("t", 0, 30'000), node, "Lcl Translation", "X", {{0, 0}, {1, last_value}});
        }
        return said_of(file.text());
    };
    EXPECT_TRUE(raised(said(1), codes::kOverLimit, {"animation samples"}));
    EXPECT_TRUE(quiet(said(0)));
}

TEST(FbxLimits, ManyInstancesOfALargeMeshAreRefusedBeforeTheyAreCopied) {
    FbxWriter file;
    const int mesh = file.mesh(file.model("a"), "0,0,0,1,0,0,0,1,0", repeated_text("0,1,-3,", 30'000) + "0,1,-3");
    for (int i = 0; i < 2000; ++i) file.connect(mesh, file.model("copy"));
    EXPECT_TRUE(raised(said_of(file.text()), codes::kOverLimit, {"meshes"}));
}

TEST(FbxLimits, EveryAllowanceIsEnforced) {
    const std::string text = fbx_sampler().text();
    using fbx::Budget;
    for (const auto allowance : {&Budget::records, &Budget::values, &Budget::array_bytes, &Budget::mesh_bytes,
                                 &Budget::samples, &Budget::steps}) {
        Budget budget(text.size());
        (budget.*allowance).set_limit(9);
        MemoryFiles files;
        Diagnostics said;
        EXPECT_FALSE(read_fbx_within(budget, {"a.fbx", bytes_of(text), files}, said));
        EXPECT_TRUE(raised(said, codes::kOverLimit, {"limit of 9 "}));
    }
}

}  // namespace
}  // namespace rigbake::test
