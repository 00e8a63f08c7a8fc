/* Loads and stores, scratch, and calls, whose values travel through the workspace. */
#include "drivers/cpu/jit/lower/lowering.h"

/* The immediates of the memory opcodes, and of scratch. */
enum {
    DISPLACEMENT,
    ELEMENT_SIZE
};
enum {
    FIRST_WORD,
    WORD_COUNT
};

/* The sources of store_memory and call_routine that are not values. */
#define LEADING_SOURCES 2
#define WORD_SIZE 4

typedef struct address {
    lir_ref base;
    /* A scalar, a vector of offsets, or LIR_NONE. */
    lir_ref index;
    int32_t displacement;
} address;

/* A constant offset joins the displacement, unless it is so large that the sum might overflow. */
static address uniform_address(lowering *l, const nir_instr *instr)
{
    const nir_value *offset = instr->sources[1];
    address place = {as_scalar(l, instr->sources[0]), LIR_NONE, (int32_t)instr->immediates[DISPLACEMENT]};
    int64_t sum = nir_is_constant(offset) ? place.displacement + nir_constant_int(offset) : INT64_MAX;
    if (sum > INT32_MIN / 2 && sum < INT32_MAX / 2)
        place.displacement = (int32_t)sum;
    else
        place.index = as_index(l, offset);
    return place;
}

static address divergent_address(lowering *l, const nir_instr *instr)
{
    lir_ref base = as_scalar(l, instr->sources[0]);
    return (address){base, as_vector(l, instr->sources[1]), (int32_t)instr->immediates[DISPLACEMENT]};
}

static address advance(address place, unsigned bytes)
{
    place.displacement += (int32_t)bytes;
    return place;
}

/* An opcode whose sources are a base, an index and perhaps a value. */
static lir_ref reach(lowering *l, lir_op op, unsigned size, address place, lir_ref value)
{
    return lir_build(&l->b, (lir_instr){.op = op, .size = size, .immediate = place.displacement},
                     (lir_ref[]){place.base, place.index, value});
}

lir_ref load_uniform_element(lowering *l, const nir_value *element, bool as_broadcast)
{
    const nir_instr *load = element->instr;
    unsigned size = load->immediates[ELEMENT_SIZE];
    address place = advance(uniform_address(l, load), (unsigned)(element - load->results) * size);
    if (as_broadcast && size == WORD_SIZE)
        return reach(l, LIR_LOAD_BROADCAST, size, place, LIR_NONE);
    lir_ref scalar = reach(l, LIR_S_LOAD, size, place, LIR_NONE);
    return as_broadcast ? lir_unary(&l->b, LIR_BROADCAST, scalar, 0) : scalar;
}

/* Loads each element in both forms. The one that nothing uses is dead code. */
static void lower_uniform_load(lowering *l, const nir_instr *load)
{
    if (nir_instr_is_pure(load) && nir_is_constant(load->sources[1]))
        return;
    for (uint32_t i = 0; i < load->result_count; i++) {
        define_value(l, &load->results[i], load_uniform_element(l, &load->results[i], false));
        if (load->immediates[ELEMENT_SIZE] == WORD_SIZE)
            define_value(l, &load->results[i], load_uniform_element(l, &load->results[i], true));
    }
}

static lir_ref gather(lowering *l, address place, unsigned size, unsigned count)
{
    lir_instr instr = {.op = LIR_GATHER, .size = size, .result_count = count, .immediate = place.displacement};
    return lir_build(&l->b, instr, (lir_ref[]){place.base, place.index});
}

static lir_ref extract_field(lir_builder *b, lir_ref word, unsigned first_byte, unsigned size, unsigned loaded_size)
{
    if (first_byte)
        word = lir_with_constant(b, LIR_SHR, word, 8 * first_byte);
    return first_byte + size < loaded_size ? lir_with_constant(b, LIR_AND, word, low_bits(8 * size)) : word;
}

/* Narrow elements are fetched in the widest pieces that read nothing beyond them. */
static void lower_divergent_load(lowering *l, const nir_instr *load)
{
    address place = divergent_address(l, load);
    unsigned size = load->immediates[ELEMENT_SIZE];
    unsigned total = size * load->result_count;
    for (unsigned done = 0; done < total;) {
        unsigned piece_size = MIN(WORD_SIZE, BIT(floor_log2(total - done)));
        unsigned piece_count = (total - done) / piece_size;
        lir_ref pieces = gather(l, advance(place, done), piece_size, piece_count);
        for (unsigned byte = 0; byte < piece_size * piece_count; byte += size) {
            lir_ref field = extract_field(&l->b, pieces + byte / piece_size, byte % piece_size, size, piece_size);
            define_value(l, &load->results[(done + byte) / size], field);
        }
        done += piece_size * piece_count;
    }
}

