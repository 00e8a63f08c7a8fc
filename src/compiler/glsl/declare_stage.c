/* Layouts that stand alone: what a shader says about its stage, and the defaults for later declarations
 * (GLSL 4.60, 4.4). */
#include "compiler/glsl/declare.h"

#define LOCAL_SIZE_LAYOUTS (BIT(LAYOUT_LOCAL_SIZE_X) | BIT(LAYOUT_LOCAL_SIZE_Y) | BIT(LAYOUT_LOCAL_SIZE_Z))

void glsl_check_stage(glsl_compiler *c)
{
    source_position start = {.line = 1, .column = 1};
    if (c->stage == STAGE_COMPUTE)
        glsl_require(c, start, FEATURE_COMPUTE);
    else if (c->stage == STAGE_GEOMETRY)
        glsl_require(c, start, FEATURE_GEOMETRY);
    else if (c->stage == STAGE_TESS_CONTROL || c->stage == STAGE_TESS_EVALUATION)
        glsl_require(c, start, FEATURE_TESSELLATION);
}

void glsl_size_per_vertex(glsl_compiler *c, glsl_symbol *symbol)
{
    const char *direction = symbol->mode == NIR_MODE_INPUT ? "input" : "output";
    if (!glsl_is_array(symbol->type))
        glsl_error(c, symbol->position, "a %s shader's %s must be an array", shader_stage_name(c->stage), direction);
    symbol->is_per_vertex = true;

    glsl_vertex_arrays *arrays = glsl_vertex_arrays_of(c, symbol->mode);
    if (symbol->mode == NIR_MODE_INPUT && c->stage != STAGE_GEOMETRY) {
        arrays->length = (uint32_t)c->options->limits.max_patch_vertices;
        arrays->is_fixed = true;
    }
    uint32_t length = symbol->type->length;
    if (length && arrays->length && length != arrays->length)
        glsl_error(c, symbol->position, "`%s' has %u elements, but the shader's %ss have %u", symbol->name->text,
                   length, direction, arrays->length);
    if (length)
        arrays->length = length;
    else if (arrays->is_fixed)
        glsl_resize_array(c, symbol, type_array(&c->shader->types, symbol->type->element, arrays->length),
                          symbol->position);
}

static void fix_vertex_count(glsl_compiler *c, source_position position, nir_variable_mode mode, uint32_t count)
{
    glsl_vertex_arrays *arrays = glsl_vertex_arrays_of(c, mode);
    if (arrays->length && arrays->length != count)
        glsl_error(c, position, "this layout gives %u vertices, but an earlier array has %u elements", count,
                   arrays->length);
    arrays->length = count;
    arrays->is_fixed = true;

    array_foreach (global, &c->globals) {
        if ((*global)->is_per_vertex && (*global)->mode == mode)
            glsl_size_per_vertex(c, *global);
    }
    if (arrays->builtin_block)
        glsl_size_per_vertex(c, arrays->builtin_block);
}

static void set_once(glsl_compiler *c, const glsl_qualifiers *qualifiers, glsl_layout layout, int32_t *setting)
{
    int32_t value = glsl_layout_or(qualifiers, layout, *setting);
    if (*setting >= 0 && value != *setting)
        glsl_error(c, qualifiers->position, "this layout contradicts an earlier one");
    *setting = value;
}

static void check_count(glsl_compiler *c, const glsl_qualifiers *qualifiers, glsl_layout layout, int32_t least,
                        int32_t most)
{
    int32_t value = glsl_layout_or(qualifiers, layout, least);
    if (value < least || (value > most && glsl_has_layout(qualifiers, layout)))
        glsl_error(c, qualifiers->position, "%s must be from %d to %d, and not %d",
                   glsl_layout_name(qualifiers, layout), least, most, value);
}

