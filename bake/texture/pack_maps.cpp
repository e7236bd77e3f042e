#include "bake/texture/pack_maps.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "bake/rig/parts.h"
#include "bake/texture/mix.h"
#include "formats/base/codes/input.h"
#include "formats/base/codes/texture.h"
#include "formats/base/text.h"

namespace rigbake {
namespace {

// A material's use of a mix, which takes effect only if the mix can be made.
struct MixUse {
    Material* material;
    Texture placement;
};

bool is_mapped(const Texture& texture) { return texture.image != kNone; }

bool lie_alike(const Texture& a, const Texture& b) {
    return a.uv_set == b.uv_set && a.offset == b.offset && a.scale == b.scale && a.rotation == b.rotation;
}

void apply_mix(const Mix& mix, const MixUse& use, uint32_t image) {
    Material& m = *use.material;
    const bool is_colour = mix.kind == MixKind::kColourWithOpacity;
    Texture& slot = is_colour ? m.base_colour_texture : m.metallic_roughness_texture;
    slot = use.placement;
    slot.image = image;
    if (is_colour && mix.specular != kNone) std::fill_n(m.base_colour.begin(), 3, 1.0f);
    if (is_colour && mix.opacity != kNone) m.base_colour[3] = 1;
    if (!is_colour && (mix.specular != kNone || mix.metalness != kNone)) m.metallic = 1;
    if (!is_colour && mix.roughness != kNone) m.roughness = 1;
}

class MapPacker {
public:
    MapPacker(Scene& rig, Diagnostics& diagnostics) : rig_(rig), diagnostics_(diagnostics) {}

    void plan(Material& m) {
        LooseMaps& loose = m.loose;
        if (loose.specular_colour && !is_mapped(loose.specular)) settle_plain_specular(m);
        // The reader has warned of these.
        for (Texture* map : {&loose.opacity, &loose.metalness, &loose.roughness, &loose.bump, &loose.specular}) {
            if (is_mapped(*map) && rig_.images[map->image].bytes.empty()) *map = {};
        }
        settle_bump(m);
        settle_own_alpha(m);
        const Texture& colour = m.base_colour_texture;
        for (Texture* map : {&loose.opacity, &loose.specular}) {
            if (is_mapped(*map) && is_mapped(colour) && rig_.images[colour.image].bytes.empty()) {
                leave_out(m, *map, "the colour's image is missing; put that in place");
            }
            require_alike(m, colour, *map);
        }
        require_alike(m, loose.specular, loose.opacity);
        require_alike(m, loose.specular, loose.roughness);
        require_alike(m, loose.roughness, loose.metalness);
        plan_colour(m);
        plan_metal(m);
        loose = {};
    }

    void make(const Context& context) {
        const std::vector<std::pair<Mix, std::vector<MixUse>>> jobs(mixes_.begin(), mixes_.end());
        std::vector<Bytes> made(jobs.size());
        context.for_each(jobs.size(), diagnostics_, [&](size_t i, Diagnostics& found) {
            if (const auto pixels = mixed(jobs[i].first, rig_.images, rig_.file, found)) made[i] = encode_png(*pixels);
        });
        for (size_t i = 0; i < jobs.size(); ++i) {
            if (made[i].empty()) continue;
            const auto& [mix, uses] = jobs[i];
            std::vector<std::string> parts;
            for (const uint32_t image : mix.images()) {
                if (image != kNone && std::ranges::count(parts, rig_.images[image].name) == 0)
                    parts.push_back(rig_.images[image].name);
            }
            const bool is_colour = mix.kind == MixKind::kColourWithOpacity;
            diagnostics_.note(
                codes::kMapsPacked, where(*uses[0].material),
                fmt::format("its {} image was made from {}",
                            is_colour ? "colour and opacity" : "metalness and roughness", quoted_list(parts)));
            for (const MixUse& use : uses) apply_mix(mix, use, static_cast<uint32_t>(rig_.images.size()));
            rig_.images.push_back({.name = uses[0].material->name + (is_colour ? "_colour" : "_metal_rough"),
                                   .mime_type = "image/png",
                                   .bytes = std::move(made[i]),
                                   .is_made = true});
        }
    }

private:
    Location where(const Material& m) const { return {rig_.file, fmt::format("material '{}'", m.name)}; }

    void leave_out(const Material& m, Texture& map, std::string_view why) {
        diagnostics_.note(codes::kUnsupportedFeature, where(m),
                          fmt::format("the map '{}' is left out, since {}", rig_.images[map.image].name, why));
        map = {};
    }

    void require_alike(const Material& m, const Texture& first, Texture& second) {
        if (!is_mapped(first) || !is_mapped(second) || lie_alike(first, second)) return;
        leave_out(m, second,
                  fmt::format("it must share an image with '{}'; give both one UV set and placement",
                              rig_.images[first.image].name));
    }

