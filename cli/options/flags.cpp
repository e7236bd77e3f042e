#include "cli/options/flags.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/asset/recipe.h"
#include "formats/base/text.h"
#include "formats/json/document.h"

namespace rigbake {
namespace {

bool allows_type(const Value& schema, const char* type) {
    const Value& types = schema["type"];
    const auto& choices = (schema.contains("anyOf") ? schema["anyOf"] : schema["oneOf"]).items();
    return types == type || std::find(types.items().begin(), types.items().end(), Value(type)) != types.items().end() ||
           std::any_of(choices.begin(), choices.end(), [&](const Value& each) { return allows_type(each, type); });
}

std::string shown_default(const Value& value) {
    if (value.is_number()) return fmt::format("{:g}", value.number());
    std::string text = value.text();
    for (const Value& item : value.items()) text += (text.empty() ? "" : ",") + shown_default(item);
    return text;
}

Flag make_flag(const Field& field, FlagOwner owner, std::string group) {
    Flag flag{field.key, field.key, field.letter, field.placeholder, field.help, std::move(group), field.schema, owner};
    std::replace(flag.name.begin(), flag.name.end(), '_', '-');
    const std::string fallback = flag.is_on() ? "on" : field.is_required ? "" : shown_default(field.schema["default"]);
    if (!fallback.empty()) flag.help += fmt::format(" (default: {})", fallback);
    return flag;
}

Value value_from_text(const Value& schema, const std::string& text) {
    const bool takes_list = allows_type(schema, "array"), takes_object = allows_type(schema, "object");
    if ((takes_object && trimmed(text).starts_with('{')) || (takes_list && trimmed(text).starts_with('['))) {
        Diagnostics ignored;
        if (std::optional<Value> parsed = parse_json(bytes_of(text), "", ignored)) return std::move(*parsed);
    } else if (const size_t equals = text.find('='); takes_object && equals != std::string::npos) {
        const std::string key = text.substr(0, equals);
        const Value& inner =
            schema["properties"].contains(key) ? schema["properties"][key] : schema["additionalProperties"];
        return Value::object({{key, value_from_text(inner, text.substr(equals + 1))}});
    }
    if (allows_type(schema, "boolean") && (text == "true" || text == "false")) return text == "true";
    if (allows_type(schema, "number") || allows_type(schema, "integer")) {
        if (const auto number = parse_number(trimmed(text))) return *number;
    }
    if (!takes_list) return text;
    const Value& item = schema["items"];
    const bool is_listable = allows_type(item, "number") || allows_type(item, "integer") || item.contains("enum");
    if (!is_listable)
        return allows_type(schema, "string") && !schema.contains("items") ? text
                                                                          : Value::array({value_from_text(item, text)});
    Value list = Value::array();
    for (size_t start = 0; start <= text.size();) {
        const size_t end = std::min(text.find(',', start), text.size());
        list.push(value_from_text(item, text.substr(start, end - start)));
        start = end + 1;
    }
    return list;
}

}  // namespace

void describe(Fields& fields, GlobalOptions& options) {
    fields.boolean("json", options.json, "Print the result as JSON");
    fields.boolean("quiet", options.quiet, "Print only warnings and errors").short_flag('q');
    fields
        .integer("jobs", options.jobs,
                 "How many threads to use; the output does not depend on it (default: one a core)", {1, 1024})
        .short_flag('j');
}

std::vector<Flag> flags_of(const Command& command) {
    std::vector<Flag> flags;
    const auto add = [&](const Field& field, FlagOwner owner, const char* group) {
        if (std::none_of(flags.begin(), flags.end(), [&](const Flag& flag) { return flag.key == field.key; })) {
            flags.push_back(make_flag(field, owner, group));
        }
    };
    Fields own, global, settings;
    GlobalOptions options;
    command.describe(own);
    describe(global, options);
    for (const Field& field : own.all()) add(field, FlagOwner::kCommand, "Options");
    for (const Field& field : global.all()) add(field, FlagOwner::kGlobal, "Options");
    if (!command.text.takes_settings) return flags;

    Recipe recipe;
    const std::vector<SettingGroup> groups = describe_recipe_flags(settings, recipe);
    for (size_t i = 0, group = 0; i < settings.all().size(); ++i) {
        while (group + 1 < groups.size() && groups[group + 1].first_field <= i) ++group;
        add(settings.all()[i], FlagOwner::kRecipe, groups[group].title);
    }
    return flags;
}

Value flag_value(const Flag& flag, const std::vector<std::string>& texts) {
    Value result;
    for (const std::string& text : texts) {
        const Value value = value_from_text(flag.schema, text);
        if (!result.is_array() || !value.is_array() || flag.schema.contains("maxItems")) {
            result.merge(value);
            continue;
        }
        for (const Value& item : value.items()) result.push(item);
    }
    return result;
}

}  // namespace rigbake
