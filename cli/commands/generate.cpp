#include "cli/commands/generate.h"

#include <fmt/format.h>

#include "cli/manual/completion.h"
#include "cli/manual/pages.h"
#include "cli/manual/schemas.h"
#include "cli/system/output.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

struct GenerateOptions {
    std::string output;
    bool force = false;
};

void describe(Fields& fields, GenerateOptions& options) {
    fields.text("output", options.output, "The file to write, in place of the standard output")
        .short_flag('o')
        .shown_as("FILE");
    describe_force(fields, options.force);
}

struct Generator {
    const char* name;
    std::string (*make)();
    OutputKind kind;
};

constexpr OutputKind kSchemaOutput{"a schema of rigbake's", R"({*"$schema"*"title": "rigbake *)"};
constexpr Generator kGenerators[] = {
    {"recipe-schema", recipe_schema, kSchemaOutput},
    {"manifest-schema", manifest_schema, kSchemaOutput},
    {"scenario-schema", scenario_schema, kSchemaOutput},
    {"man", man_page, {"rigbake's man page", ".TH RIGBAKE *"}},
    {"markdown", markdown_reference, {"rigbake's reference", "# *`rigbake generate markdown` writes this page*"}},
    {"bash", bash_completion, {"rigbake's completion", "# shellcheck shell=bash\n_rigbake()*"}},
    {"zsh", zsh_completion, {"rigbake's completion", "#compdef rigbake*"}},
    {"fish", fish_completion, {"rigbake's completion", "complete -c rigbake *"}}};

Report run_generate(const GenerateOptions& options, const Invocation& invocation) {
    std::vector<std::string> names;
    for (const Generator& generator : kGenerators) {
        names.emplace_back(generator.name);
        if (invocation.inputs[0] != generator.name) continue;
        if (options.output.empty()) return {.verbatim = generator.make()};
        Report report;
        write_output(options.output, bytes_of(generator.make()), generator.kind, options.force, report.diagnostics);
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
