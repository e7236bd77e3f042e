#include "cli/sample/poses.h"

#include <fmt/format.h>

#include <numeric>

#include "bake/rig/names.h"
#include "cli/asset/inputs.h"
#include "formats/base/fields.h"
#include "formats/rbk/convert.h"

namespace rigbake {
namespace {

Value matrix_columns(const rbk_matrix& matrix) {
    Value numbers = Value::array();
    for (size_t i = 0; i < 12; ++i) numbers.push(matrix.rows[i % 3][i / 3]);
    return numbers;
}

std::vector<std::string> sampled_row(double time, std::string label, std::initializer_list<double> numbers) {
    std::vector<std::string> row{fmt::format("{}", time), std::move(label)};
    for (const double number : numbers) row.push_back(fmt::format("{:.6f}", std::abs(number) < 5e-7 ? 0 : number));
    return row;
}

std::vector<uint32_t> chosen_joints(const rbk_asset& asset, const std::string& file, const PoseSampleOptions& options,
                                    Diagnostics& diagnostics) {
    std::vector<uint32_t> joints(options.joints.empty() ? rbk_count(&asset, RBK_JOINT) : 0);
    std::iota(joints.begin(), joints.end(), 0);
    for (const std::string& name : options.joints) {
        const std::vector<uint32_t> found =
            resolve_names({name, {file}}, names_in(asset, RBK_JOINT), "joint", diagnostics);
        joints.insert(joints.end(), found.begin(), found.end());
    }
    return joints;
}

}  // namespace

void describe(Fields& fields, PoseSampleOptions& options) {
    fields.texts("joints", options.joints, "Only the joints that this name or wildcard fits; may be repeated");
    describe(fields, options.vertex);
}

SampledFrame rest_frame(const rbk_asset& asset) {
    const rbk_transform* pose = rbk_rest_pose(&asset);
    const float* morphs = rbk_rest_morphs(&asset);
    return {{pose, pose + rbk_count(&asset, RBK_JOINT)}, {morphs, morphs + rbk_count(&asset, RBK_MORPH)}};
}

std::vector<SampledFrame> sample_clip(const rbk_asset& asset, const rbk_clip& handle, std::span<const double> times,
                                      rbk_wrap wrap) {
    std::vector<SampledFrame> frames(times.size(), rest_frame(asset));
    for (size_t i = 0; i < times.size(); ++i) {
        const double seconds = rbk_wrap_value(times[i], rbk_clip_duration(&handle), wrap);
        rbk_clip_sample(&handle, seconds, frames[i].pose.data(), frames[i].pose.size());
        rbk_clip_sample_morphs(&handle, seconds, frames[i].morphs.data(), frames[i].morphs.size());
    }
    return frames;
}

void report_frames(const rbk_asset& asset, const std::string& file, std::span<const SampledFrame> frames,
                   std::span<const double> times, const PoseSampleOptions& options, Report& report) {
    const std::vector<uint32_t> joints = chosen_joints(asset, file, options, report.diagnostics);
    if (report.diagnostics.failed()) return;
    Table table{"", {">time", "joint", ">x", ">y", ">z", ">qx", ">qy", ">qz", ">qw", ">sx", ">sy", ">sz"}};
    if (options.vertex.vertices) table.columns = {">time", ">vertex", ">x", ">y", ">z"};
    Value world = Value::array(), morphs = Value::array(), vertices = Value::array();
    std::vector<rbk_matrix> model(rbk_count(&asset, RBK_JOINT));
    for (size_t i = 0; i < frames.size(); ++i) {
        rbk_local_to_model(&asset, frames[i].pose.data(), model.data(), model.size());
        Value points =
            options.vertex.vertices ? sample_vertices(asset, options.vertex, model, frames[i].morphs) : Value();
        if (!options.as_table) {
            Value& matrices = world.push(Value::array());
            for (const uint32_t joint : joints) matrices.push(matrix_columns(model[joint]));
            morphs.push(Value::array_of(frames[i].morphs));
            vertices.push(std::move(points));
        } else if (options.vertex.vertices) {
            for (size_t vertex = 0; vertex < points.items().size(); ++vertex) {
                const std::vector<Value>& p = points[vertex].items();
                table.rows.push_back(
                    sampled_row(times[i], std::to_string(vertex), {p[0].number(), p[1].number(), p[2].number()}));
            }
        } else {
            for (const uint32_t joint : joints) {
                const auto [t, q, s] = decompose(from_runtime(model[joint]));
                table.rows.push_back(sampled_row(times[i], rbk_name(&asset, RBK_JOINT, joint),
                                                 {t.x, t.y, t.z, q.x, q.y, q.z, q.w, s.x, s.y, s.z}));
            }
        }
    }
    report.tables.insert(report.tables.begin(), std::move(table));
    report.json.set("times", Value::array_of(times));
    report.json.set("world", std::move(world));
    report.json.set("morphs", std::move(morphs));
    if (options.vertex.vertices) report.json.set("vertices", std::move(vertices));
}

}  // namespace rigbake