static void declare_input_primitive(glsl_compiler *c, const glsl_qualifiers *qualifiers)
{
    static const uint8_t vertex_counts[PRIMITIVE_MODE_COUNT] = {
        [PRIMITIVE_POINTS] = 1,
        [PRIMITIVE_LINES] = 2,
        [PRIMITIVE_TRIANGLES] = 3,
        [PRIMITIVE_LINES_ADJACENCY] = 4,
        [PRIMITIVE_TRIANGLES_ADJACENCY] = 6,
    };
    set_once(c, qualifiers, LAYOUT_PRIMITIVE, &c->shader->layout.input_primitive);
    uint32_t count = vertex_counts[c->shader->layout.input_primitive];
    if (!count)
        glsl_error(c, qualifiers->position, "a geometry shader cannot take strips as its input");
    fix_vertex_count(c, qualifiers->position, NIR_MODE_INPUT, count);
}

static void declare_local_size(glsl_compiler *c, const glsl_qualifiers *qualifiers)
{
    const glsl_limits *limits = &c->options->limits;
    uint32_t *sizes = c->shader->layout.local_size;
    uint64_t invocations = 1;
    for (unsigned axis = 0; axis < ARRAY_SIZE(c->shader->layout.local_size); axis++) {
        check_count(c, qualifiers, LAYOUT_LOCAL_SIZE_X + axis, 1, limits->max_compute_work_group_size[axis]);
        uint32_t size = (uint32_t)glsl_layout_or(qualifiers, LAYOUT_LOCAL_SIZE_X + axis, 1);
        if (sizes[axis] && sizes[axis] != size)
            glsl_error(c, qualifiers->position, "this local size contradicts an earlier one");
        sizes[axis] = size;
        invocations *= size;
    }
    if (invocations > (uint64_t)limits->max_compute_work_group_invocations)
        glsl_error(c, qualifiers->position, "a workgroup can have at most %d invocations",
                   limits->max_compute_work_group_invocations);
}

/* The parser has refused the layouts of other stages. */
static void declare_input_layout(glsl_compiler *c, const glsl_qualifiers *qualifiers)
{
    nir_stage_layout *layout = &c->shader->layout;
    glsl_limit_qualifiers(c, qualifiers, BIT(QUALIFIER_IN),
                          BIT(LAYOUT_PRIMITIVE) | BIT(LAYOUT_INVOCATIONS) | BIT(LAYOUT_DOMAIN) | BIT(LAYOUT_SPACING) |
                              BIT(LAYOUT_CLOCKWISE) | BIT(LAYOUT_POINT_MODE) | BIT(LAYOUT_EARLY_FRAGMENT_TESTS) |
                              BIT(LAYOUT_POST_DEPTH_COVERAGE) | LOCAL_SIZE_LAYOUTS,
                          "the inputs' layout");
    if (glsl_has_layout(qualifiers, LAYOUT_PRIMITIVE))
        declare_input_primitive(c, qualifiers);
    check_count(c, qualifiers, LAYOUT_INVOCATIONS, 1, c->options->limits.max_geometry_invocations);
    set_once(c, qualifiers, LAYOUT_INVOCATIONS, &layout->invocations);

    set_once(c, qualifiers, LAYOUT_DOMAIN, &layout->tess_primitive);
    set_once(c, qualifiers, LAYOUT_SPACING, &layout->tess_spacing);
    set_once(c, qualifiers, LAYOUT_CLOCKWISE, &layout->tess_clockwise);
    layout->tess_point_mode |= glsl_has_layout(qualifiers, LAYOUT_POINT_MODE);

    /* ARB_post_depth_coverage: it implies early tests. */
    layout->post_depth_coverage |= glsl_has_layout(qualifiers, LAYOUT_POST_DEPTH_COVERAGE);
    layout->early_fragment_tests |=
        layout->post_depth_coverage || glsl_has_layout(qualifiers, LAYOUT_EARLY_FRAGMENT_TESTS);

    if (qualifiers->layout_mask & LOCAL_SIZE_LAYOUTS)
        declare_local_size(c, qualifiers);
}

