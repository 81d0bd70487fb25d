#include "bench/mesa_peer.hpp"

#include "formats/files/file_io.hpp"

#define GL_GLEXT_PROTOTYPES
#include <GL/osmesa.h>

#include <cstddef>
#include <cstdlib>
#include <string_view>

namespace leaven::bench {
namespace {

// Rows come out top first if y is turned over here, and that spares Mesa from turning the picture.
constexpr const char* kVertexShader = R"(#version 330 core
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
out vec3 facing;
void main() {
  facing = normal;
  gl_Position = vec4(position.x, -position.y, -0.25 * position.z, 1);
})";

// The sun is that of `render`.
constexpr const char* kFragmentShader = R"(#version 330 core
in vec3 facing;
out vec4 color;
void main() { color = vec4(vec3(dot(normalize(facing), vec3(-0.45452, 0.54168, 0.70711))), 1); })";

void use_shaders() {
  const GLuint program = glCreateProgram();
  for (const GLenum kind : {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER}) {
    const GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 1, kind == GL_VERTEX_SHADER ? &kVertexShader : &kFragmentShader, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
  }
  glLinkProgram(program);
  glUseProgram(program);
}

void use_buffers(const leaven_shape& shape) {
  GLuint layout = 0;
  GLuint buffers[2] = {};
  glGenVertexArrays(1, &layout);
  glBindVertexArray(layout);
  glGenBuffers(2, buffers);
  glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
  glBufferData(GL_ARRAY_BUFFER, GLsizeiptr{shape.vertex_count} * GLsizeiptr{sizeof(leaven_vertex)}, shape.vertices,
               GL_STATIC_DRAW);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
  glBufferData(GL_ELEMENT_ARRAY_BUFFER, GLsizeiptr{shape.index_count} * 4, shape.indices, GL_STATIC_DRAW);
  for (const GLuint input : {0, 1}) {
    glEnableVertexAttribArray(input);
    glVertexAttribFormat(input, 3, GL_FLOAT, GL_FALSE, input == 0 ? 0 : offsetof(leaven_vertex, normal));
    glVertexAttribBinding(input, 0);
  }
  glBindVertexBuffer(0, buffers[0], 0, sizeof(leaven_vertex));
}

}  // namespace

MesaPeer::MesaPeer(const leaven_shape& shape, uint32_t side)
    : pixels_(size_t{4} * side * side), index_count_(shape.index_count) {
  setenv("GALLIUM_DRIVER", "llvmpipe", 1);
  setenv("LP_NUM_THREADS", "0", 1);  // it rasterises on the calling thread
  const int wishes[] = {OSMESA_FORMAT,
                        OSMESA_RGBA,
                        OSMESA_DEPTH_BITS,
                        24,
                        OSMESA_PROFILE,
                        OSMESA_CORE_PROFILE,
                        OSMESA_CONTEXT_MAJOR_VERSION,
                        4,
                        OSMESA_CONTEXT_MINOR_VERSION,
                        3,
                        0};
  const auto size = static_cast<GLsizei>(side);
  context_ = OSMesaCreateContextAttribs(wishes, nullptr);
  if (context_ == nullptr || OSMesaMakeCurrent(context_, pixels_.data(), GL_UNSIGNED_BYTE, size, size) == GL_FALSE)
    throw Failure("OSMesa gives no context");
  if (!std::string_view(reinterpret_cast<const char*>(glGetString(GL_RENDERER))).starts_with("llvmpipe"))
    throw Failure("this OSMesa was built without llvmpipe");
  use_shaders();
  use_buffers(shape);
  glViewport(0, 0, size, size);
  glEnable(GL_DEPTH_TEST);
  glEnable(GL_CULL_FACE);
  glFrontFace(GL_CW);
  draw();  // compiles the shaders to machine code
  if (glGetError() != GL_NO_ERROR) throw Failure("OSMesa reports an error");
}

MesaPeer::~MesaPeer() { OSMesaDestroyContext(context_); }

void MesaPeer::draw() const {
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(index_count_), GL_UNSIGNED_INT, nullptr);
  glFinish();
}

}  // namespace leaven::bench
