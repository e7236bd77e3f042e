// What the parts of the importer share. Private to this folder, since it names tinygltf's types.
#pragma once

#include <tiny_gltf.h>

#include <map>

#include "formats/gltf/read/document.h"
#include "formats/scene/scene.h"

namespace rigbake::gltf {

/// A file whose schema has been checked. Lists in `model` and `json` run in parallel.
struct File {
    const Input& input;
    const Value& json;
    std::optional<ByteSpan> binary_chunk;
    Diagnostics& diagnostics;
    tinygltf::Model model;

    /// Filled on first use, by index. An empty entry has already been reported.
    std::map<size_t, std::optional<Bytes>> buffers, decoded_views;
    uint64_t stored_bytes = 0;    ///< Of the input, and of the buffers read so far.
    uint64_t unpacked_bytes = 0;  ///< See `reserve`.
    bool over_limit = false;

    Location at(std::string place) const { return {input.path, std::move(place)}; }
    bool fail(Code code, std::string place, std::string message) const {
        return diagnostics.error(code, at(std::move(place)), std::move(message));
    }
};

/// "mesh 'Body'", or "mesh #3" without a name.
std::string label(std::string_view kind, const std::string& name, size_t index);

/// Counts memory that is about to be filled, and refuses a file that unpacks to more than the limit. Compression,
/// sparse accessors and instancing all let a few bytes ask for any amount.
bool reserve(File& file, uint64_t bytes, const std::string& place);
uint64_t room_left(const File& file);
/// Refuses a count of `what` that is over `limit`.
bool within_limit(File& file, uint64_t count, uint64_t limit, std::string_view what);

/// From the 16 numbers of a glTF matrix.
inline Affine affine_of(const double* m) {
    return {{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
}

/// Moves the mesh of each node with EXT_mesh_gpu_instancing to a new child for each instance. These come after the
/// file's own nodes in `model`, and are not in `json`.
bool expand_instances(File& file);

/// The stages, in order. Each reports all that it can, and leaves to `check_scene` what that finds.
void read_materials(File& file, Scene& scene);
void read_meshes(File& file, Scene& scene);
void read_clips(File& file, Scene& scene);
void read_humanoid(File& file, Scene& scene);
/// Marks the hidden meshes and sets their levels. Returns whether each node is only in scenes other than the default.
std::vector<bool> mark_undrawn(const File& file, Scene& scene);

}  // namespace rigbake::gltf
