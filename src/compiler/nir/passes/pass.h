/* What the passes share among themselves. */
#pragma once

#include "compiler/nir/nir_builder.h"
#include "compiler/nir/nir_passes.h"
#include "util/array.h"

typedef struct nir_pass {
    nir_shader *shader;
    nir_function *function;
    /* For side tables. It is freed when the pass ends or fails. */
    arena *temporary;
    void *data;
} nir_pass;

/* The constructs that the jumps of a block lead to. */
typedef struct jump_targets {
    const nir_instr *branch;
    const nir_instr *loop;
} jump_targets;

typedef bool nir_pass_body(const nir_pass *pass);

/* Runs a pass on one function, or on each that has a body. */
bool nir_run_pass(nir_shader *shader, nir_function *function, nir_pass_body *body, void *data);
bool nir_run_pass_on_all(nir_shader *shader, nir_pass_body *body, void *data);

/* In debug builds, prints the shader and asserts if it is not valid. */
void nir_assert_valid(const nir_shader *shader);

/* The steps of nir_optimize(). */
bool nir_dead_code_pass(const nir_pass *pass);
bool nir_locals_to_ssa_pass(const nir_pass *pass);
bool nir_invariant_loops_pass(const nir_pass *pass);
bool nir_unroll_loops_pass(const nir_pass *pass);
bool nir_index_with_selects_pass(const nir_pass *pass);
bool nir_hoist_out_of_loops_pass(const nir_pass *pass);

/* The step of nir_inline_functions() that leaves a function with one `return`, at its end. */
bool nir_lower_returns_pass(const nir_pass *pass);

/* The first step of nir_lower_int_to_float(), and how both steps read an operand. */
bool nir_convert_carried_integers_pass(const nir_pass *pass);
nir_operand_kind nir_source_kind(const nir_instr *instr, uint32_t index);

/* Emits the loads and stores that a copy stands for. */
void nir_emit_copy(nir_builder *b, nir_value *destination, nir_value *source);
/* Emits stores of a variable's initialiser. */
void nir_emit_initializer(nir_builder *b, nir_variable *variable);

/* Gives an instruction room for more sources or results after those it has, and returns the first new one. */
nir_value **nir_add_sources(nir_shader *shader, nir_instr *instr, uint32_t count);
nir_value *nir_add_values(nir_shader *shader, nir_instr *owner, nir_value **values, uint32_t old_count, uint32_t count);

/* Moves all but the block's jump to stand before `position`. */
void nir_move_block_before(list_link *position, nir_block *block);

static inline nir_instr *nir_instr_at(list_link *link)
{
    return CONTAINER_OF(link, nir_instr, link);
}

static inline bool nir_stores_output(const nir_instr *instr)
{
    return nir_op_infos[instr->op].reaches_varying && !instr->result_count;
}

static inline bool nir_block_is_only_jump(const nir_block *block)
{
    return block->instrs.next == block->instrs.previous;
}

static inline bool nir_arm_only_yields(const nir_block *arm)
{
    return nir_block_is_only_jump(arm) && nir_block_jump(arm)->op == NIR_OP_YIELD;
}

/* Removes the instructions of the block that follow `last`. */
static inline void nir_drop_after(nir_block *block, nir_instr *last)
{
    last->link.next = &block->instrs;
    block->instrs.previous = &last->link;
}
