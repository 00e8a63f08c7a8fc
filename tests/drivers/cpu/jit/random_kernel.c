#include "tests/drivers/cpu/jit/random_kernel.h"

#include "util/array.h"

#define DEEPEST_NESTING 4
#define MOST_CARRIED 24
#define SCRATCH_WORDS 6
#define INPUT_BYTES (RANDOM_INPUT_WORDS * sizeof(uint32_t))
#define RECORD_BYTES (RANDOM_RECORD_WORDS * sizeof(uint32_t))

typedef struct known_value {
    nir_value *value;
    /* As far as the generator can tell. Choosing among these keeps scalar code and real branches common. */
    bool is_uniform;
} known_value;

typedef struct random_loop {
    nir_value *next_round;
    unsigned parameter_count;
    unsigned result_count;
    /* A bit for each that has 64 bits. */
    uint32_t wide_parameters;
    uint32_t wide_results;
    bool is_uniform;
} random_loop;

typedef struct generator {
    nir_builder *b;
    uint64_t state;
    /* The 32-bit values that are visible. */
    ARRAY_OF(known_value) values;
    const random_loop *loop;
    unsigned depth;
    /* How far back operands are taken from, which sets the register pressure. */
    unsigned reach;
    bool has_wide_values;
    /* Whether to leave out stores, scratch, barriers, and loads of memory that changes. */
    bool only_reads;
} generator;

static uint32_t below(generator *g, uint64_t limit)
{
    g->state = g->state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (g->state >> 32) * limit >> 32;
}

static bool one_in(generator *g, unsigned count)
{
    return below(g, count) == 0;
}

static uint32_t random_bits(generator *g)
{
    static const uint32_t special[] = {
        0,          1,          0xffffffff, 0x80000000, 0x7fffffff, 0x7f800000, 0xff800000, 0x7fc00000, 0x3f800000,
        0xbf000000, 0x4f000000, 0x4f800000, 0xcf000000, 0x00400000, 0x80000001, 0x477fe000, 0x47000000, 0x00008000,
    };
    switch (below(g, 5)) {
    case 0:
        return special[below(g, ARRAY_SIZE(special))];
    case 1:
        return below(g, 40) - 8;
    case 2:
        return float_to_bits((float)below(g, 4000) / 8 - 200);
    default:
        return below(g, BIT64(32));
    }
}

void fill_random_input(uint32_t seed, uint32_t input[RANDOM_INPUT_WORDS])
{
    generator g = {.state = ~(uint64_t)seed};
    for (unsigned i = 0; i < RANDOM_INPUT_WORDS; i++)
        input[i] = random_bits(&g);
}

static void remember(generator *g, nir_value *value, bool is_uniform)
{
    if (value->bits == 64) {
        remember(g, nir_unpack_64_low(g->b, value), is_uniform);
        value = nir_unpack_64_high(g->b, value);
    }
    array_push(g->b->shader->pool, &g->values, (known_value){value, is_uniform});
}

static nir_value *pick(generator *g, bool is_uniform)
{
    for (unsigned attempt = 0; attempt < 8 && !one_in(g, 12); attempt++) {
        known_value known = g->values.items[g->values.count - 1 - below(g, MIN(g->reach, g->values.count))];
        if (known.is_uniform || !is_uniform)
            return known.value;
    }
    return nir_imm(g->b, random_bits(g), 32);
}

static void pick_several(generator *g, nir_value **values, unsigned count, bool is_uniform)
{
    for (unsigned i = 0; i < count; i++)
        values[i] = pick(g, is_uniform || one_in(g, 4));
}

/* Picks what a jump or a loop passes on. */
static void pick_carried(generator *g, nir_value **values, unsigned count, uint32_t wide_mask, bool is_uniform)
{
    pick_several(g, values, count, is_uniform);
    bits_foreach (i, wide_mask & low_bits(count))
        values[i] = nir_pack_64(g->b, values[i], pick(g, is_uniform));
}

static uint32_t pick_wide_mask(generator *g)
{
    return g->has_wide_values ? below(g, BIT64(32)) : 0;
}

/* A double is often the result of other arithmetic, as it must be for shuffles to cancel. */
static nir_value *pick_wide(generator *g, bool is_double, bool is_uniform)
{
    static const nir_op arithmetic[] = {NIR_OP_FADD, NIR_OP_FMUL, NIR_OP_FDIV};
    if (is_double && one_in(g, 3)) {
        nir_value *sources[2];
        sources[0] = pick_wide(g, true, is_uniform);
        sources[1] = pick_wide(g, true, is_uniform);
        return nir_alu(g->b, arithmetic[below(g, ARRAY_SIZE(arithmetic))], sources, 0);
    }
    nir_value *low = pick(g, is_uniform);
    if (one_in(g, 2))
        return is_double ? nir_f2f(g->b, low, 64) : nir_i2i(g->b, low, 64);
    return nir_pack_64(g->b, low, pick(g, is_uniform));
}

