// Stores a mesh once, however often it is placed.
#pragma once

#include <unordered_map>

#include "formats/rbk/mesh.h"

namespace rigbake {

/// Adds a file's meshes in order. One whose buffers are in the file already becomes a placement of the first.
class MeshPlacer {
public:
    MeshPlacer(const BakedMeshes& baked, FileWriter& file) : baked_(baked), file_(file) {}

    /// `chunk` is the whole chunk of the next mesh.
    void add(Bytes chunk);

private:
    const BakedMeshes& baked_;
    FileWriter& file_;
    uint32_t next_ = 0;
    std::unordered_map<std::string, uint32_t> originals_;  ///< By all of a chunk that a placement cannot change.
};

}  // namespace rigbake
