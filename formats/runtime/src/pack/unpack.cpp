#include "../file.h"
#include "regions.h"

namespace rbk::pack {
namespace {

/// Range asymmetric numeral systems (Duda, 2013), with two 64-bit states that take turns, so that their work overlaps.
class StreamReader {
public:
    /// The symbols start after `bits_size` bytes, and there must be twenty bytes of them.
    StreamReader(const uint8_t* bytes, size_t bits_size, size_t size)
        : bits_(bytes),
          bit_count_(uint64_t{bits_size} * 8),
          at_(bytes + bits_size + 16),
          last_word_(bytes + size - 4),
          state_(load64(bytes + bits_size)),
          other_state_(load64(bytes + bits_size + 8)) {}

    template <class Find>
    RBK_INLINE uint32_t symbol(Odds& odds, Find /*find*/) {
        const uint32_t slot = state_ & ((1 << kOddsBits) - 1), found = odds.symbol_at(slot);
        const uint64_t state = (state_ >> kOddsBits) * odds.share(found) + slot - odds.below[found];
        // Without a branch, which could not be foreseen. A damaged stream reads its last word over and over.
        const uint64_t is_low = state >> 32 == 0;
        state_ = other_state_;
        other_state_ = state << 32 * is_low | (load32(at_) & (0 - is_low));
        at_ += 4 * (is_low & (at_ + 4 <= last_word_));
        odds.learn(found);
        return found;
    }
    template <class Cost>
    RBK_INLINE uint32_t choose(Odds& odds, uint32_t /*count*/, Cost /*cost*/) {
        return symbol(odds, 0);
    }
    template <class Find>
    RBK_INLINE uint32_t bits(uint32_t count, Find /*find*/) {
        const auto found = static_cast<uint32_t>(load64(bits_ + bit_ / 8) >> bit_ % 8 & ((uint64_t{1} << count) - 1));
        bit_ = lesser(bit_ + count, bit_count_);
        return found;
    }

    bool require(bool holds) {
        if (!holds) ok_ = false;
        return holds;
    }
    bool ok() const { return ok_; }
    /// A sound stream ends in the state in which its writer began.
    bool is_finished() const { return ok_ && state_ == uint64_t{1} << 32 && other_state_ == state_; }

    // Only a writer keeps track of these.
    void mark_coded(uint32_t /*vertex*/) {}
    void note_corner(uint32_t /*corner*/, uint32_t /*vertex*/) {}

private:
    const uint8_t* bits_;
    uint64_t bit_count_, bit_ = 0;
    const uint8_t *at_, *last_word_;
    uint64_t state_, other_state_;
    bool ok_ = true;
};

void copy_bytes(uint8_t* __restrict to, const uint8_t* __restrict from, size_t size) {
    size_t done = 0;
    for (; size - done >= 8; done += 8) store64(to + done, load64(from + done));
    for (; done < size; ++done) to[done] = from[done];
}

rbk_status read_pack_header(const uint8_t* bytes, size_t size, layout::PackHeader& header) {
    if (const rbk_status status = detail::check_magic(bytes, size)) return status;
    if (size < sizeof(header)) return RBK_ERROR_DAMAGED;
    copy_bytes(reinterpret_cast<uint8_t*>(&header), bytes, sizeof(header));
    if (header.file.version != layout::kFileVersion || header.file.flags > layout::kFilePacked)
        return RBK_ERROR_VERSION;
    if (header.file.flags == 0) return RBK_ERROR_ARGUMENT;
    const bool sound =
        header.file.file_size == size && header.file.header_size == sizeof(header) && header.bits_size <= size &&
        sizeof(header) + header.bits_size + header.stored_size + 20 <= size && header.plain_size > 0 &&
        header.plain_size <= lesser<uint64_t>(RBK_MAX_UNPACKED_BYTES, header.file.file_size * RBK_MAX_UNPACKED_RATIO);
    return sound ? RBK_OK : RBK_ERROR_DAMAGED;
}

bool unpack_regions(const layout::PackHeader& header, const uint8_t* stored, uint8_t* out) {
    size_t stored_left = header.stored_size, room = header.plain_size;
    StreamReader stream(stored + stored_left, static_cast<size_t>(header.bits_size),
                        static_cast<size_t>(header.file.file_size) - sizeof(header) - stored_left);
    RegionModel model(stream);
    layout::Region region{};
    for (uint32_t i = 0; i < header.file.chunk_count; ++i) {
        if (!model.code_description(region) || region.gap > stored_left || region.gap + region.size() > room)
            return false;
        copy_bytes(out, stored, region.gap);
        if (!model.code_contents(region, out + region.gap)) return false;
        const auto done = static_cast<size_t>(region.gap + region.size());
        stored += region.gap, stored_left -= region.gap, out += done, room -= done;
    }
    if (room != stored_left || !stream.is_finished()) return false;
    copy_bytes(out, stored, room);
    return true;
}

}  // namespace
}  // namespace rbk::pack

using namespace rbk;

size_t rbk_unpacked_size(const void* bytes, size_t size) {
    layout::PackHeader header{};
    return pack::read_pack_header(static_cast<const uint8_t*>(bytes), size, header) == RBK_OK ? header.plain_size : 0;
}

rbk_status rbk_unpack(const void* bytes, size_t size, void* plain, size_t capacity) {
    const auto* packed = static_cast<const uint8_t*>(bytes);
    layout::PackHeader header{};
    if (const rbk_status status = pack::read_pack_header(packed, size, header)) return status;
    if (capacity < header.plain_size) return RBK_ERROR_CAPACITY;
    const bool sound = detail::file_crc(packed, size) == header.file.crc &&
                       pack::unpack_regions(header, packed + sizeof(header), static_cast<uint8_t*>(plain));
    return sound ? RBK_OK : RBK_ERROR_DAMAGED;
}
