/* The branches follow one another, each passing on the results of those before it, so the nesting grows by only one. */
#include "compiler/nir/nir_variable_indices.h"

#include "compiler/nir/passes/pass.h"

/* Builds the access for one value of its index. */
typedef void case_builder(nir_builder *b, const nir_instr *access, unsigned index, nir_value **results);

static void build_for_buffer(nir_builder *b, const nir_instr *access, unsigned index, nir_value **results)
{
    nir_instr *copy = nir_instr_create(b->shader, access->op, access->source_count, access->result_count);
    memcpy(copy->immediates, access->immediates, sizeof(copy->immediates));
    copy->sources[0] = nir_imm_int(b, index);
    for (uint32_t i = 1; i < access->source_count; i++)
        copy->sources[i] = access->sources[i];
    for (uint32_t i = 0; i < access->result_count; i++) {
        copy->results[i].bits = access->results[i].bits;
        results[i] = &copy->results[i];
    }
    nir_insert(b, copy);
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

static void replace_unit_offset(nir_builder *b, nir_instr *access, nir_value *offset)
{
    unsigned count = MAX(access->tex.unit_count, 1);
    replace_with_branches(b, access, nir_umin(b, offset, nir_imm_int(b, count - 1)), low_bits(count), build_for_unit);
}

static bool lower_access(nir_builder *b, nir_instr *instr, void *data)
{
    const uint32_t *storage_buffers = data;
    nir_value *unit_offset = nir_has_tex_info(instr) ? nir_tex_sources(instr).unit_offset : NULL;
    if (unit_offset)
        replace_unit_offset(b, instr, unit_offset);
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
