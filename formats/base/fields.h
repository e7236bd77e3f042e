// One description of a struct's fields serves as its JSON reader, its JSON Schema and its command-line flags:
//
//     void describe(Fields& fields, MeshSettings& settings) {
//         fields.length("mesh_tolerance", settings.tolerance_metres, "How far quantising may move a vertex");
//     }
//
// A key that is absent leaves its member as it is, so the struct's initialisers are the defaults.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "formats/base/diagnostics.h"
#include "formats/base/math.h"
#include "formats/base/value.h"

namespace rigbake {

/// Where in a document a value stands, and where complaints about it go.
struct Cursor {
    const std::string& file;  ///< Empty for the command line.
    std::string path;         ///< "inputs[2].scale"
    Diagnostics& diagnostics;

    Cursor member(std::string_view key) const;
    Cursor item(size_t index) const;
    Location location(const Value& value) const { return {file, path, value.line()}; }
    /// Adds a `bad_value` error, "expected ..., not ...", and returns false.
    bool expected(const Value& value, std::string_view what) const;
};

using ReadValue = std::function<bool(const Value&, const Cursor&)>;

struct Field {
    std::string key;  ///< snake_case; the flag is the same with hyphens.
    std::string help;
    Value schema;  ///< JSON Schema, with the default.
    ReadValue read;
    std::string placeholder;  ///< Stands for the value in `--help`; empty for a switch.
    bool is_required = false;
    char letter = 0;  ///< A short flag.

    Field& required() { return is_required = true, *this; }
    Field& short_flag(char flag) { return letter = flag, *this; }
    Field& shown_as(std::string name) { return placeholder = std::move(name), *this; }
};

/// Both ends are allowed.
struct Range {
    double low = -1e15, high = 1e15;
};
inline constexpr Range kNotNegative{0, 1e15};
inline constexpr Range kPositive{1e-12, 1e15};

/// The fields of one object. It refers to the members it is given, which must outlive it.
/// A `std::optional` member has no default, and tells whether its key was given.
class Fields {
public:
    Fields();
    Fields(const Fields&) = delete;
    Fields& operator=(const Fields&) = delete;
    ~Fields();

    /// As a flag, `--key` or `--no-key`.
    Field& boolean(const char* key, bool& member, const char* help);
    Field& boolean(const char* key, std::optional<bool>& member, const char* help);
    Field& number(const char* key, double& member, const char* help, Range range = {});
    Field& number(const char* key, std::optional<double>& member, const char* help, Range range = {});
    Field& integer(const char* key, uint32_t& member, const char* help, Range range = {0, 4294967295.0});
    Field& integer(const char* key, std::optional<uint32_t>& member, const char* help, Range range = {0, 4294967295.0});
    /// Metres, or text with a unit: "0.1mm".
    Field& length(const char* key, double& metres, const char* help, Range range = kPositive);
    Field& length(const char* key, std::optional<double>& metres, const char* help, Range range = kPositive);
    /// Bytes, or text with a unit: "200kB", "1.5GB", "64MiB".
    Field& size(const char* key, std::optional<uint64_t>& bytes, const char* help);
    Field& text(const char* key, std::string& member, const char* help);
    /// A list, or one text alone. As a flag it repeats.
    Field& texts(const char* key, std::vector<std::string>& member, const char* help);
    /// As a flag, separated by commas.
    Field& numbers(const char* key, std::vector<double>& member, const char* help, Range range = {});
    Field& vec3(const char* key, Vec3& member, const char* help);
    Field& vec3(const char* key, std::optional<Vec3>& member, const char* help);
    /// Anything else. As a flag it takes JSON, or plain text if the schema allows a string.
    Field& custom(const char* key, const char* help, Value schema, ReadValue read);

    /// `names` are the enumerators' in order, from zero. Letter case is ignored.
    template <class Enum>
    Field& choice(const char* key, Enum& member, const char* help, const std::vector<std::string>& names) {
        return choice_index(key, help, names, static_cast<size_t>(member),
                            [&member](size_t index) { member = static_cast<Enum>(index); });
    }
    template <class Enum>
    Field& choice(const char* key, std::optional<Enum>& member, const char* help,
                  const std::vector<std::string>& names) {
        return choice_index(key, help, names, std::nullopt,
                            [&member](size_t index) { member = static_cast<Enum>(index); });
    }

    /// Nested objects, for any `T` that has a `describe(Fields&, T&)`. `T` must not contain itself.
    template <class T>
    Field& object(const char* key, T& member, const char* help);
    template <class T>
    Field& object(const char* key, std::optional<T>& member, const char* help);
    template <class T>
    Field& list(const char* key, std::vector<T>& member, const char* help);
    /// An object whose keys are names of the user's choosing, stored in `T::name` in order.
    template <class T>
    Field& named(const char* key, std::vector<T>& member, const char* help);

    /// Reads every member of `object`, reporting all that is wrong. An unknown key is an error that suggests the
    /// nearest one.
    bool read(const Value& object, const Cursor& at) const;
    Value schema() const;
    const std::vector<Field>& all() const { return fields_; }

private:
    using ReadNamed = std::function<bool(const Member&, const Cursor&)>;

    Field& add(const char* key, const char* help, const char* placeholder, Value schema, ReadValue read);
    Field& choice_index(const char* key, const char* help, const std::vector<std::string>& names,
                        std::optional<size_t> current, std::function<void(size_t)> assign);
    Field& each_item(const char* key, const char* help, Value schema, std::function<void()> clear, ReadValue read);
    Field& each_member(const char* key, const char* help, Value schema, ReadNamed read);

    std::vector<Field> fields_;
};

/// Reads the object `value` into `target`.
template <class T>
bool read_fields(const Value& value, const Cursor& at, T& target) {
    Fields fields;
    describe(fields, target);
    return fields.read(value, at);
}

template <class T>
const Value& schema_of() {
    static const Value kSchema = [] {
        T defaults{};
        Fields fields;
        describe(fields, defaults);
        return fields.schema();
    }();
    return kSchema;
}

template <class T>
Field& Fields::object(const char* key, T& member, const char* help) {
    return custom(key, help, schema_of<T>(),
                  [&member](const Value& value, const Cursor& at) { return read_fields(value, at, member); });
}

template <class T>
Field& Fields::object(const char* key, std::optional<T>& member, const char* help) {
    return custom(key, help, schema_of<T>(), [&member](const Value& value, const Cursor& at) {
        return read_fields(value, at, member ? *member : member.emplace());
    });
}

template <class T>
Field& Fields::list(const char* key, std::vector<T>& member, const char* help) {
    return each_item(
        key, help, schema_of<T>(), [&member] { member.clear(); },
        [&member](const Value& value, const Cursor& at) { return read_fields(value, at, member.emplace_back()); });
}

template <class T>
Field& Fields::named(const char* key, std::vector<T>& member, const char* help) {
    return each_member(key, help, schema_of<T>(), [&member](const Member& entry, const Cursor& at) {
        for (T& item : member) {
            if (item.name == entry.key) return read_fields(entry.value, at, item);
        }
        member.emplace_back().name = entry.key;
        return read_fields(entry.value, at, member.back());
    });
}

}  // namespace rigbake
