#include "bake/lint/survey.h"

#include <algorithm>

#include "formats/scene/evaluate.h"

namespace rigbake {

RigSurvey survey_rig(const Scene& rig) {
    const size_t count = rig.nodes.size();
    const Pose rest = rest_pose(rig);
    RigSurvey survey{model_pose(rig, rest.joints), 0, std::vector<bool>(count),
                     std::vector<bool>(count, rig.meshes.empty()), std::vector<bool>(count)};
    Box box;
    for (const Mesh& mesh : rig.meshes) {
        for (const Vec3& point : deform_mesh(rig, mesh, survey.model, rest.weights)) box.add(point);
        if (mesh.skin == kNone) survey.shows[mesh.node] = true;
        for (const Influence& influence : mesh.influences) {
            if (influence.weight > 0) survey.weighted[rig.skins[mesh.skin].joints[influence.joint]] = true;
        }
    }
    for (size_t joint = count; joint-- > 0;) {
        if (survey.weighted[joint]) survey.shows[joint] = true;
        if (!survey.shows[joint]) continue;
        if (rig.meshes.empty() || survey.weighted[joint]) box.add(survey.model[joint].origin);
        const uint32_t parent = rig.nodes[joint].parent;
        if (parent != kNone) survey.shows[parent] = survey.has_limbs[parent] = true;
    }
    survey.size_metres = std::max({box.size().x, box.size().y, box.size().z});
    return survey;
}

double mean_stretch(const Affine& matrix) { return (length(matrix.x) + length(matrix.y) + length(matrix.z)) / 3; }

double translation_unit(const Scene& rig, const RigSurvey& survey, uint32_t joint) {
    const uint32_t parent = rig.nodes[joint].parent;
    return parent == kNone ? 1 : mean_stretch(survey.model[parent]);
}

std::string joint_place(const Scene& rig, uint32_t joint) { return "joint '" + rig.nodes[joint].name + "'"; }

}  // namespace rigbake
