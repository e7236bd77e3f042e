#include "formats/gltf/write.h"

#include "formats/base/codes/input.h"
#include "formats/gltf/write/builder.h"

namespace rigbake {

std::optional<Bytes> write_glb(const Scene& scene, const SourcePhysics& physics, std::string_view generator,
                               Diagnostics& diagnostics, const GlbOptions& options) {
    gltf::Builder builder(scene, options, diagnostics);
    builder.json.set("asset", Value::object({{"version", "2.0"}, {"generator", generator}}));
    for (const Node& source : scene.nodes) {
        Value& node = builder.nodes[builder.add_node(source.name, source.parent)];
        const auto& [translation, rotation, scale] = source.rest;
        if (translation != Vec3{}) node.set("translation", builder.brief(gltf::numbers_of(translation)));
        if (rotation != Quat{}) node.set("rotation", builder.brief(gltf::numbers_of(normalised(rotation))));
        if (scale != Vec3{1, 1, 1}) node.set("scale", builder.brief(gltf::numbers_of(scale)));
    }
    gltf::write_physics(builder, physics);
    gltf::write_materials(builder);
    gltf::write_clips(builder, gltf::write_meshes(builder));
    std::optional<Bytes> bytes = builder.finish();
    if (!bytes) diagnostics.error(codes::kOverLimit, {scene.file}, "a GLB holds at most 4 GiB; export fewer clips");
    return bytes;
}

}  // namespace rigbake
