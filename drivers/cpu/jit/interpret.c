/* Each value has a cell of the workspace to itself, so the interpreter shares nothing with the register allocator. */
#include "drivers/cpu/jit/interpret.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "util/half.h"

typedef union cell {
    uint32_t u[LIR_LANES];
    int32_t i[LIR_LANES];
    float f[LIR_LANES];
    double doubles[LIR_LANES / 2];
    int64_t pairs[LIR_LANES / 2];
    uint16_t halves[2 * LIR_LANES];
    uint8_t bytes[LIR_VECTOR_SIZE];
    uint64_t scalar;
} cell;

struct interpreted_code {
    const lir_instr *instrs;
    const lir_ref *sources;
    /* These are set before the first instruction, since they need not lie on the path to their uses. */
    const lir_ref *constants;
    uint32_t constant_count;
    uint32_t instr_count;
    uint32_t most_parameters;
    uint32_t cells_offset;
};

typedef void routine_function(const void *data, void *values);

interpreted_code *interpreter_load(const lir_function *function)
{
    uint32_t count = function->instrs.count;
    /* An instruction may look at three sources without having them. */
    size_t source_count = function->sources.count + 3;
    interpreted_code *code =
        calloc(1, sizeof(*code) + count * sizeof(lir_instr) + (source_count + count) * sizeof(lir_ref));
    if (!code)
        return NULL;

    lir_instr *instrs = memcpy(code + 1, function->instrs.items, count * sizeof(lir_instr));
    lir_ref *sources = memcpy(instrs + count, function->sources.items, function->sources.count * sizeof(lir_ref));
    lir_ref *constants = sources + source_count;
    *code =
        (interpreted_code){instrs, sources, constants, .instr_count = count, .cells_offset = function->workspace_size};
    for (lir_ref ref = 0; ref < count; ref++) {
        if (instrs[ref].op == LIR_CONSTANT)
            constants[code->constant_count++] = ref;
        if (lir_is_label(&instrs[ref]))
            code->most_parameters = MAX(code->most_parameters, instrs[ref].result_count);
    }
    return code;
}

size_t interpreter_workspace_size(const interpreted_code *code)
{
    return code->cells_offset + ((size_t)code->instr_count + code->most_parameters) * sizeof(cell);
}

/* The floating-point mode flushes what the CPU computes, but a compiler may compare, choose or round by other means. */
static float flush(float value)
{
    uint32_t bits = float_to_bits(value);
    return bits_to_float(bits & float_to_bits(INFINITY) ? bits : bits & BIT(31));
}

static float round_as(lir_rounding rounding, float value)
{
    switch (rounding) {
    case LIR_ROUND_DOWN:
        return floorf(flush(value));
    case LIR_ROUND_UP:
        return ceilf(flush(value));
    case LIR_ROUND_TO_ZERO:
        return truncf(flush(value));
    default:
        return rintf(flush(value));
    }
}

static double flush_double(double value)
{
    return fabs(value) < DBL_MIN ? copysign(0, value) : value;
}

static double round_double_as(lir_rounding rounding, double value)
{
    static double (*const functions[])(double) = {
        [LIR_ROUND_EVEN] = rint, [LIR_ROUND_DOWN] = floor, [LIR_ROUND_UP] = ceil, [LIR_ROUND_TO_ZERO] = trunc};
    return functions[rounding](flush_double(value));
}

static int32_t to_integer(float value)
{
    return value >= -0x1p31f && value < 0x1p31f ? (int32_t)value : INT32_MIN;
}

static int32_t divide(int32_t dividend, int32_t divisor)
{
    return divisor == 0 || (dividend == INT32_MIN && divisor == -1) ? INT32_MIN : dividend / divisor;
}

static float fused(lir_negation negation, float left, float right, float addend)
{
    return fmaf(negation & LIR_NEGATE_PRODUCT ? -left : left, right, negation & LIR_NEGATE_ADDEND ? -addend : addend);
}

static uint32_t permute_bytes(uint32_t value, uint32_t pattern)
{
    uint32_t result = 0;
    for (unsigned shift = 0; shift < 32; shift += 8) {
        if (!(pattern >> shift & 0x80))
            result |= (value >> 8 * (pattern >> shift & 3) & 0xff) << shift;
    }
    return result;
}

