#include "rbk/scene.h"

#include <cmath>

#include "rbk/clip.h"
#include "rbk/mesh.h"
#include "tests/runtime/exercise/exercise.h"

namespace rigbake::test {

void exercise_scene(const rbk_asset& asset) {
    touch(rbk_copyright(&asset));
    for (uint32_t index = 0; index < 8; ++index) {
        for (const rbk_kind kind : {RBK_JOINT, RBK_MESH, RBK_CLIP, RBK_CAMERA, RBK_LIGHT, RBK_DOCUMENT})
            touch(rbk_extras(&asset, kind, index));
        rbk_camera camera{sizeof(camera)};
        if (rbk_camera_describe(&asset, index, &camera) == RBK_OK) touch(rbk_rest_pose(&asset) + camera.joint, 1);
        rbk_light light{sizeof(light)};
        if (rbk_light_describe(&asset, index, &light) == RBK_OK) touch(rbk_rest_pose(&asset) + light.joint, 1);
        rbk_curve_info curve{sizeof(curve)};
        if (rbk_curve_describe(&asset, index, &curve) != RBK_OK) continue;
        for (uint32_t clip = 0; clip < 4; ++clip) {
            const rbk_curve_key* keys = nullptr;
            uint32_t count = 0;
            if (rbk_curve_keys(&asset, index, clip, &keys, &count) == RBK_OK) touch(keys, count * sizeof(*keys));
            float value = 0;
            for (const double seconds : {-1.0, 0.0, 0.4, 1e300, double{NAN}})
                rbk_curve_sample(&asset, index, clip, seconds, &value);
        }
    }
}

}  // namespace rigbake::test
