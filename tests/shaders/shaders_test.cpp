// Every shader gives the vertices that the runtime gives on the CPU.
#include <gtest/gtest.h>

#include <set>

#include "formats/rbk/convert.h"
#include "tests/shaders/gl.h"
#include "tests/shaders/played.h"

#include "tests/support/places.h"
#include "tests/support/random.h"

namespace rigbake::test {
namespace {

// Float32 rounding of a few products, for positions of a few metres.
constexpr double kShaderTolerance = 1e-5;

const char* const kTailSource = "tests/data/mesh/tail.gltf";

const void* buffer_offset(size_t bytes) {
    return reinterpret_cast<const void*>(bytes);  // NOLINT(performance-no-int-to-ptr)
}

// The largest of the values, or NaN if one is.
struct Worst {
    double value = 0;

    void add(double more) { value = std::isnan(value) || more <= value ? value : more; }
};

double difference(const float* a, const float* b, size_t count) {
    double squared = 0;
    for (size_t i = 0; i < count; ++i) squared += (double{a[i]} - b[i]) * (double{a[i]} - b[i]);
    return std::sqrt(squared);
}

// Between them these have every format of every attribute, meshes that lack each, several draws and several levels.
void for_each_shader_part(const std::function<void(const BakedFile&, const MeshPart&)>& visit) {
    const std::vector<std::string> bakes[] = {{"--palette-size", "12", "--levels", "5cm"},
                                              {"--mesh-tolerance", "5mm"},
                                              {"--mesh-tolerance", "0.001mm"},
                                              {"--max-influences", "1"}};
    std::set<rbk_format> positions, weights;
    size_t most_draws = 0;
    for (const auto& flags : bakes) {
        SCOPED_TRACE(flags[0] + " " + flags[1]);
        const BakedFile file(source_path(kTailSource), flags);
        for (const MeshPart& part : parts_of(file)) {
            positions.insert(part.attribute(RBK_POSITION).format);
            weights.insert(part.attribute(RBK_WEIGHTS).format);
            most_draws = std::max(most_draws, part.draws.size());
            visit(file, part);
        }
    }
    EXPECT_EQ(positions.size(), 2);
    EXPECT_EQ(weights.size(), 4);
    EXPECT_GT(most_draws, 1);
}

// Any rotations, so that neighbours' quaternions differ in sign, with stretches and mirrors.
std::vector<rbk_matrix> wild_model(const BakedFile& file) {
    Random random(7);
    std::vector<rbk_matrix> model(rbk_count(file.asset(), RBK_JOINT));
    for (size_t joint = 0; joint < model.size(); ++joint) {
        const Vec3 scale = Vec3{joint % 5 == 4 ? -1.0 : 1.0, 1, 1} + random.point(0.3);
        model[joint] = to_runtime(to_affine(Transform{random.point(), random.rotation(), scale}));
    }
    return model;
}

void set_position_box(const float* bias, const float* scale) {
    glUniform3fv(uniform("rbk_position_bias"), 1, bias);
    glUniform3fv(uniform("rbk_position_scale"), 1, scale);
}

void point_at_stored_vertices(const MeshPart& part) {
    constexpr GLenum kTypes[] = {0, GL_FLOAT, GL_UNSIGNED_BYTE, GL_BYTE, GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, GL_SHORT};
    make_buffer(GL_ARRAY_BUFFER, part.info.vertex_bytes, part.info.vertex_byte_count);
    for (rbk_semantic semantic = RBK_POSITION; semantic <= RBK_UV; ++semantic) {
        const rbk_attribute found = part.attribute(semantic);
        glDisableVertexAttribArray(semantic);
        if (found.format == RBK_FORMAT_NONE) continue;
        glEnableVertexAttribArray(semantic);
        glVertexAttribPointer(semantic, static_cast<GLint>(found.components), kTypes[found.format],
                              semantic != RBK_JOINTS, static_cast<GLsizei>(found.stride),
                              buffer_offset(found.byte_offset));
    }
    const rbk_attribute position = part.attribute(RBK_POSITION), uv = part.attribute(RBK_UV);
    set_position_box(position.bias, position.scale);
    glUniform2fv(uniform("rbk_uv_bias"), 1, uv.bias);
    glUniform2fv(uniform("rbk_uv_scale"), 1, uv.scale);
}

void point_at_morphed_vertices(const std::vector<rbk_vertex>& vertices) {
    constexpr float kZeros[3] = {}, kOnes[3] = {1, 1, 1};
    make_buffer(GL_ARRAY_BUFFER, vertices.data(), vertices.size() * sizeof(rbk_vertex));
    glVertexAttribPointer(RBK_POSITION, 3, GL_FLOAT, GL_FALSE, sizeof(rbk_vertex), nullptr);
    glVertexAttribPointer(RBK_NORMAL, 3, GL_FLOAT, GL_FALSE, sizeof(rbk_vertex),
                          buffer_offset(offsetof(rbk_vertex, normal)));
    set_position_box(kZeros, kOnes);
}

void bind_palette(const MeshPart& part, const rbk_draw& draw, const std::vector<float>& palette, bool as_texture) {
    const size_t floats = palette.size() / part.info.palette_count;
    if (as_texture) {
        make_texture(static_cast<uint32_t>(floats / 4), part.info.palette_count, false, palette.data());
        glUniform1i(uniform("rbk_first_matrix"), static_cast<GLint>(draw.first_matrix));
        return;
    }
    // What lies past the draw's matrices must not matter.
    std::vector<float> block(floats * RBK_MAX_PALETTE, NAN);
    std::copy_n(&palette[floats * draw.first_matrix], floats * draw.matrix_count, block.begin());
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, make_buffer(GL_UNIFORM_BUFFER, block.data(), block.size() * sizeof(float)));
}

void expect_shaded_as(const MeshPart& part, const rbk_draw& draw, const SkinnedVertices& expected) {
    constexpr float kProjection[16] = {0, 2, 0, 0, 3, 0, 0, 0, 0, 0, 1, -1, 0, 0, 1, 0};
    glUniformMatrix4fv(uniform("rbk_projection"), 1, GL_FALSE, kProjection);
    const rbk_attribute uvs = part.attribute(RBK_UV);
    const size_t tangent_size = part.attribute(RBK_TANGENT).format == RBK_FORMAT_NONE ? 3 : 4;
    Worst position, normal, tangent, uv, projected;
    uint32_t index = draw.first_vertex;
    for (const ShadedVertex& found : capture_vertices(draw.first_vertex, draw.vertex_count)) {
        const float* p = found.position;
        float expected_uv[4] = {}, expected_clip[4] = {3 * p[1], 2 * p[0], p[2] + 1, -p[2]};
        rbk_attribute_read(&uvs, index, expected_uv);
        position.add(difference(p, expected.vertices[index].position, 3));
        normal.add(difference(found.normal, expected.vertices[index].normal, 3));
        tangent.add(difference(found.tangent, &expected.tangents[size_t{4} * index], tangent_size));
        uv.add(difference(found.uv, expected_uv, 2));
        projected.add(difference(found.clip_position, expected_clip, 4));
        ++index;
    }
    EXPECT_LE(position.value, kShaderTolerance);
    EXPECT_LE(normal.value, kShaderTolerance);
    EXPECT_LE(tangent.value, kShaderTolerance);
    EXPECT_LE(uv.value, kShaderTolerance);
    EXPECT_LE(projected.value, kShaderTolerance);
}

SkinnedVertices run_compute(const MeshPart& part, const std::vector<float>& palette, SkinnedVertices result) {
    const auto bind = [](GLuint binding, const void* bytes, size_t size) {
        const GLuint buffer = make_buffer(GL_SHADER_STORAGE_BUFFER, bytes, size);
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, buffer);
        return buffer;
    };
    const auto set = [](const char* name, uint32_t value) { glUniform1i(uniform(name), static_cast<GLint>(value)); };
    const auto offset = [&](rbk_semantic semantic) { return static_cast<GLint>(part.attribute(semantic).byte_offset); };
    const size_t count = part.info.vertex_count;
    bind(0, part.info.vertex_bytes, part.info.vertex_byte_count);
    bind(1, palette.data(), palette.size() * sizeof(float));
    const GLuint vertices = bind(2, result.vertices.data(), count * sizeof(rbk_vertex));
    const GLuint tangents = bind(3, result.tangents.data(), count * sizeof(float[4]));
    const rbk_attribute position = part.attribute(RBK_POSITION);
    set("rbk_stride", position.stride);
    set("rbk_position_format", position.format);
    set("rbk_weight_format", part.attribute(RBK_WEIGHTS).format);
    set_position_box(position.bias, position.scale);
    glUniform4i(uniform("rbk_offsets"), offset(RBK_NORMAL), offset(RBK_TANGENT), offset(RBK_JOINTS),
                offset(RBK_WEIGHTS));
    // Backwards, so that a draw which ran over into the next would show.
    for (auto draw = part.draws.rbegin(); draw != part.draws.rend(); ++draw) {
        set("rbk_first_vertex", draw->first_vertex);
        set("rbk_vertex_count", draw->vertex_count);
        set("rbk_first_matrix", draw->first_matrix);
        glDispatchCompute((draw->vertex_count + 63) / 64, 1, 1);
    }
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    read_buffer(vertices, result.vertices.data(), count * sizeof(rbk_vertex));
    read_buffer(tangents, result.tangents.data(), count * sizeof(float[4]));
    return result;
}

