/* The values of literals (GLSL 4.60, 4.1.3 and 4.1.4). */
#include <stdio.h>
#include <stdlib.h>

#include "compiler/glsl/compiler.h"
#include "util/float_text.h"

/* Any exponent beyond this gives infinity or zero, whatever the digits of a shader of legal size. */
#define MAX_EXPONENT 1000000000

static unsigned digit_value(char character)
{
    if (character >= '0' && character <= '9')
        return (unsigned)(character - '0');
    char lower = (char)(character | 0x20);
    return lower >= 'a' && lower <= 'f' ? (unsigned)(lower - 'a' + 10) : UINT8_MAX;
}

static noreturn void fail_malformed(glsl_compiler *c, const glsl_token *token)
{
    glsl_error(c, token->position, "`%.*s' is not a valid number", GLSL_SPELLING(token));
}

static bool is_hexadecimal(const glsl_token *token)
{
    return token->length > 2 && token->text[0] == '0' && (token->text[1] | 0x20) == 'x';
}

/* The length of the suffix, if the token ends in it, in lower or in upper case; and otherwise 0. */
static size_t suffix_length(const glsl_token *token, const char *lower, const char *upper)
{
    size_t length = strlen(lower);
    if (token->length <= length)
        return 0;
    const char *ending = token->text + token->length - length;
    return memcmp(ending, lower, length) == 0 || memcmp(ending, upper, length) == 0 ? length : 0;
}

typedef struct integer_suffix {
    const char *lower;
    const char *upper;
    type_base base;
    glsl_feature feature;
} integer_suffix;

/* NULL if the token has none. */
static const integer_suffix *find_integer_suffix(const glsl_token *token)
{
    static const integer_suffix suffixes[] = {
        {"u", "U", TYPE_UINT, FEATURE_UNSIGNED},  {"ul", "UL", TYPE_UINT64, FEATURE_INT64},
        {"us", "US", TYPE_UINT16, FEATURE_INT16}, {"l", "L", TYPE_INT64, FEATURE_INT64},
        {"s", "S", TYPE_INT16, FEATURE_INT16},
    };
    if (digit_value(token->text[token->length - 1]) != UINT8_MAX)
        return NULL;
    for (const integer_suffix *suffix = suffixes; suffix < suffixes + ARRAY_SIZE(suffixes); suffix++) {
        if (suffix_length(token, suffix->lower, suffix->upper))
            return suffix;
    }
    return NULL;
}

uint64_t glsl_integer_value(glsl_compiler *c, const glsl_token *token)
{
    unsigned radix = is_hexadecimal(token) ? 16 : token->text[0] == '0' ? 8 : 10;
    const char *next = token->text + (radix == 16 ? 2 : 0);
    const integer_suffix *suffix = find_integer_suffix(token);
    const char *end = token->text + token->length - (suffix ? strlen(suffix->lower) : 0);
    if (next == end)
        fail_malformed(c, token);

    uint64_t value = 0;
    for (; next < end; next++) {
        if (digit_value(*next) >= radix)
            fail_malformed(c, token);
        if (__builtin_mul_overflow(value, radix, &value) || __builtin_add_overflow(value, digit_value(*next), &value))
            glsl_error(c, token->position, "the integer %.*s is too large", GLSL_SPELLING(token));
    }
    return value;
}

static glsl_number integer_literal(glsl_compiler *c, const glsl_token *token)
{
    uint64_t value = glsl_integer_value(c, token);
    const integer_suffix *suffix = find_integer_suffix(token);
    if (suffix)
        glsl_require(c, token->position, suffix->feature);
    type_base base = suffix ? suffix->base : TYPE_INT;
    unsigned bits = type_bases[base].bits;
    uint64_t highest = UINT64_MAX >> (64 - bits);
    if (value > highest) {
        if (glsl_version_reaches(c, 130, 300))
            glsl_error(c, token->position, "the integer %.*s does not fit in %u bits", GLSL_SPELLING(token), bits);
        glsl_warn(c, token->position, "the integer %.*s does not fit in %u bits", GLSL_SPELLING(token), bits);
    }
    return (glsl_number){base, value & highest};
}

