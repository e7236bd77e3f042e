#include "bake/mesh/settings.h"

#include <algorithm>

#include "formats/base/fields.h"
#include "formats/base/text.h"
#include "formats/runtime/src/mesh/layout.h"

namespace rigbake {
namespace {

constexpr size_t kMaxExtraLevels = 8;

// A list, one length, or lengths separated by commas.
std::vector<Value> listed_level_errors(const Value& value) {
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

bool read_level_errors(const Value& value, const Cursor& at, std::vector<double>& errors) {
    errors.clear();
    for (const Value& item : listed_level_errors(value)) {
        const double metres = item.is_text() ? parse_length(item.text()).value_or(NAN) : item.number(NAN);
        if (!(metres > (errors.empty() ? 0 : errors.back()) && metres <= kPositive.high)) {
            return at.expected(item, "lengths above 0 that grow from level to level, such as 2mm,1cm,5cm");
        }
        errors.push_back(metres);
    }
    return errors.size() <= kMaxExtraLevels ||
           at.expected(value, "at most " + std::to_string(kMaxExtraLevels) + " lengths");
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
        .custom("levels", "Add a level of detail for each of these errors, measured in animated poses: 2mm,1cm,5cm",
                Value::object({{"type", Value::array({"array", "number", "string"})}, {"items", length}}),
                [&settings](const Value& value, const Cursor& at) {
                    return read_level_errors(value, at, settings.level_errors_metres);
                })
        .shown_as("LENGTH,...");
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
