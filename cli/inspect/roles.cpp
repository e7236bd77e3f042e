#include "cli/inspect/roles.h"

#include <fmt/format.h>

#include "bake/rig/humanoid.h"
#include "formats/base/text.h"
#include "formats/rbk/convert.h"

namespace rigbake {
namespace {

// Before the line that sums the asset up.
void add_before_summary(Table table, Report& report) {
    if (!table.rows.empty())
        report.tables.insert(report.tables.end() - (report.tables.empty() ? 0 : 1), std::move(table));
}

}  // namespace

void inspect_roles(const rbk_asset& asset, const Scene& rig, Report& report) {
    Scene baked;
    for (uint32_t joint = 0; rig.nodes.empty() && joint < rbk_count(&asset, RBK_JOINT); ++joint) {
        baked.nodes.push_back({rbk_name(&asset, RBK_JOINT, joint), rbk_joint_parent(&asset, joint),
                               from_runtime(rbk_rest_pose(&asset)[joint])});
    }
    const Scene& scene = rig.nodes.empty() ? baked : rig;
    const Humanoid body = find_humanoid(RestScene(scene));
    const std::vector<uint32_t> joints = body.on_all_fours ? std::vector<uint32_t>{} : body.joints();
    const std::vector<std::string> missing = body.missing();
    Table table{missing.empty() ? "Humanoid roles" : "Humanoid roles, without " + quoted_list(missing, 8),
                {"role", "joint"}};
    Value roles = Value::object();
    for (size_t role = 0; role < joints.size(); ++role) {
        if (joints[role] == kNone) continue;
        roles.set(role_names()[role], scene.nodes[joints[role]].name);
        table.rows.push_back({role_names()[role], scene.nodes[joints[role]].name});
    }
    report.json.set("roles", std::move(roles));
    report.json.set("missing_roles", Value::array_of(missing));
    add_before_summary(std::move(table), report);
}

void report_retargeting(const Scene& rig, Report& report) {
    Table table{"Retargeted", {"clip", ">foot slide", ">worst limb angle"}};
    Value clips = Value::array();
    for (const Clip& clip : rig.clips) {
        if (!clip.retargeted) continue;
        const double metres = clip.retargeted->slide_metres, angle = clip.retargeted->limb_radians;
        clips.push(Value::object({{"clip", clip.name}, {"foot_slide", metres}, {"limb_angle", angle}}));
        table.rows.push_back({clip.name, format_length(metres), fmt::format("{:.1f} degrees", degrees(angle))});
    }
    if (!table.rows.empty()) report.json.set("retargeted", std::move(clips));
    add_before_summary(std::move(table), report);
}

}  // namespace rigbake
