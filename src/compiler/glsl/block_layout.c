/* Where the members of a block go: offsets, locations and transform feedback (GLSL 4.60, 4.4.1, 4.4.2 and 4.4.5). */
#include "compiler/glsl/block.h"
#include "compiler/glsl/check.h"

static void check_explicit_layout(glsl_compiler *c, const glsl_block *block, const glsl_qualifiers *qualifiers)
{
    if (!(qualifiers->layout_mask & (BIT(LAYOUT_OFFSET) | BIT(LAYOUT_ALIGN))))
        return;
    glsl_require(c, qualifiers->position, FEATURE_ENHANCED_LAYOUTS);
    if (block->layout.packing != PACKING_STD140 && block->layout.packing != PACKING_STD430)
        glsl_error(c, qualifiers->position, "offset and align need a block that is std140 or std430");
    int32_t align = glsl_layout_or(qualifiers, LAYOUT_ALIGN, 1);
    if (!align || (align & (align - 1)))
        glsl_error(c, qualifiers->position, "align must be a power of two, and not %d", align);
}

void glsl_begin_block_layout(glsl_compiler *c, glsl_block *block)
{
    const glsl_qualifiers *qualifiers = block->qualifiers;
    if (glsl_is_memory_block(block)) {
        bool is_uniform = block->mode == NIR_MODE_UNIFORM_BLOCK;
        glsl_block_defaults defaults = is_uniform ? c->interface.uniform_defaults : c->interface.storage_defaults;
        block->layout.packing = glsl_layout_or(qualifiers, LAYOUT_PACKING, (int32_t)defaults.packing);
        block->layout.row_major = glsl_layout_or(qualifiers, LAYOUT_ROW_MAJOR, defaults.row_major);
        if (is_uniform && block->layout.packing == PACKING_STD430)
            glsl_error(c, qualifiers->position, "only a buffer block can be std430");
        check_explicit_layout(c, block, qualifiers);
    }
    block->next_location = glsl_layout_or(qualifiers, LAYOUT_LOCATION, -1);
    if (block->next_location >= 0)
        glsl_require(c, qualifiers->position, FEATURE_VARYING_LOCATIONS);
    if (block->mode == NIR_MODE_OUTPUT)
        block->next_capture = glsl_resolve_capture(c, qualifiers);
}

/* The first free byte after the members that come before `member`. */
static uint64_t end_before(glsl_compiler *c, glsl_block *block, const type_field *member)
{
    block_packing packing = block->layout.packing;
    for (; &block->fields.items[block->measured_count] != member; block->measured_count++) {
        const type_field *field = &block->fields.items[block->measured_count];
        uint32_t alignment = type_alignment(field->type, packing, field->row_major);
        uint64_t end = field->offset >= 0 ? (uint64_t)field->offset : ALIGN_UP(block->measured_end, alignment);
        end += type_explicit_size(type_with_layout(&c->shader->types, field->type, packing, field->row_major));
        block->measured_end = field->type->columns == 1 ? end : ALIGN_UP(end, alignment);
    }
    return block->measured_end;
}

/* Only a member whose place the shader changes gets an offset. The linker lays out the rest around those. */
static void place_in_memory(glsl_compiler *c, glsl_block *block, const glsl_qualifiers *qualifiers, type_field *field)
{
    field->row_major = glsl_layout_or(qualifiers, LAYOUT_ROW_MAJOR, block->layout.row_major);
    check_explicit_layout(c, block, qualifiers);
    int32_t offset = glsl_layout_or(qualifiers, LAYOUT_OFFSET, -1);
    int32_t align = glsl_layout_or(qualifiers, LAYOUT_ALIGN, glsl_layout_or(block->qualifiers, LAYOUT_ALIGN, 0));
    if (offset < 0 && !align)
        return;

    uint32_t base_alignment = type_alignment(field->type, block->layout.packing, field->row_major);
    uint64_t first_free = end_before(c, block, field);
    if (offset >= 0 && offset % base_alignment)
        glsl_error(c, qualifiers->position, "the offset of `%s' must be a multiple of %u", field->name, base_alignment);
    if (offset >= 0 && (uint64_t)offset < first_free)
        glsl_error(c, qualifiers->position, "the offset of `%s' is before the end of the member above it", field->name);
    uint64_t start = ALIGN_UP(offset >= 0 ? (uint64_t)offset : first_free, MAX(base_alignment, (uint32_t)align));
    if (start > INT32_MAX)
        glsl_error(c, qualifiers->position, "the block is too large");
    field->offset = (int32_t)start;
}

