#include "bake/rig/assembly.h"

#include "formats/base/fields.h"

namespace rigbake {

// Not in the unnamed namespace, where `read_fields` would not find it.
static void describe(Fields& fields, InputFile& input) {
    fields.text("file", input.file, "The file's path").required();
    describe(fields, input.settings);
}

namespace {

Value input_file_schema() {
    return Value::object({{"anyOf", Value::array({Value::object({{"type", "string"}}), schema_of<InputFile>()})}});
}

bool read_input_file(const Value& value, const Cursor& at, InputFile& input) {
    input = {value.text()};
    return value.is_text() || (value.is_object() ? read_fields(value, at, input) : at.expected(value, "a file name"));
}

}  // namespace

Field& describe_input_files(Fields& fields, const char* key, std::vector<InputFile>& files, const char* help) {
    const Value schema = Value::object({{"type", Value::array({"array", "string"})}, {"items", input_file_schema()}});
    return fields.custom(key, help, schema, [&files](const Value& value, const Cursor& at) {
        if (!value.is_array()) return read_input_file(value, at, files.emplace_back());
        bool ok = true;
        for (size_t i = 0; i < value.items().size(); ++i)
            ok = read_input_file(value[i], at.item(i), files.emplace_back()) && ok;
        return ok;
    });
}

static void describe(Fields& fields, Socket& socket) {
    describe_name(fields, "parent", socket.parent, "The joint that it hangs from").required();
    fields.vec3("position", socket.position_metres, "Metres along the parent's axes");
    fields.vec3("rotation", socket.rotation_degrees, "Degrees about the parent's X, then Y, then Z");
    fields.custom("file", "A prop to attach, with its origin on the socket", input_file_schema(),
                  [&socket](const Value& value, const Cursor& at) { return read_input_file(value, at, socket.prop); });
}

void describe(Fields& fields, AssemblySettings& settings) {
    describe_input_files(fields, "parts", settings.parts, "Files whose meshes join the first input's skeleton")
        .shown_as("FILE");
    fields.named("sockets", settings.sockets, "New joints at an offset from a parent, each with a prop if you wish");
    describe_names(fields, "skip_meshes", settings.skip_meshes, "Leave out these meshes, by node or mesh name");
    describe_names(fields, "only_meshes", settings.only_meshes, "Leave out every mesh but these");
    describe_names(fields, "auto_skin", settings.auto_skin, "Find weights for these meshes, which have no skin");
}

std::vector<const InputFile*> part_files(const AssemblySettings& settings) {
    std::vector<const InputFile*> files;
    files.reserve(settings.parts.size());
    for (const InputFile& part : settings.parts) files.push_back(&part);
    for (const Socket& socket : settings.sockets) {
        if (!socket.prop.file.empty()) files.push_back(&socket.prop);
    }
    return files;
}

}  // namespace rigbake
