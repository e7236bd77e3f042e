#include "cli/commands/sample.h"

#include <fmt/format.h>

#include "bake/rig/names.h"
#include "cli/asset/inputs.h"
#include "cli/options/misuse.h"
#include "cli/report/text.h"
#include "cli/sample/path.h"
#include "cli/sample/play.h"
#include "cli/sample/poses.h"
#include "formats/base/codes/run.h"

namespace rigbake {
namespace {

struct SampleOptions {
    std::string clip;
    std::vector<double> times;
    rbk_wrap wrap = RBK_WRAP_CLAMP;
    bool csv = false;
    PoseSampleOptions pose;
    PlaySampleOptions play;
    PathSampleOptions path;
};

void describe(Fields& fields, SampleOptions& options) {
    fields.text("clip", options.clip, "The clip to sample; without one, the rest pose");
    fields.numbers("times", options.times, "When to sample, in seconds");
    fields.choice("wrap", options.wrap, "What happens past either end", {"clamp", "loop", "ping_pong"});
    describe(fields, options.pose);
    describe(fields, options.play);
    describe(fields, options.path);
    fields.boolean("csv", options.csv, "Print the first table as CSV");
}

void sample_skeleton(const LoadedAsset& loaded, const std::string& file, const SampleOptions& options, Report& report) {
    const rbk_asset& asset = loaded.opened.asset();
    const Repertoire repertoire(asset, loaded.recipe.settings.play.libraries);
    const std::vector<double> times = options.times.empty() ? std::vector{0.0} : options.times;
    std::vector<SampledFrame> frames;
    if (!options.play.tree.empty()) {
        frames = sample_tree(asset, repertoire, file, options.play, times, report);
    } else if (options.clip.empty()) {
        frames.assign(times.size(), rest_frame(asset));
    } else if (const auto index = resolve_name({options.clip, {file}}, repertoire.clips, "clip", report.diagnostics)) {
        const Offered<rbk_clip>& clip = repertoire.clips[*index];
        if (clip.status != RBK_OK) {
            report.diagnostics.error(codes::kBadBakedFile, {file}, "the clip needs a newer runtime; update rigbake");
            return;
        }
        frames = sample_clip(asset, clip.handle, times, options.wrap);
        sample_motion(clip, times, options.wrap, report);
    }
    if (!report.diagnostics.failed()) report_frames(asset, file, frames, times, options.pose, report);
}

Report run_sample(SampleOptions options, const Invocation& invocation) {
    if (!options.clip.empty() + !options.play.tree.empty() + !options.path.path.empty() > 1) {
        return usage_error("give only one of --clip, --tree and --path");
    }
    if (options.path.path.empty() && count_path_queries(options.path) > 0) {
        return usage_error("name the path to sample with --path");
    }
    if (options.csv && invocation.json) return usage_error("give only one of --csv and --json");
    if (options.play.tree.empty() && !options.play.changes.empty())
        return usage_error("--set needs a tree; name one with --tree");
    const VertexSampleOptions& vertex = options.pose.vertex;
    if (!vertex.vertices && (vertex.level != 0 || vertex.skinning != SkinningMethod::kLinear)) {
        return usage_error("--level and --skinning change only the vertices; add --vertices");
    }
    if (std::string fault = settings_misuse(invocation); !fault.empty()) return usage_error(std::move(fault));
    options.pose.as_table = !invocation.json;
    Report report;
    const std::string& file = invocation.inputs[0];
    const auto loaded = load_asset(invocation.inputs, invocation.settings, invocation.context, report.diagnostics);
    if (!loaded) return report;
    if (options.path.path.empty()) {
        sample_skeleton(*loaded, file, options, report);
    } else {
        sample_path(loaded->opened.asset(), file, options.path, options.times, options.wrap, report);
    }
    if (options.csv && !report.diagnostics.failed() && !report.tables.empty())
        report.verbatim = format_csv(report.tables[0]);
    return report;
}

}  // namespace

Command sample_command() {
    return make_command<SampleOptions>(
        {.name = "sample",
         .summary = "Print poses, vertices or path points, as the runtime gives them",
         .details =
             "FILE is an .rbk file. A source file or a recipe is baked in memory first. Positions are in metres, "
             "in model space. With --json every number reads back exactly.",
         .examples = {"rigbake sample hero.rbk --clip walk --times 0,0.5 --joints Head",
                      "rigbake sample hero.rbk --clip walk --times 0.5 --vertices --json",
                      "rigbake sample hero.rbk --library moves.rbk --clip run --times 0.2",
                      "rigbake sample rail.rbk --path rail --distances 0,1.5 --csv"},
         .inputs = "FILE",
         .most_inputs = 1,
         .takes_settings = true},
        [](const SampleOptions& options, const Invocation& invocation) { return run_sample(options, invocation); });
}

}  // namespace rigbake
