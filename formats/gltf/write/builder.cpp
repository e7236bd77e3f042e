#include "formats/gltf/write/builder.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "formats/base/codes/export.h"
#include "formats/base/text.h"
#include "formats/json/document.h"

namespace rigbake::gltf {
namespace {

constexpr const char* kMeshopt = "EXT_meshopt_compression";
constexpr int kByte = 5120, kUnsignedByte = 5121, kShort = 5122, kUnsignedShort = 5123, kUnsignedInt = 5125,
              kFloat = 5126;
// Sparse accessors are not compressed, and compressed zeros cost next to nothing.
constexpr size_t kMostVerticesPerMoved = 32;
constexpr int kArrayBuffer = 34962, kElementArrayBuffer = 34963;

template <class T>
ByteSpan raw_bytes(std::span<const T> values) {
    return {reinterpret_cast<const uint8_t*>(values.data()), values.size_bytes()};
}

// Returns where the bytes start. Everything is padded to four bytes, as glTF asks.
size_t append_padded(Bytes& out, ByteSpan bytes, uint8_t padding = 0) {
    const size_t offset = out.size();
    out.insert(out.end(), bytes.begin(), bytes.end());
    out.resize((out.size() + 3) / 4 * 4, padding);
    return offset;
}

void append_word(Bytes& out, size_t word) {
    for (int shift = 0; shift < 32; shift += 8) out.push_back(static_cast<uint8_t>(word >> shift));
}

Value new_accessor(int component_type, size_t count, size_t width) {
    const std::string type = width == 1 ? "SCALAR" : width == 16 ? "MAT4" : "VEC" + std::to_string(width);
    return Value::object({{"componentType", component_type}, {"count", count}, {"type", type}});
}

void set_bounds(const Builder& builder, Value& accessor, std::span<const float> numbers, size_t width,
                bool include_zero) {
    std::vector<float> low(width, include_zero ? 0 : HUGE_VALF), high(width, include_zero ? 0 : -HUGE_VALF);
    for (size_t i = 0; i < numbers.size(); ++i) {
        low[i % width] = std::min(low[i % width], numbers[i]);
        high[i % width] = std::max(high[i % width], numbers[i]);
    }
    accessor.set("min", builder.brief(Value::array_of(low)));
    accessor.set("max", builder.brief(Value::array_of(high)));
}

}  // namespace

Value numbers_of(Vec3 v) { return Value::array({v.x, v.y, v.z}); }
Value numbers_of(Quat q) { return Value::array({q.x, q.y, q.z, q.w}); }

Builder::Builder(const Scene& written, const GlbOptions& chosen, Diagnostics& diagnostics)
    : scene(written), options(chosen), diagnostics_(diagnostics) {}

uint32_t Builder::add(std::string_view list, Value item) {
    Value& items = lists_[std::string(list)];
    items.push(std::move(item));
    return static_cast<uint32_t>(items.items().size() - 1);
}

uint32_t Builder::add_node(const std::string& name, uint32_t parent) {
    nodes.push_back(Value::object({{"name", claim_name(name, node_names_)}}));
    parents.push_back(parent);
    return static_cast<uint32_t>(nodes.size() - 1);
}

uint32_t Builder::add_view(ByteSpan bytes, Usage usage) {
    Value view =
        Value::object({{"buffer", 0}, {"byteOffset", append_padded(binary_, bytes)}, {"byteLength", bytes.size()}});
    if (usage != Usage::kOther) view.set("target", usage == Usage::kVertices ? kArrayBuffer : kElementArrayBuffer);
    return add("bufferViews", std::move(view));
}

uint32_t Builder::add_accessor(ByteSpan bytes, Value accessor, Usage usage, const std::optional<StreamKind>& stream) {
    Bytes& home = stream ? streams_[*stream].elements : binary_;
    const size_t hash = std::hash<std::string_view>()(as_text(bytes));
    const std::string format = std::to_string(accessor["componentType"].number()) + accessor["type"].text() +
                               std::to_string(static_cast<int>(usage)) + (accessor.contains("min") ? "bounded" : "") +
                               (stream ? stream->name + stream->filter + stream->mode : "");
    for (auto [entry, end] = stored_.equal_range(hash); entry != end; ++entry) {
        const Stored& earlier = entry->second;
        if (earlier.format == format &&
            as_text(ByteSpan(home).subspan(earlier.offset, earlier.size)) == as_text(bytes)) {
            return earlier.accessor;
        }
    }
    const auto index = static_cast<uint32_t>(accessors_.size());
    stored_.emplace(hash, Stored{format, home.size(), bytes.size(), index});
    if (stream) {
        // Last comes what differs most, which lets deflate match the rest in one piece.
        accessor.set("bufferView", {});
        accessor.set("byteOffset", home.size());
        home.insert(home.end(), bytes.begin(), bytes.end());
        streams_[*stream].usage = usage;
        streams_[*stream].accessors.push_back(index);
    } else {
        accessor.set("bufferView", add_view(bytes, usage));
    }
    accessors_.push_back(std::move(accessor));
    return index;
}

uint32_t Builder::add_floats(std::span<const float> numbers, const Elements& elements) {
    Value accessor = new_accessor(kFloat, numbers.size() / elements.width, elements.width);
    if (elements.with_bounds) set_bounds(*this, accessor, numbers, elements.width, false);
    if (options.compact && !elements.meaning.empty()) return add_compact_floats(numbers, std::move(accessor), elements);
    const auto stream = elements.usage == Usage::kKeys ? std::optional(StreamKind{"keys"}) : std::nullopt;
    return add_accessor(raw_bytes(numbers), std::move(accessor), elements.usage, stream);
}

uint32_t Builder::add_compact_floats(std::span<const float> numbers, Value accessor, const Elements& elements) {
    const std::string& meaning = elements.meaning;
    const auto add_as = [&](int type, ByteSpan bytes, const char* filter) {
        accessor.set("componentType", type);
        if (type != kFloat) accessor.set("normalized", true);
        const size_t stride = bytes.size() / (numbers.size() / elements.width);
        return add_accessor(bytes, std::move(accessor), elements.usage, StreamKind{meaning, stride, filter});
    };
    if (meaning == "NORMAL" || meaning == "TANGENT") {
        use_extension("KHR_mesh_quantization", true);
        return add_as(kByte, octahedral_elements(numbers, elements.width), "OCTAHEDRAL");
    }
    if (meaning.starts_with("WEIGHTS_") || meaning.starts_with("COLOR_")) {
        if (const std::optional<Bytes> bytes = fraction_elements(numbers))
            return add_as(bytes->size() == numbers.size() ? kUnsignedByte : kUnsignedShort, *bytes, "");
    }
    const std::optional<Bytes> bytes = exponential_elements(numbers);
    return bytes ? add_as(kFloat, *bytes, "EXPONENTIAL") : add_as(kFloat, raw_bytes(numbers), "");
}

uint32_t Builder::add_rotations(std::span<const RotationCode> codes) {
    Value accessor = new_accessor(kShort, codes.size(), 4);
    accessor.set("normalized", true);
    return add_accessor(raw_bytes(codes), std::move(accessor), Usage::kKeys,
                        StreamKind{"rotation", sizeof(RotationCode), "QUATERNION"});
}

uint32_t Builder::add_integers(std::span<const uint32_t> numbers, uint32_t largest, const Elements& elements) {
    // As an index, a type's largest value would restart the primitive; and few GPUs take 8-bit indices.
    const size_t size = elements.usage != Usage::kIndices ? (largest <= UINT8_MAX ? 1 : 2)
                        : largest < UINT16_MAX            ? 2
                                                          : 4;
    Bytes bytes(numbers.size() * size);
    for (size_t i = 0; i < numbers.size(); ++i) std::memcpy(&bytes[i * size], &numbers[i], size);
    const int type = size == 1 ? kUnsignedByte : size == 2 ? kUnsignedShort : kUnsignedInt;
    std::optional<StreamKind> stream;
    if (options.compact) stream = {elements.meaning, size * elements.width};
    if (options.compact && elements.usage == Usage::kIndices) stream->mode = elements.meaning;
    return add_accessor(bytes, new_accessor(type, numbers.size() / elements.width, elements.width), elements.usage,
                        stream);
}

uint32_t Builder::add_sparse(size_t count, std::span<const uint32_t> indices, std::span<const Vec3f> vectors) {
    std::vector<float> numbers;
    for (const Vec3f v : vectors) numbers.insert(numbers.end(), {v.x, v.y, v.z});
    if (indices.size() == count || (options.compact && indices.size() * kMostVerticesPerMoved >= count)) {
        std::vector<float> all(3 * count);
        for (size_t i = 0; i < indices.size(); ++i) std::copy_n(&numbers[3 * i], 3, &all[size_t{3} * indices[i]]);
        return add_floats(all, {3, Usage::kVertices, true, "offsets"});
    }
    Value accessor = new_accessor(kFloat, count, 3);
    set_bounds(*this, accessor, numbers, 3, true);
    if (!indices.empty()) {
        const uint32_t index_view = add_view(raw_bytes(indices), Usage::kOther);
        const uint32_t value_view = add_view(raw_bytes<float>(numbers), Usage::kOther);
        accessor.set(
            "sparse",
            Value::object({{"count", indices.size()},
                           {"indices", Value::object({{"bufferView", index_view}, {"componentType", kUnsignedInt}})},
                           {"values", Value::object({{"bufferView", value_view}})}}));
    }
    accessors_.push_back(std::move(accessor));
    return static_cast<uint32_t>(accessors_.size() - 1);
}

Value Builder::brief(const Value& numbers) const {
    constexpr double kNearEnough = 1e-6;
    if (!options.compact) return numbers;
    Value list;
    for (const Value& item : numbers.items()) {
        const double exact = item.number();
        const bool fits = std::abs(narrow(exact) - exact) < kNearEnough;
        list.push(fits ? parse_number(fmt::format("{}", narrow(exact))).value_or(exact) : exact);
    }
    return list;
}

uint32_t Builder::add_stream_view(const StreamKind& kind, const Stream& stream) {
    if (kind.stride == 0) return add_view(stream.elements, Usage::kOther);
    const Bytes packed = compress_stream(stream.elements, kind);
    Value stored = Value::object({{"buffer", 0},
                                  {"byteOffset", append_padded(binary_, packed)},
                                  {"byteLength", packed.size()},
                                  {"byteStride", kind.stride},
                                  {"mode", kind.mode},
                                  {"count", stream.elements.size() / kind.stride}});
    if (!kind.filter.empty()) stored.set("filter", kind.filter);
    Value view = Value::object({{"buffer", 1}, {"byteOffset", decoded_size_}, {"byteLength", stream.elements.size()}});
    if (stream.usage == Usage::kVertices) view.set("byteStride", kind.stride);
    if (stream.usage != Usage::kKeys)
        view.set("target", stream.usage == Usage::kVertices ? kArrayBuffer : kElementArrayBuffer);
    view.member("extensions").set(kMeshopt, std::move(stored));
    decoded_size_ += (stream.elements.size() + 3) / 4 * 4;
    use_extension(kMeshopt, true);
    return add("bufferViews", std::move(view));
}

void Builder::use_extension(std::string_view name, bool required) {
    used_.emplace(name);
    if (required) required_.emplace(name);
}

void Builder::note(std::string place, std::string message) {
    diagnostics_.note(codes::kNotExported, {scene.file, std::move(place)}, std::move(message));
}

void Builder::warn(std::string place, std::string message) {
    diagnostics_.warn(codes::kNotExported, {scene.file, std::move(place)}, std::move(message));
}

void Builder::add_hierarchy() {
    Value roots;
    for (uint32_t node = 0; node < nodes.size(); ++node) {
        if (parents[node] != kNone) {
            nodes[parents[node]].member("children").push(node);
        } else if (!outside_scene.contains(node)) {
            roots.push(node);
        }
    }
    for (Value& node : nodes) add("nodes", std::move(node));
    Value shown = roots.is_null() ? Value::object() : Value::object({{"nodes", roots}});
    set_extras(*this, shown, scene.extras[Scene::kSceneExtras]);
    json.set("scene", add("scenes", std::move(shown)));
}

std::optional<Bytes> Builder::finish() {
    add_hierarchy();
    for (Value& animation : animations) add("animations", std::move(animation));
    for (const auto& [kind, stream] : std::exchange(streams_, {})) {
        const uint32_t view = add_stream_view(kind, stream);
        for (const uint32_t accessor : stream.accessors) {
            accessors_[accessor].set("bufferView", view);
        }
    }
    for (Value& accessor : accessors_) add("accessors", std::move(accessor));
    if (!binary_.empty()) add("buffers", Value::object({{"byteLength", binary_.size()}}));
    if (decoded_size_ > 0) {
        const Value marked = Value::object({{kMeshopt, Value::object({{"fallback", true}})}});
        add("buffers", Value::object({{"byteLength", decoded_size_}, {"extensions", marked}}));
    }
    if (!used_.empty()) json.set("extensionsUsed", Value::array_of(used_));
    if (!required_.empty()) json.set("extensionsRequired", Value::array_of(required_));
    for (auto& [name, items] : lists_) json.set(name, std::move(items));

    Bytes text;
    append_padded(text, bytes_of(print_json(json)), ' ');
    const uint64_t size = 12 + 8 + text.size() + (binary_.empty() ? 0 : 8 + binary_.size());
    if (size > UINT32_MAX) return std::nullopt;
    Bytes file;
    file.reserve(size);
    append_padded(file, bytes_of("glTF"));
    append_word(file, 2);
    append_word(file, size);
    for (const auto& [type, contents] : {std::pair{"JSON", &text}, std::pair{"BIN", &binary_}}) {
        if (contents->empty()) continue;
        append_word(file, contents->size());
        append_padded(file, bytes_of(type));
        append_padded(file, *contents);
    }
    return file;
}

}  // namespace rigbake::gltf
