#include "cli/commands/generate.h"

#include <fmt/core.h>

#include "cli/manual/completion.h"
#include "cli/manual/pages.h"
#include "cli/manual/schemas.h"
#include "cli/system/disk.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

struct GenerateOptions {
    std::string output;
};

void describe(Fields& fields, GenerateOptions& options) {
    fields.text("output", options.output, "The file to write, in place of the standard output")
        .short_flag('o')
        .shown_as("FILE");
}

struct Generator {
    const char* name;
    std::string (*make)();
};

constexpr Generator kGenerators[] = {{"recipe-schema", recipe_schema},
                                     {"manifest-schema", manifest_schema},
                                     {"scenario-schema", scenario_schema},
                                     {"man", man_page},
                                     {"markdown", markdown_reference},
                                     {"bash", bash_completion},
                                     {"zsh", zsh_completion},
                                     {"fish", fish_completion}};

Report run_generate(const GenerateOptions& options, const Invocation& invocation) {
    std::vector<std::string> names;
    for (const Generator& generator : kGenerators) {
        names.emplace_back(generator.name);
        if (invocation.inputs[0] != generator.name) continue;
        if (options.output.empty()) return {.verbatim = generator.make()};
        Report report;
        write_whole_file(options.output, bytes_of(generator.make()), report.diagnostics);
        return report;
    }
    return usage_error(
        fmt::format("cannot generate '{}'; {}", invocation.inputs[0], suggestion(invocation.inputs[0], names)));
}

}  // namespace

Command generate_command() {
    return make_command(
        {.name = "generate",
         .summary = "Print a JSON Schema, the man page or shell completion",
         .details = "WHAT is recipe-schema, manifest-schema, scenario-schema, man, markdown, bash, zsh or fish. "
                    "Each is made from the flags and keys of this very program.",
         .examples = {"rigbake generate recipe-schema -o recipe.schema.json", "source <(rigbake generate bash)"},
         .inputs = "WHAT",
         .most_inputs = 1},
        run_generate);
}

}  // namespace rigbake
