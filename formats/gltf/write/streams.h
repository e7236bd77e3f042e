// The elements of EXT_meshopt_compression's streams. Only directions lose anything here.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "formats/base/bytes.h"

namespace rigbake::gltf {

/// Accessors of one kind share a stream, which becomes a buffer view.
struct StreamKind {
    std::string name;    ///< Keeps numbers of one meaning together, so that they compress better.
    size_t stride = 0;   ///< 0 for a stream that is stored as it is.
    std::string filter;  ///< As the extension names it; empty for none.
    std::string mode = "ATTRIBUTES";

    auto operator<=>(const StreamKind&) const = default;  // NOLINT(modernize-use-nullptr)
};

Bytes compress_stream(ByteSpan elements, const StreamKind& kind);

/// For the exponential filter. Nothing unless all are small multiples of one power of two.
std::optional<Bytes> exponential_elements(std::span<const float> numbers);

/// Normalised bytes or shorts, whichever is the narrowest that holds every number, or nothing.
std::optional<Bytes> fraction_elements(std::span<const float> numbers);

/// For the octahedral filter: four bytes for each unit vector of `width` 3, or 4 with a sign, within a degree of it.
Bytes octahedral_elements(std::span<const float> numbers, size_t width);

}  // namespace rigbake::gltf
