// Just enough OpenGL to run the shaders on Mesa's software driver, with no window.
#pragma once

#include <GLES3/gl31.h>

#include <string>
#include <vector>

namespace rigbake::test {

/// Current for as long as it lives. Every object that is made in it goes with it.
class GlContext {
public:
    /// Desktop OpenGL's core profile, or else OpenGL ES.
    explicit GlContext(bool desktop);
    GlContext(const GlContext&) = delete;
    GlContext& operator=(const GlContext&) = delete;
    ~GlContext();

    bool available() const { return context_ != nullptr; }

private:
    void* display_ = nullptr;
    void* context_ = nullptr;
};

/// Joins `head` and these files of formats/runtime/shaders, links them, and uses the program. It is a compute shader
/// if the last file ends in .comp. Throws with the driver's log.
void use_shader(const std::string& head, const std::vector<std::string>& files);
/// Of the program in use. Throws if it has none of that name.
GLint uniform(const char* name);

/// Makes a buffer and binds it to `target`.
GLuint make_buffer(GLenum target, const void* bytes, size_t size);
void read_buffer(GLuint buffer, void* bytes, size_t size);
/// Makes an unfiltered RGBA texture of half or full floats, and binds it.
void make_texture(uint32_t width, uint32_t height, bool half, const void* bytes);

/// What main.vert gives.
struct ShadedVertex {
    float position[3], normal[3], tangent[4], uv[2], clip_position[4];
};
/// Draws vertices as points, and returns the outputs of one instance after another.
std::vector<ShadedVertex> capture_vertices(uint32_t first, uint32_t count, uint32_t instances = 1);

}  // namespace rigbake::test
