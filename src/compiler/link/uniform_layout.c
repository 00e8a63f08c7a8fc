/*
 * Lays out each stage's constant buffer, sampler units and image units, and turns pending reads of uniforms into real
 * ones.
 *
 * The layout is tight: a scalar is aligned to its own size and no more, and only what the stage reads takes room.
 */
#include "compiler/link/uniforms.h"

/* How much of each kind of room a stage's uniforms take. */
typedef struct uniform_room {
    uint64_t bytes;
    uint64_t samplers;
    uint64_t images;
} uniform_room;

static bool takes_units(const uniform_member *member)
{
    return type_kind_of(member->type) == TYPE_KIND_OPAQUE && !member->is_handle;
}

static uniform_format choose_format(const nir_abilities *device, const uniform_member *member)
{
    type_kind kind = type_kind_of(member->type);
    bool is_integer = kind == TYPE_KIND_SIGNED || kind == TYPE_KIND_UNSIGNED;
    if ((is_integer || kind == TYPE_KIND_BOOL) && !device->native_integers)
        return UNIFORM_FORMAT_INT_AS_FLOAT;
    if (kind == TYPE_KIND_BOOL)
        return UNIFORM_FORMAT_BOOLEAN;

    bool is_narrow = precision_is_narrow(member->precision) && type_bits(member->type) == 32;
    if (is_narrow && device->constant_buffers_16bit && (kind == TYPE_KIND_FLOAT || (is_integer && device->int16)))
        return UNIFORM_FORMAT_PACKED_16;
    return UNIFORM_FORMAT_NATIVE;
}

static uint32_t scalar_size(const uniform_member *member, uniform_format format)
{
    if (takes_units(member))
        return 1;
    return format == UNIFORM_FORMAT_PACKED_16 ? 2 : MAX(type_bits(link_value_type(member->type)), 32) / 8;
}

static bool entry_is_read(const uniform_member *member, const pending_region *region, uint32_t entry)
{
    uint32_t count = member->type->scalar_count;
    return memchr(&region->is_read[entry * count], true, count);
}

/* Places one run of entries, up to the last that is read. `end` is where the room in use ends. */
static void place_entries(const uniform_member *member, member_placement *placement, uint32_t first, uint32_t count,
                          uint64_t *end)
{
    uint32_t kept = count;
    while (kept && !entry_is_read(member, placement->region, first + kept - 1))
        kept--;
    for (uint32_t i = 0; i < count; i++) {
        placement->offsets[first + i] = i < kept ? *end : NOT_PLACED;
        if (i < kept)
            *end += placement->scalar_size * member->type->scalar_count;
    }
}

static void place_member(link_stage *stage, uniform_member *member, bool is_state, uint64_t *end)
{
    member_placement *placement = &member->stages[stage->stage];
    if (!placement->region)
        return;
    placement->format = is_state ? UNIFORM_FORMAT_NATIVE : choose_format(&stage->options->abilities, member);
    placement->scalar_size = scalar_size(member, placement->format);
    placement->offsets = ARENA_NEW_ARRAY(&stage->linker->scratch, uint32_t, member->entry_count);
    if (placement->region->is_ever_read)
        *end = ALIGN_UP(*end, placement->scalar_size);

    /* An association covers the start of an array. State is written entry by entry, so it needs no such run. */
    uint32_t run = is_state ? 1 : member->leaf_length;
    for (uint32_t first = 0; first < member->entry_count; first += run)
        place_entries(member, placement, first, run, end);
}

static void place_uniforms(link_stage *stage, bool is_state, uniform_room *room)
{
    array_foreach (item, &stage->linker->uniforms) {
        if ((*item)->declaration.is_builtin != is_state || link_is_counter(&(*item)->declaration))
            continue;
        array_foreach (member, &(*item)->members) {
            uint64_t *units = member->type->base == TYPE_IMAGE ? &room->images : &room->samplers;
            place_member(stage, member, is_state, takes_units(member) ? units : &room->bytes);
        }
    }
    room->bytes = ALIGN_UP(room->bytes, 4);
}

