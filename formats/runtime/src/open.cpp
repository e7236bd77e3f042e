// Checks a file once, so that every later call can rely on it.
#include "dispatch.h"
#include "file.h"
#include "pack/layout.h"

namespace rbk::detail {
namespace {

bool check_strings(const rbk_private& /*file*/, Chunk chunk) {
    return chunk.size > 0 && chunk.bytes[0] == 0 && chunk.bytes[chunk.size - 1] == 0;
}

constexpr ChunkKind kCoreKinds[] = {
    {layout::kStringsTag, 1, check_strings}, {layout::kSkeletonTag, 1, check_skeleton}, {}};

// In the order of checking: a kind may refer to those before it.
constexpr const ChunkKind* kAreas[] = {kCoreKinds, kClipKinds,    kMeshKinds, kPathKinds,
                                       kPlayKinds, kPhysicsKinds, kCrowdKinds};

rbk_status check_header(const uint8_t* bytes, size_t size) {
    if (const rbk_status status = check_magic(bytes, size)) return status;
    if (size < sizeof(layout::FileHeader) + layout::kTailSlack) return RBK_ERROR_DAMAGED;
    if (rbk_unpacked_size(bytes, size) > 0) return RBK_ERROR_PACKED;
    if (reinterpret_cast<uintptr_t>(bytes) % RBK_ALIGNMENT != 0) return RBK_ERROR_ALIGNMENT;
    const auto& header = at<layout::FileHeader>(bytes);
    // A sound packed file was told above, so this one is cut short.
    if (header.flags == layout::kFilePacked && header.entry_size == 0) return RBK_ERROR_DAMAGED;
    if (header.version != layout::kFileVersion || header.flags != 0) return RBK_ERROR_VERSION;
    const Chunk whole{bytes, static_cast<uint32_t>(size - layout::kTailSlack)};
    const bool sound = header.file_size == size && header.file_size <= UINT32_MAX &&
                       header.header_size >= sizeof(header) &&
                       whole.holds<layout::Entry>({header.header_size, header.chunk_count, header.entry_size});
    return sound ? RBK_OK : RBK_ERROR_DAMAGED;
}

rbk_status check_directory(const rbk_private& file) {
    const auto& header = at<layout::FileHeader>(file.file);
    uint64_t end = header.header_size + uint64_t{header.chunk_count} * header.entry_size;
    for (uint32_t i = 0; i < header.chunk_count; ++i) {
        const layout::Entry& found = entry(file, i);
        const bool in_order = found.offset >= end && (i == 0 || entry(file, i - 1).tag <= found.tag);
        end = uint64_t{found.offset} + found.size;
        if (!in_order || found.version == 0 || end > header.file_size - layout::kTailSlack) return RBK_ERROR_DAMAGED;
        if (found.flags & ~layout::kEntryRequired) return RBK_ERROR_VERSION;
        const ChunkKind* kind = known_kind(found.tag);
        if (found.flags && !(kind && found.version <= kind->newest_version)) return RBK_ERROR_VERSION;
    }
    for (const ChunkKind* kind = kCoreKinds; kind->tag; ++kind) {
        if (chunk_count(file, kind->tag) != 1) return RBK_ERROR_DAMAGED;
        if (!find_chunk(file, kind->tag, 0).bytes) return RBK_ERROR_VERSION;
    }
    for (uint32_t i = 0; i < header.chunk_count; ++i) {
        if (!is_name(file, entry(file, i).name)) return RBK_ERROR_DAMAGED;
    }
    return RBK_OK;
}

bool check_chunks(const rbk_private& file) {
    for (const ChunkKind* area : kAreas) {
        for (const ChunkKind* kind = area; kind->tag; ++kind) {
            for (uint32_t index = 0, count = chunk_count(file, kind->tag); index < count; ++index) {
                const Chunk chunk = find_chunk(file, kind->tag, index);
                if (chunk.bytes && !kind->check(file, chunk)) return false;
            }
        }
    }
    return true;
}

}  // namespace

rbk_status check_magic(const uint8_t* bytes, size_t size) {
    for (size_t i = 0; i < sizeof(layout::kMagic); ++i) {
        if (i == size || bytes[i] != layout::kMagic[i]) return i < 4 ? RBK_ERROR_NOT_RBK : RBK_ERROR_DAMAGED;
    }
    return RBK_OK;
}

const ChunkKind* known_kind(uint32_t tag) {
    for (const ChunkKind* area : kAreas) {
        for (const ChunkKind* kind = area; kind->tag; ++kind) {
            if (kind->tag == tag) return kind;
        }
    }
    return nullptr;
}

}  // namespace rbk::detail

using namespace rbk;
using namespace rbk::detail;

rbk_status rbk_open(const void* bytes, size_t size, uint32_t flags, rbk_asset* asset) {
    if (flags & ~uint32_t{RBK_OPEN_CHECKSUM}) return RBK_ERROR_ARGUMENT;
    rbk_private file{static_cast<const uint8_t*>(bytes)};
    if (const rbk_status status = check_header(file.file, size)) return status;
    if (flags & RBK_OPEN_CHECKSUM && file_crc(file.file, size) != at<layout::FileHeader>(file.file).crc) {
        return RBK_ERROR_DAMAGED;
    }
    if (const rbk_status status = check_directory(file)) return status;
    file.skeleton = find_chunk(file, layout::kSkeletonTag, 0).bytes;
    file.backend = best_backend();
    if (!check_chunks(file)) return RBK_ERROR_DAMAGED;
    asset->private_ = file;
    return RBK_OK;
}

const char* rbk_status_text(rbk_status status) {
    switch (status) {
        case RBK_OK: return "success";
        case RBK_ERROR_NOT_RBK: return "not an .rbk file";
        case RBK_ERROR_VERSION: return "needs a newer runtime";
        case RBK_ERROR_DAMAGED: return "the file is truncated or damaged";
        case RBK_ERROR_ALIGNMENT: return "a buffer is not aligned to 8 bytes";
        case RBK_ERROR_CAPACITY: return "a buffer is too small";
        case RBK_ERROR_NOT_FOUND: return "no such object";
        case RBK_ERROR_ARGUMENT: return "an argument is out of range";
        case RBK_ERROR_SKELETON: return "baked for a different skeleton";
        case RBK_ERROR_PACKED: return "the file is packed, and must be unpacked with rbk_unpack first";
        default: return "unknown status";
    }
}
