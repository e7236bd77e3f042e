// Two characters walk up a slope. They share one library of clips and its tree, plant their feet on the ground, and
// swap a hat and a cape half way.
//
//     rigbake bake samples/character.json --no-meshes -o moves.rbk
//     rigbake bake samples/character.glb --no-clips -o fox.rbk
//     rigbake bake samples/character.glb --no-clips --joint-names '*=guard:*' --prune-joints -o guard.rbk
//     rigbake bake samples/wardrobe/hat.gltf -o hat.rbk
//     rigbake bake samples/wardrobe/cape.gltf -o cape.rbk
//     wardrobe moves.rbk fox.rbk guard.rbk hat.rbk cape.rbk
#include <rbk.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

namespace {

constexpr int kFramesPerSecond = 60, kSeconds = 4;
// The ground rises 3 in 10 along Z, which is the way that the characters face.
constexpr float kSlope = 0.3f;

void check(rbk_status status, const char* what) {
    if (status == RBK_OK) return;
    std::fprintf(stderr, "wardrobe: %s: %s\n", what, rbk_status_text(status));
    std::exit(1);
}

struct File {
    explicit File(const char* path) : name(path) {
        std::ifstream stream(path, std::ios::binary);
        bytes.assign(std::istreambuf_iterator<char>(stream), {});
        check(stream ? rbk_open(bytes.data(), bytes.size(), 0, &asset) : RBK_ERROR_NOT_FOUND, path);
        joint_count = rbk_count(&asset, RBK_JOINT);
    }

    const char* name;
    std::vector<char> bytes;
    rbk_asset asset{};
    uint32_t joint_count = 0;
};

class Character {
public:
    Character(const File& body, const File& library)
        : body_(body),
          pose_(body.joint_count),
          model_(body.joint_count),
          binding_memory_(rbk_binding_size(&body.asset, &library.asset)) {
        rbk_binding* binding = nullptr;
        check(rbk_binding_create(&body.asset, &library.asset, binding_memory_.data(), binding_memory_.size(), &binding,
                                 nullptr),
              "binding the library");
        rbk_tree tree;
        check(rbk_binding_tree(binding, 0, &tree), "the library's tree");
        player_memory_.resize(rbk_player_size(&tree));
        check(rbk_player_create(&tree, player_memory_.data(), player_memory_.size(), &player_), "the player");
        check(rbk_player_set_parameter(player_, rbk_tree_find(&tree, RBK_PARAMETER, "speed"), 0.8f), "its speed");

        // The game knows the library's names, whatever each body calls its joints.
        const auto joint = [&](const std::string& name) {
            return rbk_binding_partner(binding, RBK_JOINT, rbk_find(&library.asset, RBK_JOINT, name.c_str()));
        };
        hips_ = joint("hips");
        for (const std::string side : {"_l", "_r"}) {
            rbk_foot foot{};
            foot.leg = {joint("thigh" + side), joint("shin" + side), joint("foot" + side)};
            foot.weight = 1;
            feet_.push_back(foot);
        }
    }

    void wear(const File& outfit) {
        outfit_ = &outfit;
        part_memory_.resize(rbk_part_size(&body_.asset, &outfit.asset));
        check(rbk_part_create(&body_.asset, &outfit.asset, part_memory_.data(), part_memory_.size(), &part_),
              outfit.name);
    }

    void advance(double seconds) {
        rbk_step step{sizeof(step)};
        check(rbk_player_advance(player_, seconds, &step), "advancing");
        rbk_motion_append(&place_, &step.motion);
        place_.translation[1] = kSlope * place_.translation[2];
        rbk_motion_matrix(&place_, &world_from_model_);
        const rbk_pose_buffers buffers{pose_.data(), nullptr, body_.joint_count, 0};
        check(rbk_player_sample(player_, &buffers), "sampling");
        lowest_posed_ = std::min(lowest_posed_, ankle_height());
        plant_feet();
        lowest_planted_ = std::min(lowest_planted_, ankle_height());
        check(rbk_local_to_model(&body_.asset, pose_.data(), model_.data(), body_.joint_count), "the matrices");
    }

    void report() const {
        std::printf("%s walked %.1f m in %s, whose top is %.1f m up; lowest ankle %.2f m, or %.2f m without planting\n",
                    body_.name, place_.translation[2], outfit_->name, outfit_top(), lowest_planted_, lowest_posed_);
    }

private:
    struct Point {
        float xyz[3];
    };

