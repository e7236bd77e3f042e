#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace rigbake {

class Fields;

enum class TextureFormat : uint8_t { kSource, kWebp, kBc, kAstc6, kAstc4, kAstc8 };

/// With none of them given, images are carried as they are.
struct TextureSettings {
    std::optional<TextureFormat> format;
    std::optional<uint32_t> longest_side;
    std::optional<uint32_t> quality;
    std::string folder;  ///< From the baked file's own.
};

void describe(Fields& fields, TextureSettings& settings);

}  // namespace rigbake