void expect_same_vertices(const SkinnedVertices& found, const SkinnedVertices& expected) {
    Worst position, normal, tangent;
    for (size_t i = 0; i < expected.vertices.size(); ++i) {
        position.add(difference(found.vertices[i].position, expected.vertices[i].position, 3));
        normal.add(difference(found.vertices[i].normal, expected.vertices[i].normal, 3));
        tangent.add(difference(&found.tangents[4 * i], &expected.tangents[4 * i], 4));
    }
    EXPECT_LE(position.value, kShaderTolerance);
    EXPECT_LE(normal.value, kShaderTolerance);
    EXPECT_LE(tangent.value, kShaderTolerance);
}

struct CrowdMember {
    uint32_t clip = 0;
    double seconds = 0, speed = 1;
    rbk_wrap wrap = RBK_WRAP_CLAMP;
    Affine world_from_model;
};

void bind_crowd(const BakedFile& file, const std::vector<CrowdMember>& members) {
    rbk_crowd_info info{sizeof(info)};
    ASSERT_EQ(rbk_crowd_describe(file.asset(), &info), RBK_OK);
    make_texture(info.width, info.height, info.component_size == 2, info.bytes);
    glUniform1i(uniform("rbk_column_count"), static_cast<GLint>(info.column_count));
    std::vector<rbk_crowd_instance> instances;
    for (const CrowdMember& each : members) {
        rbk_crowd_instance& instance = instances.emplace_back(rbk_crowd_instance{to_runtime(each.world_from_model)});
        ASSERT_EQ(rbk_crowd_play(file.asset(), each.clip, each.seconds, each.speed, each.wrap, &instance), RBK_OK);
    }
    make_buffer(GL_ARRAY_BUFFER, instances.data(), instances.size() * sizeof(rbk_crowd_instance));
    GLuint location = 11;
    size_t offset = 0;
    for (const GLint floats : {4, 4, 4, 3, 2}) {
        glEnableVertexAttribArray(location);
        glVertexAttribDivisor(location, 1);
        glVertexAttribPointer(location++, floats, GL_FLOAT, GL_FALSE, sizeof(rbk_crowd_instance),
                              buffer_offset(offset));
        offset += sizeof(float) * static_cast<size_t>(floats);
    }
}

