/* The names and values in layout() (GLSL 4.60, 4.4). */
#include <strings.h>

#include "compiler/glsl/check.h"
#include "compiler/glsl/parser.h"

/* The value of a layout that is written "name = value". */
#define GIVEN (-1)

typedef struct layout_row {
    const char *name;
    glsl_layout layout;
    int32_t value;
    glsl_feature feature;
} layout_row;

static const layout_row layout_rows[] = {
    {"location", LAYOUT_LOCATION, GIVEN, FEATURE_ANY_LOCATION},
    {"component", LAYOUT_COMPONENT, GIVEN, FEATURE_ENHANCED_LAYOUTS},
    {"index", LAYOUT_INDEX, GIVEN, FEATURE_ANY_INDEX},
    {"binding", LAYOUT_BINDING, GIVEN, FEATURE_EXPLICIT_BINDING},
    {"offset", LAYOUT_OFFSET, GIVEN, FEATURE_ANY_OFFSET},
    {"align", LAYOUT_ALIGN, GIVEN, FEATURE_ENHANCED_LAYOUTS},
    {"std140", LAYOUT_PACKING, PACKING_STD140, FEATURE_UNIFORM_BLOCKS},
    {"std430", LAYOUT_PACKING, PACKING_STD430, FEATURE_STORAGE_BLOCKS},
    {"shared", LAYOUT_PACKING, PACKING_SHARED, FEATURE_UNIFORM_BLOCKS},
    {"packed", LAYOUT_PACKING, PACKING_PACKED, FEATURE_UNIFORM_BLOCKS},
    {"row_major", LAYOUT_ROW_MAJOR, true, FEATURE_UNIFORM_BLOCKS},
    {"column_major", LAYOUT_ROW_MAJOR, false, FEATURE_UNIFORM_BLOCKS},
    {"origin_upper_left", LAYOUT_ORIGIN_UPPER_LEFT, true, FEATURE_COORDINATE_CONVENTIONS},
    {"pixel_center_integer", LAYOUT_PIXEL_CENTER_INTEGER, true, FEATURE_COORDINATE_CONVENTIONS},
    {"noncoherent", LAYOUT_NONCOHERENT, true, FEATURE_NONCOHERENT_FETCH},
    {"blend_support_multiply", LAYOUT_BLEND_SUPPORT, BIT(0), FEATURE_BLEND_SUPPORT},
    {"blend_support_screen", LAYOUT_BLEND_SUPPORT, BIT(1), FEATURE_BLEND_SUPPORT},
    {"blend_support_overlay", LAYOUT_BLEND_SUPPORT, BIT(2), FEATURE_BLEND_SUPPORT},
    {"blend_support_darken", LAYOUT_BLEND_SUPPORT, BIT(3), FEATURE_BLEND_SUPPORT},
    {"blend_support_lighten", LAYOUT_BLEND_SUPPORT, BIT(4), FEATURE_BLEND_SUPPORT},
    {"blend_support_colordodge", LAYOUT_BLEND_SUPPORT, BIT(5), FEATURE_BLEND_SUPPORT},
    {"blend_support_colorburn", LAYOUT_BLEND_SUPPORT, BIT(6), FEATURE_BLEND_SUPPORT},
    {"blend_support_hardlight", LAYOUT_BLEND_SUPPORT, BIT(7), FEATURE_BLEND_SUPPORT},
    {"blend_support_softlight", LAYOUT_BLEND_SUPPORT, BIT(8), FEATURE_BLEND_SUPPORT},
    {"blend_support_difference", LAYOUT_BLEND_SUPPORT, BIT(9), FEATURE_BLEND_SUPPORT},
    {"blend_support_exclusion", LAYOUT_BLEND_SUPPORT, BIT(10), FEATURE_BLEND_SUPPORT},
    {"blend_support_hsl_hue", LAYOUT_BLEND_SUPPORT, BIT(11), FEATURE_BLEND_SUPPORT},
    {"blend_support_hsl_saturation", LAYOUT_BLEND_SUPPORT, BIT(12), FEATURE_BLEND_SUPPORT},
    {"blend_support_hsl_color", LAYOUT_BLEND_SUPPORT, BIT(13), FEATURE_BLEND_SUPPORT},
    {"blend_support_hsl_luminosity", LAYOUT_BLEND_SUPPORT, BIT(14), FEATURE_BLEND_SUPPORT},
    {"blend_support_all_equations", LAYOUT_BLEND_SUPPORT, BIT(15) - 1, FEATURE_BLEND_SUPPORT},
    {"bindless_sampler", LAYOUT_HANDLES, HANDLES_BINDLESS_SAMPLER, FEATURE_HANDLES},
    {"bound_sampler", LAYOUT_HANDLES, HANDLES_BOUND_SAMPLER, FEATURE_HANDLES},
    {"bindless_image", LAYOUT_HANDLES, HANDLES_BINDLESS_IMAGE, FEATURE_HANDLES},
    {"bound_image", LAYOUT_HANDLES, HANDLES_BOUND_IMAGE, FEATURE_HANDLES},
    {"depth_any", LAYOUT_DEPTH, 1, FEATURE_CONSERVATIVE_DEPTH},
    {"depth_greater", LAYOUT_DEPTH, 2, FEATURE_CONSERVATIVE_DEPTH},
    {"depth_less", LAYOUT_DEPTH, 3, FEATURE_CONSERVATIVE_DEPTH},
    {"depth_unchanged", LAYOUT_DEPTH, 4, FEATURE_CONSERVATIVE_DEPTH},
    {"points", LAYOUT_PRIMITIVE, PRIMITIVE_POINTS, FEATURE_GEOMETRY_LAYOUTS},
    {"lines", LAYOUT_PRIMITIVE, PRIMITIVE_LINES, FEATURE_GEOMETRY_LAYOUTS},
    {"lines_adjacency", LAYOUT_PRIMITIVE, PRIMITIVE_LINES_ADJACENCY, FEATURE_GEOMETRY_LAYOUTS},
    {"line_strip", LAYOUT_PRIMITIVE, PRIMITIVE_LINE_STRIP, FEATURE_GEOMETRY_LAYOUTS},
    {"triangles", LAYOUT_PRIMITIVE, PRIMITIVE_TRIANGLES, FEATURE_GEOMETRY_LAYOUTS},
    {"triangles_adjacency", LAYOUT_PRIMITIVE, PRIMITIVE_TRIANGLES_ADJACENCY, FEATURE_GEOMETRY_LAYOUTS},
    {"triangle_strip", LAYOUT_PRIMITIVE, PRIMITIVE_TRIANGLE_STRIP, FEATURE_GEOMETRY_LAYOUTS},
    {"max_vertices", LAYOUT_MAX_VERTICES, GIVEN, FEATURE_GEOMETRY_LAYOUTS},
    {"invocations", LAYOUT_INVOCATIONS, GIVEN, FEATURE_INVOCATIONS},
    {"stream", LAYOUT_STREAM, GIVEN, FEATURE_STREAMS},
    {"xfb_buffer", LAYOUT_XFB_BUFFER, GIVEN, FEATURE_FEEDBACK_LAYOUTS},
    {"xfb_offset", LAYOUT_XFB_OFFSET, GIVEN, FEATURE_FEEDBACK_LAYOUTS},
    {"xfb_stride", LAYOUT_XFB_STRIDE, GIVEN, FEATURE_FEEDBACK_LAYOUTS},
    {"vertices", LAYOUT_VERTICES, GIVEN, FEATURE_TESS_CONTROL_LAYOUTS},
    {"triangles", LAYOUT_DOMAIN, PRIMITIVE_TRIANGLES, FEATURE_TESS_EVALUATION_LAYOUTS},
    {"quads", LAYOUT_DOMAIN, PRIMITIVE_QUADS, FEATURE_TESS_EVALUATION_LAYOUTS},
    {"isolines", LAYOUT_DOMAIN, PRIMITIVE_LINES, FEATURE_TESS_EVALUATION_LAYOUTS},
    {"equal_spacing", LAYOUT_SPACING, TESS_SPACING_EQUAL, FEATURE_TESS_EVALUATION_LAYOUTS},
    {"fractional_even_spacing", LAYOUT_SPACING, TESS_SPACING_FRACTIONAL_EVEN, FEATURE_TESS_EVALUATION_LAYOUTS},
    {"fractional_odd_spacing", LAYOUT_SPACING, TESS_SPACING_FRACTIONAL_ODD, FEATURE_TESS_EVALUATION_LAYOUTS},
    {"cw", LAYOUT_CLOCKWISE, true, FEATURE_TESS_EVALUATION_LAYOUTS},
    {"ccw", LAYOUT_CLOCKWISE, false, FEATURE_TESS_EVALUATION_LAYOUTS},
    {"point_mode", LAYOUT_POINT_MODE, true, FEATURE_TESS_EVALUATION_LAYOUTS},
    {"early_fragment_tests", LAYOUT_EARLY_FRAGMENT_TESTS, true, FEATURE_EARLY_FRAGMENT_TESTS},
    {"post_depth_coverage", LAYOUT_POST_DEPTH_COVERAGE, true, FEATURE_POST_DEPTH_COVERAGE},
    {"local_size_x", LAYOUT_LOCAL_SIZE_X, GIVEN, FEATURE_COMPUTE},
    {"local_size_y", LAYOUT_LOCAL_SIZE_Y, GIVEN, FEATURE_COMPUTE},
    {"local_size_z", LAYOUT_LOCAL_SIZE_Z, GIVEN, FEATURE_COMPUTE},
    {"rgba32f", LAYOUT_FORMAT, FORMAT_R32G32B32A32_FLOAT, FEATURE_IMAGES},
    {"rgba16f", LAYOUT_FORMAT, FORMAT_R16G16B16A16_FLOAT, FEATURE_IMAGES},
    {"rg32f", LAYOUT_FORMAT, FORMAT_R32G32_FLOAT, FEATURE_ALL_IMAGE_FORMATS},
    {"rg16f", LAYOUT_FORMAT, FORMAT_R16G16_FLOAT, FEATURE_ALL_IMAGE_FORMATS},
    {"r11f_g11f_b10f", LAYOUT_FORMAT, FORMAT_R11G11B10_FLOAT, FEATURE_ALL_IMAGE_FORMATS},
    {"r32f", LAYOUT_FORMAT, FORMAT_R32_FLOAT, FEATURE_IMAGES},
    {"r16f", LAYOUT_FORMAT, FORMAT_R16_FLOAT, FEATURE_ALL_IMAGE_FORMATS},
    {"rgba16", LAYOUT_FORMAT, FORMAT_R16G16B16A16_UNORM, FEATURE_ALL_IMAGE_FORMATS},
    {"rgb10_a2", LAYOUT_FORMAT, FORMAT_R10G10B10A2_UNORM, FEATURE_ALL_IMAGE_FORMATS},
    {"rgba8", LAYOUT_FORMAT, FORMAT_R8G8B8A8_UNORM, FEATURE_IMAGES},
    {"rg16", LAYOUT_FORMAT, FORMAT_R16G16_UNORM, FEATURE_ALL_IMAGE_FORMATS},
    {"rg8", LAYOUT_FORMAT, FORMAT_R8G8_UNORM, FEATURE_ALL_IMAGE_FORMATS},
    {"r16", LAYOUT_FORMAT, FORMAT_R16_UNORM, FEATURE_ALL_IMAGE_FORMATS},
    {"r8", LAYOUT_FORMAT, FORMAT_R8_UNORM, FEATURE_ALL_IMAGE_FORMATS},
    {"rgba16_snorm", LAYOUT_FORMAT, FORMAT_R16G16B16A16_SNORM, FEATURE_ALL_IMAGE_FORMATS},
    {"rgba8_snorm", LAYOUT_FORMAT, FORMAT_R8G8B8A8_SNORM, FEATURE_IMAGES},
    {"rg16_snorm", LAYOUT_FORMAT, FORMAT_R16G16_SNORM, FEATURE_ALL_IMAGE_FORMATS},
    {"rg8_snorm", LAYOUT_FORMAT, FORMAT_R8G8_SNORM, FEATURE_ALL_IMAGE_FORMATS},
    {"r16_snorm", LAYOUT_FORMAT, FORMAT_R16_SNORM, FEATURE_ALL_IMAGE_FORMATS},
    {"r8_snorm", LAYOUT_FORMAT, FORMAT_R8_SNORM, FEATURE_ALL_IMAGE_FORMATS},
    {"rgba32i", LAYOUT_FORMAT, FORMAT_R32G32B32A32_SINT, FEATURE_IMAGES},
    {"rgba16i", LAYOUT_FORMAT, FORMAT_R16G16B16A16_SINT, FEATURE_IMAGES},
    {"rgba8i", LAYOUT_FORMAT, FORMAT_R8G8B8A8_SINT, FEATURE_IMAGES},
    {"rg32i", LAYOUT_FORMAT, FORMAT_R32G32_SINT, FEATURE_ALL_IMAGE_FORMATS},
    {"rg16i", LAYOUT_FORMAT, FORMAT_R16G16_SINT, FEATURE_ALL_IMAGE_FORMATS},
    {"rg8i", LAYOUT_FORMAT, FORMAT_R8G8_SINT, FEATURE_ALL_IMAGE_FORMATS},
    {"r32i", LAYOUT_FORMAT, FORMAT_R32_SINT, FEATURE_IMAGES},
    {"r16i", LAYOUT_FORMAT, FORMAT_R16_SINT, FEATURE_ALL_IMAGE_FORMATS},
    {"r8i", LAYOUT_FORMAT, FORMAT_R8_SINT, FEATURE_ALL_IMAGE_FORMATS},
    {"rgba32ui", LAYOUT_FORMAT, FORMAT_R32G32B32A32_UINT, FEATURE_IMAGES},
    {"rgba16ui", LAYOUT_FORMAT, FORMAT_R16G16B16A16_UINT, FEATURE_IMAGES},
    {"rgb10_a2ui", LAYOUT_FORMAT, FORMAT_R10G10B10A2_UINT, FEATURE_ALL_IMAGE_FORMATS},
    {"rgba8ui", LAYOUT_FORMAT, FORMAT_R8G8B8A8_UINT, FEATURE_IMAGES},
    {"rg32ui", LAYOUT_FORMAT, FORMAT_R32G32_UINT, FEATURE_ALL_IMAGE_FORMATS},
    {"rg16ui", LAYOUT_FORMAT, FORMAT_R16G16_UINT, FEATURE_ALL_IMAGE_FORMATS},
    {"rg8ui", LAYOUT_FORMAT, FORMAT_R8G8_UINT, FEATURE_ALL_IMAGE_FORMATS},
    {"r32ui", LAYOUT_FORMAT, FORMAT_R32_UINT, FEATURE_IMAGES},
    {"r16ui", LAYOUT_FORMAT, FORMAT_R16_UINT, FEATURE_ALL_IMAGE_FORMATS},
    {"r8ui", LAYOUT_FORMAT, FORMAT_R8_UINT, FEATURE_ALL_IMAGE_FORMATS},
};

