#include "cli/asset/recipe.h"

#include <algorithm>

#include "cli/system/disk.h"
#include "formats/base/codes/input.h"
#include "formats/base/fields.h"
#include "formats/import.h"
#include "formats/json/document.h"
#include "formats/json/paths.h"

namespace rigbake {
namespace {

// A path, a list of paths, or a list of inputs.
Value rebased(const Value& value, const std::string& folder) {
    Value result = value;
    if (value.is_text()) {
        result = written_path(folder, value.text());
    } else if (value.is_array()) {
        result = Value::array();
        for (const Value& item : value.items()) result.push(rebased(item, folder));
    } else if (value.contains("file")) {
        result.set("file", rebased(value["file"], folder));
    }
    result.set_line(value.line());
    return result;
}

// Null if the file is a source of some kind instead.
std::optional<Value> read_recipe_file(const std::string& file, FileSource& source, Diagnostics& diagnostics) {
    if (!has_extension(file, ".json")) return Value();
    const std::optional<Bytes> bytes = source.read(file, diagnostics);
    if (!bytes) return std::nullopt;
    if (recognise(*bytes) != Format::kJson) return Value();
    std::optional<Value> document = parse_json(*bytes, file, diagnostics);
    if (!document) return std::nullopt;
    if (is_paths_document(*document)) return Value();
    if (document->contains("assets")) {
        diagnostics.error(codes::kUnsupportedFormat, {file},
                          "this is a manifest of several assets; give it to `rigbake build`");
        return std::nullopt;
    }
    if (document->contains("duration") && !document->contains("inputs") && !document->contains("physics")) {
        diagnostics.error(codes::kUnsupportedFormat, {file},
                          "this is a scenario, not an asset; give it to `rigbake simulate ASSET --scenario`");
        return std::nullopt;
    }
    if (!read_recipe(*document, file, diagnostics)) return std::nullopt;
    rebase_paths(*document, folder_of(file));
    // The recipe's folder is its project root.
    overlay_recipe(*document, Value::object({{"allow_read", join_path(folder_of(file), ".")}}));
    return document;
}

}  // namespace

Value as_list(const Value& value) {
    return value.is_array() ? value : value.is_null() ? Value::array() : Value::array({value});
}

std::vector<SettingGroup> describe_recipe_flags(Fields& fields, Recipe& recipe) {
    const size_t first = fields.all().size();
    fields.texts("allow_read", recipe.allow_read, "A folder or file outside the project that inputs may refer to")
        .shown_as("PATH");
    std::vector<SettingGroup> groups = describe_settings(fields, recipe.settings);
    groups.front().first_field = first;
    return groups;
}

void describe(Fields& fields, Recipe& recipe) {
    describe_inputs(fields, recipe.settings);
    fields.text("output", recipe.output, "The .rbk file to write");
    describe_recipe_flags(fields, recipe);
}

void rebase_paths(Value& document, const std::string& folder) {
    for (const char* key : {"inputs", "output", "allow_read", "reference_skeleton"}) {
        if (document.contains(key)) document.set(key, rebased(document[key], folder));
    }
}

void overlay_recipe(Value& document, const Value& overlay) {
    if (!overlay.is_object()) return;
    Value allowed = as_list(document["allow_read"]);
    const Value added = as_list(overlay["allow_read"]);
    for (const Value& path : added.items()) allowed.push(path);
    document.merge(overlay);
    if (!allowed.items().empty()) document.set("allow_read", std::move(allowed));
}

std::optional<Value> recipe_document(std::span<const std::string> files, FileSource& source, Diagnostics& diagnostics) {
    std::optional<Value> document = files.empty() ? Value() : read_recipe_file(files[0], source, diagnostics);
    if (!document) return std::nullopt;
    Value inputs = as_list((*document)["inputs"]);
    for (const std::string& file : files.subspan(document->is_null() ? 0 : std::min<size_t>(1, files.size())))
        inputs.push(file);
    document->set("inputs", std::move(inputs));
    return document;
}

std::optional<Recipe> read_recipe(const Value& document, const std::string& name, Diagnostics& diagnostics) {
    Recipe recipe;
    recipe.settings.name = name;
    return read_fields(document, {name, "", diagnostics}, recipe) ? std::optional(std::move(recipe)) : std::nullopt;
}

}  // namespace rigbake
