// rbk_open and, on whatever it accepts, every call of the runtime. Seed it with the baked fixtures.
#include <cstring>
#include <vector>

#include "formats/runtime/src/layout.h"
#include "tests/runtime/exercise/exercise.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    std::vector<uint8_t> bytes(data, data + size);
    // A fuzzer that grows or shrinks a file would otherwise never get past the header.
    const uint64_t file_size = size;
    if (size >= sizeof(rbk::layout::FileHeader)) {
        std::memcpy(&bytes[offsetof(rbk::layout::FileHeader, file_size)], &file_size, sizeof(file_size));
    }
    rbk_asset asset;
    if (rbk_open(bytes.data(), size, 0, &asset) != RBK_OK) return 0;
    rbk_set_backend(&asset, size % 4);
    rigbake::test::exercise(asset);
    return 0;
}
