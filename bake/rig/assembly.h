// The settings that say which files and meshes an asset is put together from.
#pragma once

#include "bake/rig/reference.h"
#include "bake/rig/settings.h"
#include "formats/base/math.h"

namespace rigbake {

struct InputFile {
    std::string file;
    InputSettings settings;  ///< On top of the asset's.
};

/// A list of paths or of objects with a "file", or one alone.
Field& describe_input_files(Fields& fields, const char* key, std::vector<InputFile>& files, const char* help);

struct Socket {
    std::string name;
    NameRef parent;
    Vec3 position_metres, rotation_degrees;
    InputFile prop;  ///< Its path is empty if there is none.
};

struct AssemblySettings {
    std::vector<InputFile> parts;
    std::vector<Socket> sockets;
    std::vector<NameRef> skip_meshes, only_meshes, auto_skin;
};

void describe(Fields& fields, AssemblySettings& settings);

/// The parts, and then the sockets' props.
std::vector<const InputFile*> part_files(const AssemblySettings& settings);

}  // namespace rigbake
