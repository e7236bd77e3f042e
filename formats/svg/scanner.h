// The numbers, lengths and transforms that SVG attributes hold.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "formats/base/math.h"

namespace rigbake::svg {

/// Reads tokens that may be packed with no space between them: "1.5.5-2" is three numbers.
class Scanner {
public:
    explicit Scanner(std::string_view text) : rest_(text) { skip_space(); }

    bool done() const { return rest_.empty(); }
    std::string_view rest() const { return rest_; }
    /// Takes `letter` if it comes next.
    bool take(char letter);
    /// The letters that come next; may be empty.
    std::string_view word();
    /// These two also take a comma that follows. A number too large for a double is infinite.
    std::optional<double> number();
    std::optional<bool> flag();

private:
    void skip_space();

    std::string_view rest_;
};

/// Takes everything up to and with the first of `ends` off `rest`, and returns what came before that.
std::string_view take_until(std::string_view& rest, std::string_view ends);
/// Nothing unless all of `text` is numbers.
std::optional<std::vector<double>> parse_numbers(std::string_view text);
/// A length in CSS pixels, which are user units. A percentage is of `whole`.
std::optional<double> parse_pixels(std::string_view text, double whole);
/// A `transform` attribute, acting on x and y.
std::optional<Affine> parse_transform(std::string_view text);
/// The CSS property, whose arguments have units. Percentages are of `viewport`.
std::optional<Affine> parse_css_transform(std::string_view text, Vec3 viewport);

}  // namespace rigbake::svg
