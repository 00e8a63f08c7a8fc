/* Whatever index a shader computes, it reaches only the object that it names. */
#include <stdio.h>

#include "tests/gl/fixture.h"
#include "tests/resource_limits.h"
#include "util/macros.h"

#define BINDING_COUNT 6
#define WORD_COUNT 4
#define RESULT_BINDING 7
/* What the neighbours of the indexed object hold. */
#define STRANGER 0xbad

static const GLint indices[] = {2, 3, 4, 5, 31, 32, 255, 65536, 1 << 28, 1 << 30, INT32_MAX, INT32_MIN, -1, -2};

static void use_compute_shader(const char *declarations, const char *statements)
{
    const char *parts[] = {"#version 460\nlayout(local_size_x = 8) in;\nlayout(location = 0) uniform int given;\n"
                           "layout(binding = 7) buffer Result { uint result; };\n",
                           declarations,
                           "\nvoid main() { int index = given + int(gl_LocalInvocationIndex & 1u) * (given & 1);\n",
                           statements, "}\n"};
    GLuint program = glCreateShaderProgramv(GL_COMPUTE_SHADER, ARRAY_SIZE(parts), parts);
    glUseProgram(program);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

/* The shader sets the result if it sees a stranger. */
static void run_with_each_index(void)
{
    GLuint result = 0;
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, RESULT_BINDING,
                     fixture_buffer(GL_COPY_READ_BUFFER, sizeof(result), &result));
    for (size_t i = 0; i < ARRAY_SIZE(indices); i++) {
        glUniform1i(0, indices[i]);
        glDispatchCompute(1, 1, 1);
        glMemoryBarrier(GL_ALL_BARRIER_BITS);
        glGetBufferSubData(GL_COPY_READ_BUFFER, 0, sizeof(result), &result);
        if (result)
            fail_msg("index %d reached another object", indices[i]);
    }
}

/* The first two hold zeros, and the rest strangers. */
static void bind_buffers(GLenum target, GLuint buffers[BINDING_COUNT])
{
    for (GLuint i = 0; i < BINDING_COUNT; i++) {
        GLuint word = i < 2 ? 0 : STRANGER;
        buffers[i] = fixture_buffer(target, WORD_COUNT * sizeof(word), (GLuint[WORD_COUNT]){word, word, word, word});
        glBindBufferBase(target, i, buffers[i]);
    }
}

static void assert_strangers_are_unchanged(const GLuint buffers[BINDING_COUNT])
{
    for (GLuint i = 2; i < BINDING_COUNT; i++) {
        GLuint words[WORD_COUNT];
        glGetNamedBufferSubData(buffers[i], 0, sizeof(words), words);
        for (size_t word = 0; word < WORD_COUNT; word++)
            assert_int_equal(words[word], STRANGER);
    }
}

/* An earlier program leaves buffers with the driver, in the places that follow the array's. */
static void an_array_of_storage_blocks(UNUSED void **state)
{
    GLuint buffers[BINDING_COUNT];
    bind_buffers(GL_SHADER_STORAGE_BUFFER, buffers);
    use_compute_shader("layout(binding = 0) buffer Block { uint words[]; } blocks[6];",
                       "if (blocks[index].words[0] == 1u) result = 1u;");
    run_with_each_index();

    static const char *const declarations[][2] = {
        {"layout(binding = 0) buffer Block { uint words[]; } blocks[2];", "#define BLOCK blocks[index]\n"},
        {"layout(binding = 0) buffer Block { uint words[]; } blocks[2][1];", "#define BLOCK blocks[1][index]\n"},
        {"layout(binding = 0) buffer Block { uint words[]; } blocks[1][2];", "#define BLOCK blocks[index][index]\n"},
    };
    for (size_t i = 0; i < ARRAY_SIZE(declarations); i++) {
        char statements[256];
        snprintf(statements, sizeof(statements),
                 "%sif (BLOCK.words[0] == 0xbadu) result = 1u; BLOCK.words[1] = 5u; atomicOr(BLOCK.words[2], 2u);"
                 "blocks%s.words[index] = 6u;",
                 declarations[i][1], i ? "[0][0]" : "[0]");
        use_compute_shader(declarations[i][0], statements);
        run_with_each_index();
        assert_strangers_are_unchanged(buffers);
    }
}

static void an_array_of_uniform_blocks(UNUSED void **state)
{
    GLuint buffers[BINDING_COUNT];
    bind_buffers(GL_UNIFORM_BUFFER, buffers);
    use_compute_shader("layout(binding = 0) uniform Block { uint words[1]; } blocks[6];",
                       "if (blocks[index].words[0] == 1u) result = 1u;");
    run_with_each_index();
    use_compute_shader("layout(binding = 0) uniform Block { uint words[1]; } blocks[2];",
                       "if (blocks[index].words[0] == 0xbadu || blocks[1].words[index] == 0xbadu) result = 1u;");
    run_with_each_index();
}

