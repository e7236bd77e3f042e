#include "formats/rbk/pack.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "formats/runtime/src/file.h"
#include "formats/runtime/src/mesh/layout.h"
#include "formats/runtime/src/pack/regions.h"

namespace rigbake {
namespace {

using rbk::layout::ArrayRef, rbk::layout::Region, rbk::pack::Odds;

/// A shorter array is not worth its description.
constexpr size_t kLeastRegionBytes = 48;

/// The writing `Io` of formats/runtime/src/pack/numbers.h.
class StreamWriter {
public:
    /// The models rebuild the region in the buffer returned, as a reader will.
    uint8_t* begin(const Region& region, const uint8_t* plain) {
        plain_ = plain, stride_ = region.stride();
        rebuilt_.resize(region.size());
        left_ = region.lanes ? 0 : region.count, first_left_ = 0;
        is_coded_.assign(left_, false), last_corner_.assign(left_, RBK_NONE);
        last_at_place_ = {};
        return rebuilt_.data();
    }

    template <class Find>
    uint32_t symbol(Odds& odds, Find find) {
        const uint32_t found = find(*this);
        steps_.push_back({odds.below[found], static_cast<uint16_t>(odds.share(found))});
        odds.learn(found);
        return found;
    }
    template <class Cost>
    uint32_t choose(Odds& odds, uint32_t count, Cost cost) {
        // The floor under each share lets a choice that has been rare win back its place.
        std::pair<double, uint32_t> best{HUGE_VAL, 0};
        for (uint32_t i = 0; i < count; ++i) best = std::min(best, {cost(*this, i) / (odds.share(i) + 256), i});
        return symbol(odds, [&](auto& /*w*/) { return best.second; });
    }
    template <class Find>
    uint32_t bits(uint32_t count, Find find) {
        if (count == 0) return 0;
        const auto found = static_cast<uint32_t>(find(*this) & ((uint64_t{1} << count) - 1));
        bits_.resize((bit_count_ + count + 7) / 8);
        for (uint64_t rest = uint64_t{found} << bit_count_ % 8, at = bit_count_ / 8; rest != 0; rest >>= 8)
            bits_[at++] |= rest & 0xFF;
        bit_count_ += count;
        return found;
    }
    static bool require(bool holds) { return holds; }
    static bool ok() { return true; }

    const uint8_t* wanted(const uint8_t* rebuilt) const { return plain_ + (rebuilt - rebuilt_.data()); }

    void mark_coded(uint32_t vertex) {
        is_coded_[vertex] = true, --left_;
        while (first_left_ < is_coded_.size() && is_coded_[first_left_]) ++first_left_;
    }
    void note_corner(uint32_t corner, uint32_t vertex) {
        last_corner_[vertex] = last_at_place_[place_of(vertex)] = corner;
    }
    bool is_coded(uint32_t vertex) const { return is_coded_[vertex]; }
    uint32_t vertices_left() const { return left_; }
    uint32_t first_vertex_left() const { return first_left_; }
    uint32_t last_corner_of(uint32_t vertex) const { return last_corner_[vertex]; }
    uint32_t last_corner_at_place_of(uint32_t vertex) const {
        const auto found = last_at_place_.find(place_of(vertex));
        return found == last_at_place_.end() ? RBK_NONE : found->second;
    }

    const Bytes& plain_bits() const { return bits_; }

    /// The reader takes the steps off the state in order, so they are put on in reverse.
    void append_symbols(Bytes& file) const {
        std::vector<uint32_t> words{0};  // the reader looks one word ahead
        uint64_t state = uint64_t{1} << 32, other_state = state;
        for (auto step = steps_.rbegin(); step != steps_.rend(); ++step) {
            std::swap(state, other_state);
            if (state >> (64 - rbk::pack::kOddsBits) >= step->share)
                words.push_back(static_cast<uint32_t>(state)), state >>= 32;
            state = (state / step->share << rbk::pack::kOddsBits) + state % step->share + step->start;
        }
        for (const uint64_t each : {other_state, state})
            words.insert(words.end(), {static_cast<uint32_t>(each >> 32), static_cast<uint32_t>(each)});
        std::reverse(words.begin(), words.end());
        const auto* first = reinterpret_cast<const uint8_t*>(words.data());
        file.insert(file.end(), first, first + 4 * words.size());
    }

private:
    struct Step {
        uint16_t start, share;
    };
    uint64_t place_of(uint32_t vertex) const { return rbk::pack::load64(plain_ + size_t{vertex} * stride_); }

