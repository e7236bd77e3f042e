// A glTF file with its container opened and its JSON checked.
#pragma once

#include <optional>
#include <string>

#include "formats/base/file_source.h"
#include "formats/base/value.h"

namespace rigbake::gltf {

struct Document {
    Value json;
    std::optional<ByteSpan> binary_chunk;  ///< Of a GLB; part of the input.
};

/// Refuses other versions of glTF, and files that require an extension which changes shapes or motion and is not read.
std::optional<Document> open_document(const Input& input, Diagnostics& diagnostics);

/// A whole number that `check_schema` has passed.
inline size_t whole(const Value& number) { return static_cast<size_t>(number.number()); }

}  // namespace rigbake::gltf
