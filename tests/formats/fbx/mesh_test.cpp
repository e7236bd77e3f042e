#include <fmt/format.h>

#include "bake/rig/sampling.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/mesh.h"
#include "formats/base/codes/scene.h"
#include "formats/fbx/triangulate.h"
#include "tests/formats/fbx/writer.h"
#include "tests/support/random.h"

namespace rigbake::test {
namespace {

constexpr const char* kSquarePoints = "0,0,0, 1,0,0, 1,1,0, 0,1,0";
constexpr const char* kTwoTriangles = "0,1,-3, 0,2,-4";

std::string layer_element(const std::string& kind, const std::string& mapping, const std::string& arrays,
                          int number = 0) {
    return fmt::format(
        "LayerElement{}: {} {{\nName: \"set{}\"\nMappingInformationType: \"{}\"\n"
        "ReferenceInformationType: \"{}\"\n{}}}\n",
        kind, number, number, mapping, arrays.find("Index") == std::string::npos ? "Direct" : "IndexToDirect", arrays);
}

int attach(FbxWriter& file, int owner, const std::string& kind, const std::string& subtype,
           const std::string& records = "", const std::string& rows = "") {
    file.connect(file.object(kind, subtype, subtype, rows, records), owner);
    return file.last_id;
}

Vec3 posed_vertex(const Scene& scene, const Pose& pose, size_t vertex) {
    return deform_mesh(scene, scene.meshes.at(0), model_pose(scene, pose.joints), pose.weights).at(vertex);
}

// Triangles that keep the winding and sum to the area cover the polygon exactly.
void expect_covered(const std::vector<Vec3>& flat, double area, Quat turn) {
    std::vector<Vec3> corners = flat;
    for (Vec3& corner : corners) corner = rotate(turn, corner);
    fbx::Budget budget(0);
    std::vector<uint32_t> triangles;
    fbx::triangulate(corners, 0, budget.steps, triangles);
    ASSERT_EQ(triangles.size(), 3 * (flat.size() - 2));
    double sum = 0;
    for (size_t i = 0; i < triangles.size(); i += 3) {
        const double part =
            cross(flat[triangles[i + 1]] - flat[triangles[i]], flat[triangles[i + 2]] - flat[triangles[i]]).z / 2;
        EXPECT_GE(part, -1e-12);
        sum += std::abs(part);
    }
    EXPECT_NEAR(sum, area, 1e-9);
}

TEST(FbxMesh, ConcavePolygonsAreCoveredExactly) {
    Random random(7);
    for (uint32_t count = 4; count < 60; ++count) {
        std::vector<Vec3> star;
        const double step = 2 * kPi / count;
        for (uint32_t i = 0; i < count; ++i)
            star.push_back(Vec3{std::cos(i * step), std::sin(i * step)} * random.uniform(0.1, 1));
        double area = 0;
        for (uint32_t i = 0; i < count; ++i)
            area += length(star[i]) * length(star[(i + 1) % count]) * std::sin(step) / 2;
        expect_covered(star, area, random.rotation());
    }
    const std::vector<Vec3> frame{{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}};
    const std::vector<Vec3> comb{{0, 0}, {1, 0}, {2, 0}, {3, 0}, {3, 2}, {2, 2},
                                 {2, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 1}};
    for (int i = 0; i < 50; ++i) {
        expect_covered(frame, 8, i == 0 ? Quat{} : random.rotation());
        expect_covered(comb, 5, i == 0 ? Quat{} : random.rotation());
    }
}

TEST(FbxMesh, CornersWeldOnlyWhereEveryAttributeAgrees) {
    FbxWriter file;
    file.mesh(file.model("a"), kSquarePoints, kTwoTriangles,
              layer_element("UV", "ByVertice", fbx_array("UV", "0,0, 1,0, 1,1, 0,1"), 1) +
                  layer_element("UV", "ByPolygonVertex",
                                fbx_array("UV", "0,0.25, 1,1") + fbx_array("UVIndex", "0,0,0,0,1,-1")) +
                  layer_element("Normal", "ByPolygon", fbx_array("Normals", "0,0,2, 0,0,2")) +
                  layer_element("Tangent", "AllSame", fbx_array("Tangents", "1,0,0")) +
                  layer_element("Binormal", "AllSame", fbx_array("Binormals", "0,-1,0")) +
                  layer_element("Color", "AllSame", fbx_array("Colors", "1,0.5,0,0.5")));
    const auto [scene, diagnostics] = read_every_form(file);
    EXPECT_TRUE(quiet(diagnostics));
    const Mesh& mesh = scene.meshes.at(0);
    EXPECT_EQ(mesh.positions.size(), 5u);
    EXPECT_EQ(mesh.uv_sets.at(0).at(mesh.indices[2]), (std::array{0.0f, 0.75f}));
    EXPECT_EQ(mesh.uv_sets.at(0).at(mesh.indices[4]), (std::array{1.0f, 0.0f}));
    EXPECT_EQ(mesh.uv_sets.at(1).at(mesh.indices[1]), (std::array{1.0f, 1.0f}));
    EXPECT_EQ(mesh.normals.at(0), (Vec3f{0, 0, 1}));
    EXPECT_EQ(mesh.tangents.at(0), (std::array{1.0f, 0.0f, 0.0f, -1.0f}));
    EXPECT_NEAR(mesh.colours.at(0)[1], 0.21404, 1e-5);
    EXPECT_EQ(mesh.colours[0][3], 0.5f);
}

TEST(FbxMesh, InstancesHaveTheirOwnMaterialsAndGeometricTransforms) {
    FbxWriter file;
    const int a = file.model("a");
    const int b = file.model("b", fbx_row("GeometricTranslation", "0,0,5") + fbx_row("GeometricScaling", "-2,1,1"));
    file.model("child", "", b);
    file.connect(file.mesh(a, kSquarePoints, kTwoTriangles,
                           layer_element("Material", "ByPolygon", fbx_array("Materials", "1,0"))),
                 b);
    const int red = attach(file, a, "Material", "red"), blue = attach(file, a, "Material", "blue");
    file.connect(blue, b);
    file.connect(red, b);
    const Scene scene = read_every_form(file).scene;
    ASSERT_EQ(scene.meshes.size(), 4u);
    EXPECT_EQ(scene.materials.at(scene.meshes[1].material).name, "blue");
    const Mesh& mesh = scene.meshes[3];
    EXPECT_EQ(scene.materials.at(mesh.material).name, "red");
    EXPECT_EQ(mesh.positions, (std::vector<Vec3f>{{0, 0, 5}, {-2, 0, 5}, {-2, 1, 5}}));
    EXPECT_EQ(mesh.indices, (std::vector<uint32_t>{0, 2, 1}));
    EXPECT_EQ(scene.nodes[2].rest, Transform{});
}

TEST(FbxMesh, FaultsAndLossesAreReported) {
    const auto report = [](const char* points, const char* polygons, const std::string& records = "") {
        FbxWriter file;
        file.mesh(file.model("a"), points, polygons, records);
        return read_every_form(file).diagnostics;
    };
    EXPECT_TRUE(raised(report(kSquarePoints, "0,1,-9"), codes::kBadIndex, {"mesh 'a'", "vertex 8"}));
    EXPECT_TRUE(raised(report("0,0,0,1,-1.#IND,0,1,1,0", "0,1,-3"), codes::kNotFinite, {"vertex 1"}));
    EXPECT_TRUE(raised(report(kSquarePoints, "0,-2,0,1,-3"), codes::kUnsupportedFeature, {"1 polygon"}));
    EXPECT_TRUE(raised(report(kSquarePoints, kTwoTriangles, layer_element("UV", "ByVertice", fbx_array("UV", "0,0"))),
                       codes::kBadIndex, {"4 corners"}));
    const Diagnostics repaired =
        report(kSquarePoints, kTwoTriangles, layer_element("Normal", "AllSame", fbx_array("Normals", "nan,0,1")));
    EXPECT_TRUE(raised(repaired, codes::kNotFinite, {"Normals"}));
    EXPECT_FALSE(repaired.failed());
    FbxWriter file;
    attach(file, file.model("a"), "Geometry", "NurbsSurface");
    EXPECT_TRUE(raised(read_every_form(file).diagnostics, codes::kUnsupportedFeature, {"NurbsSurface"}));
}

TEST(FbxSkin, VerticesFollowTheirClustersWithWeightsAsAuthored) {
    FbxWriter file;
    const int body =
        file.model("body", fbx_row("Lcl Translation", "0,0,50") + fbx_row("GeometricTranslation", "0,1,0"));
    const int skin = attach(file, file.mesh(body, kSquarePoints, kTwoTriangles), "Deformer", "Skin",
                            "SkinningType: \"DualQuaternion\"");
    for (int i = 1; i <= 5; ++i) {
        const std::string records = fbx_array("Indexes", "1") + fbx_array("Weights", std::to_string(i)) +
                                    fbx_array("Transform", "0,1,0,0, -1,0,0,0, 0,0,1,0, 0,0,7,1");
        const int bone = file.model("bone", fbx_row("Lcl Translation", fmt::format("{},0,0", 3 * i)));
        file.connect(bone, attach(file, skin, "Deformer", "Cluster", records));
    }
    file.connect(body, attach(file, skin, "Deformer", "Cluster"));
    const auto [scene, diagnostics] = read_every_form(file);
    EXPECT_TRUE(raised(diagnostics, codes::kUnsupportedFeature, {"dual quaternion"}));
    ASSERT_EQ(scene.meshes.at(0).influences_per_vertex, 5u);
    EXPECT_EQ(scene.meshes[0].influences[9].weight, 5);
    // (1, 1, 0) is bound at (-1, 1, 7), and the bones' weighted mean is at x = 11.
    EXPECT_TRUE(near(posed_vertex(scene, rest_pose(scene), 1), {10, 1, 7}, 1e-9));
    EXPECT_TRUE(near(posed_vertex(scene, rest_pose(scene), 0), {0, 1, 50}, 1e-9));
}

TEST(FbxSkin, UnpaintedVerticesStayWithTheNodeOfEachInstance) {
    FbxWriter file;
    const int chest = file.model("chest", fbx_row("Lcl Translation", "0,0,50"));
    const int mesh = file.mesh(chest, kSquarePoints, kTwoTriangles);
    file.connect(mesh, file.model("twin", fbx_row("Lcl Translation", "9,0,0")));
    const int lid = file.model("lid");
    file.connect(lid, attach(file, attach(file, mesh, "Deformer", "Skin"), "Deformer", "Cluster",
                             fbx_array("Indexes", "1,2,3") + fbx_array("Weights", "0,1,1")));
    const int layer = file.take("open", 0, 1);
    file.animate(layer, lid, "Lcl Translation", "Y", {{0, 0}, {1, 5}});
    file.animate(layer, chest, "Lcl Translation", "X", {{0, 0}, {1, -3}});
    const auto [scene, diagnostics] = read_every_form(file);
    EXPECT_TRUE(raised(diagnostics, codes::kUnweightedVertex, {"mesh 'chest', vertex 0", "2 vertices"}));
    const Pose pose = evaluate_clip(scene, scene.clips.at(0), 1);
    EXPECT_TRUE(near(posed_vertex(scene, pose, 0), {-3, 0, 50}, 1e-9));
    EXPECT_TRUE(near(posed_vertex(scene, pose, 1), {-2, 0, 50}, 1e-9));
    EXPECT_TRUE(near(posed_vertex(scene, pose, 2), {1, 6, 50}, 1e-9));
    EXPECT_TRUE(
        near(deform_mesh(scene, scene.meshes.at(1), model_pose(scene, pose.joints), {}).at(1), {10, 0, 0}, 1e-9));
}

int add_shape_channel(FbxWriter& file, const std::string& full_weights, const std::vector<std::string>& offsets) {
    const int deformer =
        attach(file, file.mesh(file.model("a"), kSquarePoints, kTwoTriangles), "Deformer", "BlendShape");
    const int channel = file.object("Deformer", "smile", "BlendShapeChannel", fbx_row("DeformPercent", "25"),
                                    fbx_array("FullWeights", full_weights));
    file.connect(channel, deformer);
    for (const std::string& offset : offsets) {
        attach(file, channel, "Geometry", "Shape",
               fbx_array("Indexes", "3,0") + fbx_array("Vertices", "0,0,1," + offset));
    }
    return channel;
}

TEST(FbxShapes, InBetweensAreInterpolatedWithTheirNeighbours) {
    FbxWriter file;
    const int channel = add_shape_channel(file, "-50,50,100", {"0,0,8", "4,0,0", "0,2,0"});
    file.animate(file.take("t", 0, 1), channel, "DeformPercent", "DeformPercent", {{0, -100}, {1, 150}});
    const auto [scene, diagnostics] = read_every_form(file);
    EXPECT_TRUE(diagnostics.all().empty());
    EXPECT_EQ(scene.morphs.at(1).name, "smile@50");
    EXPECT_EQ(scene.morphs.at(2).name, "smile");
    EXPECT_TRUE(near(posed_vertex(scene, rest_pose(scene), 0), {2, 0, 0}, 1e-9));
    const std::pair<double, Vec3> expected[] = {
        {0, {0, 0, 16}}, {0.3, {0, 0, 4}}, {0.4, {}}, {0.7, {2, 1, 0}}, {1, {-4, 4, 0}}};
    for (const auto& [seconds, position] : expected) {
        EXPECT_TRUE(near(posed_vertex(scene, evaluate_clip(scene, scene.clips.at(0), seconds), 0), position, 1e-9))
            << seconds;
    }
}

TEST(FbxShapes, BlendersFullWeightsAreOneForEachVertex) {
    FbxWriter file;
    add_shape_channel(file, "100,50", {"8,0,0"});
    const Scene scene = read_every_form(file).scene;
    EXPECT_TRUE(near(posed_vertex(scene, rest_pose(scene), 0), {1, 0, 0}, 1e-9));
    EXPECT_TRUE(near(posed_vertex(scene, rest_pose(scene), 3), {0, 1, 0.25}, 1e-9));
}

TEST(FbxShapes, BlendersCopyOfAChannelsCurveIsNotReportedAsLeftOut) {
    FbxWriter file;
    const int mesh = file.mesh(file.model("a"), kSquarePoints, kTwoTriangles);
    const int channel = attach(file, attach(file, mesh, "Deformer", "BlendShape"), "Deformer", "BlendShapeChannel");
    attach(file, channel, "Geometry", "Shape", fbx_array("Indexes", "0") + fbx_array("Vertices", "0,0,4"));
    const int layer = file.take("t", 0, 1);
    file.animate(layer, channel, "DeformPercent", "DeformPercent", {{0, 0}, {1, 100}});
    file.animate(layer, mesh, "BlendShapeChannel", "BlendShapeChannel", {{0, 0}, {1, 100}});
    file.animate(layer, mesh, "gloss", "gloss", {{0, 0}, {1, 100}});
    EXPECT_TRUE(raised(read_every_form(file).diagnostics, codes::kUnsupportedFeature, {"the animation of 'gloss' is"}));
}

TEST(FbxShapes, OldFilesNestThemInTheGeometry) {
    FbxWriter file{.version = 7100};
    const int mesh = file.mesh(file.model("a"), kSquarePoints, kTwoTriangles,
                               "Shape: \"lift\" {" + fbx_array("Indexes", "0") + fbx_array("Vertices", "0,0,4") + "}");
    file.animate(file.take("t", 0, 1), mesh, "lift", "lift", {{0, 0}, {1, 100}});
    const Scene scene = read_every_form(file).scene;
    EXPECT_TRUE(near(posed_vertex(scene, evaluate_clip(scene, scene.clips.at(0), 0.5), 0), {0, 0, 2}, 1e-9));
}

int add_material(FbxWriter& file, const std::string& rows) {
    const int model = file.model("a");
    file.mesh(model, kSquarePoints, kTwoTriangles,
              layer_element("UV", "AllSame", fbx_array("UV", "0,0")) +
                  layer_element("UV", "AllSame", fbx_array("UV", "1,1"), 1));
    return attach(file, model, "Material", "", "", rows);
}

TEST(FbxMaterials, PhongAndPhysicalValuesAreRead) {
    FbxWriter file;
    add_material(file, fbx_row("DiffuseColor", "1,0.5,0") + fbx_row("DiffuseFactor", "0.5") +
                           fbx_row("ShininessExponent", "30") + fbx_row("TransparentColor", "1,1,1") +
                           fbx_row("TransparencyFactor", "0.25"));
    add_material(file, fbx_row("Maya|baseColor", "0,1,0") + fbx_row("Maya|metalness", "1") +
                           fbx_row("Maya|specularRoughness", "0.25"));
    const Scene scene = read_every_form(file).scene;
    const Material &phong = scene.materials.at(0), &physical = scene.materials.at(1);
    EXPECT_EQ(phong.base_colour, (std::array{0.5f, 0.25f, 0.0f, 0.75f}));
    EXPECT_EQ(phong.alpha_mode, AlphaMode::kBlend);
    EXPECT_EQ(std::pair(phong.metallic, phong.roughness), std::pair(0.0f, 0.5f));
    EXPECT_EQ(physical.base_colour, (std::array{0.0f, 1.0f, 0.0f, 1.0f}));
    EXPECT_EQ(std::pair(physical.metallic, physical.roughness), std::pair(1.0f, 0.25f));
}

TEST(FbxMaterials, TexturesAreEmbeddedFoundBesideTheFileOrReportedMissing) {
    FbxWriter file;
    const int material = add_material(file, "");
    const auto texture = [&](const char* property, const char* path, const std::string& rows = "") {
        file.connect(file.object("Texture", "t", "", rows, fmt::format("FileName: \"{}\"", path)), material, property);
        return file.last_id;
    };
    const std::string placed = fbx_row("UVSet", "\"set1\"") + fbx_row("WrapModeV", "1") + fbx_row("Scaling", "2,3,1") +
                               fbx_row("Translation", "0.5,0.25,0");
    attach(file, texture("DiffuseColor", "C:\\art\\skin.png", placed), "Video", "Clip",
           "Content: ,\n\"iVBO\",\n\"Rw==\"");
    texture("NormalMap", "C:\\art\\bumps.jpg");
    texture("EmissiveColor", "glow.tga");
    texture("SpecularColor", "shine.tga");
    MemoryFiles files;
    files.files["hero.fbm/bumps.jpg"] = {1, 2};
    const auto [scene, diagnostics] = read_every_form(file, files);
    const Texture& colour = scene.materials.at(0).base_colour_texture;
    EXPECT_EQ(as_text(scene.images.at(colour.image).bytes), "\x89PNG");
    EXPECT_EQ(scene.images[colour.image].mime_type, "image/png");
    EXPECT_EQ(colour.uv_set, 1u);
    EXPECT_EQ(colour.wrap_v, Wrap::kClamp);
    EXPECT_EQ(colour.offset, (std::array{0.5f, -2.25f}));
    EXPECT_EQ(scene.images.at(scene.materials[0].normal_texture.image).bytes, (Bytes{1, 2}));
    EXPECT_TRUE(raised(diagnostics, codes::kMissingFile, {"glow.tga"}));
    EXPECT_TRUE(raised(diagnostics, codes::kUnsupportedFeature, {"SpecularColor"}));
    EXPECT_EQ(diagnostics.all().size(), 2u);
}

}  // namespace
}  // namespace rigbake::test
