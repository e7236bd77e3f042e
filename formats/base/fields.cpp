#include "formats/base/fields.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/base/codes/input.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

std::string shown(const Value& value) {
    switch (value.kind()) {
        case Value::Kind::kNull: return "null";
        case Value::Kind::kBool: return value.truth() ? "true" : "false";
        case Value::Kind::kNumber: return fmt::format("{}", value.number());
        case Value::Kind::kText: return fmt::format("'{}'", valid_utf8(value.text().substr(0, 60)));
        case Value::Kind::kArray: return "a list of " + std::to_string(value.items().size());
        case Value::Kind::kObject: break;
    }
    return "an object";
}

std::string within(Range range) {
    const bool has_low = range.low > Range{}.low, has_high = range.high < 4294967295.0;
    if (has_low && has_high) return fmt::format(" from {} to {}", range.low, range.high);
    if (range.low == kPositive.low) return " above 0";
    if (has_low) return fmt::format(" of at least {}", range.low);
    return has_high ? fmt::format(" of at most {}", range.high) : "";
}

bool in_range(double number, Range range) { return number >= range.low && number <= range.high; }

Value typed(const char* type) { return Value::object({{"type", type}}); }

Value number_schema(Value type, Range range) {
    Value schema = Value::object({{"type", std::move(type)}});
    if (range.low > Range{}.low) schema.set("minimum", range.low);
    if (range.high < Range{}.high) schema.set("maximum", range.high);
    return schema;
}

Value length_schema(Range range) {
    Value schema = number_schema(Value::array({"number", "string"}), range);
    schema.set("pattern", "^ *[-+0-9.eE]+ *([mMcC]?[mM])? *$");
    return schema;
}

Value vec3_schema() {
    return Value::object({{"type", "array"}, {"items", typed("number")}, {"minItems", 3}, {"maxItems", 3}});
}

Value with_default(Value schema, Value fallback) {
    schema.set("default", std::move(fallback));
    return schema;
}

std::optional<double> parse_size(std::string_view text) {
    constexpr std::pair<std::string_view, double> kUnits[] = {
        {"kib", 0x1p10}, {"mib", 0x1p20}, {"gib", 0x1p30}, {"kb", 1e3}, {"mb", 1e6}, {"gb", 1e9},
        {"k", 1e3},      {"m", 1e6},      {"g", 1e9},      {"b", 1},    {"", 1}};
    const std::string lower = lower_case(trimmed(text));
    const auto* unit = std::find_if(std::begin(kUnits), std::end(kUnits),
                                    [&](const auto& entry) { return lower.ends_with(entry.first); });
    const auto number = parse_number(trimmed(std::string_view(lower).substr(0, lower.size() - unit->first.size())));
    return number ? std::optional(*number * unit->second) : std::nullopt;
}

// Each reader serves both a plain member and an optional one.
template <class Target>
ReadValue boolean_reader(Target& member) {
    return [&member](const Value& value, const Cursor& at) {
        if (!value.is_bool()) return at.expected(value, "true or false");
        member = value.truth();
        return true;
    };
}

template <class Target>
ReadValue number_reader(Target& member, Range range) {
    return [&member, range](const Value& value, const Cursor& at) {
        if (!in_range(value.number(NAN), range)) return at.expected(value, "a number" + within(range));
        member = value.number();
        return true;
    };
}

template <class Target>
ReadValue integer_reader(Target& member, Range range) {
    return [&member, range](const Value& value, const Cursor& at) {
        const double number = value.number(NAN);
        if (!in_range(number, range) || !in_range(number, {0, UINT32_MAX}) || number != std::floor(number)) {
            return at.expected(value, "a whole number" + within(range));
        }
        member = static_cast<uint32_t>(number);
        return true;
    };
}

template <class Target>
ReadValue length_reader(Target& member, Range range) {
    return [&member, range](const Value& value, const Cursor& at) {
        const double metres = value.is_text() ? parse_length(value.text()).value_or(NAN) : value.number(NAN);
        if (!in_range(metres, range)) {
            return at.expected(value, fmt::format("a length{}, in metres or as 0.1mm, 2cm or 1m", within(range)));
        }
        member = metres;
        return true;
    };
}

