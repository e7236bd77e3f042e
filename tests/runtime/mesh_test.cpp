// The fixtures are one tail of 14 joints with every attribute and a morph, in each vertex format, and a rigid line.
#include "rbk/mesh.h"

#include <gtest/gtest.h>

#include <array>
#include <cmath>

#include "rbk/clip.h"
#include "tests/runtime/fixture.h"

namespace rigbake::test {
namespace {

// One mesh of an asset, with buffers for skinning it.
struct SkinnedMesh {
    explicit SkinnedMesh(const rbk_asset& asset, const char* name = "Tail") : joints(rbk_count(&asset, RBK_JOINT)) {
        EXPECT_EQ(rbk_mesh_get(&asset, rbk_find(&asset, RBK_MESH, name), &mesh), RBK_OK);
        rbk_mesh_describe(&mesh, &info);
        std::vector<rbk_transform> pose(rbk_rest_pose(&asset), rbk_rest_pose(&asset) + joints);
        for (uint32_t i = 0; i < joints; ++i) {
            pose[i].rotation[i % 3] = i % 2 ? 0.28f : -0.28f;
            pose[i].rotation[3] = 0.96f;
            pose[i].scale[i % 3] = 1.125f;
        }
        model.resize(joints);
        rbk_local_to_model(&asset, pose.data(), model.data(), joints);
        palette.resize(info.palette_count);
        duals.resize(info.dual_capacity);
        vertices.resize(info.vertex_count);
        tangents.resize(size_t{4} * info.vertex_count);
    }

    rbk_skin_job job(uint32_t level, const float* morph) {
        return {sizeof(rbk_skin_job),
                level,
                morph,
                1,
                info.vertex_count,
                vertices.data(),
                reinterpret_cast<float(*)[4]>(tangents.data())};
    }

    /// The bits of every output of every call.
    std::vector<uint8_t> all_results(uint32_t level, float morph) {
        std::vector<uint8_t> bits;
        const auto keep = [&](rbk_status status, const auto& values) {
            EXPECT_EQ(status, RBK_OK);
            const auto* first = reinterpret_cast<const uint8_t*>(values.data());
            bits.insert(bits.end(), first, first + values.size() * sizeof(values[0]));
        };
        const rbk_skin_job wanted = job(level, &morph);
        keep(rbk_mesh_palette(&mesh, level, model.data(), joints, palette.data(), info.palette_count), palette);
        keep(rbk_mesh_dual_palette(&mesh, level, model.data(), joints, duals.data(), info.dual_capacity), duals);
        keep(rbk_mesh_morph(&mesh, &wanted), vertices);
        keep(rbk_mesh_skin(&mesh, palette.data(), info.palette_count, &wanted), vertices);
        keep(RBK_OK, tangents);
        keep(rbk_mesh_skin_dual(&mesh, duals.data(), info.palette_count, &wanted), vertices);
        keep(RBK_OK, tangents);
        return bits;
    }

    std::array<float, 4> read(rbk_semantic semantic, uint32_t vertex) const {
        rbk_attribute attribute{};
        std::array<float, 4> value{};
        rbk_mesh_attribute(&mesh, semantic, &attribute);
        EXPECT_EQ(rbk_attribute_read(&attribute, vertex, value.data()), RBK_OK);
        return value;
    }

