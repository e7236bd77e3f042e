#include "cli/inspect/play.h"

#include <fmt/format.h>

#include "bake/motion/baked_feet.h"
#include "bake/rig/anatomy.h"
#include "formats/base/math.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

std::string describe_root_motion(const rbk_asset& asset, const rbk_clip& clip, uint32_t joint, Value& json) {
    if (joint == RBK_NONE) return "";
    const double duration = rbk_clip_duration(&clip);
    rbk_motion lap{};
    rbk_clip_root_motion(&clip, 0, duration, RBK_WRAP_CLAMP, &lap);
    const double metres = length({lap.translation[0], lap.translation[1], lap.translation[2]});
    const double speed = duration > 0 ? metres / duration : 0;
    Value& motion = json.set("root_motion", motion_json(lap));
    motion.set("joint", rbk_name(&asset, RBK_JOINT, joint));
    motion.set("distance", metres);
    motion.set("speed", speed);
    const std::string turn = lap.yaw != 0 ? fmt::format(", turns {:.1f} deg", degrees(lap.yaw)) : "";
    return fmt::format("{:.3f} m at {:.2f} m/s{}", metres, speed, turn);
}

std::string describe_additive(const rbk_asset& asset, const rbk_playback_info& info, Value& json) {
    if (!info.additive) return "";
    const char* base = rbk_name(&asset, RBK_CLIP, info.base_clip);
    json.set("additive", Value::object({{"clip", base ? Value(base) : Value()}, {"time", info.base_seconds}}));
    return base ? fmt::format("{} at {:g} s", base, info.base_seconds) : "rest pose";
}

void inspect_playback(const rbk_asset& asset, Detail detail, Report& report) {
    Table clips{"Playback", {"clip", "loop", "root motion", ">events", "additive to"}};
    Table events{"Events", {"clip", ">time", "name", "kind"}};
    Value list = Value::array();
    for (uint32_t index = 0; const char* name = rbk_name(&asset, RBK_CLIP, index); ++index) {
        rbk_clip clip;
        rbk_playback_info info{sizeof(info)};
        if (rbk_clip_get(&asset, index, &clip) != RBK_OK || rbk_playback_describe(&clip, &info) != RBK_OK) continue;
        const bool loops = info.wrap == RBK_WRAP_LOOP;
        if (!loops && !info.additive && info.root_joint == RBK_NONE && info.event_count == 0) continue;
        Value& json = list.push(Value::object({{"clip", name}, {"loop", loops}, {"closed", info.closed != 0}}));
        if (loops) json.set("seam", info.seam);
        const std::string loop = info.closed ? "closed" : loops ? "seam " + format_length(info.seam) : "";
        clips.rows.push_back({name, loop, describe_root_motion(asset, clip, info.root_joint, json),
                              std::to_string(info.event_count), describe_additive(asset, info, json)});
        Value& listed = json.set("events", Value::array());
        rbk_event event;
        for (uint32_t i = 0; rbk_clip_event(&clip, i, &event) == RBK_OK; ++i) {
            listed.push(Value::object({{"name", event.name}, {"time", event.seconds}, {"marker", event.marker != 0}}));
            events.rows.push_back(
                {name, fmt::format("{:.3f} s", event.seconds), event.name, event.marker ? "marker" : "event"});
        }
    }
    report.json.set("playback", std::move(list));
    if (!clips.rows.empty()) report.tables.push_back(std::move(clips));
    if (!events.rows.empty() && detail == Detail::kFull) report.tables.push_back(std::move(events));
}

