/*
 * Loads and stores. The CPU's own gathers and masked stores are slow on most cores, so as a rule a vector of offsets
 * goes to memory, and each lane is reached by an ordinary instruction.
 */
#include "drivers/cpu/jit/x86/select.h"

/* Immediates of VSHUFPS: two words of each quad of the first source, then two of the second. */
#define SHUFFLE_LOW_PAIRS 0x44
#define SHUFFLE_HIGH_PAIRS 0xee
#define SHUFFLE_EVEN_WORDS 0x88
#define SHUFFLE_ODD_WORDS 0xdd
/* An immediate of VPERMQ, which gives the lanes 0, 1, 4, 5, 2, 3, 6, 7. */
#define SWAP_MIDDLE_PAIRS 0xd8

/* Source 0 is the base. */
static x86_operand address(const placed_instr *placed, unsigned index_source)
{
    bool has_index = placed->sources[index_source].kind != LOCATION_NONE;
    return x86_memory(source_register(placed, 0), has_index ? source_register(placed, index_source) : X86_NO_REGISTER,
                      placed->instr->immediate);
}

static x86_operand advance(x86_operand memory, unsigned bytes)
{
    memory.displacement += (int32_t)bytes;
    return memory;
}

static void emit_scalar_load(x86_generator *g, const placed_instr *placed, UNUSED const x86_form *form)
{
    static const x86_opcode by_size[] = {
        [1] = X86_MOVZX_BYTE, [2] = X86_MOVZX_WORD, [4] = X86_MOV, [8] = X86_MOV | X86_64};
    x86_legacy(&g->as, by_size[placed->instr->size], result_register(placed, 0), address(placed, 1));
}

static void emit_scalar_store(x86_generator *g, const placed_instr *placed, UNUSED const x86_form *form)
{
    static const x86_opcode by_size[] = {
        [1] = X86_MOV_BYTE_STORE, [2] = X86_MOV_WORD_STORE, [4] = X86_MOV_STORE, [8] = X86_MOV_STORE | X86_64};
    x86_legacy(&g->as, by_size[placed->instr->size], source_register(placed, 2), address(placed, 1));
}

static void emit_load_broadcast(x86_generator *g, const placed_instr *placed, UNUSED const x86_form *form)
{
    x86_vex(&g->as, X86_VBROADCASTSS, result_register(placed, 0), 0, address(placed, 1));
}

static const x86_opcode widening_loads[] = {[1] = X86_VPMOVZXBD, [2] = X86_VPMOVZXWD, [4] = X86_VMOVUPS};

static void emit_load_lanes(x86_generator *g, const placed_instr *placed, UNUSED const x86_form *form)
{
    x86_vex(&g->as, widening_loads[placed->instr->size], result_register(placed, 0), 0, address(placed, 1));
}

static void emit_load_quads(x86_generator *g, const placed_instr *placed, UNUSED const x86_form *form)
{
    unsigned result = result_register(placed, 0);
    unsigned size = placed->instr->size;
    x86_operand first = address(placed, 1);
    x86_operand second = address(placed, 2);
    if (size == 4 && first.index == second.index) {
        x86_vex(&g->as, X86_VBROADCASTF128, result, 0, first);
    } else if (size == 4) {
        x86_vex(&g->as, X86_VMOVUPS_X, result, 0, first);
        x86_vex_immediate(&g->as, X86_VINSERTF128, result, result, second, 1);
    } else {
        x86_vex(&g->as, size == 2 ? X86_VMOVQ_X : X86_VMOVD_X, result, 0, first);
        if (size == 2)
            x86_vex(&g->as, X86_VMOVHPS_X, result, result, second);
        else
            x86_vex_immediate(&g->as, X86_VPINSRD_X, result, result, second, 1);
        x86_vex(&g->as, widening_loads[size], result, 0, x86_reg(result));
    }
}

