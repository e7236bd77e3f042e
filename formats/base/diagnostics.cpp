#include "formats/base/diagnostics.h"

#include <algorithm>

namespace rigbake {

std::string_view severity_name(Severity severity) {
    return severity == Severity::kError ? "error" : severity == Severity::kWarning ? "warning" : "note";
}

void Diagnostics::add(Diagnostic diagnostic) {
    if (diagnostic.severity == Severity::kError) errors_ += diagnostic.count;
    size_t alike = 0;
    for (Diagnostic& entry : entries_) {
        if (entry.code != diagnostic.code || entry.severity != diagnostic.severity ||
            entry.where.file != diagnostic.where.file) {
            continue;
        }
        if (entry.message == diagnostic.message || ++alike == kMaxPerCode) {
            entry.count += diagnostic.count;
            return;
        }
    }
    entries_.push_back(std::move(diagnostic));
}

void Diagnostics::note(Code code, Location where, std::string message) {
    add({Severity::kNote, code, std::move(where), std::move(message)});
}

void Diagnostics::warn(Code code, Location where, std::string message) {
    add({Severity::kWarning, code, std::move(where), std::move(message)});
}

bool Diagnostics::error(Code code, Location where, std::string message) {
    add({Severity::kError, code, std::move(where), std::move(message)});
    return false;
}

void Diagnostics::merge(const Diagnostics& other) {
    for (const Diagnostic& entry : other.entries_) add(entry);
}

bool Diagnostics::has(Code code) const {
    return std::any_of(entries_.begin(), entries_.end(), [&](const Diagnostic& entry) { return entry.code == code; });
}

}  // namespace rigbake
