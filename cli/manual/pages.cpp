#include "cli/manual/pages.h"

#include <fmt/format.h>

#include "cli/options/help.h"
#include "cli/version.h"

namespace rigbake {
namespace {

constexpr std::string_view kStreams =
    "Results go to the standard output, as tables or with --json. Diagnostics and progress go to the standard error.";
constexpr std::string_view kSettingsIntro =
    "Each is a flag, and a key of a recipe or manifest with underscores for its hyphens. A switch has both forms, "
    "--name and --no-name. A list's flag may be repeated. An object's flag takes JSON, or KEY=VALUE.";

// Flags that several commands share are listed once, apart from them.
std::vector<Flag> flags_owned_by(const Command& command, FlagOwner owner) {
    std::vector<Flag> flags = flags_of(command);
    std::erase_if(flags, [&](const Flag& flag) { return flag.owner != owner; });
    return flags;
}

std::vector<Flag> shared_flags(FlagOwner owner) {
    return flags_owned_by({{.takes_settings = true}, [](Fields&) {}}, owner);
}

std::string details_of(const CommandText& about) {
    return fmt::format("{}. {}{}", about.summary, about.details,
                       about.takes_settings ? " It also takes every setting." : "");
}

std::string roff(std::string_view text) {
    std::string safe = text.starts_with('.') || text.starts_with('\'') ? "\\&" : "";
    for (const char letter : text) safe += letter == '\\' ? "\\e" : letter == '-' ? "\\-" : std::string(1, letter);
    return safe;
}

std::string roff_flags(const std::vector<Flag>& flags) {
    std::string text, group = "Options";
    for (const Flag& flag : flags) {
        if (flag.group != group) text += fmt::format(".SS {}\n", group = flag.group);
        text += fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff(flag_synopsis(flag)), roff(flag.help));
    }
    return text;
}

std::string escaped_markdown(std::string_view text, std::string_view special) {
    std::string safe;
    for (const char letter : text) (safe += special.find(letter) == std::string_view::npos ? "" : "\\") += letter;
    return safe;
}

std::string markdown_flags(const std::vector<Flag>& flags) {
    std::string text, group;
    for (const Flag& flag : flags) {
        if (flag.group != group) {
            group = flag.group;
            text +=
                fmt::format("{}\n| Flag | Meaning |\n|---|---|\n", group == "Options" ? "" : "\n### " + group + "\n");
        }
        text += fmt::format("| `{}` | {} |\n", escaped_markdown(flag_synopsis(flag), "|"),
                            escaped_markdown(flag.help, "|*<"));
    }
    return text;
}

}  // namespace

std::string man_page() {
    std::string text = fmt::format(
        ".TH RIGBAKE 1 \"\" \"rigbake {}\"\n.SH NAME\nrigbake \\- {}\n.SH SYNOPSIS\n"
        "\\fBrigbake\\fR \\fICOMMAND\\fR [\\fIOPTIONS\\fR]\n.SH DESCRIPTION\n{}\n{}.SH COMMANDS\n",
        version(), kToolSummary, roff(kStreams), roff_flags(shared_flags(FlagOwner::kGlobal)));
    for (const Command& command : all_commands()) {
        const CommandText& about = command.text;
        text += fmt::format(".SS rigbake {} {}\n{}\n.PP\n.RS\n.nf\n", about.name, roff(about.inputs),
                            roff(details_of(about)));
        for (const std::string& example : about.examples) text += roff(example) + '\n';
        text += ".fi\n.RE\n" + roff_flags(flags_owned_by(command, FlagOwner::kCommand));
    }
    return text + fmt::format(".SH SETTINGS\n{}\n{}.SH EXIT STATUS\n{}.\n", roff(kSettingsIntro),
                              roff_flags(shared_flags(FlagOwner::kRecipe)), kExitCodes);
}

std::string markdown_reference() {
    std::string text = fmt::format(
        "# Commands and settings\n\n`rigbake generate markdown` writes this page.\n\n{}\nExit codes: {}.\n\nEvery "
        "command takes these:\n{}",
        kStreams, kExitCodes, markdown_flags(shared_flags(FlagOwner::kGlobal)));
    for (const Command& command : all_commands()) {
        const CommandText& about = command.text;
        text += fmt::format("\n## `rigbake {} {}`\n\n{}\n\n```text\n", about.name, about.inputs,
                            escaped_markdown(details_of(about), "*<"));
        for (const std::string& example : about.examples) text += example + '\n';
        text += "```\n" + markdown_flags(flags_owned_by(command, FlagOwner::kCommand));
    }
    return text +
           fmt::format("\n## Settings\n\n{}\n{}", kSettingsIntro, markdown_flags(shared_flags(FlagOwner::kRecipe)));
}

}  // namespace rigbake