/* Gathers the low `size` bytes of the lanes of each quad at the start of that quad. */
static void narrow_lanes(x86_generator *g, unsigned to, unsigned from, unsigned size)
{
    static const uint32_t bytes[LIR_LANES] = {0x0c080400, 0, 0, 0, 0x0c080400};
    static const uint32_t halves[LIR_LANES] = {0x05040100, 0x0d0c0908, 0, 0, 0x05040100, 0x0d0c0908};
    x86_vex(&g->as, X86_VPSHUFB, to, from, x86_constant(&g->as, size == 1 ? bytes : halves));
}

/* Stores the first bytes of a register: 1, 2, 4, 8, 12 or 16 of them. */
static void store_start(x86_generator *g, x86_operand to, unsigned from, unsigned bytes)
{
    if (bytes <= 2)
        x86_vex_immediate(&g->as, bytes == 1 ? X86_VPEXTRB_X_STORE : X86_VPEXTRW_X_STORE, from, 0, to, 0);
    else if (bytes == 4)
        x86_vex(&g->as, X86_VMOVD_X_STORE, from, 0, to);
    else
        x86_vex(&g->as, bytes == 16 ? X86_VMOVUPS_X_STORE : X86_VMOVQ_X_STORE, from, 0, to);
    if (bytes == 12)
        x86_vex_immediate(&g->as, X86_VPEXTRD_X_STORE, from, 0, advance(to, 8), 2);
}

/* The same for its upper quad. */
static void store_upper_start(x86_generator *g, x86_operand to, unsigned from, unsigned bytes, unsigned work)
{
    x86_vex_immediate(&g->as, X86_VEXTRACTF128_STORE, from, 0, bytes == 16 ? to : x86_reg(work), 1);
    if (bytes != 16)
        store_start(g, to, work, bytes);
}

static void emit_store_lanes(x86_generator *g, const placed_instr *placed, UNUSED const x86_form *form)
{
    unsigned size = placed->instr->size;
    if (size == 4) {
        x86_vex(&g->as, X86_VMOVUPS_STORE, source_register(placed, 2), 0, address(placed, 1));
        return;
    }

    /* One store, so that a load of the same lanes can be forwarded from it. */
    unsigned lower = temporary_register(placed, 0);
    unsigned upper = temporary_register(placed, 1);
    narrow_lanes(g, lower, source_register(placed, 2), size);
    x86_vex_immediate(&g->as, X86_VEXTRACTF128_STORE, lower, 0, x86_reg(upper), 1);
    if (size == 1)
        x86_vex(&g->as, X86_VUNPCKLPS, lower, lower, x86_reg(upper));
    else
        x86_vex_immediate(&g->as, X86_VSHUFPS, lower, lower, x86_reg(upper), SHUFFLE_LOW_PAIRS);
    store_start(g, address(placed, 1), lower, LIR_LANES * size);
}

static void emit_store_quads(x86_generator *g, const placed_instr *placed, UNUSED const x86_form *form)
{
    unsigned size = placed->instr->size;
    unsigned value = source_register(placed, 3);
    if (size != 4) {
        narrow_lanes(g, temporary_register(placed, 0), value, size);
        value = temporary_register(placed, 0);
    }
    store_start(g, address(placed, 1), value, QUAD_LANES * size);
    store_upper_start(g, address(placed, 2), value, QUAD_LANES * size, value);
}

/* Returns memory that holds the vector, reached from the workspace. */
static x86_operand stage(x86_generator *g, location vector, unsigned staging_index)
{
    if (vector.kind == LOCATION_SLOT || vector.kind == LOCATION_FRAME)
        return operand_at(g, vector);

    x86_operand staged =
        x86_memory(WORKSPACE, X86_NO_REGISTER, g->staging_offset + (int32_t)staging_index * LIR_VECTOR_SIZE);
    if (vector.kind == LOCATION_REGISTER) {
        x86_vex(&g->as, X86_VMOVUPS_STORE, hardware_register(vector.number), 0, staged);
        return staged;
    }
    x86_move_immediate(&g->as, SCRATCH, vector.number);
    for (unsigned lane = 0; lane < LIR_LANES; lane++)
        x86_legacy(&g->as, X86_MOV_STORE, SCRATCH, advance(staged, lane * sizeof(uint32_t)));
    return staged;
}

