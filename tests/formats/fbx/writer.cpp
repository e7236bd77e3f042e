#include "tests/formats/fbx/writer.h"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <bit>

#include "formats/fbx/ascii.h"
#include "formats/fbx/read.h"
#include "formats/scene/check.h"
#include "formats/scene/levels.h"

namespace rigbake::test {
namespace {

class BinaryFbxWriter {
public:
    BinaryFbxWriter(uint32_t version, bool deflate) : width_(version >= 7500 ? 8 : 4), deflate_(deflate) {
        put_bytes(bytes_of(std::string_view("Kaydara FBX Binary  \0\x1A\0", 23)));
        put(version);
    }

    void put_children(const fbx::Record& parent) {
        for (const fbx::Record& record : parent.children()) {
            const size_t start = out.size();
            out.resize(start + 3 * width_);
            put(static_cast<uint8_t>(record.name().size()));
            put_bytes(bytes_of(record.name()));
            const size_t values = out.size();
            for (const fbx::Datum& value : record.values()) put_value(record, value, parent.name() == "Objects");
            const uint64_t value_bytes = out.size() - values;
            if (!record.children().empty()) put_children(record);
            const uint64_t fields[] = {out.size(), record.values().size(), value_bytes};
            for (size_t i = 0; i < 3; ++i) std::memcpy(&out[start + i * width_], &fields[i], width_);
        }
        out.resize(out.size() + 3 * width_ + 1);
    }

    Bytes out;

private:
    template <class T>
    void put(T value) {
        put_bytes({reinterpret_cast<const uint8_t*>(&value), sizeof value});
    }

    void put_bytes(ByteSpan bytes) {
        for (const uint8_t byte : bytes) out.push_back(byte);
    }

    void put_sized(ByteSpan bytes) {
        put(static_cast<uint32_t>(bytes.size()));
        put_bytes(bytes);
    }

    template <class Stored, class Number>
    void put_array(char type, const std::vector<Number>& numbers) {
        const std::vector<Stored> stored(numbers.begin(), numbers.end());
        const ByteSpan raw{reinterpret_cast<const uint8_t*>(stored.data()), stored.size() * sizeof(Stored)};
        uLongf size = compressBound(raw.size());
        Bytes packed(size);
        compress(packed.data(), &size, raw.data(), raw.size());
        put(type);
        put(static_cast<uint32_t>(stored.size()));
        put(static_cast<uint32_t>(deflate_));
        put_sized(deflate_ ? ByteSpan(packed).first(size) : raw);
    }

    void put_value(const fbx::Record& record, const fbx::Datum& value, bool is_object) {
        using Kind = fbx::Datum::Kind;
        const std::string_view name = record.name();
        if (value.kind == Kind::kInteger) {
            put('L');
            put(value.integer);
        } else if (value.kind == Kind::kReal) {
            put('D');
            put(value.real);
        } else if (name == "Content") {
            put('R');
            put_sized(&value == record.values().data() ? record.content() : Bytes());
        } else if (name == "Type" && value.size == 1) {
            put('C');
            put(value.data[0]);
        } else if (value.kind == Kind::kText) {
            std::string text = fbx::unescaped(value.bytes());
            if (const size_t colons = text.find("::"); is_object && colons != std::string::npos) {
                text = text.substr(colons + 2).append("\0\1", 2).append(text, 0, colons);
            }
            put('S');
            put_sized(bytes_of(text));
        } else if (name == "KeyAttrDataFloat") {
            put_array<uint32_t>('f', record.float_bits());
        } else if (name == "KeyTime") {
            put_array<int64_t>('l', record.integers());
        } else if (name.starts_with("KeyAttr") || name.find("Index") != std::string_view::npos) {
            put_array<int32_t>('i', record.integers());
        } else {
            put_array<double>('d', record.reals());
        }
    }

    size_t width_;
    bool deflate_;
};

template <class T, class Same>
bool all_alike(const std::vector<T>& a, const std::vector<T>& b, Same same) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(), same);
}

