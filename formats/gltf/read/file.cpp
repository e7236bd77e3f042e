#include "formats/gltf/read/file.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "formats/base/codes/input.h"
#include "formats/base/text.h"

namespace rigbake::gltf {
namespace {

// A small file may unpack to a fixed size, so that it cannot take the machine's memory. A larger one gets a multiple of
// the rest of its bytes as well, up to a ceiling.
constexpr uint64_t kSmallFileBytes = uint64_t{4} << 20;
constexpr uint64_t kAlwaysAllowedBytes = uint64_t{256} << 20;
constexpr uint64_t kMaxExpansion = 200;
constexpr uint64_t kMaxUnpackedBytes = uint64_t{8} << 30;

uint64_t unpacked_limit(const File& file) {
    const uint64_t beyond = std::max(file.stored_bytes, kSmallFileBytes) - kSmallFileBytes;
    return std::min(kAlwaysAllowedBytes + beyond * kMaxExpansion, kMaxUnpackedBytes);
}

}  // namespace

std::string label(std::string_view kind, const std::string& name, size_t index) {
    return name.empty() ? fmt::format("{} #{}", kind, index) : fmt::format("{} '{}'", kind, name);
}

std::optional<uint32_t> take_indexed(std::string_view& pointer, std::string_view prefix) {
    if (!pointer.starts_with(prefix)) return std::nullopt;
    uint32_t index = 0;
    const auto [end, error] = std::from_chars(pointer.data() + prefix.size(), pointer.data() + pointer.size(), index);
    if (error != std::errc{}) return std::nullopt;
    pointer.remove_prefix(end - pointer.data());
    return index;
}

Interpolation interpolation_of(const tinygltf::AnimationSampler& sampler) {
    const std::string& mode = sampler.interpolation;
    return mode == "STEP"          ? Interpolation::kStep
           : mode == "CUBICSPLINE" ? Interpolation::kCubic
                                   : Interpolation::kLinear;
}

uint64_t room_left(const File& file) { return file.over_limit ? 0 : unpacked_limit(file) - file.unpacked_bytes; }

bool within_limit(File& file, uint64_t count, uint64_t limit, std::string_view what) {
    if (count <= limit) return true;
    file.over_limit = true;
    return file.fail(codes::kOverLimit, "",
                     fmt::format("{} {}, and the limit is {}; split the file", count, what, limit));
}

bool reserve(File& file, uint64_t bytes, const std::string& place) {
    if (file.over_limit) return false;
    if (bytes <= room_left(file)) {
        file.unpacked_bytes += bytes;
        return true;
    }
    file.over_limit = true;
    return file.fail(codes::kOverLimit, place,
                     fmt::format("the file unpacks to more than {}, the limit for {} of data; split it, or export it "
                                 "without compression or instancing",
                                 format_bytes(unpacked_limit(file)), format_bytes(file.stored_bytes)));
}

}  // namespace rigbake::gltf
