// Any bytes give either an error or paths with sane points.
#include <cstdlib>

#include "formats/base/limits.h"
#include "formats/svg/read.h"
#include "tests/support/memory_files.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace rigbake;
    test::MemoryFiles files;
    Diagnostics diagnostics;
    const auto source = read_svg({"fuzz.svg", {data, size}, files}, diagnostics);
    if (source.has_value() == diagnostics.failed()) std::abort();
    if (!source) return 0;
    for (const SourcePath& path : source->paths) {
        for (const PathSegment& segment : path.segments) {
            for (const Vec3 point : segment.points) {
                if (!(length(point) <= 2 * limits::kMagnitude)) std::abort();
            }
        }
    }
    return 0;
}