// How far the worst vertex of any member, mesh and level lies from the CPU's, with the shader's clock at `clock`.
double crowd_shader_error(const BakedFile& file, const std::vector<CrowdMember>& members, float clock = 0) {
    bind_crowd(file, members);
    glUniform1f(uniform("rbk_seconds"), clock);
    Worst worst;
    for (const MeshPart& part : parts_of(file)) {
        point_at_stored_vertices(part);
        std::vector<SkinnedVertices> expected;
        for (const CrowdMember& each : members) {
            const double seconds =
                rbk_wrap_value(each.seconds + each.speed * clock, file.duration(each.clip), each.wrap);
            expected.push_back(part.skin(part.palette(file.model(each.clip, seconds), false), false));
        }
        for (uint32_t index = 0; index < part.draws.size(); ++index) {
            const rbk_draw& draw = part.draws[index];
            int32_t columns[RBK_MAX_PALETTE];
            EXPECT_EQ(rbk_crowd_columns(&part.mesh, part.level, index, columns), RBK_OK);
            glUniform4iv(uniform("rbk_columns"), RBK_MAX_PALETTE / 4, columns);
            const auto found =
                capture_vertices(draw.first_vertex, draw.vertex_count, static_cast<uint32_t>(members.size()));
            for (size_t i = 0; i < found.size(); ++i) {
                const size_t member = i / draw.vertex_count, vertex = draw.first_vertex + i % draw.vertex_count;
                const Vec3 in_model = to_vec3(expected[member].vertices[vertex].position);
                worst.add(
                    length(to_vec3(found[i].position) - transform_point(members[member].world_from_model, in_model)));
            }
        }
    }
    return worst.value;
}

