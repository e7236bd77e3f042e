#include "bake/texture/tiff.h"

#include <stb/stb_image.h>

#include <algorithm>
#include <climits>
#include <map>

namespace rigbake {
namespace {

constexpr uint32_t kTiffPlain = 1, kTiffLzw = 5, kTiffDeflate = 8, kTiffPackBits = 32773, kTiffOldDeflate = 32946;

// The first directory of a file. Whatever lies outside the file reads as zero.
class TiffFields {
public:
    explicit TiffFields(ByteSpan file) : file_(file), is_big_endian_(as_text(file).starts_with("MM")) {
        if ((!is_big_endian_ && !as_text(file).starts_with("II")) || number(file, 2, 2) != 42) return;
        const uint64_t first = uint64_t{number(file, 4, 4)} + 2,
                       end = first + 12 * uint64_t{number(file, first - 2, 2)};
        for (uint64_t entry = first; entry < end && end <= file.size(); entry += 12)
            entries_.emplace(number(file, entry, 2), entry);
    }

    uint32_t number(ByteSpan bytes, uint64_t at, uint32_t size) const {
        uint32_t value = 0;
        for (uint32_t i = 0; i < size && at + size <= bytes.size(); ++i)
            value = value << 8 | bytes[at + (is_big_endian_ ? i : size - 1 - i)];
        return value;
    }

    uint32_t value(uint32_t tag, uint32_t fallback = 0, uint32_t index = 0) const {
        constexpr uint32_t kShortType = 3;
        const auto entry = entries_.find(tag);
        if (entry == entries_.end()) return fallback;
        const uint32_t size = number(file_, entry->second + 2, 2) == kShortType ? 2 : 4;
        const uint64_t count = number(file_, entry->second + 4, 4), place = entry->second + 8;
        if (index >= count) return fallback;
        return number(file_, (count * size <= 4 ? place : number(file_, place, 4)) + uint64_t{index} * size, size);
    }

private:
    ByteSpan file_;
    bool is_big_endian_;
    std::map<uint32_t, uint64_t> entries_;  // Where each tag's entry lies.
};

struct TiffImage {
    static constexpr uint32_t kOffsetsTag = 273, kSizesTag = 279, kRgb = 2, kMostSamples = 8;

    TiffFields fields;
    uint32_t width = fields.value(256), height = fields.value(257), bits = fields.value(258);
    uint32_t compression = fields.value(259, kTiffPlain), colour_model = fields.value(262);
    uint32_t samples = fields.value(277, 1), strip_rows = fields.value(278, height), predictor = fields.value(317, 1);
    bool is_premultiplied = fields.value(338) == 1;
    uint32_t colours = colour_model == kRgb ? 3 : 1;