static void declare_output_layout(glsl_compiler *c, const glsl_qualifiers *qualifiers)
{
    nir_stage_layout *layout = &c->shader->layout;
    const glsl_limits *limits = &c->options->limits;
    glsl_limit_qualifiers(c, qualifiers, BIT(QUALIFIER_OUT),
                          BIT(LAYOUT_PRIMITIVE) | BIT(LAYOUT_MAX_VERTICES) | BIT(LAYOUT_VERTICES) |
                              BIT(LAYOUT_BLEND_SUPPORT) | (GLSL_CAPTURE_LAYOUTS & ~BIT(LAYOUT_XFB_OFFSET)),
                          "the outputs' layout");
    int32_t primitive = glsl_layout_or(qualifiers, LAYOUT_PRIMITIVE, PRIMITIVE_POINTS);
    if (primitive != PRIMITIVE_POINTS && primitive != PRIMITIVE_LINE_STRIP && primitive != PRIMITIVE_TRIANGLE_STRIP)
        glsl_error(c, qualifiers->position, "a geometry shader's output must be points, line_strip or triangle_strip");
    set_once(c, qualifiers, LAYOUT_PRIMITIVE, &layout->output_primitive);
    check_count(c, qualifiers, LAYOUT_MAX_VERTICES, 0, limits->max_geometry_output_vertices);
    set_once(c, qualifiers, LAYOUT_MAX_VERTICES, &layout->max_vertices);

    check_count(c, qualifiers, LAYOUT_VERTICES, 1, limits->max_patch_vertices);
    set_once(c, qualifiers, LAYOUT_VERTICES, &layout->tess_vertices);
    if (glsl_has_layout(qualifiers, LAYOUT_VERTICES))
        fix_vertex_count(c, qualifiers->position, NIR_MODE_OUTPUT, (uint32_t)layout->tess_vertices);

    glsl_capture capture = glsl_resolve_capture(c, qualifiers);
    c->interface.default_stream = capture.stream;
    c->interface.default_xfb_buffer = capture.buffer;
    layout->advanced_blending |= glsl_layout_or(qualifiers, LAYOUT_BLEND_SUPPORT, 0);
}

/* The linker refuses defaults that are both bindless and bound. */
static void declare_handle_defaults(glsl_compiler *c, const glsl_qualifiers *qualifiers)
{
    int32_t all = c->interface.default_handles |= glsl_layout_or(qualifiers, LAYOUT_HANDLES, 0);
    c->shader->layout.bindless_defaults = all & HANDLES_BINDLESS;
    c->shader->layout.bound_defaults = all >> HANDLES_BOUND_SHIFT;
}

static void declare_block_defaults(glsl_compiler *c, const glsl_qualifiers *qualifiers)
{
    bool is_uniform = glsl_is_qualified(qualifiers, QUALIFIER_UNIFORM);
    glsl_block_defaults *defaults = is_uniform ? &c->interface.uniform_defaults : &c->interface.storage_defaults;
    glsl_limit_qualifiers(c, qualifiers, STORAGE_QUALIFIERS,
                          BIT(LAYOUT_PACKING) | BIT(LAYOUT_ROW_MAJOR) | (is_uniform ? BIT(LAYOUT_HANDLES) : 0),
                          "the default of blocks");
    defaults->packing = glsl_layout_or(qualifiers, LAYOUT_PACKING, (int32_t)defaults->packing);
    defaults->row_major = glsl_layout_or(qualifiers, LAYOUT_ROW_MAJOR, defaults->row_major);
    if (is_uniform && defaults->packing == PACKING_STD430)
        glsl_error(c, qualifiers->position, "only a buffer block can be std430");
    declare_handle_defaults(c, qualifiers);
}

void glsl_declare_defaults(glsl_compiler *c, const glsl_qualifiers *qualifiers)
{
    if (c->function || !qualifiers->layout_mask)
        glsl_error(c, qualifiers->position, "these qualifiers need a type and a name");
    if (glsl_is_qualified(qualifiers, QUALIFIER_IN))
        declare_input_layout(c, qualifiers);
    else if (glsl_is_qualified(qualifiers, QUALIFIER_OUT))
        declare_output_layout(c, qualifiers);
    else if (glsl_is_qualified(qualifiers, QUALIFIER_UNIFORM) && glsl_has_layout(qualifiers, LAYOUT_OFFSET))
        glsl_warn(c, qualifiers->position, "this layout has no effect without the type atomic_uint");
    else if (qualifiers->mask & (BIT(QUALIFIER_UNIFORM) | BIT(QUALIFIER_BUFFER)))
        declare_block_defaults(c, qualifiers);
    else
        glsl_error(c, qualifiers->position, "a layout on its own needs `in', `out', `uniform' or `buffer'");
}
