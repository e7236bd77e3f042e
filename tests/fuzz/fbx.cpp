// Any bytes are either refused with an error or read into a scene whose structure is sound.
#include <cstdlib>

#include "formats/base/codes/scene.h"
#include "formats/fbx/budget.h"
#include "formats/fbx/read.h"
#include "formats/scene/check.h"
#include "tests/support/memory_files.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace rigbake;
    // Small limits keep each run short.
    fbx::Budget budget(size);
    budget.array_bytes.set_limit(1 << 20);
    budget.mesh_bytes.set_limit(1 << 22);
    budget.samples.set_limit(4000);
    budget.steps.set_limit(1 << 18);
    test::MemoryFiles files;
    Diagnostics diagnostics;
    const std::optional<Scene> scene = read_fbx_within(budget, {"fuzz.fbx", {data, size}, files}, diagnostics);
    if (scene.has_value() == diagnostics.failed()) std::abort();
    if (!scene) return 0;
    Diagnostics faults;
    check_scene(*scene, faults);
    if (faults.has(codes::kBadIndex) || faults.has(codes::kBadHierarchy) || faults.has(codes::kKeyOrder)) std::abort();
    return 0;
}