    std::vector<Step> steps_;
    Bytes bits_;
    uint64_t bit_count_ = 0;
    const uint8_t* plain_ = nullptr;
    Bytes rebuilt_;
    uint32_t stride_ = 0, left_ = 0, first_left_ = 0;
    std::vector<bool> is_coded_;
    std::vector<uint32_t> last_corner_;
    std::unordered_map<uint64_t, uint32_t> last_at_place_;
};

struct PlacedRegion {
    const uint8_t* start;
    Region region;
};

// What all the 16-bit numbers at `offset` in each vertex are multiples of; 0 if all are 0.
uint32_t common_step(const uint8_t* chunk, ArrayRef vertices, uint32_t offset) {
    uint32_t step = 0;
    for (size_t i = 0; i < vertices.count && step != 1; ++i)
        step = std::gcd(step, rbk::pack::load16(chunk + vertices.offset + i * vertices.stride + offset));
    return step;
}

bool follows_place(const uint8_t* chunk, ArrayRef vertices, uint32_t offset, uint32_t size) {
    std::unordered_map<uint64_t, const uint8_t*> firsts;
    for (size_t i = 0; i < vertices.count; ++i) {
        const uint8_t* vertex = chunk + vertices.offset + i * vertices.stride;
        const uint8_t* first = firsts.emplace(rbk::pack::load64(vertex), vertex).first->second;
        if (std::memcmp(first + offset, vertex + offset, size) != 0) return false;
    }
    return true;
}

bool repeats_last_word(const uint8_t* chunk, ArrayRef vertices, uint32_t offset) {
    for (size_t i = 0; i < vertices.count; ++i) {
        const uint8_t* word = chunk + vertices.offset + i * vertices.stride + offset;
        if (std::memcmp(word - 4, word, 4) != 0) return false;
    }
    return true;
}

// Any kind of part but a repeat can hold any bytes, so the attributes are only advice.
rbk::layout::PartKind part_kind_at(const uint8_t* chunk, const rbk::layout::MeshHeader& mesh, uint32_t offset) {
    using namespace rbk::layout;
    PartKind kind = kPartShorts;
    for (uint32_t i = 0; i < mesh.attributes.count; ++i) {
        const auto& attribute = rbk::detail::record<AttributeRecord>(chunk, mesh.attributes, i);
        const uint32_t width = format_size(attribute.encoding.format);
        if (attribute.offset == offset && width == 1)
            kind = attribute.semantic == RBK_NORMAL ? kPartNormal : kPartBytes;
        if (attribute.offset == offset + 4 && attribute.semantic == RBK_WEIGHTS && width < 4 && kind == kPartBytes)
            return width == 1 ? kPartSkin8 : kPartSkin16;
    }
    return kind == kPartShorts && repeats_last_word(chunk, mesh.vertices, offset) ? kPartRepeat : kind;
}

void add_row_region(const uint8_t* chunk, ArrayRef array, uint32_t width, std::vector<PlacedRegion>& regions) {
    const Region rows{.count = array.count, .lanes = array.stride / width, .width = width};
    if (rows.lanes > 0 && rows.lanes <= rbk::layout::kMaxRowLanes && rows.size() >= kLeastRegionBytes)
        regions.push_back({chunk + array.offset, rows});
}

void add_mesh_regions(const uint8_t* chunk, std::vector<PlacedRegion>& regions) {
    using namespace rbk::layout;
    const auto& mesh = rbk::detail::at<MeshHeader>(chunk);
    for (uint32_t i = 0; i < mesh.targets.count; ++i) {
        const auto& target = rbk::detail::record<TargetRecord>(chunk, mesh.targets, i);
        add_row_region(chunk, target.vertices, 2, regions);
        add_row_region(chunk, target.positions, 2, regions);
        add_row_region(chunk, target.normals, 1, regions);
    }
    const ArrayRef vertices = mesh.vertices, indices = mesh.indices;
    Region region{
        .count = vertices.count, .width = indices.stride, .position_lanes = common_step(chunk, vertices, 6) ? 4u : 3u};
    for (uint32_t at = kPlaceBytes; at + 4 <= vertices.stride && region.part_count < kMaxParts; at = region.stride()) {
        const PartKind kind = part_kind_at(chunk, mesh, at);
        uint32_t step = 1;
        if (kind == kPartShorts)
            step = std::gcd(common_step(chunk, vertices, at), common_step(chunk, vertices, at + 2));
        if (part_size(kind) > 4 && follows_place(chunk, vertices, at, part_size(kind))) step = kSkinFollowsPlace;
        region.parts[region.part_count++] = {kind, std::max(step, 1u)};
    }
    if (region.stride() != vertices.stride || vertices.count == 0) return;
    const bool walks = mesh.topology == RBK_TOPOLOGY_TRIANGLES && indices.count % 3 == 0 &&
                       indices.offset == vertices.offset + region.size();
    if (walks) region.triangles = indices.count / 3;
    regions.push_back({chunk + vertices.offset, region});
    if (!walks) add_row_region(chunk, indices, 2, regions);
}

std::vector<PlacedRegion> find_regions(ByteSpan plain) {
    std::vector<PlacedRegion> regions;
    rbk_asset asset;
    if (rbk_open(plain.data(), plain.size(), 0, &asset) != RBK_OK) return regions;
    for (uint32_t i = 0, count = rbk_count(&asset, RBK_MESH); i < count; ++i) {
        // A placement has no buffers, and a mesh that the runtime cannot give has not been checked.
        const rbk::detail::Chunk chunk = rbk::detail::find_chunk(asset.private_, RBK_MESH, i);
        if (rbk_mesh mesh; chunk.version == 1 && rbk_mesh_get(&asset, i, &mesh) == RBK_OK)
            add_mesh_regions(chunk.bytes, regions);
    }
    std::ranges::stable_sort(regions, {}, &PlacedRegion::start);
    return regions;
}

}  // namespace

Bytes pack_file(ByteSpan plain) {
    namespace layout = rbk::layout;
    layout::PackHeader header{
        {.version = layout::kFileVersion, .flags = layout::kFilePacked, .header_size = sizeof(header)},
        static_cast<uint32_t>(plain.size())};
    Bytes file(sizeof(header));
    StreamWriter stream;
    rbk::pack::RegionModel model(stream);
    const uint8_t* done = plain.data();
    for (auto& [start, region] : find_regions(plain)) {
        if (start < done) continue;  // arrays may share their bytes
        region.gap = static_cast<uint32_t>(start - done);
        file.insert(file.end(), done, start);
        model.code_description(region);
        model.code_contents(region, stream.begin(region, start));
        done = start + region.size();
        ++header.file.chunk_count;
    }
    file.insert(file.end(), done, plain.data() + plain.size());
    header.stored_size = static_cast<uint32_t>(file.size() - sizeof(header));
    header.bits_size = stream.plain_bits().size();
    file.insert(file.end(), stream.plain_bits().begin(), stream.plain_bits().end());
    stream.append_symbols(file);
    file.resize(std::max<size_t>(file.size(), plain.size() / RBK_MAX_UNPACKED_RATIO + 1));

    header.file.file_size = file.size();
    std::memcpy(header.file.magic, layout::kMagic, sizeof(layout::kMagic));
    std::memcpy(file.data(), &header, sizeof(header));
    header.file.crc = rbk::detail::file_crc(file.data(), file.size());
    std::memcpy(file.data(), &header, sizeof(header));
    return file;
}

}  // namespace rigbake
