#include "tests/bake/clip/played_rig.h"

#include <stdexcept>

#include "bake/rig/sampling.h"
#include "formats/rbk/container.h"
#include "formats/rbk/convert.h"
#include "formats/rbk/skeleton.h"
#include "tests/support/expect.h"

namespace rigbake::test {
namespace {

void keep_worse(double& worst, double error) { worst = std::isnan(error) ? HUGE_VAL : std::max(worst, error); }

}  // namespace

PlayedRig::PlayedRig(Scene scene, const CodecSettings& settings, const Context& context) : rig(std::move(scene)) {
    FileWriter file;
    write_skeleton({rig.nodes, rig.morphs}, file);
    write_clips(compress_clips(rig, std::vector(rig.clips.size(), settings), context, diagnostics), file);
    bytes = std::move(file).finish().value_or(Bytes{});
    if (rbk_open(bytes.data(), bytes.size(), 0, &asset) != RBK_OK)
        throw std::runtime_error("refused: " + listed(diagnostics));
}

rbk_clip PlayedRig::clip(uint32_t index) const {
    rbk_clip found;
    if (rbk_clip_get(&asset, index, &found) != RBK_OK) throw std::runtime_error("no such clip");
    return found;
}

rbk_clip_info PlayedRig::info(uint32_t index) const {
    const rbk_clip played = clip(index);
    rbk_clip_info found{sizeof(found)};
    rbk_clip_describe(&played, &found);
    return found;
}

std::vector<rbk_transform> PlayedRig::pose(double seconds, uint32_t index) const {
    const rbk_clip played = clip(index);
    std::vector<rbk_transform> local(rig.nodes.size());
    rbk_clip_sample(&played, seconds, local.data(), static_cast<uint32_t>(local.size()));
    return local;
}

PlayedRig::Errors PlayedRig::errors_at(double seconds, uint32_t index) const {
    const rbk_clip played = clip(index);
    std::vector<rbk_matrix> matrices(rig.nodes.size());
    std::vector<float> weights(rig.morphs.size());
    rbk_local_to_model(&asset, pose(seconds, index).data(), matrices.data(), static_cast<uint32_t>(matrices.size()));
    rbk_clip_sample_morphs(&played, seconds, weights.data(), static_cast<uint32_t>(weights.size()));

    const Pose source = evaluate_clip(rig, rig.clips[index], seconds);
    const std::vector<Affine> truth = model_pose(rig, source.joints), rest = model_pose(rig, rest_pose(rig).joints);
    std::vector<Affine> found;
    Errors errors;
    for (size_t joint = 0; joint < matrices.size(); ++joint) {
        found.push_back(from_runtime(matrices[joint]));
        for (size_t side = 0; side < 6; ++side) {
            Vec3 point;
            point[side / 2] = (side % 2 ? -0.03 : 0.03) / length(rest[joint].axis(side / 2));
            keep_worse(errors.joints,
                       distance(transform_point(found[joint], point), transform_point(truth[joint], point)));
        }
    }
    for (const Mesh& mesh : rig.meshes) {
        const std::vector<Vec3> a = deform_mesh(rig, mesh, truth, source.weights);
        const std::vector<Vec3> b = deform_mesh(rig, mesh, found, std::vector<double>(weights.begin(), weights.end()));
        for (size_t i = 0; i < a.size(); ++i) keep_worse(errors.vertices, distance(a[i], b[i]));
    }
    return errors;
}

PlayedRig::Errors PlayedRig::worst_errors(Random& random, size_t count, uint32_t index) const {
    std::vector<double> times = key_times(rig.clips[index]);
    for (size_t i = 0; i < count; ++i) times.push_back(narrow(random.uniform(0, rig.clips[index].duration)));
    Errors worst;
    for (const double seconds : times) {
        const Errors errors = errors_at(seconds, index);
        keep_worse(worst.joints, errors.joints);
        keep_worse(worst.vertices, errors.vertices);
    }
    return worst;
}

}  // namespace rigbake::test
