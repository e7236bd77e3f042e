#include "cli/options/args.h"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "cli/asset/recipe.h"
#include "cli/options/help.h"
#include "cli/version.h"
#include "formats/base/codes/run.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

// The texts given to each flag, and the positional arguments.
struct SplitWords {
    std::vector<std::vector<std::string>> texts;
    std::vector<std::string> inputs;
    std::string error;
};

std::string unknown_flag(const std::string& word, const std::vector<Flag>& flags) {
    std::vector<std::string> names;
    names.reserve(flags.size());
    for (const Flag& flag : flags) names.push_back("--" + flag.shown_name());
    const std::string name = word.substr(0, word.find('=')), hint = suggestion(name, names);
    return fmt::format("unknown option '{}'{}", name, hint.ends_with('?') ? "; " + hint : "");
}

const Flag* flag_spelt(const std::string& word, const std::vector<Flag>& flags) {
    const auto found = std::ranges::find_if(flags, [&](const Flag& flag) {
        return word == "--" + flag.name || word == "--" + flag.shown_name() ||
               (flag.letter && word == std::string{'-', flag.letter});
    });
    return found == flags.end() ? nullptr : &*found;
}

// CLI11 takes any word as a value, so that `-o --json` would write a file of that name.
std::string forgotten_value(const std::vector<std::string>& words, const std::vector<Flag>& flags) {
    for (size_t i = 0; i + 1 < words.size() && words[i] != "--"; ++i) {
        const Flag* flag = flag_spelt(words[i], flags);
        if (!flag || flag->is_switch()) continue;
        const std::string& value = words[++i];
        if (flag_spelt(value.substr(0, value.find('=')), flags)) return fmt::format("--{} needs a value", flag->name);
        if (value == "-" && flag->placeholder == "FILE") {
            return fmt::format("--{} needs the name of a file, and '-' does not stand for a stream", flag->name);
        }
    }
    return "";
}

SplitWords split_words(const std::vector<Flag>& flags, std::vector<std::string> words) {
    SplitWords split{std::vector<std::vector<std::string>>(flags.size())};
    const std::string forgotten = forgotten_value(words, flags);
    CLI::App app;
    // On Windows it would take a path that starts with a slash for an option.
    app.allow_windows_style_options(false);
    app.set_help_flag();
    app.allow_extras();
    app.add_option("positional", split.inputs)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    std::vector<CLI::Option*> options;
    for (const Flag& flag : flags) {
        const std::string names = fmt::format("{}--{}", flag.letter ? fmt::format("-{},", flag.letter) : "", flag.name);
        CLI::Option* option = flag.is_switch() ? app.add_flag(fmt::format("{},--no-{}{{false}}", names, flag.name))
                                               : app.add_option(names)->allow_extra_args(false);
        options.push_back(option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll));
    }
    try {
        std::reverse(words.begin(), words.end());
        app.parse(words);
    } catch (const CLI::ParseError& error) {
        const std::string what = error.what();
        split.error =
            what.find("missing") == std::string::npos ? what : what.substr(0, what.find(':')) + " needs a value";
    }
    for (const std::string& word : app.remaining()) {
        if (word != "--" && split.error.empty()) split.error = unknown_flag(word, flags);
    }
    if (!forgotten.empty()) split.error = forgotten;
    // An unset shell variable must not come to mean the working directory.
    if (split.error.empty() && std::ranges::count(split.inputs, "") > 0) split.error = "an argument is empty";
    for (size_t i = 0; i < flags.size(); ++i) split.texts[i] = options[i]->results();
    return split;
}

