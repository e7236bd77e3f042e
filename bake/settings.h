// Everything that can change a baked byte. Each area describes its own part; this joins them.
#pragma once

#include "bake/clip/settings.h"
#include "bake/crowd/settings.h"
#include "bake/lint/settings.h"
#include "bake/mesh/settings.h"
#include "bake/path/settings.h"
#include "bake/physics/settings.h"
#include "bake/play/settings.h"
#include "bake/rig/assembly.h"
#include "bake/texture/settings.h"
#include "formats/base/value.h"

namespace rigbake {

struct Clip;

/// What can differ from clip to clip.
struct ClipSettings {
    CodecSettings codec;
    MotionSettings motion;
};

struct Settings {
    std::string name;  ///< Stands for the asset in diagnostics when it has no input file.
    std::vector<InputFile> inputs;
    InputSettings input;
    AssemblySettings assembly;
    bool meshes = true, clips = true, pack = false;
    ClipSelection selection;
    ClipSettings clip;
    Value per_clip;  ///< Patterns, each with keys of `ClipSettings` to lay over `clip`. Already checked.
    MeshSettings mesh;
    CrowdSettings crowd;
    TextureSettings texture;
    PathSettings path;
    PlaySettings play;
    PhysicsSettings physics;
    LintSettings lint;
};

/// Whether a setting says what the asset is made of, or edits or compresses it. `diff` and a plain `export` show the
/// sources as they were authored, so they apply only the first kind, and name the others.
enum class SettingRole : uint8_t { kAssembles, kBakes };

/// A heading for the fields from `first_field` on.
struct SettingGroup {
    const char* title;
    size_t first_field;
    SettingRole role;
};

/// Every setting but `inputs`, whose flags are the positional arguments.
std::vector<SettingGroup> describe_settings(Fields& fields, Settings& settings);
void describe_inputs(Fields& fields, Settings& settings);
void describe(Fields& fields, ClipSettings& settings);

/// Whether the setting only says how diagnostics are judged.
bool is_policy_setting(std::string_view key);
/// `key` is that of a field of `describe_settings`.
SettingRole role_of_setting(std::string_view key);

/// Every file that is imported: the inputs, the parts, and the sockets' props.
std::vector<const InputFile*> source_files(const Settings& settings);
/// The settings of source `index`, with the asset's filled in. The asset's `joint_names` are left out, since they are
/// looked up in all inputs together.
InputSettings input_settings(const Settings& settings, size_t index);
/// The settings of each of the asset's clips: the entries of `per_clip` that fit its name, in order, over the asset's.
std::vector<ClipSettings> clip_settings(const Settings& settings, const std::vector<Clip>& clips);

}  // namespace rigbake
