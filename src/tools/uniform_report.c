#include "tools/uniform_report.h"

#include <math.h>
#include <stdlib.h>

#include "gl/program/trace/value_text.h"
#include "gl/program/uniform.h"

static const char *const precision_names[] = {
    [PRECISION_NONE] = NULL,
    [PRECISION_LOW] = "lowp",
    [PRECISION_MEDIUM] = "mediump",
    [PRECISION_HIGH] = "highp",
};

static const char *const packing_names[] = {
    [PACKING_SHARED] = "shared",
    [PACKING_PACKED] = "packed",
    [PACKING_STD140] = "std140",
    [PACKING_STD430] = "std430",
};

/* A SPIR-V module's names may be any bytes. Those that are no UTF-8 count as none. */
static json_t *describe_name(const char *name, const char *suffix)
{
    json_t *text = json_sprintf("%s%s", name ? name : "", suffix);
    return text ? text : json_string(suffix);
}

static json_t *list_stages(uint32_t mask)
{
    json_t *stages = json_array();
    bits_foreach (stage, mask)
        json_array_append_new(stages, json_string(shader_stage_name(stage)));
    return stages;
}

/* What JSON's numbers cannot hold becomes a string. */
static json_t *describe_scalar(type_base base, uint64_t bits)
{
    /* A float goes by way of its shortest text, so that 0.1f is 0.1. */
    scalar_text text = scalar_to_text(base, bits);
    if (base == TYPE_BOOL)
        return json_boolean(bits);
    if (!isfinite(gl_scalar_as_real(base, bits)) || (base == TYPE_UINT64 && bits > INT64_MAX))
        return json_string(text.text);
    if (type_bases[base].kind == TYPE_KIND_FLOAT)
        return json_real(strtod(text.text, NULL));
    return json_integer(gl_scalar_as_integer(base, bits));
}

static json_t *describe_initial_value(const linked_program *program, const linked_uniform *uniform)
{
    if (uniform->location < 0)
        return json_null();
    scalar_list scalars =
        scalar_list_of_uniform(uniform, &program->initial_words[uniform->first_word], uniform->element_count);
    json_t *value = json_array();
    for (uint32_t i = 0; i < scalars.count; i++)
        json_array_append_new(value, describe_scalar(scalars.base, gl_uniform_scalar(scalars.words, scalars.base, i)));
    return value;
}

static json_t *describe_association(const linked_uniform *uniform, const uniform_association *association)
{
    bool is_unit = gl_uniform_names_unit(uniform) && !uniform->is_bindless;
    const char *unit_format = uniform->type->base == TYPE_IMAGE ? "image-unit" : "sampler-unit";
    return json_pack("{ss si si si si ss}", "stage", shader_stage_name(association->stage), "offset",
                     association->offset, "stride", association->element_stride, "column_stride",
                     type_is_matrix(uniform->type) ? association->column_stride : 0, "elements",
                     association->element_count, "format",
                     is_unit ? unit_format : gl_uniform_format_name(association->format));
}

/* State is kept element by element, under names such as "gl_TextureMatrix[1]". */
static void list_state_storage(json_t *storage, const linked_program *program, const linked_uniform *uniform)
{
    size_t length = strlen(uniform->name);
    uint32_t column_size = uniform->type->rows * sizeof(float);
    bits_foreach (stage, uniform->stage_mask) {
        for (uint32_t i = 0; i < program->stages[stage].state_uniform_count; i++) {
            const linked_state_uniform *state = &program->stages[stage].state_uniforms[i];
            if (strncmp(state->name, uniform->name, length) != 0 || (state->name[length] && state->name[length] != '['))
                continue;
            uniform_association place = {
                .stage = stage,
                .element_count = 1,
                .offset = state->offset,
                .element_stride = column_size * uniform->type->columns,
                .column_stride = column_size,
            };
            json_array_append_new(storage, describe_association(uniform, &place));
        }
    }
}

static json_t *list_storage(const linked_program *program, const linked_uniform *uniform)
{
    json_t *storage = json_array();
    for (uint32_t i = 0; i < uniform->association_count; i++)
        json_array_append_new(storage, describe_association(uniform, &uniform->associations[i]));
    if (uniform->is_builtin)
        list_state_storage(storage, program, uniform);
    return storage;
}

/* The bytes from a member to the next, or to the block's end, that hold none of its scalars. */
static int64_t member_padding(const linked_block *block, const linked_uniform_list *list, const linked_uniform *member)
{
    int64_t end = block->size;
    for (uint32_t i = 0; i < block->uniform_count; i++) {
        uint32_t offset = list->items[block->first_uniform + i].layout.offset;
        if (offset > member->layout.offset)
            end = MIN(end, offset);
    }
    /* Only the first element of a storage block's array of aggregates is listed. */
    if (member->layout.top_level_array_stride && member->layout.top_level_array_size != 1)
        return 0;
    int64_t scalars = (int64_t)MAX(member->element_count, 1) * member->type->scalar_count;
    int64_t size = scalars * gl_scalar_size(gl_uniform_scalar_base(member));
    return MAX(end - member->layout.offset - size, 0);
}

static void add_layout(json_t *item, const linked_block *block, const linked_uniform_list *list,
                       const linked_uniform *member)
{
    const block_member_layout *layout = &member->layout;
    json_object_update_new(item, json_pack("{so si si si sb sI}", "block", describe_name(block->name, ""), "offset",
                                           layout->offset, "array_stride", layout->array_stride, "matrix_stride",
                                           layout->matrix_stride, "row_major", layout->row_major, "padding",
                                           (json_int_t)member_padding(block, list, member)));
}

