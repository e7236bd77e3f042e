#include "tests/support/run.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <stdexcept>

#include "formats/json/document.h"
#include "tests/support/places.h"
#include "tests/support/raised_codes.h"

namespace rigbake::test {

Value json_of(std::string_view text) {
    Diagnostics diagnostics;
    std::optional<Value> value = parse_json(bytes_of(text), "", diagnostics);
    if (!value) throw std::runtime_error(diagnostics.all()[0].message + " in: " + std::string(text.substr(0, 500)));
    return std::move(*value);
}

Value Outcome::json() const { return json_of(out.empty() ? err : out); }

Outcome run_program(const std::vector<std::string>& command, const std::string& folder) {
    const Scratch scratch;
    const std::string out = scratch / "out", err = scratch / "err";
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out.c_str(), O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err.c_str(), O_WRONLY | O_CREAT, 0600);
    if (!folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
    std::vector<char*> arguments(command.size() + 1);
    for (size_t i = 0; i < command.size(); ++i) arguments[i] = const_cast<char*>(command[i].c_str());
    pid_t child = 0;
    const int failure = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure != 0) throw std::runtime_error("cannot run " + command[0]);
    int status = 0;
    waitpid(child, &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_text(out), read_text(err)};
}

Outcome run_rigbake(std::vector<std::string> arguments, const std::string& folder) {
    const char* other = std::getenv("RIGBAKE_PROGRAM");
    arguments.insert(arguments.begin(), other ? other : build_path("rigbake"));
    Outcome outcome = run_program(arguments, folder);
    for (const Code& code : all_codes()) {
        if (outcome.err.find(" [" + std::string(code.name) + "]\n") != std::string::npos) record_raised(code.name);
    }
    return outcome;
}

}  // namespace rigbake::test
