#include "formats/base/encoding.h"

#include <iconv.h>

#include <algorithm>
#include <cstdint>

namespace rigbake {
namespace {

constexpr std::string_view kReplacement = "\uFFFD";

class Converter {
public:
    Converter(std::string_view from, const char* to) : handle_(iconv_open(to, std::string(from).c_str())) {}
    Converter(const Converter&) = delete;
    Converter& operator=(const Converter&) = delete;
    ~Converter() {
        if (is_open()) iconv_close(handle_);
    }

    bool is_open() const { return reinterpret_cast<intptr_t>(handle_) != -1; }

    /// Converts up to the first invalid sequence, appending to `text` if there is one. Returns the bytes taken.
    size_t run(std::string_view bytes, std::string* text) {
        size_t taken = 0;
        for (bool moved = is_open(); moved;) {
            // Small bites, since iconv reads far ahead, and does so again after each fault.
            char buffer[1024];
            char *in = const_cast<char*>(bytes.data()) + taken, *out = buffer;
            const size_t bite = std::min<size_t>(bytes.size() - taken, 256);
            size_t left = bite, room = sizeof(buffer);
            iconv(handle_, bite > 0 ? &in : nullptr, &left, &out, &room);
            if (text) text->append(buffer, out);
            taken += bite - left;
            moved = left < bite;
        }
        return taken;
    }

private:
    iconv_t handle_;
};

// Into UTF-16, because a conversion to UTF-8 lets numbers past U+10FFFF through.
Converter utf8_reader() { return {"UTF-8", "UTF-16LE"}; }

}  // namespace

bool is_encoding(std::string_view name) { return !name.empty() && Converter(name, "UTF-8").is_open(); }

size_t utf8_length(std::string_view bytes) {
    const size_t ascii = std::ranges::find_if(bytes, [](char c) { return (c & 0x80) != 0; }) - bytes.begin();
    return ascii == bytes.size() ? ascii : ascii + utf8_reader().run(bytes.substr(ascii), nullptr);
}

std::string to_utf8(std::string_view bytes, std::string_view encoding, size_t unit_bytes) {
    Converter converter(encoding, "UTF-8");
    std::string text;
    for (bytes.remove_prefix(converter.run(bytes, &text)); bytes.size() >= unit_bytes;) {
        text += kReplacement;
        bytes.remove_prefix(unit_bytes + converter.run(bytes.substr(unit_bytes), &text));
    }
    return text;
}

std::string mended_utf8(std::string_view bytes) {
    if (utf8_length(bytes) == bytes.size()) return std::string(bytes);
    Converter utf8 = utf8_reader(), stray("WINDOWS-1252", "UTF-8");
    std::string text;
    for (size_t at = 0; at < bytes.size(); ++at) {
        const size_t valid = utf8.run(bytes.substr(at), nullptr);
        text += bytes.substr(at, valid);
        at += valid;
        if (at < bytes.size() && stray.run(bytes.substr(at, 1), &text) == 0) text += kReplacement;
    }
    return text;
}

}  // namespace rigbake
