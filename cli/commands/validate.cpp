#include "cli/commands/validate.h"

#include <atomic>
#include <map>

#include "bake/lint/skeleton_outline.h"
#include "bake/lint/stages.h"
#include "bake/unbake/unbake.h"
#include "cli/asset/contents.h"
#include "cli/commands/validate_targets.h"
#include "cli/options/misuse.h"
#include "cli/report/code_catalogue.h"
#include "cli/system/disk.h"
#include "formats/base/codes/input.h"

namespace rigbake {
namespace {

struct ValidateOptions {
    FindingsFormat format = FindingsFormat::kText;
    std::string profile;
    bool list_codes = false;
};

void describe(Fields& fields, ValidateOptions& options) {
    fields.choice("format", options.format, "The form of the report on stdout", findings_format_names());
    fields.text("profile", options.profile, "The profile of a manifest to check its assets under");
    fields.boolean("list_codes", options.list_codes, "Explain every diagnostic code, and check nothing");
}

SkeletonOutline with_baked(SkeletonOutline outline, OpenAsset baked) {
    const auto kept = std::make_shared<const OpenAsset>(std::move(baked));
    outline.baked = {outline.file, kept->asset(), {kept, &kept->bytes()}};
    return outline;
}

std::optional<SkeletonOutline> read_outline(const std::string& path, Diagnostics& diagnostics) {
    if (is_baked_file(path)) {
        std::optional<OpenAsset> baked = open_baked_file(path, diagnostics);
        if (!baked) return std::nullopt;
        SkeletonOutline outline = outline_of(baked->asset(), path);
        return with_baked(std::move(outline), std::move(*baked));
    }
    std::optional<Contents> contents = load_contents({&path, 1}, {}, SourceForm::kAuthored, diagnostics);
    return contents ? std::optional(with_baked(outline_of(contents->scene), std::move(contents->cooked)))
                    : std::nullopt;
}

/// A reference skeleton, or why there is none.
struct LoadedReference {
    std::optional<SkeletonOutline> outline;
    Diagnostics errors;
};

/// Its warnings are dropped: it is not the file being judged.
LoadedReference load_reference(const std::string& path) {
    Diagnostics found;
    LoadedReference reference{read_outline(path, found)};
    if (reference.outline && reference.outline->joints.empty()) {
        reference.outline.reset();
        found.error(codes::kBadValue, {path}, "it has no joints, so it cannot be a reference skeleton; name a rig");
    }
    for (const Diagnostic& entry : found.all()) {
        if (!reference.outline && entry.severity == Severity::kError) reference.errors.add(entry);
    }
    return reference;
}

/// Reads each reference once. The targets point into the result.
std::map<std::string, LoadedReference> attach_references(std::vector<ValidationTarget>& targets) {
    std::map<std::string, LoadedReference> references;
    for (ValidationTarget& target : targets) {
        if (!target.recipe) continue;
        LintSettings& lint = target.recipe->settings.lint;
        if (lint.reference_skeleton.empty()) continue;
        const auto [entry, is_new] = references.try_emplace(lint.reference_skeleton);
        LoadedReference& reference = entry->second;
        if (is_new) reference = load_reference(lint.reference_skeleton);
        if (reference.outline) lint.reference = &*reference.outline;
        target.findings.diagnostics.merge(reference.errors);
    }
    return references;
}

void validate_baked(const std::string& path, const Settings& settings, const Context& context,
                    Diagnostics& diagnostics) {
    const LintSettings& lint = settings.lint;
    Diagnostics found;
    if (const std::optional<OpenAsset> baked = open_baked_file(path, found)) {
        if (lint.reference && rbk_count(&baked->asset(), RBK_JOINT) > 0) {
            compare_skeletons(outline_of(baked->asset(), path), *lint.reference, found);
            check_binding({path, baked->asset()}, *lint.reference, true, found);
        }
        check_budgets(baked->asset(), baked->file_size(), path, lint, found);
        if (settings.mesh.check_intersections) judge_baked_intersections(baked->asset(), path, context, found);
    }
    diagnostics.merge(apply_policy(found, lint));
}

Findings validate_target(const ValidationTarget& target, const Context& context) {
    Findings findings = target.findings;
    if (!target.recipe) return findings;
    // One asset that is too large for the machine must not hide what is wrong with the others.
    try {
        if (target.is_baked) {
            validate_baked(findings.name, target.recipe->settings, context, findings.diagnostics);
        } else {
            DiskFiles files;
            bake_recipe(*target.recipe, files, context, findings.diagnostics);
        }
    } catch (const std::exception& error) {
        report_exception(error, findings.name, findings.diagnostics);
    }
    return findings;
}

std::vector<Findings> validate_all(const Invocation& invocation, const std::string& profile) {
    std::vector<ValidationTarget> targets = find_validation_targets(invocation.inputs, invocation.settings, profile);
    const std::map<std::string, LoadedReference> references = attach_references(targets);
    Context context{.parallel_for = invocation.context.parallel_for, .lint = true};
    if (targets.size() == 1) context.progress = invocation.context.progress;

    std::vector<Findings> findings(targets.size());
    std::atomic<uint64_t> done = 0;
    context.parallel_for(targets.size(), [&](size_t i) {
        findings[i] = validate_target(targets[i], context);
        invocation.context.progress("validating", ++done, targets.size());
    });
    return findings;
}

Report list_codes(const Invocation& invocation) {
    if (!invocation.inputs.empty()) return usage_error("--list-codes checks no files; leave out one or the other");
    Report report;
    report.json.set("codes", code_catalogue_json());
    if (!invocation.json) report.verbatim = code_catalogue_page();
    return report;
}

Report run_validate(const ValidateOptions& options, const Invocation& invocation) {
    if (options.list_codes) return list_codes(invocation);
    if (invocation.inputs.empty()) return usage_error("nothing to validate; name files or folders");
    if (std::string fault = format_misuse(invocation, options.format); !fault.empty())
        return usage_error(std::move(fault));
    const std::vector<Findings> findings = validate_all(invocation, options.profile);
    const FindingsFormat format = invocation.json ? FindingsFormat::kJson : options.format;
    Report report;
    for (const Findings& asset : findings) report.diagnostics.merge(asset.diagnostics);
    if (format != FindingsFormat::kText || !invocation.quiet)
        report.verbatim = print_findings(findings, format, "validate");
    return report;
}

}  // namespace

Command validate_command() {
    return make_command(
        {.name = "validate",
         .summary = "Report everything that is wrong with sources, recipes, manifests, folders and baked files",
         .details = "Each file is an asset of its own, a manifest stands for its assets, and folders are searched. A "
                    "source or recipe is baked in memory, "
                    "so every fault of a bake is found, and its art is judged too: pops, stray weights, bind poses, "
                    "uneven scales and open loops. A baked file is checked for damage and against the budgets and the "
                    "reference skeleton. Nothing is written. Warnings fail the run only with --strict or --deny.",
         .examples = {"rigbake validate art/", "rigbake validate hero.glb --strict --allow pop --max-joints 80",
                      "rigbake validate clips/ --reference-skeleton hero.fbx --format sarif > rigbake.sarif"},
         .inputs = "INPUT...",
         .least_inputs = 0,
         .takes_settings = true},
        run_validate);
}

}  // namespace rigbake
