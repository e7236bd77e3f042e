// The directory: chunks and names.
#include "file.h"

namespace rbk::detail {
namespace {

Chunk chunk_of(const rbk_private& file, const layout::Entry& found, uint32_t index) {
    return {file.file + found.offset, found.size, found.version, index};
}

// rbk_open requires this chunk.
Chunk strings(const rbk_private& file) {
    return chunk_of(file, entry(file, first_entry(file, layout::kStringsTag)), 0);
}

}  // namespace

uint32_t entry_count(const rbk_private& file) { return at<layout::FileHeader>(file.file).chunk_count; }

const layout::Entry& entry(const rbk_private& file, uint32_t position) {
    const auto& header = at<layout::FileHeader>(file.file);
    return at<layout::Entry>(file.file, header.header_size + size_t{position} * header.entry_size);
}

uint32_t first_entry(const rbk_private& file, uint64_t tag) {
    uint32_t low = 0, high = entry_count(file);
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (entry(file, middle).tag < tag) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

uint32_t chunk_count(const rbk_private& file, uint32_t tag) {
    return first_entry(file, uint64_t{tag} + 1) - first_entry(file, tag);
}

Chunk find_chunk(const rbk_private& file, uint32_t tag, uint32_t index) {
    const uint32_t first = first_entry(file, tag);
    if (index >= entry_count(file) - first) return {};
    const layout::Entry& found = entry(file, first + index);
    if (found.tag != tag) return {};
    const ChunkKind* kind = known_kind(tag);
    return kind && found.version <= kind->newest_version ? chunk_of(file, found, index) : Chunk{};
}

rbk_status make_handle(const rbk_private& file, uint32_t tag, uint32_t index, rbk_private& handle) {
    const Chunk chunk = find_chunk(file, tag, index);
    if (!chunk.bytes) return index < chunk_count(file, tag) ? RBK_ERROR_VERSION : RBK_ERROR_NOT_FOUND;
    handle = {file.file, chunk.bytes, file.skeleton, {}, file.backend, index, {}};
    return RBK_OK;
}

bool is_name(const rbk_private& file, uint32_t name) { return name < strings(file).size; }

const char* name_text(const rbk_private& file, uint32_t name) {
    return reinterpret_cast<const char*>(strings(file).bytes + name);
}

bool same_text(const char* a, const char* b) {
    for (; *a == *b; ++a, ++b) {
        if (*a == 0) return true;
    }
    return false;
}

}  // namespace rbk::detail

using namespace rbk;
using namespace rbk::detail;

uint32_t rbk_count(const rbk_asset* asset, rbk_kind kind) {
    const rbk_private& file = asset->private_;
    return kind == RBK_JOINT ? joint_count(file) : kind == RBK_MORPH ? morph_count(file) : chunk_count(file, kind);
}

const char* rbk_name(const rbk_asset* asset, rbk_kind kind, uint32_t index) {
    const rbk_private& file = asset->private_;
    if (index >= rbk_count(asset, kind)) return nullptr;
    const layout::SkeletonHeader& header = skeleton(file);
    return name_text(file, kind == RBK_JOINT   ? record<layout::JointRecord>(file.skeleton, header.joints, index).name
                           : kind == RBK_MORPH ? record<layout::MorphRecord>(file.skeleton, header.morphs, index).name
                                               : entry(file, first_entry(file, kind) + index).name);
}

uint32_t rbk_find(const rbk_asset* asset, rbk_kind kind, const char* name) {
    for (uint32_t index = 0; const char* candidate = rbk_name(asset, kind, index); ++index) {
        if (same_text(candidate, name)) return index;
    }
    return RBK_NONE;
}

uint32_t rbk_chunk_count(const rbk_asset* asset) { return entry_count(asset->private_); }

rbk_status rbk_chunk_get(const rbk_asset* asset, uint32_t index, rbk_chunk* chunk) {
    const rbk_private& file = asset->private_;
    if (index >= entry_count(file)) return RBK_ERROR_NOT_FOUND;
    const layout::Entry& found = entry(file, index);
    *chunk = {found.tag, found.version, name_text(file, found.name), file.file + found.offset, found.size};
    return RBK_OK;
}
