#include "formats/rbk/container.h"

#include <algorithm>
#include <bit>

#include "formats/runtime/src/file.h"

namespace rigbake {

static_assert(std::endian::native == std::endian::little, "records are written as they lie in memory");

uint32_t FileWriter::name(std::string_view text) {
    const auto [found, added] = offsets_.emplace(text, static_cast<uint32_t>(strings_.size()));
    if (added) {
        strings_.insert(strings_.end(), text.begin(), text.end());
        strings_.push_back(0);
    }
    return found->second;
}

void FileWriter::add(const ChunkLabel& label, Bytes bytes, ByteSpan tail) {
    chunks_.push_back(
        {{label.tag, label.version, label.flags, name(label.name)}, label.alignment, std::move(bytes), tail});
}

std::optional<Bytes> FileWriter::finish() && {
    namespace layout = rbk::layout;
    add({.tag = layout::kStringsTag, .flags = layout::kEntryRequired, .alignment = 1}, strings_);
    std::stable_sort(chunks_.begin(), chunks_.end(),
                     [](const PendingChunk& a, const PendingChunk& b) { return a.entry.tag < b.entry.tag; });

    uint64_t end = sizeof(layout::FileHeader) + chunks_.size() * sizeof(layout::Entry);
    for (PendingChunk& chunk : chunks_) {
        end = (end + chunk.alignment - 1) / chunk.alignment * chunk.alignment;
        chunk.entry.offset = static_cast<uint32_t>(end);
        chunk.entry.size = static_cast<uint32_t>(chunk.bytes.size() + chunk.tail.size());
        end += chunk.bytes.size() + chunk.tail.size();
    }
    end += layout::kTailSlack;
    if (end > UINT32_MAX) return std::nullopt;

    Bytes file(end);
    layout::FileHeader header{.version = layout::kFileVersion,
                              .header_size = sizeof(layout::FileHeader),
                              .entry_size = sizeof(layout::Entry),
                              .chunk_count = static_cast<uint32_t>(chunks_.size()),
                              .file_size = end};
    std::memcpy(header.magic, layout::kMagic, sizeof(header.magic));
    std::memcpy(file.data(), &header, sizeof(header));
    for (size_t i = 0; i < chunks_.size(); ++i) {
        std::memcpy(&file[sizeof(header) + i * sizeof(layout::Entry)], &chunks_[i].entry, sizeof(layout::Entry));
        std::ranges::copy(chunks_[i].tail,
                          std::ranges::copy(chunks_[i].bytes, file.begin() + chunks_[i].entry.offset).out);
    }
    header.crc = rbk::detail::file_crc(file.data(), file.size());
    std::memcpy(file.data(), &header, sizeof(header));
    return file;
}

}  // namespace rigbake