/* A case that sets each element `n` of one view of the result. */
#define EACH(op, view, expression)                                                                                     \
    case op:                                                                                                           \
        for (unsigned n = 0; n < ARRAY_SIZE(result->view); n++)                                                        \
            result->view[n] = (expression);                                                                            \
        return true
#define EACH_TEST(op, expression) EACH(op, i, -(int32_t)(expression))

/* These return whether the opcode is of their kind. */
static inline bool compute_floats(const lir_instr *instr, cell *restrict result, const cell *a, const cell *b,
                                  const cell *c)
{
    switch (instr->op) {
        EACH(LIR_FADD, f, a->f[n] + b->f[n]);
        EACH(LIR_FSUB, f, a->f[n] - b->f[n]);
        EACH(LIR_FMUL, f, a->f[n] * b->f[n]);
        EACH(LIR_FDIV, f, a->f[n] / b->f[n]);
        EACH(LIR_FMIN, f, flush(a->f[n] < b->f[n] ? a->f[n] : b->f[n]));
        EACH(LIR_FMAX, f, flush(a->f[n] > b->f[n] ? a->f[n] : b->f[n]));
        EACH(LIR_FFMA, f, fused(instr->immediate, a->f[n], b->f[n], c->f[n]));
        EACH(LIR_FSQRT, f, sqrtf(a->f[n]));
        EACH(LIR_FROUND, f, round_as(instr->immediate, a->f[n]));
        EACH_TEST(LIR_FLT, a->f[n] < b->f[n]);
        EACH_TEST(LIR_FGE, a->f[n] >= b->f[n]);
        EACH_TEST(LIR_FEQ, a->f[n] == b->f[n]);
        EACH_TEST(LIR_FNE, a->f[n] != b->f[n]);
        EACH(LIR_F2I, i, to_integer(a->f[n]));
        EACH(LIR_F2I_ROUND, i, to_integer(rintf(a->f[n])));
        EACH(LIR_I2F, f, (float)a->i[n]);
        EACH(LIR_FLOAT_TO_HALF, u, float_to_half(a->f[n]));
        EACH(LIR_HALF_TO_FLOAT, f, half_to_float(a->u[n]));
    default:
        return false;
    }
}

static bool compute_doubles(const lir_instr *instr, cell *restrict result, const cell *a, const cell *b, const cell *c)
{
    unsigned which = (unsigned)instr->immediate;
    switch (instr->op) {
        EACH(LIR_INTERLEAVE, u, (n % 2 ? b : a)->u[n - n % QUAD_LANES + 2 * which + n / 2 % 2]);
        EACH(LIR_DEINTERLEAVE, u, (n / 2 % 2 ? b : a)->u[n - n % QUAD_LANES + 2 * (n % 2) + which]);
        EACH(LIR_DADD, doubles, a->doubles[n] + b->doubles[n]);
        EACH(LIR_DSUB, doubles, a->doubles[n] - b->doubles[n]);
        EACH(LIR_DMUL, doubles, a->doubles[n] * b->doubles[n]);
        EACH(LIR_DDIV, doubles, a->doubles[n] / b->doubles[n]);
        EACH(LIR_DMIN, doubles, flush_double(a->doubles[n] < b->doubles[n] ? a->doubles[n] : b->doubles[n]));
        EACH(LIR_DMAX, doubles, flush_double(a->doubles[n] > b->doubles[n] ? a->doubles[n] : b->doubles[n]));
        EACH(LIR_DFMA, doubles, fma(a->doubles[n], b->doubles[n], c->doubles[n]));
        EACH(LIR_DSQRT, doubles, sqrt(a->doubles[n]));
        EACH(LIR_DROUND, doubles, round_double_as(instr->immediate, a->doubles[n]));
        EACH(LIR_DLT, pairs, -(a->doubles[n] < b->doubles[n]));
        EACH(LIR_DGE, pairs, -(a->doubles[n] >= b->doubles[n]));
        EACH(LIR_DEQ, pairs, -(a->doubles[n] == b->doubles[n]));
        EACH(LIR_DNE, pairs, -(a->doubles[n] != b->doubles[n]));
        EACH(LIR_FLOAT_TO_DOUBLE, doubles, bits_to_float((uint32_t)a->pairs[n]));
        EACH(LIR_DOUBLE_TO_FLOAT, pairs, float_to_bits((float)a->doubles[n]));
    default:
        return false;
    }
}

