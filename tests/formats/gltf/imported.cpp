#include "tests/formats/gltf/imported.h"

#include "bake/rig/sampling.h"
#include "formats/gltf/read.h"
#include "formats/scene/check.h"
#include "tests/support/places.h"

namespace rigbake::test {

const Scene& ImportedGltf::scene() const {
    if (!source || diagnostics.failed()) throw std::runtime_error(listed(diagnostics));
    return source->scene;
}

ImportedGltf import_gltf(ByteSpan bytes, MemoryFiles files) {
    ImportedGltf result;
    result.source = read_gltf({"test.gltf", bytes, files}, result.diagnostics);
    if (result.source) check_scene(result.source->scene, result.diagnostics);
    return result;
}

Bytes gltf_data(const std::string& relative) { return read_file(source_path("tests/data/" + relative)); }

ImportedGltf import_members(const std::string& members, ByteSpan data, MemoryFiles files) {
    std::string json = R"({"asset": {"version": "2.0"}, )" + members;
    if (!data.empty()) {
        const std::string size = std::to_string(data.size());
        files.files["data.bin"] = {data.begin(), data.end()};
        json += R"(, "buffers": [{"uri": "data.bin", "byteLength": )" + size + "}]";
        if (members.find("bufferViews") == std::string::npos)
            json += R"(, "bufferViews": [{"buffer": 0, "byteLength": )" + size + "}]";
    }
    return import_gltf(bytes_of(json + "}"), std::move(files));
}

std::vector<Vec3> vertices_at(const Scene& scene, double seconds) {
    const Pose pose = scene.clips.empty() ? rest_pose(scene) : evaluate_clip(scene, scene.clips[0], seconds);
    std::vector<Affine> model(scene.nodes.size());
    for (uint32_t node = 0; node < model.size(); ++node) {
        for (uint32_t above = node; above != kNone; above = scene.nodes[above].parent) {
            model[node] = to_affine(pose.joints[above]) * model[node];
        }
    }
    std::vector<Vec3> all;
    for (const Mesh& mesh : scene.meshes) {
        for (const Vec3 point : deform_mesh(scene, mesh, model, pose.weights)) all.push_back(point);
    }
    return all;
}

}  // namespace rigbake::test
