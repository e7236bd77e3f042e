// An .svgz file is an SVG in gzip.
#pragma once

#include "formats/base/bytes.h"

namespace rigbake::svg {

inline bool is_gzip(ByteSpan bytes) { return as_text(bytes).starts_with("\x1F\x8B"); }

struct Unpacked {
    Bytes bytes;
    bool whole = false;  ///< The archive ended there, and its checksum holds.
};

/// Stops at `most_bytes`, or at damage.
Unpacked gunzip(ByteSpan packed, size_t most_bytes);

}  // namespace rigbake::svg
