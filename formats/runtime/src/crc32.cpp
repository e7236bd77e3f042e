// CRC-32 as in zlib and PNG, eight bytes a step.
#include "file.h"

namespace rbk::detail {
namespace {

// A browser would download the other seven tables, which do not compress.
#ifdef __wasm__
constexpr size_t kCrcTables = 1;
#else
constexpr size_t kCrcTables = 8;
#endif

struct CrcTables {
    uint32_t after_zeros[kCrcTables][256];
};

constexpr CrcTables kCrc = [] {
    CrcTables tables{};
    for (uint32_t byte = 0; byte < 256; ++byte) {
        uint32_t crc = byte;
        for (auto& table : tables.after_zeros) {
            for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320u : 0);
            table[byte] = crc;
        }
    }
    return tables;
}();

uint32_t extend_crc(uint32_t crc, const uint8_t* bytes, size_t size) {
    const auto& t = kCrc.after_zeros;
#ifndef __wasm__
    for (; size >= 8; bytes += 8, size -= 8) {
        crc = t[7][(crc & 0xFF) ^ bytes[0]] ^ t[6][(crc >> 8 & 0xFF) ^ bytes[1]] ^ t[5][(crc >> 16 & 0xFF) ^ bytes[2]] ^
              t[4][crc >> 24 ^ bytes[3]] ^ t[3][bytes[4]] ^ t[2][bytes[5]] ^ t[1][bytes[6]] ^ t[0][bytes[7]];
    }
#endif
    for (size_t i = 0; i < size; ++i) crc = crc >> 8 ^ t[0][(crc & 0xFF) ^ bytes[i]];
    return crc;
}

}  // namespace

uint32_t file_crc(const uint8_t* bytes, size_t size) {
    constexpr size_t kField = offsetof(layout::FileHeader, crc);
    constexpr uint8_t kZeros[4] = {};
    const uint32_t head = extend_crc(extend_crc(~0u, bytes, kField), kZeros, sizeof(kZeros));
    return ~extend_crc(head, bytes + kField + sizeof(kZeros), size - kField - sizeof(kZeros));
}

}  // namespace rbk::detail
