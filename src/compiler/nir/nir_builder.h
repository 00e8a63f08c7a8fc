/*
 * Emits NIR at a cursor.
 *
 * Each opcode with a fixed number of sources has a generated function, named after its row in the opcode tables:
 * nir_fadd(b, x, y), nir_f2i(b, x, 32), nir_load_constant(b, offset, buffer, 32). Its arguments are the sources, then
 * the immediates, then the result's size where the sources do not imply it. A row with "..." takes an array and a
 * count: more sources after its fixed ones, and 32-bit results last. Arithmetic on constants is folded as it is built,
 * which is also how front ends evaluate constant expressions.
 */
#pragma once

#include "compiler/nir/nir.h"

typedef struct nir_builder {
    nir_shader *shader;
    nir_function *function;
    /* New instructions go before this link. */
    list_link *cursor;
    unsigned depth;
    /* Each new instruction gets these. */
    source_position position;
    shader_precision precision;
    bool exact;
} nir_builder;

/* At the start of a function's body, or before its last jump. */
nir_builder nir_builder_at_start(nir_shader *shader, nir_function *function);
nir_builder nir_builder_at_end(nir_shader *shader, nir_function *function);
/* Makes a shader with an empty entry point, and a builder in it. */
nir_builder nir_builder_new_shader(arena *pool, shader_stage stage);

void nir_insert(nir_builder *b, nir_instr *instr);

nir_value *nir_imm(nir_builder *b, uint64_t value, unsigned bits);
nir_value *nir_imm_float_sized(nir_builder *b, double value, unsigned bits);
nir_value *nir_imm_float(nir_builder *b, float value);
nir_value *nir_imm_int(nir_builder *b, int64_t value); /* 32 bits */
nir_value *nir_imm_bool(nir_builder *b, bool value);

/* A constant of the size of `like`. */
nir_value *nir_imm_float_like(nir_builder *b, double value, const nir_value *like);

/* Any arithmetic opcode. Only conversions look at `result_bits`. */
nir_value *nir_alu(nir_builder *b, nir_op op, nir_value *const *sources, unsigned result_bits);

/* f2f and u2u, unless the value has that size already. */
nir_value *nir_resize_float(nir_builder *b, nir_value *value, unsigned bits);
nir_value *nir_resize_uint(nir_builder *b, nir_value *value, unsigned bits);

/*
 * Control flow. A block is built by pushing into it. One that does not end in a jump falls through: it yields, or
 * continues, with no values. What is built after a jump is dropped when its block is left, or, in a function's own
 * block, by nir_end_function(). The simple way to carry values is a local variable, which nir_optimize() turns into
 * SSA.
 */
nir_instr *nir_push_if(nir_builder *b, nir_value *condition);
void nir_push_else(nir_builder *b, nir_instr *branch);
/* If the arms ended in nir_yield(), `branch->results` holds what they gave. */
void nir_pop_if(nir_builder *b, nir_instr *branch);
nir_instr *nir_push_loop(nir_builder *b, nir_value *const *initial_values, unsigned count);
/* If the loop was left by nir_break() with values, `loop->results` holds them. */
void nir_pop_loop(nir_builder *b, nir_instr *loop);
void nir_end_function(nir_builder *b);

void nir_yield(nir_builder *b, nir_value *const *values, unsigned count);
void nir_break(nir_builder *b, nir_value *const *values, unsigned count);
void nir_continue(nir_builder *b, nir_value *const *values, unsigned count);
void nir_return(nir_builder *b);
/* `if (condition) break;` */
void nir_break_if(nir_builder *b, nir_value *condition, nir_value *const *values, unsigned count);
void nir_call(nir_builder *b, nir_function *callee, nir_value *const *argument_derefs);

/* A deref is a 32-bit value that names a place. Only calls, and opcodes for variables and textures, read one. */
nir_value *nir_deref_variable(nir_builder *b, nir_variable *variable);
/* Indexes an array, a matrix or a vector. An index out of range reaches some place within the variable. */
nir_value *nir_deref_element(nir_builder *b, nir_value *parent, nir_value *index);
nir_value *nir_deref_field(nir_builder *b, nir_value *parent, unsigned field);
/* Whichever of those two suits the type, for a part below type_part_count(). */
nir_value *nir_deref_part(nir_builder *b, nir_value *parent, uint32_t part);

/* Loads and stores take a scalar or a vector. A NULL component is not stored. */
void nir_load_deref(nir_builder *b, nir_value *deref, nir_value **components);
void nir_store_deref(nir_builder *b, nir_value *deref, nir_value *const *components);

/* A scalar local of a boolean (1 bit) or unsigned type, for generated code. */
nir_variable *nir_local(nir_builder *b, unsigned bits, const char *name);
nir_value *nir_load_local(nir_builder *b, nir_variable *local);
void nir_store_local(nir_builder *b, nir_variable *local, nir_value *value);

/* Sets `info.present` from the arguments. The results are 32 bits wide. */
void nir_tex(nir_builder *b, nir_tex_info info, const nir_tex_args *args, nir_value *results[4]);
/* The same for one of the image opcodes. `results` may be NULL for a store. */
void nir_image(nir_builder *b, nir_op op, nir_tex_info info, const nir_tex_args *args, nir_value **results);
/* Builds `instr` again, a `tex` or an image instruction, with other operands, and replaces it. */
void nir_replace_tex(nir_builder *b, nir_instr *instr, nir_tex_info info, const nir_tex_args *args);

/* Linked shaders' inputs and outputs. SYSTEM_FRONT_FACING and SYSTEM_HELPER_INVOCATION give 1 bit, the rest 32. */
nir_value *nir_load_input(nir_builder *b, nir_io io);
nir_value *nir_load_vertex_input(nir_builder *b, nir_value *vertex, nir_io io);
nir_value *nir_load_system_value(nir_builder *b, system_value value, unsigned component);
void nir_store_output(nir_builder *b, nir_value *value, nir_io io);
/* Any system value, those that no driver has included. With 64 bits, it joins two components. It needs the layout. */
nir_value *nir_read_system_value(nir_builder *b, system_value value, unsigned component, unsigned bits);

/* Tessellation's inputs and outputs. */
nir_value *nir_load_patch_input(nir_builder *b, nir_io io);
nir_value *nir_load_vertex_output(nir_builder *b, nir_value *vertex, nir_io io);
void nir_store_vertex_output(nir_builder *b, nir_value *value, nir_value *vertex, nir_io io);
nir_value *nir_load_patch_output(nir_builder *b, nir_io io);
void nir_store_patch_output(nir_builder *b, nir_value *value, nir_io io);

/*
 * Calls `visit` on each instruction of each function in program order, an `if` or a loop before its blocks, with
 * sources resolved and the builder just before it. The visitor may build, and may replace or remove that instruction;
 * what it builds is not visited. Returns whether any call returned true.
 */
typedef bool nir_visitor(nir_builder *b, nir_instr *instr, void *data);
bool nir_visit_instrs(nir_shader *shader, nir_visitor *visit, void *data);
bool nir_visit_function(nir_shader *shader, nir_function *function, nir_visitor *visit, void *data);

/* Replaces each result of the instruction, and removes it. */
void nir_replace_instr(nir_instr *instr, nir_value *const *values);

#include "compiler/nir/nir_builder_opcodes.h"
