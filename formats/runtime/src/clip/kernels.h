// The kernels behind rbk/clip.h.
#pragma once

#include "../dispatch.h"

namespace rbk::detail {

RBK_DECLARE_KERNEL(void local_to_model(const rbk_transform* pose, const uint16_t* parents, uint32_t count,
                                       rbk_matrix* model))

}  // namespace rbk::detail