/* A layout's name may be a reserved word, so this looks at the token before the parser would. */
static const layout_row *parse_layout_name(glsl_compiler *c)
{
    glsl_token name;
    glsl_preprocess(c, &name);
    if (name.kind != TOKEN_IDENTIFIER)
        glsl_fail_expected(c, &name, "the name of a layout");
    const layout_row *found = NULL;
    for (const layout_row *row = layout_rows; row < layout_rows + ARRAY_SIZE(layout_rows); row++) {
        /* Desktop GLSL ignores case here (GLSL 4.60, 4.4). */
        if ((c->is_es ? strcmp(row->name, name.text) : strcasecmp(row->name, name.text)) != 0)
            continue;
        /* Two stages have a layout called `triangles'. */
        found = row;
        if (glsl_has(c, row->feature))
            break;
    }
    if (!found)
        glsl_error(c, name.position, "`%s' is not a layout", name.text);
    glsl_require(c, name.position, found->feature);
    glsl_advance(c);
    return found;
}

static int32_t parse_layout_value(glsl_compiler *c, const char *name)
{
    glsl_expect(c, '=');
    glsl_expression *expression = glsl_parse_conditional(c);
    if (expression->kind != EXPRESSION_CONSTANT)
        glsl_require(c, expression->position, FEATURE_LAYOUT_EXPRESSIONS);
    int64_t value = glsl_constant_integer(c, expression, "a layout's value");
    if (value < 0 || value > INT32_MAX)
        glsl_error(c, expression->position, "%s cannot be %lld", name, (long long)value);
    return (int32_t)value;
}

