#include "formats/rbk/path.h"

#include <stdexcept>

#include "formats/rbk/container.h"
#include "formats/rbk/skeleton.h"

namespace rigbake {
namespace {

template <class Header>
void write_path_chunk(const BakedPath& path, FileWriter& file) {
    std::vector<rbk::layout::PathMarker> markers;
    markers.reserve(path.markers.size());
    for (const BakedMarker& marker : path.markers) markers.push_back({marker.distance, file.name(marker.name), 0});
    constexpr bool kTimed = std::is_same_v<Header, rbk::layout::TimedPathHeader>;
    ChunkWriter<Header> chunk;
    Header header{path.header};
    if constexpr (kTimed) {
        header.flags |= rbk::layout::kPathTimed;
        header.timing = chunk.append(path.timing);
    }
    header.table = chunk.append(path.table);
    header.frames = chunk.append(path.frames);
    header.markers = chunk.append(markers);
    header.knots = chunk.append(path.knots);
    header.points = chunk.append(path.points);
    header.residuals = chunk.append(path.residuals);
    header.polyline = chunk.append(path.polyline);
    file.add({.tag = RBK_PATH, .name = path.name, .version = kTimed ? 2 : 1}, chunk.finish(header));
}

void write_one_path(const BakedPath& path, FileWriter& file) {
    if (path.timing.empty()) return write_path_chunk<rbk::layout::PathHeader>(path, file);
    write_path_chunk<rbk::layout::TimedPathHeader>(path, file);
}

}  // namespace

void write_paths(const BakedPaths& baked, FileWriter& file) {
    for (const BakedPath& path : baked.paths) write_one_path(path, file);
}

PlayablePath::PlayablePath(const BakedPath& path) {
    FileWriter file;
    write_skeleton({}, file);
    write_one_path(path, file);
    bytes_ = std::move(file).finish().value_or(Bytes{});
    rbk_asset asset;
    if (rbk_open(bytes_.data(), bytes_.size(), 0, &asset) != RBK_OK || rbk_path_get(&asset, 0, &path_) != RBK_OK) {
        throw std::logic_error("the runtime refuses the baked path '" + path.name + "'");
    }
}

}  // namespace rigbake
