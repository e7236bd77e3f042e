#include "cli/options/help.h"

#include <fmt/format.h>

namespace rigbake {
namespace {

constexpr size_t kHelpWidth = 100, kFlagColumn = 32;

// `text` after `lead`, with every line starting at `column`.
std::string wrapped(std::string lead, size_t column, std::string_view text) {
    std::string lines = !lead.empty() && lead.size() + 2 > column ? lead + "\n" + std::string(column, ' ')
                                                                  : lead.append(column - lead.size(), ' ');
    for (size_t used = column; !text.empty();) {
        const std::string_view word = text.substr(0, text.find(' '));
        text.remove_prefix(std::min(word.size() + 1, text.size()));
        if (used > column) {
            const bool fits = used + 1 + word.size() <= kHelpWidth;
            lines += fits ? " " : "\n" + std::string(column, ' ');
            used = fits ? used + 1 : column;
        }
        lines += word;
        used += word.size();
    }
    return lines + '\n';
}

}  // namespace

std::string flag_synopsis(const Flag& flag) {
    return fmt::format("{}--{}{}{}", flag.letter ? fmt::format("-{}, ", flag.letter) : "",
                       (flag.is_on() ? "[no-]" : "") + flag.name, flag.is_switch() ? "" : " ", flag.placeholder);
}

std::string overview_help(std::span<const Command> commands) {
    std::string text = fmt::format("rigbake {}.\n\nUsage: rigbake COMMAND [OPTIONS]\n\nCommands:\n", kToolSummary);
    for (const Command& command : commands) text += wrapped("  " + command.text.name, 14, command.text.summary);
    return text + fmt::format(
                      "\n`rigbake COMMAND --help` explains a command, and `rigbake --version` gives the release.\n"
                      "Exit codes: {}.\n",
                      kExitCodes);
}

std::string command_help(const Command& command) {
    const CommandText& about = command.text;
    std::string text = fmt::format("{}.\n\nUsage: rigbake {} {} [OPTIONS]\n", about.summary, about.name, about.inputs);
    if (!about.details.empty()) text += '\n' + wrapped("", 0, about.details);
    if (!about.examples.empty()) text += "\nExamples:\n";
    for (const std::string& example : about.examples) text += fmt::format("  {}\n", example);
    const bool lists_settings = about.name == "bake";
    std::string group;
    for (const Flag& flag : flags_of(command)) {
        if (flag.owner == FlagOwner::kRecipe && !lists_settings) continue;
        if (flag.group != group) text += fmt::format("\n{}:\n", group = flag.group);
        text += wrapped("  " + flag_synopsis(flag), kFlagColumn, flag.help);
    }
    if (about.takes_settings && !lists_settings)
        text += "\nIt also takes the settings that `rigbake bake --help` lists.\n";
    return text;
}

}  // namespace rigbake