// The reported errors are those that the shader really makes: not less, and not more.
void expect_errors_as_reported(const BakedFile& file, uint32_t clip, size_t other_times) {
    rbk_crowd_clip reported{sizeof(reported)};
    ASSERT_EQ(rbk_crowd_clip_describe(file.asset(), clip, &reported), RBK_OK);
    std::vector<CrowdMember> at_frames(reported.frame_count, {clip}), anywhere(other_times, {clip});
    for (uint32_t frame = 1; frame < reported.frame_count; ++frame) {
        at_frames[frame].seconds = file.duration(clip) * frame / (reported.frame_count - 1);
    }
    Random random(clip);
    for (CrowdMember& each : anywhere) each.seconds = random.uniform(0, file.duration(clip));
    EXPECT_NEAR(crowd_shader_error(file, at_frames), reported.frame_error, kShaderTolerance);
    EXPECT_NEAR(crowd_shader_error(file, {{clip, reported.worst_seconds}}), reported.worst_error, kShaderTolerance);
    EXPECT_LE(crowd_shader_error(file, anywhere), reported.worst_error + kShaderTolerance);
}

// The parameter is true for desktop OpenGL.
class Shaders : public testing::TestWithParam<bool> {
protected:
    void SetUp() override {
        if (!context_.available()) GTEST_SKIP() << "EGL has no software driver here";
    }

    static std::string vertex_version() { return GetParam() ? "#version 330 core\n" : "#version 300 es\n"; }

    static void use_crowd_shader() {
        use_shader(vertex_version(), {"skin.glsl", "attributes.glsl", "crowd.glsl", "main.vert"});
    }

    static void check_vertex_shader(bool dual, bool texture) {
        use_shader(
            vertex_version() + (dual ? "#define RBK_DUAL\n" : "") + (texture ? "#define RBK_PALETTE_TEXTURE\n" : ""),
            {"skin.glsl", "attributes.glsl", "palette.glsl", "main.vert"});
        for_each_shader_part([&](const BakedFile& file, const MeshPart& part) {
            const std::vector<float> palette = part.palette(wild_model(file), dual), morphs{0.7f};
            for (const rbk_draw& draw : part.draws) {
                bind_palette(part, draw, palette, texture);
                point_at_stored_vertices(part);
                expect_shaded_as(part, draw, part.skin(palette, dual));
                point_at_morphed_vertices(part.skin({}, dual, morphs).vertices);
                expect_shaded_as(part, draw, part.skin(palette, dual, morphs));
            }
        });
    }