    void settle_bump(Material& m) {
        Texture& bump = m.loose.bump;
        if (!is_mapped(bump) || bump.image == m.normal_texture.image) return;
        if (is_mapped(m.normal_texture)) return leave_out(m, bump, "there is a normal map too; bake it into that");
        const auto [entry, is_new] = are_normals_.try_emplace(bump.image);
        if (is_new) {
            const auto pixels = decode_image(rig_.images[bump.image], rig_.file, Severity::kWarning, diagnostics_);
            entry->second = pixels && looks_like_normals(*pixels);
        }
        if (!entry->second) return leave_out(m, bump, "it is no normal map; convert its heights to one");
        m.normal_texture = bump;
    }

    // Exporters link the colour's own image to say that its alpha counts.
    void settle_own_alpha(Material& m) const {
        if (!is_mapped(m.loose.opacity) || !is_mapped(m.base_colour_texture)) return;
        const Bytes& bytes = rig_.images[m.base_colour_texture.image].bytes;
        if (m.loose.opacity.image != m.base_colour_texture.image && rig_.images[m.loose.opacity.image].bytes != bytes)
            return;
        m.loose.opacity = {};
        const std::optional<ImageHeading> heading = image_heading(bytes);
        if (heading && !heading->has_alpha && m.base_colour[3] == 1) m.alpha_mode = AlphaMode::kOpaque;
        if (heading && heading->has_alpha) m.base_colour[3] = 1;
    }

    // One specular colour for a painted surface is seldom meant as metal: it is white by default.
    void settle_plain_specular(Material& m) {
        const std::array<float, 3> shine = *m.loose.specular_colour;
        const MetalColour solved =
            metal_from_specular({m.base_colour[0], m.base_colour[1], m.base_colour[2]}, {shine[0], shine[1], shine[2]});
        if (!is_mapped(m.base_colour_texture)) {
            std::ranges::transform(solved.colour, m.base_colour.begin(), [](double part) { return narrow(part); });
            m.metallic = narrow(solved.metalness);
        } else if (solved.metalness > 0) {
            diagnostics_.note(
                codes::kUnsupportedFeature, where(m),
                "its specular colour is left out, and it is taken as no metal; give it a specular map if it is one");
        }
    }

    static Mix mix_with_specular(const Material& m, MixKind kind) {
        if (!is_mapped(m.loose.specular)) return {kind};
        return {.kind = kind,
                .colour = m.base_colour_texture.image,
                .specular = m.loose.specular.image,
                .colour_factor = {m.base_colour[0], m.base_colour[1], m.base_colour[2]},
                .specular_factor = m.loose.specular_colour.value_or(Mix{}.specular_factor)};
    }

    void add(const Mix& mix, Material& m, std::initializer_list<Texture> maps) {
        mixes_[mix].push_back({&m, *std::ranges::find_if(maps, is_mapped)});
    }

    void plan_colour(Material& m) {
        if (!is_mapped(m.loose.opacity) && !is_mapped(m.loose.specular)) return;
        Mix mix = mix_with_specular(m, MixKind::kColourWithOpacity);
        mix.colour = m.base_colour_texture.image;
        mix.opacity = m.loose.opacity.image;
        add(mix, m, {m.base_colour_texture, m.loose.opacity, m.loose.specular});
    }

    void plan_metal(Material& m) {
        const LooseMaps& loose = m.loose;
        if (!is_mapped(loose.metalness) && !is_mapped(loose.roughness) && !is_mapped(loose.specular)) return;
        Mix mix = mix_with_specular(m, MixKind::kMetalAndRoughness);
        mix.metalness = loose.metalness.image;
        mix.roughness = loose.roughness.image;
        if (is_mapped(loose.roughness)) {
            mix.glossiness = loose.glossiness.value_or(-1);
            mix.glossiness_in_alpha = loose.glossiness_in_alpha;
        }
        // An image that is packed already, or a roughness without metal, serves as it is.
        const bool is_ready = mix.metalness == mix.roughness || (mix.metalness == kNone && m.metallic == 0);
        if (is_ready && mix.glossiness < 0 && mix.specular == kNone)
            return apply_mix(mix, {&m, loose.roughness}, mix.roughness);
        add(mix, m, {loose.specular, loose.roughness, loose.metalness});
    }

    Scene& rig_;
    Diagnostics& diagnostics_;
    std::map<Mix, std::vector<MixUse>> mixes_;
    std::map<uint32_t, bool> are_normals_;  // By image.
};

}  // namespace

void pack_loose_maps(Scene& rig, const Context& context, Diagnostics& diagnostics) {
    const std::vector<bool> used_before = images_in_use(rig);
    MapPacker packer(rig, diagnostics);
    for (Material& material : rig.materials) packer.plan(material);
    packer.make(context);
    erase_orphan_images(rig, used_before);
}

}  // namespace rigbake
