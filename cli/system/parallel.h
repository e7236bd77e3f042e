#pragma once

#include "bake/context.h"
#include "cli/system/native.h"

namespace rigbake {

/// A `ParallelFor` over `threads` threads, the caller's among them. They start on first use, and end with the last
/// copy of the result. If tasks throw, the rest are skipped and the first exception reaches the caller.
ParallelFor make_parallel_for(unsigned threads);

}  // namespace rigbake
