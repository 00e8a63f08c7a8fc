/* 16-bit and 8-bit types as uniforms, and in blocks of random members, whose layout the test works out for itself. */
#include "harness.h"
#include "util/half.h"

#define HEADER                                                                                                         \
    "#version 450\n#extension GL_EXT_shader_explicit_arithmetic_types : require\nlayout(local_size_x = 1) in;\n"
#define RESULTS "layout(std430, binding = 1) buffer Out { float results[]; };\n"

#define BLOCKS 6
#define MEMBERS 8
#define MAX_LENGTH 3
#define MAX_SCALARS (MEMBERS * MAX_LENGTH * 16)
#define MAX_BLOCK_SIZE (MAX_SCALARS * 4 + 256)
#define VEC4_SIZE 16
#define UNTOUCHED 0xA5

typedef struct scalar_type {
    const char *name;
    /* Of its vectors and matrices. */
    const char *prefix;
    unsigned size;
    bool is_float;
    bool is_signed;
} scalar_type;

static const scalar_type scalar_types[] = {
    {"float16_t", "f16", 2, true, true},  {"float16_t", "f16", 2, true, true}, {"int16_t", "i16", 2, false, true},
    {"uint16_t", "u16", 2, false, false}, {"int8_t", "i8", 1, false, true},    {"uint8_t", "u8", 1, false, false},
    {"float", "", 4, true, true},
};

typedef struct member {
    const scalar_type *scalar;
    unsigned rows;
    unsigned columns;
    /* 0 for what is no array. */
    unsigned length;
    bool row_major;
} member;

typedef struct block {
    const char *declarations;
    /* A GLSL expression for each scalar, its place, and its value. */
    const char *names[MAX_SCALARS];
    unsigned offsets[MAX_SCALARS];
    unsigned sizes[MAX_SCALARS];
    float values[MAX_SCALARS];
    unsigned count;
    unsigned end;
    uint8_t bytes[MAX_BLOCK_SIZE];
} block;

static member random_member(uint64_t *seed)
{
    member new = {.scalar = &scalar_types[compute_random(seed) % ARRAY_SIZE(scalar_types)], .columns = 1};
    new.rows = 1 + compute_random(seed) % 4;
    if (new.scalar->is_float &&new.rows > 1 && compute_random(seed) % 2) {
        new.columns = 2 + compute_random(seed) % 3;
        new.row_major = compute_random(seed) % 2;
    }
    new.length = compute_random(seed) % 2 ? 1 + compute_random(seed) % MAX_LENGTH : 0;
    return new;
}

static const char *type_name(const member *type)
{
    if (type->columns > 1)
        return compute_text("%smat%ux%u", type->scalar->prefix, type->columns, type->rows);
    return type->rows > 1 ? compute_text("%svec%u", type->scalar->prefix, type->rows) : type->scalar->name;
}

static const char *subscript(bool is_needed, unsigned index)
{
    return is_needed ? compute_text("[%u]", index) : "";
}

static void add_scalar(block *into, const scalar_type *type, const char *name, unsigned offset, uint64_t *seed)
{
    int value = (int)(compute_random(seed) % 256) - (type->is_signed ? 128 : 0);
    uint32_t bits = value;
    if (type->is_float)
        bits = type->size == 2 ? float_to_half((float)value) : float_to_bits((float)value);
    memcpy(&into->bytes[offset], &bits, type->size);
    into->names[into->count] = name;
    into->offsets[into->count] = offset;
    into->sizes[into->count] = type->size;
    into->values[into->count++] = (float)value;
}

/* GL 4.6, 7.6.2.2, with N the size of the scalar. */
static void add_member(block *into, unsigned index, bool is_std140, uint64_t *seed)
{
    member type = random_member(seed);
    unsigned size = type.scalar->size;
    unsigned components = type.row_major ? type.columns : type.rows;
    unsigned vectors = type.row_major ? type.rows : type.columns;
    bool is_strided = type.length || type.columns > 1;
    unsigned stride = is_strided && is_std140 ? VEC4_SIZE : (components == 3 ? 4 : components) * size;
    unsigned start = ALIGN_UP(into->end, stride);
    into->end = start + (is_strided ? MAX(type.length, 1) * vectors * stride : components * size);
    into->declarations = compute_text("%s%s%s m%u%s;\n", into->declarations, type.row_major ? "layout(row_major) " : "",
                                      type_name(&type), index, subscript(type.length, type.length));

    for (unsigned i = 0; i < MAX(type.length, 1) * type.columns * type.rows; i++) {
        unsigned row = i % type.rows, column = i / type.rows % type.columns, element = i / type.rows / type.columns;
        unsigned offset = start + (element * vectors + (type.row_major ? row : column)) * stride +
                          (type.row_major ? column : row) * size;
        const char *name = compute_text("m%u%s%s%s", index, subscript(type.length, element),
                                        subscript(type.columns > 1, column), subscript(type.rows > 1, row));
        add_scalar(into, type.scalar, name, offset, seed);
    }
}

static const block *random_block(bool is_std140, uint64_t *seed)
{
    static block made;
    made = (block){.declarations = ""};
    for (unsigned i = 0; i < MEMBERS; i++)
        add_member(&made, i, is_std140, seed);
    return &made;
}