static inline bool compute_integers(const lir_instr *instr, cell *restrict result, const cell *a, const cell *b,
                                    const cell *c)
{
    switch (instr->op) {
        EACH(LIR_IADD, u, a->u[n] + b->u[n]);
        EACH(LIR_ISUB, u, a->u[n] - b->u[n]);
        EACH(LIR_IMUL, u, a->u[n] * b->u[n]);
        EACH(LIR_IDIV, i, divide(a->i[n], b->i[n]));
        EACH(LIR_IABS, u, a->i[n] < 0 ? -a->u[n] : a->u[n]);
        EACH(LIR_IMIN, i, MIN(a->i[n], b->i[n]));
        EACH(LIR_IMAX, i, MAX(a->i[n], b->i[n]));
        EACH(LIR_UMIN, u, MIN(a->u[n], b->u[n]));
        EACH(LIR_UMAX, u, MAX(a->u[n], b->u[n]));
        EACH(LIR_SHL, u, a->u[n] << b->u[n]);
        EACH(LIR_SHR, u, a->u[n] >> b->u[n]);
        EACH(LIR_SAR, i, a->i[n] >> b->u[n]);
        EACH_TEST(LIR_IEQ, a->u[n] == b->u[n]);
        EACH_TEST(LIR_IGT, a->i[n] > b->i[n]);
        EACH(LIR_AND, u, a->u[n] & b->u[n]);
        EACH(LIR_AND_NOT, u, ~a->u[n] & b->u[n]);
        EACH(LIR_OR, u, a->u[n] | b->u[n]);
        EACH(LIR_XOR, u, a->u[n] ^ b->u[n]);
        EACH(LIR_SELECT, u, (a->u[n] & b->u[n]) | (~a->u[n] & c->u[n]));
        EACH(LIR_IADD_2X16, halves, a->halves[n] + b->halves[n]);
        EACH(LIR_ISUB_2X16, halves, a->halves[n] - b->halves[n]);
        EACH(LIR_IMUL_2X16, halves, (uint32_t)a->halves[n] * b->halves[n]);
        EACH(LIR_UMUL_HIGH_2X16, halves, (uint32_t)a->halves[n] * b->halves[n] >> 16);
        EACH(LIR_IMUL_ROUND_2X16, halves, ((int16_t)a->halves[n] * (int16_t)b->halves[n] + 0x4000) >> 15);
        EACH(LIR_UADD_SAT_4X8, bytes, MIN(a->bytes[n] + b->bytes[n], UINT8_MAX));
        EACH(LIR_USUB_SAT_4X8, bytes, MAX(a->bytes[n] - b->bytes[n], 0));
        EACH(LIR_PERMUTE_BYTES, u, permute_bytes(a->u[n], instr->immediate));
        EACH(LIR_BROADCAST, u, (uint32_t)a->scalar);
        EACH(LIR_BROADCAST_LANE, u, a->u[instr->immediate]);
        EACH(LIR_SHUFFLE, u, b->u[a->u[n] % LIR_LANES]);
        EACH(LIR_QUAD_SWIZZLE, u, a->u[n - n % QUAD_LANES + (instr->immediate >> n % QUAD_LANES * 2 & 3)]);
        EACH(LIR_LANE_INDEX, u, n);
        EACH_TEST(LIR_LANE_BIT, a->u[n] >> n & 1);
    default:
        return false;
    }
}

static uint64_t as_unsigned(const lir_instr *instr, const cell *value)
{
    return instr->size == 8 ? value->scalar : (uint32_t)value->scalar;
}

static int64_t as_signed(const lir_instr *instr, const cell *value)
{
    return instr->size == 8 ? (int64_t)value->scalar : (int32_t)value->scalar;
}

static bool compare(const lir_instr *instr, const cell *a, const cell *b)
{
    bool is_negated = instr->condition & 1;
    switch (instr->condition - is_negated) {
    case LIR_EQUAL:
        return (as_unsigned(instr, a) == as_unsigned(instr, b)) != is_negated;
    case LIR_LESS:
        return (as_signed(instr, a) < as_signed(instr, b)) != is_negated;
    default:
        return (as_unsigned(instr, a) < as_unsigned(instr, b)) != is_negated;
    }
}

