#include "cli/system/windows/iconv.h"

#define NOMINMAX 1
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <string>
#include <string_view>

struct CodePages {
    UINT from, to;
};

namespace {

constexpr UINT kUtf16Little = 1200, kUtf16Big = 1201;

// 0 if the name is not known. As in iconv, case and punctuation do not count.
UINT code_page(std::string_view spelt) {
    constexpr std::pair<std::string_view, UINT> kNames[] = {
        {"utf8", CP_UTF8}, {"utf16le", kUtf16Little}, {"utf16be", kUtf16Big}, {"shiftjis", 932},
        {"sjis", 932},     {"windows31j", 932},       {"eucjp", 20932},       {"gbk", 936},
        {"gb2312", 936},   {"gb18030", 54936},        {"euckr", 949},         {"uhc", 949},
        {"big5", 950},     {"koi8r", 20866},          {"koi8u", 21866},       {"latin1", 28591},
        {"latin2", 28592}, {"macintosh", 10000},      {"ascii", 20127}};
    constexpr std::pair<std::string_view, UINT> kNumbered[] = {
        {"windows", 0}, {"cp", 0}, {"ibm", 0}, {"iso8859", 28590}};
    std::string name;
    for (const char c : spelt) {
        if (c != '-' && c != '_') name += c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    }
    for (const auto& [known, page] : kNames) {
        if (name == known) return page;
    }
    for (const auto& [prefix, first] : kNumbered) {
        char* end = nullptr;
        const UINT number = name.starts_with(prefix) ? std::strtoul(name.c_str() + prefix.size(), &end, 10) : 0;
        if (number > 0 && *end == 0) return first + number;
    }
    return 0;
}

// The UTF-16 units of the one character that `size` bytes make, or 0 if they make none.
int read_character(UINT page, const char* bytes, int size, wchar_t (&units)[2]) {
    if (page != kUtf16Little && page != kUtf16Big) {
        const int count = MultiByteToWideChar(page, MB_ERR_INVALID_CHARS, bytes, size, units, 2);
        // Windows fills the gaps in its own pages with control characters, where iconv finds a fault.
        return page >= 1250 && page <= 1258 && units[0] >= 0x80 && units[0] < 0xA0 ? 0 : count;
    }
    std::memcpy(units, bytes, size);
    for (wchar_t& unit : units) unit = page == kUtf16Big ? _byteswap_ushort(unit) : unit;
    if (size == 2) return IS_HIGH_SURROGATE(units[0]) || IS_LOW_SURROGATE(units[0]) ? 0 : 1;
    return size == 4 && IS_SURROGATE_PAIR(units[0], units[1]) ? 2 : 0;
}

}  // namespace

iconv_t iconv_open(const char* to, const char* from) {
    const UINT page = code_page(from);
    const bool known = page == kUtf16Little || page == kUtf16Big || (page != 0 && IsValidCodePage(page));
    return known ? new CodePages{page, code_page(to)} : reinterpret_cast<iconv_t>(-1);
}

size_t iconv(iconv_t pages, char** in, size_t* left, char** out, size_t* room) {
    constexpr size_t kLongestCharacter = 4;
    for (size_t size = 1; in && size <= std::min(*left, kLongestCharacter) && *room >= 2 * kLongestCharacter; ++size) {
        wchar_t units[2] = {};
        const int count = read_character(pages->from, *in, static_cast<int>(size), units);
        if (count == 0) continue;
        size_t made = count * sizeof(wchar_t);
        if (pages->to == CP_UTF8) {
            made = WideCharToMultiByte(CP_UTF8, 0, units, count, *out, 2 * kLongestCharacter, nullptr, nullptr);
        } else {
            std::memcpy(*out, units, made);
        }
        *in += size, *left -= size, *out += made, *room -= made;
        size = 0;
    }
    return in && *left > 0 ? static_cast<size_t>(-1) : 0;
}

int iconv_close(iconv_t pages) {
    delete pages;
    return 0;
}
