/* Uniforms outside blocks: locations, bindings, atomic counters and images (GLSL 4.60, 4.4.3, 4.4.6 to 4.4.8 and 4.10).
 */
#include "compiler/glsl/check.h"
#include "compiler/glsl/declare.h"
#include "format/format.h"

#define COUNTER_BYTES 4

void glsl_apply_binding(glsl_compiler *c, const glsl_qualifiers *qualifiers, glsl_symbol *symbol, int32_t limit)
{
    if (!glsl_has_layout(qualifiers, LAYOUT_BINDING))
        return;
    int64_t last = qualifiers->layouts[LAYOUT_BINDING] + glsl_element_count(symbol->type) - 1;
    if (last >= limit)
        glsl_error(c, qualifiers->position, "binding %lld is beyond the last, which is %d", (long long)last, limit - 1);
    symbol->variable->binding = qualifiers->layouts[LAYOUT_BINDING];
}

/* The linker checks that all its locations exist, and are its own. */
void glsl_apply_uniform_location(glsl_compiler *c, const glsl_qualifiers *qualifiers, nir_variable *variable,
                                 int32_t limit)
{
    if (!glsl_has_layout(qualifiers, LAYOUT_LOCATION))
        return;
    glsl_require(c, qualifiers->position, FEATURE_EXPLICIT_LOCATION);
    glsl_require(c, qualifiers->position, FEATURE_UNIFORM_LOCATIONS);
    variable->has_explicit_location = true;
    variable->location = qualifiers->layouts[LAYOUT_LOCATION];
    if (variable->location >= limit)
        glsl_error(c, qualifiers->position, "location %d is beyond the last, which is %d", variable->location,
                   limit - 1);
}

/* Checks a declaration of counters, and returns where its binding's next offset is kept. */
static uint32_t *counter_cursor(glsl_compiler *c, const glsl_qualifiers *qualifiers)
{
    int32_t binding_count = c->options->limits.max_atomic_counter_bindings;
    glsl_limit_qualifiers(c, qualifiers, BIT(QUALIFIER_UNIFORM) | PRECISION_QUALIFIERS,
                          BIT(LAYOUT_BINDING) | BIT(LAYOUT_OFFSET), "an atomic counter");
    int32_t binding = glsl_layout_or(qualifiers, LAYOUT_BINDING, -1);
    if (binding < 0)
        glsl_error(c, qualifiers->position, "an atomic counter needs layout(binding)");
    if (binding >= binding_count)
        glsl_error(c, qualifiers->position, "binding %d is beyond the last, which is %d", binding, binding_count - 1);
    if (glsl_layout_or(qualifiers, LAYOUT_OFFSET, 0) % COUNTER_BYTES)
        glsl_error(c, qualifiers->position, "an atomic counter's offset must be a multiple of %d", COUNTER_BYTES);
    if (!c->interface.counter_offsets)
        c->interface.counter_offsets = ARENA_NEW_ARRAY(c->pool, uint32_t, binding_count);
    return &c->interface.counter_offsets[binding];
}

void glsl_declare_counter_default(glsl_compiler *c, const glsl_qualifiers *qualifiers)
{
    uint32_t *cursor = counter_cursor(c, qualifiers);
    *cursor = (uint32_t)glsl_layout_or(qualifiers, LAYOUT_OFFSET, (int32_t)*cursor);
}

static uint64_t counters_end(const nir_variable *variable)
{
    return variable->offset + (uint64_t)variable->type->scalar_count * COUNTER_BYTES;
}

static void declare_counter(glsl_compiler *c, const glsl_qualifiers *qualifiers, glsl_symbol *symbol)
{
    uint32_t *cursor = counter_cursor(c, qualifiers);
    if (!glsl_is_complete(symbol->type))
        glsl_error(c, symbol->position, "an array of atomic counters needs a size");
    nir_variable *variable = symbol->variable;
    variable->binding = qualifiers->layouts[LAYOUT_BINDING];
    variable->offset = *cursor;
    int32_t buffer_size = c->options->limits.max_atomic_counter_buffer_size;
    if (counters_end(variable) > (uint64_t)buffer_size)
        glsl_error(c, symbol->position, "`%s' ends beyond the %d bytes that a buffer of counters can have",
                   variable->name, buffer_size);
    *cursor = (uint32_t)counters_end(variable);

    array_foreach (counter, &c->interface.counters) {
        const nir_variable *other = (*counter)->variable;
        if (other->binding == variable->binding && other->offset < *cursor && variable->offset < counters_end(other))
            glsl_error(c, symbol->position, "the counters `%s' and `%s' overlap", other->name, variable->name);
    }
    array_push(c->pool, &c->interface.counters, symbol);
}

static type_base format_result(pixel_format format)
{
    channel_type type = format_describe(format)->channels[0].type;
    return type == CHANNEL_SINT ? TYPE_INT : type == CHANNEL_UINT ? TYPE_UINT : TYPE_FLOAT;
}

