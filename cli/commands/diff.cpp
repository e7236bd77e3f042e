#include "cli/commands/diff.h"

#include <fmt/format.h>

#include <algorithm>

#include "bake/compare/compare.h"
#include "cli/asset/contents.h"
#include "formats/base/codes/export.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

struct DiffOptions {
    enum class ErrorAt : uint8_t { kVertices, kJoints };

    double tolerance_metres = 1e-4, mesh_tolerance_metres = 5e-4;
    ErrorAt error_at = ErrorAt::kVertices;
    std::vector<std::string> ignored;

    double tolerance_of(const Movement& movement) const {
        return movement.object == "mesh" ? mesh_tolerance_metres : tolerance_metres;
    }
    bool ignores(std::string_view word) const { return std::ranges::count(ignored, word) > 0; }
};

constexpr const char* kChangeWords[] = {"added", "lost", "changed"};
constexpr const char* kComparedObjects[] = {"joint", "morph", "rest_pose", "clip", "mesh", "path", "marker", "physics"};

void describe(Fields& fields, DiffOptions& options) {
    fields.length("tolerance", options.tolerance_metres, "How far a pose, path or collider may move", kNotNegative);
    fields.length("mesh_tolerance", options.mesh_tolerance_metres,
                  "How far a mesh's vertices may move in the same pose", kNotNegative);
    fields.choice("error_at", options.error_at, "Measure poses at vertices and joints, or at joints alone",
                  {"vertices", "joints"});
    fields
        .texts("ignore", options.ignored,
               "Leave out differences of one kind: added, lost, changed, joint, morph, rest_pose, clip, mesh, path, "
               "marker or physics")
        .shown_as("KIND");
}

Comparison compare_contents(const Contents& a, const Contents& b, const DiffOptions& options, const Context& context) {
    Comparison comparison;
    compare_scenes(a.scene, b.scene, options.error_at == DiffOptions::ErrorAt::kVertices, context, comparison);
    compare_paths(a.cooked.asset(), b.cooked.asset(), comparison);
    if (!options.ignores("physics")) compare_physics(a.cooked.asset(), b.cooked.asset(), comparison);
    std::erase_if(comparison.movements, [&](const Movement& movement) { return options.ignores(movement.object); });
    std::erase_if(comparison.changes, [&](const Change& change) {
        return options.ignores(change.object) || options.ignores(kChangeWords[static_cast<int>(change.kind)]);
    });
    return comparison;
}

std::string object_label(std::string object, const std::string& name) {
    std::ranges::replace(object, '_', ' ');
    return name.empty() ? object : fmt::format("{} '{}'", object, name);
}

std::string place_of_movement(const Movement& movement) {
    if (movement.metres == 0) return "";
    if (movement.metres_along) return format_length(*movement.metres_along) + " along";
    if (movement.joint.empty()) return "";
    return fmt::format("joint '{}'{}", movement.joint,
                       movement.seconds ? fmt::format(" at {:.3f} s", *movement.seconds) : "");
}

void report_changes(const std::vector<Change>& changes, const std::vector<std::string>& files, Report& report) {
    Table table{"", {"change", "object", "detail"}};
    Value& list = report.json.set("changes", Value::array());
    for (const Change& change : changes) {
        const char* word = kChangeWords[static_cast<int>(change.kind)];
        Value& item = list.push(Value::object({{"change", word}, {"object", change.object}, {"name", change.name}}));
        if (!change.detail.empty()) item.set("detail", change.detail);
        table.rows.push_back({word, object_label(change.object, change.name), change.detail});
    }
    if (changes.empty()) return;
    report.diagnostics.error(
        codes::kDiffers, {files[1]},
        fmt::format("{} from {}, starting with {} {}; if that is meant, update the file or use --ignore",
                    counted(changes.size(), "change"), files[0], table.rows[0][0], table.rows[0][1]));
    report.tables.push_back(std::move(table));
}

void report_movements(const std::vector<Movement>& movements, const std::vector<std::string>& files,
                      const DiffOptions& options, Report& report) {
    Table table{"", {"object", ">moved", "worst at", ""}};
    Value& list = report.json.set("movements", Value::array());
    const Movement* worst = nullptr;
    size_t over_count = 0;
    for (const Movement& movement : movements) {
        const bool over = !(movement.metres <= options.tolerance_of(movement));
        Value& item = list.push(Value::object(
            {{"object", movement.object}, {"name", movement.name}, {"distance", movement.metres}, {"over", over}}));
        if (!movement.joint.empty()) item.set("joint", movement.joint);
        if (movement.seconds) item.set("time", *movement.seconds);
        if (movement.metres_along) item.set("along", *movement.metres_along);
        // Clips and paths are always listed; of the rest, which can be thousands, only those that matter.
        if (over || movement.object == "clip" || movement.object == "path") {
            table.rows.push_back({object_label(movement.object, movement.name), format_length(movement.metres),
                                  place_of_movement(movement), over ? "over" : ""});
        }
        over_count += over;
        if (over && (!worst || movement.metres > worst->metres)) worst = &movement;
    }
    if (!table.rows.empty()) report.tables.push_back(std::move(table));
    if (!worst) return;
    const std::string place = place_of_movement(*worst);
    report.diagnostics.error(
        codes::kDiffers, {files[1], object_label(worst->object, worst->name) + (place.empty() ? "" : ", ") + place},
        fmt::format("moved {} from {}, and the tolerance is {} ({} over in all); if that is meant, update the file",
                    format_length(worst->metres), files[0], format_length(options.tolerance_of(*worst)), over_count));
}

Report run_diff(const DiffOptions& options, const Invocation& invocation) {
    std::vector<std::string> known(std::begin(kChangeWords), std::end(kChangeWords));
    known.insert(known.end(), std::begin(kComparedObjects), std::end(kComparedObjects));
    for (const std::string& word : options.ignored) {
        if (std::ranges::count(known, word) == 0)
            return usage_error(fmt::format("cannot ignore '{}'; {}", word, suggestion(word, known)));
    }
    Report report;
    const std::span<const std::string> files = invocation.inputs;
    const std::optional<Contents> a =
        load_contents(files.first(1), invocation, SourceForm::kAuthored, report.diagnostics);
    const std::optional<Contents> b =
        load_contents(files.last(1), invocation, SourceForm::kAuthored, report.diagnostics);
    if (!a || !b) return report;
    const Comparison comparison = compare_contents(*a, *b, options, invocation.context);
    report_changes(comparison.changes, invocation.inputs, report);
    report_movements(comparison.movements, invocation.inputs, options, report);
    report.json.set("same", !report.diagnostics.failed());
    if (!report.diagnostics.failed()) report.add_line("No difference is over the tolerance.");
    return report;
}

}  // namespace

Command diff_command() {
    return make_command(
        {.name = "diff",
         .summary = "Say what moved between two files, and by how much",
         .details = "A and B may each be a source file, a recipe or an .rbk file. Objects are paired by name. The exit "
                    "code is 1 if anything was added, lost or changed, or moved by more than the tolerance. Settings "
                    "such as --scale apply to whichever of the two is not baked.",
         .examples = {"rigbake diff hero.glb hero.rbk", "rigbake diff old.fbx new.fbx --tolerance 1mm --ignore added"},
         .inputs = "A B",
         .least_inputs = 2,
         .most_inputs = 2,
         .takes_settings = true},
        run_diff);
}

}  // namespace rigbake
