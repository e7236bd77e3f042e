#include "rbk/path.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "tests/runtime/exercise/exercise.h"

namespace rigbake::test {
namespace {

void exercise_path_lookups(const rbk_path& path, const rbk_path_info& info) {
    const double values[] = {0, 0.4, 1, info.length / 3, info.length, -7.5, 1e300, NAN};
    constexpr uint32_t kCount = std::size(values);
    rbk_path_point points[kCount];
    double positions[3 * kCount];
    for (rbk_wrap wrap = 0; wrap <= RBK_WRAP_PING_PONG; ++wrap) {
        rbk_path_positions(&path, values, kCount, wrap, positions);
        touch(positions, sizeof(positions));
        for (rbk_path_by by = 0; by <= RBK_PATH_BY_PARAMETER; ++by)
            rbk_path_samples(&path, by, values, kCount, wrap, points);
        touch(points, sizeof(points));
    }
    rbk_path_position(&path, 1, RBK_WRAP_CLAMP, positions);
    rbk_path_sample(&path, RBK_PATH_BY_TIME, 1, RBK_WRAP_LOOP, points);
    rbk_path_closest(&path, values, points);

    // Damage can throw a control point far out, and a flatness that ignored it would ask for a million points.
    double reach = 1;
    uint32_t degree = 0;
    const float* controls = nullptr;
    for (uint32_t segment = 0; rbk_path_segment(&path, segment, &degree, &controls) == RBK_OK; ++segment) {
        for (uint32_t i = 0; i < 3 * (degree + 1); ++i) reach = std::max<double>(reach, std::abs(controls[i]));
    }
    const double sizes[] = {9, info.length / 7, reach / 20};
    for (rbk_polyline_by by = 0; by <= RBK_POLYLINE_BY_FLATNESS; ++by) {
        const uint32_t count = rbk_path_polyline_count(&path, by, sizes[by]);
        std::vector<double> line(size_t{3} * count);
        rbk_path_polyline(&path, by, sizes[by], line.data(), count);
    }
}

void exercise_moving_curve(const float* points, uint32_t degree) {
    float position[3], derivative[3];
    rbk_bezier_evaluate(points, degree, 0.3f, position, derivative);
    std::vector<float> before(size_t{3} * (degree + 1)), after(before);
    rbk_bezier_split(points, degree, 0.6f, before.data(), after.data());
    std::vector<uint8_t> memory(rbk_path_build_size(degree, 1, 8));
    rbk_path built;
    rbk_path_point point;
    if (rbk_path_build(points, degree, 1, 0.01, memory.data(), memory.size(), &built) != RBK_OK) return;
    rbk_path_sample(&built, RBK_PATH_BY_DISTANCE, 0.5, RBK_WRAP_LOOP, &point);
}

}  // namespace

void exercise_paths(const rbk_asset& asset) {
    for (uint32_t index = 0; index < std::min(rbk_count(&asset, RBK_PATH), 8u); ++index) {
        rbk_path path;
        rbk_path_info info{sizeof(info)};
        if (rbk_path_get(&asset, index, &path) != RBK_OK || rbk_path_describe(&path, &info) != RBK_OK) continue;
        touch(info.polyline, sizeof(float[3]) * info.polyline_count);
        const char* name = "";
        double distance = 0;
        for (uint32_t marker = 0; rbk_path_marker(&path, marker, &name, &distance) == RBK_OK; ++marker) touch(name);
        rbk_path_find_marker(&path, name);
        exercise_path_lookups(path, info);
        uint32_t degree = 0;
        const float* points = nullptr;
        if (rbk_path_segment(&path, 0, &degree, &points) == RBK_OK) exercise_moving_curve(points, degree);
    }
}

}  // namespace rigbake::test
