/* Parameter bindings (ARB_vertex_program, 2.14.3.2), and their places in the constant buffer. */
#include "compiler/arb/compiler.h"
#include "util/float_text.h"

#define VECTOR_BYTES 16

/* In a name, "?" becomes Front or Back, and "[]" gets the index. */
typedef struct state_row {
    arb_path path;
    const char *state[4];
} state_row;

/* clang-format off */
#define MATERIAL(name) {{"state.material.?." name, BOTH_STAGES, 1}, {"gl_?Material." name}}
#define LIGHT(name, ...) {{"state.light[]." name, BOTH_STAGES, ARB_FIXED_UNITS}, {__VA_ARGS__}}
#define PRODUCT(name) {{"state.lightprod[].?." name, BOTH_STAGES, ARB_FIXED_UNITS}, {"gl_?LightProduct[]." name}}
#define PLANES(letter, capital)                                                                                        \
    {{"state.texgen[?].eye." letter, VERTEX_ONLY, ARB_FIXED_UNITS}, {"gl_EyePlane" capital "[]"}},                     \
    {{"state.texgen[?].object." letter, VERTEX_ONLY, ARB_FIXED_UNITS}, {"gl_ObjectPlane" capital "[]"}}
/* clang-format on */

static const state_row state_rows[] = {
    MATERIAL("ambient"),
    MATERIAL("diffuse"),
    MATERIAL("specular"),
    MATERIAL("emission"),
    MATERIAL("shininess"),
    LIGHT("ambient", "gl_LightSource[].ambient"),
    LIGHT("diffuse", "gl_LightSource[].diffuse"),
    LIGHT("specular", "gl_LightSource[].specular"),
    LIGHT("position", "gl_LightSource[].position"),
    LIGHT("attenuation", "eka_LightAttenuation[]", [3] = "gl_LightSource[].spotExponent"),
    LIGHT("spot.direction", "gl_LightSource[].spotDirection", [3] = "gl_LightSource[].spotCosCutoff"),
    LIGHT("half", "gl_LightSource[].halfVector"),
    {{"state.lightmodel.ambient", BOTH_STAGES, 1}, {"gl_LightModel.ambient"}},
    {{"state.lightmodel.?.scenecolor", BOTH_STAGES, 1}, {"gl_?LightModelProduct.sceneColor"}},
    PRODUCT("ambient"),
    PRODUCT("diffuse"),
    PRODUCT("specular"),
    PLANES("s", "S"),
    PLANES("t", "T"),
    PLANES("r", "R"),
    PLANES("q", "Q"),
    {{"state.texenv[?].color", FRAGMENT_ONLY, ARB_FIXED_UNITS}, {"gl_TextureEnvColor[]"}},
    {{"state.fog.color", BOTH_STAGES, 1}, {"gl_Fog.color"}},
    {{"state.fog.params", BOTH_STAGES, 1}, {"gl_Fog.density", "gl_Fog.start", "gl_Fog.end", "gl_Fog.scale"}},
    {{"state.clip[].plane", VERTEX_ONLY, ARB_FIXED_UNITS}, {"gl_ClipPlane[]"}},
    {{"state.point.size", VERTEX_ONLY, 1},
     {"gl_Point.size", "gl_Point.sizeMin", "gl_Point.sizeMax", "gl_Point.fadeThresholdSize"}},
    {{"state.point.attenuation", VERTEX_ONLY, 1}, {"eka_PointAttenuation"}},
    {{"state.depth.range", FRAGMENT_ONLY, 1}, {"gl_DepthRange.near", "gl_DepthRange.far", "gl_DepthRange.diff"}},
};

typedef struct matrix_row {
    arb_path path;
    arb_matrix matrix;
} matrix_row;

static const matrix_row matrix_rows[] = {
    {{"state.matrix.modelview[?]", BOTH_STAGES, 1}, ARB_MATRIX_MODELVIEW},
    {{"state.matrix.projection", BOTH_STAGES, 1}, ARB_MATRIX_PROJECTION},
    {{"state.matrix.mvp", BOTH_STAGES, 1}, ARB_MATRIX_MODELVIEW_PROJECTION},
    {{"state.matrix.texture[?]", BOTH_STAGES, ARB_FIXED_UNITS}, ARB_MATRIX_TEXTURE0},
    {{"state.matrix.program[]", BOTH_STAGES, ARB_FIXED_UNITS}, ARB_MATRIX_PROGRAM0},
};

