// The binary form of FBX.
#pragma once

#include "formats/fbx/tree.h"

namespace rigbake::fbx {

bool is_binary(ByteSpan file);
void parse_binary(ByteSpan file, Tree& tree);

/// An array of a parsed file, decompressed.
class BinaryArray {
public:
    /// `name` is its record's, for messages.
    BinaryArray(const Datum& array, std::string_view name, Budget& budget);

    size_t size() const { return count_; }
    Datum operator[](size_t index) const;
    bool holds_floats() const { return type_ == 'f'; }
    /// Only if it `holds_floats`. Converting to double and back would change the patterns that are NaNs.
    uint32_t bits(size_t index) const;

private:
    char type_ = 0;
    size_t count_ = 0;
    Bytes bytes_;
};

}  // namespace rigbake::fbx
