#include "formats/fbx/shapes.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/base/codes/input.h"
#include "formats/base/codes/scene.h"
#include "formats/fbx/geometry.h"

namespace rigbake::fbx {
namespace {

class ShapeReader {
public:
    ShapeReader(const Document& document, size_t point_count, const std::string& place)
        : document_(document), point_count_(point_count), place_(place) {}

    ShapeChannel channel(const Object& object) const {
        const double percent = object.properties.real("DeformPercent", object.record["DeformPercent"].real());
        ShapeChannel result{{&object, "DeformPercent", checked(percent, object.name)}};
        const std::vector<const Object*> shapes = document_.children(object, "Geometry", "Shape");
        std::vector<double> stops = object.record["FullWeights"].reals(), mask;
        // Blender stores a weight for each vertex there.
        if (shapes.size() == 1 && (stops.size() > 1 || document_.from_blender())) mask.swap(stops);
        std::map<double, const Object*> by_stop;
        for (size_t i = 0; i < shapes.size(); ++i) {
            const double even_stop = 100.0 * static_cast<double>(i + 1) / static_cast<double>(shapes.size());
            const double stop = checked(i < stops.size() ? stops[i] : even_stop, object.name);
            if (stop == 0 || !by_stop.try_emplace(stop, shapes[i]).second) {
                document_.warn(codes::kMalformed, place_of(object.name),
                               "an in-between is at 0% or at the place of another, and is left out; move it");
            }
        }
        for (const auto& [stop, source] : by_stop) {
            const bool is_last = stop == by_stop.rbegin()->first;
            const std::string& name = object.name.empty() ? source->name : object.name;
            result.driver.stops.push_back(stop);
            result.shapes.push_back(shape(source->record, is_last ? name : fmt::format("{}@{:g}", name, stop), mask));
        }
        return result;
    }

    // Before FBX 7.2 a shape lies inside its geometry, which has a property of the same name.
    ShapeChannel nested(const Object& geometry, const Record& record) const {
        const std::string name = document_.plain(record.text());
        return {{&geometry, record.text(), checked(geometry.properties.real(record.text()), name), {100}},
                {shape(record, name, {})}};
    }

private:
    std::string place_of(const std::string& name) const { return place_ + ", " + label("blend shape", name); }

    double checked(double percent, const std::string& name) const {
        if (!is_sane(percent)) fail(codes::kNotFinite, place_of(name), "a weight is not a usable number; reset it");
        return percent;
    }

    Shape shape(const Record& record, const std::string& name, const std::vector<double>& mask) const {
        const std::string place = place_of(name);
        const std::vector<int64_t> points = record["Indexes"].integers();
        const std::vector<Vec3> positions = read_vectors(record["Vertices"], place);
        const std::vector<Vec3> normals = read_vectors(record["Normals"], place);
        if (positions.size() != points.size()) {
            fail(codes::kMalformed, place, "its offsets do not match its indices; export the file again",
                 record.line());
        }
        document_.budget().mesh_bytes.spend(sizeof(ShapeChannel) + place.size() + points.size() * sizeof(ShapeOffset));
        std::vector<ShapeOffset> offsets;
        for (size_t i = 0; i < points.size(); ++i) {
            if (static_cast<uint64_t>(points[i]) >= point_count_) continue;
            const double share = mask.size() == points.size() ? checked(mask[i], name) / 100 : 1;
            offsets.push_back({static_cast<uint32_t>(points[i]), positions[i] * share,
                               normals.size() == points.size() ? normals[i] * share : Vec3{}});
        }
        if (offsets.size() < points.size()) {
            document_.warn(codes::kBadIndex, place,
                           "offsets of vertices that the mesh lacks are left out; rebuild the blend shape");
        }
        std::stable_sort(offsets.begin(), offsets.end(),
                         [](const auto& a, const auto& b) { return a.point < b.point; });
        Shape result{name};
        for (const ShapeOffset& offset : offsets) {
            if (offset.position == Vec3{} && offset.normal == Vec3{}) continue;
            if (result.offsets.empty() || result.offsets.back().point != offset.point) {
                result.offsets.push_back({offset.point});
            }
            result.offsets.back().position += offset.position;
            result.offsets.back().normal += offset.normal;
            result.has_normals = result.has_normals || offset.normal != Vec3{};
        }
        return result;
    }

    const Document& document_;
    size_t point_count_;
    const std::string& place_;
};

}  // namespace

std::vector<ShapeChannel> read_shapes(const Document& document, const Object& geometry, size_t point_count,
                                      const std::string& place) {
    const ShapeReader reader(document, point_count, place);
    std::vector<ShapeChannel> channels;
    for (const Object* deformer : document.children(geometry, "Deformer", "BlendShape")) {
        for (const Object* object : document.children(*deformer, "Deformer", "BlendShapeChannel")) {
            if (ShapeChannel channel = reader.channel(*object); !channel.shapes.empty()) {
                channel.driver.geometry = &geometry;
                channels.push_back(std::move(channel));
            }
        }
    }
    for (const Record& child : geometry.record.children()) {
        if (child.name() == "Shape") channels.push_back(reader.nested(geometry, child));
    }
    return channels;
}

double shape_weight(std::span<const double> stops, size_t shape, double percent) {
    // Knots are the stops with the base mesh among them.
    const auto base = static_cast<size_t>(std::lower_bound(stops.begin(), stops.end(), 0.0) - stops.begin());
    const auto knot = [&](size_t i) { return i == base ? 0 : stops[i < base ? i : i - 1]; };
    const size_t own = shape < base ? shape : shape + 1;
    const size_t passed = static_cast<size_t>(std::upper_bound(stops.begin(), stops.end(), percent) - stops.begin()) +
                          (percent >= 0 ? 1 : 0);
    const size_t high = std::clamp<size_t>(passed, 1, stops.size()), low = high - 1;
    const double share = (percent - knot(low)) / (knot(high) - knot(low));
    return own == high ? share : own == low ? 1 - share : 0;
}

}  // namespace rigbake::fbx
