#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "formats/base/code.h"

namespace rigbake {

enum class Severity : uint8_t { kNote, kWarning, kError };

/// "note", "warning" or "error".
std::string_view severity_name(Severity severity);

struct Location {
    std::string file;   ///< As the user spelt it. Empty for the command line.
    std::string place;  ///< In the artist's words: "clip 'wave', joint 'Arm', rotation key 7 (0.233 s)".
    uint32_t line = 0;  ///< From 1, in a text file; 0 if there is none.
};

struct Diagnostic {
    Severity severity = Severity::kError;
    Code code;
    Location where;
    std::string message;  ///< What is wrong, then what to do: "x is y; do z". No capital, no full stop.
    uint64_t count = 1;   ///< How many were folded into this one; `where` is the first of them.
};

/// What a run found, in order. Not thread-safe: parallel tasks fill a list each, merged in slot order.
class Diagnostics {
public:
    /// Past this many different messages with one code, severity and file, further ones are only counted.
    static constexpr size_t kMaxPerCode = 20;

    /// Folds into an earlier entry that differs only in its place.
    void add(Diagnostic diagnostic);
    void note(Code code, Location where, std::string message);
    void warn(Code code, Location where, std::string message);
    /// Returns false, so that a caller can `return diagnostics.error(...)`.
    bool error(Code code, Location where, std::string message);
    void merge(const Diagnostics& other);

    const std::vector<Diagnostic>& all() const { return entries_; }
    bool has(Code code) const;
    /// Counts folded repeats too, so a stage can tell whether it added an error.
    uint64_t error_count() const { return errors_; }
    bool failed() const { return errors_ > 0; }

private:
    std::vector<Diagnostic> entries_;
    uint64_t errors_ = 0;
};

}  // namespace rigbake
