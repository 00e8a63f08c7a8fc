/* Workloads that draw no triangle: copies to and from the program's memory, and a compute shader. */
#include <stdint.h>

#include "tests/bench/bench.h"

#define GROUP_SIZE 16

static uint8_t *pixels;

/* The target becomes a texture, so that what is written to that is the picture. */
static GLuint prepare_texture_target(void)
{
    GLuint texture = create_pattern_texture(target.width, target.height);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    return texture;
}

static void prepare_copies(void)
{
    prepare_texture_target();
    size_t size = (size_t)target.width * target.height * 4;
    pixels = allocate(size);
    for (size_t i = 0; i < size; i++)
        pixels[i] = (uint8_t)(next_random() * UINT8_MAX);
}

static void upload(void)
{
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, target.width, target.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

static void read_back(void)
{
    glReadPixels(0, 0, target.width, target.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

void show_what_was_read(void)
{
    upload();
}

/* A 5x5 box blur: a group loads its block and a border, sums along rows, then along columns. */
static void prepare_compute(void)
{
    glBindImageTexture(0, create_pattern_texture(target.width, target.height), 0, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA8);
    glBindImageTexture(1, prepare_texture_target(), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
    use_compute_program("layout(local_size_x = 16, local_size_y = 16) in;\n"
                        "layout(binding = 0, rgba8) readonly uniform image2D source;\n"
                        "layout(binding = 1, rgba8) writeonly uniform image2D blurred;\n"
                        "shared vec4 block[20 * 20];\n"
                        "shared vec4 rows[20 * 16];\n"
                        "void main() {\n"
                        "    ivec2 corner = ivec2(gl_WorkGroupID.xy) * 16 - 2;\n"
                        "    int first = int(gl_LocalInvocationIndex);\n"
                        "    for (int i = first; i < 20 * 20; i += 256)\n"
                        "        block[i] = imageLoad(source, clamp(corner + ivec2(i % 20, i / 20), ivec2(0),\n"
                        "                                           imageSize(source) - 1));\n"
                        "    barrier();\n"
                        "    for (int i = first; i < 20 * 16; i += 256) {\n"
                        "        vec4 sum = vec4(0.0);\n"
                        "        for (int x = 0; x < 5; x++)\n"
                        "            sum += block[i / 16 * 20 + i % 16 + x];\n"
                        "        rows[i] = sum;\n"
                        "    }\n"
                        "    barrier();\n"
                        "    vec4 sum = vec4(0.0);\n"
                        "    for (int y = 0; y < 5; y++)\n"
                        "        sum += rows[first + y * 16];\n"
                        "    imageStore(blurred, ivec2(gl_GlobalInvocationID.xy), sum / 25.0);\n"
                        "}\n");
}

static void blur(void)
{
    glDispatchCompute(target.width / GROUP_SIZE, target.height / GROUP_SIZE, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

const workload upload_workload = {"upload", prepare_copies, upload};
const workload readback_workload = {"readback", prepare_copies, read_back};
const workload compute_workload = {"compute", prepare_compute, blur};