/* The keys that every item has, with the values of an inactive one. */
static json_t *new_item(json_t *name, const char *type, uint32_t size, shader_precision precision, uint32_t stage_mask)
{
    return json_pack("{so so si ss? so sb si si s[] sn sn sn sn}", "name", name, "type", describe_name(type, ""),
                     "size", size, "precision", precision_names[precision], "stages", list_stages(stage_mask), "active",
                     false, "location", -1, "offset", -1, "storage", "block", "initial", "call", "reason");
}

static json_t *describe_active(const linked_program *program, const linked_uniform *uniform)
{
    json_t *item = new_item(describe_name(uniform->name, uniform->is_array ? "[0]" : ""), uniform->type->name,
                            uniform->element_count, uniform->precision, uniform->stage_mask);
    gl_uniform_call setter = gl_uniform_call_for(uniform->type);
    if (uniform->is_declared_bindless)
        setter.base = UNIFORM_CALL_HANDLE;
    gl_uniform_call_name call = gl_name_uniform_call(setter, uniform->is_array);
    json_object_update_new(item, json_pack("{sb si so so ss?}", "active", true, "location", uniform->location,
                                           "storage", list_storage(program, uniform), "initial",
                                           describe_initial_value(program, uniform), "call",
                                           uniform->location < 0 ? NULL : call.text));
    return item;
}

static json_t *describe_uniform(const linked_program *program, const linked_uniform *uniform)
{
    json_t *item = describe_active(program, uniform);
    if (uniform->block >= 0)
        add_layout(item, &program->blocks.items[uniform->block], &program->uniforms, uniform);
    if (uniform->atomic_buffer >= 0)
        json_object_update_new(item, json_pack("{si si si}", "binding",
                                               program->atomic_buffers.items[uniform->atomic_buffer].binding, "offset",
                                               uniform->layout.offset, "array_stride", uniform->layout.array_stride));
    return item;
}

static json_t *describe_buffer_variable(const linked_program *program, const linked_uniform *member)
{
    json_t *item = describe_active(program, member);
    add_layout(item, &program->storage_blocks.items[member->block], &program->buffer_variables, member);
    json_object_update_new(item, json_pack("{si si}", "top_level_array_size", member->layout.top_level_array_size,
                                           "top_level_array_stride", member->layout.top_level_array_stride));
    return item;
}

static json_t *describe_removed(const removed_uniform *removed)
{
    bool is_array = removed->type->base == TYPE_ARRAY;
    const shader_type *element = is_array ? removed->type->element : removed->type;
    char subscript[sizeof("[4294967295]")];
    snprintf(subscript, sizeof(subscript), "[%u]", removed->first_element);
    json_t *name = describe_name(removed->name, is_array ? subscript : "");
    json_t *item = new_item(name, element->name, is_array ? removed->type->length - removed->first_element : 1,
                            removed->precision, removed->stage_mask);
    json_object_set_new(item, "reason", describe_name(removed->explanation, ""));
    return item;
}

static json_t *list_blocks(const linked_block_list *blocks)
{
    json_t *list = json_array();
    array_foreach (block, blocks) {
        json_t *members = json_array();
        for (uint32_t i = 0; i < block->uniform_count; i++)
            json_array_append_new(members, json_integer(block->first_uniform + i));
        json_array_append_new(list, json_pack("{so si ss si si so so}", "name", describe_name(block->name, ""), "index",
                                              (int)(block - blocks->items), "layout", packing_names[block->packing],
                                              "size", block->size, "binding", block->initial_binding, "stages",
                                              list_stages(block->stage_mask), "members", members));
    }
    return list;
}

static json_t *describe_subroutine_uniform(const linked_stage *stage, const linked_subroutine_uniform *uniform)
{
    json_t *choices = json_array();
    array_foreach (index, &uniform->compatible)
        json_array_append_new(choices,
                              json_pack("{ss si}", "name", stage->subroutines.items[*index].name, "index", *index));
    return json_pack("{so ss si ss si so}", "name", describe_name(uniform->name, uniform->is_array ? "[0]" : ""),
                     "type", uniform->type_name, "size", uniform->element_count, "stage",
                     shader_stage_name(stage->shader->stage), "location", uniform->location, "subroutines", choices);
}

static json_t *describe_stage(const linked_stage *stage)
{
    return json_pack("{ss si si si si}", "stage", shader_stage_name(stage->shader->stage), "constant_bytes",
                     stage->constant_size, "samplers", stage->sampler_count, "images", stage->image_count,
                     "storage_buffers", stage->storage_buffer_count);
}

json_t *uniform_report_build(const linked_program *program)
{
    json_t *uniforms = json_array();
    array_foreach (uniform, &program->uniforms)
        json_array_append_new(uniforms, describe_uniform(program, uniform));
    array_foreach (removed, &program->removed_uniforms)
        json_array_append_new(uniforms, describe_removed(removed));

    json_t *buffer_variables = json_array();
    array_foreach (member, &program->buffer_variables)
        json_array_append_new(buffer_variables, describe_buffer_variable(program, member));

    json_t *stages = json_array();
    json_t *subroutine_uniforms = json_array();
    bits_foreach (index, program->stage_mask) {
        const linked_stage *stage = &program->stages[index];
        json_array_append_new(stages, describe_stage(stage));
        array_foreach (uniform, &stage->subroutine_uniforms)
            json_array_append_new(subroutine_uniforms, describe_subroutine_uniform(stage, uniform));
    }
    return json_pack("{so so so so so so}", "uniforms", uniforms, "blocks", list_blocks(&program->blocks),
                     "storage_blocks", list_blocks(&program->storage_blocks), "buffer_variables", buffer_variables,
                     "subroutine_uniforms", subroutine_uniforms, "stages", stages);
}