static void place_at_location(glsl_compiler *c, glsl_block *block, const glsl_qualifiers *qualifiers, type_field *field)
{
    if (glsl_has_layout(qualifiers, LAYOUT_LOCATION)) {
        glsl_require(c, qualifiers->position, FEATURE_MEMBER_LOCATIONS);
        block->next_location = qualifiers->layouts[LAYOUT_LOCATION];
        block->located_count++;
    }
    field->component = glsl_resolve_component(c, qualifiers, field->type);
    if (field->component >= 0 && block->next_location < 0)
        glsl_error(c, qualifiers->position, "layout(component) needs a location too");
    if (block->next_location < 0)
        return;
    field->location = (int32_t)MIN(block->next_location, INT32_MAX);
    block->next_location += type_slot_count(field->type);
}

static void place_in_capture(glsl_compiler *c, glsl_block *block, const glsl_qualifiers *qualifiers, type_field *field)
{
    glsl_capture capture = glsl_resolve_member_capture(c, qualifiers, block->next_capture);
    bool captures_all = glsl_has_layout(block->qualifiers, LAYOUT_XFB_OFFSET);
    field->stream = capture.stream;
    if (capture.offset < 0 && captures_all)
        capture.offset = (int32_t)ALIGN_UP((uint32_t)block->next_capture.offset, glsl_capture_alignment(field->type));
    if (capture.offset < 0)
        return;
    if (glsl_layout_or(block->qualifiers, LAYOUT_XFB_OFFSET, 0) % glsl_capture_alignment(field->type))
        glsl_error(c, block->position, "the block's xfb_offset must be a multiple of %u",
                   glsl_capture_alignment(field->type));
    field->xfb_buffer = capture.buffer;
    field->xfb_offset = capture.offset;
    block->next_capture.offset =
        (int32_t)glsl_capture_end(c, qualifiers->position, field->type, (uint32_t)capture.offset);
    block->is_captured = true;
}

void glsl_place_member(glsl_compiler *c, glsl_block *block, const glsl_qualifiers *qualifiers, type_field *field)
{
    if (glsl_is_memory_block(block))
        place_in_memory(c, block, qualifiers, field);
    else
        place_at_location(c, block, qualifiers, field);
    if (block->mode == NIR_MODE_OUTPUT)
        place_in_capture(c, block, qualifiers, field);
}

void glsl_finish_block_layout(glsl_compiler *c, const glsl_block *block, const shader_type *instances)
{
    if (block->located_count) {
        if (!glsl_has_layout(block->qualifiers, LAYOUT_LOCATION) && block->located_count < block->fields.count)
            glsl_error(c, block->position, "in a block without a location, all members need one, or none");
        if (glsl_is_array(instances))
            glsl_error(c, block->position, "the members of an array of blocks cannot have locations");
    }
    /* Each element of an array of blocks goes to a buffer of its own. */
    bool names_buffer = block->is_captured || glsl_has_layout(block->qualifiers, LAYOUT_XFB_BUFFER);
    int64_t last_buffer = block->next_capture.buffer + glsl_element_count(instances) - 1;
    if (names_buffer && last_buffer >= MIN(c->options->limits.max_transform_feedback_buffers, SHADER_MAX_XFB_BUFFERS))
        glsl_error(c, block->position, "there is no transform feedback buffer %lld", (long long)last_buffer);
}
