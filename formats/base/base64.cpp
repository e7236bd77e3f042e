#include "formats/base/base64.h"

#include <algorithm>

namespace rigbake {
namespace {

// 0 to 63, or else -1.
int base64_digit(char c) {
    if (c >= 'A' && c <= 'Z') return c - 'A';
    if (c >= 'a' && c <= 'z') return c - 'a' + 26;
    if (c >= '0' && c <= '9') return c - '0' + 52;
    return c == '+' || c == '-' ? 62 : c == '/' || c == '_' ? 63 : -1;
}

}  // namespace

std::string to_base64(ByteSpan bytes) {
    constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    text.reserve((bytes.size() + 2) / 3 * 4);
    for (size_t at = 0; at < bytes.size(); at += 3) {
        const size_t count = std::min<size_t>(3, bytes.size() - at);
        uint32_t group = 0;
        for (size_t i = 0; i < count; ++i) group |= uint32_t{bytes[at + i]} << (16 - 8 * i);
        for (size_t i = 0; i < 4; ++i) text += i <= count ? kDigits[group >> (18 - 6 * i) & 63] : '=';
    }
    return text;
}

std::optional<Bytes> from_base64(std::string_view text) {
    Bytes bytes;
    bytes.reserve(text.size() * 3 / 4);
    uint32_t pending = 0, bits = 0;
    for (const char c : text) {
        if (const int digit = base64_digit(c); digit >= 0) {
            pending = pending << 6 | static_cast<uint32_t>(digit);
            bits += 6;
            if (bits >= 8) bytes.push_back(static_cast<uint8_t>(pending >> (bits -= 8)));
        } else if (c == '=') {
            bits = 0;
        } else if (static_cast<uint8_t>(c) > ' ') {
            return std::nullopt;
        }
    }
    return bytes;
}

}  // namespace rigbake
