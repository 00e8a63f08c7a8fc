/* Each operation on 16-bit and 8-bit types, against C on random operands. */
#include <math.h>

#include "harness.h"
#include "util/half.h"

#define CASES 256
#define GROUP_SIZE 64
#define MAX_OPERATIONS 96

/* The largest error, in units of a half's last place at the result's size, or at 1 if the result is smaller. */
#define EXACT 0
#define CLOSE 2
/* For formulas of several steps, whose terms are larger than their result. */
#define LOOSE 48

static double sign(double x)
{
    return (x > 0) - (x < 0);
}

static double clamp(double x, double low, double high)
{
    return fmin(fmax(x, low), high);
}

static double smooth_step(double t)
{
    return clamp(t, 0, 1) * clamp(t, 0, 1) * (3 - 2 * clamp(t, 0, 1));
}

/* clang-format off */
/* x, y and z lie in [-4, 4], p in [1, 4] and u in (-1, 1). v is (x, y, z), and m has the columns (x, y) and (z, p). */
#define HALF_OPERATIONS(ROW)                                                                                           \
    ROW("x + y", x + y, EXACT)                                                                                         \
    ROW("x - y", x - y, EXACT)                                                                                         \
    ROW("x * y", x * y, EXACT)                                                                                         \
    ROW("x / p", x / p, CLOSE)                                                                                         \
    ROW("-x", -x, EXACT)                                                                                               \
    ROW("x < y", x < y, EXACT)                                                                                         \
    ROW("x >= y", x >= y, EXACT)                                                                                       \
    ROW("floor(x) == floor(y)", floor(x) == floor(y), EXACT)                                                           \
    ROW("lessThanEqual(v, v.yzx).z", z <= x, EXACT)                                                                    \
    ROW("x < y ? z : p", x < y ? z : p, EXACT)                                                                         \
    ROW("abs(x)", fabs(x), EXACT)                                                                                      \
    ROW("sign(x)", sign(x), EXACT)                                                                                     \
    ROW("floor(x)", floor(x), EXACT)                                                                                   \
    ROW("ceil(x)", ceil(x), EXACT)                                                                                     \
    ROW("trunc(x)", trunc(x), EXACT)                                                                                   \
    ROW("roundEven(x)", nearbyint(x), EXACT)                                                                           \
    ROW("fract(p)", p - floor(p), EXACT)                                                                               \
    ROW("modf(x, whole)", x - trunc(x), EXACT)                                                                         \
    ROW("mod(x, 2.0hf)", x - 2 * floor(x / 2), CLOSE)                                                                  \
    ROW("min(x, y)", fmin(x, y), EXACT)                                                                                \
    ROW("max(x, y)", fmax(x, y), EXACT)                                                                                \
    ROW("clamp(x, -p, p)", clamp(x, -p, p), EXACT)                                                                     \
    ROW("mix(x, y, u)", x + (y - x) * u, LOOSE)                                                                        \
    ROW("mix(x, y, z > 0.0hf)", z > 0 ? y : x, EXACT)                                                                  \
    ROW("step(x, y)", y >= x, EXACT)                                                                                   \
    ROW("smoothstep(0.0hf, p, x)", smooth_step(x / p), LOOSE)                                                          \
    ROW("fma(x, y, z)", x * y + z, LOOSE)                                                                              \
    ROW("isinf(p * 60000.0hf * 2.0hf)", 1, EXACT)                                                                      \
    ROW("isnan(uint16BitsToFloat16(float16BitsToUint16(x) | 0x7e00us))", 1, EXACT)                                     \
    ROW("frexp(p, exponent)", frexp(p, &(int){0}), EXACT)                                                              \
    ROW("ldexp(x, 3)", x * 8, EXACT)                                                                                   \
    ROW("radians(x)", x * M_PI / 180, CLOSE)                                                                           \
    ROW("degrees(x)", x * 180 / M_PI, CLOSE)                                                                           \
    ROW("sin(x)", sin(x), CLOSE)                                                                                       \
    ROW("cos(x)", cos(x), CLOSE)                                                                                       \
    ROW("tan(u)", tan(u), CLOSE)                                                                                       \
    ROW("asin(u)", asin(u), CLOSE)                                                                                     \
    ROW("acos(u)", acos(u), CLOSE)                                                                                     \
    ROW("atan(x)", atan(x), CLOSE)                                                                                     \
    ROW("atan(x, p)", atan2(x, p), CLOSE)                                                                              \
    ROW("sinh(x)", sinh(x), LOOSE)                                                                                     \
    ROW("cosh(x)", cosh(x), LOOSE)                                                                                     \
    ROW("tanh(x)", tanh(x), LOOSE)                                                                                     \
    ROW("asinh(x)", asinh(x), LOOSE)                                                                                   \
    ROW("acosh(p)", acosh(p), LOOSE)                                                                                   \
    ROW("atanh(u)", atanh(u), LOOSE)                                                                                   \
    ROW("pow(p, u)", pow(p, u), CLOSE)                                                                                 \
    ROW("exp(u)", exp(u), CLOSE)                                                                                       \
    ROW("exp2(x)", exp2(x), CLOSE)                                                                                     \
    ROW("log(p)", log(p), CLOSE)                                                                                       \
    ROW("log2(p)", log2(p), CLOSE)                                                                                     \
    ROW("sqrt(p)", sqrt(p), CLOSE)                                                                                     \
    ROW("inversesqrt(p)", 1 / sqrt(p), CLOSE)                                                                          \
    ROW("length(v)", sqrt(x * x + y * y + z * z), CLOSE)                                                               \
    ROW("distance(v.xy, v.yz)", hypot(x - y, y - z), LOOSE)                                                            \
    ROW("dot(v, v.yzx)", x * y + y * z + z * x, LOOSE)                                                                 \
    ROW("cross(v, f16vec3(p, u, p)).z", x * u - y * p, LOOSE)                                                          \
    ROW("normalize(f16vec2(x, p)).x", x / hypot(x, p), CLOSE)                                                          \
    ROW("faceforward(x, p, y)", y < 0 ? x : -x, EXACT)                                                                 \
    ROW("reflect(v.xy, f16vec2(0.0hf, 1.0hf)).y", -y, EXACT)                                                           \
    ROW("refract(f16vec2(u, -1.0hf), f16vec2(0.0hf, 1.0hf), 0.5hf).x", u / 2, CLOSE)                                   \
    ROW("(m * v.xy).y", y * x + p * y, LOOSE)                                                                          \
    ROW("(v.xy * m).y", x * z + y * p, LOOSE)                                                                          \
    ROW("(m * m)[1][0]", x * z + z * p, LOOSE)                                                                         \
    ROW("matrixCompMult(m, m)[1][1]", p * p, EXACT)                                                                    \
    ROW("outerProduct(v, v.zy)[0][1]", y * z, EXACT)                                                                   \
    ROW("transpose(m)[0][1]", z, EXACT)                                                                                \
    ROW("determinant(m)", x * p - z * y, LOOSE)                                                                        \
    ROW("inverse(f16mat2(p, 0.0hf, u, 2.0hf))[1][0]", -u / (2 * p), CLOSE)                                             \
    ROW("unpackFloat2x16(packFloat2x16(v.xy) >> 16).x", y, EXACT)                                                      \
    ROW("int16BitsToFloat16(float16BitsToInt16(x) & 0x7fffs)", fabs(x), EXACT)                                         \
    ROW("float16_t(float(x) * 1000.5)", x * 1000.5, EXACT)                                                             \
    ROW("float16_t(double(x) * 3.0)", x * 3, EXACT)                                                                    \
    ROW("int16_t(x * 64.0hf)", trunc(x * 64), EXACT)                                                                   \
    ROW("uint8_t(p * 32.0hf)", trunc(p * 32), EXACT)                                                                   \
    ROW("float16_t(int64_t(x) * 1001)", trunc(x) * 1001, EXACT)                                                        \
    ROW("float16_t(bool(trunc(x)))", trunc(x) != 0, EXACT)

