// Any path JSON that is read goes on through the baker, and what that makes must play.
#include "formats/json/paths.h"

#include <cstdlib>

#include "bake/path/stages.h"
#include "formats/json/document.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace rigbake;
    Diagnostics diagnostics;
    const auto document = parse_json({data, size}, "fuzz.json", diagnostics);
    const auto source = document ? read_paths(*document, "fuzz.json", diagnostics) : std::nullopt;
    const BakedPaths baked = source ? bake_paths({&*source, 1}, {}, 1e-3, {.lint = true}, diagnostics) : BakedPaths{};
    if (baked.paths.empty() != diagnostics.failed()) std::abort();
    for (const BakedPath& path : baked.paths) {
        const PlayablePath playable(path);
        rbk_path_point point;
        rbk_path_sample(playable.get(), RBK_PATH_BY_TIME, 0.7, RBK_WRAP_LOOP, &point);
        if (!std::isfinite(point.position[0] + point.rotation[3] + point.curvature)) std::abort();
    }
    return 0;
}
