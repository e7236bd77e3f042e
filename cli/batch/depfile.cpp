#include "cli/batch/depfile.h"

#include "cli/system/disk.h"
#include "formats/base/codes/run.h"

namespace rigbake {
namespace {

std::string escaped_for_make(const std::string& path) {
    std::string text;
    size_t backslashes = 0;
    for (const char letter : path) {
        // Backslashes are literal, unless they come before a character that needs one.
        if (letter == ' ' || letter == '#' || letter == ':') text.append(backslashes + 1, '\\');
        if (letter == '$') text += '$';
        text += letter;
        backslashes = letter == '\\' ? backslashes + 1 : 0;
    }
    return text;
}

}  // namespace

bool write_depfile(const std::string& depfile, const std::string& output, std::span<const std::string> inputs,
                   Diagnostics& diagnostics) {
    std::string rule = escaped_for_make(output) + ":", empty_rules;
    for (const std::string& input : inputs) {
        rule += " " + escaped_for_make(input);
        empty_rules += escaped_for_make(input) + ":\n";  // so that Make goes on when a file is deleted
    }
    if (rule.find_first_of("\r\n\t") != std::string::npos) {
        return diagnostics.error(
            codes::kCannotWrite, {depfile},
            "a depfile cannot name a file with a line break or a tab in its path; rename the file");
    }
    return write_whole_file(depfile, bytes_of(rule + "\n" + empty_rules), diagnostics);
}

}  // namespace rigbake
