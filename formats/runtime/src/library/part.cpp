// Poses the meshes of one file by the skeleton of another.
#include "../matrix.h"
#include "pairing.h"

using namespace rbk::detail;

struct rbk_part {
    rbk_asset body, file;
    size_t joints, morphs;  ///< The body's for each of the file's, or RBK_NONE.
    size_t body_props, file_props, scratch;
    size_t size;
};

namespace {

rbk_part lay_out_part(const rbk_asset& body, const rbk_asset& file) {
    Shelves shelves{sizeof(rbk_part)};
    return {body,
            file,
            shelves.add(joint_count(file.private_)),
            shelves.add(morph_count(file.private_)),
            shelves.add(joint_count(body.private_)),
            shelves.add(joint_count(file.private_)),
            shelves.add(pairing_words(body)),
            shelves.total()};
}

}  // namespace

size_t rbk_part_size(const rbk_asset* body, const rbk_asset* file) { return lay_out_part(*body, *file).size; }

rbk_status rbk_part_create(const rbk_asset* body, const rbk_asset* file, void* memory, size_t size, rbk_part** part) {
    const rbk_part made = lay_out_part(*body, *file);
    if (const rbk_status status = check_memory(memory, size, made.size)) return status;
    const auto words = [memory](size_t place) { return shelf<uint32_t>(memory, place); };
    pair_names(*file, *body, RBK_JOINT, false, words(made.joints), words(made.scratch));
    pair_names(*file, *body, RBK_MORPH, true, words(made.morphs), words(made.scratch));
    mark_props(*body, words(made.body_props));
    mark_props(*file, words(made.file_props));
    bool follows = false;
    for (uint32_t joint = 0; joint < joint_count(file->private_); ++joint) {
        uint32_t& partner = words(made.joints)[joint];
        // A hat stays where its own file has it, whatever mesh of the body has the same name.
        if (partner != RBK_NONE && words(made.file_props)[joint] && words(made.body_props)[partner] &&
            rbk_joint_parent(file, joint) != RBK_NONE) {
            partner = RBK_NONE;
        }
        follows = follows || partner != RBK_NONE;
    }
    if (!follows) return RBK_ERROR_SKELETON;
    *(*part = static_cast<rbk_part*>(memory)) = made;
    return RBK_OK;
}

rbk_status rbk_part_to_model(const rbk_part* part, const rbk_matrix* body_model, uint32_t body_count,
                             const rbk_transform* own_pose, rbk_matrix* model, uint32_t capacity) {
    const uint32_t joints = joint_count(part->file.private_);
    if (body_count < joint_count(part->body.private_) || capacity < joints) return RBK_ERROR_CAPACITY;
    const auto* partners = shelf<uint32_t>(part, part->joints);
    if (!own_pose) own_pose = rbk_rest_pose(&part->file);
    for (uint32_t joint = 0; joint < joints; ++joint) {
        if (partners[joint] != RBK_NONE) {
            model[joint] = body_model[partners[joint]];
            continue;
        }
        const uint32_t parent = rbk_joint_parent(&part->file, joint);
        model[joint] = product(parent == RBK_NONE ? kIdentityMatrix : model[parent], matrix_of(own_pose[joint]));
    }
    return RBK_OK;
}

rbk_status rbk_part_morphs(const rbk_part* part, const float* body_weights, uint32_t body_count, float* weights,
                           uint32_t capacity) {
    const uint32_t morphs = morph_count(part->file.private_);
    if (body_count < morph_count(part->body.private_) || capacity < morphs) return RBK_ERROR_CAPACITY;
    const auto* partners = shelf<uint32_t>(part, part->morphs);
    for (uint32_t i = 0; i < morphs; ++i) {
        weights[i] = partners[i] == RBK_NONE ? rbk_rest_morphs(&part->file)[i] : body_weights[partners[i]];
    }
    return RBK_OK;
}