bool same_fbx_scene(const Scene& a, const Scene& b) {
    const auto tracks = [](const Track& x, const Track& y) { return x.times == y.times && x.values == y.values; };
    return all_alike(a.nodes, b.nodes,
                     [](const Node& x, const Node& y) { return x.name == y.name && x.rest == y.rest; }) &&
           all_alike(a.clips, b.clips,
                     [&](const Clip& x, const Clip& y) { return all_alike(x.tracks, y.tracks, tracks); }) &&
           all_alike(a.images, b.images, [](const Image& x, const Image& y) { return x.bytes == y.bytes; }) &&
           all_alike(a.meshes, b.meshes, [](const Mesh& x, const Mesh& y) {
               return x.positions == y.positions && x.indices == y.indices && x.uv_sets == y.uv_sets;
           });
}

}  // namespace

std::string fbx_row(const std::string& name, const std::string& values) {
    return fmt::format("P: \"{}\", \"\", \"\", \"A\",{}\n", name, values);
}

std::string fbx_array(const std::string& name, const std::string& numbers) {
    return fmt::format("{}: *{} {{\na: {}\n}}\n", name, std::count(numbers.begin(), numbers.end(), ',') + 1, numbers);
}

int FbxWriter::object(const std::string& kind, const std::string& name, const std::string& subtype,
                      const std::string& rows, const std::string& records) {
    objects += fmt::format("{0}: {1}, \"{0}::{2}\", \"{3}\" {{\nProperties70: {{\n{4}}}\n{5}\n}}\n", kind, ++last_id,
                           name, subtype, rows, records);
    return last_id;
}

void FbxWriter::connect(int source, int target, const std::string& property) {
    connections += property.empty() ? fmt::format("C: \"OO\",{},{}\n", source, target)
                                    : fmt::format("C: \"OP\",{},{}, \"{}\"\n", source, target, property);
}

int FbxWriter::model(const std::string& name, const std::string& rows, int parent) {
    connect(object("Model", name, "Null", rows), parent);
    return last_id;
}

int FbxWriter::mesh(int model, const std::string& vertices, const std::string& polygons, const std::string& records) {
    connect(object("Geometry", "", "Mesh", "",
                   fbx_array("Vertices", vertices) + fbx_array("PolygonVertexIndex", polygons) + records),
            model);
    return last_id;
}

int FbxWriter::take(const std::string& name, double start, double stop) {
    last_stack = object("AnimationStack", name, "",
                        fbx_row("LocalStart", std::to_string(std::llround(start * second))) +
                            fbx_row("LocalStop", std::to_string(std::llround(stop * second))));
    return layer("");
}

int FbxWriter::layer(const std::string& rows) {
    connect(object("AnimationLayer", "Layer", "", rows), last_stack);
    return last_id;
}

int FbxWriter::animate(int layer, int target, const std::string& property, const std::string& axis,
                       const std::vector<FbxKey>& keys, const std::string& records, const std::string& defaults) {
    std::string times, values, flags, data, runs;
    const auto add = [](std::string& list, auto number) {
        list += fmt::format("{}{}", list.empty() ? "" : ",", number);
    };
    for (const FbxKey& key : keys) {
        add(times, std::llround(key.seconds * second));
        add(values, key.value);
        add(flags, key.flags);
        add(runs, 1);
        for (const float number : key.data) {
            version >= 7200 ? add(data, std::bit_cast<int32_t>(number)) : add(data, number);
        }
    }
    const int node = object("AnimationCurveNode", "", "", defaults);
    connect(node, layer);
    connect(node, target, property);
    connect(object("AnimationCurve", "", "", "",
                   fbx_array("KeyTime", times) + fbx_array("KeyValueFloat", values) + fbx_array("KeyAttrFlags", flags) +
                       fbx_array("KeyAttrDataFloat", data) + fbx_array("KeyAttrRefCount", runs) + records),
            node, "d|" + axis);
    return node;
}

std::string FbxWriter::text() const {
    return fmt::format(
        "; A comment\nFBXHeaderExtension: {{\nFBXVersion: {}\n{}\n}}\nGlobalSettings: {{\nProperties70: {{\n{}}}\n}}\n"
        "Definitions: {{\nObjectType: \"Model\" {{\nPropertyTemplate: \"FbxNode\" {{\nProperties70: "
        "{{\n{}}}\n}}\n}}\n}}\n"
        "Objects: {{\n{}}}\nConnections: {{\n{}}}{}",
        version, header, settings, model_template, objects, connections, ending);
}

