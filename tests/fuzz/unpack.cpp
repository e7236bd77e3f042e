// rbk_unpack. Seed it with packed fixtures.
#include <cstring>
#include <vector>

#include "formats/runtime/src/file.h"
#include "formats/runtime/src/pack/layout.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    std::vector<uint8_t> bytes(data, data + size);
    // Without the right size and checksum, a fuzzer would never get past the header.
    if (rbk::layout::FileHeader header; size >= sizeof(header)) {
        std::memcpy(&header, data, sizeof(header));
        header.file_size = size;
        std::memcpy(bytes.data(), &header, sizeof(header));
        header.crc = rbk::detail::file_crc(bytes.data(), size);
        std::memcpy(bytes.data(), &header, sizeof(header));
    }
    std::vector<uint8_t> plain(rbk_unpacked_size(bytes.data(), size));
    rbk_unpack(bytes.data(), size, plain.data(), plain.size());
    return 0;
}
