/* The branches follow one another, each passing on the results of those before it, so the nesting grows by only one. */
#include "compiler/nir/nir_variable_indices.h"

#include "compiler/nir/passes/pass.h"

/* Builds the access for one value of its index. */
typedef void case_builder(nir_builder *b, const nir_instr *access, unsigned index, nir_value **results);

/* Its last source is that offset. */
static bool has_slot_offset(const nir_instr *instr)
{
    switch (instr->op) {
    case NIR_OP_LOAD_INDEXED_INPUT:
    case NIR_OP_LOAD_PATCH_INPUT:
    case NIR_OP_LOAD_VERTEX_OUTPUT:
    case NIR_OP_STORE_VERTEX_OUTPUT:
    case NIR_OP_LOAD_PATCH_OUTPUT:
    case NIR_OP_STORE_PATCH_OUTPUT:
        return instr->io.extra_slots;
    default:
        return false;
    }
}

static nir_instr *copy_with_source(nir_builder *b, const nir_instr *original, uint32_t source, uint32_t constant,
                                   nir_value **results)
{
    nir_instr *copy = nir_instr_create(b->shader, original->op, original->source_count, original->result_count);
    memcpy(copy->immediates, original->immediates, sizeof(copy->immediates));
    for (uint32_t i = 0; i < original->source_count; i++)
        copy->sources[i] = i == source ? nir_imm_int(b, constant) : original->sources[i];
    for (uint32_t i = 0; i < original->result_count; i++) {
        copy->results[i].bits = original->results[i].bits;
        results[i] = &copy->results[i];
    }
    nir_insert(b, copy);
    return copy;
}

static void build_for_buffer(nir_builder *b, const nir_instr *access, unsigned index, nir_value **results)
{
    copy_with_source(b, access, 0, index, results);
}

static void build_for_slot(nir_builder *b, const nir_instr *access, unsigned index, nir_value **results)
{
    nir_instr *copy = copy_with_source(b, access, access->source_count - 1, 0, results);
    copy->io.slot += index;
    copy->io.extra_slots = 0;
}

static void build_for_unit(nir_builder *b, const nir_instr *access, unsigned index, nir_value **results)
{
    nir_tex_args args = nir_tex_sources(access);
    args.unit_offset = NULL;
    nir_tex_info info = access->tex;
    info.unit += index;
    info.unit_count = 0;
    if (access->op == NIR_OP_TEX)
        nir_tex(b, info, &args, results);
    else
        nir_image(b, access->op, info, &args, results);
}

/* `cases` has a bit for each value of the index that does anything. */
static void replace_with_branches(nir_builder *b, nir_instr *access, nir_value *index, uint64_t cases,
                                  case_builder *build_case)
{
    uint32_t count = access->result_count;
    nir_value *results[NIR_MAX_COMPONENTS];
    for (uint32_t i = 0; i < count; i++)
        results[i] = nir_imm(b, 0, access->results[i].bits);
    bits_foreach (value, cases) {
        nir_value *own[NIR_MAX_COMPONENTS];
        nir_instr *branch = nir_push_if(b, nir_ieq(b, index, nir_imm(b, value, 32)));
        build_case(b, access, value, own);
        nir_yield(b, own, count);
        nir_push_else(b, branch);
        nir_yield(b, results, count);
        nir_pop_if(b, branch);
        for (uint32_t i = 0; i < count; i++)
            results[i] = &branch->results[i];
    }
    nir_replace_instr(access, results);
}

static void replace_offset(nir_builder *b, nir_instr *access, nir_value *offset, unsigned count,
                           case_builder *build_case)
{
    replace_with_branches(b, access, nir_umin(b, offset, nir_imm_int(b, count - 1)), low_bits(count), build_case);
}

static bool lower_access(nir_builder *b, nir_instr *instr, void *data)
{
    const uint32_t *storage_buffers = data;
    nir_value *unit_offset = nir_has_tex_info(instr) ? nir_tex_sources(instr).unit_offset : NULL;
    if (unit_offset)
        replace_offset(b, instr, unit_offset, MAX(instr->tex.unit_count, 1), build_for_unit);
    else if (has_slot_offset(instr))
        replace_offset(b, instr, instr->sources[instr->source_count - 1], instr->io.extra_slots + 1, build_for_slot);
    else if (nir_op_infos[instr->op].reaches_storage && !nir_is_constant(instr->sources[0]))
        replace_with_branches(b, instr, instr->sources[0], *storage_buffers, build_for_buffer);
    else
        return false;
    return true;
}

bool nir_lower_variable_indices(nir_shader *shader, uint32_t storage_buffers)
{
    return nir_visit_instrs(shader, lower_access, &storage_buffers);
}
