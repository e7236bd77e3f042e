#include "formats/base/text.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <memory>
#include <numeric>

#include "formats/base/encoding.h"

namespace rigbake {
namespace {

char lower_letter(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), size_t{0});
    for (const char letter : a) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j < row.size(); ++j) {
            const size_t replace = diagonal + (lower_letter(letter) != lower_letter(b[j - 1]));
            diagonal = row[j];
            row[j] = std::min({replace, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

}  // namespace

bool has_byte_order_mark(ByteSpan bytes) {
    const std::string_view text = as_text(bytes);
    return text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") || text.starts_with("\xEF\xBB\xBF");
}

std::string decode_text(ByteSpan bytes) {
    const std::string_view text = as_text(bytes);
    if (!has_byte_order_mark(bytes)) return mended_utf8(text);
    if (bytes[0] == 0xEF) return mended_utf8(text.substr(3));
    return to_utf8(text.substr(2), bytes[0] == 0xFF ? "UTF-16LE" : "UTF-16BE", 2);
}

std::string valid_utf8(std::string_view text) {
    std::string result = mended_utf8(text);
    std::replace(result.begin(), result.end(), '\0', ' ');
    return result;
}

std::string lower_case(std::string_view text) {
    std::string result(text);
    std::transform(result.begin(), result.end(), result.begin(), lower_letter);
    return result;
}

std::string folded(std::string_view text) {
    constexpr int kForm = UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD;
    uint8_t* result = nullptr;
    const auto size =
        utf8proc_map(bytes_of(text).data(), std::ssize(text), &result, static_cast<utf8proc_option_t>(kForm));
    const std::unique_ptr<uint8_t, decltype(&std::free)> owner(result, &std::free);
    return size < 0 ? lower_case(text) : std::string(result, result + size);
}

bool equal_ignoring_case(std::string_view a, std::string_view b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                      [](char x, char y) { return lower_letter(x) == lower_letter(y); });
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view kSpace = " \t\r\n\f\v";
    text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
    return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::string file_stem(std::string_view path) {
    const std::string_view name = path.substr(path.find_last_of("/\\") + 1);
    const size_t dot = name.rfind('.');
    return std::string(dot == 0 ? name : name.substr(0, dot));
}

std::optional<double> parse_number(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
    return value;
}

std::optional<double> parse_length(std::string_view text) {
    constexpr std::pair<std::string_view, double> kPerMetre[] = {{"mm", 1000}, {"cm", 100}, {"m", 1}};
    const std::string lower = lower_case(trimmed(text));
    for (const auto& [unit, per_metre] : kPerMetre) {
        if (!lower.ends_with(unit)) continue;
        const auto number = parse_number(trimmed(std::string_view(lower).substr(0, lower.size() - unit.size())));
        return number ? std::optional(*number / per_metre) : std::nullopt;
    }
    return parse_number(lower);
}

std::string format_length(double metres) {
    const double size = std::abs(metres);
    if (size >= 0.9995) return fmt::format("{:.{}f} m", metres, size < 100 ? 2 : 0);
    return fmt::format("{:.{}f} mm", metres * 1000, size < 0.001 ? 3 : size < 0.01 ? 2 : size < 0.1 ? 1 : 0);
}

std::string format_bytes(uint64_t bytes) {
    const auto size = static_cast<double>(bytes);
    if (bytes < 1000) return fmt::format("{} B", bytes);
    return bytes < 1'000'000 ? fmt::format("{:.1f} kB", size / 1e3) : fmt::format("{:.2f} MB", size / 1e6);
}

std::string counted(uint64_t count, std::string_view one, std::string_view many) {
    if (count == 1) return fmt::format("1 {}", one);
    return many.empty() ? fmt::format("{} {}s", count, one) : fmt::format("{} {}", count, many);
}

std::string quoted_list(std::span<const std::string> names, size_t most) {
    const size_t shown = std::min(names.size(), most);
    std::string text;
    for (size_t i = 0; i < shown; ++i) {
        text += fmt::format("{}'{}'", i == 0 ? "" : i + 1 == names.size() ? " and " : ", ", names[i]);
    }
    return shown < names.size() ? fmt::format("{} and {} more", text, names.size() - shown) : text;
}

std::string suggestion(std::string_view name, std::span<const std::string> known) {
    if (known.empty()) return "there are none to choose from";
    constexpr size_t kLongestCompared = 100;
    name = name.substr(0, kLongestCompared);
    const std::string* nearest = nullptr;
    size_t least = std::max<size_t>(2, name.size() / 3) + 1;
    for (const std::string& candidate : known) {
        const size_t edits = edit_distance(name, std::string_view(candidate).substr(0, kLongestCompared));
        if (edits < least) {
            least = edits;
            nearest = &candidate;
        }
    }
    return nearest ? fmt::format("did you mean '{}'?", *nearest) : "choose from " + quoted_list(known, 12);
}

std::string claim_name(const std::string& name, std::set<std::string>& taken) {
    if (taken.insert(name).second) return name;
    // Gallops to a free suffix, so that thousands of equal names do not take quadratic time.
    const auto suffixed = [&](size_t n) { return fmt::format("{}_{}", name, n); };
    size_t used = 1, unused = 2;
    for (; taken.contains(suffixed(unused)); unused *= 2) used = unused;
    while (unused - used > 1) {
        const size_t middle = (used + unused) / 2;
        (taken.contains(suffixed(middle)) ? used : unused) = middle;
    }
    return *taken.insert(suffixed(unused)).first;
}

bool matches_wildcard(std::string_view pattern, std::string_view text) {
    size_t p = 0, t = 0, star = std::string_view::npos, resume = 0;
    while (t < text.size()) {
        if (p < pattern.size() && pattern[p] == '*') {
            star = p++;
            resume = t;
        } else if (p < pattern.size() && (pattern[p] == '?' || pattern[p] == text[t])) {
            ++p;
            ++t;
        } else if (star != std::string_view::npos) {
            p = star + 1;
            t = ++resume;
        } else {
            return false;
        }
    }
    return pattern.find_first_not_of('*', p) == std::string_view::npos;
}

}  // namespace rigbake