static void an_array_of_atomic_counters(UNUSED void **state)
{
    GLuint buffers[BINDING_COUNT];
    bind_buffers(GL_ATOMIC_COUNTER_BUFFER, buffers);
    use_compute_shader("layout(binding = 1) uniform atomic_uint counters[2];",
                       "if (atomicCounterIncrement(counters[index]) == 0xbadu) result = 1u;");
    run_with_each_index();
    assert_strangers_are_unchanged(buffers);
}

static void local_arrays(UNUSED void **state)
{
    use_compute_shader("", "uint before[40], items[2], after[40];"
                           "for (int i = 0; i < 40 + given - given; i++) before[i] = after[i] = 0xbadu;"
                           "items[0] = items[1] = 0u; if (items[index] == 0xbadu) result = 1u; items[index] = 1u;"
                           "if (before[index & 31] != 0xbadu || after[index & 31] != 0xbadu) result = 1u;");
    run_with_each_index();
}

/* Nothing of the application's lies beside these, so a fault shows as a crash, or under ASan with EKA_DEBUG=interp. */
static void shared_memory_uniforms_and_vectors(UNUSED void **state)
{
    use_compute_shader(
        "shared uint words[2]; uniform uint weights[2]; const uint table[40] = uint[](1, 2, 3, 4, 5, 6, 7, 8, 9, 10,"
        "1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10);",
        "words[0] = words[1] = 0u; barrier(); mat2 turn = mat2(given & 1); turn[index][index] = 2.0;"
        "words[index] = weights[index] + table[index] + uint(turn[1][index]); atomicOr(words[index], 1u);"
        "barrier(); if (words[0] == 0xbadu) result = 1u;");
    run_with_each_index();
}

static void arrays_of_samplers_and_images(UNUSED void **state)
{
    GLuint textures[BINDING_COUNT];
    glCreateTextures(GL_TEXTURE_2D, BINDING_COUNT, textures);
    for (GLuint i = 0; i < BINDING_COUNT; i++) {
        glTextureStorage2D(textures[i], 1, GL_R32UI, 1, 1);
        glTextureSubImage2D(textures[i], 0, 0, 0, 1, 1, GL_RED_INTEGER, GL_UNSIGNED_INT,
                            &(GLuint){i < 2 ? 0 : STRANGER});
        glTextureParameteri(textures[i], GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTextureParameteri(textures[i], GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        glBindTextureUnit(i, textures[i]);
        glBindImageTexture(i, textures[i], 0, GL_FALSE, 0, GL_READ_WRITE, GL_R32UI);
    }
    use_compute_shader(
        "layout(binding = 0) uniform usampler2D samplers[6]; layout(binding = 0, r32ui) uniform uimage2D images[6];",
        "if (texelFetch(samplers[index], ivec2(0), 0).x + imageLoad(images[index], ivec2(0)).x == 1u) result = 1u;");
    run_with_each_index();
    use_compute_shader(
        "layout(binding = 0) uniform usampler2D samplers[2]; layout(binding = 0, r32ui) uniform uimage2D images[2];",
        "if (texelFetch(samplers[index], ivec2(0), 0).x == 0xbadu) result = 1u;"
        "if (texelFetch(samplers[0], ivec2(index), index).x == 0xbadu) result = 1u;"
        "if (imageAtomicExchange(images[index], ivec2(0), 0u) == 0xbadu) result = 1u;"
        "imageStore(images[0], ivec2(index, 0), uvec4(1));");
    run_with_each_index();
}

static void vertex_indices(UNUSED void **state)
{
    static const float corners[][2] = {{-1, -1}, {3, -1}, {-1, 3}};
    static const GLuint elements[] = {3, 1 << 20, INT32_MAX, UINT32_MAX - 1, 1 << 29, 0, 0, 1, 2};
    fixture_color_program();
    fixture_buffer(GL_ARRAY_BUFFER, sizeof(corners), corners);
    fixture_buffer(GL_ELEMENT_ARRAY_BUFFER, sizeof(elements), elements);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    glVertexAttrib4f(1, 0, 1, 0, 1);
    glDrawArrays(GL_TRIANGLES, INT32_MAX - 3, 3);
    glDrawElementsBaseVertex(GL_TRIANGLES, 1000, GL_UNSIGNED_INT, NULL, INT32_MIN);
    glGetError();
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawElements(GL_TRIANGLES, ARRAY_SIZE(elements), GL_UNSIGNED_INT, NULL);
    assert_int_equal(fixture_pixel(1, 1), GREEN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gl_test(an_array_of_storage_blocks, core),
        gl_test(an_array_of_uniform_blocks, core),
        gl_test(an_array_of_atomic_counters, core),
        gl_test(local_arrays, core),
        gl_test(shared_memory_uniforms_and_vectors, core),
        gl_test(arrays_of_samplers_and_images, core),
        gl_test(vertex_indices, compatibility),
    };
    return !limit_resources() || cmocka_run_group_tests(tests, NULL, NULL);
}