/* x, y and z are any values, d is a divisor in [1, 63], n is not negative, and s is a shift. */
#define INTEGER_OPERATIONS(ROW)                                                                                        \
    ROW("x + y", x + y)                                                                                                \
    ROW("x - y", x - y)                                                                                                \
    ROW("x * y", x * y)                                                                                                \
    ROW("x / d", x / d)                                                                                                \
    ROW("n % d", n % d)                                                                                                \
    ROW("-x", -x)                                                                                                      \
    ROW("~x", ~x)                                                                                                      \
    ROW("x & y", x & y)                                                                                                \
    ROW("x | y", x | y)                                                                                                \
    ROW("x ^ y", x ^ y)                                                                                                \
    ROW("x << s", x * (1 << s))                                                                                        \
    ROW("x >> s", x >> s)                                                                                              \
    ROW("x >> int(s)", x >> s)                                                                                         \
    ROW("(x + y) / d", wrap(type, x + y) / d)                                                                          \
    ROW("x < y", x < y)                                                                                                \
    ROW("x >= y", x >= y)                                                                                              \
    ROW("x * y > z", wrap(type, x * y) > z)                                                                            \
    ROW("(x & d) == (y & d)", (x & d) == (y & d))                                                                      \
    ROW("greaterThan(v, v.yx).x", x > y)                                                                               \
    ROW("(v * v.yx + z).y", y * x + z)                                                                                 \
    ROW("++counter", x + 1)                                                                                            \
    ROW("min(x, y)", MIN(x, y))                                                                                        \
    ROW("max(x, y)", MAX(x, y))                                                                                        \
    ROW("clamp(x, s, s + d)", CLAMP(x, s, s + d))                                                                      \
    ROW("mix(x, y, z > d)", z > d ? y : x)                                                                             \
    ROW("SIGNED_ONLY(abs, x)", x < 0 ? -x : x)                                                                         \
    ROW("SIGNED_ONLY(sign, x)", type->is_signed ? (x > 0) - (x < 0) : x)                                               \
    ROW("T(float(x))", x)                                                                                              \
    ROW("T(double(x) / 2.0)", x / 2)                                                                                   \
    ROW("T(int64_t(x) >> 4)", x >> 4)                                                                                  \
    ROW("T(int8_t(x))", (int8_t)x)                                                                                     \
    ROW("T(uint16_t(x))", (uint16_t)x)                                                                                 \
    ROW("T(bool(x & d))", (x & d) != 0)                                                                                \
    ROW("REPACK(v)", y)

