#include "formats/base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

namespace rigbake {
namespace {

void append_utf8(std::string& text, char32_t point) {
    const int following = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
    constexpr unsigned kLead[] = {0, 0xC0, 0xE0, 0xF0};
    text += static_cast<char>(kLead[following] | point >> 6 * following);
    for (int i = following - 1; i >= 0; --i) text += static_cast<char>(0x80 | (point >> 6 * i & 0x3F));
}

// The length of the valid sequence that `text` starts with, or 0.
size_t sequence_length(std::string_view text) {
    const auto lead = static_cast<uint8_t>(text[0]);
    if (lead < 0x80) return 1;
    const size_t size = lead < 0xC2 || lead > 0xF4 ? 0 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (size == 0 || size > text.size()) return 0;
    char32_t point = lead & (0x7F >> size);
    for (size_t i = 1; i < size; ++i) {
        if ((text[i] & 0xC0) != 0x80) return 0;
        point = point << 6 | (text[i] & 0x3F);
    }
    const char32_t least = size == 2 ? 0x80 : size == 3 ? 0x800 : 0x10000;
    return point >= least && point <= 0x10FFFF && (point < 0xD800 || point > 0xDFFF) ? size : 0;
}

std::string repair_utf8(std::string_view text) {
    constexpr std::u16string_view kWindows1252 = u"€�‚ƒ„…†‡ˆ‰Š‹Œ�Ž��‘’“”•–—˜™š›œ�žŸ";
    std::string result;
    result.reserve(text.size());
    size_t copied = 0;
    for (size_t at = 0; at < text.size();) {
        const auto byte = static_cast<uint8_t>(text[at]);
        if (const size_t size = byte < 0x80 ? 1 : sequence_length(text.substr(at))) {
            at += size;
            continue;
        }
        result += text.substr(copied, at - copied);
        append_utf8(result, byte < 0xA0 ? kWindows1252[byte - 0x80] : byte);
        copied = ++at;
    }
    result += text.substr(copied);
    return result;
}

std::string decode_utf16(ByteSpan bytes, bool big_endian) {
    const auto unit = [&](size_t at) -> char32_t {
        return at + 1 < bytes.size() ? bytes[at + !big_endian] << 8 | bytes[at + big_endian] : 0;
    };
    std::string text;
    for (size_t at = 0; at + 1 < bytes.size(); at += 2) {
        char32_t point = unit(at);
        if (point >> 10 == 0x36 && unit(at + 2) >> 10 == 0x37) {
            at += 2;
            point = 0x10000 + ((point & 0x3FF) << 10 | (unit(at) & 0x3FF));
        }
        append_utf8(text, point >> 11 == 0x1B ? 0xFFFD : point);
    }
    return text;
}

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

std::string decode_text(ByteSpan bytes) {
    const std::string_view text = as_text(bytes);
    if (text.starts_with("\xFF\xFE")) return decode_utf16(bytes.subspan(2), false);
    if (text.starts_with("\xFE\xFF")) return decode_utf16(bytes.subspan(2), true);
    return repair_utf8(text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0));
}

std::string valid_utf8(std::string_view text) {
    std::string result = repair_utf8(text);
    std::replace(result.begin(), result.end(), '\0', ' ');
    return result;
}

std::string lower_case(std::string_view text) {
    std::string result(text);
    std::transform(result.begin(), result.end(), result.begin(), lower_letter);
    return result;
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