static void scatter(lowering *l, address place, unsigned size, const lir_ref *values, unsigned count)
{
    lir_ref mask = lir_is_constant(&l->b, l->active, LIR_TRUE) ? LIR_NONE : l->active;
    lir_ref sources[LIR_MAX_SOURCES] = {place.base, place.index, mask};
    lir_instr instr = {.op = LIR_SCATTER, .size = size, .source_count = 3, .immediate = place.displacement};
    for (unsigned i = 0; i < count; i++)
        sources[instr.source_count++] = values[i];
    lir_build(&l->b, instr, sources);
}

static bool is_uniform_store(const lowering *l, const nir_instr *store)
{
    for (uint32_t i = 0; i < store->source_count; i++) {
        if (spread_of(l, store->sources[i]) == SPREAD_DIVERGENT)
            return false;
    }
    return true;
}

bool stores_without_mask(const lowering *l, const nir_instr *instr)
{
    return instr->op == NIR_OP_STORE_LANES || instr->op == NIR_OP_STORE_QUADS ||
           (instr->op == NIR_OP_STORE_MEMORY && is_uniform_store(l, instr));
}

static void lower_store(lowering *l, const nir_instr *store)
{
    unsigned size = store->immediates[ELEMENT_SIZE];
    unsigned count = store->source_count - LEADING_SOURCES;
    nir_value *const *elements = store->sources + LEADING_SOURCES;
    if (is_uniform_store(l, store)) {
        address place = uniform_address(l, store);
        for (unsigned i = 0; i < count; i++)
            reach(l, LIR_S_STORE, size, advance(place, i * size), as_scalar(l, elements[i]));
        return;
    }

    address place = divergent_address(l, store);
    lir_ref values[NIR_MAX_COMPONENTS];
    for (unsigned i = 0; i < count; i++)
        values[i] = as_vector(l, elements[i]);
    unsigned count_at_once = size == WORD_SIZE ? count : 1;
    for (unsigned i = 0; i < count; i += count_at_once)
        scatter(l, advance(place, i * size), size, values + i, count_at_once);
}

static lir_ref quad_index(lowering *l, const nir_value *offset)
{
    return nir_is_constant(offset) && nir_constant_int(offset) == 0 ? LIR_NONE : as_index(l, offset);
}

static lir_ref reach_quads(lowering *l, lir_op op, const nir_instr *instr)
{
    lir_ref sources[4] = {as_scalar(l, instr->sources[0])};
    sources[1] = quad_index(l, instr->sources[1]);
    sources[2] = quad_index(l, instr->sources[2]);
    if (op == LIR_STORE_QUADS)
        sources[3] = as_vector(l, instr->sources[3]);
    lir_instr access = {
        .op = op, .size = instr->immediates[ELEMENT_SIZE], .immediate = (int32_t)instr->immediates[DISPLACEMENT]};
    return lir_build(&l->b, access, sources);
}

static address in_workspace(const lowering *l, uint32_t offset)
{
    return (address){l->arguments[LIR_WORKSPACE_ARGUMENT], LIR_NONE, (int32_t)offset};
}

/* Each word of scratch is a vector. */
static address scratch_address(lowering *l, const nir_instr *instr)
{
    lir_builder *b = &l->b;
    const nir_value *word = instr->sources[0];
    uint32_t last = instr->immediates[WORD_COUNT] - 1;
    unsigned shift = floor_log2(LIR_VECTOR_SIZE);
    address place = in_workspace(l, l->scratch_offset + instr->immediates[FIRST_WORD] * LIR_VECTOR_SIZE);
    if (nir_is_constant(word))
        return advance(place, MIN(nir_constant_uint(word), last) * LIR_VECTOR_SIZE);

    if (spread_of(l, word) == SPREAD_DIVERGENT) {
        lir_ref row = lir_with_constant(b, LIR_SHL, lir_with_constant(b, LIR_UMIN, as_vector(l, word), last), shift);
        lir_ref lane = lir_build(b, (lir_instr){.op = LIR_LANE_INDEX}, NULL);
        place.index = lir_or(b, row, lir_with_constant(b, LIR_SHL, lane, floor_log2(WORD_SIZE)));
        return place;
    }
    lir_ref index = as_scalar(l, word);
    lir_ref limit = lir_constant(b, last, false);
    lir_ref clamped = lir_scalar_select(b, (lir_comparison){LIR_BELOW, 4, index, limit}, index, limit);
    place.index = lir_unary(b, LIR_S_EXTEND, lir_scalar(b, LIR_S_SHL, 4, clamped, lir_constant(b, shift, false)), 0);
    return place;
}

