#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

namespace rigbake {

using Bytes = std::vector<uint8_t>;
using ByteSpan = std::span<const uint8_t>;

inline std::string_view as_text(ByteSpan bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }
inline ByteSpan bytes_of(std::string_view text) { return {reinterpret_cast<const uint8_t*>(text.data()), text.size()}; }

/// Reads little-endian values in order. A read past the end gives zeros and clears `ok`, so a caller checks once.
class ByteReader {
public:
    explicit ByteReader(ByteSpan bytes) : bytes_(bytes) {}

    ByteSpan take(uint64_t size) {
        ok_ = ok_ && size <= remaining();
        if (!ok_) return {};
        offset_ += size;
        return bytes_.subspan(offset_ - size, size);
    }

    template <class T>
    T read() {
        T value{};
        if (const ByteSpan part = take(sizeof(T)); ok_) std::memcpy(&value, part.data(), sizeof(T));
        return value;
    }

    size_t offset() const { return offset_; }
    size_t remaining() const { return bytes_.size() - offset_; }
    bool ok() const { return ok_; }

private:
    ByteSpan bytes_;
    size_t offset_ = 0;
    bool ok_ = true;
};

}  // namespace rigbake
