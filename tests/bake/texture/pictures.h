// Small images, and a scene to hold them.
#pragma once

#include <functional>

#include "bake/texture/pixels.h"
#include "bake/texture/stages.h"
#include "tests/support/expect.h"

namespace rigbake::test {

using Texel = std::array<int, 4>;

inline Pixels painted(uint32_t width, uint32_t height, const std::function<Texel(int x, int y)>& paint) {
    Pixels pixels(width, height);
    for (size_t i = 0; i < pixels.count(); ++i) {
        const Texel texel = paint(static_cast<int>(i % width), static_cast<int>(i / width));
        for (size_t c = 0; c < 4; ++c) pixels.at(i)[c] = static_cast<uint8_t>(texel[c]);
    }
    return pixels;
}

inline Pixels flat(Texel texel, uint32_t side = 2) {
    return painted(side, side, [&](int, int) { return texel; });
}

inline Texel texel_of(const Pixels& pixels, size_t index = 0) {
    const uint8_t* texel = pixels.at(index);
    return {texel[0], texel[1], texel[2], texel[3]};
}

struct TexturedScene {
    Scene rig{.meshes = {{}}, .materials = {{.name = "cloth", .metallic = 0}}};
    Diagnostics diagnostics;

    Material& material() { return rig.materials[0]; }
    Texture add(const std::string& name, const Pixels& pixels) {
        rig.images.push_back({name, "image/png", "", encode_png(pixels)});
        return {static_cast<uint32_t>(rig.images.size() - 1)};
    }
    void finish() { finish_materials(rig, {}, diagnostics); }
    void encode(const TextureSettings& settings) { encode_textures(rig, settings, {}, diagnostics); }
    const Image& image(const Texture& texture) const { return rig.images.at(texture.image); }
    Pixels shown(const Texture& texture) {
        return decode_image(image(texture), "", Severity::kError, diagnostics).value();
    }
};

}  // namespace rigbake::test