static void lower_scratch(lowering *l, const nir_instr *instr)
{
    address place = scratch_address(l, instr);
    bool is_divergent = spread_of(l, instr->sources[0]) == SPREAD_DIVERGENT;
    lir_ref old = is_divergent ? gather(l, place, WORD_SIZE, 1) : reach(l, LIR_LOAD_LANES, WORD_SIZE, place, LIR_NONE);
    if (instr->op == NIR_OP_LOAD_SCRATCH) {
        define_value(l, &instr->results[0], old);
        return;
    }

    lir_ref value = as_vector(l, instr->sources[1]);
    if (is_divergent)
        scatter(l, place, WORD_SIZE, &value, 1);
    else
        reach(l, LIR_STORE_LANES, WORD_SIZE, place, lir_select(&l->b, l->active, value, old));
}

static void lower_call(lowering *l, const nir_instr *call)
{
    unsigned count = call->source_count - LEADING_SOURCES;
    uint32_t end = l->call_offset + MAX(count, call->result_count) * LIR_VECTOR_SIZE;
    l->b.function->workspace_size = MAX(l->b.function->workspace_size, end);
    l->call_count++;

    address values = in_workspace(l, l->call_offset);
    for (unsigned i = 0; i < count; i++) {
        lir_ref value = as_vector(l, call->sources[LEADING_SOURCES + i]);
        reach(l, LIR_STORE_LANES, WORD_SIZE, advance(values, i * LIR_VECTOR_SIZE), value);
    }
    lir_ref routine = as_scalar(l, call->sources[0]);
    reach(l, LIR_CALL, 0, (address){routine, as_scalar(l, call->sources[1]), values.displacement}, LIR_NONE);
    for (unsigned i = 0; i < call->result_count; i++) {
        lir_ref result = reach(l, LIR_LOAD_LANES, WORD_SIZE, advance(values, i * LIR_VECTOR_SIZE), LIR_NONE);
        define_value(l, &call->results[i], result);
    }
}

void lower_memory_access(lowering *l, const nir_instr *instr)
{
    unsigned size = instr->immediates[ELEMENT_SIZE];
    switch (instr->op) {
    case NIR_OP_LOAD_ADDRESS:
        define_value(l, instr->results, reach(l, LIR_S_LOAD, sizeof(void *), uniform_address(l, instr), LIR_NONE));
        break;
    case NIR_OP_LOAD_MEMORY:
        if (spread_of(l, instr->sources[1]) == SPREAD_DIVERGENT)
            lower_divergent_load(l, instr);
        else
            lower_uniform_load(l, instr);
        break;
    case NIR_OP_STORE_MEMORY:
        lower_store(l, instr);
        break;
    case NIR_OP_LOAD_LANES: {
        address place = uniform_address(l, instr);
        lir_op op = lir_at(l->b.function, place.base)->op == LIR_FRAME ? LIR_LOAD_FRAME : LIR_LOAD_LANES;
        define_value(l, instr->results, reach(l, op, size, place, LIR_NONE));
        break;
    }
    case NIR_OP_STORE_LANES: {
        address place = uniform_address(l, instr);
        reach(l, LIR_STORE_LANES, size, place, as_vector(l, instr->sources[2]));
        break;
    }
    case NIR_OP_LOAD_QUADS:
        define_value(l, instr->results, reach_quads(l, LIR_LOAD_QUADS, instr));
        break;
    case NIR_OP_STORE_QUADS:
        reach_quads(l, LIR_STORE_QUADS, instr);
        break;
    case NIR_OP_LOAD_SCRATCH:
    case NIR_OP_STORE_SCRATCH:
        lower_scratch(l, instr);
        break;
    case NIR_OP_CONTROL_BARRIER:
        l->call_count++;
        lir_build(&l->b, (lir_instr){.op = LIR_SUSPEND, .immediate = (int32_t)++l->b.function->suspend_count}, NULL);
        break;
    case NIR_OP_CALL_ROUTINE:
        lower_call(l, instr);
        break;
    default:
        fail_on_instr(l, instr);
    }
}
