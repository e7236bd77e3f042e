// Projects that use rigbake from outside its checkout.
#pragma once

#include <gtest/gtest.h>

#include "tests/support/places.h"
#include "tests/support/run.h"

namespace rigbake::test {

/// Runs a bash script that stops at the first failure, with `arguments` as $1 and on.
inline Outcome run_script(const std::string& script, const std::string& folder,
                          std::vector<std::string> arguments = {}) {
    arguments.insert(arguments.begin(), {"bash", "-euo", "pipefail", "-c", script, "script"});
    return run_program(arguments, folder);
}

inline testing::AssertionResult succeeded(const Outcome& outcome) {
    if (outcome.exit_code == 0) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "exit code " << outcome.exit_code << "\n" << outcome.out << outcome.err;
}

/// `name`.gltf, and beside it its buffer `buffer`. Returns the buffer's path.
inline std::string write_split_gltf(const Scratch& folder, const std::string& name, const std::string& buffer,
                                    const std::string& uri) {
    std::string text = read_text(source_path("tests/data/cases/broken_missing_buffer.gltf"));
    const std::string missing = "never_committed.bin";
    folder.write(name + ".gltf", text.replace(text.find(missing), missing.size(), uri));
    return folder.write(buffer, read_text(source_path("tests/data/cases/hero body+1.bin")));
}

}  // namespace rigbake::test
