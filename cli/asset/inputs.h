// From the files on a command line to an asset.
#pragma once

#include <span>

#include "bake/context.h"
#include "cli/asset/disk_files.h"
#include "formats/base/value.h"
#include "rbk/core.h"

namespace rigbake {

struct Recipe;
struct Scene;
struct Source;

/// A baked file, opened. Moving it keeps handles valid.
class OpenAsset {
public:
    /// Verifies the checksum too. `file` names it in the error.
    static std::optional<OpenAsset> open(Bytes bytes, const std::string& file, Diagnostics& diagnostics);
    OpenAsset(OpenAsset&&) = default;
    OpenAsset& operator=(OpenAsset&&) = default;

    const Bytes& bytes() const { return bytes_; }
    const rbk_asset& asset() const { return asset_; }

private:
    OpenAsset() = default;

    Bytes bytes_;
    rbk_asset asset_{};
};

/// The recipe for some source files, or for a recipe file and any further inputs, with `flags` laid over it.
std::optional<Recipe> load_recipe(std::span<const std::string> inputs, const Value& flags, DiskFiles& files,
                                  Diagnostics& diagnostics);
/// The recipe that `load_asset` will use, which for a baked file holds the flags. It reports no fault.
Recipe peek_recipe(std::span<const std::string> inputs, const Value& flags);
/// `found` after the --strict, --allow and --deny of that recipe, for what a command finds once the asset is loaded.
Diagnostics under_policy(const Diagnostics& found, std::span<const std::string> inputs, const Value& flags);
/// Imports every input, reporting all that fail.
std::optional<std::vector<Source>> import_inputs(const Recipe& recipe, DiskFiles& files, Diagnostics& diagnostics);
/// Imports and bakes. If `rig` is given, it receives the scene that the clips were compressed from.
std::optional<Bytes> bake_recipe(const Recipe& recipe, DiskFiles& files, const Context& context,
                                 Diagnostics& diagnostics, Scene* rig = nullptr);

/// Whether the file is an .rbk by its name or by its first bytes.
bool is_baked_file(const std::string& path);
/// Opens one baked file, or else bakes sources or a recipe in memory. `rig` stays empty for a baked file.
std::optional<OpenAsset> load_asset(std::span<const std::string> inputs, const Value& flags, const Context& context,
                                    Diagnostics& diagnostics, Scene* rig = nullptr);

std::vector<std::string> names_in(const rbk_asset& asset, rbk_kind kind);
/// The index of a named object, or nothing and an error that suggests the nearest name. `noun` is "clip" or the like.
std::optional<uint32_t> find_named(const rbk_asset& asset, rbk_kind kind, std::string_view noun,
                                   const std::string& name, const std::string& file, Diagnostics& diagnostics);

}  // namespace rigbake
