#include "cli/manual/completion.h"

#include <fmt/format.h>

#include "cli/options/flags.h"

namespace rigbake {
namespace {

std::string choices_of(const Flag& flag) {
    std::string words;
    for (const Value& choice : flag.schema["enum"].items()) words += (words.empty() ? "" : " ") + choice.text();
    return words;
}

// The first clause of a description, without the characters that some shell treats specially in one.
std::string hint_of(const std::string& help) {
    std::string hint = help.substr(0, help.find_first_of(";:("));
    std::erase_if(hint,
                  [](char letter) { return std::string_view("'\"\\[]$`").find(letter) != std::string_view::npos; });
    return hint;
}

std::string hint_of(const Flag& flag) { return hint_of(flag.is_on() ? "Turn off: " + flag.help : flag.help); }

}  // namespace

std::string bash_completion() {
    std::string names, flags, choices;
    for (const Command& command : all_commands()) {
        names += command.text.name + " ";
        flags += fmt::format("        {}) words=\"--help", command.text.name);
        for (const Flag& flag : flags_of(command)) {
            flags += " --" + flag.shown_name();
            if (choices_of(flag).empty()) continue;
            choices +=
                fmt::format("        \"{} --{}\") words=\"{}\" ;;\n", command.text.name, flag.name, choices_of(flag));
        }
        flags += "\" ;;\n";
    }
    return fmt::format(R"sh(# shellcheck shell=bash
_rigbake() {{
    local current=${{COMP_WORDS[COMP_CWORD]}} words=
    [[ $COMP_CWORD == 1 ]] && words="{}--help --version"
    [[ $current == -* ]] && case ${{COMP_WORDS[1]}} in
{}    esac
    case "${{COMP_WORDS[1]}} ${{COMP_WORDS[COMP_CWORD - 1]}}" in
{}    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}}
complete -o default -F _rigbake rigbake
)sh",
                       names, flags, choices);
}

std::string zsh_completion() {
    std::string names, cases;
    for (const Command& command : all_commands()) {
        names += fmt::format("    '{}:{}'\n", command.text.name, hint_of(command.text.summary));
        cases += fmt::format("    {}) _arguments '1:command:' '*:file:_files'", command.text.name);
        for (const Flag& flag : flags_of(command)) {
            const std::string action = choices_of(flag).empty() ? ":value:_files" : ":value:(" + choices_of(flag) + ")";
            cases += fmt::format(" \\\n        '*--{}[{}]{}'", flag.shown_name(), hint_of(flag),
                                 flag.is_switch() ? "" : action);
        }
        cases += " ;;\n";
    }
    return fmt::format(
        "#compdef rigbake\nlocal -a rigbake_commands=(\n{})\n"
        "(( CURRENT == 2 )) && {{ _describe command rigbake_commands; return }}\ncase $words[2] in\n{}esac\n",
        names, cases);
}

std::string fish_completion() {
    std::string text;
    for (const Command& command : all_commands()) {
        text += fmt::format("complete -c rigbake -f -n __fish_use_subcommand -a {} -d '{}'\n", command.text.name,
                            hint_of(command.text.summary));
        for (const Flag& flag : flags_of(command)) {
            const std::string value = choices_of(flag).empty() ? " -r" : " -x -a '" + choices_of(flag) + "'";
            text += fmt::format("complete -c rigbake -n '__fish_seen_subcommand_from {}' -l {}{} -d '{}'\n",
                                command.text.name, flag.shown_name(), flag.is_switch() ? "" : value, hint_of(flag));
        }
    }
    return text;
}

}  // namespace rigbake
