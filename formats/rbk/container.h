// Lays out chunks, and the file around them.
#pragma once

#include <cstring>
#include <map>
#include <optional>
#include <string>
#include <type_traits>

#include "formats/base/bytes.h"
#include "formats/runtime/src/layout.h"

namespace rigbake {

/// Builds one chunk: arrays are appended after room for the header, which is written last.
template <class Header>
class ChunkWriter {
public:
    template <class Records>
    rbk::layout::ArrayRef append(const Records& records, size_t alignment = alignof(typename Records::value_type)) {
        using Record = typename Records::value_type;
        static_assert(std::is_trivially_copyable_v<Record>);
        bytes_.resize((bytes_.size() + alignment - 1) / alignment * alignment);
        const auto offset = static_cast<uint32_t>(bytes_.size());
        const auto* first = reinterpret_cast<const uint8_t*>(records.data());
        bytes_.insert(bytes_.end(), first, first + records.size() * sizeof(Record));
        return {offset, static_cast<uint32_t>(records.size()), sizeof(Record)};
    }

    /// Fills in `header_size`.
    Bytes finish(Header header) {
        header.header_size = sizeof(Header);
        std::memcpy(bytes_.data(), &header, sizeof(Header));
        return std::move(bytes_);
    }

private:
    Bytes bytes_ = Bytes(sizeof(Header));
};

struct ChunkLabel {
    uint32_t tag = 0;
    std::string_view name;
    uint16_t version = 1;
    uint16_t flags = 0;
    uint32_t alignment = RBK_ALIGNMENT;  ///< A power of two, at most the default.
};

class FileWriter {
public:
    /// The offset that stands for `text` in the file. Equal texts share one.
    uint32_t name(std::string_view text);
    /// Chunks with one tag keep their order. `tail` ends the chunk, and is borrowed until `finish`.
    void add(const ChunkLabel& label, Bytes bytes, ByteSpan tail = {});
    /// Nothing if the file would pass the format's limit of 4 GiB.
    std::optional<Bytes> finish() &&;

private:
    struct PendingChunk {
        rbk::layout::Entry entry;
        uint32_t alignment;
        Bytes bytes;
        ByteSpan tail;
    };

    std::vector<PendingChunk> chunks_;
    Bytes strings_{0};
    std::map<std::string, uint32_t, std::less<>> offsets_{{"", 0}};
};

}  // namespace rigbake
