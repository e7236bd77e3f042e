#include "cli/commands/bake.h"

#include "cli/disk.h"
#include "cli/inspect/asset.h"
#include "cli/recipe.h"

namespace rigbake {
namespace {

struct BakeOptions {
    std::string output;
};

void describe(Fields& fields, BakeOptions& options) {
    fields.text("output", options.output, "The .rbk file to write").short_flag('o').shown_as("FILE");
}

Report run_bake(const BakeOptions& options, const Invocation& invocation) {
    Report report;
    DiskFiles files;
    const auto recipe = load_recipe(invocation.inputs, invocation.settings, files, report.diagnostics);
    if (!recipe) return report;
    const std::string& output = options.output.empty() ? recipe->output : options.output;
    if (output.empty()) return usage_error("no output was named; add -o FILE.rbk");
    std::optional<Bytes> bytes = bake_recipe(*recipe, files, invocation.context, report.diagnostics);
    if (!bytes || !write_whole_file(output, *bytes, report.diagnostics)) return report;
    if (const auto opened = OpenAsset::open(std::move(*bytes), output, report.diagnostics)) {
        inspect_asset(*opened, output, Detail::kSummary, report);
    }
    return report;
}

}  // namespace

Command bake_command() {
    return make_command({.name = "bake",
                         .summary = "Bake one asset from one or more files",
                         .inputs = "INPUT...",
                         .takes_settings = true},
                        run_bake);
}

}  // namespace rigbake