/* A gather or a scatter. */
typedef struct lane_access {
    x86_generator *g;
    const placed_instr *placed;
    x86_operand offsets;
} lane_access;

/* Valid until the next call. */
static x86_operand lane_address(const lane_access *access, unsigned lane)
{
    x86_legacy(&access->g->as, X86_MOVSXD, SCRATCH, advance(access->offsets, lane * sizeof(uint32_t)));
    return x86_memory(source_register(access->placed, 0), SCRATCH, access->placed->instr->immediate);
}

/* Broadcasts from memory need no shuffle unit, and any vector unit can blend. */
static void load_into_words(const lane_access *access, x86_opcode broadcast, unsigned to, x86_operand from,
                            unsigned words)
{
    x86_assembler *as = &access->g->as;
    bool is_first = words & 1;
    unsigned work = is_first ? to : temporary_register(access->placed, 0);
    x86_vex(as, broadcast, work, 0, from);
    if (!is_first)
        x86_vex_immediate(as, X86_VBLENDPS, to, to, x86_reg(work), words);
}

static void gather_one(const lane_access *access)
{
    static const x86_opcode by_size[] = {[1] = X86_VPBROADCASTB, [2] = X86_VPBROADCASTW, [4] = X86_VBROADCASTSS};
    x86_assembler *as = &access->g->as;
    unsigned size = access->placed->instr->size;
    unsigned result = result_register(access->placed, 0);
    for (unsigned lane = 0; lane < LIR_LANES; lane++)
        load_into_words(access, by_size[size], result, lane_address(access, lane), BIT(lane));
    if (size < 4)
        x86_vex(as, X86_VANDPS, result, result, x86_splat(as, low_bits(8 * size)));
}

/* `low_pairs` holds the pairs of lanes 0, 1, 4 and 5, and `second` the rest. */
static void sort_pairs(x86_assembler *as, unsigned first, unsigned second, unsigned low_pairs)
{
    x86_vex_immediate(as, X86_VSHUFPS, first, low_pairs, x86_reg(second), SHUFFLE_EVEN_WORDS);
    x86_vex_immediate(as, X86_VSHUFPS, second, low_pairs, x86_reg(second), SHUFFLE_ODD_WORDS);
}

static void gather_two_or_three(const lane_access *access)
{
    const placed_instr *placed = access->placed;
    unsigned first = result_register(placed, 0);
    unsigned second = result_register(placed, 1);
    unsigned low_pairs = temporary_register(placed, 1);
    for (unsigned lane = 0; lane < LIR_LANES; lane++) {
        x86_operand from = lane_address(access, lane);
        unsigned words = 3u << (lane / QUAD_LANES * QUAD_LANES + lane % 2 * 2);
        load_into_words(access, X86_VBROADCASTSD, lane & 2 ? second : low_pairs, from, words);
        if (placed->instr->result_count == 3)
            load_into_words(access, X86_VBROADCASTSS, result_register(placed, 2), advance(from, 8), BIT(lane));
    }
    sort_pairs(&access->g->as, first, second, low_pairs);
}

