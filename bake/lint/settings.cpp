#include "bake/lint/settings.h"

#include <algorithm>

#include "formats/base/codes/input.h"
#include "formats/base/fields.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

/// Reads one code, or several between commas.
bool read_code_names(const Value& value, const Cursor& at, std::vector<std::string>& names) {
    if (!value.is_text()) return at.expected(value, "a diagnostic code");
    std::vector<std::string> known;
    for (const Code& code : all_codes()) known.emplace_back(code.name);

    bool ok = true;
    const std::string_view text = value.text();
    for (size_t start = 0; start <= text.size();) {
        const size_t end = std::min(text.find(',', start), text.size());
        const std::string written(trimmed(text.substr(start, end - start)));
        start = end + 1;
        std::string name = lower_case(written);
        std::replace(name.begin(), name.end(), '-', '_');
        if (std::find(known.begin(), known.end(), name) != known.end()) {
            names.push_back(name);
        } else {
            ok = at.diagnostics.error(codes::kBadValue, at.location(value),
                                      "'" + written + "' is not a diagnostic code; " + suggestion(name, known));
        }
    }
    return ok;
}

/// A list of texts, each of which must be a code.
void describe_codes(Fields& fields, const char* key, std::vector<std::string>& names, const char* help) {
    fields.texts(key, names, help).shown_as("CODE").read = [&names](const Value& value, const Cursor& at) {
        names.clear();
        if (!value.is_array()) return read_code_names(value, at, names);
        bool ok = true;
        for (size_t i = 0; i < value.items().size(); ++i) ok = read_code_names(value[i], at.item(i), names) && ok;
        return ok;
    };
}

}  // namespace

void describe(Fields& fields, LintSettings& settings) {
    fields.boolean("strict", settings.strict, "Treat every warning as an error");
    describe_codes(fields, "allow", settings.allow, "Silence the warnings and notes that have this code");
    describe_codes(fields, "deny", settings.deny, "Treat the warnings and notes that have this code as errors");
    fields.integer("max_joints", settings.max_joints, "Fail if the baked skeleton has more joints");
    fields.integer("max_vertices", settings.max_vertices, "Fail if the baked meshes together have more vertices");
    fields.integer("max_triangles", settings.max_triangles, "Fail if the finest level draws more triangles");
    fields.integer("max_draws", settings.max_draws, "Fail if the finest level takes more draws");
    fields.integer("max_texture_size", settings.max_texture_size, "Fail if an image is more pixels wide or high");
    fields.size("max_bytes", settings.max_bytes, "Fail if the baked file is larger");
    fields.length("max_error", settings.max_error_metres,
                  "Fail if the measured error of a clip, mesh or path is larger");
    fields.text("reference_skeleton", settings.reference_skeleton, "A file whose skeleton `validate` compares with")
        .shown_as("FILE");
}

}  // namespace rigbake
