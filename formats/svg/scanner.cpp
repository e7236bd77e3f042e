#include "formats/svg/scanner.h"

#include <algorithm>
#include <charconv>

#include "formats/base/text.h"
#include "formats/base/trig.h"

namespace rigbake::svg {
namespace {

// em and ex are those of the default 16-pixel font.
constexpr std::pair<std::string_view, double> kPixelsPerUnit[] = {
    {"", 1},           {"px", 1},         {"in", 96}, {"cm", 96 / 2.54},  {"mm", 96 / 25.4},
    {"q", 96 / 101.6}, {"pt", 96 / 72.0}, {"pc", 16}, {"m", 96 / 0.0254}, {"em", 16},
    {"ex", 8},         {"rem", 16},       {"ch", 8}};

std::optional<Affine> transform_step(std::string_view name, const std::vector<double>& v) {
    const size_t count = v.size();
    if (name == "matrix" && count == 6) return Affine{{v[0], v[1], 0}, {v[2], v[3], 0}, {0, 0, 1}, {v[4], v[5], 0}};
    if (name == "translate" && (count == 1 || count == 2)) return Affine{.origin = {v[0], count == 2 ? v[1] : 0, 0}};
    if (name == "scale" && (count == 1 || count == 2)) return Affine{{v[0], 0, 0}, {0, v.back(), 0}};
    if (count != 1 && count != 3) return std::nullopt;
    const double angle = radians(std::remainder(v[0], 360));
    if (!std::isfinite(angle)) return std::nullopt;
    if (name == "skewx" && count == 1) return Affine{.y = {trig::tan(angle), 1, 0}};
    if (name == "skewy" && count == 1) return Affine{.x = {1, trig::tan(angle), 0}};
    if (name != "rotate") return std::nullopt;
    const double cosine = trig::cos(angle), sine = trig::sin(angle);
    const Vec3 centre = count == 3 ? Vec3{v[1], v[2], 0} : Vec3{};
    return Affine{{cosine, sine, 0}, {-sine, cosine, 0}, {0, 0, 1}, centre} * Affine{.origin = -centre};
}

// In degrees or pixels. A percentage is of `whole`.
std::optional<double> css_argument(std::string_view text, double whole) {
    constexpr std::pair<std::string_view, double> kDegreesPerUnit[] = {
        {"deg", 1}, {"grad", 0.9}, {"rad", degrees(1)}, {"turn", 360}};
    Scanner scanner(text);
    const std::optional<double> number = scanner.number();
    for (const auto& [unit, size] : kDegreesPerUnit) {
        if (number && trimmed(scanner.rest()) == unit) return *number * size;
    }
    return parse_pixels(text, whole);
}

// What lies along Z does not show in a flat drawing.
std::optional<Affine> css_step(std::string_view name, const std::vector<double>& v) {
    if (v.size() == 1) {
        if (name == "translatex") return transform_step("translate", {v[0], 0});
        if (name == "translatey") return transform_step("translate", {0, v[0]});
        if (name == "translatez") return Affine{};
        if (name == "scalex") return transform_step("scale", {v[0], 1});
        if (name == "scaley") return transform_step("scale", {1, v[0]});
        if (name == "rotatez") return transform_step("rotate", v);
    }
    if (v.size() == 3 && name.ends_with("3d")) return transform_step(name.substr(0, name.size() - 2), {v[0], v[1]});
    if (name != "skew" || v.empty() || v.size() > 2) return transform_step(name, v);
    const auto x = transform_step("skewx", {v[0]}), y = transform_step("skewy", {v.size() == 2 ? v[1] : 0});
    return x && y ? std::optional(Affine{y->x, x->y}) : std::nullopt;
}

}  // namespace

std::string_view take_until(std::string_view& rest, std::string_view ends) {
    const std::string_view taken = rest.substr(0, rest.find_first_of(ends));
    rest.remove_prefix(std::min(taken.size() + 1, rest.size()));
    return taken;
}

void Scanner::skip_space() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n\f"), rest_.size())); }

bool Scanner::take(char letter) {
    if (!rest_.starts_with(letter)) return false;
    rest_.remove_prefix(1);
    skip_space();
    return true;
}

std::string_view Scanner::word() {
    size_t size = 0;
    while (size < rest_.size() && (rest_[size] | 0x20) >= 'a' && (rest_[size] | 0x20) <= 'z') ++size;
    const std::string_view found = rest_.substr(0, size);
    rest_.remove_prefix(size);
    skip_space();
    return found;
}

std::optional<double> Scanner::number() {
    const bool negative = rest_.starts_with('-');
    const std::string_view digits = rest_.substr(negative || rest_.starts_with('+') ? 1 : 0);
    if (digits.empty() || (digits[0] != '.' && (digits[0] < '0' || digits[0] > '9'))) return std::nullopt;
    double value = 0;
    const auto [end, fault] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (fault == std::errc::invalid_argument) return std::nullopt;
    const std::string_view read = digits.substr(0, end - digits.data());
    if (fault == std::errc::result_out_of_range) value = read.find('-') == std::string_view::npos ? HUGE_VAL : 0;
    rest_ = digits.substr(read.size());
    skip_space();
    take(',');
    return negative ? -value : value;
}

std::optional<bool> Scanner::flag() {
    const bool set = take('1');
    if (!set && !take('0')) return std::nullopt;
    take(',');
    return set;
}

std::optional<std::vector<double>> parse_numbers(std::string_view text) {
    Scanner scanner(text);
    std::vector<double> numbers;
    while (const auto number = scanner.number()) numbers.push_back(*number);
    return scanner.done() ? std::optional(std::move(numbers)) : std::nullopt;
}

std::optional<double> parse_pixels(std::string_view text, double whole) {
    Scanner scanner(text);
    const auto number = scanner.number();
    if (!number) return std::nullopt;
    const std::string unit = lower_case(trimmed(scanner.rest()));
    if (unit == "%" || unit == "vw" || unit == "vh" || unit == "vmin" || unit == "vmax") return *number / 100 * whole;
    for (const auto& [name, pixels] : kPixelsPerUnit) {
        if (unit == name) return *number * pixels;
    }
    return std::nullopt;
}

std::optional<Affine> parse_transform(std::string_view text) {
    Affine result;
    if (trimmed(text) == "none") return result;
    for (Scanner scanner(text); !scanner.done(); scanner.take(',')) {
        const std::string name = lower_case(scanner.word());
        if (!scanner.take('(')) return std::nullopt;
        std::vector<double> arguments;
        while (const auto number = scanner.number()) arguments.push_back(*number);
        const auto step = transform_step(name, arguments);
        if (!step || !scanner.take(')')) return std::nullopt;
        result = result * *step;
    }
    return result;
}

std::optional<Affine> parse_css_transform(std::string_view text, Vec3 viewport) {
    Affine result;
    const std::string lower = lower_case(text);
    for (std::string_view rest = lower == "none" ? std::string_view() : lower; !rest.empty(); rest = trimmed(rest)) {
        const std::string_view name = trimmed(take_until(rest, "("));
        std::vector<double> arguments;
        for (std::string_view list = take_until(rest, ")"); !list.empty();) {
            const bool is_y = name == "translatey" || arguments.size() == 1;
            const auto argument =
                css_argument(take_until(list, ","), name.starts_with("scale") ? 1 : viewport[is_y ? 1 : 0]);
            if (!argument) return std::nullopt;
            arguments.push_back(*argument);
        }
        const auto step = css_step(name, arguments);
        if (!step) return std::nullopt;
        result = result * *step;
    }
    return result;
}

}  // namespace rigbake::svg
