#include "../../include/rbk/clip.h"
#include "../file.h"
#include "kernels.h"

using namespace rbk::detail;

rbk_status rbk_local_to_model(const rbk_asset* asset, const rbk_transform* pose, rbk_matrix* model, uint32_t capacity) {
    const rbk_private& file = asset->private_;
    if (capacity < joint_count(file)) return RBK_ERROR_CAPACITY;
    const auto* parents = packed<uint16_t>(file.skeleton, skeleton(file).parents);
    RBK_WIDE_KERNEL(file.backend, local_to_model)(pose, parents, joint_count(file), model);
    return RBK_OK;
}
