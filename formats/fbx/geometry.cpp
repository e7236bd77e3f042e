#include "formats/fbx/geometry.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/base/codes/input.h"
#include "formats/base/codes/scene.h"
#include "formats/base/text.h"
#include "formats/base/trig.h"
#include "formats/fbx/smoothing.h"
#include "formats/fbx/triangulate.h"

namespace rigbake::fbx {
namespace {

// A layer element: numbers that the file attaches to corners, control points, polygons or the whole mesh.
struct Attribute {
    size_t width = 0;
    std::vector<float> values;    // Ends with one element of zeros, for corners that have none.
    std::vector<uint32_t> slots;  // For each corner, its element; empty if the mesh lacks the attribute.

    bool present() const { return !slots.empty(); }
    const float* at(uint32_t corner) const { return &values[slots[corner] * width]; }
    Vec3 vector(uint32_t corner) const { return {at(corner)[0], at(corner)[1], at(corner)[2]}; }
};

float linear_from_srgb(float value) {
    return value <= 0.04045f ? narrow(value / 12.92) : narrow(trig::pow((value + 0.055) / 1.055, 2.4));
}

class GeometryReader {
public:
    GeometryReader(const Document& document, const Object& object, const std::string& place)
        : document_(document), record_(object.record), place_(place) {}

    Geometry read() {
        geometry_.points = read_vectors(record_["Vertices"], place_);
        read_polygons();
        if (triangles_.empty()) return std::move(geometry_);
        read_attributes();
        weld();
        return std::move(geometry_);
    }

private:
    void read_polygons() {
        // The corner, its triangles and its share of the welding.
        constexpr uint64_t kBytesPerCorner = 48;
        const Record record = record_["PolygonVertexIndex"];
        const std::vector<int64_t> indices = record.integers();
        document_.budget().mesh_bytes.spend(indices.size() * kBytesPerCorner);
        std::vector<Vec3> outline;
        const std::vector<int64_t> holes = record_["LayerElementHole"]["Hole"].integers();
        uint32_t polygon = 0, too_small = 0, open = 0;
        for (const int64_t index : indices) {
            const auto point = static_cast<uint64_t>(index < 0 ? ~index : index);
            if (point >= geometry_.points.size()) {
                fail(codes::kBadIndex, fmt::format("{}, polygon {}", place_, polygon),
                     fmt::format("it uses vertex {} of {}; export the file again", point, geometry_.points.size()),
                     record.line());
            }
            corners_.push_back({static_cast<uint32_t>(point), polygon});
            outline.push_back(geometry_.points[point]);
            if (index >= 0 && corners_.size() < indices.size()) continue;
            if (outline.size() < 3) {
                ++too_small;
            } else if (polygon < holes.size() && holes[polygon] != 0) {
                ++open;
            } else {
                const auto first = static_cast<uint32_t>(corners_.size() - outline.size());
                triangulate(outline, first, document_.budget().steps, triangles_);
            }
            outline.clear();
            ++polygon;
        }
        if (open > 0)
            document_.note(codes::kNotDrawn, place_,
                           fmt::format("left out {} marked as a hole", counted(open, "polygon")));
        if (too_small > 0) {
            document_.warn(codes::kUnsupportedFeature, place_,
                           fmt::format("left out {} of fewer than three corners; delete loose edges and points",
                                       counted(too_small, "polygon")));
        }
    }