Bytes fbx_binary(const std::string& ascii, uint32_t version, bool deflate) {
    fbx::Budget budget(uint64_t{1} << 30);
    fbx::Tree tree(budget);
    fbx::parse_ascii(ascii, tree);
    BinaryFbxWriter writer(version, deflate);
    writer.put_children({tree, 0});
    return writer.out;
}

FbxRead read_fbx_bytes(ByteSpan bytes, MemoryFiles files) {
    FbxRead read;
    std::optional<Scene> scene = read_fbx({"hero.fbx", bytes, files}, read.diagnostics);
    EXPECT_EQ(scene.has_value(), !read.diagnostics.failed());
    if (scene) read.scene = std::move(*scene);
    return read;
}

FbxRead read_every_form(const FbxWriter& file, const MemoryFiles& files) {
    const std::string text = file.text();
    FbxRead read = read_fbx_bytes(bytes_of(text), files);
    for (const uint32_t version : {7400u, 7500u}) {
        const FbxRead twin = read_fbx_bytes(fbx_binary(text, version, version == 7500), files);
        EXPECT_TRUE(same_fbx_scene(read.scene, twin.scene)) << version << listed(twin.diagnostics);
        EXPECT_EQ(twin.diagnostics.all().size(), read.diagnostics.all().size());
    }
    Diagnostics faults;
    EXPECT_TRUE(check_scene(read.scene, faults)) << listed(faults);
    return read;
}

std::vector<Affine> fbx_world(const Scene& scene, const std::vector<Transform>& locals) {
    std::vector<Affine> world(locals.size());
    for (const uint32_t node : parents_first(scene)) {
        world[node] =
            (scene.nodes[node].parent == kNone ? Affine{} : world[scene.nodes[node].parent]) * to_affine(locals[node]);
    }
    return world;
}

FbxWriter fbx_sampler() {
    FbxWriter file;
    const int hips = file.model("Hips", fbx_row("Lcl Scaling", "1,2,1"));
    const int arm = file.model("Arm", fbx_row("InheritType", "2") + fbx_row("PreRotation", "0,0,30"), hips);
    const int body = file.model("Body");
    const int mesh = file.mesh(body, "0,0,0,2,0,0,1,0.5,0,1,2,0", "0,1,3,-3",
                               R"(LayerElementUV: 0 { MappingInformationType: "ByPolygonVertex"
                               ReferenceInformationType: "IndexToDirect" UV: *4 {a: 0,0,1,1} UVIndex: *4 {a: 0,1,1,0} }
                               LayerElementNormal: 0 { MappingInformationType: "AllSame" Normals: *3 {a: 0,0,1} })");
    const auto add = [&](int owner, const char* kind, const char* subtype, const std::string& records = "",
                         const char* property = "") {
        file.connect(file.object(kind, subtype, subtype, "", records), owner, property);
        return file.last_id;
    };
    const std::string weights = fbx_array("Indexes", "0,1") + fbx_array("Weights", "1,0.5");
    file.connect(arm, add(add(mesh, "Deformer", "Skin"), "Deformer", "Cluster", weights));
    const int channel = add(add(mesh, "Deformer", "BlendShape"), "Deformer", "BlendShapeChannel");
    add(channel, "Geometry", "Shape", fbx_array("Indexes", "2") + fbx_array("Vertices", "0,0,1"));
    const int texture = add(add(body, "Material", ""), "Texture", "", "FileName: \"a.png\"", "DiffuseColor");
    add(texture, "Video", "Clip", "Content: , \"iVBORw==\"");
    file.animate(file.take("wave", 0, 0.2), arm, "Lcl Rotation", "Z", {{0, 0, kFbxAuto}, {0.05, 9, kFbxStep}, {0.1, 3}},
                 "Post-Extrapolation: { Type: M\nRepetition: -1 }");
    file.animate(file.layer(fbx_row("Weight", "50")), channel, "DeformPercent", "DeformPercent", {{0, 0}, {0.1, 90}});
    return file;
}

}  // namespace rigbake::test