/* Loads lanes n and n + 4 into the quads of one register, then transposes. */
static void gather_four(const lane_access *access)
{
    x86_assembler *as = &access->g->as;
    unsigned x = result_register(access->placed, 0);
    unsigned y = result_register(access->placed, 1);
    unsigned z = result_register(access->placed, 2);
    unsigned w = result_register(access->placed, 3);
    unsigned spare = temporary_register(access->placed, 0);
    const unsigned rows[QUAD_LANES] = {x, y, z, w};
    for (unsigned lane = 0; lane < QUAD_LANES; lane++) {
        x86_vex(as, X86_VMOVUPS_X, rows[lane], 0, lane_address(access, lane));
        x86_vex_immediate(as, X86_VINSERTF128, rows[lane], rows[lane], lane_address(access, lane + QUAD_LANES), 1);
    }

    unsigned low_xy = spare;
    unsigned low_zw = temporary_register(access->placed, 1);
    x86_vex(as, X86_VUNPCKLPS, low_xy, x, x86_reg(y));
    x86_vex(as, X86_VUNPCKHPS, low_zw, x, x86_reg(y));
    x86_vex(as, X86_VUNPCKLPS, y, z, x86_reg(w));
    x86_vex(as, X86_VUNPCKHPS, w, z, x86_reg(w));
    x86_vex_immediate(as, X86_VSHUFPS, x, low_xy, x86_reg(y), SHUFFLE_LOW_PAIRS);
    x86_vex_immediate(as, X86_VSHUFPS, y, low_xy, x86_reg(y), SHUFFLE_HIGH_PAIRS);
    x86_vex_immediate(as, X86_VSHUFPS, z, low_zw, x86_reg(w), SHUFFLE_LOW_PAIRS);
    x86_vex_immediate(as, X86_VSHUFPS, w, low_zw, x86_reg(w), SHUFFLE_HIGH_PAIRS);
}

/* The three registers must differ. A gather merges into `to`, so clearing it spares a wait for its old value. */
static void gather_natively(x86_generator *g, const placed_instr *placed, x86_opcode opcode, unsigned to,
                            unsigned offsets, unsigned mask)
{
    x86_vex(&g->as, X86_VPCMPEQD, mask, mask, x86_reg(mask));
    x86_vex(&g->as, X86_VXORPS, to, to, x86_reg(to));
    x86_vex(&g->as, opcode, to, mask, x86_memory(source_register(placed, 0), offsets, placed->instr->immediate));
}

static void gather_one_natively(x86_generator *g, const placed_instr *placed)
{
    unsigned offsets = temporary_register(placed, 0);
    x86_vex(&g->as, X86_VMOVUPS, offsets, 0, operand_at(g, placed->sources[1]));
    gather_natively(g, placed, X86_VGATHERDPS, result_register(placed, 0), offsets, temporary_register(placed, 1));
}

/* Two gathers of four pairs make half as many loads as two of eight words. */
static void gather_two_natively(x86_generator *g, const placed_instr *placed)
{
    unsigned first = result_register(placed, 0);
    unsigned second = result_register(placed, 1);
    unsigned offsets = temporary_register(placed, 0);
    unsigned low_pairs = temporary_register(placed, 1);
    x86_vex_immediate(&g->as, X86_VPERMQ, offsets, 0, operand_at(g, placed->sources[1]), SWAP_MIDDLE_PAIRS);
    gather_natively(g, placed, X86_VGATHERDPD, low_pairs, offsets, first);
    x86_vex_immediate(&g->as, X86_VEXTRACTF128_STORE, offsets, 0, x86_reg(offsets), 1);
    gather_natively(g, placed, X86_VGATHERDPD, second, offsets, first);
    sort_pairs(&g->as, first, second, low_pairs);
}

/* The offsets are copied before any result is written, so a result may take their register. */
static void emit_gather(x86_generator *g, const placed_instr *placed, UNUSED const x86_form *form)
{
    if (g->gathers_natively && placed->instr->size == 4 && placed->instr->result_count <= 2) {
        (placed->instr->result_count == 1 ? gather_one_natively : gather_two_natively)(g, placed);
        return;
    }

    lane_access access = {g, placed, stage(g, placed->sources[1], STAGED_OFFSETS)};
    if (placed->instr->result_count == 1)
        gather_one(&access);
    else if (placed->instr->result_count == 4)
        gather_four(&access);
    else
        gather_two_or_three(&access);
}

#define SCATTER_MASK 2
#define SCATTER_VALUES 3

