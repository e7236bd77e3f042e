#include "cli/inspect/asset.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/inspect/clip.h"
#include "cli/inspect/crowd.h"
#include "cli/inspect/mesh.h"
#include "cli/inspect/path.h"
#include "cli/inspect/physics.h"
#include "cli/inspect/play.h"
#include "cli/inspect/scene.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

// Past this the indentation would push names off the screen.
constexpr size_t kDeepestIndent = 24;

Value index_or_minus_one(uint32_t index) { return index == RBK_NONE ? Value(-1) : Value(index); }

void inspect_skeleton(const rbk_asset& asset, Detail detail, Report& report) {
    const uint32_t joint_count = rbk_count(&asset, RBK_JOINT), morph_count = rbk_count(&asset, RBK_MORPH);
    Value joints = Value::array(), morphs = Value::array();
    Table tree{"Skeleton", {">#", "joint"}}, morph_table{"Morphs", {"morph", "joint", ">rest weight"}};
    std::vector<size_t> depth(joint_count);
    for (uint32_t joint = 0; joint < joint_count; ++joint) {
        const uint32_t parent = rbk_joint_parent(&asset, joint);
        const char* name = rbk_name(&asset, RBK_JOINT, joint);
        joints.push(Value::object({{"name", name},
                                   {"parent", index_or_minus_one(parent)},
                                   {"source_node", index_or_minus_one(rbk_joint_source_node(&asset, joint))}}));
        depth[joint] = parent == RBK_NONE ? 0 : std::min(depth[parent] + 1, kDeepestIndent);
        tree.rows.push_back({std::to_string(joint), std::string(2 * depth[joint], ' ') + name});
    }
    for (uint32_t morph = 0; morph < morph_count; ++morph) {
        const char* name = rbk_name(&asset, RBK_MORPH, morph);
        const uint32_t joint = rbk_morph_joint(&asset, morph);
        const float weight = rbk_rest_morphs(&asset)[morph];
        morphs.push(Value::object({{"name", name}, {"joint", joint}, {"rest_weight", weight}}));
        morph_table.rows.push_back({name, rbk_name(&asset, RBK_JOINT, joint), fmt::format("{:g}", weight)});
    }
    report.json.set("skeleton_hash", fmt::format("{:016x}", rbk_skeleton_hash(&asset)));
    report.json.set("joints", std::move(joints));
    report.json.set("morphs", std::move(morphs));
    if (detail == Detail::kFull && joint_count > 0) report.tables.push_back(std::move(tree));
    if (detail == Detail::kFull && morph_count > 0) report.tables.push_back(std::move(morph_table));
}

Table size_table(const Value& chunks, size_t file_bytes) {
    Table table{"Where the bytes go", {"chunk", ">count", ">bytes", ">share"}};
    double rest = static_cast<double>(file_bytes);
    const auto add_row = [&](const std::string& tag, const std::string& count, double bytes) {
        table.rows.push_back(
            {tag, count, fmt::format("{:.0f}", bytes), fmt::format("{:.1f}%", 100 * bytes / file_bytes)});
        rest -= bytes;
    };
    for (const Value& each : chunks.items())
        add_row(each["tag"].text(), fmt::format("{}", each["count"].number()), each["bytes"].number());
    add_row("directory", "", rest);
    return table;
}

std::string contents_line(const Value& json) {
    constexpr std::string_view kKinds[][2] = {{"joint", "joints"},   {"morph", "morphs"}, {"mesh", "meshes"},
                                              {"clip", "clips"},     {"tree", "trees"},   {"path", "paths"},
                                              {"camera", "cameras"}, {"light", "lights"}, {"curve", "curves"}};
    std::string line;
    for (const auto& [one, many] : kKinds) {
        if (const size_t count = json[many].items().size()) line += ", " + counted(count, one, many);
    }
    return line;
}

}  // namespace

Value chunk_sizes(const rbk_asset& asset) {
    struct Total {
        rbk_kind tag;
        size_t count, bytes;
    };
    std::vector<Total> totals;
    rbk_chunk chunk;
    for (uint32_t index = 0; rbk_chunk_get(&asset, index, &chunk) == RBK_OK; ++index) {
        if (totals.empty() || totals.back().tag != chunk.tag) totals.push_back({chunk.tag});
        ++totals.back().count;
        totals.back().bytes += chunk.byte_count;
    }
    std::stable_sort(totals.begin(), totals.end(), [](const Total& a, const Total& b) { return a.bytes > b.bytes; });
    Value list = Value::array();
    for (const Total& total : totals) {
        const std::string tag = valid_utf8({reinterpret_cast<const char*>(&total.tag), sizeof(total.tag)});
        list.push(Value::object({{"tag", tag}, {"count", total.count}, {"bytes", total.bytes}}));
    }
    return list;
}

void inspect_asset(const OpenAsset& opened, const std::string& name, Detail detail, Report& report) {
    const rbk_asset& asset = opened.asset();
    const size_t bytes = opened.bytes().size();
    report.json.set("file", name);
    report.json.set("bytes", opened.file_size());
    if (opened.is_packed()) report.json.set("unpacked_bytes", bytes);
    inspect_skeleton(asset, detail, report);
    inspect_meshes(asset, detail, report);
    inspect_clips(asset, detail, report);
    inspect_crowd(asset, detail, report);
    inspect_play(asset, detail, report);
    inspect_paths(asset, detail, report);
    inspect_physics(asset, detail, report);
    inspect_scene(asset, detail, report);
    const Value& chunks = report.json.set("chunks", chunk_sizes(asset));
    if (detail == Detail::kFull) report.tables.push_back(size_table(chunks, bytes));
    const std::string packed = opened.is_packed() ? format_bytes(opened.file_size()) + " packed from " : "";
    report.add_line(fmt::format("{}: {}{}{}", name, packed, format_bytes(bytes), contents_line(report.json)));
}

}  // namespace rigbake