static void lay_out_stage(link_stage *stage)
{
    linked_stage *result = stage->result;
    uniform_room room = {0};
    place_uniforms(stage, false, &room);
    result->uniform_size = room.bytes;
    place_uniforms(stage, true, &room);
    result->subroutine_offset = room.bytes;
    result->constant_size = room.bytes + result->subroutine_locations.count * sizeof(uint32_t);
    result->sampler_count = room.samplers;
    result->image_count = room.images;

    link_check_stage_limit(stage, room.bytes / 4, stage->options->max_uniform_components, "components of uniforms");
    link_check_stage_limit(stage, room.samplers, MIN(stage->options->max_samplers, LINK_MAX_SAMPLERS), "samplers");
    link_check_stage_limit(stage, room.images, MIN(stage->options->max_images, LINK_MAX_IMAGES), "images");
}

void link_lay_out_uniforms(linker *link)
{
    uint32_t samplers = 0;
    uint32_t images = 0;
    link_foreach_stage (stage, link) {
        lay_out_stage(stage);
        samplers += stage->result->sampler_count;
        images += stage->result->image_count;
    }
    link_check_combined_limit(link, samplers, link->options->max_combined_samplers, "samplers");
    link_check_combined_limit(link, images, link->options->max_combined_images, "images");
}

static uint32_t position_offset(const pending_region *region, uint32_t position)
{
    const uniform_member *member = region->owner;
    const member_placement *placement = &member->stages[region->stage->stage];
    uint32_t count = member->type->scalar_count;
    return placement->offsets[position / count] + position % count * placement->scalar_size;
}

/* A type of 8 or 16 bits is kept in the low bits of a word. */
static nir_value *from_stored_form(nir_builder *b, nir_value *value, type_kind kind, unsigned bits)
{
    if (kind == TYPE_KIND_BOOL)
        return nir_ine(b, value, nir_imm_int(b, 0));
    if (value->bits == bits)
        return value;
    if (value->bits > bits)
        return nir_u2u(b, value, bits);
    if (kind == TYPE_KIND_FLOAT)
        return nir_f2f(b, value, bits);
    return kind == TYPE_KIND_SIGNED ? nir_i2i(b, value, bits) : nir_u2u(b, value, bits);
}

nir_value *link_place_uniform(nir_builder *b, const pending_region *region, const pending_address *address,
                              unsigned bits)
{
    const uniform_member *member = region->owner;
    if (takes_units(member))
        return NULL;
    if (address->first >= region->size)
        return nir_imm(b, 0, bits);

    uint32_t size = member->stages[region->stage->stage].scalar_size;
    nir_value *offset = nir_imm_int(b, position_offset(region, address->first));
    if (address->index)
        offset = nir_iadd(b, nir_imul(b, address->index, nir_imm_int(b, size)), offset);
    return from_stored_form(b, nir_load_constant(b, offset, 0, size * 8), type_kind_of(member->type), bits);
}

/* All the units that a variable index steps over count as read, so they are consecutive. Out of range, it reads zero.
 */
bool link_place_unit(link_stage *stage, nir_builder *b, nir_instr *instr)
{
    nir_tex_args args = nir_tex_sources(instr);
    pending_address address;
    const pending_region *region = pending_decode(stage, args.unit_offset->instr, &address);
    if (address.first >= region->size) {
        nir_value *zero = nir_imm_int(b, 0);
        nir_replace_instr(instr, (nir_value *[]){zero, zero, zero, zero});
        return true;
    }

    nir_tex_info info = instr->tex;
    info.unit = position_offset(region, address.first);
    info.unit_count = address.index ? MIN((uint64_t)address.span + 1, region->size - address.first) : 0;
    args.unit_offset = address.index;
    nir_replace_tex(b, instr, info, &args);
    return true;
}