/* clang-format on */

#define EXPRESSION(glsl, ...) glsl,

/* `declarations` may read `operand(i)`, and each expression is converted to `result`. */
static const char *make_shader(const char *declarations, const char *result, const char *const *expressions,
                               size_t count)
{
    const char *body = "";
    for (size_t i = 0; i < count; i++)
        body = compute_text("%sresults[id * %d + %zu] = %s(%s);\n", body, MAX_OPERATIONS, i, result, expressions[i]);
    return compute_text("#version 450\n#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
                        "layout(local_size_x = %d) in;\n"
                        "layout(std430, binding = 0) buffer In { uint operands[]; };\n"
                        "layout(std430, binding = 1) buffer Out { %s results[]; };\n"
                        "#define operand(i) operands[id * 5 + i]\n"
                        "void main() { uint id = gl_GlobalInvocationID.x;\n%s\n%s}\n",
                        GROUP_SIZE, result, declarations, body);
}

static uint32_t random_half(uint64_t *seed, float low, float high)
{
    return float_to_half(low + (high - low) * (float)(compute_random(seed) % 65536) / 65536);
}

static void check_half(front_end from, const char *expression, const uint32_t *operands, double actual, double exact,
                       int tolerance)
{
    double expected = half_to_float(float_to_half((float)exact));
    if (!(fabs(actual - expected) <= tolerance * fmax(fabs(expected), 1) / 1024))
        fail_msg("%s: %s of %04x %04x %04x %04x %04x is %g, not %g", front_end_name(from), expression, operands[0],
                 operands[1], operands[2], operands[3], operands[4], actual, expected);
}

static void check_half_results(front_end from, const uint32_t *operands, const float *results)
{
    double x = half_to_float(operands[0]), y = half_to_float(operands[1]), z = half_to_float(operands[2]);
    double p = half_to_float(operands[3]), u = half_to_float(operands[4]);
#define CHECK(glsl, c, tolerance) check_half(from, glsl, operands, *results++, c, tolerance);
    HALF_OPERATIONS(CHECK)
#undef CHECK
}

