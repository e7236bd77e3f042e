// The one way to the numbers in a glTF file.
#pragma once

#include "formats/gltf/read/draco.h"
#include "formats/gltf/read/file.h"

namespace rigbake::gltf {

/// What the user of an accessor needs it to be.
struct Wanted {
    size_t narrowest = 1, widest = 1;  ///< Components in an element.
    bool indices = false;              ///< Whole numbers, which are never normalised.
};

/// An accessor whose every element is known to lie inside its buffer. It lasts as long as the file.
class Accessor {
public:
    /// A failure adds an error at `place`.
    static std::optional<Accessor> open(File& file, size_t index, Wanted wanted, const std::string& place);
    /// The accessor at `index`, with its elements taken from a decoded Draco mesh.
    static std::optional<Accessor> open(File& file, size_t index, const DracoAttribute& decoded, Wanted wanted,
                                        const std::string& place);

    size_t count() const { return count_; }
    size_t width() const { return width_; }

    /// Writes the `width` components of an element, normalised if the accessor says so.
    void read(size_t element, double* out) const;
    /// Every component of every element.
    std::vector<double> all() const;
    /// The elements that may be other than zero, ascending: the sparse ones if there is no view, else all.
    std::vector<uint32_t> stored_elements() const;

private:
    bool suits(File& file, size_t index, Wanted wanted, const std::string& place);
    bool open_sparse(File& file, size_t index, const std::string& place);

    int component_type_ = 0;
    bool normalised_ = false;
    size_t count_ = 0, width_ = 0, stride_ = 0;
    ByteSpan elements_;  ///< Empty if they are all zero.
    ByteSpan sparse_values_;
    std::vector<std::pair<uint32_t, uint32_t>> sparse_;  ///< An element and its place among the values; ascending.
};

}  // namespace rigbake::gltf