    void read_attributes() {
        normals_ = attribute(record_["LayerElementNormal"], "Normals", "NormalsIndex", 3);
        if (normals_.present()) {
            tangents_ = attribute(record_["LayerElementTangent"], "Tangents", "TangentsIndex", 3);
            binormals_ = attribute(record_["LayerElementBinormal"], "Binormals", "BinormalsIndex", 3);
        } else {
            make_smoothed_normals();
        }
        colours_ = attribute(record_["LayerElementColor"], "Colors", "ColorIndex", 4);
        materials_ = attribute(record_["LayerElementMaterial"], "Materials", "", 1);
        // A material is the polygon's, even where a file maps it by corner or by point.
        for (size_t i = 1; i < materials_.slots.size(); ++i) {
            if (corners_[i].polygon == corners_[i - 1].polygon) materials_.slots[i] = materials_.slots[i - 1];
        }
        std::vector<Record> uv_elements;
        size_t colour_sets = 0;
        for (const Record& child : record_.children()) {
            if (child.name() == "LayerElementUV") uv_elements.push_back(child);
            if (child.name() == "LayerElementColor") ++colour_sets, child.mark_read();
        }
        std::stable_sort(uv_elements.begin(), uv_elements.end(),
                         [](const Record& a, const Record& b) { return a.integer() < b.integer(); });
        for (const Record& element : uv_elements) {
            Attribute set = attribute(element, "UV", "UVIndex", 2);
            if (!set.present()) continue;
            uv_sets_.push_back(std::move(set));
            geometry_.uv_names.push_back(document_.plain(element["Name"].text()));
        }
        if (colour_sets > 1) {
            document_.note(codes::kUnsupportedFeature, place_,
                           "only its first colour set is read; put the one to keep first");
        }
    }

    void make_smoothed_normals() {
        normals_.width = 3;
        for (const Vec3 normal : smoothed_normals(record_, geometry_.points, corners_)) {
            normals_.slots.push_back(static_cast<uint32_t>(normals_.slots.size()));
            normals_.values.insert(normals_.values.end(), {narrow(normal.x), narrow(normal.y), narrow(normal.z)});
        }
    }

    Attribute attribute(const Record& element, std::string_view name, std::string_view index_name, size_t width) {
        const std::vector<double> numbers = element[name].reals();
        const size_t count = numbers.size() / width;
        const std::string_view mapping = element["MappingInformationType"].text();
        if (count == 0 || mapping == "NoMappingInformation") return {};
        const bool by_corner = mapping == "ByPolygonVertex", by_polygon = mapping == "ByPolygon";
        const bool by_point = mapping.starts_with("ByVert") || mapping == "ByControlPoint";
        if (!by_corner && !by_polygon && !by_point && mapping != "AllSame") {
            document_.warn(codes::kUnsupportedFeature, place_,
                           fmt::format("its {} are mapped '{}', and are left out; map them by polygon vertex", name,
                                       document_.plain(mapping)));
            return {};
        }
        document_.budget().mesh_bytes.spend(corners_.size() * (width + 1) * sizeof(float));
        Attribute result{width, std::vector<float>((count + 1) * width), std::vector<uint32_t>(corners_.size())};
        for (size_t i = 0; i < count * width; ++i) {
            result.values[i] = is_sane(numbers[i]) ? narrow(numbers[i]) : 0;
        }
        // Exporters write NaN for the tangents and normals of polygons without area, which nobody sees.
        if (!std::all_of(numbers.begin(), numbers.end(), [](double number) { return is_sane(number); })) {
            document_.warn(
                codes::kNotFinite, place_,
                fmt::format("some of its {} are not usable numbers, and become zeros; delete polygons without area",
                            name));
        }
        const bool indexed = element["ReferenceInformationType"].text().starts_with("Index") && element[index_name];
        const std::vector<int64_t> indices = indexed ? element[index_name].integers() : std::vector<int64_t>();
        size_t missing = 0;
        for (size_t i = 0; i < corners_.size(); ++i) {
            uint64_t slot = by_corner ? i : by_point ? corners_[i].point : by_polygon ? corners_[i].polygon : 0;
            if (indexed) slot = slot < indices.size() ? static_cast<uint64_t>(indices[slot]) : count;
            // An index of -1 is how a file says that a corner is not in the set.
            missing += slot >= count && slot != UINT64_MAX;
            result.slots[i] = static_cast<uint32_t>(std::min<uint64_t>(slot, count));
        }
        if (missing > 0) {
            document_.warn(codes::kBadIndex, place_,
                           fmt::format("its {} do not cover {}, which get zeros; export the file again", name,
                                       counted(missing, "corner")));
        }
        return result;
    }

    int64_t slot_of(uint32_t corner) const {
        return materials_.present() ? std::max<int64_t>(static_cast<int64_t>(*materials_.at(corner)), 0) : 0;
    }

