#include "formats/gltf/read/buffers.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "formats/base/base64.h"
#include "formats/base/codes/gltf.h"
#include "formats/base/codes/input.h"
#include "formats/base/text.h"
#include "formats/gltf/read/meshopt.h"

namespace rigbake::gltf {
namespace {

// Leaves a '%' that starts no escape as it is, and clears `well_formed`.
std::string percent_decoded(std::string_view uri, bool& well_formed) {
    std::string text;
    for (size_t at = 0; at < uri.size(); ++at) {
        const std::string_view digits = uri.substr(at + 1, 2);
        const char* end = digits.data() + digits.size();
        uint8_t byte = 0;
        if (uri[at] == '%' && digits.size() == 2 && std::from_chars(digits.data(), end, byte, 16).ptr == end &&
            byte != 0) {
            text += static_cast<char>(byte);
            at += 2;
        } else {
            well_formed = well_formed && uri[at] != '%';
            text += uri[at];
        }
    }
    return text;
}

// Not tinygltf's decoder, which knows only a few media types and stops in silence at a character that is not base64.
std::optional<Bytes> decode_data_uri(std::string_view uri) {
    const size_t comma = uri.find(',');
    if (comma == std::string_view::npos || !lower_case(uri.substr(0, comma)).ends_with(";base64")) return std::nullopt;
    const std::string_view digits = uri.substr(comma + 1);
    bool well_formed = true;
    return digits.find('%') == std::string_view::npos ? from_base64(digits)
                                                      : from_base64(percent_decoded(digits, well_formed));
}

const Value& meshopt_extension(const File& file, size_t view) {
    const Value& extensions = file.json["bufferViews"][view]["extensions"];
    const Value& ratified = extensions["KHR_meshopt_compression"];
    return ratified.is_object() ? ratified : extensions["EXT_meshopt_compression"];
}

// Of a compressed view, the compressed bytes: its own buffer is a fallback that usually does not exist.
const Value& stored_range(const File& file, size_t view) {
    const Value& compressed = meshopt_extension(file, view);
    return compressed.is_object() ? compressed : file.json["bufferViews"][view];
}

std::optional<ByteSpan> buffer_bytes(const File& file, size_t index) {
    if (!file.json["buffers"][index]["uri"].is_text()) return index == 0 ? file.binary_chunk : std::nullopt;
    const std::optional<Bytes>& loaded = file.buffers.at(index);
    return loaded ? std::optional<ByteSpan>(*loaded) : std::nullopt;
}

bool load_buffer(File& file, size_t index) {
    const Value& buffer = file.json["buffers"][index];
    const std::string place = fmt::format("buffers[{}]", index);
    std::optional<Bytes>& loaded = file.buffers[index];
    std::string name = "its data";
    if (buffer["uri"].is_text()) {
        UriContents contents = read_uri(file, buffer["uri"].text(), place, Severity::kError);
        if (!contents.bytes) return false;
        if (!contents.path.empty()) {
            name = fmt::format("'{}'", contents.path);
            file.stored_bytes += contents.bytes->size();
        }
        loaded = std::move(contents.bytes);
    }
    const auto bytes = buffer_bytes(file, index);
    if (!bytes) return file.fail(codes::kMalformed, place, "has no URI and no GLB chunk; export the file again");
    if (as_text(*bytes).starts_with("version https://git-lfs")) {
        return file.fail(codes::kLfsPointer, place,
                         fmt::format("{} is a Git LFS pointer, not the buffer; run `git lfs pull`", name));
    }
    if (bytes->size() < whole(buffer["byteLength"])) {
        return file.fail(codes::kTruncated, place,
                         fmt::format("{} is truncated: it has {} bytes of {}; copy or export it again", name,
                                     bytes->size(), whole(buffer["byteLength"])));
    }
    return reserve(file, bytes->size(), place);
}

std::optional<Bytes> decompress_view(File& file, size_t view, ByteSpan stored, const std::string& place) {
    const Value& extension = meshopt_extension(file, view);
    const MeshoptLayout layout{extension["mode"].text(), extension["filter"].text(), whole(extension["count"]),
                               whole(extension["byteStride"])};
    if (!reserve(file, uint64_t{layout.count} * layout.stride, place)) return std::nullopt;
    auto bytes = decode_meshopt(stored, layout);
    if (!bytes) file.fail(codes::kMalformed, place, "its meshopt data is damaged; compress the original again");
    return bytes;
}

}  // namespace

UriContents read_uri(File& file, const std::string& uri, const std::string& place, Severity severity) {
    const Location where = file.at(place);
    const std::string start = lower_case(std::string_view(uri).substr(0, 16));
    if (start.starts_with("data:")) {
        auto bytes = decode_data_uri(uri);
        if (!bytes) {
            file.diagnostics.add(
                {severity, codes::kMalformed, where, "its data URI is not valid base64; export the file again"});
        }
        return {"", std::move(bytes)};
    }
    if (start.find("://") != std::string::npos && !start.starts_with("file://")) {
        file.diagnostics.add({severity, codes::kMissingFile, where,
                              fmt::format("'{}' is not a local file, and nothing is downloaded; put the file beside "
                                          "the asset and refer to it by name",
                                          uri)});
        return {uri};
    }
    bool well_formed = true;
    UriContents contents{
        percent_decoded(std::string_view(uri).substr(start.starts_with("file://") ? 7 : 0), well_formed)};
    Diagnostics attempt;
    contents.bytes = file.input.files.read_reference(where, contents.path, severity, attempt);
    if (!contents.bytes && contents.path != uri) {
        // An exporter that escapes nothing may still have a name such as "a%20b.bin".
        Diagnostics literal;
        if (auto bytes = file.input.files.read_reference(where, uri, severity, literal)) {
            contents = {uri, std::move(bytes)};
            attempt = literal;
            well_formed = false;
        }
    }
    file.diagnostics.merge(attempt);
    if (contents.bytes && !well_formed) {
        file.diagnostics.warn(codes::kBadUri, where,
                              fmt::format("the URI '{}' is not percent-encoded, and is read as a plain name; rename "
                                          "the file, or write % as %25",
                                          uri));
    }
    return contents;
}

bool load_buffers(File& file) {
    bool loaded = true;
    for (size_t view = 0; view < file.model.bufferViews.size(); ++view) {
        const size_t buffer = whole(stored_range(file, view)["buffer"]);
        if (!file.buffers.contains(buffer)) loaded = load_buffer(file, buffer) && loaded;
    }
    return loaded;
}

std::optional<ByteSpan> view_bytes(File& file, size_t view) {
    if (const auto known = file.decoded_views.find(view); known != file.decoded_views.end()) {
        return known->second ? std::optional<ByteSpan>(*known->second) : std::nullopt;
    }
    const Value& range = stored_range(file, view);
    ByteReader reader(buffer_bytes(file, whole(range["buffer"])).value_or(ByteSpan{}));
    const size_t available = reader.remaining();
    reader.take(whole(range["byteOffset"]));
    const ByteSpan stored = reader.take(whole(range["byteLength"]));
    if (reader.ok() && !meshopt_extension(file, view).is_object()) return stored;

    const std::string place = fmt::format("bufferViews[{}]", view);
    if (!reader.ok()) {
        file.fail(codes::kMalformed, place,
                  fmt::format("ends at byte {} of a buffer of {}; export the file again",
                              whole(range["byteOffset"]) + whole(range["byteLength"]), available));
    }
    file.decoded_views[view] = reader.ok() ? decompress_view(file, view, stored, place) : std::nullopt;
    return view_bytes(file, view);
}

}  // namespace rigbake::gltf
