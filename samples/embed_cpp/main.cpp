// Runs the sample character's tree for two seconds through the C++ wrapper, and skins the last pose.
//   rigbake bake samples/character.json -o character.rbk && embed_cpp character.rbk
#include <algorithm>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <vector>

#include "rbk.hpp"

namespace {

// The height of the highest vertex.
float skinned_height(const rbk::Asset& asset, const std::vector<rbk_matrix>& model, const std::vector<float>& morphs) {
    float height = 0;
    for (uint32_t index = 0; index < asset.count(RBK_MESH); ++index) {
        const rbk::Mesh mesh(asset, index);
        if (!mesh) continue;
        std::vector<rbk_matrix> palette(mesh.describe().palette_count);
        std::vector<rbk_vertex> vertices(mesh.describe().vertex_count);
        mesh.palette(model, palette);
        mesh.skin(palette, morphs, vertices);
        for (const rbk_vertex& vertex : vertices) height = std::max(height, vertex.position[1]);
    }
    return height;
}

}  // namespace

int main(int argc, char** argv) {
    std::ifstream file(argc > 1 ? argv[1] : "character.rbk", std::ios::binary);
    const std::vector<char> bytes((std::istreambuf_iterator<char>(file)), std::istreambuf_iterator<char>());
    const rbk::Asset asset(bytes.data(), bytes.size());
    const rbk::Tree tree = asset ? rbk::Tree(asset, "locomotion") : rbk::Tree();
    if (!tree) {
        std::fprintf(stderr, "cannot play the file: %s\n", rbk_status_text(asset ? tree.status() : asset.status()));
        return 1;
    }

    std::vector<char> memory(tree.player_size());
    rbk::Player player(tree, memory.data(), memory.size());
    player.set(tree.find(RBK_PARAMETER, "speed"), 0.8f);
    rbk_motion place = {};
    for (int frame = 0; frame < 120; ++frame) {
        rbk_step step = {sizeof(step)};
        player.advance(1.0 / 60, &step);
        rbk_motion_append(&place, &step.motion);
    }

    std::vector<rbk_transform> pose(asset.count(RBK_JOINT));
    std::vector<rbk_matrix> model(pose.size());
    std::vector<float> morphs(asset.count(RBK_MORPH));
    player.sample(pose, morphs);
    asset.local_to_model(pose, model);
    std::printf("walked %.2f m, and stands %.1f m tall\n", place.translation[2], skinned_height(asset, model, morphs));
}
