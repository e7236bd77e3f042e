// Any bytes are either read, or refused with an error.
#include <cstdlib>

#include "formats/gltf/read.h"
#include "formats/scene/check.h"
#include "tests/support/memory_files.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace rigbake;
    test::MemoryFiles files;
    Diagnostics diagnostics;
    const auto source = read_gltf({"fuzz.gltf", {data, size}, files}, diagnostics);
    if (source) check_scene(source->scene, diagnostics);
    if (!source && !diagnostics.failed()) std::abort();
    return 0;
}