/* `row` holds the elements of lane `lane % 4` in its lower quad, and of the lane after four in its upper one. */
static void scatter_lane(const lane_access *access, const x86_operand *mask, unsigned lane, unsigned row)
{
    x86_generator *g = access->g;
    const lir_instr *instr = access->placed->instr;
    unsigned bytes = instr->size * (instr->source_count - SCATTER_VALUES);
    uint32_t idle = mask ? x86_new_label(&g->as) : 0;
    if (mask) {
        x86_test_byte(&g->as, advance(*mask, lane * sizeof(uint32_t)), 1);
        x86_jump_if(&g->as, X86_EQUAL, idle);
    }
    if (lane < QUAD_LANES)
        store_start(g, lane_address(access, lane), row, bytes);
    else
        store_upper_start(g, lane_address(access, lane), row, bytes, row);
    if (mask)
        x86_bind(&g->as, idle);
}

/* Leaves the elements of lanes n and n + 4 in the quads of a register, which it returns. Takes n in order. */
static unsigned transpose_row(x86_generator *g, const placed_instr *placed, unsigned lane)
{
    unsigned count = placed->instr->source_count - SCATTER_VALUES;
    unsigned row = temporary_register(placed, 0);
    unsigned elements[QUAD_LANES];
    for (unsigned i = 0; i < QUAD_LANES; i++)
        elements[i] = source_register(placed, SCATTER_VALUES + MIN(i, count - 1));
    if (count == 1) {
        x86_vex_immediate(&g->as, X86_VPSHUFD, row, 0, x86_reg(elements[0]), lane);
        return row;
    }

    unsigned xy = temporary_register(placed, 1);
    unsigned zw = count > 2 ? temporary_register(placed, 2) : xy;
    x86_opcode interleave = lane < 2 ? X86_VUNPCKLPS : X86_VUNPCKHPS;
    if (lane % 2 == 0)
        x86_vex(&g->as, interleave, xy, elements[0], x86_reg(elements[1]));
    if (lane % 2 == 0 && count > 2)
        x86_vex(&g->as, interleave, zw, elements[2], x86_reg(elements[3]));
    x86_vex_immediate(&g->as, X86_VSHUFPS, row, xy, x86_reg(zw), lane % 2 ? SHUFFLE_HIGH_PAIRS : SHUFFLE_LOW_PAIRS);
    return row;
}

static void emit_scatter(x86_generator *g, const placed_instr *placed, UNUSED const x86_form *form)
{
    lane_access access = {g, placed, stage(g, placed->sources[1], STAGED_OFFSETS)};
    bool is_masked = placed->sources[SCATTER_MASK].kind != LOCATION_NONE;
    x86_operand mask = is_masked ? stage(g, placed->sources[SCATTER_MASK], STAGED_MASK) : access.offsets;
    for (unsigned lane = 0; lane < QUAD_LANES; lane++) {
        unsigned row = transpose_row(g, placed, lane);
        scatter_lane(&access, is_masked ? &mask : NULL, lane, row);
        scatter_lane(&access, is_masked ? &mask : NULL, lane + QUAD_LANES, row);
    }
}

const x86_form x86_memory_forms[LIR_OP_COUNT] = {
    [LIR_S_LOAD] = {.emit = emit_scalar_load},
    [LIR_S_STORE] = {.emit = emit_scalar_store},
    [LIR_LOAD_BROADCAST] = {.emit = emit_load_broadcast},
    [LIR_LOAD_LANES] = {.emit = emit_load_lanes},
    [LIR_STORE_LANES] = {emit_store_lanes, .rules = {.temporaries = 2}},
    [LIR_LOAD_QUADS] = {.emit = emit_load_quads},
    [LIR_STORE_QUADS] = {emit_store_quads, .rules = {.temporaries = 1}},
    [LIR_GATHER] = {emit_gather, .rules = {.foldable = BIT(1), .temporaries = 2}},
    [LIR_SCATTER] = {emit_scatter, .rules = {.foldable = BIT(1) | BIT(2), .folds_all = true, .temporaries = 3}},
};
