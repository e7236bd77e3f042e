#include <fmt/format.h>

#include "formats/base/codes/input.h"
#include "tests/formats/fbx/writer.h"

namespace rigbake::test {
namespace {

TEST(FbxDrawn, VisibilityIsInheritedButShowIsNot) {
    FbxWriter file;
    const auto add = [&](const std::string& rows, int parent = 0) {
        const int node = file.model("node", rows, parent);
        file.mesh(node, "0,0,0,1,0,0,0,1,0", "0,1,-3");
        return node;
    };
    const int hidden = add(fbx_row("Visibility", "0"));
    add("", hidden);
    add(fbx_row("Visibility Inheritance", "0"), hidden);
    add("", add(fbx_row("Show", "0")));
    const int flash = add(fbx_row("Visibility", "0")), layered = add("");
    file.animate(file.take("fire", 0, 1), flash, "Visibility", "Visibility", {{0, 0}, {1, 1}});
    file.connect(layered, file.object("CollectionExclusive", "guides", "DisplayLayer", fbx_row("Show", "0")));
    std::vector<bool> found;
    for (const Mesh& mesh : read_every_form(file).scene.meshes) found.push_back(mesh.hidden);
    EXPECT_EQ(found, (std::vector{true, true, false, true, false, false, true}));
}

// The normal at the ridge of a roof, on the side that faces -X.
Vec3 ridge_normal(const std::string& mapping, const std::string& smoothing) {
    FbxWriter file;
    file.mesh(
        file.model("roof"), "0,0,0,0,0,1,1,1,1,1,1,0,2,0,0,2,0,1", "0,1,2,-4,3,2,5,-5",
        fbx_array("Edges", "0,2") + fmt::format("LayerElementSmoothing: 0 {{ MappingInformationType: \"{}\"\n{} }}",
                                                mapping, fbx_array("Smoothing", smoothing)));
    const Mesh mesh = read_every_form(file).scene.meshes.at(0);
    for (size_t corner = 0; corner < 3; ++corner) {
        if (mesh.positions[mesh.indices[corner]].y == 1) return widen(mesh.normals.at(mesh.indices[corner]));
    }
    return {};
}

TEST(FbxDrawn, SmoothingGroupsAndSoftEdgesGiveNormals) {
    const Vec3 up{0, 1, 0}, slope = normalised(Vec3{-1, 1, 0});
    EXPECT_TRUE(near(ridge_normal("ByPolygon", "3,6"), up, 1e-6));
    EXPECT_TRUE(near(ridge_normal("ByPolygon", "1,2"), slope, 1e-6));
    EXPECT_TRUE(near(ridge_normal("ByEdge", "0,1"), up, 1e-6));
    EXPECT_TRUE(near(ridge_normal("ByEdge", "1,0"), slope, 1e-6));
}

TEST(FbxDrawn, WhatNobodyReadsIsNamedUnlessItIsTheDefault) {
    FbxWriter file;
    file.model_template = fbx_row("Gloom", "3");
    const int node = file.model("a", fbx_row("Sparkle", "1") + fbx_row("Gloom", "3") + fbx_row("Lcl Scaling", "2,2,2"));
    file.mesh(node, "0,0,0,1,0,0,0,1,0", "0,1,-3", "LayerElementFur: 0 { Length: 1 }");
    file.object("Audio", "bark", "Clip", "");
    const Diagnostics said = read_every_form(file).diagnostics;
    EXPECT_TRUE(raised(said, codes::kUnsupportedFeature, {"Model properties are left out: 'Sparkle'"}));
    EXPECT_TRUE(raised(said, codes::kUnsupportedFeature, {"'LayerElementFur'"}));
    EXPECT_TRUE(raised(said, codes::kUnsupportedFeature, {"'Audio Clip'"}));
    EXPECT_TRUE(quiet(said));
}

}  // namespace
}  // namespace rigbake::test
