#include "cli/batch/manifest.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "bake/rig/names.h"
#include "cli/asset/recipe.h"
#include "cli/system/disk.h"
#include "formats/base/codes/input.h"
#include "formats/base/text.h"
#include "formats/import.h"
#include "formats/json/document.h"
#include "formats/json/paths.h"

namespace rigbake {
namespace {

// Repeats the fields of a recipe, so that each checks its value as a recipe would and then keeps it as JSON.
void describe_kept(Fields& fields, void (*describe_part)(Fields&, Recipe&),
                   const std::function<Value&(const char*)>& slot) {
    struct Checker {
        Recipe recipe;
        Fields fields;
    };
    const auto checker = std::make_shared<Checker>();
    describe_part(checker->fields, checker->recipe);
    for (const Field& field : checker->fields.all()) {
        fields.custom(field.key.c_str(), field.help.c_str(), field.schema,
                      [checker, &field, slot](const Value& value, const Cursor& at) {
                          slot(field.key.c_str()) = value;
                          checker->recipe = Recipe();
                          return field.read(value, at);
                      });
    }
}

void describe_layer(Fields& fields, Value& settings) {
    describe_kept(
        fields, [](Fields& all, Recipe& recipe) { describe_recipe_flags(all, recipe); },
        [&settings](const char* key) -> Value& { return settings.member(key); });
}

}  // namespace

// Not in the unnamed namespace, where `read_fields` would not find them.
static void describe(Fields& fields, Manifest::Layer& layer) { describe_layer(fields, layer.settings); }

static void describe(Fields& fields, Manifest::Entry& entry) {
    fields.texts("each", entry.each, "Globs; every source or recipe file that matches is an asset of its own");
    describe_kept(
        fields, [](Fields& all, Recipe& recipe) { describe_inputs(all, recipe.settings); },
        [&entry](const char* /*key*/) -> Value& { return entry.inputs; });
    fields.texts("except", entry.except, "Globs of files to leave out");
    fields.text("output", entry.output, "Within the output folder: the .rbk file or, with \"each\", a folder");
    describe_layer(fields, entry.settings);
}

static void describe(Fields& fields, Manifest::Override& change) {
    fields.texts("match", change.match, "Globs; the settings apply to assets whose first input or output matches")
        .required();
    fields.text("profile", change.profile, "Apply only in this profile");
    describe_layer(fields, change.settings);
}

// `Fields::list`, but with one description for all the items: theirs has every setting, and there may be thousands.
template <class Item>
static Field& describe_long_list(Fields& fields, const char* key, std::vector<Item>& items, const char* help) {
    Field& field = fields.list(key, items, help);
    field.read = [&items, as_usual = field.read](const Value& value, const Cursor& at) {
        if (!value.is_array()) return as_usual(value, at);
        Item item;
        Fields of_item;
        describe(of_item, item);
        items.clear();
        bool ok = true;
        for (size_t i = 0; i < value.items().size(); ++i) {
            ok = of_item.read(value[i], at.item(i)) && ok;
            items.push_back(std::exchange(item, Item()));
        }
        return ok;
    };
    return field;
}

void describe(Fields& fields, Manifest& manifest) {
    fields.text("output_folder", manifest.output_folder,
                "Where the .rbk files go; a profile's go in a folder of its name inside it");
    fields.size("max_total_bytes", manifest.max_total_bytes, "Fail if all outputs together are larger");
    fields.object("defaults", manifest.defaults, "Settings for every asset");
    fields.named("profiles", manifest.profiles, "Sets of settings, chosen with --profile");
    describe_long_list(fields, "assets", manifest.assets, "What to bake").required();
    describe_long_list(fields, "overrides", manifest.overrides, "Settings for some of the assets");
}

std::optional<Manifest> read_manifest(const std::string& file, Diagnostics& diagnostics) {
    const std::optional<Bytes> bytes = read_whole_file(file, diagnostics);
    const auto refuse_asset = [&] {
        diagnostics.error(codes::kUnsupportedFormat, {file},
                          "this is one asset, not a manifest; give it to `rigbake bake`, or write a manifest for its "
                          "folder with `rigbake init`");
        return std::nullopt;
    };
    if (!bytes) return std::nullopt;
    if (const Format format = recognise(*bytes);
        format != Format::kJson && format != Format::kUnknown && !has_extension(file, ".json"))
        return refuse_asset();
    const std::optional<Value> document = parse_json(*bytes, file, diagnostics);
    if (document && !document->contains("assets") && (document->contains("inputs") || is_paths_document(*document)))
        return refuse_asset();
    Manifest manifest{file};
    if (!document || !read_fields(*document, {file, "", diagnostics}, manifest)) return std::nullopt;

    bool ok = true;
    for (size_t i = 0; i < manifest.assets.size(); ++i) {
        Manifest::Entry& entry = manifest.assets[i];
        entry.line = (*document)["assets"][i].line();
        const bool both = !entry.each.empty() && !entry.inputs.is_null();
        if (both || (entry.each.empty() && entry.inputs.is_null() && entry.output.empty())) {
            ok = diagnostics.error(
                codes::kBadValue, {file, fmt::format("assets[{}]", i), entry.line},
                "give either \"each\", for an asset a file, or \"inputs\", for one asset from them all");
        }
    }
    const std::vector<std::string> profiles = names_of(manifest.profiles);
    for (size_t i = 0; i < manifest.overrides.size(); ++i) {
        const std::string& name = manifest.overrides[i].profile;
        if (name.empty() || std::find(profiles.begin(), profiles.end(), name) != profiles.end()) continue;
        ok = diagnostics.error(codes::kUnknownName,
                               {file, fmt::format("overrides[{}]", i), (*document)["overrides"][i].line()},
                               fmt::format("there is no profile '{}'; {}", name, suggestion(name, profiles)));
    }
    return ok ? std::optional(std::move(manifest)) : std::nullopt;
}

}  // namespace rigbake