static uint64_t sign_bits(const cell *vector)
{
    uint64_t bits = 0;
    for (unsigned lane = 0; lane < LIR_LANES; lane++)
        bits |= vector->u[lane] >> 31 << lane;
    return bits;
}

#define SCALAR(op, expression)                                                                                         \
    case op:                                                                                                           \
        result->scalar = (expression);                                                                                 \
        return true
#define SIZED(op, expression) SCALAR(op, (uint64_t)(expression)&low_bits(8 * instr->size))

static inline bool compute_scalar(const lir_instr *instr, cell *result, const cell *cells, const lir_ref *sources)
{
    const cell *a = &cells[sources[0]];
    const cell *b = &cells[sources[1]];
    unsigned count_mask = 8 * instr->size - 1;
    switch (instr->op) {
        SIZED(LIR_S_ADD, a->scalar + b->scalar);
        SCALAR(LIR_FRAME, a->scalar + b->scalar);
        SIZED(LIR_S_SUB, a->scalar - b->scalar);
        SIZED(LIR_S_MUL, a->scalar * b->scalar);
        SIZED(LIR_S_AND, a->scalar & b->scalar);
        SIZED(LIR_S_OR, a->scalar | b->scalar);
        SIZED(LIR_S_XOR, a->scalar ^ b->scalar);
        SIZED(LIR_S_SHL, a->scalar << (b->scalar & count_mask));
        SIZED(LIR_S_SHR, as_unsigned(instr, a) >> (b->scalar & count_mask));
        SIZED(LIR_S_SAR, as_signed(instr, a) >> (b->scalar & count_mask));
        SCALAR(LIR_S_SELECT, cells[sources[compare(instr, a, b) ? 2 : 3]].scalar);
        SCALAR(LIR_S_EXTEND, (int32_t)a->scalar);
        SCALAR(LIR_S_PAIR, b->scalar << 32 | (uint32_t)a->scalar);
        SCALAR(LIR_EXTRACT, a->u[instr->immediate]);
        SCALAR(LIR_SIGN_BITS, sign_bits(a));
    default:
        return false;
    }
}

/* Each size is spelt out, so that the copy is one instruction. Memory is little-endian. */
static inline uint64_t load(const char *from, unsigned size)
{
    uint64_t value = 0;
    if (size == 4)
        memcpy(&value, from, 4);
    else if (size == 8)
        memcpy(&value, from, 8);
    else if (size == 2)
        memcpy(&value, from, 2);
    else
        memcpy(&value, from, 1);
    return value;
}

static inline void store(char *to, uint64_t value, unsigned size)
{
    if (size == 4)
        memcpy(to, &value, 4);
    else
        memcpy(to, &value, size);
}

/* The cell of LIR_NONE holds zero. */
static char *address(const lir_instr *instr, const cell *base, uint64_t index)
{
    return (char *)(uintptr_t)(base->scalar + index + (uint64_t)instr->immediate);
}

static char *lane_address(const lir_instr *instr, const cell *cells, const lir_ref *sources, size_t lane)
{
    const cell *base = &cells[sources[0]];
    if (instr->op == LIR_LOAD_FRAME)
        return address(instr, base, 0) + lane * instr->size;
    if (instr->op == LIR_GATHER || instr->op == LIR_SCATTER)
        return address(instr, base, (uint64_t)cells[sources[1]].i[lane]);
    if (instr->op == LIR_LOAD_QUADS || instr->op == LIR_STORE_QUADS)
        return address(instr, base, cells[sources[1 + lane / QUAD_LANES]].scalar) + lane % QUAD_LANES * instr->size;
    return address(instr, base, cells[sources[1]].scalar) + (instr->op == LIR_LOAD_BROADCAST ? 0 : lane * instr->size);
}

static void scatter(const lir_instr *instr, const cell *cells, const lir_ref *sources)
{
    const size_t first_value = 3;
    for (unsigned turn = 0; turn < LIR_LANES; turn++) {
        unsigned lane = lir_scatter_lane(turn);
        if (sources[2] != LIR_NONE && !cells[sources[2]].u[lane])
            continue;
        char *to = lane_address(instr, cells, sources, lane);
        for (size_t i = first_value; i < instr->source_count; i++)
            store(to + (i - first_value) * instr->size, cells[sources[i]].u[lane], instr->size);
    }
}

