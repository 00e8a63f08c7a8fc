#include <strings.h>

#include "compiler/glsl/check.h"
#include "compiler/glsl/parser.h"

static const struct {
    const char *name;
    /* Those that it cannot stand with. */
    uint32_t rivals;
    /* Before GLSL 4.20, qualifiers come in this order. */
    uint8_t rank;
    shader_precision precision;
    interpolation_mode interpolation;
} qualifier_rows[QUALIFIER_COUNT] = {
    [QUALIFIER_INVARIANT] = {"invariant", .rank = 1},
    [QUALIFIER_LAYOUT] = {"layout", .rank = 2},
    [QUALIFIER_SMOOTH] = {"smooth", INTERPOLATION_QUALIFIERS, 2, .interpolation = INTERPOLATE_SMOOTH},
    [QUALIFIER_FLAT] = {"flat", INTERPOLATION_QUALIFIERS, 2, .interpolation = INTERPOLATE_FLAT},
    [QUALIFIER_NOPERSPECTIVE] = {"noperspective", INTERPOLATION_QUALIFIERS, 2,
                                 .interpolation = INTERPOLATE_NOPERSPECTIVE},
    [QUALIFIER_CENTROID] = {"centroid", .rank = 3},
    [QUALIFIER_CONST] = {"const", .rank = 3},
    [QUALIFIER_ATTRIBUTE] = {"attribute", STORAGE_QUALIFIERS, .rank = 4},
    [QUALIFIER_VARYING] = {"varying", STORAGE_QUALIFIERS, .rank = 4},
    [QUALIFIER_UNIFORM] = {"uniform", STORAGE_QUALIFIERS, .rank = 4},
    [QUALIFIER_IN] = {"in", STORAGE_QUALIFIERS, .rank = 4},
    [QUALIFIER_OUT] = {"out", STORAGE_QUALIFIERS, .rank = 4},
    [QUALIFIER_INOUT] = {"inout", STORAGE_QUALIFIERS, .rank = 4},
    [QUALIFIER_LOWP] = {"lowp", PRECISION_QUALIFIERS, 5, .precision = PRECISION_LOW},
    [QUALIFIER_MEDIUMP] = {"mediump", PRECISION_QUALIFIERS, 5, .precision = PRECISION_MEDIUM},
    [QUALIFIER_HIGHP] = {"highp", PRECISION_QUALIFIERS, 5, .precision = PRECISION_HIGH},
};

/* The value of a layout that is written "name = value". */
#define GIVEN (-1)

typedef struct layout_row {
    const char *name;
    glsl_layout layout;
    int32_t value;
    glsl_feature feature;
} layout_row;

static const layout_row layout_rows[] = {
    {"location", LAYOUT_LOCATION, GIVEN, FEATURE_EXPLICIT_LOCATION},
    {"index", LAYOUT_INDEX, GIVEN, FEATURE_BLEND_INDEX},
    {"binding", LAYOUT_BINDING, GIVEN, FEATURE_EXPLICIT_BINDING},
    {"std140", LAYOUT_PACKING, PACKING_STD140, FEATURE_UNIFORM_BLOCKS},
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
};

/* A layout's name may be a reserved word, so this looks at the token before the parser would. */
static const layout_row *parse_layout_name(glsl_compiler *c)
{
    glsl_token name;
    glsl_preprocess(c, &name);
    if (name.kind != TOKEN_IDENTIFIER)
        glsl_fail_expected(c, &name, "the name of a layout");
    for (const layout_row *row = layout_rows; row < layout_rows + ARRAY_SIZE(layout_rows); row++) {
        /* Desktop GLSL ignores case here (GLSL 4.60, 4.4). */
        if ((c->is_es ? strcmp(row->name, name.text) : strcasecmp(row->name, name.text)) != 0)
            continue;
        glsl_require(c, name.position, row->feature);
        glsl_advance(c);
        return row;
    }
    glsl_error(c, name.position, "`%s' is not a layout", name.text);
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

/* Where a layout is given twice, the last counts. */
static void parse_layouts(glsl_compiler *c, glsl_qualifiers *qualifiers)
{
    if (c->token.kind != '(')
        glsl_fail_expected(c, &c->token, "`('");
    do {
        const layout_row *row = parse_layout_name(c);
        int32_t value = row->value == GIVEN ? parse_layout_value(c, row->name) : row->value;
        if (row->layout == LAYOUT_PRIMITIVE && glsl_has_layout(qualifiers, row->layout) &&
            !glsl_has(c, FEATURE_FREE_QUALIFIER_ORDER))
            glsl_error(c, qualifiers->position, "a layout can name only one primitive");
        if (row->layout == LAYOUT_BLEND_SUPPORT)
            value |= qualifiers->layouts[row->layout];
        qualifiers->layouts[row->layout] = value;
        qualifiers->layout_mask |= BIT(row->layout);
    } while (c->token.kind == ',');
    glsl_expect(c, ')');
}

void glsl_parse_qualifiers(glsl_compiler *c, glsl_qualifiers *qualifiers)
{
    *qualifiers = (glsl_qualifiers){.position = c->token.position};
    for (unsigned rank = 0; c->token.kind == TOKEN_QUALIFIER;) {
        glsl_qualifier qualifier = c->token.value;
        bool may_repeat = qualifier == QUALIFIER_LAYOUT && glsl_has(c, FEATURE_FREE_QUALIFIER_ORDER);
        uint32_t clashes = qualifiers->mask & (qualifier_rows[qualifier].rivals | BIT(qualifier));
        if (clashes && !may_repeat)
            glsl_error(c, c->token.position, "`%s' cannot follow `%s'", qualifier_rows[qualifier].name,
                       qualifier_rows[floor_log2(clashes)].name);
        if (qualifier_rows[qualifier].rank < rank)
            glsl_require(c, c->token.position, FEATURE_FREE_QUALIFIER_ORDER);

        rank = qualifier_rows[qualifier].rank;
        qualifiers->mask |= BIT(qualifier);
        qualifiers->precision |= qualifier_rows[qualifier].precision;
        qualifiers->interpolation |= qualifier_rows[qualifier].interpolation;
        glsl_advance(c);
        if (qualifier == QUALIFIER_LAYOUT)
            parse_layouts(c, qualifiers);
    }
}

void glsl_limit_qualifiers(glsl_compiler *c, const glsl_qualifiers *qualifiers, uint32_t allowed,
                           uint32_t allowed_layouts, const char *subject)
{
    uint32_t extra = qualifiers->mask & ~(allowed | BIT(QUALIFIER_LAYOUT));
    if (extra)
        glsl_error(c, qualifiers->position, "%s cannot be `%s'", subject, qualifier_rows[floor_log2(extra)].name);

    uint32_t extra_layouts = qualifiers->layout_mask & ~allowed_layouts;
    for (const layout_row *row = layout_rows; extra_layouts && row < layout_rows + ARRAY_SIZE(layout_rows); row++) {
        if ((extra_layouts & BIT(row->layout)) && (row->value == GIVEN || row->layout == LAYOUT_BLEND_SUPPORT ||
                                                   row->value == qualifiers->layouts[row->layout]))
            glsl_error(c, qualifiers->position, "%s cannot have layout(%s)", subject, row->name);
    }
}