    Point ankle_in_world(const rbk_foot& foot) const {
        rbk_matrix matrix;
        check(rbk_joint_matrix(&body_.asset, pose_.data(), body_.joint_count, foot.leg.end, &matrix), "an ankle");
        rbk_matrix_multiply(&world_from_model_, &matrix, &matrix);
        return {{matrix.rows[0][3], matrix.rows[1][3], matrix.rows[2][3]}};
    }

    // Of the lower one, at right angles to the ground.
    float ankle_height() const {
        float lowest = HUGE_VALF;
        for (const rbk_foot& foot : feet_) {
            const Point ankle = ankle_in_world(foot);
            lowest = std::min(lowest, (ankle.xyz[1] - kSlope * ankle.xyz[2]) / std::hypot(1.0f, kSlope));
        }
        return lowest;
    }

    void plant_feet() {
        rbk_matrix model_from_world;
        check(rbk_matrix_invert(&world_from_model_, &model_from_world), "the character's place");
        for (rbk_foot& foot : feet_) {
            // A game would cast a ray down from the ankle here.
            const Point ankle = ankle_in_world(foot);
            const float hit[] = {ankle.xyz[0], kSlope * ankle.xyz[2], ankle.xyz[2]}, normal[] = {0, 1, -kSlope};
            rbk_matrix_point(&model_from_world, hit, foot.ground);
            rbk_matrix_vector(&model_from_world, normal, foot.normal);
        }
        const rbk_feet_job job{sizeof(job), hips_, feet_.data(), 2, 0.4f};
        check(rbk_ik_plant_feet(&body_.asset, &job, pose_.data(), body_.joint_count), "planting the feet");
    }

    // A game would hand the palettes to its renderer. This skins on the CPU, and finds the highest vertex.
    float outfit_top() const {
        std::vector<rbk_matrix> model(outfit_->joint_count);
        check(rbk_part_to_model(part_, model_.data(), body_.joint_count, nullptr, model.data(), outfit_->joint_count),
              "posing the outfit");
        float top = 0;
        rbk_mesh mesh;
        for (uint32_t index = 0; rbk_mesh_get(&outfit_->asset, index, &mesh) == RBK_OK; ++index) {
            rbk_mesh_info info{sizeof(info)};
            check(rbk_mesh_describe(&mesh, &info), "a mesh");
            std::vector<rbk_matrix> palette(info.palette_count);
            std::vector<rbk_vertex> vertices(info.vertex_count);
            const rbk_skin_job job{sizeof(job), 0, nullptr, 0, info.vertex_count, vertices.data()};
            check(rbk_mesh_palette(&mesh, 0, model.data(), outfit_->joint_count, palette.data(), info.palette_count),
                  "its palette");
            check(rbk_mesh_skin(&mesh, palette.data(), info.palette_count, &job), "skinning");
            for (const rbk_vertex& vertex : vertices) top = std::max(top, vertex.position[1]);
        }
        return top;
    }

    const File& body_;
    const File* outfit_ = nullptr;
    std::vector<rbk_transform> pose_;
    std::vector<rbk_matrix> model_;
    std::vector<char> binding_memory_, player_memory_, part_memory_;
    rbk_player* player_ = nullptr;
    rbk_part* part_ = nullptr;
    uint32_t hips_ = RBK_NONE;
    std::vector<rbk_foot> feet_;
    rbk_motion place_{};
    rbk_matrix world_from_model_{};
    float lowest_posed_ = HUGE_VALF, lowest_planted_ = HUGE_VALF;
};

}  // namespace

int main(int argc, char** argv) {
    if (argc != 6) {
        std::fprintf(stderr, "usage: wardrobe LIBRARY.rbk BODY.rbk BODY.rbk OUTFIT.rbk OUTFIT.rbk\n");
        return 2;
    }
    const File library(argv[1]), bodies[] = {File(argv[2]), File(argv[3])}, outfits[] = {File(argv[4]), File(argv[5])};
    Character characters[] = {{bodies[0], library}, {bodies[1], library}};
    for (int half = 0; half < 2; ++half) {
        for (int i = 0; i < 2; ++i) {
            characters[i].wear(outfits[(i + half) % 2]);
            for (int frame = 0; frame < kSeconds * kFramesPerSecond / 2; ++frame)
                characters[i].advance(1.0 / kFramesPerSecond);
            characters[i].report();
        }
    }
    return 0;
}
