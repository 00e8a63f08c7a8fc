#include "drivers/cpu/shader/kernel.h"

#include "compiler/nir/nir_passes.h"
#include "drivers/cpu/shader/image.h"
#include "drivers/cpu/shader/texture.h"
#include "util/clock.h"

static void move_all(list_link *position, list_link *first, list_link *end)
{
    if (first != end)
        list_move_before(position, first, end->previous);
}

void kernel_begin(kernel_builder *kernel, arena *pool, const kernel_source *source, const sampler_key *samplers)
{
    nir_shader *shader = nir_shader_clone(pool, source->nir);
    *kernel = (kernel_builder){.source = source, .samplers = samplers};
    list_init(&kernel->body);
    nir_block *block = shader->entry->body;
    move_all(&kernel->body, block->instrs.next, &nir_block_jump(block)->link);
    kernel->b = nir_builder_at_end(shader, shader->entry);
}

void kernel_mark_helpers(kernel_builder *kernel, nir_value *is_real)
{
    kernel->is_helper = nir_local(&kernel->b, 1, "is_helper");
    nir_store_local(&kernel->b, kernel->is_helper, nir_inot(&kernel->b, is_real));
}

nir_value *kernel_may_write(nir_builder *b, const kernel_builder *kernel)
{
    return kernel->is_helper ? nir_inot(b, nir_load_local(b, kernel->is_helper)) : nir_imm_bool(b, true);
}

void kernel_place_body(kernel_builder *kernel)
{
    move_all(kernel->b.cursor, kernel->body.next, &kernel->body);
    /* A cursor stands before an instruction, so it needs one that lowering leaves alone. */
    nir_value *anchor = nir_lane_index(&kernel->b);
    kernel->after_body = kernel->b;
    kernel->after_body.cursor = &anchor->instr->link;
}

void kernel_place_padded_body(kernel_builder *kernel, nir_value *is_real)
{
    const nir_usage *usage = &kernel->source->nir->usage;
    /* A branch masks every store of the outputs too, so it is only for a shader that can tell. */
    nir_instr *branch = usage->has_subgroup_ops ? nir_push_if(&kernel->b, is_real) : NULL;
    if (!branch && usage->has_side_effects)
        kernel_mark_helpers(kernel, is_real);
    kernel_place_body(kernel);
    if (branch)
        nir_pop_if(&kernel->b, branch);
}

static nir_value *load_uniform(nir_builder *b, nir_value *offset, unsigned size, uint32_t first_byte)
{
    nir_value *constants = nir_kernel_argument(b, KERNEL_CONSTANTS);
    return emit_load(b, constants, offset, offsetof(kernel_constants, bytes) + first_byte, size);
}

static nir_value *load_from_block(nir_builder *b, unsigned index, nir_value *offset, unsigned size)
{
    nir_value *resources = nir_kernel_argument(b, KERNEL_RESOURCES);
    size_t buffer = offsetof(kernel_resources, buffers) + index * sizeof(kernel_buffer);
    nir_value *data = emit_pointer_member(b, resources, buffer + offsetof(kernel_buffer, data));
    nir_value *end = emit_member(b, resources, buffer + offsetof(kernel_buffer, size));
    nir_value *value = emit_load(b, data, nir_umin(b, offset, end), 0, size);
    return nir_select(b, nir_ult(b, offset, end), value, nir_imm_int(b, 0));
}

nir_value *emit_constant_load(nir_builder *b, const nir_instr *load, nir_value *offset, uint32_t preamble_size)
{
    unsigned buffer = load->immediates[0];
    unsigned bits = load->results[0].bits;
    nir_value *value;
    if (buffer == 0 && !is_plain_uniform_offset(offset)) {
        nir_value *constants = nir_kernel_argument(b, KERNEL_CONSTANTS);
        offset = nir_umin(b, offset, emit_member(b, constants, offsetof(kernel_constants, uniforms_size)));
    }
    if (buffer == 0 || buffer == PREAMBLE_BUFFER)
        value = load_uniform(b, offset, bits / 8, buffer == 0 ? preamble_size : 0);
    else
        value = load_from_block(b, buffer, offset, bits / 8);
    return bits == 32 ? value : nir_u2u(b, value, bits);
}

typedef struct body_lowering {
    kernel_builder *kernel;
    nir_visitor *lower_stage_instr;
    void *data;
    bool has_storage;
} body_lowering;

static void read_clock(UNUSED const void *data, uint32_t values[][JIT_LANES])
{
    uint64_t now = clock_nanoseconds();
    for (unsigned lane = 0; lane < JIT_LANES; lane++) {
        values[0][lane] = (uint32_t)now;
        values[1][lane] = now >> 32;
    }
}

