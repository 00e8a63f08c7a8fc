/* The words that qualify a declaration, and their order (GLSL 4.60, 4.12). */
#include "compiler/glsl/parser.h"

static const struct {
    const char *name;
    /* Those that it cannot stand with. */
    uint32_t rivals;
    /* Before GLSL 4.20, qualifiers come in this order. Those of rank 0 may stand anywhere. */
    uint8_t rank;
    shader_precision precision;
    interpolation_mode interpolation;
    uint8_t access;
} qualifier_rows[QUALIFIER_COUNT] = {
    [QUALIFIER_PRECISE] = {"precise", .rank = 1},
    [QUALIFIER_INVARIANT] = {"invariant", .rank = 2},
    [QUALIFIER_LAYOUT] = {"layout", .rank = 3},
    [QUALIFIER_SMOOTH] = {"smooth", INTERPOLATION_QUALIFIERS, 3, .interpolation = INTERPOLATE_SMOOTH},
    [QUALIFIER_FLAT] = {"flat", INTERPOLATION_QUALIFIERS, 3, .interpolation = INTERPOLATE_FLAT},
    [QUALIFIER_NOPERSPECTIVE] = {"noperspective", INTERPOLATION_QUALIFIERS, 3,
                                 .interpolation = INTERPOLATE_NOPERSPECTIVE},
    [QUALIFIER_CENTROID] = {"centroid", AUXILIARY_QUALIFIERS, .rank = 4},
    [QUALIFIER_SAMPLE] = {"sample", AUXILIARY_QUALIFIERS, .rank = 4},
    [QUALIFIER_PATCH] = {"patch", AUXILIARY_QUALIFIERS, .rank = 4},
    [QUALIFIER_CONST] = {"const", .rank = 4},
    [QUALIFIER_ATTRIBUTE] = {"attribute", STORAGE_QUALIFIERS, .rank = 5},
    [QUALIFIER_VARYING] = {"varying", STORAGE_QUALIFIERS, .rank = 5},
    [QUALIFIER_UNIFORM] = {"uniform", STORAGE_QUALIFIERS, .rank = 5},
    [QUALIFIER_IN] = {"in", STORAGE_QUALIFIERS, .rank = 5},
    [QUALIFIER_OUT] = {"out", STORAGE_QUALIFIERS, .rank = 5},
    [QUALIFIER_INOUT] = {"inout", STORAGE_QUALIFIERS, .rank = 5},
    [QUALIFIER_BUFFER] = {"buffer", STORAGE_QUALIFIERS, .rank = 5},
    [QUALIFIER_SHARED] = {"shared", STORAGE_QUALIFIERS, .rank = 5},
    [QUALIFIER_LOWP] = {"lowp", PRECISION_QUALIFIERS, 6, .precision = PRECISION_LOW},
    [QUALIFIER_MEDIUMP] = {"mediump", PRECISION_QUALIFIERS, 6, .precision = PRECISION_MEDIUM},
    [QUALIFIER_HIGHP] = {"highp", PRECISION_QUALIFIERS, 6, .precision = PRECISION_HIGH},
    [QUALIFIER_COHERENT] = {"coherent", .access = ACCESS_COHERENT},
    [QUALIFIER_VOLATILE] = {"volatile", .access = ACCESS_VOLATILE},
    [QUALIFIER_RESTRICT] = {"restrict", .access = ACCESS_RESTRICT},
    [QUALIFIER_READONLY] = {"readonly", .access = ACCESS_READONLY},
    [QUALIFIER_WRITEONLY] = {"writeonly", .access = ACCESS_WRITEONLY},
    [QUALIFIER_SUBROUTINE] = {"subroutine", .rank = 0},
};

/* `highest_rank` is that of the qualifiers before it. */
static void check_place(glsl_compiler *c, const glsl_qualifiers *qualifiers, glsl_qualifier qualifier,
                        unsigned highest_rank)
{
    bool may_repeat = qualifier == QUALIFIER_LAYOUT && glsl_has(c, FEATURE_FREE_QUALIFIER_ORDER);
    uint32_t clashes = qualifiers->mask & (qualifier_rows[qualifier].rivals | BIT(qualifier));
    if (clashes && !may_repeat)
        glsl_error(c, c->token.position, "`%s' cannot follow `%s'", qualifier_rows[qualifier].name,
                   qualifier_rows[floor_log2(clashes)].name);
    unsigned rank = qualifier_rows[qualifier].rank;
    bool is_free = !rank || (qualifiers->mask == BIT(QUALIFIER_CENTROID) && glsl_has(c, FEATURE_EXTENDED_VARYINGS));
    if (rank < highest_rank && !is_free)
        glsl_require(c, c->token.position, FEATURE_FREE_QUALIFIER_ORDER);
}

void glsl_parse_qualifiers(glsl_compiler *c, glsl_qualifiers *qualifiers)
{
    *qualifiers = (glsl_qualifiers){.position = c->token.position};
    for (unsigned rank = 0; c->token.kind == TOKEN_QUALIFIER;) {
        glsl_qualifier qualifier = c->token.value;
        /* EXT_gpu_shader4 calls a fragment shader's output `varying out'. */
        if (qualifier == QUALIFIER_OUT && c->stage == STAGE_FRAGMENT && glsl_has(c, FEATURE_EXTENDED_VARYINGS))
            qualifiers->mask &= ~BIT(QUALIFIER_VARYING);
        check_place(c, qualifiers, qualifier, rank);

        rank = MAX(rank, qualifier_rows[qualifier].rank);
        qualifiers->mask |= BIT(qualifier);
        qualifiers->precision |= qualifier_rows[qualifier].precision;
        qualifiers->interpolation |= qualifier_rows[qualifier].interpolation;
        qualifiers->access |= qualifier_rows[qualifier].access;
        c->has_precise |= qualifier == QUALIFIER_PRECISE;
        glsl_advance(c);
        if (qualifier == QUALIFIER_LAYOUT)
            glsl_parse_layouts(c, qualifiers);
        if (qualifier == QUALIFIER_SUBROUTINE && c->token.kind == '(')
            glsl_parse_subroutine_types(c, qualifiers);
    }
}

void glsl_limit_qualifiers(glsl_compiler *c, const glsl_qualifiers *qualifiers, uint32_t allowed,
                           uint32_t allowed_layouts, const char *subject)
{
    uint32_t extra = qualifiers->mask & ~(allowed | BIT(QUALIFIER_LAYOUT));
    if (extra)
        glsl_error(c, qualifiers->position, "%s cannot be `%s'", subject, qualifier_rows[floor_log2(extra)].name);

    uint32_t extra_layouts = qualifiers->layout_mask & ~allowed_layouts;
    if (extra_layouts)
        glsl_error(c, qualifiers->position, "%s cannot have layout(%s)", subject,
                   glsl_layout_name(qualifiers, floor_log2(extra_layouts)));
}
