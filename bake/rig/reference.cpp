#include "bake/rig/reference.h"

#include "bake/rig/one_or_many.h"

namespace rigbake {
namespace {

bool read_name_ref(const Value& value, const Cursor& at, NameRef& ref) {
    ref = {value.text(), at.location(value)};
    return !ref.name.empty() || at.expected(value, "a name in quotes");
}

}  // namespace

Field& describe_name(Fields& fields, const char* key, NameRef& member, const char* help) {
    const auto read = [&member](const Value& value, const Cursor& at) { return read_name_ref(value, at, member); };
    return fields.custom(key, help, Value::object({{"type", "string"}}), read).shown_as("NAME");
}

Field& describe_names(Fields& fields, const char* key, std::vector<NameRef>& member, const char* help) {
    const Value schema =
        Value::object({{"type", Value::array({"array", "string"})}, {"items", Value::object({{"type", "string"}})}});
    return fields.custom(key, help, schema, one_or_many(member, read_name_ref)).shown_as("NAME");
}

}  // namespace rigbake
