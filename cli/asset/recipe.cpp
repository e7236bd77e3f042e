#include "cli/asset/recipe.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/batch/glob.h"
#include "cli/system/disk.h"
#include "formats/base/codes/build.h"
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

// A glob stands for the sources and JSON files that match it and are not listed before it, in the order of their names.
bool expand_globs(Value& document, const char* key, const std::string& file, std::vector<std::string>* searched_folders,
                  Diagnostics& diagnostics) {
    if (!document.contains(key)) return true;
    const Value written = as_list(document[key]);
    Value inputs = Value::array();
    std::set<std::string> listed{join_path("", file)};
    GlobExpander expander;
    bool ok = true;
    for (const Value& input : written.items()) {
        const std::string& glob = input.is_text() ? input.text() : input["file"].text();
        std::vector<std::string> matches = expander.expand(glob, diagnostics);
        const bool is_glob = matches != std::vector{glob};
        std::erase_if(matches, [&](const std::string& match) {
            return is_glob && !has_source_extension(match) && !has_extension(match, ".json");
        });
        if (matches.empty()) {
            ok = diagnostics.error(codes::kNoMatch, {file, key, input.line()},
                                   fmt::format("'{}' matches no source file; correct or remove it", glob));
        }
        for (const std::string& match : matches) {
            if (!listed.insert(match).second && is_glob) continue;
            Value& added = inputs.push(input);
            (added.is_text() ? added : added.member("file")) = match;
        }
        if (is_glob && searched_folders) add_searched_folders(glob, *searched_folders);
    }
    document.set(key, std::move(inputs));
    return ok;
}

// Null if the file is a source of some kind instead.
std::optional<Value> read_recipe_file(const std::string& file, FileSource& source,
                                      std::vector<std::string>* searched_folders, Diagnostics& diagnostics) {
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
    for (const char* key : {"inputs", "parts"}) {
        if (!expand_globs(*document, key, file, searched_folders, diagnostics)) return std::nullopt;
    }
    // The recipe's folder is its project root.
    overlay_recipe(*document, Value::object({{"allow_read", join_path(folder_of(file), ".")}}));
    return document;
}

}  // namespace

bool Recipe::lists_input(const std::string& path) const {
    return std::ranges::any_of(source_files(settings),
                               [&](const InputFile* input) { return same_file(input->file, path); }) ||
           std::ranges::any_of(settings.play.library_files,
                               [&](const std::string& file) { return same_file(file, path); });
}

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
    for (const char* key : {"inputs", "parts", "output", "allow_read", "reference_skeleton", "library"}) {
        if (document.contains(key)) document.set(key, rebased(document[key], folder));
    }
    const Value sockets = document["sockets"];
    for (const Member& socket : sockets.members()) {
        if (socket.value.contains("file")) document.member("sockets").set(socket.key, rebased(socket.value, folder));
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

std::optional<Value> recipe_document(std::span<const std::string> files, FileSource& source, Diagnostics& diagnostics,
                                     std::vector<std::string>* searched_folders) {
    std::optional<Value> document =
        files.empty() ? Value() : read_recipe_file(files[0], source, searched_folders, diagnostics);
    if (!document) return std::nullopt;
    Value inputs = as_list((*document)["inputs"]);
    for (const std::string& file : files.subspan(document->is_null() ? 0 : std::min<size_t>(1, files.size())))
        inputs.push(file);
    document->set("inputs", std::move(inputs));
    return document;
}

std::optional<Recipe> read_recipe(const Value& document, const std::string& name, Diagnostics& diagnostics) {
    Recipe recipe{.document = document};
    recipe.settings.name = name;
    return read_fields(document, {name, "", diagnostics}, recipe) ? std::optional(std::move(recipe)) : std::nullopt;
}

}  // namespace rigbake
