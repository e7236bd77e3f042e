#include "tests/shaders/gl.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <cstdlib>
#include <cstring>
#include <stdexcept>

#include "tests/support/places.h"

// Mesa leaks, and is unloaded before a suppression could name it.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" int __lsan_is_turned_off() { return 1; }

namespace rigbake::test {
namespace {

void throw_gl_error() {
    if (const GLenum error = glGetError()) throw std::runtime_error("OpenGL error " + std::to_string(error));
}

void attach_stage(GLuint program, GLenum stage, const std::string& text) {
    const GLuint shader = glCreateShader(stage);
    const char* source = text.c_str();
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    char log[4096] = "";
    glGetShaderInfoLog(shader, sizeof(log), nullptr, log);
    if (log[0]) throw std::runtime_error(log);  // Warnings too.
    glAttachShader(program, shader);
}

// A draw needs a complete framebuffer even when nothing is rasterised.
void prepare_drawing() {
    GLuint array = 0, framebuffer = 0, colour = 0;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenRenderbuffers(1, &colour);
    glBindRenderbuffer(GL_RENDERBUFFER, colour);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 1, 1);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, colour);
    glEnable(GL_RASTERIZER_DISCARD);
}

}  // namespace

GlContext::GlContext(bool desktop) {
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    setenv("GALLIVM_PERF", "nopt", 1);  // Optimising the shaders takes far longer than running them.
    display_ = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    if (!eglInitialize(display_, nullptr, nullptr) || !eglBindAPI(desktop ? EGL_OPENGL_API : EGL_OPENGL_ES_API)) return;
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, desktop ? 4 : 3, EGL_CONTEXT_MINOR_VERSION, desktop ? 3 : 1,
                              EGL_NONE};
    context_ = eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    if (context_ && eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_)) prepare_drawing();
}

GlContext::~GlContext() {
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(display_);
}

void use_shader(const std::string& head, const std::vector<std::string>& files) {
    std::string text = head;
    for (const std::string& file : files) text += read_text(source_path("formats/runtime/shaders/" + file));
    const GLuint program = glCreateProgram();
    if (files.back().ends_with(".comp")) {
        attach_stage(program, GL_COMPUTE_SHADER, text);
    } else {
        attach_stage(program, GL_VERTEX_SHADER, text);
        attach_stage(program, GL_FRAGMENT_SHADER, head + "void main() {}\n");
        const char* outputs[] = {"v_position", "v_normal", "v_tangent", "v_uv", "gl_Position"};
        glTransformFeedbackVaryings(program, 5, outputs, GL_INTERLEAVED_ATTRIBS);
    }
    glLinkProgram(program);
    char log[4096] = "";
    glGetProgramInfoLog(program, sizeof(log), nullptr, log);
    if (log[0]) throw std::runtime_error(log);
    glUseProgram(program);
    throw_gl_error();
}

GLint uniform(const char* name) {
    GLint program = 0;
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    const GLint location = glGetUniformLocation(static_cast<GLuint>(program), name);
    if (location < 0) throw std::runtime_error(std::string("there is no uniform ") + name);
    return location;
}

GLuint make_buffer(GLenum target, const void* bytes, size_t size) {
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, static_cast<GLsizeiptr>(size), bytes, GL_STATIC_DRAW);
    return buffer;
}

void read_buffer(GLuint buffer, void* bytes, size_t size) {
    glBindBuffer(GL_COPY_READ_BUFFER, buffer);
    const void* mapped = glMapBufferRange(GL_COPY_READ_BUFFER, 0, static_cast<GLsizeiptr>(size), GL_MAP_READ_BIT);
    throw_gl_error();
    std::memcpy(bytes, mapped, size);
    glUnmapBuffer(GL_COPY_READ_BUFFER);
}

void make_texture(uint32_t width, uint32_t height, bool half, const void* bytes) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, half ? GL_RGBA16F : GL_RGBA32F, static_cast<GLsizei>(width),
                 static_cast<GLsizei>(height), 0, GL_RGBA, half ? GL_HALF_FLOAT : GL_FLOAT, bytes);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

std::vector<ShadedVertex> capture_vertices(uint32_t first, uint32_t count, uint32_t instances) {
    std::vector<ShadedVertex> shaded(size_t{count} * instances);
    if (shaded.empty()) return shaded;
    const size_t size = shaded.size() * sizeof(ShadedVertex);
    const GLuint buffer = make_buffer(GL_TRANSFORM_FEEDBACK_BUFFER, shaded.data(), size);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
    glBeginTransformFeedback(GL_POINTS);
    glDrawArraysInstanced(GL_POINTS, static_cast<GLint>(first), static_cast<GLsizei>(count),
                          static_cast<GLsizei>(instances));
    glEndTransformFeedback();
    read_buffer(buffer, shaded.data(), size);
    glDeleteBuffers(1, &buffer);
    return shaded;
}

}  // namespace rigbake::test
