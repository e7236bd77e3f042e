#include "bake/mesh/settings.h"

#include <algorithm>

#include "formats/base/fields.h"
#include "formats/base/text.h"
#include "formats/runtime/src/mesh/layout.h"

namespace rigbake {
namespace {

constexpr size_t kMaxExtraLevels = 8;

// A list, one goal, or goals separated by commas.
std::vector<Value> listed_level_goals(const Value& value) {
    if (value.is_array()) return value.items();
    if (!value.is_text()) return {value};
    std::vector<Value> items;
    const std::string_view text = value.text();
    for (size_t start = 0, end = 0; start <= text.size(); start = end + 1) {
        end = std::min(text.find(',', start), text.size());
        items.emplace_back(trimmed(text.substr(start, end - start))).set_line(value.line());
    }
    return items;
}

// "2mm", bare metres, or "5000tris".
std::optional<LevelGoal> parse_level_goal(const Value& item) {
    const std::string text = lower_case(trimmed(item.text()));
    if (constexpr std::string_view kUnit = "tris"; text.ends_with(kUnit)) {
        const double count = parse_number(trimmed(text.substr(0, text.size() - kUnit.size()))).value_or(0);
        if (count < 1 || count > UINT32_MAX || count != std::floor(count)) return std::nullopt;
        return LevelGoal{.triangles = static_cast<uint32_t>(count)};
    }
    const double metres = item.is_text() ? parse_length(item.text()).value_or(NAN) : item.number(NAN);
    return metres > 0 && metres <= kPositive.high ? std::optional(LevelGoal{metres}) : std::nullopt;
}

bool is_coarser(const LevelGoal& goal, const LevelGoal& before) {
    return goal.triangles ? goal.triangles < before.triangles
                          : !before.triangles && goal.error_metres > before.error_metres;
}

bool read_level_goals(const Value& value, const Cursor& at, std::vector<LevelGoal>& goals) {
    goals.clear();
    for (const Value& item : listed_level_goals(value)) {
        const std::optional<LevelGoal> goal = parse_level_goal(item);
        if (!goal || (!goals.empty() && !is_coarser(*goal, goals.back()))) {
            return at.expected(item,
                               "lengths above 0 that grow from level to level, such as 2mm,1cm,5cm, or counts that "
                               "fall, such as 5000tris,800tris");
        }
        goals.push_back(*goal);
    }
    return goals.size() <= kMaxExtraLevels ||
           at.expected(value, "at most " + std::to_string(kMaxExtraLevels) + " levels");
}

}  // namespace

void describe(Fields& fields, MeshSettings& settings) {
    constexpr double kInfluences = rbk::layout::kMaxInfluences;
    fields.length("mesh_tolerance", settings.tolerance_metres,
                  "How far quantising positions and weights may move a vertex in any clip");
    fields.integer("max_influences", settings.max_influences, "The most joints that one vertex may follow",
                   {1, kInfluences});
    fields.boolean("fit_weights", settings.fit_weights,
                   "Choose the weights that deform best, rather than the heaviest, for a vertex over that limit");
    // The smallest palette still holds any one triangle.
    fields.integer("palette_size", settings.palette_size, "The most matrices in one draw; larger meshes are split",
                   {3 * kInfluences, RBK_MAX_PALETTE});
    const Value length = Value::object({{"type", Value::array({"number", "string"})}});
    fields
        .custom("simplify",
                "Simplify the base mesh to an error, measured in animated poses, or a count: 2mm or 5000tris", length,
                [&settings](const Value& value, const Cursor& at) {
                    settings.base = parse_level_goal(value);
                    return settings.base ||
                           at.expected(value, "a length above 0, such as 2mm, or a count, such as 5000tris");
                })
        .shown_as("GOAL");
    fields
        .custom(
            "levels", "Add a level of detail for each of these errors or counts: 2mm,1cm,5cm or 5000tris,800tris",
            Value::object({{"type", Value::array({"array", "number", "string"})}, {"items", length}}),
            [&settings](const Value& value, const Cursor& at) { return read_level_goals(value, at, settings.levels); })
        .shown_as("GOAL,...");
    fields.boolean("keep_uv_seams", settings.keep_uv_seams,
                   "Stop levels of detail from joining vertices across a seam in UVs or colours");
    describe(fields, settings.prune);
    fields.boolean("embed_textures", settings.embed_textures,
                   "Store the bytes of image files, which are otherwise left as paths");
    fields.number("max_volume_loss", settings.max_volume_loss,
                  "The share of its volume that the skin at a joint may lose before validate warns", {0, 1});
    fields.boolean("check_intersections", settings.check_intersections,
                   "Warn where a clip drives the skin through itself");
}

}  // namespace rigbake
