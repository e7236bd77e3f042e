// Any bytes are either read, or refused with an error.
#include <cstdlib>

#include "formats/bvh/read.h"
#include "formats/scene/check.h"
#include "tests/support/memory_files.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace rigbake;
    test::MemoryFiles files;
    Diagnostics diagnostics;
    const auto scene = read_bvh({"fuzz.bvh", {data, size}, files}, diagnostics);
    if (scene) check_scene(*scene, diagnostics);
    if (!scene && !diagnostics.failed()) std::abort();
    return 0;
}