    // Corners become one vertex when they share a control point and every attribute.
    void weld() {
        std::vector<const Attribute*> attributes;
        for (const Attribute* one : {&materials_, &normals_, &tangents_, &binormals_, &colours_}) {
            if (one->present()) attributes.push_back(one);
        }
        for (const Attribute& set : uv_sets_) attributes.push_back(&set);
        const auto compare = [&](uint32_t a, uint32_t b) {
            if (corners_[a].point != corners_[b].point) return corners_[a].point < corners_[b].point ? -1 : 1;
            for (const Attribute* one : attributes) {
                if (const int order = std::memcmp(one->at(a), one->at(b), one->width * sizeof(float))) return order;
            }
            return 0;
        };
        std::vector<uint32_t> vertex_of(corners_.size(), kNone), order;
        for (const uint32_t corner : triangles_) {
            if (std::exchange(vertex_of[corner], 0) == kNone) order.push_back(corner);
        }
        std::stable_sort(order.begin(), order.end(), [&](uint32_t a, uint32_t b) { return compare(a, b) < 0; });

        std::map<int64_t, Surface> surfaces;
        for (size_t i = 0; i < order.size(); ++i) {
            const auto [entry, is_new] = surfaces.try_emplace(slot_of(order[i]));
            if (is_new) document_.budget().mesh_bytes.spend(2 * sizeof(Surface) + 64 * uv_sets_.size());
            Surface& surface = entry->second;
            if (i == 0 || compare(order[i - 1], order[i]) != 0) add_vertex(surface, order[i]);
            vertex_of[order[i]] = static_cast<uint32_t>(surface.points.size() - 1);
        }
        for (size_t i = 0; i < triangles_.size(); i += 3) {
            std::vector<uint32_t>& indices = surfaces[slot_of(triangles_[i])].mesh.indices;
            for (size_t k = i; k < i + 3; ++k) indices.push_back(vertex_of[triangles_[k]]);
        }
        for (auto& [slot, surface] : surfaces) {
            surface.slot = slot;
            geometry_.surfaces.push_back(std::move(surface));
        }
    }

    void add_vertex(Surface& surface, uint32_t corner) const {
        Mesh& mesh = surface.mesh;
        surface.points.push_back(corners_[corner].point);
        if (normals_.present()) mesh.normals.push_back(narrow(normals_.vector(corner)));
        if (tangents_.present()) {
            const Vec3 tangent = tangents_.vector(corner);
            const bool mirrored =
                binormals_.present() && dot(cross(normals_.vector(corner), tangent), binormals_.vector(corner)) < 0;
            mesh.tangents.push_back({narrow(tangent.x), narrow(tangent.y), narrow(tangent.z), mirrored ? -1.0f : 1.0f});
        }
        if (colours_.present()) {
            const float* c = colours_.at(corner);
            mesh.colours.push_back({linear_from_srgb(c[0]), linear_from_srgb(c[1]), linear_from_srgb(c[2]), c[3]});
        }
        mesh.uv_sets.resize(uv_sets_.size());
        for (size_t set = 0; set < uv_sets_.size(); ++set) {
            const float* uv = uv_sets_[set].at(corner);
            mesh.uv_sets[set].push_back({uv[0], 1 - uv[1]});
        }
    }

    const Document& document_;
    Record record_;
    const std::string& place_;
    Geometry geometry_;
    std::vector<Corner> corners_;
    std::vector<uint32_t> triangles_;  // Of corners.
    Attribute normals_, tangents_, binormals_, colours_, materials_;
    std::vector<Attribute> uv_sets_;
};

}  // namespace

Geometry read_geometry(const Document& document, const Object& object, const std::string& place) {
    return GeometryReader(document, object, place).read();
}

std::vector<Vec3> read_vectors(const Record& record, const std::string& place) {
    const std::vector<double> numbers = record.reals();
    if (numbers.size() % 3 != 0) {
        fail(codes::kMalformed, place,
             fmt::format("its {} do not come in threes; export the file again", record.name()), record.line());
    }
    std::vector<Vec3> vectors(numbers.size() / 3);
    for (size_t i = 0; i < vectors.size(); ++i) {
        vectors[i] = {numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]};
        if (!is_sane(vectors[i])) {
            fail(codes::kNotFinite, fmt::format("{}, vertex {}", place, i),
                 "a coordinate is not a usable number; repair the mesh", record.line());
        }
    }
    return vectors;
}

}  // namespace rigbake::fbx
