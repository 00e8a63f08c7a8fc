/* Makes programs of the fuzzers' inputs, and does with them what applications do. */
#include <stdlib.h>
#include <zlib.h>

#include "gl/program/compiler_options.h"
#include "gl/program/program.h"
#include "gl/program/program_binary.h"
#include "gl/program/resource_query.h"
#include "gl/program/uniform.h"
#include "tests/fuzz/fuzz.h"

/* Of each list, so that a vast one costs no more than linking it did. */
#define MOST_RESOURCES 24
#define NAME_CAPACITY 64
#define MOST_UNIFORM_WORDS 64

const linked_program *fuzz_linked(GLuint program)
{
    const gl_executable *executable = gl_executable_lookup(fuzz_context(), program);
    return executable ? executable->linked : NULL;
}

static void query_list(const gl_resource_list *list)
{
    for (uint32_t i = 0; i < MIN(list->count, MOST_RESOURCES); i++) {
        char name[NAME_CAPACITY];
        GLint members[MOST_RESOURCES];
        gl_resource resource = gl_describe_resource(list, i);
        gl_copy_resource_name(&resource, sizeof(name), NULL, name);
        gl_get_resource_members(list, i, ARRAY_SIZE(members), members);
        gl_find_resource_index(list, name);
        gl_find_resource_location(list, name);
    }
}

static void query_resources(GLuint program)
{
    const gl_executable *executable = gl_executable_lookup(fuzz_context(), program);
    for (gl_resource_kind kind = 0; kind < RESOURCE_KIND_COUNT; kind++) {
        for (shader_stage stage = 0; stage < (kind >= RESOURCE_SUBROUTINE ? STAGE_COUNT : 1); stage++) {
            gl_resource_list list = gl_list_resources(executable, kind, stage);
            query_list(&list);
        }
    }
    link_find_mismatch(executable->linked, executable->linked);
}

static void set_uniforms(GLuint program, const linked_program *linked)
{
    /* As indices, these are inside, just outside and far outside most arrays. The last is 1.0. */
    static const uint32_t numbers[] = {1, 0, 5, UINT32_MAX, 1000000, INT32_MAX, 0x3f800000};
    for (uint32_t location = 0; location < MIN(linked->locations.count, MOST_RESOURCES); location++) {
        const linked_uniform *uniform = linked->locations.items[location].uniform;
        if (!uniform)
            continue;
        _Alignas(GLdouble) uint32_t words[MOST_UNIFORM_WORDS];
        glGetUniformdv(program, location, (GLdouble *)words);
        for (size_t i = 0; i < ARRAY_SIZE(words); i++) {
            words[i] = gl_uniform_names_unit(uniform)
                           ? (uint32_t)fuzz_unit_for(uniform->type->sampler)
                           : numbers[(linked->word_count + location + i) % ARRAY_SIZE(numbers)];
        }
        gl_set_program_uniform(fuzz_context(), program, location, uniform->is_array ? 2 : 1,
                               gl_uniform_call_for(uniform->type), words);
    }
}

static void draw_with(GLuint program, const linked_program *linked)
{
    GLint mode = GL_TRIANGLES;
    if (linked->stage_mask & BIT(STAGE_TESS_EVALUATION))
        mode = GL_PATCHES;
    else if (linked->stage_mask & BIT(STAGE_GEOMETRY))
        glGetProgramiv(program, GL_GEOMETRY_INPUT_TYPE, &mode);
    fuzz_draw(mode);
    if (!linked->feedback.outputs.count)
        return;

    /* Only one of them suits the last stage. */
    static const GLenum recorded_modes[] = {GL_POINTS, GL_LINES, GL_TRIANGLES};
    for (size_t i = 0; i < ARRAY_SIZE(recorded_modes); i++) {
        glBeginTransformFeedback(recorded_modes[i]);
        fuzz_draw(mode);
        glEndTransformFeedback();
    }
}

static void check_round_trip(const linked_program *linked)
{
    arena pool = {0};
    size_t size;
    const void *bytes = link_serialize(&pool, linked, &size);
    link_options options = gl_link_options(fuzz_context());
    FUZZ_CHECK(!bytes || link_deserialize(&pool, bytes, size, &options));
    arena_release(&pool);
}

static void use_linked_program(GLuint program, const linked_program *linked)
{
    check_round_trip(linked);
    query_resources(program);
    glValidateProgram(program);
    glUseProgram(program);
    set_uniforms(program, linked);

    const nir_shader *compute = linked->stages[STAGE_COMPUTE].shader;
    if (!compute)
        draw_with(program, linked);
    else if (compute->layout.has_variable_local_size)
        glDispatchComputeGroupSizeARB(2, 1, 1, 3, 2, 1);
    else
        glDispatchCompute(2, 1, 1);
    glUseProgram(0);
}

void fuzz_use_program(GLuint program)
{
    const linked_program *linked = fuzz_linked(program);
    GLint log_size = 0;
    glGetProgramiv(program, GL_INFO_LOG_LENGTH, &log_size);
    FUZZ_CHECK(linked || log_size > 1);
    if (linked)
        use_linked_program(program, linked);
    glDeleteProgram(program);
    fuzz_finish();
}

static GLenum type_of_section(const char *line, size_t size)
{
    static const struct {
        const char *heading;
        GLenum type;
    } sections[] = {
        {"[vertex shader]", GL_VERTEX_SHADER},
        {"[tessellation control shader]", GL_TESS_CONTROL_SHADER},
        {"[tessellation evaluation shader]", GL_TESS_EVALUATION_SHADER},
        {"[geometry shader]", GL_GEOMETRY_SHADER},
        {"[fragment shader]", GL_FRAGMENT_SHADER},
        {"[compute shader]", GL_COMPUTE_SHADER},
    };
    for (size_t i = 0; i < ARRAY_SIZE(sections); i++) {
        if (size == strlen(sections[i].heading) && memcmp(line, sections[i].heading, size) == 0)
            return sections[i].type;
    }
    return GL_NONE;
}

static void attach_source(GLuint program, GLenum type, const char *source, GLint length)
{
    GLuint shader = glCreateShader(type);
    glShaderSource(shader, 1, &source, &length);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

GLuint fuzz_link_sections(const char *text, size_t size)
{
    fuzz_context();
    GLuint program = glCreateProgram();
    GLenum type = GL_NONE;
    size_t source = 0;
    for (size_t line = 0; line < size;) {
        const char *line_end = memchr(&text[line], '\n', size - line);
        size_t next = line_end ? (size_t)(line_end - text) + 1 : size;
        GLenum next_type = type_of_section(&text[line], next - 1 - line);
        if (type && (next_type || next == size))
            attach_source(program, type, &text[source], (next_type ? line : size) - source);
        if (next_type) {
            type = next_type;
            source = next;
        }
        line = next;
    }
    glProgramParameteri(program, GL_PROGRAM_SEPARABLE, memmem(text, size, "separable", strlen("separable")) != NULL);
    glLinkProgram(program);
    return program;
}

GLuint fuzz_load_payload(const void *payload, size_t size)
{
    struct gl_program_binary *binary = gl_seal_program_binary(fuzz_context(), payload, size, Z_NO_COMPRESSION);
    FUZZ_CHECK(binary);
    GLuint program = glCreateProgram();
    glProgramBinary(program, PROGRAM_BINARY_FORMAT, &binary->header, binary->size);
    free(binary);
    return program;
}