template <class Target>
ReadValue vec3_reader(Target& member) {
    return [&member](const Value& value, const Cursor& at) {
        const Vec3 read{value[size_t{0}].number(NAN), value[1].number(NAN), value[2].number(NAN)};
        if (value.items().size() != 3 || std::isnan(length(read))) return at.expected(value, "three numbers");
        if (!in_range(length(read), {})) return at.expected(value, "three numbers of a smaller size");
        member = read;
        return true;
    };
}

bool read_items(const Value& value, const Cursor& at, const ReadValue& read) {
    if (!value.is_array()) return at.expected(value, "a list");
    bool ok = true;
    for (size_t i = 0; i < value.items().size(); ++i) ok = read(value[i], at.item(i)) && ok;
    return ok;
}

}  // namespace

Cursor Cursor::member(std::string_view key) const {
    return {file, path.empty() ? std::string(key) : fmt::format("{}.{}", path, key), diagnostics};
}

Cursor Cursor::item(size_t index) const { return {file, fmt::format("{}[{}]", path, index), diagnostics}; }

bool Cursor::expected(const Value& value, std::string_view what) const {
    return diagnostics.error(codes::kBadValue, location(value), fmt::format("expected {}, not {}", what, shown(value)));
}

Fields::Fields() = default;
Fields::~Fields() = default;

Field& Fields::add(const char* key, const char* help, const char* placeholder, Value schema, ReadValue read) {
    return fields_.emplace_back(Field{key, help, std::move(schema), std::move(read), placeholder});
}

Field& Fields::boolean(const char* key, bool& member, const char* help) {
    return add(key, help, "", with_default(typed("boolean"), member), boolean_reader(member));
}

Field& Fields::boolean(const char* key, std::optional<bool>& member, const char* help) {
    return add(key, help, "", typed("boolean"), boolean_reader(member));
}

Field& Fields::number(const char* key, double& member, const char* help, Range range) {
    return add(key, help, "NUMBER", with_default(number_schema("number", range), member), number_reader(member, range));
}

Field& Fields::number(const char* key, std::optional<double>& member, const char* help, Range range) {
    return add(key, help, "NUMBER", number_schema("number", range), number_reader(member, range));
}

Field& Fields::integer(const char* key, uint32_t& member, const char* help, Range range) {
    return add(key, help, "N", with_default(number_schema("integer", range), member), integer_reader(member, range));
}

Field& Fields::integer(const char* key, std::optional<uint32_t>& member, const char* help, Range range) {
    return add(key, help, "N", number_schema("integer", range), integer_reader(member, range));
}

Field& Fields::length(const char* key, double& metres, const char* help, Range range) {
    const std::string fallback = metres < 0.1 ? fmt::format("{:g}mm", metres * 1000) : fmt::format("{:g}m", metres);
    return add(key, help, "LENGTH", with_default(length_schema(range), fallback), length_reader(metres, range));
}

Field& Fields::length(const char* key, std::optional<double>& metres, const char* help, Range range) {
    return add(key, help, "LENGTH", length_schema(range), length_reader(metres, range));
}

Field& Fields::size(const char* key, std::optional<uint64_t>& bytes, const char* help) {
    const Value schema = number_schema(Value::array({"integer", "string"}), kNotNegative);
    return add(key, help, "SIZE", schema, [&bytes](const Value& value, const Cursor& at) {
        const double number = value.is_text() ? parse_size(value.text()).value_or(NAN) : value.number(NAN);
        if (!in_range(number, kNotNegative)) return at.expected(value, "a size, in bytes or as 200kB, 64MiB or 2GB");
        bytes = static_cast<uint64_t>(std::round(number));
        return true;
    });
}

Field& Fields::text(const char* key, std::string& member, const char* help) {
    const Value schema = member.empty() ? typed("string") : with_default(typed("string"), member);
    return add(key, help, "NAME", schema, [&member](const Value& value, const Cursor& at) {
        if (!value.is_text()) return at.expected(value, "text in quotes");
        member = value.text();
        return true;
    });
}

Field& Fields::texts(const char* key, std::vector<std::string>& member, const char* help) {
    const Value schema = Value::object({{"type", Value::array({"array", "string"})}, {"items", typed("string")}});
    return add(key, help, "NAME", schema, [&member](const Value& value, const Cursor& at) {
        member.clear();
        const auto read_one = [&member](const Value& item, const Cursor& item_at) {
            member.push_back(item.text());
            return item.is_text() || item_at.expected(item, "text in quotes");
        };
        return value.is_text() ? read_one(value, at) : read_items(value, at, read_one);
    });
}

