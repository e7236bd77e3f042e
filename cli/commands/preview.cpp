#include "cli/commands/preview.h"

#include <fmt/format.h>

#include "bake/lint/stages.h"
#include "cli/asset/inputs.h"
#include "cli/asset/libraries.h"
#include "cli/options/misuse.h"
#include "cli/preview/error_plots.h"
#include "cli/preview/images.h"
#include "cli/preview/page.h"
#include "cli/preview/replay.h"
#include "cli/preview/sources.h"
#include "cli/system/disk.h"
#include "cli/system/output.h"
#include "cli/version.h"
#include "formats/base/base64.h"
#include "formats/base/codes/input.h"
#include "formats/base/text.h"
#include "formats/scene/scene.h"

namespace rigbake {
namespace {

// In base 64 this stays below the longest string that a browser holds, which is 512 MiB in Chromium.
constexpr size_t kLargestPreviewBytes = size_t{256} << 20;

constexpr OutputKind kPageOutput{"a page of rigbake's", "<!DOCTYPE html>*<title>rigbake preview</title>*"};

struct PreviewOptions {
    std::string output;
    std::string replay;
    bool force = false;
};

void describe(Fields& fields, PreviewOptions& options) {
    fields.text("output", options.output, "The .html file to write").short_flag('o').shown_as("FILE");
    describe_force(fields, options.force);
    fields.text("replay", options.replay, "A run to replay, as `simulate --record` wrote it").shown_as("FILE");
}

std::string preview_usage_fault(const PreviewOptions& options, const Invocation& invocation) {
    if (same_file(options.replay, options.output)) return kOutputIsAnInput;
    const std::string fault = output_misuse(invocation, options.output, {".html", ".htm"});
    return fault.empty() ? settings_misuse(invocation) : fault;
}

// Also checks that every tree will find its clips, since the page could only fail.
Value libraries_for_page(const rbk_asset& asset, std::span<const BakedFile> libraries, const std::string& file,
                         Diagnostics& diagnostics) {
    const Repertoire repertoire(asset, libraries);
    Bytes memory;
    for (const Offered<rbk_tree>& tree : repertoire.trees) start_player(tree, repertoire, file, memory, diagnostics);
    Value encoded = Value::array();
    for (const BakedFile& library : libraries) {
        if (library.bytes->size() > kLargestPreviewBytes) {
            diagnostics.error(codes::kOverLimit, {library.name}, "a page holds 256 MiB; preview a part of the library");
        } else {
            encoded.push(to_base64(*library.bytes));
        }
    }
    return encoded;
}

// The error plots need the source, which a baked file no longer has.
std::optional<OpenAsset> load_for_preview(const Invocation& invocation, Value& data, Diagnostics& diagnostics) {
    std::optional<LoadedAsset> loaded =
        load_asset(invocation.inputs, invocation.settings, invocation.context, diagnostics);
    if (!loaded) return std::nullopt;
    const bool baked = is_baked_file(invocation.inputs[0]);
    const rbk_asset& asset = loaded->opened.asset();
    const Settings& settings = loaded->recipe.settings;
    data.set("errors", baked ? Value::array() : error_plots(asset, loaded->rig, settings, invocation.context));
    Diagnostics found;
    data.set("images", page_images(*loaded, invocation.inputs[0], invocation.context, found));
    data.set("libraries", libraries_for_page(asset, settings.play.libraries, invocation.inputs[0], found));
    data.set("sources", page_sources(*loaded, invocation.context, found));
    Value sockets = Value::array();
    for (const Socket& socket : settings.assembly.sockets) sockets.push(socket.name);
    data.set("sockets", std::move(sockets));
    diagnostics.merge(apply_policy(found, settings.lint));
    return diagnostics.failed() ? std::nullopt : std::optional(std::move(loaded->opened));
}

Report run_preview(const PreviewOptions& options, const Invocation& invocation) {
    if (std::string fault = preview_usage_fault(options, invocation); !fault.empty()) {
        return usage_error(std::move(fault));
    }
    Report report;
    Value data = Value::object({{"title", valid_utf8(file_stem(invocation.inputs[0]))}, {"version", version()}});
    const std::optional<OpenAsset> opened = load_for_preview(invocation, data, report.diagnostics);
    if (!opened) return report;
    const size_t asset_bytes = opened->bytes().size();
    if (asset_bytes > kLargestPreviewBytes) {
        report.diagnostics.error(
            codes::kOverLimit, {invocation.inputs[0]},
            fmt::format("the asset is {}, and a page holds 256 MiB; preview a part of it", format_bytes(asset_bytes)));
        return report;
    }
    if (!options.replay.empty()) {
        std::optional<Value> replay = load_replay(options.replay, opened->asset(), report.diagnostics);
        if (!replay) return report;
        data.set("replay", std::move(*replay));
    }
    data.set("asset", to_base64(opened->bytes()));

    const std::optional<std::string> page = assemble_page(embedded_page_parts(), std::move(data), report.diagnostics);
    if (!page || !write_output(options.output, bytes_of(*page), kPageOutput, options.force, report.diagnostics))
        return report;
    report.json.set("file", options.output);
    report.json.set("bytes", page->size());
    report.add_line(fmt::format("{}: {}; open it in a browser", options.output, format_bytes(page->size())));
    return report;
}

}  // namespace

Command preview_command() {
    return make_command(
        {.name = "preview",
         .summary = "Write one HTML page that plays the asset, offline",
         .details = "INPUT is an .rbk file, or source files or a recipe, which are baked in memory first. The page "
                    "holds the asset, the runtime built for WebAssembly and the shipped shaders, and needs no network. "
                    "The plot of error over time needs the source; from an .rbk file it shows the worst error alone.",
         .examples = {"rigbake preview hero.rbk -o hero.html", "rigbake preview hero.json rail.svg -o hero.html",
                      "rigbake preview level.rbk --replay run.json -o run.html"},
         .inputs = "INPUT...",
         .takes_settings = true},
        run_preview);
}

}  // namespace rigbake