// It is worked out from the poses, which is more than the summary of a bake should cost.
void inspect_ground_speeds(const rbk_asset& asset, Report& report) {
    std::vector<Value> clips = report.json["clips"].items();
    const Scene joints = joints_of(asset);
    if (clips.empty() || feet(joints).empty()) return;
    Table table{"Clips in place: the ground speed that their feet imply", {"clip", ">speed", ">along x", ">along z"}};
    for (uint32_t index = 0; index < clips.size(); ++index) {
        rbk_clip clip;
        if (rbk_clip_get(&asset, index, &clip) != RBK_OK) continue;
        const std::optional<Vec3> velocity = baked_ground_velocity(joints, clip);
        if (!velocity) continue;
        clips[index].set("ground_speed", length(*velocity));
        clips[index].set("ground_velocity", Value::array({velocity->x, velocity->y, velocity->z}));
        table.rows.push_back({rbk_name(&asset, RBK_CLIP, index), fmt::format("{:.2f} m/s", length(*velocity)),
                              fmt::format("{:.2f}", velocity->x), fmt::format("{:.2f}", velocity->z)});
    }
    report.json.set("clips", Value::array_of(clips));
    if (!table.rows.empty()) report.tables.push_back(std::move(table));
}

void inspect_masks(const rbk_asset& asset, Detail detail, Report& report) {
    Table table{"Masks", {"mask", ">joints"}};
    Value& list = report.json.set("masks", Value::array());
    for (uint32_t index = 0; const char* name = rbk_name(&asset, RBK_MASK, index); ++index) {
        const float* first = rbk_mask_weights(&asset, index);
        const std::span weights(first, first ? rbk_count(&asset, RBK_JOINT) : 0);
        size_t used = 0;
        for (const float weight : weights) used += weight > 0 ? 1 : 0;
        list.push(Value::object({{"name", name}, {"weights", Value::array_of(weights)}}));
        table.rows.push_back({name, std::to_string(used)});
    }
    if (!table.rows.empty() && detail == Detail::kFull) report.tables.push_back(std::move(table));
}

void inspect_trees(const rbk_asset& asset, Report& report) {
    Table table{"Trees", {"tree", "parameters", "states", ">layers"}};
    Value& list = report.json.set("trees", Value::array());
    for (uint32_t index = 0; const char* name = rbk_name(&asset, RBK_TREE, index); ++index) {
        rbk_tree tree;
        if (rbk_tree_get(&asset, index, &tree) != RBK_OK) continue;
        const std::vector<std::string> names = tree_part_names(tree, RBK_PARAMETER);
        const std::vector<std::string> states = tree_part_names(tree, RBK_STATE),
                                       layers = tree_part_names(tree, RBK_LAYER);
        Value parameters = Value::array();
        rbk_parameter_info info{sizeof(info)};
        for (uint32_t i = 0; rbk_parameter_describe(&tree, i, &info) == RBK_OK; ++i) {
            parameters.push(Value::object({{"name", names[i]},
                                           {"trigger", info.trigger != 0},
                                           {"initial", info.initial},
                                           {"low", info.low},
                                           {"high", info.high}}));
        }
        list.push(Value::object({{"name", name},
                                 {"parameters", std::move(parameters)},
                                 {"layers", Value::array_of(layers)},
                                 {"states", Value::array_of(states)}}));
        table.rows.push_back({name, quoted_list(names), quoted_list(states), std::to_string(layers.size())});
    }
    if (!table.rows.empty()) report.tables.push_back(std::move(table));
}

}  // namespace

Value motion_json(const rbk_motion& motion) {
    return Value::object({{"translation", Value::array_of(motion.translation)}, {"yaw", motion.yaw}});
}

std::vector<std::string> tree_part_names(const rbk_tree& tree, rbk_kind kind) {
    std::vector<std::string> names;
    for (uint32_t i = 0; const char* name = rbk_tree_name(&tree, kind, i); ++i) names.emplace_back(name);
    return names;
}

void inspect_play(const rbk_asset& asset, Detail detail, Report& report) {
    inspect_playback(asset, detail, report);
    if (detail == Detail::kFull) inspect_ground_speeds(asset, report);
    inspect_masks(asset, detail, report);
    inspect_trees(asset, report);
}

}  // namespace rigbake