    static void check_compute_shader(bool dual) {
        const std::string version = GetParam() ? "#version 430 core\n" : "#version 310 es\n";
        use_shader(version + (dual ? "#define RBK_DUAL\n" : ""), {"skin.glsl", "skin.comp"});
        for_each_shader_part([&](const BakedFile& file, const MeshPart& part) {
            const std::vector<float> palette = part.palette(wild_model(file), dual), morphs{0.7f};
            const size_t count = part.info.vertex_count;
            const SkinnedVertices zeros{std::vector<rbk_vertex>(count), std::vector<float>(4 * count)};
            glUniform1i(uniform("rbk_morphed"), 0);
            expect_same_vertices(run_compute(part, palette, zeros), part.skin(palette, dual));
            glUniform1i(uniform("rbk_morphed"), 1);
            expect_same_vertices(run_compute(part, palette, part.skin({}, dual, morphs)),
                                 part.skin(palette, dual, morphs));
        });
    }

private:
    GlContext context_{GetParam()};
};

TEST_P(Shaders, LinearVertexShaderMatchesTheCpu) { check_vertex_shader(false, false); }
TEST_P(Shaders, DualVertexShaderMatchesTheCpu) { check_vertex_shader(true, false); }
TEST_P(Shaders, LinearVertexShaderReadsAPaletteTexture) { check_vertex_shader(false, true); }
TEST_P(Shaders, DualVertexShaderReadsAPaletteTexture) { check_vertex_shader(true, true); }
TEST_P(Shaders, LinearComputeShaderMatchesTheCpu) { check_compute_shader(false); }
TEST_P(Shaders, DualComputeShaderMatchesTheCpu) { check_compute_shader(true); }

TEST_P(Shaders, CrowdsErrAsMuchAsTheBakeReports) {
    use_crowd_shader();
    for (const char* floats : {"half", "full"}) {
        SCOPED_TRACE(floats);
        const BakedFile tail(source_path(kTailSource), {"--crowd", floats, "--palette-size", "12", "--levels", "5cm"});
        expect_errors_as_reported(tail, 0, 500);
    }
    for (const char* name : {"step_tracks", "one_key", "mirrored_and_stretched", "saved_in_pose_with_prop"}) {
        SCOPED_TRACE(name);
        const BakedFile file(source_path("tests/data/cases/") + name + ".gltf", {"--crowd", "half"});
        expect_errors_as_reported(file, 0, 500);
    }
}

TEST_P(Shaders, CrowdsReadSeveralFramesFromOneRow) {
    use_crowd_shader();
    const BakedFile file(source_path(kTailSource), {"--crowd", "full", "--crowd-rate", "5000"});
    rbk_crowd_info info{sizeof(info)};
    ASSERT_EQ(rbk_crowd_describe(file.asset(), &info), RBK_OK);
    EXPECT_GT(info.width, 3 * info.column_count);
    EXPECT_LE(info.height, 2048);
    std::vector<CrowdMember> members(100);
    for (size_t i = 0; i < members.size(); ++i) members[i].seconds = file.duration(0) * static_cast<double>(i) / 99;
    EXPECT_LE(crowd_shader_error(file, members), kShaderTolerance);
}

TEST_P(Shaders, EachOfACrowdHasItsOwnPlaceClipSpeedAndWrap) {
    use_crowd_shader();
    const BakedFile file(source_path("samples/character.glb"), {"--crowd", "full", "--crowd-rate", "60"});
    Random random(3);
    for (uint32_t clip = 0; clip < 4; ++clip) {
        rbk_crowd_clip reported{sizeof(reported)};
        ASSERT_EQ(rbk_crowd_clip_describe(file.asset(), clip, &reported), RBK_OK);
        EXPECT_LT(reported.worst_error, 0.01);
        std::vector<CrowdMember> members(12);
        for (uint32_t i = 0; i < members.size(); ++i) {
            const Transform place{random.point(5), random.rotation()};
            members[i] = {clip, random.uniform(-2, 3), random.uniform(-2, 2), i % 3, to_affine(place)};
        }
        members[1].seconds = 1e7;
        EXPECT_LE(crowd_shader_error(file, members, 1.3f), reported.worst_error + kShaderTolerance) << clip;
    }
}

INSTANTIATE_TEST_SUITE_P(On, Shaders, testing::Bool(),
                         [](const testing::TestParamInfo<bool>& desktop) { return desktop.param ? "OpenGL" : "ES"; });

}  // namespace
}  // namespace rigbake::test
