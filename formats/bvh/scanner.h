#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "formats/base/diagnostics.h"

namespace rigbake::bvh {

/// Splits a BVH file into words and keeps count of its lines. A copy is a bookmark.
class Scanner {
public:
    Scanner(std::string_view text, const std::string& file, Diagnostics& diagnostics)
        : rest_(text), file_(&file), diagnostics_(&diagnostics) {}

    /// The next word, or nothing at the end of the file. A brace or a colon is a word by itself.
    std::string_view word();
    std::string_view peek() const { return Scanner(*this).word(); }
    /// Takes the next word if it is `keyword`, in any letter case.
    bool accept(std::string_view keyword);
    /// Like `accept`, with an error if it is not.
    bool expect(std::string_view keyword);
    /// The rest of the line, up to the brace that opens a joint.
    std::string_view name();
    /// Skips blanks and comments, and tells whether the line has no more words.
    bool at_line_end();

    /// `written` as a number, with no error if it is not one.
    std::optional<double> to_number(std::string_view written);
    /// Says why `to_number` refused `written`, and returns false.
    bool bad_number(std::string_view written, std::string place) const;
    /// Reports that `found` stands where `wanted` should, or that the file ends there, and returns false.
    bool unexpected(std::string_view found, std::string_view wanted, std::string place = {}) const;

    Location here(std::string place = {}) const { return {*file_, std::move(place), line_}; }
    Diagnostics& diagnostics() const { return *diagnostics_; }

private:
    std::string_view rest_;
    const std::string* file_;
    Diagnostics* diagnostics_;
    uint32_t line_ = 1;
    bool warned_of_commas_ = false;
};

}  // namespace rigbake::bvh