    bool is_read() const {
        // Bit order, orientation, planes and sample format, for each of which 1 is the usual.
        const bool is_usual = std::ranges::all_of(std::array{266, 274, 284, 339},
                                                  [&](uint32_t tag) { return fields.value(tag, 1) == 1; });
        constexpr std::array kCompressions{kTiffPlain, kTiffLzw, kTiffDeflate, kTiffPackBits, kTiffOldDeflate};
        return is_usual && width > 0 && height > 0 && (bits == 8 || bits == 16) &&
               (colour_model == 1 || colour_model == kRgb) && samples >= colours && samples <= kMostSamples &&
               strip_rows > 0 && predictor <= 2 && fields.value(kOffsetsTag) != 0 &&
               std::ranges::count(kCompressions, compression) > 0;
    }
};

// A code stands for an earlier stretch of the output, and the byte that followed it there.
Bytes expand_lzw(ByteSpan stored, size_t size) {
    constexpr uint32_t kClear = 256, kEnd = 257, kFirstStretch = 258, kMostCodes = 4096;
    Bytes out;
    std::vector<size_t> starts;  // Of what each code since the last clearing wrote.
    uint32_t held = 0, held_bits = 0;
    for (size_t at = 0; out.size() < size;) {
        const size_t next_code = kFirstStretch + starts.size();
        const uint32_t bits = 9 + (next_code >= 512) + (next_code >= 1024) + (next_code >= 2048);
        for (; held_bits < bits && at < stored.size(); held_bits += 8) held = held << 8 | stored[at++];
        if (held_bits < bits) break;
        held_bits -= bits;
        const uint32_t code = held >> held_bits & ((1u << bits) - 1);
        if (code == kEnd || code >= next_code) break;
        if (next_code <= kMostCodes) starts.push_back(out.size());
        if (code < kClear) {
            out.push_back(static_cast<uint8_t>(code));
        } else if (code == kClear) {
            starts.clear();
        } else {
            for (size_t from = starts[code - kFirstStretch]; from <= starts[code - kFirstStretch + 1]; ++from)
                out.push_back(out[from]);
        }
    }
    return out;
}

Bytes expand_pack_bits(ByteSpan stored, size_t size) {
    Bytes out;
    for (ByteReader reader(stored); reader.remaining() > 1 && reader.ok() && out.size() < size;) {
        const size_t head = reader.read<uint8_t>();
        if (head < 128) std::ranges::copy(reader.take(head + 1), std::back_inserter(out));
        if (head > 128) out.insert(out.end(), 257 - head, reader.read<uint8_t>());
    }
    return out;
}

// Fewer than `size` bytes if it is damaged. `room` is what a whole strip would take.
Bytes expand_strip(ByteSpan stored, uint32_t compression, size_t size, size_t room) {
    constexpr size_t kMostDeflateRatio = 1032;
    if (compression == kTiffPlain) return {stored.begin(), stored.end()};
    if (compression == kTiffLzw) return expand_lzw(stored, size);
    if (compression == kTiffPackBits) return expand_pack_bits(stored, size);
    Bytes out(std::min({room, stored.size() * kMostDeflateRatio, size_t{INT_MAX}}));
    const int made = stbi_zlib_decode_buffer(reinterpret_cast<char*>(out.data()), static_cast<int>(out.size()),
                                             as_text(stored).data(), static_cast<int>(stored.size()));
    out.resize(std::max(made, 0));
    return out;
}

void append_tiff_row(const TiffImage& image, ByteSpan row, Bytes& rgba) {
    const uint32_t most = (1u << image.bits) - 1, size = image.bits / 8;
    const bool adds_up = image.predictor == 2 && image.compression != kTiffPlain && image.compression != kTiffPackBits;
    std::array<uint32_t, TiffImage::kMostSamples> texel{};
    for (size_t at = 0; at < row.size();) {
        for (uint32_t i = 0; i < image.samples; ++i, at += size)
            texel[i] = ((adds_up ? texel[i] : 0) + image.fields.number(row, at, size)) & most;
        const uint32_t alpha = image.samples > image.colours ? texel[image.colours] : most;
        const auto append = [&](uint32_t value, uint32_t whole) {
            rgba.push_back(static_cast<uint8_t>(std::min((value * 255 + whole / 2) / std::max(whole, 1u), 255u)));
        };
        for (uint32_t i = 0; i < 3; ++i) append(texel[i % image.colours], image.is_premultiplied ? alpha : most);
        append(alpha, most);
    }
}

}  // namespace

std::optional<ImageHeading> tiff_heading(ByteSpan file) {
    const TiffImage image{TiffFields(file)};
    if (!image.is_read()) return std::nullopt;
    return ImageHeading{image.width, image.height, image.samples > image.colours};
}

std::optional<Pixels> decode_tiff(ByteSpan file) {
    const TiffImage image{TiffFields(file)};
    const size_t row_size = size_t{image.width} * image.samples * image.bits / 8;
    const uint32_t strip_rows = std::min(image.strip_rows, image.height);
    Pixels pixels;
    pixels.width = image.width, pixels.height = image.height;
    size_t bytes_left = file.size();  // Strips that overlap could make a small file slow.
    for (uint32_t strip = 0, top = 0; top < image.height; ++strip, top += strip_rows) {
        ByteReader reader(file);
        reader.take(image.fields.value(TiffImage::kOffsetsTag, 0, strip));
        const ByteSpan stored = reader.take(image.fields.value(TiffImage::kSizesTag, 0, strip));
        if (stored.empty() || stored.size() > bytes_left) return std::nullopt;
        bytes_left -= stored.size();
        const size_t size = std::min(strip_rows, image.height - top) * row_size;
        const Bytes rows = expand_strip(stored, image.compression, size, strip_rows * row_size);
        if (rows.size() < size) return std::nullopt;
        for (size_t at = 0; at < size; at += row_size)
            append_tiff_row(image, ByteSpan(rows).subspan(at, row_size), pixels.rgba);
    }
    return pixels;
}

}  // namespace rigbake
