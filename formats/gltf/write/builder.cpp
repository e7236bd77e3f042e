#include "formats/gltf/write/builder.h"

#include <algorithm>
#include <utility>

#include "formats/base/codes/export.h"
#include "formats/base/text.h"
#include "formats/json/document.h"

namespace rigbake::gltf {
namespace {

constexpr int kUnsignedByte = 5121, kUnsignedShort = 5123, kUnsignedInt = 5125, kFloat = 5126;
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

void set_bounds(Value& accessor, std::span<const float> numbers, size_t width, bool include_zero) {
    std::vector<float> low(width, include_zero ? 0 : HUGE_VALF), high(width, include_zero ? 0 : -HUGE_VALF);
    for (size_t i = 0; i < numbers.size(); ++i) {
        low[i % width] = std::min(low[i % width], numbers[i]);
        high[i % width] = std::max(high[i % width], numbers[i]);
    }
    accessor.set("min", Value::array_of(low));
    accessor.set("max", Value::array_of(high));
}

}  // namespace

Value numbers_of(Vec3 v) { return Value::array({v.x, v.y, v.z}); }
Value numbers_of(Quat q) { return Value::array({q.x, q.y, q.z, q.w}); }

Builder::Builder(const Scene& written, Diagnostics& diagnostics) : scene(written), diagnostics_(diagnostics) {}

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

uint32_t Builder::add_accessor(ByteSpan bytes, Value accessor, Usage usage) {
    const bool pooled = usage == Usage::kKeys;
    const Bytes& home = pooled ? pool_ : binary_;
    const size_t hash = std::hash<std::string_view>()(as_text(bytes));
    const std::string format = std::to_string(accessor["componentType"].number()) + accessor["type"].text() +
                               std::to_string(static_cast<int>(usage)) + (accessor.contains("min") ? "bounded" : "");
    for (auto [entry, end] = stored_.equal_range(hash); entry != end; ++entry) {
        const Stored& earlier = entry->second;
        if (earlier.format == format &&
            as_text(ByteSpan(home).subspan(earlier.offset, earlier.size)) == as_text(bytes)) {
            return earlier.accessor;
        }
    }
    const auto index = static_cast<uint32_t>(accessors_.size());
    stored_.emplace(hash, Stored{format, home.size(), bytes.size(), index});
    if (pooled) {
        accessor.set("byteOffset", append_padded(pool_, bytes));
        pooled_.push_back(index);
    } else {
        accessor.set("bufferView", add_view(bytes, usage));
    }
    accessors_.push_back(std::move(accessor));
    return index;
}

uint32_t Builder::add_floats(std::span<const float> numbers, Elements elements) {
    Value accessor = new_accessor(kFloat, numbers.size() / elements.width, elements.width);
    if (elements.with_bounds) set_bounds(accessor, numbers, elements.width, false);
    return add_accessor(raw_bytes(numbers), std::move(accessor), elements.usage);
}

uint32_t Builder::add_integers(std::span<const uint32_t> numbers, uint32_t largest, Elements elements) {
    // As an index, a type's largest value would restart the primitive; and few GPUs take 8-bit indices.
    const size_t size = elements.usage != Usage::kIndices ? (largest <= UINT8_MAX ? 1 : 2)
                        : largest < UINT16_MAX            ? 2
                                                          : 4;
    Bytes bytes(numbers.size() * size);
    for (size_t i = 0; i < numbers.size(); ++i) std::memcpy(&bytes[i * size], &numbers[i], size);
    const int type = size == 1 ? kUnsignedByte : size == 2 ? kUnsignedShort : kUnsignedInt;
    return add_accessor(bytes, new_accessor(type, numbers.size() / elements.width, elements.width), elements.usage);
}

uint32_t Builder::add_sparse(size_t count, std::span<const uint32_t> indices, std::span<const Vec3f> vectors) {
    std::vector<float> numbers;
    for (const Vec3f v : vectors) numbers.insert(numbers.end(), {v.x, v.y, v.z});
    if (indices.size() == count) return add_floats(numbers, {3, Usage::kVertices, true});
    Value accessor = new_accessor(kFloat, count, 3);
    set_bounds(accessor, numbers, 3, true);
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
    if (!pool_.empty()) {
        const uint32_t view = add_view(std::exchange(pool_, {}), Usage::kOther);
        for (const uint32_t accessor : pooled_) accessors_[accessor].set("bufferView", view);
    }
    for (Value& accessor : accessors_) add("accessors", std::move(accessor));
    if (!binary_.empty()) add("buffers", Value::object({{"byteLength", binary_.size()}}));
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
