// The flags of a command, worked out from the descriptions of its options and of the recipe.
#pragma once

#include "cli/command.h"

namespace rigbake {

/// Whose field a flag sets.
enum class FlagOwner : uint8_t { kCommand, kRecipe, kGlobal };

struct Flag {
    std::string key;
    std::string name;         ///< Without the dashes. A switch also has the name "no-" + this.
    char letter = 0;          ///< The short form, or 0.
    std::string placeholder;  ///< Empty for a switch.
    std::string help;         ///< With the default, if there is one.
    std::string group;
    Value schema;
    FlagOwner owner = FlagOwner::kCommand;

    bool is_switch() const { return placeholder.empty(); }
    bool is_on() const { return is_switch() && schema["default"].truth(); }
    /// The form that changes the default, without the dashes: "no-meshes" for a switch that is on.
    std::string shown_name() const { return is_on() ? "no-" + name : name; }
};

/// The options that every command has.
struct GlobalOptions {
    bool json = false;
    bool quiet = false;
    std::optional<uint32_t> jobs;
};
void describe(Fields& fields, GlobalOptions& options);

std::vector<Flag> flags_of(const Command& command);

/// The JSON that means the same as the texts given to a flag. A text of the wrong kind stays a text, for the field's
/// reader to refuse. A switch's texts are "true" or "false".
Value flag_value(const Flag& flag, const std::vector<std::string>& texts);

}  // namespace rigbake