static arb_parameter *intern(arb_compiler *c, const void *key, size_t key_size, arb_parameter parameter)
{
    arb_parameter *known = map_find(&c->parameters, key, key_size);
    if (known)
        return known;
    parameter.slot = -1;
    known = arena_copy(&c->scratch, &parameter, sizeof(parameter));
    map_find_or_add(&c->parameters, arena_copy(&c->scratch, key, key_size), key_size)->value = known;
    c->program.counts[ARB_PARAMETERS]++;
    return known;
}

static arb_parameter *state_parameter(arb_compiler *c, const char *const state[4])
{
    arb_parameter parameter = {.constants = {0, 0, 0, 1}};
    text_buffer key = {.pool = &c->scratch};
    for (unsigned i = 0; i < 4; i++) {
        parameter.state[i] = state[i];
        /* The padding makes every key longer than a constant's. */
        text_printf(&key, "%-8s;", state[i] ? state[i] : "");
    }
    return intern(c, key.data, key.length, parameter);
}

static arb_parameter *indexed_parameter(arb_compiler *c, const char *name, uint32_t index)
{
    return state_parameter(c, (const char *[4]){arena_printf(&c->scratch, "%s[%u]", name, index)});
}

static arb_parameter *matrix_parameter(arb_compiler *c, unsigned matrix, unsigned modifier, unsigned row)
{
    return indexed_parameter(c, "eka_MatrixRow", (matrix * 4 + modifier) * 4 + row);
}

static void append(arb_compiler *c, arb_parameters *list, arb_parameter *parameter)
{
    if (list->count == ARB_MAX_PARAMETERS)
        arb_fail(c, c->token, "an array has more than the limit of %u parameters", ARB_MAX_PARAMETERS);
    array_push(&c->scratch, list, parameter);
}

static const char *fill_in_name(arb_compiler *c, const char *pattern, arb_path_match match)
{
    text_buffer name = {.pool = &c->scratch};
    for (; *pattern; pattern++) {
        if (*pattern == '?')
            text_printf(&name, "%s", match.is_back_face ? "Back" : "Front");
        else if (*pattern == '[')
            text_printf(&name, "[%u", match.index);
        else
            text_append(&name, pattern, 1);
    }
    return name.data;
}

static arb_parameter *parse_state(arb_compiler *c)
{
    arb_path_match match = ARB_PARSE_PATH(c, state_rows);
    const state_row *row = match.row;
    const char *state[4] = {0};
    for (unsigned i = 0; i < 4; i++)
        state[i] = row->state[i] ? fill_in_name(c, row->state[i], match) : NULL;
    return state_parameter(c, state);
}

typedef struct index_range {
    uint32_t first;
    uint32_t last;
} index_range;

static index_range parse_range(arb_compiler *c, uint32_t limit, bool is_in_array)
{
    arb_expect(c, "[");
    index_range range = {.first = arb_parse_integer(c, limit)};
    range.last = is_in_array && arb_accept(c, "..") ? arb_parse_integer(c, limit) : range.first;
    if (range.last < range.first)
        arb_fail(c, c->token - 1, "a range cannot end before it begins");
    arb_expect(c, "]");
    return range;
}

static bool accept_member(arb_compiler *c, const char *name)
{
    bool matches = arb_token_is(c->token, ".") && arb_token_is(c->token + 1, name);
    c->token += matches ? 2 : 0;
    return matches;
}

static void parse_matrix(arb_compiler *c, arb_parameters *list, bool is_in_array)
{
    arb_path_match match = ARB_PARSE_PATH(c, matrix_rows);
    unsigned modifier = 0;
    if (accept_member(c, "inverse"))
        modifier = ARB_MATRIX_INVERTED;
    else if (accept_member(c, "transpose"))
        modifier = ARB_MATRIX_TRANSPOSED;
    else if (accept_member(c, "invtrans"))
        modifier = ARB_MATRIX_INVERTED | ARB_MATRIX_TRANSPOSED;

    index_range rows = {0, 3};
    if (accept_member(c, "row"))
        rows = parse_range(c, 4, is_in_array);
    else if (!is_in_array)
        arb_fail_expected(c, "`.row', since a whole matrix needs an array");
    for (unsigned row = rows.first; row <= rows.last; row++)
        append(c, list, matrix_parameter(c, ((const matrix_row *)match.row)->matrix + match.index, modifier, row));
}

static void parse_program_parameters(arb_compiler *c, arb_parameters *list, bool is_in_array)
{
    bool is_local = accept_member(c, "local");
    if (!is_local && !accept_member(c, "env"))
        arb_fail_expected(c, "`.env' or `.local'");
    const char *name = arena_printf(&c->scratch, "eka_%s%s", c->stage == STAGE_VERTEX ? "Vertex" : "Fragment",
                                    is_local ? "Local" : "Env");
    index_range range = parse_range(c, is_local ? ARB_MAX_LOCAL_PARAMETERS : ARB_MAX_ENV_PARAMETERS, is_in_array);
    for (uint32_t index = range.first; index <= range.last; index++)
        append(c, list, indexed_parameter(c, name, index));
}

