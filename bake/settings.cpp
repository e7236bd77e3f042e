#include "bake/settings.h"

#include <algorithm>

#include "bake/rig/names.h"
#include "formats/base/fields.h"

namespace rigbake {
namespace {

void describe_per_clip(Fields& fields, Value& per_clip) {
    const Value schema = Value::object({{"type", "object"}, {"additionalProperties", schema_of<ClipSettings>()}});
    const auto read = [&per_clip](const Value& value, const Cursor& at) {
        if (!value.is_object()) return at.expected(value, "an object with a key for each clip");
        per_clip = value;
        bool ok = true;
        for (const Member& entry : value.members()) {
            ClipSettings checked;
            ok = read_fields(entry.value, at.member(entry.key), checked) && ok;
        }
        return ok;
    };
    fields.custom("per_clip", "Compression and motion settings for single clips; * and ? are wildcards", schema, read)
        .shown_as("CLIP=JSON");
}

}  // namespace

void describe(Fields& fields, ClipSettings& settings) {
    describe(fields, settings.codec);
    describe_range(fields, "cut", settings.motion.cut, "Keep only these frames; 0.5s-2s is in seconds");
    describe(fields, settings.motion);
}

void describe_inputs(Fields& fields, Settings& settings) {
    describe_input_files(fields, "inputs", settings.inputs,
                         "The source files. The first gives the skeleton; later ones add clips, paths or physics");
}

std::vector<SettingGroup> describe_settings(Fields& fields, Settings& settings) {
    std::vector<SettingGroup> groups;
    using enum SettingRole;
    const auto begin = [&](const char* title, SettingRole role) {
        groups.push_back({title, fields.all().size(), role});
    };
    begin("Input", kAssembles);
    describe(fields, settings.input);

    begin("Clips", kAssembles);
    fields.boolean("clips", settings.clips, "Write the clips");
    describe(fields, settings.selection);

    begin("Clips", kBakes);
    describe(fields, settings.clip.codec);
    describe_per_clip(fields, settings.per_clip);

    begin("Motion", kBakes);
    describe(fields, settings.clip.motion);
    describe(fields, settings.play);

    begin("Meshes", kAssembles);
    fields.boolean("meshes", settings.meshes, "Write the meshes");
    describe(fields, settings.assembly);

    begin("Meshes", kBakes);
    describe(fields, settings.mesh);
    describe(fields, settings.crowd);
    fields.boolean("pack", settings.pack, "Write a smaller file for download, which the game unpacks with one call");

    begin("Textures", kBakes);
    describe(fields, settings.texture);

    begin("Paths", kAssembles);
    describe(fields, settings.path);

    begin("Physics", kAssembles);
    describe(fields, settings.physics);

    begin("Checks", kBakes);
    describe(fields, settings.lint);
    return groups;
}

bool is_policy_setting(std::string_view key) { return key == "strict" || key == "allow" || key == "deny"; }

SettingRole role_of_setting(std::string_view key) {
    // These differ from the rest of their groups.
    if (is_policy_setting(key) || key == "library") return SettingRole::kAssembles;
    SettingRole role = SettingRole::kBakes;
    if (key == "secondary_motion") return role;
    Settings settings;
    Fields fields;
    const std::vector<SettingGroup> groups = describe_settings(fields, settings);
    const size_t index = std::ranges::find(fields.all(), key, &Field::key) - fields.all().begin();
    for (const SettingGroup& group : groups) {
        if (group.first_field <= index) role = group.role;
    }
    return role;
}

std::vector<const InputFile*> source_files(const Settings& settings) {
    std::vector<const InputFile*> files;
    files.reserve(settings.inputs.size());
    for (const InputFile& input : settings.inputs) files.push_back(&input);
    std::ranges::copy(part_files(settings.assembly), std::back_inserter(files));
    return files;
}

InputSettings input_settings(const Settings& settings, size_t index) {
    InputSettings merged = settings.input;
    merged.joint_names.clear();
    merged.roles.clear();
    const std::vector<const InputFile*> files = source_files(settings);
    if (index >= files.size()) return merged;
    const InputSettings& own = files[index]->settings;
    if (own.metres_per_unit) merged.metres_per_unit = own.metres_per_unit;
    if (own.up) merged.up = own.up;
    if (own.keep_hidden) merged.keep_hidden = own.keep_hidden;
    if (own.tidy_names) merged.tidy_names = own.tidy_names;
    if (!own.encoding.empty()) merged.encoding = own.encoding;
    merged.joint_names = own.joint_names;
    if (own.retarget) merged.retarget = own.retarget;
    merged.roles = own.roles;
    return merged;
}

std::vector<ClipSettings> clip_settings(const Settings& settings, const std::vector<Clip>& clips) {
    std::vector<ClipSettings> merged(clips.size(), settings.clip);
    Diagnostics already_checked;
    for (const Member& entry : settings.per_clip.members()) {
        for (const uint32_t clip : find_names(entry.key, clips))
            read_fields(entry.value, {settings.name, "", already_checked}, merged[clip]);
    }
    return merged;
}

}  // namespace rigbake