static bool adds_up(glsl_layout layout)
{
    return layout == LAYOUT_BLEND_SUPPORT || layout == LAYOUT_HANDLES;
}

static void check_repetition(glsl_compiler *c, const glsl_qualifiers *qualifiers, const layout_row *row)
{
    if (row->layout == LAYOUT_PRIMITIVE && !glsl_has(c, FEATURE_FREE_QUALIFIER_ORDER))
        glsl_error(c, qualifiers->position, "a layout can name only one primitive");
    if (row->value == GIVEN && row->layout != LAYOUT_BINDING && row->layout != LAYOUT_OFFSET)
        glsl_require(c, qualifiers->position, FEATURE_REPEATED_LAYOUTS);
}

/* Where a layout is given twice, the last counts. */
void glsl_parse_layouts(glsl_compiler *c, glsl_qualifiers *qualifiers)
{
    if (c->token.kind != '(')
        glsl_fail_expected(c, &c->token, "`('");
    do {
        const layout_row *row = parse_layout_name(c);
        int32_t value = row->value == GIVEN ? parse_layout_value(c, row->name) : row->value;
        if (glsl_has_layout(qualifiers, row->layout))
            check_repetition(c, qualifiers, row);
        if (adds_up(row->layout))
            value |= qualifiers->layouts[row->layout];
        qualifiers->layouts[row->layout] = value;
        qualifiers->layout_mask |= BIT(row->layout);
    } while (c->token.kind == ',');
    glsl_expect(c, ')');
}

static bool gives_value(const layout_row *row, int32_t value)
{
    return row->value == GIVEN || (adds_up(row->layout) ? row->value & value : row->value == value);
}

const char *glsl_layout_name(const glsl_qualifiers *qualifiers, glsl_layout layout)
{
    const layout_row *row = layout_rows;
    while (row->layout != layout || !gives_value(row, qualifiers->layouts[layout]))
        row++;
    return row->name;
}