static float parse_number(arb_compiler *c, const char *what)
{
    bool is_negative = arb_parse_sign(c);
    if (c->token->kind != ARB_TOKEN_INTEGER && c->token->kind != ARB_TOKEN_FLOAT)
        arb_fail_expected(c, what);
    float value = float_from_text((c->token++)->text, NULL);
    return is_negative ? -value : value;
}

static arb_parameter *parse_constant(arb_compiler *c)
{
    arb_parameter parameter = {.constants = {0, 0, 0, 1}, .is_constant = true};
    if (arb_accept(c, "{")) {
        for (unsigned i = 0; i == 0 || (i < 4 && arb_accept(c, ",")); i++)
            parameter.constants[i] = parse_number(c, "a number");
        arb_expect(c, "}");
    } else {
        float value = parse_number(c, "a number, a vector or a binding of state");
        for (unsigned i = 0; i < 4; i++)
            parameter.constants[i] = value;
    }
    return intern(c, parameter.constants, sizeof(parameter.constants), parameter);
}

void arb_parse_parameters(arb_compiler *c, arb_parameters *list, bool is_in_array)
{
    if (arb_accept(c, "program"))
        parse_program_parameters(c, list, is_in_array);
    else if (!arb_token_is(c->token, "state"))
        append(c, list, parse_constant(c));
    else if (arb_token_is(c->token + 1, ".") && arb_token_is(c->token + 2, "matrix"))
        parse_matrix(c, list, is_in_array);
    else
        append(c, list, parse_state(c));
}

static int32_t add_slot(arb_compiler *c, arb_parameter *parameter)
{
    arb_program *program = &c->program;
    int32_t slot = (int32_t)program->constants.count / 4;
    for (unsigned i = 0; i < 4; i++) {
        if (parameter->state[i]) {
            arb_state_read read = {arena_strdup(c->pool, parameter->state[i]),
                                   program->constants.count * sizeof(float)};
            array_push(c->pool, &program->state, read);
        }
        array_push(c->pool, &program->constants, parameter->constants[i]);
    }
    if (parameter->slot < 0)
        parameter->slot = slot;
    return slot;
}

static arb_vector load_slot(nir_builder *b, nir_value *slot)
{
    nir_value *offset = nir_imul(b, slot, nir_imm_int(b, VECTOR_BYTES));
    arb_vector vector;
    for (unsigned i = 0; i < 4; i++)
        vector.c[i] = nir_load_constant(b, nir_iadd(b, offset, nir_imm(b, i * sizeof(float), 32)), 0, 32);
    return vector;
}

arb_vector arb_load_parameter(arb_compiler *c, arb_parameter *parameter)
{
    if (!parameter->is_constant)
        return load_slot(&c->b, nir_imm_int(&c->b, parameter->slot < 0 ? add_slot(c, parameter) : parameter->slot));
    arb_vector vector;
    for (unsigned i = 0; i < 4; i++)
        vector.c[i] = nir_imm_float(&c->b, parameter->constants[i]);
    return vector;
}

/* An index out of range reads another parameter, or zero. */
arb_vector arb_load_indexed(arb_compiler *c, arb_register *array, nir_value *index, const arb_token *name)
{
    if (array->first_slot < 0) {
        array->first_slot = (int32_t)c->program.constants.count / 4;
        array_foreach (item, &array->parameters) {
            arb_parameter *parameter = *item;
            /* ARB_vertex_program, 2.14.3.7 */
            if (parameter->is_in_indexed_array && !parameter->is_constant)
                arb_fail(c, name, "`%s' binds state that is bound twice in arrays with variable indices", name->text);
            c->program.counts[ARB_PARAMETERS] += parameter->is_in_indexed_array;
            parameter->is_in_indexed_array = true;
            add_slot(c, parameter);
        }
    }
    return load_slot(&c->b, nir_iadd(&c->b, index, nir_imm_int(&c->b, array->first_slot)));
}

arb_vector arb_load_state(arb_compiler *c, const char *name)
{
    return arb_load_parameter(c, state_parameter(c, (const char *[4]){name}));
}

arb_vector arb_load_matrix_row(arb_compiler *c, arb_matrix matrix, unsigned row)
{
    return arb_load_parameter(c, matrix_parameter(c, matrix, 0, row));
}