static void half_operations_match_c(void **state UNUSED)
{
    static const char *const expressions[] = {HALF_OPERATIONS(EXPRESSION)};
    static uint32_t operands[CASES][5];
    static float results[CASES][MAX_OPERATIONS];
    uint64_t seed = 1;
    for (unsigned i = 0; i < CASES; i++) {
        for (unsigned j = 0; j < 3; j++)
            operands[i][j] = random_half(&seed, -4, 4);
        operands[i][3] = random_half(&seed, 1, 4);
        operands[i][4] = random_half(&seed, -0.95f, 0.95f);
    }

    const char *source = make_shader("#define HALF(i) uint16BitsToFloat16(uint16_t(operand(i)))\n"
                                     "float16_t x = HALF(0), y = HALF(1), z = HALF(2), p = HALF(3), u = HALF(4), whole;"
                                     "f16vec3 v = f16vec3(x, y, z); f16mat2 m = f16mat2(x, y, z, p); int exponent;",
                                     "float", expressions, ARRAY_SIZE(expressions));
    for (front_end from = 0; from < FRONT_END_COUNT; from++) {
        memset(results, 0, sizeof(results));
        compute_program(from, source);
        compute_run(CASES / GROUP_SIZE, operands, sizeof(operands), results, sizeof(results));
        for (unsigned i = 0; i < CASES; i++)
            check_half_results(from, operands[i], results[i]);
    }
}

typedef struct integer_type {
    const char *scalar;
    const char *vector;
    unsigned bits;
    bool is_signed;
} integer_type;

static int64_t wrap(const integer_type *type, int64_t value)
{
    int64_t range = (int64_t)1 << type->bits;
    value &= range - 1;
    return type->is_signed && value >= range / 2 ? value - range : value;
}

static void check_integer(front_end from, const integer_type *type, const char *expression, const uint32_t *operands,
                          int32_t actual, int64_t exact)
{
    if (actual != wrap(type, exact))
        fail_msg("%s: %s of the %s values %x %x %x is %d, not %d", front_end_name(from), expression, type->scalar,
                 operands[0], operands[1], operands[2], actual, (int)wrap(type, exact));
}

static void check_integer_results(front_end from, const integer_type *type, const uint32_t *operands,
                                  const int32_t *results)
{
    int64_t x = wrap(type, operands[0]), y = wrap(type, operands[1]), z = wrap(type, operands[2]);
    int64_t d = operands[3], s = operands[4], n = x & low_bits(type->bits - 1);
#define CHECK(glsl, c) check_integer(from, type, glsl, operands, *results++, c);
    INTEGER_OPERATIONS(CHECK)
#undef CHECK
}

static void check_integer_type(const integer_type *type)
{
    static const char *const expressions[] = {INTEGER_OPERATIONS(EXPRESSION)};
    static uint32_t operands[CASES][5];
    static int32_t results[CASES][MAX_OPERATIONS];
    uint64_t seed = 2;
    for (unsigned i = 0; i < CASES; i++) {
        for (unsigned j = 0; j < 3; j++)
            operands[i][j] = compute_random(&seed);
        operands[i][3] = 1 + compute_random(&seed) % 63;
        operands[i][4] = compute_random(&seed) % type->bits;
    }

    const char *declarations = compute_text(
        "#define T %s\n#define SIGNED_ONLY(function, value) %s(value)\n#define REPACK(v) unpack%u(pack%u(v)).y\n"
        "T x = T(operand(0)), y = T(operand(1)), z = T(operand(2)), d = T(operand(3)), s = T(operand(4));"
        "T n = x & T(%u), counter = x; %s v = %s(x, y);",
        type->scalar, type->is_signed ? "function" : "", type->bits, 2 * type->bits, (unsigned)low_bits(type->bits - 1),
        type->vector, type->vector);
    const char *source = make_shader(declarations, "int", expressions, ARRAY_SIZE(expressions));
    for (front_end from = 0; from < FRONT_END_COUNT; from++) {
        memset(results, 0, sizeof(results));
        compute_program(from, source);
        compute_run(CASES / GROUP_SIZE, operands, sizeof(operands), results, sizeof(results));
        for (unsigned i = 0; i < CASES; i++)
            check_integer_results(from, type, operands[i], results[i]);
    }
}

static void integer_operations_match_c(void **state UNUSED)
{
    static const integer_type types[] = {
        {"int16_t", "i16vec2", 16, true},
        {"uint16_t", "u16vec2", 16, false},
        {"int8_t", "i8vec2", 8, true},
        {"uint8_t", "u8vec2", 8, false},
    };
    for (size_t i = 0; i < ARRAY_SIZE(types); i++)
        check_integer_type(&types[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        compute_test(half_operations_match_c),
        compute_test(integer_operations_match_c),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