static nir_value *pick_masked(generator *g, bool is_uniform, uint32_t mask)
{
    nir_value *value = pick(g, is_uniform);
    return nir_iand(g->b, value, nir_imm_int(g->b, mask));
}

static nir_value *pick_condition(generator *g, bool is_uniform)
{
    static const nir_op comparisons[] = {NIR_OP_ILT, NIR_OP_IGE, NIR_OP_ULT, NIR_OP_UGE, NIR_OP_FLT, NIR_OP_FGE};
    static const nir_op logic[] = {NIR_OP_IAND, NIR_OP_IOR, NIR_OP_IXOR, NIR_OP_IEQ, NIR_OP_INE, NIR_OP_INOT};
    nir_value *sources[2];
    if (one_in(g, 4)) {
        sources[0] = pick_condition(g, is_uniform);
        sources[1] = pick_condition(g, is_uniform || one_in(g, 2));
        return nir_alu(g->b, logic[below(g, ARRAY_SIZE(logic))], sources, 0);
    }
    if (one_in(g, 3)) {
        sources[0] = pick_masked(g, is_uniform, 3);
        sources[1] = nir_imm_int(g->b, 0);
        return nir_alu(g->b, one_in(g, 2) ? NIR_OP_IEQ : NIR_OP_INE, sources, 0);
    }
    if (!is_uniform && one_in(g, 8))
        return nir_lane_bit(g->b, pick(g, false));
    pick_several(g, sources, 2, is_uniform);
    return nir_alu(g->b, comparisons[below(g, ARRAY_SIZE(comparisons))], sources, 0);
}

static nir_op pick_arithmetic(generator *g)
{
    static const nir_op common[] = {NIR_OP_IADD, NIR_OP_IXOR, NIR_OP_ISUB, NIR_OP_FFMA, NIR_OP_SELECT};
    if (one_in(g, 2))
        return common[below(g, ARRAY_SIZE(common))];
    while (true) {
        nir_op op = below(g, NIR_OP_COUNT);
        const nir_op_info *info = &nir_op_infos[op];
        if (info->is_alu && (g->has_wide_values || (info->result.bits != 64 && info->sources[0].bits != 64)))
            return op;
    }
}

static nir_value *pick_operand(generator *g, nir_operand operand, unsigned bits, bool is_uniform)
{
    if (operand.kind == NIR_OPERAND_BOOL)
        return pick_condition(g, is_uniform);
    if ((operand.bits ? operand.bits : bits) == 64)
        return pick_wide(g, operand.kind == NIR_OPERAND_FLOAT, is_uniform || one_in(g, 4));
    nir_value *value = pick(g, is_uniform || one_in(g, 4));
    if (!operand.bits && bits != 32)
        value = nir_u2u(g->b, value, bits);
    return operand.kind == NIR_OPERAND_FLOAT && one_in(g, 4) ? nir_fneg(g->b, value) : value;
}

static unsigned pick_size(generator *g, unsigned rarity_of_16)
{
    if (g->has_wide_values && one_in(g, 2))
        return 64;
    return one_in(g, rarity_of_16) ? 16 : 32;
}

static void add_arithmetic(generator *g)
{
    nir_builder *b = g->b;
    nir_op op = pick_arithmetic(g);
    const nir_op_info *info = &nir_op_infos[op];
    bool is_uniform = one_in(g, 3);
    unsigned bits = pick_size(g, 8);
    nir_value *sources[NIR_MAX_FIXED_SOURCES];
    for (unsigned i = 0; i < info->source_count; i++)
        sources[i] = pick_operand(g, info->sources[i], bits, is_uniform);
    if (op == NIR_OP_PERMUTE_BYTES)
        sources[1] = nir_imm(b, below(g, BIT64(32)) & 0x83838383, 32);

    nir_value *result = nir_alu(b, op, sources, pick_size(g, 4));
    /* Which NaN an operation gives is left open. */
    if (info->result.kind == NIR_OPERAND_FLOAT) {
        nir_value *is_number = nir_feq(b, result, result);
        result = nir_select(b, is_number, result, nir_imm(b, 1234, result->bits));
    }
    if (result->bits < 32)
        result = result->bits == 1 ? nir_b2i(b, result, 32) : nir_u2u(b, result, 32);
    remember(g, result, is_uniform);
}

