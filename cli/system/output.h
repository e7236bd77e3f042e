// The one way that a command writes a file for the user. It keeps a slip on the command line from destroying work.
#pragma once

#include "formats/base/bytes.h"
#include "formats/base/diagnostics.h"

namespace rigbake {

class Fields;

/// How to tell a file that rigbake may replace.
struct OutputKind {
    std::string_view name;   ///< With its article: "a depfile".
    std::string_view start;  ///< A wildcard pattern that the file's first bytes match.
    /// For a kind that no pattern tells. `path` has its links resolved.
    bool (*recognises)(std::string_view start, const std::string& path) = nullptr;
};

/// Also one that is damaged, if its own name ends in .rbk.
extern const OutputKind kBakedOutput;
inline constexpr OutputKind kGlbOutput{"a GLB file", "glTF*"};

/// The --force flag, for a command that writes.
void describe_force(Fields& fields, bool& force);

/// Whether `path`, or the file that it links to, is absent, empty, or of this kind. If not, adds `output_clash`.
bool may_replace(const std::string& path, const OutputKind& kind, bool force, Diagnostics& diagnostics);
/// `write_whole_file`, if `may_replace` allows it.
bool write_output(const std::string& path, ByteSpan bytes, const OutputKind& kind, bool force,
                  Diagnostics& diagnostics);

}  // namespace rigbake