static void check_loads(front_end from, const block *input, const char *kind)
{
    const char *body = "";
    for (unsigned i = 0; i < input->count; i++)
        body = compute_text("%sresults[%u] = float(%s);\n", body, i, input->names[i]);
    compute_program(
        from, compute_text(HEADER RESULTS "%s In {\n%s};\nvoid main() {\n%s}\n", kind, input->declarations, body));
    float results[MAX_SCALARS] = {0};
    compute_run(1, input->bytes, sizeof(input->bytes), results, sizeof(results));
    for (unsigned i = 0; i < input->count; i++) {
        if (results[i] != input->values[i])
            fail_msg("%s: %s is %g, not %g, in %s {\n%s}", front_end_name(from), input->names[i], results[i],
                     input->values[i], kind, input->declarations);
    }
}

static void blocks_are_read_by_the_rules(void **state UNUSED)
{
    uint64_t seed = 3;
    for (unsigned i = 0; i < BLOCKS; i++) {
        for (front_end from = 0; from < FRONT_END_COUNT; from++) {
            check_loads(from, random_block(true, &seed), "layout(std140, binding = 0) uniform");
            check_loads(from, random_block(false, &seed), "layout(std430, binding = 0) buffer");
        }
    }
}

static void check_stores(front_end from, const block *input, const char *packing)
{
    const char *body = "";
    for (unsigned i = 0; i < MEMBERS; i++)
        body = compute_text("%sto.m%u = from.m%u;\n", body, i, i);
    compute_program(from, compute_text(HEADER "layout(%s, binding = 0) buffer In {\n%s} from;\n"
                                              "layout(%s, binding = 1) buffer Out {\n%s} to;\nvoid main() {\n%s}\n",
                                       packing, input->declarations, packing, input->declarations, body));
    uint8_t expected[MAX_BLOCK_SIZE];
    uint8_t written[MAX_BLOCK_SIZE];
    memset(expected, UNTOUCHED, sizeof(expected));
    memset(written, UNTOUCHED, sizeof(written));
    for (unsigned i = 0; i < input->count; i++)
        memcpy(&expected[input->offsets[i]], &input->bytes[input->offsets[i]], input->sizes[i]);
    compute_run(1, input->bytes, sizeof(input->bytes), written, sizeof(written));
    assert_memory_equal(written, expected, sizeof(expected));
}

static void stores_leave_the_padding_alone(void **state UNUSED)
{
    uint64_t seed = 4;
    for (unsigned i = 0; i < BLOCKS; i++) {
        for (front_end from = 0; from < FRONT_END_COUNT; from++)
            check_stores(from, random_block(i % 2, &seed), i % 2 ? "std140" : "std430");
    }
}

#define UNIFORM_SHADER                                                                                                 \
    HEADER RESULTS "layout(location = 0) uniform uint8_t small; layout(location = 1) uniform f16vec3 halves[2];"       \
                   "layout(location = 3) uniform i8vec3 bytes; layout(location = 4) uniform f16mat2x3 matrix;"         \
                   "layout(location = 5) uniform u16vec2 counts; layout(location = 6) uniform int16_t given = -7s;"    \
                   "void main() { results[0] = float(small); results[1] = float(halves[small & 1u].z);"                \
                   "results[2] = float(bytes.z); results[3] = float(matrix[1][0]); results[4] = float(counts.y);"      \
                   "results[5] = float(given); }"

static void uniforms_take_the_calls_of_32_bits(void **state UNUSED)
{
    for (front_end from = 0; from < FRONT_END_COUNT; from++) {
        GLuint program = compute_program(from, UNIFORM_SHADER);
        glUniform1ui(0, 256 + 201);
        glUniform3fv(1, 2, (float[]){0, 1, 2, 3, 4, 0.1f});
        glUniform3i(3, 1, 2, -100);
        glUniformMatrix2x3fv(4, 1, GL_TRUE, (float[]){1, 2049, 3, 4, 5, 6});
        glUniform2ui(5, 1, 65535);
        assert_gl_error(GL_INVALID_OPERATION, glUniform2i(5, 1, 2));

        const float expected[] = {201, half_to_float(float_to_half(0.1f)), -100, 2048, 65535, -7};
        float results[ARRAY_SIZE(expected)] = {0};
        compute_run(1, expected, sizeof(expected), results, sizeof(results));
        assert_memory_equal(results, expected, sizeof(expected));

        float halves[3];
        GLint bytes[3];
        glGetUniformfv(program, 2, halves);
        glGetUniformiv(program, 3, bytes);
        assert_true(halves[2] == expected[1]);
        assert_int_equal(bytes[2], -100);
    }
}

static void uniforms_tell_their_types(void **state UNUSED)
{
    GLuint program = compute_program(FROM_GLSL, UNIFORM_SHADER);
    const char *names[] = {"small", "halves", "bytes", "matrix", "counts", "given"};
    const GLint expected[] = {GL_UNSIGNED_INT8_NV,   GL_FLOAT16_VEC3_NV,        GL_INT8_VEC3_NV,
                              GL_FLOAT16_MAT2x3_AMD, GL_UNSIGNED_INT16_VEC2_NV, GL_INT16_NV};
    GLuint indices[ARRAY_SIZE(names)];
    GLint types[ARRAY_SIZE(names)];
    glGetUniformIndices(program, ARRAY_SIZE(names), names, indices);
    glGetActiveUniformsiv(program, ARRAY_SIZE(names), indices, GL_UNIFORM_TYPE, types);
    assert_memory_equal(types, expected, sizeof(expected));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        compute_test(blocks_are_read_by_the_rules),
        compute_test(stores_leave_the_padding_alone),
        compute_test(uniforms_take_the_calls_of_32_bits),
        compute_test(uniforms_tell_their_types),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
