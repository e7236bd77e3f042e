#pragma once

#include "bake/context.h"

namespace rigbake {

/// The cores that this process may run on.
unsigned available_cores();

/// A `ParallelFor` over `threads` threads, the caller's among them. They start on first use, and end with the last
/// copy of the result. If tasks throw, the rest are skipped and the first exception reaches the caller.
ParallelFor make_parallel_for(unsigned threads);

}  // namespace rigbake
