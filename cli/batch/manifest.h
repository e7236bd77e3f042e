// A manifest lists the assets of a project. Its paths are relative to its own folder.
#pragma once

#include <optional>

#include "formats/base/fields.h"

namespace rigbake {

inline constexpr const char* kManifestName = "rigbake.json";

/// Each `settings` holds checked recipe keys, kept as JSON so that layers can be merged.
struct Manifest {
    struct Layer {
        std::string name;
        Value settings = Value::object();
    };
    struct Entry {
        std::vector<std::string> each, except;
        Value inputs;
        std::string output;
        Value settings = Value::object();
        uint32_t line = 0;
    };
    struct Override {
        std::vector<std::string> match;
        std::string profile;
        Value settings = Value::object();
    };

    std::string file;
    std::string output_folder = "baked";
    std::optional<uint64_t> max_total_bytes;
    Layer defaults;
    std::vector<Layer> profiles;
    std::vector<Entry> assets;
    std::vector<Override> overrides;
};

void describe(Fields& fields, Manifest& manifest);
std::optional<Manifest> read_manifest(const std::string& file, Diagnostics& diagnostics);

}  // namespace rigbake
