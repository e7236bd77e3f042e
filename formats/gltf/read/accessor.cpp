#include "formats/gltf/read/accessor.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <numeric>

#include "formats/base/codes/input.h"
#include "formats/base/codes/scene.h"
#include "formats/gltf/read/buffers.h"

namespace rigbake::gltf {
namespace {

size_t component_size(int component_type) { return tinygltf::GetComponentSizeInBytes(component_type); }

template <class Component>
void widen_components(const uint8_t* bytes, size_t width, bool normalised, double* out) {
    for (size_t i = 0; i < width; ++i) {
        Component component;
        std::memcpy(&component, bytes + i * sizeof component, sizeof component);
        out[i] = component;
        if (std::is_integral_v<Component> && normalised) {
            out[i] = std::max(out[i] / std::numeric_limits<Component>::max(), -1.0);
        }
    }
}

void widen_element(int component_type, const uint8_t* bytes, size_t width, bool normalised, double* out) {
    switch (component_type) {
        case TINYGLTF_COMPONENT_TYPE_BYTE: return widen_components<int8_t>(bytes, width, normalised, out);
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return widen_components<uint8_t>(bytes, width, normalised, out);
        case TINYGLTF_COMPONENT_TYPE_SHORT: return widen_components<int16_t>(bytes, width, normalised, out);
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return widen_components<uint16_t>(bytes, width, normalised, out);
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: return widen_components<uint32_t>(bytes, width, normalised, out);
        default: return widen_components<float>(bytes, width, normalised, out);
    }
}

struct ElementRun {
    size_t view = 0;
    uint64_t offset = 0, count = 0, size = 0, stride = 0;  ///< Each under 2^31, so that no product overflows.
};

std::optional<ByteSpan> run_bytes(File& file, size_t accessor, const ElementRun& run, const std::string& place) {
    const auto view = view_bytes(file, run.view);
    if (!view) return std::nullopt;
    if (run.stride < run.size) {
        file.fail(codes::kMalformed, place,
                  fmt::format("accessors[{}] has elements of {} bytes, {} bytes apart; export the file again", accessor,
                              run.size, run.stride));
        return std::nullopt;
    }
    const uint64_t size = run.count == 0 ? 0 : (run.count - 1) * run.stride + run.size;
    if (run.offset + size > view->size()) {
        file.fail(codes::kMalformed, place,
                  fmt::format("accessors[{}] ends at byte {} of a buffer view of {}; export the file again", accessor,
                              run.offset + size, view->size()));
        return std::nullopt;
    }
    return view->subspan(run.offset, size);
}

}  // namespace

bool Accessor::suits(File& file, size_t index, Wanted wanted, const std::string& place) {
    const tinygltf::Accessor& source = file.model.accessors[index];
    normalised_ = source.normalized && !wanted.indices;
    if (width_ >= wanted.narrowest && width_ <= wanted.widest && source.type != TINYGLTF_TYPE_MAT2) return true;
    return file.fail(codes::kMalformed, place,
                     fmt::format("accessors[{}] is a {} of {} components, where {} are needed; export the file again",
                                 index, file.json["accessors"][index]["type"].text(), width_, wanted.widest));
}

bool Accessor::open_sparse(File& file, size_t index, const std::string& place) {
    const auto& sparse = file.model.accessors[index].sparse;
    const auto count = static_cast<uint32_t>(sparse.count);
    const size_t index_size = component_size(sparse.indices.componentType);
    const size_t size = width_ * component_size(component_type_);
    const auto run = [&](const auto& part, size_t each) {
        const ElementRun elements{static_cast<size_t>(part.bufferView), static_cast<uint64_t>(part.byteOffset), count,
                                  each, each};
        return run_bytes(file, index, elements, place);
    };
    const auto indices = run(sparse.indices, index_size), values = run(sparse.values, size);
    if (!indices || !values || !reserve(file, uint64_t{count} * sizeof(sparse_[0]), place)) return false;
    sparse_values_ = *values;
    for (uint32_t i = 0; i < count; ++i) {
        double element = 0;
        widen_element(sparse.indices.componentType, &(*indices)[i * index_size], 1, false, &element);
        if (element >= static_cast<double>(count_)) {
            return file.fail(codes::kBadIndex, place,
                             fmt::format("accessors[{}] replaces element {}, and has {}; export the file again", index,
                                         element, count_));
        }
        sparse_.emplace_back(static_cast<uint32_t>(element), i);
    }
    // They should ascend already. Of repeats the last one holds, as it would if they were applied in turn.
    if (!std::ranges::is_sorted(sparse_)) std::ranges::sort(sparse_);
    return true;
}

std::optional<Accessor> Accessor::open(File& file, size_t index, Wanted wanted, const std::string& place) {
    const tinygltf::Accessor& source = file.model.accessors[index];
    Accessor accessor;
    accessor.component_type_ = source.componentType;
    accessor.count_ = source.count;
    accessor.width_ = tinygltf::GetNumComponentsInType(source.type);
    if (!accessor.suits(file, index, wanted, place)) return std::nullopt;
    if (source.bufferView >= 0) {
        const auto view = static_cast<size_t>(source.bufferView);
        const size_t size = accessor.width_ * component_size(source.componentType);
        const size_t stride = whole(file.json["bufferViews"][view]["byteStride"]);
        accessor.stride_ = stride != 0 ? stride : size;
        const auto bytes =
            run_bytes(file, index, {view, source.byteOffset, source.count, size, accessor.stride_}, place);
        if (!bytes) return std::nullopt;
        accessor.elements_ = *bytes;
    }
    if (source.sparse.isSparse && !accessor.open_sparse(file, index, place)) return std::nullopt;
    return accessor;
}

std::optional<Accessor> Accessor::open(File& file, size_t index, const DracoAttribute& decoded, Wanted wanted,
                                       const std::string& place) {
    Accessor accessor;
    accessor.component_type_ = decoded.component_type;
    accessor.width_ = decoded.width;
    if (!accessor.suits(file, index, wanted, place)) return std::nullopt;
    accessor.stride_ = decoded.width * component_size(decoded.component_type);
    accessor.count_ = decoded.bytes.size() / accessor.stride_;
    accessor.elements_ = decoded.bytes;
    return accessor;
}

void Accessor::read(size_t element, double* out) const {
    const auto after = std::ranges::upper_bound(sparse_, element, {}, [](auto entry) -> size_t { return entry.first; });
    if (after != sparse_.begin() && after[-1].first == element) {
        const size_t offset = after[-1].second * width_ * component_size(component_type_);
        widen_element(component_type_, &sparse_values_[offset], width_, normalised_, out);
    } else if (elements_.empty()) {
        std::fill_n(out, width_, 0.0);
    } else {
        widen_element(component_type_, &elements_[element * stride_], width_, normalised_, out);
    }
}

std::vector<double> Accessor::all() const {
    std::vector<double> numbers(count_ * width_);
    for (size_t element = 0; element < count_; ++element) read(element, &numbers[element * width_]);
    return numbers;
}

std::vector<uint32_t> Accessor::stored_elements() const {
    std::vector<uint32_t> stored(elements_.empty() ? 0 : count_);
    std::iota(stored.begin(), stored.end(), 0);
    if (!elements_.empty()) return stored;
    for (const auto& [element, value] : sparse_) {
        if (stored.empty() || stored.back() != element) stored.push_back(element);
    }
    return stored;
}

}  // namespace rigbake::gltf
