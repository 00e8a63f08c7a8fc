/* The streams and transform feedback buffers to which outputs go (GLSL 4.60, 4.4.2). The linker finds overlaps. */
#include "compiler/glsl/check.h"
#include "compiler/glsl/declare.h"

#define WORD_BYTES 4

static int32_t max_stride(const glsl_compiler *c)
{
    return c->options->limits.max_transform_feedback_interleaved_components * WORD_BYTES;
}

static void record_stride(glsl_compiler *c, const glsl_qualifiers *qualifiers, int32_t buffer)
{
    int32_t stride = qualifiers->layouts[LAYOUT_XFB_STRIDE];
    int32_t unit = glsl_has(c, FEATURE_FLOAT16) || glsl_has(c, FEATURE_INT16) ? WORD_BYTES / 2 : WORD_BYTES;
    int32_t *known = &c->shader->layout.xfb_stride[buffer];
    if (stride % unit || stride > max_stride(c))
        glsl_error(c, qualifiers->position, "xfb_stride must be a multiple of %d, and at most %d", unit, max_stride(c));
    if (*known >= 0 && *known != stride)
        glsl_error(c, qualifiers->position, "buffer %d already has the stride %d", buffer, *known);
    *known = stride;
}

static glsl_capture resolve(glsl_compiler *c, const glsl_qualifiers *qualifiers, int32_t stream, int32_t buffer)
{
    const glsl_limits *limits = &c->options->limits;
    stream = glsl_layout_or(qualifiers, LAYOUT_STREAM, stream);
    buffer = glsl_layout_or(qualifiers, LAYOUT_XFB_BUFFER, buffer);
    if (stream && stream >= MIN(limits->max_vertex_streams, SHADER_MAX_STREAMS))
        glsl_error(c, qualifiers->position, "there is no stream %d", stream);
    if (buffer && buffer >= MIN(limits->max_transform_feedback_buffers, SHADER_MAX_XFB_BUFFERS))
        glsl_error(c, qualifiers->position, "there is no transform feedback buffer %d", buffer);
    if (glsl_has_layout(qualifiers, LAYOUT_XFB_STRIDE))
        record_stride(c, qualifiers, buffer);
    if (qualifiers->layout_mask & GLSL_CAPTURE_LAYOUTS & ~BIT(LAYOUT_STREAM))
        c->shader->layout.uses_xfb = true;
    return (glsl_capture){(uint8_t)stream, buffer, glsl_layout_or(qualifiers, LAYOUT_XFB_OFFSET, -1)};
}

glsl_capture glsl_resolve_capture(glsl_compiler *c, const glsl_qualifiers *qualifiers)
{
    return resolve(c, qualifiers, c->interface.default_stream, c->interface.default_xfb_buffer);
}

glsl_capture glsl_resolve_member_capture(glsl_compiler *c, const glsl_qualifiers *qualifiers, glsl_capture block)
{
    glsl_capture member = resolve(c, qualifiers, block.stream, block.buffer);
    if (member.stream != block.stream)
        glsl_error(c, qualifiers->position, "a member must have its block's stream, which is %d", block.stream);
    if (member.buffer != block.buffer)
        glsl_error(c, qualifiers->position, "a member must have its block's xfb_buffer, which is %d", block.buffer);
    return member;
}

unsigned glsl_capture_alignment(const shader_type *type)
{
    if (type_contains_kind(type, TYPE_KIND_OPAQUE))
        return sizeof(uint64_t);
    unsigned widest = 1;
    for (type_base base = 0; base < TYPE_BASE_COUNT; base++) {
        if (type_contains_base(type, base))
            widest = MAX(widest, type_bases[base].bits / 8u);
    }
    return widest;
}

static uint64_t captured_bytes(const shader_type *type)
{
    if (glsl_is_array(type))
        return type->length * captured_bytes(type->element);
    if (!type_has_fields(type))
        return (uint64_t)type->scalar_count * glsl_capture_alignment(type);
    uint64_t end = 0;
    for (const type_field *field = type->fields; field < type->fields + type->length; field++)
        end = ALIGN_UP(end, glsl_capture_alignment(field->type)) + captured_bytes(field->type);
    return ALIGN_UP(end, glsl_capture_alignment(type));
}

int64_t glsl_capture_end(glsl_compiler *c, source_position position, const shader_type *type, int64_t offset)
{
    if (!glsl_is_complete(type))
        glsl_error(c, position, "an array with an xfb_offset needs a size");
    if (offset % glsl_capture_alignment(type))
        glsl_error(c, position, "the xfb_offset of %s must be a multiple of %u", type->name,
                   glsl_capture_alignment(type));
    /* No scalar takes less than a byte, which bounds the walk over the type too. */
    if (offset + (int64_t)type->scalar_count > max_stride(c))
        glsl_error(c, position, "a vertex can take at most %d bytes of a transform feedback buffer", max_stride(c));
    return offset + (int64_t)captured_bytes(type);
}

void glsl_capture_variable(glsl_compiler *c, const glsl_qualifiers *qualifiers, glsl_symbol *symbol)
{
    glsl_capture capture = glsl_resolve_capture(c, qualifiers);
    nir_variable *variable = symbol->variable;
    variable->stream = symbol->is_builtin ? 0 : capture.stream;
    variable->xfb_offset = capture.offset;
    if (capture.offset >= 0 || glsl_has_layout(qualifiers, LAYOUT_XFB_BUFFER))
        variable->xfb_buffer = capture.buffer;
    if (capture.offset >= 0)
        glsl_capture_end(c, qualifiers->position, glsl_vertex_type(symbol), capture.offset);
}
