// Lets the sample character collapse in mid-stride, as a game would at 60 frames a second.
//   rigbake bake samples/character.glb --ragdoll -o ragdoll.rbk && embed_bullet ragdoll.rbk
#include <cstdio>
#include <fstream>
#include <iterator>
#include <vector>

#include "rbk.h"
#include "rbk/bullet.hpp"

int main(int argc, char** argv) {
    std::ifstream file(argc > 1 ? argv[1] : "ragdoll.rbk", std::ios::binary);
    const std::vector<char> bytes{std::istreambuf_iterator<char>(file), {}};
    rbk_asset asset;
    rbk_clip run;
    std::optional<rbk::bullet::World> world;
    if (rbk_open(bytes.data(), bytes.size(), 0, &asset) == RBK_OK) world = rbk::bullet::World::create(asset);
    const std::optional<rbk::bullet::Instance> ragdoll = world ? world->add(asset) : std::nullopt;
    if (!world || !ragdoll || rbk_clip_get(&asset, rbk_find(&asset, RBK_CLIP, "run"), &run) != RBK_OK) {
        std::fprintf(stderr, "expected a baked file with a ragdoll and a clip called 'run'\n");
        return 1;
    }
    const uint32_t floor = world->add_floor(0);

    // Two poses a frame apart give each body its place and its speed.
    constexpr float kFrame = 1.0f / 60;
    const uint32_t joints = rbk_count(&asset, RBK_JOINT);
    std::vector<rbk_transform> pose(joints);
    std::vector<rbk_matrix> earlier(joints), model(joints);
    rbk_clip_sample(&run, 0.3 - kFrame, pose.data(), joints);
    rbk_local_to_model(&asset, pose.data(), earlier.data(), joints);
    rbk_clip_sample(&run, 0.3, pose.data(), joints);
    rbk_local_to_model(&asset, pose.data(), model.data(), joints);
    world->start_from_pose(*ragdoll, model.data(), earlier.data(), kFrame, joints);

    int thuds = 0;
    for (int frame = 0; frame < 300; ++frame) {
        for (uint32_t due = world->accumulate(kFrame); due > 0; --due) {
            world->step();
            for (const rbk::bullet::Event& event : world->events()) {
                thuds += event.type == rbk::bullet::EventType::kCollisionEnter && event.other == floor &&
                         event.relative_velocity.y < -1;
            }
        }
        world->read_pose(*ragdoll, pose.data(), model.data(), joints);  // `model` is now ready for skinning.
    }
    const rbk_matrix& hips = model[rbk_find(&asset, RBK_JOINT, "hips")];
    std::printf("after %d thuds the hips lie %.1f m above the floor\n", thuds, hips.rows[1][3]);
}
