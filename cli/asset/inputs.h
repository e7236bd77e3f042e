// From the files on a command line to an asset.
#pragma once

#include <span>

#include "bake/pipeline.h"
#include "cli/asset/disk_files.h"
#include "cli/asset/recipe.h"
#include "rbk/core.h"

namespace rigbake {

/// A baked file, opened. Moving it keeps handles valid.
class OpenAsset {
public:
    /// Unpacks a packed file, and verifies the checksum. `file` names it in the error.
    static std::optional<OpenAsset> open(Bytes bytes, const std::string& file, Diagnostics& diagnostics);
    OpenAsset(OpenAsset&&) = default;
    OpenAsset& operator=(OpenAsset&&) = default;

    /// Those of the plain file.
    const Bytes& bytes() const { return bytes_; }
    bool is_packed() const { return is_packed_; }
    size_t file_size() const { return file_size_; }
    const rbk_asset& asset() const { return asset_; }

private:
    OpenAsset() = default;

    Bytes bytes_;
    rbk_asset asset_{};
    size_t file_size_ = 0;
    bool is_packed_ = false;
};

/// The recipe for some source files, or for a recipe file and any further inputs, with `flags` laid over it.
std::optional<Recipe> load_recipe(std::span<const std::string> inputs, const Value& flags, DiskFiles& files,
                                  Diagnostics& diagnostics);
/// Imports every input, reporting all that fail, and prepares them. The caller applies the policy to `found`.
std::optional<Prepared> prepare_recipe(const Recipe& recipe, DiskFiles& files, const Context& context,
                                       Diagnostics& found);
/// Prepares and bakes, under the recipe's policy. If `rig` is given, it receives the scene that was compressed.
std::optional<Bytes> bake_recipe(const Recipe& recipe, DiskFiles& files, const Context& context,
                                 Diagnostics& diagnostics, Scene* rig = nullptr);

/// Adds the `folders` that globs reach to a depfile's `prerequisites`, so that a new file there bakes it again.
/// A folder that the bake itself writes into would always look newer, and gets a note instead. False if that is denied.
bool watch_searched_folders(std::span<const std::string> folders, const LintSettings& policy, const std::string& output,
                            const std::string& depfile, std::vector<std::string>& prerequisites,
                            Diagnostics& diagnostics);

/// Whether the file is an .rbk by its name or by its first bytes.
bool is_baked_file(const std::string& path);
std::optional<OpenAsset> open_baked_file(const std::string& path, Diagnostics& diagnostics);

struct LoadedAsset {
    Recipe recipe;  ///< For a baked file, the flags alone. Its policy also judges what a command finds later.
    OpenAsset opened;
    Scene rig;  ///< What was compressed; empty for a baked file.
};
/// Opens one baked file, or else bakes sources or a recipe in memory.
std::optional<LoadedAsset> load_asset(std::span<const std::string> inputs, const Value& flags, const Context& context,
                                      Diagnostics& diagnostics);

std::vector<std::string> names_in(const rbk_asset& asset, rbk_kind kind);
/// The index of a named object, or nothing and an error that suggests the nearest name. `noun` is "clip" or the like.
std::optional<uint32_t> find_named(const rbk_asset& asset, rbk_kind kind, std::string_view noun,
                                   const std::string& name, const std::string& file, Diagnostics& diagnostics);

}  // namespace rigbake
