#include "bake/rig/settings.h"

#include <algorithm>
#include "formats/base/encoding.h"

#include "bake/rig/humanoid.h"
#include "formats/base/codes/input.h"
#include "formats/base/fields.h"
#include "formats/base/text.h"

namespace rigbake {

Field& describe_text_map(Fields& fields, const char* key, const char* help,
                         std::function<bool(const Member&, const Cursor&)> read_entry) {
    const Value schema =
        Value::object({{"type", "object"}, {"additionalProperties", Value::object({{"type", "string"}})}});
    return fields.custom(key, help, schema, [read = std::move(read_entry)](const Value& value, const Cursor& at) {
        if (!value.is_object()) return at.expected(value, "an object with a key for each name");
        bool ok = true;
        for (const Member& entry : value.members()) ok = read(entry, at.member(entry.key)) && ok;
        return ok;
    });
}

Field& describe_name_pairs(Fields& fields, const char* key, std::vector<NamePair>& pairs, const char* help) {
    return describe_text_map(fields, key, help,
                             [&pairs](const Member& entry, const Cursor& at) {
                                 pairs.push_back({entry.key, entry.value.text()});
                                 return !entry.value.text().empty() || at.expected(entry.value, "a name");
                             })
        .shown_as("OLD=NEW");
}

void describe(Fields& fields, InputSettings& settings) {
    fields.length("scale", settings.metres_per_unit, "The length of one file unit, in place of what the file declares",
                  {1e-9, 1e6});
    fields.choice("up", settings.up, "The file's up axis, in place of what it declares", {"y", "z"});
    fields
        .custom("encoding", "The encoding of text that is not UTF-8, by iconv's name",
                Value::object({{"type", "string"}, {"default", "windows-1252"}}),
                [&settings](const Value& value, const Cursor& at) {
                    settings.encoding = value.text();
                    return is_encoding(value.text()) ||
                           at.expected(value, "an encoding that `iconv -l` lists, such as shift_jis or gbk");
                })
        .shown_as("NAME");
    fields.boolean("keep_hidden", settings.keep_hidden, "Keep meshes that are hidden, or outside the default scene");
    fields.boolean("tidy_names", settings.tidy_names, "Take exporters' prefixes and made-up take names off the clips");
    fields.choice("retarget", settings.retarget, "Retarget later inputs' clips; by default where the skeletons differ",
                  {"auto", "always", "never"});
    describe_text_map(fields, "roles", "The joint that has a humanoid role, such as left_hand, where it is not found",
                      [&settings](const Member& entry, const Cursor& at) {
                          settings.roles.push_back({entry.key, entry.value.text()});
                          if (entry.key != kNoRole && std::ranges::count(role_names(), entry.key) == 0) {
                              return at.diagnostics.error(
                                  codes::kUnknownKey, at.location(entry.value),
                                  "there is no such role; " + suggestion(entry.key, role_names()));
                          }
                          return !entry.value.text().empty() || at.expected(entry.value, "a joint's name");
                      })
        .shown_as("ROLE=JOINT");
    describe_name_pairs(fields, "joint_names", settings.joint_names,
                        "New names for joints, so that clips from other files bind; 'rig_*=*' renames by pattern");
}

void describe(Fields& fields, PruneSettings& settings) {
    fields.boolean("prune_joints", settings.prune_joints, "Drop the joints that move no vertex");
    fields.texts("keep_joints", settings.keep_joints,
                 "Joints, such as sockets, that pruning and every level of detail keep; * and ? match");
}

}  // namespace rigbake
