// Small glTF files for the tests of the reader and the writer.
#pragma once

#include "formats/base/value.h"
#include "formats/scene/source.h"
#include "tests/support/expect.h"
#include "tests/support/memory_files.h"

namespace rigbake::test {

struct ImportedGltf {
    std::optional<Source> source;
    Diagnostics diagnostics;

    /// Throws, with the diagnostics, if the file was refused.
    const Scene& scene() const;
};

/// `read_gltf`, then `check_scene`.
ImportedGltf import_gltf(ByteSpan bytes, MemoryFiles files = {});
/// A file below tests/data.
Bytes gltf_data(const std::string& relative);

/// The JSON of an object's members, with "asset" added, and `data` as buffer 0. Unless `members` has its own
/// "bufferViews", view 0 is the whole buffer.
ImportedGltf import_members(const std::string& members, ByteSpan data = {}, MemoryFiles files = {});

template <class T>
Bytes packed(std::initializer_list<T> numbers, Bytes before = {}) {
    const auto* first = reinterpret_cast<const uint8_t*>(numbers.begin());
    before.insert(before.end(), first, first + numbers.size() * sizeof(T));
    return before;
}

/// Every vertex in model space, with the first clip at `seconds`. Nodes may be in any order.
std::vector<Vec3> vertices_at(const Scene& scene, double seconds);

}  // namespace rigbake::test