static pixel_format check_format(glsl_compiler *c, const glsl_qualifiers *qualifiers, const shader_type *type,
                                 bool needs_format)
{
    const shader_type *image = type_without_arrays(type);
    pixel_format format = glsl_layout_or(qualifiers, LAYOUT_FORMAT, FORMAT_NONE);
    if (needs_format && format == FORMAT_NONE && (c->is_es || !(qualifiers->access & ACCESS_WRITEONLY)))
        glsl_error(c, qualifiers->position, "this %s needs a format%s", image->name,
                   c->is_es ? "" : ", or `writeonly'");
    if (format != FORMAT_NONE && format_result(format) != image->sampler.result)
        glsl_error(c, qualifiers->position, "%s cannot have the format %s", image->name,
                   glsl_layout_name(qualifiers, LAYOUT_FORMAT));
    if (c->is_es && !glsl_is_atomic_format(format) && !(qualifiers->access & (ACCESS_READONLY | ACCESS_WRITEONLY)))
        glsl_error(c, qualifiers->position,
                   "an image must be `readonly' or `writeonly', unless it is r32f, r32i or r32ui");
    /* NV_image_formats has these only where textures do. */
    const format_channel *red = &format_describe(format)->channels[0];
    if (red->bits == 16 && (red->type == CHANNEL_UNORM || red->type == CHANNEL_SNORM))
        glsl_require(c, qualifiers->position, FEATURE_NORM16_IMAGES);
    return format;
}

void glsl_take_handle_qualifiers(glsl_compiler *c, glsl_qualifiers *qualifiers, const shader_type *type,
                                 bool needs_format)
{
    if (type_without_arrays(type)->base != TYPE_IMAGE || !glsl_has(c, FEATURE_HANDLES))
        return;
    check_format(c, qualifiers, type, needs_format);
    qualifiers->mask &= ~MEMORY_QUALIFIERS;
    qualifiers->layout_mask &= ~BIT(LAYOUT_FORMAT);
}

/* Whether the uniform's samplers or images take handles, by its own layout or else by the default. */
static bool is_bindless(glsl_compiler *c, const glsl_qualifiers *qualifiers, const shader_type *type)
{
    int32_t kinds = (type_contains_base(type, TYPE_SAMPLER) ? HANDLES_BINDLESS_SAMPLER | HANDLES_BOUND_SAMPLER : 0) |
                    (type_contains_base(type, TYPE_IMAGE) ? HANDLES_BINDLESS_IMAGE | HANDLES_BOUND_IMAGE : 0);
    int32_t own = glsl_layout_or(qualifiers, LAYOUT_HANDLES, 0);
    if (own & ~kinds)
        glsl_error(c, qualifiers->position, "%s cannot have layout(%s)", type->name,
                   glsl_layout_name(qualifiers, LAYOUT_HANDLES));
    return (own ? own : c->interface.default_handles & kinds) & HANDLES_BINDLESS;
}

static void declare_image(glsl_compiler *c, const glsl_qualifiers *qualifiers, glsl_symbol *symbol)
{
    glsl_limit_qualifiers(c, qualifiers, BIT(QUALIFIER_UNIFORM) | PRECISION_QUALIFIERS | MEMORY_QUALIFIERS,
                          BIT(LAYOUT_LOCATION) | BIT(LAYOUT_BINDING) | BIT(LAYOUT_FORMAT) | BIT(LAYOUT_HANDLES),
                          "an image");
    glsl_apply_binding(c, qualifiers, symbol, c->options->limits.max_image_units);
    symbol->variable->image_format = check_format(c, qualifiers, symbol->type, true);
}

void glsl_declare_uniform(glsl_compiler *c, const glsl_qualifiers *qualifiers, glsl_symbol *symbol)
{
    const glsl_limits *limits = &c->options->limits;
    type_base base = type_without_arrays(symbol->type)->base;
    if (base == TYPE_ATOMIC_COUNTER) {
        declare_counter(c, qualifiers, symbol);
    } else if (base == TYPE_IMAGE) {
        declare_image(c, qualifiers, symbol);
    } else {
        uint32_t memory = type_contains_base(symbol->type, TYPE_IMAGE) ? MEMORY_QUALIFIERS : 0;
        glsl_limit_qualifiers(c, qualifiers, BIT(QUALIFIER_UNIFORM) | ARITHMETIC_QUALIFIERS | memory,
                              BIT(LAYOUT_LOCATION) | BIT(LAYOUT_HANDLES) |
                                  (base == TYPE_SAMPLER ? BIT(LAYOUT_BINDING) : 0),
                              "this uniform");
        glsl_apply_binding(c, qualifiers, symbol, limits->max_combined_texture_image_units);
    }
    symbol->variable->is_bindless = is_bindless(c, qualifiers, symbol->type);
    glsl_apply_uniform_location(c, qualifiers, symbol->variable, limits->max_uniform_locations);
}
