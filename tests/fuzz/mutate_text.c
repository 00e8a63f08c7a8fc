/* Changes the tokens and lines of GLSL and of assembly programs. */
#include <ctype.h>

#include "tests/fuzz/mutation.h"

#define SEARCH_TRIES 32

typedef enum token_kind {
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_OTHER,
} token_kind;

static const char *const numbers[] = {
    "0",          "1",          "2",  "3",    "4",   "7",    "8",       "16",    "31",
    "32",         "33",         "64", "255",  "256", "1024", "4096",    "65536", "268435455",
    "2147483647", "0x80000000", "-1", "(-5)", "1u",  "0.0",  "1e38",    "1e-40", "4294967295u",
    "1.5lf",      "1.0hf",      "1l", "460",  "110", "150",  "1000000",
};

/* Any name may become another of its row. */
static const char *const kindred_names[][16] = {
    {"float", "int", "uint", "bool", "double", "float16_t", "int64_t", "uint8_t", "int16_t", "atomic_uint", "void"},
    {"vec2", "vec3", "vec4", "ivec2", "ivec3", "ivec4", "uvec2", "uvec4", "bvec3", "dvec2", "dvec3", "dvec4",
     "f16vec4"},
    {"mat2", "mat3", "mat4", "mat2x4", "mat4x3", "dmat2", "dmat4", "dmat3x2", "vec4"},
    {"in", "out", "inout", "uniform", "buffer", "shared", "const", "varying", "attribute", "patch in", "patch out",
     "flat in", "precise", "invariant out", "subroutine uniform"},
    {"location", "binding", "offset", "component", "index", "align", "stream", "xfb_offset", "xfb_buffer", "xfb_stride",
     "max_vertices", "vertices", "invocations", "local_size_x"},
    {"std140", "std430", "packed", "row_major", "column_major", "bindless_sampler", "r32ui", "rgba8", "r32f"},
    {"sampler2D", "sampler3D", "samplerCube", "sampler2DArray", "sampler1DArray", "sampler2DRect", "sampler2DShadow",
     "isampler2D", "samplerBuffer", "sampler2DMS", "image2D", "uimage2D", "imageCube"},
    {"break", "continue", "discard", "return"},
    {"if", "while", "switch"},
    {"vertex", "fragment", "geometry", "compute", "tessellation control", "tessellation evaluation"},
    {"ADD", "MUL", "DP4", "DST", "POW", "XPD", "SGE", "MIN", "SUB_SAT"},
    {"MOV", "LIT", "EXP", "LOG", "SCS", "ARL", "RSQ", "FRC", "KIL", "SWZ"},
    {"TEX", "TXP", "TXB"},
    {"1D", "2D", "3D", "CUBE", "RECT", "SHADOW2D", "SHADOWRECT"},
    {"TEMP", "PARAM", "ATTRIB", "OUTPUT", "ADDRESS", "ALIAS"},
};

static const char *const suffixes[] = {"[]", "[1]", "[2]", "[3][2]", "[gl_MaxLights]", ".x", ".yx", ".length()", "++"};
static const char *const operators[] = {"+", "-", "*", "/", "%", "<<", ">>", "&", "^", "==", "<", "&&", ",", "=", "*="};

static bool is_in_word(uint8_t byte)
{
    return isalnum(byte) || byte == '_';
}

static span choose_token(mutation *m, token_kind wanted)
{
    span token = {0};
    for (unsigned try = 0; try < SEARCH_TRIES; try++) {
        token = (span){choose_below(m, m->size), 1};
        uint8_t byte = m->data[token.start];
        for (; is_in_word(byte) && token.start && is_in_word(m->data[token.start - 1]); token.size++)
            token.start--;
        while (is_in_word(byte) && token.start + token.size < m->size && is_in_word(m->data[token.start + token.size]))
            token.size++;
        token_kind kind = !is_in_word(byte) ? TOKEN_OTHER : isdigit(m->data[token.start]) ? TOKEN_NUMBER : TOKEN_NAME;
        if (kind == wanted && (kind != TOKEN_OTHER || strchr("+-*/<>=&|", byte)))
            break;
    }
    return token;
}

static span choose_line(mutation *m, const uint8_t *text, size_t size)
{
    size_t place = choose_below(m, size);
    const uint8_t *before = memrchr(text, '\n', place);
    const uint8_t *end = memchr(&text[place], '\n', size - place);
    size_t start = before ? before - text + 1 : 0;
    return (span){start, (end ? (size_t)(end - text) + 1 : size) - start};
}

static void replace_text(mutation *m, span old, const char *text)
{
    replace_span(m, old, text, strlen(text));
}

static void change_number(mutation *m)
{
    replace_text(m, choose_token(m, TOKEN_NUMBER), CHOOSE(m, numbers));
}

static void change_operator(mutation *m)
{
    replace_text(m, choose_token(m, TOKEN_OTHER), CHOOSE(m, operators));
}

static void add_suffix(mutation *m)
{
    span name = choose_token(m, TOKEN_NAME);
    replace_text(m, (span){name.start + name.size, 0}, CHOOSE(m, suffixes));
}

static void copy_name(mutation *m)
{
    span name = choose_token(m, TOKEN_NAME);
    replace_span(m, choose_token(m, choose_below(m, 2) ? TOKEN_NAME : TOKEN_NUMBER), &m->data[name.start], name.size);
}

static bool change_to_kindred_name(mutation *m, span name, const char *const *row)
{
    size_t count = 0;
    bool is_in_row = false;
    for (; row[count]; count++)
        is_in_row |= strlen(row[count]) == name.size && memcmp(row[count], &m->data[name.start], name.size) == 0;
    if (is_in_row)
        replace_text(m, name, row[choose_below(m, count)]);
    return is_in_row;
}

static void change_keyword(mutation *m)
{
    for (unsigned try = 0; try < SEARCH_TRIES; try++) {
        span name = choose_token(m, TOKEN_NAME);
        for (size_t row = 0; row < ARRAY_SIZE(kindred_names); row++) {
            if (change_to_kindred_name(m, name, kindred_names[row]))
                return;
        }
    }
}

static void insert_line_of(mutation *m, const uint8_t *text, size_t size)
{
    span line = choose_line(m, text, size);
    replace_span(m, (span){choose_line(m, m->data, m->size).start, 0}, &text[line.start], line.size);
}

static void copy_line(mutation *m)
{
    insert_line_of(m, m->data, m->size);
}

static void delete_line(mutation *m)
{
    replace_text(m, choose_line(m, m->data, m->size), "");
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed)
{
    static void (*const changes[])(mutation *) = {change_number,  change_number, change_operator,
                                                  add_suffix,     copy_name,     change_keyword,
                                                  change_keyword, copy_line,     delete_line};
    return mutate((mutation){data, size, capacity, seed}, changes, ARRAY_SIZE(changes));
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second, size_t second_size,
                                 uint8_t *result, size_t capacity, unsigned seed)
{
    if (!first_size || !second_size || first_size > capacity)
        return 0;
    mutation m = {memcpy(result, first, first_size), first_size, capacity, seed};
    insert_line_of(&m, second, second_size);
    return m.size;
}
