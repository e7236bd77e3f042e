// A recipe is the inputs and settings of one asset. It is put together as JSON, from files and flags, and then read.
#pragma once

#include <span>

#include "bake/settings.h"
#include "formats/base/file_source.h"

namespace rigbake {

struct Recipe {
    Settings settings;
    std::string output;
    std::vector<std::string> allow_read;
    Value document;                             ///< What it was read from.
    std::vector<std::string> searched_folders;  ///< Where a new file could match one of its globs.

    bool lists_input(const std::string& path) const;
};

/// The keys that are also flags: all but "inputs" and "output".
std::vector<SettingGroup> describe_recipe_flags(Fields& fields, Recipe& recipe);
void describe(Fields& fields, Recipe& recipe);

/// For keys that take a list or one item alone.
Value as_list(const Value& value);

/// Rewrites the paths in a recipe's JSON, which are relative to `folder`, as seen from the working directory.
void rebase_paths(Value& document, const std::string& folder);

/// Lays `overlay` over `document`: objects merge key by key, "allow_read" adds up, and anything else replaces.
void overlay_recipe(Value& document, const Value& overlay);

/// The JSON for some files that the user named. If the first is a recipe file, that is its checked content, with its
/// globs expanded and the other files as further inputs. The folders that the globs reach go into `searched_folders`.
std::optional<Value> recipe_document(std::span<const std::string> files, FileSource& source, Diagnostics& diagnostics,
                                     std::vector<std::string>* searched_folders = nullptr);
/// `name` stands for the recipe in diagnostics.
std::optional<Recipe> read_recipe(const Value& document, const std::string& name, Diagnostics& diagnostics);

}  // namespace rigbake
