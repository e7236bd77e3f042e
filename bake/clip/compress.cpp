#include "bake/clip/compress.h"

namespace rigbake {

BakedClips compress_clips(const Scene&, std::span<const CodecSettings>, const Context&, Diagnostics&) { return {}; }

}  // namespace rigbake
