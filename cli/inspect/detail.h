#pragma once

namespace rigbake {

/// How much of an asset the text shows: a summary ends `bake`, and `inspect` gives all. The JSON is always whole.
enum class Detail { kSummary, kFull };

}  // namespace rigbake
