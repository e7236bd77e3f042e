#include "cli/options/misuse.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/asset/idle_settings.h"
#include "cli/asset/inputs.h"
#include "cli/system/disk.h"
#include "formats/base/text.h"

namespace rigbake {

bool names_an_input(const Invocation& invocation, const std::string& path) {
    return std::ranges::any_of(invocation.inputs, [&](const std::string& input) { return same_file(input, path); });
}

std::string output_misuse(const Invocation& invocation, const std::string& output,
                          std::initializer_list<std::string_view> extensions) {
    const std::string_view usual = *extensions.begin();
    if (output.empty()) return fmt::format("no output was named; add -o FILE{}", usual);
    if (is_folder(output) || with_slashes(output).ends_with('/')) {
        return fmt::format("'{}' is a folder; name a file, such as '{}'", output,
                           join_path(output, file_stem(invocation.inputs[0]) + std::string(usual)));
    }
    if (std::ranges::none_of(extensions, [&](std::string_view each) { return has_extension(output, each); })) {
        return fmt::format("this command writes only {} files; name the output '{}'", usual,
                           with_extension(output, usual));
    }
    return names_an_input(invocation, output) ? kOutputIsAnInput : "";
}

std::string settings_misuse(const Invocation& invocation) {
    if (!is_baked_file(invocation.inputs[0])) return "";
    for (const Member& setting : invocation.settings.members()) {
        if (is_policy_setting(setting.key) || setting.key == "library") continue;
        return fmt::format(
            "'{}' is already baked, so {} cannot apply; give settings with its source, or leave them out",
            invocation.inputs[0], flag_for(setting));
    }
    return "";
}

std::string format_misuse(const Invocation& invocation, FindingsFormat format) {
    const bool clash = invocation.json && format != FindingsFormat::kText && format != FindingsFormat::kJson;
    return clash ? "--json and --format ask for different reports; leave one out" : "";
}

}  // namespace rigbake
