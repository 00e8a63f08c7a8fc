#include "compiler/link/pending.h"

#include "compiler/link/linker.h"

enum {
    IMMEDIATE_REGION,
    IMMEDIATE_FIRST,
    IMMEDIATE_STRIDE,
    IMMEDIATE_SPAN,
};

deref_path deref_path_of(arena *pool, const nir_value *deref)
{
    deref_path path = {0};
    for (const nir_instr *step = deref->instr; step->op != NIR_OP_DEREF_VARIABLE; step = step->sources[0]->instr)
        path.count++;

    path.items = ARENA_NEW_ARRAY(pool, const nir_instr *, path.count);
    const nir_instr *step = deref->instr;
    for (uint32_t i = path.count; i-- > 0; step = step->sources[0]->instr)
        path.items[i] = step;
    return path;
}

const shader_type *deref_parent_type(const nir_instr *step)
{
    return step->sources[0]->instr->deref.type;
}

uint32_t deref_choice_count(const nir_instr *step)
{
    return MAX(type_index_count(deref_parent_type(step)), 1);
}

pending_region *pending_region_create(link_stage *stage, uint32_t size, pending_placer *place, void *owner)
{
    arena *pool = &stage->linker->scratch;
    pending_region *region = ARENA_NEW(pool, pending_region);
    *region = (pending_region){
        .stage = stage,
        .id = stage->regions.count,
        .place = place,
        .owner = owner,
        .size = size,
        .is_read = ARENA_NEW_ARRAY(pool, bool, size),
    };
    array_push(pool, &stage->regions, region);
    return region;
}

static uint32_t greatest_common_divisor(uint32_t a, uint32_t b)
{
    while (b) {
        uint32_t remainder = a % b;
        a = b;
        b = remainder;
    }
    return a;
}

void pending_address_add(nir_builder *b, pending_address *address, const nir_instr *step, uint32_t stride)
{
    nir_value *index = step->sources[1];
    if (nir_is_constant(index)) {
        address->first += nir_constant_uint(index) * stride;
        return;
    }
    nir_value *term = stride == 1 ? index : nir_imul(b, index, nir_imm_int(b, stride));
    address->index = address->index ? nir_iadd(b, address->index, term) : term;
    address->stride = greatest_common_divisor(address->stride, stride);
    address->span += (deref_choice_count(step) - 1) * stride;
}

static nir_value *build_load(nir_builder *b, const pending_region *region, const pending_address *address,
                             nir_value *zero, unsigned bits)
{
    return nir_load_pending(b, address->index ? address->index : zero, address->selector ? address->selector : zero,
                            region->id, address->first, address->stride, address->span, bits);
}

nir_value *pending_load(nir_builder *b, const pending_region *region, const pending_address *address)
{
    return build_load(b, region, address, nir_imm_int(b, 0), 32);
}

void pending_replace_load(nir_builder *b, nir_instr *load, const pending_region *region, pending_address address,
                          uint32_t component_stride)
{
    nir_value *zero = nir_imm_int(b, 0);
    nir_value *components[4];
    for (unsigned i = 0; i < load->result_count; i++) {
        components[i] = build_load(b, region, &address, zero, load->results[i].bits);
        address.first += component_stride;
    }
    nir_replace_instr(load, components);
}

const pending_region *pending_decode(const link_stage *stage, const nir_instr *load, pending_address *address)
{
    *address = (pending_address){.first = load->immediates[IMMEDIATE_FIRST], .selector = load->sources[1]};
    if (nir_is_constant(load->sources[0])) {
        address->first += nir_constant_uint(load->sources[0]);
    } else {
        address->index = load->sources[0];
        address->stride = load->immediates[IMMEDIATE_STRIDE];
        address->span = load->immediates[IMMEDIATE_SPAN];
    }
    return stage->regions.items[load->immediates[IMMEDIATE_REGION]];
}

static pending_address selector_as_address(nir_value *selector)
{
    if (nir_is_constant(selector))
        return (pending_address){.first = nir_constant_uint(selector)};
    return (pending_address){.index = selector, .stride = 1, .span = UINT32_MAX};
}

static bool note_read(nir_builder *b UNUSED, nir_instr *instr, void *data)
{
    if (instr->op != NIR_OP_LOAD_PENDING)
        return false;

    link_stage *stage = data;
    pending_address address;
    pending_region *region = stage->regions.items[pending_decode(stage, instr, &address)->id];
    if (region->tracks_selector)
        address = selector_as_address(address.selector);
    if (region->is_addressed)
        address.stride = 1;

    pending_foreach_position (position, &address, region->size) {
        region->is_read[position] = true;
        region->is_ever_read = true;
    }
    return false;
}

void pending_gather_reads(link_stage *stage, nir_shader *shader)
{
    array_foreach (item, &stage->regions) {
        pending_region *region = *item;
        memset(region->is_read, 0, region->size * sizeof(bool));
        region->is_ever_read = false;
    }
    nir_visit_instrs(shader, note_read, stage);
}

bool pending_place(const link_stage *stage, nir_builder *b, nir_instr *load)
{
    pending_address address;
    const pending_region *region = pending_decode(stage, load, &address);
    nir_value *value = region->place(b, region, &address, load->results[0].bits);
    if (!value)
        return false;
    nir_replace_instr(load, &value);
    return true;
}
