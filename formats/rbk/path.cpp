#include "formats/rbk/path.h"

#include <stdexcept>

#include "formats/rbk/container.h"
#include "formats/rbk/skeleton.h"

namespace rigbake {
namespace {

void write_one_path(const BakedPath& path, FileWriter& file) {
    std::vector<rbk::layout::PathMarker> markers;
    markers.reserve(path.markers.size());
    for (const BakedMarker& marker : path.markers) markers.push_back({marker.distance, file.name(marker.name), 0});
    ChunkWriter<rbk::layout::PathHeader> chunk;
    rbk::layout::PathHeader header = path.header;
    header.table = chunk.append(path.table);
    header.frames = chunk.append(path.frames);
    header.markers = chunk.append(markers);
    header.knots = chunk.append(path.knots);
    header.points = chunk.append(path.points);
    header.residuals = chunk.append(path.residuals);
    header.polyline = chunk.append(path.polyline);
    file.add({.tag = RBK_PATH, .name = path.name}, chunk.finish(header));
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
