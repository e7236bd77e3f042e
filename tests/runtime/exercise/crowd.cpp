#include "rbk/crowd.h"

#include <algorithm>

#include "rbk/clip.h"
#include "tests/runtime/exercise/exercise.h"

namespace rigbake::test {

void exercise_crowd(const rbk_asset& asset) {
    rbk_crowd_info info{sizeof(info)};
    if (rbk_crowd_describe(&asset, &info) == RBK_OK) {
        touch(info.bytes, size_t{4} * info.component_size * info.width * info.height);
    }
    for (uint32_t index = 0; index <= std::min(rbk_count(&asset, RBK_CLIP), 8u); ++index) {
        rbk_crowd_clip clip{sizeof(clip)};
        rbk_crowd_clip_describe(&asset, index, &clip);
        rbk_crowd_instance instance;
        for (rbk_wrap wrap = 0; wrap <= RBK_WRAP_PING_PONG; ++wrap) {
            rbk_crowd_play(&asset, index, -1e300, 1e300, wrap, &instance);
        }
    }
    for (uint32_t index = 0; index < std::min(rbk_count(&asset, RBK_MESH), 8u); ++index) {
        rbk_mesh mesh;
        if (rbk_mesh_get(&asset, index, &mesh) != RBK_OK) continue;
        int32_t columns[RBK_MAX_PALETTE];
        for (uint32_t level = 0; level < 4; ++level) {
            for (uint32_t draw = 0; draw < 8; ++draw) rbk_crowd_columns(&mesh, level, draw, columns);
        }
    }
}

}  // namespace rigbake::test