Field& Fields::numbers(const char* key, std::vector<double>& member, const char* help, Range range) {
    return each_item(
               key, help, number_schema("number", range), [&member] { member.clear(); },
               [&member, range](const Value& value, const Cursor& at) {
                   return number_reader(member.emplace_back(), range)(value, at);
               })
        .shown_as("A,B,...");
}

Field& Fields::vec3(const char* key, Vec3& member, const char* help) {
    const Value fallback = Value::array({member.x, member.y, member.z});
    return add(key, help, "X,Y,Z", with_default(vec3_schema(), fallback), vec3_reader(member));
}

Field& Fields::vec3(const char* key, std::optional<Vec3>& member, const char* help) {
    return add(key, help, "X,Y,Z", vec3_schema(), vec3_reader(member));
}

Field& Fields::custom(const char* key, const char* help, Value schema, ReadValue read) {
    return add(key, help, "JSON", std::move(schema), std::move(read));
}

Field& Fields::choice_index(const char* key, const char* help, const std::vector<std::string>& names,
                            std::optional<size_t> current, std::function<void(size_t)> assign) {
    Value schema = Value::object({{"type", "string"}, {"enum", Value::array_of(names)}});
    if (current) schema.set("default", names.at(*current));
    std::string placeholder;
    for (const std::string& name : names) placeholder += (placeholder.empty() ? "" : "|") + name;
    auto read = [names, assign = std::move(assign)](const Value& value, const Cursor& at) {
        for (size_t i = 0; i < names.size(); ++i) {
            if (!equal_ignoring_case(names[i], value.text())) continue;
            assign(i);
            return true;
        }
        return at.expected(value, "one of " + quoted_list(names, names.size()));
    };
    return add(key, help, placeholder.c_str(), std::move(schema), std::move(read));
}

Field& Fields::each_item(const char* key, const char* help, Value schema, std::function<void()> clear, ReadValue read) {
    return custom(key, help, Value::object({{"type", "array"}, {"items", std::move(schema)}}),
                  [clear = std::move(clear), read = std::move(read)](const Value& value, const Cursor& at) {
                      clear();
                      return read_items(value, at, read);
                  });
}

Field& Fields::each_member(const char* key, const char* help, Value schema, ReadNamed read) {
    return custom(key, help, Value::object({{"type", "object"}, {"additionalProperties", std::move(schema)}}),
                  [read = std::move(read)](const Value& value, const Cursor& at) {
                      if (!value.is_object()) return at.expected(value, "an object with a key for each name");
                      bool ok = true;
                      for (const Member& entry : value.members()) ok = read(entry, at.member(entry.key)) && ok;
                      return ok;
                  });
}

bool Fields::read(const Value& object, const Cursor& at) const {
    if (!object.is_object()) return at.expected(object, "an object");
    bool ok = true;
    for (const Member& entry : object.members()) {
        const auto field =
            std::find_if(fields_.begin(), fields_.end(), [&](const Field& known) { return known.key == entry.key; });
        if (field != fields_.end()) {
            ok = field->read(entry.value, at.member(entry.key)) && ok;
        } else if (entry.key != "$schema" && entry.key != "$comment") {
            std::vector<std::string> keys;
            keys.reserve(fields_.size());
            for (const Field& known : fields_) keys.push_back(known.key);
            ok = at.diagnostics.error(codes::kUnknownKey, at.location(entry.value),
                                      fmt::format("unknown key '{}'; {}", entry.key, suggestion(entry.key, keys)));
        }
    }
    for (const Field& field : fields_) {
        if (!field.is_required || object.contains(field.key)) continue;
        ok = at.diagnostics.error(codes::kBadValue, at.location(object),
                                  fmt::format("the key '{}' is missing; add it ({})", field.key, field.help));
    }
    return ok;
}

Value Fields::schema() const {
    Value properties = Value::object(), required;
    for (const Field& field : fields_) {
        Value& property = properties.append(field.key, Value::object({{"description", field.help}}));
        property.merge(field.schema);
        if (!field.is_required) continue;
        property.erase("default");
        required.push(field.key);
    }
    Value result = Value::object({{"type", "object"},
                                  {"properties", std::move(properties)},
                                  {"patternProperties", Value::object({{"^\\$(schema|comment)$", true}})},
                                  {"additionalProperties", false}});
    if (!required.is_null()) result.set("required", std::move(required));
    return result;
}

}  // namespace rigbake
