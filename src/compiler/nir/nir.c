#include "compiler/nir/nir.h"

#include "util/half.h"

const char *shader_stage_name(shader_stage stage)
{
    static const char *const names[STAGE_COUNT] = {
        [STAGE_VERTEX] = "vertex",
        [STAGE_TESS_CONTROL] = "tessellation control",
        [STAGE_TESS_EVALUATION] = "tessellation evaluation",
        [STAGE_GEOMETRY] = "geometry",
        [STAGE_FRAGMENT] = "fragment",
        [STAGE_COMPUTE] = "compute",
    };
    return names[stage];
}

nir_shader *nir_shader_create(arena *pool, shader_stage stage)
{
    nir_shader *shader = ARENA_NEW(pool, nir_shader);
    shader->pool = pool;
    shader->types.interned.pool = pool;
    shader->stage = stage;
    shader->layout.input_primitive = -1;
    shader->layout.output_primitive = -1;
    shader->layout.max_vertices = -1;
    shader->layout.invocations = -1;
    shader->layout.tess_vertices = -1;
    shader->layout.tess_primitive = -1;
    shader->layout.tess_spacing = -1;
    shader->layout.tess_clockwise = -1;
    for (unsigned buffer = 0; buffer < SHADER_MAX_XFB_BUFFERS; buffer++)
        shader->layout.xfb_stride[buffer] = -1;
    list_init(&shader->variables);
    list_init(&shader->functions);
    return shader;
}

nir_function *nir_function_create(nir_shader *shader, const char *name, uint32_t parameter_count)
{
    nir_function *function = ARENA_NEW(shader->pool, nir_function);
    function->name = arena_strdup(shader->pool, name);
    function->parameters = ARENA_NEW_ARRAY(shader->pool, nir_variable *, parameter_count);
    function->parameter_count = parameter_count;
    function->subroutine_index = -1;
    list_init(&function->locals);
    list_append(&shader->functions, &function->link);
    return function;
}

nir_block *nir_block_create(nir_shader *shader)
{
    nir_block *block = ARENA_NEW(shader->pool, nir_block);
    list_init(&block->instrs);
    return block;
}

void nir_function_define(nir_shader *shader, nir_function *function)
{
    function->body = nir_block_create(shader);
    list_append(&function->body->instrs, &nir_instr_create(shader, NIR_OP_RETURN, 0, 0)->link);
}

nir_variable *nir_variable_create(nir_shader *shader, nir_function *function, nir_variable_mode mode,
                                  const shader_type *type, const char *name)
{
    nir_variable *variable = ARENA_NEW(shader->pool, nir_variable);
    variable->name = name ? arena_strdup(shader->pool, name) : NULL;
    variable->type = type;
    variable->mode = mode;
    variable->index = shader->variable_count++;
    variable->location = -1;
    variable->binding = -1;
    variable->component = -1;
    variable->xfb_buffer = -1;
    variable->xfb_offset = -1;
    variable->highest_index = -1;
    if (mode == NIR_MODE_PARAMETER)
        list_init(&variable->link);
    else
        list_append(mode == NIR_MODE_LOCAL ? &function->locals : &shader->variables, &variable->link);
    return variable;
}

static void init_values(nir_shader *shader, nir_instr *instr, nir_value *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        values[i].instr = instr;
        values[i].index = shader->value_count++;
    }
}

nir_value *nir_values_create(nir_shader *shader, nir_instr *instr, uint32_t count)
{
    nir_value *values = ARENA_NEW_ARRAY(shader->pool, nir_value, count);
    init_values(shader, instr, values, count);
    return values;
}

nir_instr *nir_instr_create(nir_shader *shader, nir_op op, uint32_t source_count, uint32_t result_count)
{
    /* One allocation keeps an instruction next to its results and sources in the cache. */
    size_t size = sizeof(nir_instr) + result_count * sizeof(nir_value) + source_count * sizeof(nir_value *);
    nir_instr *instr = arena_alloc(shader->pool, size);
    instr->op = op;
    instr->source_count = source_count;
    instr->result_count = result_count;
    instr->results = (nir_value *)(instr + 1);
    instr->sources = (nir_value **)(instr->results + result_count);
    init_values(shader, instr, instr->results, result_count);
    return instr;
}

void nir_instr_remove(nir_instr *instr)
{
    list_remove(&instr->link);
}

void nir_replace_value(nir_value *value, nir_value *replacement)
{
    replacement = nir_resolve(replacement);
    if (replacement != value)
        value->replacement = replacement;
}

nir_tex_args nir_tex_sources(const nir_instr *tex)
{
    nir_tex_args args = {0};
    nir_value *const *source = tex->sources;
    bits_foreach (member, tex->tex.present)
        args.sources[member] = *source++;
    return args;
}

unsigned nir_tex_member(const nir_instr *tex, uint32_t source)
{
    uint32_t members = tex->tex.present;
    for (uint32_t i = 0; i < source; i++)
        members &= members - 1;
    return (unsigned)__builtin_ctz(members);
}

/* Folds a double's low word into one bit of its high word. That fits a float, and rounds to the same half. */
static float with_sticky_bit(double value)
{
    uint64_t bits = nir_float_to_bits(value, 64);
    uint64_t low_word = bits & UINT32_MAX;
    return (float)nir_bits_to_float((bits - low_word) | (low_word ? BIT64(32) : 0), 64);
}

uint64_t nir_float_to_bits(double value, unsigned bits)
{
    if (bits == 16)
        return float_to_half(with_sticky_bit(value));
    if (bits == 32)
        return float_to_bits((float)value);
    uint64_t result;
    memcpy(&result, &value, sizeof(result));
    return result;
}

double nir_bits_to_float(uint64_t value, unsigned bits)
{
    if (bits == 16)
        return half_to_float(value);
    if (bits == 32)
        return bits_to_float(value);
    double result;
    memcpy(&result, &value, sizeof(result));
    return result;
}

uint64_t nir_constant_uint(const nir_value *value)
{
    return value->instr->constant;
}

int64_t nir_constant_int(const nir_value *value)
{
    return nir_sign_extend(value->instr->constant, value->bits);
}

double nir_constant_float(const nir_value *value)
{
    return nir_bits_to_float(value->instr->constant, value->bits);
}
