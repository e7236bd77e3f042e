#include "bake/skeleton/settings.h"

#include "formats/base/fields.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

using ReadEntry = std::function<bool(const Member&, const Cursor&)>;

Field& text_map(Fields& fields, const char* key, const char* help, ReadEntry read_entry) {
    const Value schema =
        Value::object({{"type", "object"}, {"additionalProperties", Value::object({{"type", "string"}})}});
    return fields.custom(key, help, schema, [read = std::move(read_entry)](const Value& value, const Cursor& at) {
        if (!value.is_object()) return at.expected(value, "an object with a key for each name");
        bool ok = true;
        for (const Member& entry : value.members()) ok = read(entry, at.member(entry.key)) && ok;
        return ok;
    });
}

Field& name_pairs(Fields& fields, const char* key, std::vector<NamePair>& pairs, const char* help) {
    return text_map(fields, key, help,
                    [&pairs](const Member& entry, const Cursor& at) {
                        pairs.push_back({entry.key, entry.value.text()});
                        return !entry.value.text().empty() || at.expected(entry.value, "a name");
                    })
        .shown_as("OLD=NEW");
}

std::optional<ClipSelection::Bound> parse_bound(std::string_view text) {
    text = trimmed(text);
    const bool in_seconds = text.ends_with('s');
    const auto value = parse_number(text.substr(0, text.size() - in_seconds));
    return value && *value >= 0 ? std::optional(ClipSelection::Bound{*value, in_seconds}) : std::nullopt;
}

// "FIRST-LAST" or "CLIP:FIRST-LAST". The clip's name may hold colons of its own.
std::optional<ClipSelection::Cut> parse_cut(const std::string& name, std::string_view text) {
    const size_t colon = text.rfind(':');
    const std::string_view range = text.substr(colon + 1);
    const size_t dash = range.find('-');
    if (dash == std::string_view::npos || name.empty()) return std::nullopt;
    const auto first = parse_bound(range.substr(0, dash)), last = parse_bound(range.substr(dash + 1));
    if (!first || !last) return std::nullopt;
    return ClipSelection::Cut{name, colon == std::string_view::npos ? name : std::string(text.substr(0, colon)), *first,
                              *last};
}

}  // namespace

void describe(Fields& fields, InputSettings& settings) {
    fields.length("scale", settings.metres_per_unit, "The length of one file unit, in place of what the file declares",
                  {1e-9, 1e6});
    fields.choice("up", settings.up, "The file's up axis, in place of what it declares", {"y", "z"});
    name_pairs(fields, "joint_names", settings.joint_names,
               "New names for joints, so that clips from other files bind");
}

void describe(Fields& fields, ClipSelection& settings) {
    text_map(fields, "cut",
             "Clips made from frames FIRST to LAST of another, which they replace; 0.5s-2s is in seconds",
             [&settings](const Member& entry, const Cursor& at) {
                 const auto cut = parse_cut(entry.key, entry.value.text());
                 if (cut) settings.cuts.push_back(*cut);
                 return cut || at.expected(entry.value, "a range such as '10-40', 'Take 001:10-40' or '0.5s-2s'");
             })
        .shown_as("NAME=[CLIP:]FIRST-LAST");
    name_pairs(fields, "clip_names", settings.renames, "New names for clips");
    fields.texts("only_clips", settings.only, "Keep only these clips; * and ? are wildcards");
    fields.texts("skip_clips", settings.skip, "Leave out these clips; * and ? are wildcards");
}

}  // namespace rigbake