static void add_load(generator *g)
{
    nir_builder *b = g->b;
    bool is_uniform = one_in(g, 2);
    unsigned size = one_in(g, 2) ? 4 : 1 + below(g, 2);
    unsigned count = 1 + below(g, NIR_MAX_COMPONENTS);
    nir_value *base = input_address(b);
    if (one_in(g, 3))
        base = nir_address_add(b, base, nir_imm_int(b, below(g, 16)));
    nir_value *offset = one_in(g, 3) ? nir_imm_int(b, below(g, 256)) : pick_masked(g, is_uniform, 255);
    offset = nir_isub(b, offset, nir_imm_int(b, 100));

    nir_value *results[NIR_MAX_COMPONENTS];
    unsigned displacement = 100 + below(g, INPUT_BYTES - 256 - 32);
    nir_load_memory(b, base, offset, displacement, size, !one_in(g, 3) || g->only_reads, results, count);
    for (unsigned i = 0; i < count; i++)
        remember(g, results[i], is_uniform);
}

/* Into the first half of the lane's record. */
static void add_store(generator *g)
{
    nir_value *values[NIR_MAX_COMPONENTS];
    unsigned size = one_in(g, 2) ? 4 : 1 + below(g, 2);
    unsigned count = 1 + below(g, NIR_MAX_COMPONENTS);
    pick_several(g, values, count, false);
    nir_value *output = output_address(g->b);
    nir_store_memory(g->b, output, lane_offset(g->b, RECORD_BYTES), values, count, below(g, RECORD_BYTES / 2 - 16),
                     size);
}

static void add_scratch_access(generator *g)
{
    nir_value *index = pick_masked(g, one_in(g, 2), one_in(g, 4) ? UINT32_MAX : 7);
    if (one_in(g, 2))
        remember(g, nir_load_scratch(g->b, index, 1, SCRATCH_WORDS - 1), false);
    else
        nir_store_scratch(g->b, index, pick(g, false), 1, SCRATCH_WORDS - 1);
}

void random_routine_lane(uint32_t *first, uint32_t *second)
{
    *first += *second * 3;
    *second ^= *first >> 1;
}

static void routine(UNUSED const void *data, uint32_t values[][JIT_LANES])
{
    for (unsigned lane = 0; lane < JIT_LANES; lane++)
        random_routine_lane(&values[0][lane], &values[1][lane]);
}

static void add_call(generator *g)
{
    nir_value *values[2];
    nir_value *results[2];
    pick_several(g, values, 2, false);
    nir_value *function = nir_imm(g->b, (uintptr_t)routine, 64);
    nir_call_routine(g->b, function, input_address(g->b), values, 2, results, 2);
    remember(g, results[0], false);
    remember(g, results[1], false);
}

static void add_statements(generator *g, unsigned count);

static unsigned carried_count(generator *g)
{
    return below(g, one_in(g, 5) ? MOST_CARRIED : 4);
}

static void add_loop_jump(generator *g, bool is_break)
{
    nir_value *values[MOST_CARRIED + 1] = {g->loop->next_round};
    if (is_break) {
        pick_carried(g, values, g->loop->result_count, g->loop->wide_results, g->loop->is_uniform);
        nir_break(g->b, values, g->loop->result_count);
    } else {
        pick_carried(g, values + 1, g->loop->parameter_count - 1, g->loop->wide_parameters, g->loop->is_uniform);
        nir_continue(g->b, values, g->loop->parameter_count);
    }
}

static void add_arm(generator *g, unsigned result_count, uint32_t wide_mask, bool is_uniform)
{
    unsigned visible = g->values.count;
    add_statements(g, one_in(g, 3) ? 0 : below(g, 10));
    if (g->loop && one_in(g, 4)) {
        add_loop_jump(g, one_in(g, 2));
    } else {
        nir_value *values[MOST_CARRIED];
        pick_carried(g, values, result_count, wide_mask, is_uniform);
        nir_yield(g->b, values, result_count);
    }
    g->values.count = visible;
}

static void add_if(generator *g)
{
    bool is_uniform = one_in(g, 2);
    bool has_uniform_results = is_uniform && one_in(g, 2);
    unsigned result_count = carried_count(g);
    uint32_t wide_mask = pick_wide_mask(g);
    nir_instr *branch = nir_push_if(g->b, pick_condition(g, is_uniform));
    add_arm(g, result_count, wide_mask, has_uniform_results);
    nir_push_else(g->b, branch);
    add_arm(g, result_count, wide_mask, has_uniform_results);
    nir_pop_if(g->b, branch);
    for (uint32_t i = 0; i < branch->result_count; i++)
        remember(g, &branch->results[i], has_uniform_results);
}

