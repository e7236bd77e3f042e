#include "cli/system/output.h"

#include <fmt/format.h>

#include "cli/system/disk.h"
#include "formats/base/codes/build.h"
#include "formats/base/fields.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

constexpr size_t kTellingBytes = 1 << 16;

bool is_baked_output(std::string_view start, const std::string& path) {
    return start.starts_with("\x89RBK") || has_extension(path, ".rbk");
}

}  // namespace

const OutputKind kBakedOutput{"an .rbk file", "", is_baked_output};

void describe_force(Fields& fields, bool& force) {
    fields.boolean("force", force, "Replace an existing file even if it is not of the kind being written");
}

bool may_replace(const std::string& path, const OutputKind& kind, bool force, Diagnostics& diagnostics) {
    if (force || file_stamp(path).value_or(FileStamp()).size == 0) return true;
    const std::string start(as_text(read_file_start(path, kTellingBytes))), target = real_path(path);
    if (kind.recognises ? kind.recognises(start, target) : matches_wildcard(kind.start, start)) return true;
    const bool linked = !equal_ignoring_case(
        target, join_path(real_path(folder_of(path)), path.substr(with_slashes(path).rfind('/') + 1)));
    return diagnostics.error(
        codes::kOutputClash, {path},
        fmt::format("{} is not {}, so it was left as it is; move it away, or replace it with --force",
                    linked ? fmt::format("links to '{}', which", relative_path(target, "")) : "exists already and",
                    kind.name));
}

bool write_output(const std::string& path, ByteSpan bytes, const OutputKind& kind, bool force,
                  Diagnostics& diagnostics) {
    return may_replace(path, kind, force, diagnostics) && write_whole_file(path, bytes, diagnostics);
}

}  // namespace rigbake