static int64_t read_exponent(glsl_compiler *c, const glsl_token *token, const char *next, const char *end)
{
    if (next == end)
        return 0;
    if ((*next++ | 0x20) != 'e' || next == end)
        fail_malformed(c, token);
    bool is_negative = *next == '-';
    next += *next == '-' || *next == '+';

    int64_t exponent = 0;
    for (; next < end; next++) {
        if (digit_value(*next) >= 10)
            fail_malformed(c, token);
        exponent = MIN(exponent * 10 + digit_value(*next), MAX_EXPONENT);
    }
    return is_negative ? -exponent : exponent;
}

/* Without a decimal point, the text reads the same in every locale. */
static const char *without_point(glsl_compiler *c, const char *digits, const char *end, int64_t exponent)
{
    enum {
        EXPONENT_ROOM = 24
    };
    char *text = arena_alloc(c->pool, (size_t)(end - digits) + EXPONENT_ROOM);
    char *write = text;
    for (; digits < end; digits++) {
        if (*digits != '.')
            *write++ = *digits;
    }
    snprintf(write, EXPONENT_ROOM, "e%lld", (long long)exponent);
    return text;
}

static glsl_number float_literal(glsl_compiler *c, const glsl_token *token)
{
    static const float powers_of_ten[] = {1e0f, 1e1f, 1e2f, 1e3f, 1e4f, 1e5f, 1e6f, 1e7f, 1e8f, 1e9f, 1e10f};
    const uint32_t exact_limit = BIT(24);

    bool is_double = suffix_length(token, "lf", "LF");
    bool is_half = suffix_length(token, "hf", "HF");
    bool has_suffix = suffix_length(token, "f", "F");
    const char *end = token->text + token->length - has_suffix - is_double - is_half;
    const char *next = token->text;
    const char *point = NULL;
    uint32_t significand = 0;
    for (; next < end && (digit_value(*next) < 10 || *next == '.'); next++) {
        if (*next == '.')
            point = next;
        else
            significand = MIN(significand * 10 + digit_value(*next), exact_limit);
    }
    int64_t exponent = read_exponent(c, token, next, end) - (point ? next - point - 1 : 0);
    if (is_half) {
        glsl_require(c, token->position, FEATURE_FLOAT16);
        return (glsl_number){
            TYPE_FLOAT16, nir_float_to_bits(double_from_text(without_point(c, token->text, next, exponent), NULL), 16)};
    }
    if (is_double) {
        glsl_require(c, token->position, FEATURE_DOUBLES);
        double value = double_from_text(without_point(c, token->text, next, exponent), NULL);
        glsl_number number = {.base = TYPE_DOUBLE};
        memcpy(&number.bits, &value, sizeof(value));
        return number;
    }
    if (has_suffix)
        glsl_require(c, token->position, FEATURE_FLOAT_SUFFIX);

    /* One division of two exact floats is correctly rounded. */
    bool is_simple = significand < exact_limit && exponent <= 0 && -exponent < (int64_t)ARRAY_SIZE(powers_of_ten);
    float value = is_simple ? (float)significand / powers_of_ten[-exponent]
                            : float_from_text(without_point(c, token->text, next, exponent), NULL);
    return (glsl_number){TYPE_FLOAT, float_to_bits(value)};
}

glsl_number glsl_number_value(glsl_compiler *c, const glsl_token *token)
{
    for (uint32_t i = 0; i < token->length && !is_hexadecimal(token); i++) {
        if (token->text[i] == '.' || (token->text[i] | 0x20) == 'e')
            return float_literal(c, token);
    }
    return integer_literal(c, token);
}
