// A GLB under construction. It is written as JSON directly, since tinygltf's writer drops parts of extensions.
#pragma once

#include <map>
#include <set>

#include "formats/gltf/write.h"
#include "formats/gltf/write/streams.h"

namespace rigbake::gltf {

enum class Usage : uint8_t { kOther, kVertices, kIndices, kKeys };

struct Elements {
    size_t width = 1;  ///< Components in an element: 1 to 4, or 16.
    Usage usage = Usage::kOther;
    bool with_bounds = false;
    std::string meaning;  ///< The name of the attribute or the property, by which a compact file stores it.
};

class Builder {
public:
    Builder(const Scene& written, const GlbOptions& chosen, Diagnostics& diagnostics);

    /// Appends to a top-level list, and returns the index.
    uint32_t add(std::string_view list, Value item);
    /// A parent of `kNone` makes a root. A name that is taken gets a number.
    uint32_t add_node(const std::string& name, uint32_t parent);
    uint32_t add_view(ByteSpan bytes, Usage usage);

    /// These return an accessor. Equal data is stored once.
    uint32_t add_floats(std::span<const float> numbers, const Elements& elements);
    /// In the narrowest type that holds `largest`.
    uint32_t add_integers(std::span<const uint32_t> numbers, uint32_t largest, const Elements& elements);
    uint32_t add_rotations(std::span<const RotationCode> codes);
    /// `count` vectors that are zero except at `indices`.
    uint32_t add_sparse(size_t count, std::span<const uint32_t> indices, std::span<const Vec3f> vectors);

    /// In a compact file, a list of numbers with only the digits that float32 has, where that is near enough.
    Value brief(const Value& numbers) const;
    void use_extension(std::string_view name, bool required = false);
    void warn(std::string place, std::string message);
    /// For a change that moves nothing.
    void note(std::string place, std::string message);
    /// Nothing if the file would pass 4 GiB.
    std::optional<Bytes> finish();

    const Scene& scene;
    const GlbOptions& options;
    Value json = Value::object();
    std::vector<Value> nodes;  ///< Without their children, which `finish` works out from `parents`.
    std::vector<uint32_t> parents;
    std::set<uint32_t> outside_scene;  ///< Roots that are not to be drawn.

private:
    struct Stored {
        std::string format;
        size_t offset = 0, size = 0;
        uint32_t accessor = 0;
    };

    struct Stream {
        Bytes elements;
        Usage usage = Usage::kOther;
        std::vector<uint32_t> accessors;
    };

    /// Without a stream, the accessor gets a view of its own.
    uint32_t add_accessor(ByteSpan bytes, Value accessor, Usage usage, const std::optional<StreamKind>& stream);
    uint32_t add_compact_floats(std::span<const float> numbers, Value accessor, const Elements& elements);
    uint32_t add_stream_view(const StreamKind& kind, const Stream& stream);
    void add_hierarchy();

    Diagnostics& diagnostics_;
    std::map<std::string, Value, std::less<>> lists_;
    std::set<std::string> node_names_, used_, required_;
    std::multimap<size_t, Stored> stored_;  ///< By a hash of the bytes.
    Bytes binary_;
    std::map<StreamKind, Stream> streams_;  ///< Accessors that share a view save the JSON of one each.
    size_t decoded_size_ = 0;               ///< Of all compressed views together.
    std::vector<Value> accessors_;
};

Value numbers_of(Vec3 v);
Value numbers_of(Quat q);
std::vector<std::vector<uint32_t>> morphs_by_node(const Scene& scene);

/// The parts of the writer, in order.
void write_physics(Builder& builder, const SourcePhysics& physics);
void write_materials(Builder& builder);
/// Returns, for each of the scene's nodes, the nodes that carry its morphs.
std::vector<std::vector<uint32_t>> write_meshes(Builder& builder);
void write_clips(Builder& builder, const std::vector<std::vector<uint32_t>>& carriers);

}  // namespace rigbake::gltf