/* The first parameter counts rounds, so every loop ends. */
static void add_loop(generator *g)
{
    nir_builder *b = g->b;
    random_loop shape = {.parameter_count = 1 + carried_count(g)};
    shape.result_count = carried_count(g);
    shape.wide_parameters = pick_wide_mask(g);
    shape.wide_results = pick_wide_mask(g);
    shape.is_uniform = one_in(g, 4);
    nir_value *values[MOST_CARRIED + 1] = {nir_imm_int(b, 0)};
    pick_carried(g, values + 1, shape.parameter_count - 1, shape.wide_parameters, shape.is_uniform);
    nir_value *rounds = one_in(g, 3) ? nir_imm_int(b, 3) : pick_masked(g, one_in(g, 2), 3);

    unsigned visible = g->values.count;
    const random_loop *outer = g->loop;
    g->loop = &shape;
    nir_instr *loop = nir_push_loop(b, values, shape.parameter_count);
    for (unsigned i = 0; i < shape.parameter_count; i++)
        remember(g, &loop->parameters[i], i == 0 || shape.is_uniform);
    shape.next_round = nir_iadd(b, &loop->parameters[0], nir_imm_int(b, 1));
    pick_carried(g, values, shape.result_count, shape.wide_results, shape.is_uniform);
    nir_break_if(b, nir_ige(b, &loop->parameters[0], rounds), values, shape.result_count);
    add_statements(g, below(g, 14));
    add_loop_jump(g, one_in(g, 8));
    nir_pop_loop(b, loop);
    g->loop = outer;
    g->values.count = visible;
    for (uint32_t i = 0; i < loop->result_count; i++)
        remember(g, &loop->results[i], false);
}

static void add_statements(generator *g, unsigned count)
{
    static void (*const simple[])(generator *) = {add_load, add_load, add_store, add_store, add_scratch_access};
    g->depth++;
    for (unsigned i = 0; i < count; i++) {
        if (g->depth <= DEEPEST_NESTING && one_in(g, 6))
            (one_in(g, 3) ? add_loop : add_if)(g);
        else if (one_in(g, 50))
            add_call(g);
        else if (g->only_reads)
            (one_in(g, 6) ? add_load : add_arithmetic)(g);
        else if (one_in(g, 100))
            nir_control_barrier(g->b);
        else if (one_in(g, 3))
            simple[below(g, ARRAY_SIZE(simple))](g);
        else
            add_arithmetic(g);
    }
    g->depth--;
}

bool random_kernel_has_wide_values(uint32_t seed)
{
    return seed % 4 == 3;
}

void build_random_kernel(nir_builder *b, const void *seed)
{
    generator g = {.b = b, .state = *(const uint32_t *)seed * UINT64_C(0x9e3779b97f4a7c15)};
    g.has_wide_values = random_kernel_has_wide_values(*(const uint32_t *)seed);
    g.reach = 4 + below(&g, 50);
    b->shader->scratch_words = SCRATCH_WORDS;
    for (unsigned word = 0; word < SCRATCH_WORDS; word++) {
        remember(&g, load_row(b, word), false);
        nir_store_scratch(b, nir_imm_int(b, word), g.values.items[word].value, 0, SCRATCH_WORDS);
    }
    add_load(&g);
    add_statements(&g, 1 + below(&g, 40));

    /* The newest values fill the second half of the record. */
    unsigned count = MIN(g.values.count, RANDOM_RECORD_WORDS / 2);
    nir_value *output = output_address(b);
    nir_value *record = lane_offset(b, RECORD_BYTES);
    for (unsigned i = 0; i < count; i++) {
        unsigned displacement = RECORD_BYTES / 2 + i * sizeof(uint32_t);
        nir_store_memory(b, output, record, &g.values.items[g.values.count - 1 - i].value, 1, displacement, 4);
    }
}

void build_random_round(nir_builder *b, uint32_t seed, nir_value *const counters[2],
                        nir_value *results[RANDOM_ROUND_RESULTS])
{
    generator g = {.b = b, .state = seed * UINT64_C(0x9e3779b97f4a7c15), .only_reads = true};
    g.reach = 3 + below(&g, 12);
    for (unsigned i = 0; i < 2; i++) {
        nir_value *offset = nir_iand(b, nir_imul(b, counters[i], nir_imm_int(b, 28)), nir_imm_int(b, 0xfc));
        remember(&g, nir_load_lanes(b, input_address(b), offset, 0, sizeof(uint32_t), true), false);
        remember(&g, counters[i], true);
    }
    for (unsigned i = 0; i < RANDOM_ROUND_RESULTS; i++) {
        add_statements(&g, 1 + below(&g, 16));
        results[i] = g.values.items[g.values.count - 1].value;
        /* Without this, chains would soon die out in values that all lanes share. */
        remember(&g, nir_imul(b, nir_ixor(b, results[i], g.values.items[0].value), nir_imm_int(b, 0x9e3779b1)), false);
    }
}