    uint32_t joints;
    rbk_mesh mesh{};
    rbk_mesh_info info{sizeof(info)};
    std::vector<rbk_matrix> model, palette;
    std::vector<rbk_dual_quaternion> duals;
    std::vector<rbk_vertex> vertices;
    std::vector<float> tangents;
};

TEST(MeshRuntime, EveryBackEndGivesTheSameBits) {
    for (const char* name : {"mesh", "mesh_bytes", "mesh_floats"}) {
        const Fixture fixture(name);
        const std::vector<rbk_asset> assets = fixture.on_every_backend();
        for (uint32_t trial = 0; trial < 4 * rbk_level_count(fixture.asset()); ++trial) {
            const auto results = [&](const rbk_asset& asset) {
                return SkinnedMesh(asset, trial & 1 ? "Aerial" : "Tail").all_results(trial / 4, trial & 2 ? 0.7f : 0);
            };
            for (const rbk_asset& asset : assets) EXPECT_EQ(results(asset), results(assets[0])) << name << " " << trial;
        }
    }
}

// The reference does what a vertex shader would, from the attributes and draws alone.
TEST(MeshRuntime, SkinningAgreesWithTheDescribedAttributes) {
    for (const auto& [name, format] : {std::pair("mesh", RBK_FORMAT_UNORM16),
                                       {"mesh_bytes", RBK_FORMAT_UNORM8},
                                       {"mesh_floats", RBK_FORMAT_FLOAT32}}) {
        const Fixture fixture(name);
        SkinnedMesh m(*fixture.asset());
        rbk_attribute weights;
        ASSERT_EQ(rbk_mesh_attribute(&m.mesh, RBK_WEIGHTS, &weights), RBK_OK);
        EXPECT_EQ(weights.format, format);
        EXPECT_EQ((weights.byte_offset | weights.stride) % 4, 0u);
        rbk_mesh_palette(&m.mesh, 0, m.model.data(), m.joints, m.palette.data(), m.info.palette_count);
        const rbk_skin_job job = m.job(0, nullptr);
        ASSERT_EQ(rbk_mesh_skin(&m.mesh, m.palette.data(), m.info.palette_count, &job), RBK_OK);
        rbk_draw draw{sizeof(draw)};
        for (uint32_t d = 0; rbk_mesh_draw(&m.mesh, 0, d, &draw) == RBK_OK; ++d) {
            for (uint32_t v = draw.first_vertex; v < draw.first_vertex + draw.vertex_count; ++v) {
                const std::array<float, 4> p = m.read(RBK_POSITION, v), j = m.read(RBK_JOINTS, v),
                                           w = m.read(RBK_WEIGHTS, v);
                EXPECT_NEAR(double{w[0]} + w[1] + w[2] + w[3], 1, format == RBK_FORMAT_FLOAT32 ? 0 : 1e-7);
                for (size_t row = 0; row < 3; ++row) {
                    double sum = 0;
                    for (size_t i = 0; i < 4; ++i) {
                        const float* r = m.palette[draw.first_matrix + static_cast<size_t>(j[i])].rows[row];
                        sum += double{w[i]} * (double{r[0]} * p[0] + double{r[1]} * p[1] + double{r[2]} * p[2] + r[3]);
                    }
                    EXPECT_NEAR(m.vertices[v].position[row], sum, 3e-6);
                }
            }
        }
    }
}

TEST(MeshRuntime, MorphingAloneSwellsTheTail) {
    const Fixture fixture("mesh");
    SkinnedMesh m(*fixture.asset());
    const float weight = 2;
    const rbk_skin_job job = m.job(0, &weight);
    ASSERT_EQ(rbk_mesh_morph(&m.mesh, &job), RBK_OK);
    for (const rbk_vertex& vertex : m.vertices) {
        const bool swells = vertex.position[1] > 0.9f && vertex.position[1] < 1.2f;
        EXPECT_NEAR(std::hypot(vertex.position[0], vertex.position[2]), swells ? 0.11 : 0.05, 1e-5);
    }
}

TEST(MeshRuntime, ACallThatFailsWritesNothing) {
    const Fixture fixture("mesh");
    SkinnedMesh m(*fixture.asset());
    const float weight = 1;
    const uint32_t count = m.info.palette_count;
    const auto skin = [&](void (*spoil)(rbk_skin_job&)) {
        rbk_skin_job job = m.job(0, &weight);
        spoil(job);
        const rbk_status status = rbk_mesh_skin(&m.mesh, m.palette.data(), count, &job);
        EXPECT_EQ(rbk_mesh_skin_dual(&m.mesh, m.duals.data(), count, &job), status);
        EXPECT_EQ(rbk_mesh_morph(&m.mesh, &job), status);
        return status;
    };
    m.vertices[0].position[0] = m.palette[0].rows[0][0] = m.duals[0].real[0] = 42;
    EXPECT_EQ(skin([](rbk_skin_job& job) { job.size = 0; }), RBK_ERROR_ARGUMENT);
    EXPECT_EQ(skin([](rbk_skin_job& job) { job.level = 2; }), RBK_ERROR_NOT_FOUND);
    EXPECT_EQ(skin([](rbk_skin_job& job) { job.capacity -= 1; }), RBK_ERROR_CAPACITY);
    EXPECT_EQ(skin([](rbk_skin_job& job) { job.morph_count = 0; }), RBK_ERROR_CAPACITY);
    const rbk_skin_job job = m.job(0, nullptr);
    EXPECT_EQ(rbk_mesh_skin(&m.mesh, m.palette.data(), count - 1, &job), RBK_ERROR_CAPACITY);
    EXPECT_EQ(rbk_mesh_palette(&m.mesh, 0, m.model.data(), m.joints - 1, m.palette.data(), count), RBK_ERROR_CAPACITY);
    EXPECT_EQ(rbk_mesh_palette(&m.mesh, 0, m.model.data(), m.joints, m.palette.data(), count - 1), RBK_ERROR_CAPACITY);
    EXPECT_EQ(rbk_mesh_dual_palette(&m.mesh, 0, m.model.data(), m.joints, m.duals.data(), count), RBK_ERROR_CAPACITY);
    EXPECT_EQ((std::array{m.vertices[0].position[0], m.palette[0].rows[0][0], m.duals[0].real[0]}),
              (std::array{42.f, 42.f, 42.f}));
    rbk_box box;
    EXPECT_EQ(rbk_clip_bounds(fixture.asset(), 1, &box), RBK_ERROR_NOT_FOUND);
    EXPECT_EQ(rbk_mesh_get(fixture.asset(), 2, &m.mesh), RBK_ERROR_NOT_FOUND);
}

TEST(MeshRuntime, IndicesThatWouldLeadAGpuAstrayAreRefused) {
    const Fixture fixture("mesh");
    const SkinnedMesh m(*fixture.asset());
    rbk_draw draw{sizeof(draw)};
    rbk_attribute joints;
    rbk_mesh_draw(&m.mesh, 0, 0, &draw);
    rbk_mesh_attribute(&m.mesh, RBK_JOINTS, &joints);
    const auto open_with = [&](const void* place, uint32_t value) {
        std::vector<uint8_t> bytes = fixture.bytes();
        bytes[static_cast<const uint8_t*>(place) - fixture.bytes().data()] = static_cast<uint8_t>(value);
        rbk_asset asset;
        return rbk_open(bytes.data(), bytes.size(), 0, &asset);
    };
    const std::pair<const void*, uint32_t> limits[] = {
        {m.info.index_bytes, draw.vertex_count},
        {static_cast<const uint8_t*>(joints.bytes) + joints.byte_offset + 3, draw.matrix_count},
        {draw.slots, 14}};
    for (const auto& [place, limit] : limits) {
        EXPECT_EQ(open_with(place, limit - 1), RBK_OK);
        EXPECT_EQ(open_with(place, limit), RBK_ERROR_DAMAGED);
    }
}

}  // namespace
}  // namespace rigbake::test