// Reads the flags of one owner into its fields, and words any fault as one of the command line.
Value read_flags(const Fields& fields, FlagOwner owner, const std::vector<Flag>& flags, const SplitWords& split,
                 Diagnostics& diagnostics) {
    Value given = Value::object();
    const std::string no_file;
    for (size_t i = 0; i < flags.size(); ++i) {
        if (flags[i].owner != owner) continue;
        const Field& field = *std::find_if(fields.all().begin(), fields.all().end(),
                                           [&](const Field& each) { return each.key == flags[i].key; });
        Diagnostics found;
        if (!split.texts[i].empty()) {
            field.read(given.append(field.key, flag_value(flags[i], split.texts[i])),
                       {no_file, "--" + flags[i].name, found});
        } else if (field.is_required) {
            found.error(codes::kUsage, {}, fmt::format("{} is missing ({})", flag_synopsis(flags[i]), field.help));
        }
        for (const Diagnostic& fault : found.all())
            diagnostics.error(codes::kUsage, {"", fault.where.place}, fault.message);
    }
    return given;
}

Arguments parse_command(const Command& command, const std::vector<std::string>& words) {
    const CommandText& about = command.text;
    const std::vector<Flag> flags = flags_of(command);
    SplitWords split = split_words(flags, words);
    if (split.error.empty() && (split.inputs.size() < about.least_inputs || split.inputs.size() > about.most_inputs)) {
        split.error = split.inputs.empty()
                          ? fmt::format("`{}` needs {}", about.name, about.inputs)
                          : fmt::format("`{}` takes {}, and was given {}: {}", about.name,
                                        about.inputs.empty() ? "no files" : about.inputs,
                                        counted(split.inputs.size(), "file"), quoted_list(split.inputs));
    }
    Arguments arguments;
    Diagnostics& diagnostics = arguments.instead.diagnostics;
    Fields global, own, settings;
    describe(global, arguments.global);
    read_flags(global, FlagOwner::kGlobal, flags, split, diagnostics);
    if (!split.error.empty()) {
        diagnostics.error(codes::kUsage, {},
                          split.error.ends_with('?')
                              ? split.error
                              : fmt::format("{}; see `rigbake {} --help`", split.error, about.name));
        return arguments;
    }
    command.describe(own);
    read_flags(own, FlagOwner::kCommand, flags, split, diagnostics);
    Recipe checked;
    if (about.takes_settings) describe_recipe_flags(settings, checked);
    arguments.settings = read_flags(settings, FlagOwner::kRecipe, flags, split, diagnostics);
    arguments.inputs = std::move(split.inputs);
    if (!diagnostics.failed()) arguments.command = &command;
    return arguments;
}

Arguments print_only(std::string text) { return {.instead = {.verbatim = std::move(text)}}; }

}  // namespace

Arguments parse_arguments(std::span<const Command> commands, const std::vector<std::string>& words) {
    const auto is_help = [](const std::string& word) { return word == "--help" || word == "-h"; };
    if (words.empty()) {
        Arguments arguments{.instead = usage_error("no command was given")};
        arguments.instead.verbatim = overview_help(commands);
        return arguments;
    }
    if (words[0] == "--version") return print_only(fmt::format("rigbake {}\n", version()));
    const bool help_first = is_help(words[0]) || words[0] == "help";
    if (help_first && (words.size() == 1 || is_help(words[1]) || words[1] == "help"))
        return print_only(overview_help(commands));

    const std::string& name = words[help_first ? 1 : 0];
    std::vector<std::string> names;
    for (const Command& command : commands) {
        names.push_back(command.text.name);
        if (command.text.name != name) continue;
        const bool help =
            help_first || std::any_of(words.begin(), std::find(words.begin(), words.end(), "--"), is_help);
        return help ? print_only(command_help(command)) : parse_command(command, {words.begin() + 1, words.end()});
    }
    if (name.starts_with('-') || name == "version") {
        return {.instead = usage_error(fmt::format(
                    "'{}' is not a command; options go after the command, except for --help and --version", name))};
    }
    return {.instead = usage_error(fmt::format("unknown command '{}'; {}", name, suggestion(name, names)))};
}

}  // namespace rigbake
