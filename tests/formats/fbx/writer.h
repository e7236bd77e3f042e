// Writes small FBX files, and reads them back in every form.
#pragma once

#include <string>
#include <vector>

#include "formats/scene/scene.h"
#include "tests/support/expect.h"
#include "tests/support/memory_files.h"

namespace rigbake::test {

inline constexpr int64_t kFbxSecond = 46'186'158'000;
// Values of KeyAttrFlags.
inline constexpr uint32_t kFbxStep = 0x2, kFbxStepToNext = 0x102, kFbxLinear = 0x4, kFbxAuto = 0x108, kFbxTcb = 0x208,
                          kFbxUser = 0x408;

struct FbxKey {
    double seconds = 0, value = 0;
    uint32_t flags = kFbxLinear;
    std::array<float, 4> data{};
};

/// A row of `Properties70`.
std::string fbx_row(const std::string& name, const std::string& values);
std::string fbx_array(const std::string& name, const std::string& numbers);

/// An ASCII file, at 30 frames a second unless its settings say otherwise. Objects are known by their ids.
struct FbxWriter {
    int object(const std::string& kind, const std::string& name, const std::string& subtype, const std::string& rows,
               const std::string& records = "");
    void connect(int source, int target, const std::string& property = "");
    int model(const std::string& name, const std::string& rows = "", int parent = 0);
    int mesh(int model, const std::string& vertices, const std::string& polygons, const std::string& records = "");
    /// Returns its first layer.
    int take(const std::string& name, double start, double stop);
    /// Adds to the latest take.
    int layer(const std::string& rows);
    /// Returns the curve node.
    int animate(int layer, int target, const std::string& property, const std::string& axis,
                const std::vector<FbxKey>& keys, const std::string& records = "", const std::string& defaults = "");
    std::string text() const;

    int version = 7400;
    int64_t second = kFbxSecond;
    std::string header, settings, model_template, objects, connections, ending;
    int last_id = 0, last_stack = 0;
};

/// The same records in the binary form.
Bytes fbx_binary(const std::string& ascii, uint32_t version, bool deflate);

struct FbxRead {
    Scene scene;
    Diagnostics diagnostics;
};

FbxRead read_fbx_bytes(ByteSpan bytes, MemoryFiles files = {});
/// Reads the file as text, and expects the narrow and the wide binary forms to give the same scene, which is sound.
FbxRead read_every_form(const FbxWriter& file, const MemoryFiles& files = {});
/// `model_pose` for nodes in any order, since helper joints come last.
std::vector<Affine> fbx_world(const Scene& scene, const std::vector<Transform>& locals);
/// A file with something of everything in it.
FbxWriter fbx_sampler();

}  // namespace rigbake::test