static void fence(UNUSED const void *data, UNUSED uint32_t values[][JIT_LANES])
{
    atomic_thread_fence(memory_order_acq_rel);
}

static void call_without_arguments(nir_builder *b, nir_instr *instr,
                                   void (*routine)(const void *, uint32_t[][JIT_LANES]))
{
    nir_value *results[NIR_MAX_COMPONENTS];
    nir_call_routine(b, emit_address(b, (uintptr_t)routine), emit_address(b, 0), NULL, 0, results, instr->result_count);
    nir_replace_instr(instr, results);
}

/* A kernel makes its accesses in order, and x86 shows them to other cores in that order. */
static void lower_memory_barrier(nir_builder *b, nir_instr *instr)
{
#if defined(__x86_64__)
    const bool needs_fence = false;
#else
    const bool needs_fence = true;
#endif
    if (needs_fence)
        call_without_arguments(b, instr, fence);
    else
        nir_instr_remove(instr);
}

/* A subgroup is a vector. */
static bool lower_subgroup_value(nir_builder *b, nir_instr *instr)
{
    if (instr->io.slot != SYSTEM_SUBGROUP_INVOCATION && instr->io.slot != SYSTEM_SUBGROUP_SIZE)
        return false;
    nir_value *value = instr->io.slot == SYSTEM_SUBGROUP_SIZE ? nir_imm_int(b, JIT_LANES) : nir_lane_index(b);
    nir_replace_instr(instr, &value);
    return true;
}

static bool lower_instr(nir_builder *b, nir_instr *instr, void *data)
{
    body_lowering *lowering = data;
    kernel_builder *kernel = lowering->kernel;
    if (nir_op_infos[instr->op].reaches_storage) {
        lowering->has_storage = true;
        return false;
    }
    switch (instr->op) {
    case NIR_OP_LOAD_CONSTANT: {
        nir_value *value = emit_constant_load(b, instr, instr->sources[0], kernel->source->preamble_size);
        nir_replace_instr(instr, &value);
        return true;
    }
    case NIR_OP_LOAD_TABLE: {
        nir_value *table = emit_address(b, (uintptr_t)(kernel->source->nir->table + instr->immediates[0]));
        nir_value *index = nir_umin(b, instr->sources[0], nir_imm_int(b, instr->immediates[1] - 1));
        nir_value *value =
            emit_load(b, table, nir_imul(b, index, nir_imm_int(b, sizeof(uint32_t))), 0, sizeof(uint32_t));
        nir_replace_instr(instr, &value);
        return true;
    }
    case NIR_OP_TEX:
        emit_texture_op(b, instr, kernel->samplers, kernel->lanes_form_block);
        return true;
    case NIR_OP_IMAGE_LOAD:
    case NIR_OP_IMAGE_STORE:
    case NIR_OP_IMAGE_ATOMIC:
    case NIR_OP_IMAGE_QUERY:
        emit_image_op(b, instr, kernel->samplers, kernel->source->first_image_slot, kernel_may_write(b, kernel));
        return true;
    case NIR_OP_MEMORY_BARRIER:
    case NIR_OP_SUBGROUP_BARRIER:
        lower_memory_barrier(b, instr);
        return true;
    case NIR_OP_CLOCK:
        call_without_arguments(b, instr, read_clock);
        return true;
    case NIR_OP_LOAD_SYSTEM_VALUE:
        return lower_subgroup_value(b, instr) || lowering->lower_stage_instr(b, instr, lowering->data);
    case NIR_OP_STORE_OUTPUT:
        kernel->outputs[instr->io.slot][instr->io.component] = instr->sources[0];
        nir_instr_remove(instr);
        return true;
    default:
        return lowering->lower_stage_instr(b, instr, lowering->data);
    }
}

void kernel_lower_body(kernel_builder *kernel, nir_visitor *lower_stage_instr, void *data)
{
    body_lowering lowering = {kernel, lower_stage_instr, data, false};
    nir_visit_instrs(kernel->b.shader, lower_instr, &lowering);
    if (lowering.has_storage)
        lower_storage(kernel);
    kernel->b = kernel->after_body;
}

nir_value *kernel_output(kernel_builder *kernel, unsigned slot, unsigned component)
{
    nir_value *value = kernel->outputs[slot][component];
    return value ? nir_resolve(value) : nir_imm_float(&kernel->b, component == 3 ? 1 : 0);
}

nir_shader *kernel_finish(kernel_builder *kernel)
{
    nir_shader *shader = kernel->b.shader;
    if (!list_is_empty(&shader->entry->locals))
        nir_lower_locals_to_ssa(shader);
    nir_clean_up(shader);
    hoist_invariants(shader);
    return shader;
}