static void access_memory(const lir_instr *instr, cell *results, const cell *cells, const lir_ref *sources)
{
    if (instr->op == LIR_S_LOAD) {
        results->scalar = load(lane_address(instr, cells, sources, 0), instr->size);
    } else if (instr->op == LIR_S_STORE) {
        store(lane_address(instr, cells, sources, 0), cells[sources[2]].scalar, instr->size);
    } else if (instr->op == LIR_SCATTER) {
        scatter(instr, cells, sources);
    } else if (instr->op == LIR_STORE_LANES || instr->op == LIR_STORE_QUADS) {
        const cell *value = &cells[sources[instr->source_count - 1]];
        for (unsigned lane = 0; lane < LIR_LANES; lane++)
            store(lane_address(instr, cells, sources, lane), value->u[lane], instr->size);
    } else {
        for (unsigned lane = 0; lane < LIR_LANES; lane++) {
            const char *from = lane_address(instr, cells, sources, lane);
            for (size_t i = 0; i < instr->result_count; i++)
                results[i].u[lane] = load(from + i * instr->size, instr->size);
        }
    }
}

/* Arguments pass through the cells after the last value, because one may be another's parameter. */
static lir_ref follow_edge(const interpreted_code *code, const lir_instr *edge, cell *cells)
{
    lir_ref label = (lir_ref)edge->immediate;
    unsigned count = code->instrs[label].result_count;
    const lir_ref *arguments = code->sources + edge->first_source + lir_first_argument(edge);
    for (unsigned i = 0; i < count; i++)
        cells[code->instr_count + i] = cells[arguments[i]];
    for (unsigned i = 0; i < count; i++)
        cells[label + i] = cells[code->instr_count + i];
    return label;
}

static void set_constants(const interpreted_code *code, cell *cells)
{
    cells[LIR_NONE] = (cell){0};
    for (uint32_t i = 0; i < code->constant_count; i++) {
        const lir_instr *constant = &code->instrs[code->constants[i]];
        cell *value = &cells[code->constants[i]];
        for (unsigned lane = 0; lane < LIR_LANES; lane++)
            value->i[lane] = constant->immediate;
        if (!constant->is_vector)
            value->scalar = (uint64_t)constant->immediate;
    }
}

static inline void compute(const lir_instr *instr, cell *result, const cell *cells, const lir_ref *sources)
{
    const cell *a = &cells[sources[0]];
    const cell *b = &cells[sources[1]];
    const cell *c = &cells[sources[2]];
    if (!compute_floats(instr, result, a, b, c) && !compute_integers(instr, result, a, b, c) &&
        !compute_scalar(instr, result, cells, sources) && !compute_doubles(instr, result, a, b, c))
        access_memory(instr, result, cells, sources);
}

void interpreter_run(const interpreted_code *code, jit_workspace *workspace, const void *first, const void *second,
                     const void *third)
{
    const void *const arguments[LIR_ARGUMENT_COUNT] = {first, second, third, workspace};
    cell *cells = (cell *)((char *)workspace + code->cells_offset);
    set_constants(code, cells);
    lir_ref start = workspace->resume_point + 1;
    workspace->resume_point = 0;
    for (lir_ref position = start;; position++) {
        const lir_instr *instr = &code->instrs[position];
        const lir_ref *sources = code->sources + instr->first_source;
        switch (instr->op) {
        case LIR_NOP:
        case LIR_RESULT:
        case LIR_CONSTANT:
            break;
        case LIR_ARGUMENT:
            cells[position].scalar = (uintptr_t)arguments[instr->immediate];
            break;
        case LIR_JUMP:
            if ((lir_ref)instr->immediate < position && atomic_load_explicit(&workspace->cancel, memory_order_relaxed))
                return;
            position = follow_edge(code, instr, cells);
            break;
        case LIR_BRANCH:
            if (compare(instr, &cells[sources[0]], &cells[sources[1]]))
                position = follow_edge(code, instr, cells);
            break;
        case LIR_RETURN:
            return;
        case LIR_SUSPEND:
            workspace->resume_point = position;
            return;
        case LIR_CALL: {
            routine_function *routine = (routine_function *)(uintptr_t)cells[sources[0]].scalar;
            routine((const void *)(uintptr_t)cells[sources[1]].scalar, (char *)workspace + instr->immediate);
            break;
        }
        default:
            compute(instr, &cells[position], cells, sources);
        }
    }
}
