// Where a file's bytes come from: the binary chunk, data URIs, other files and compressed views.
#pragma once

#include "formats/gltf/read/file.h"

namespace rigbake::gltf {

struct UriContents {
    std::string path;  ///< Without escapes; empty for a data URI.
    std::optional<Bytes> bytes;
};

/// A failure adds a diagnostic of `severity` and leaves `bytes` empty.
UriContents read_uri(File& file, const std::string& uri, const std::string& place, Severity severity);

/// Reads every buffer that a view needs, so that all missing files are reported together.
bool load_buffers(File& file);

/// The view's bytes, decompressed if need be, which last as long as `file`.
std::optional<ByteSpan> view_bytes(File& file, size_t view);

}  // namespace rigbake::gltf
