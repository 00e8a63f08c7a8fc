#include "random_program.h"

#define FUNCTION_COUNT 3
#define VARIABLE_COUNT 5
#define MAX_DEPTH 3
#define ARRAY_LENGTH 6
#define SMALL_MODULUS 997

typedef struct generator {
    nir_builder b;
    uint64_t random;
    bool small_integers;
    nir_variable *variables[VARIABLE_COUNT];
    nir_function *callees[FUNCTION_COUNT];
    unsigned callee_count;
    /* The counter of the innermost loop, or NULL. */
    nir_variable *counter;
} generator;

static uint32_t choose(generator *g, uint32_t limit)
{
    return next_random(&g->random, limit);
}

static nir_value *random_integer(generator *g, unsigned depth);

static nir_value *random_index(generator *g, uint32_t count, unsigned depth)
{
    nir_builder *b = &g->b;
    if (!depth || choose(g, 4))
        return nir_imm_int(b, choose(g, count));
    nir_value *index = g->counter && choose(g, 4) ? nir_load_local(b, g->counter) : random_integer(g, depth - 1);
    return nir_urem(b, nir_iabs(b, index), nir_imm_int(b, count));
}

/* A deref of a scalar or, if allowed, a vector. */
static nir_value *random_place(generator *g, unsigned depth, bool may_be_vector)
{
    nir_value *deref = nir_deref_variable(&g->b, g->variables[choose(g, VARIABLE_COUNT)]);
    for (;;) {
        const shader_type *type = deref->instr->deref.type;
        if (type_is_scalar(type) || (may_be_vector && type_is_vector(type)))
            return deref;
        if (type_has_fields(type))
            deref = nir_deref_field(&g->b, deref, choose(g, type->length));
        else
            deref = nir_deref_element(&g->b, deref, random_index(g, type_index_count(type), depth));
    }
}

static nir_value *random_condition(generator *g, unsigned depth)
{
    static const nir_op comparisons[] = {NIR_OP_ILT, NIR_OP_IGE, NIR_OP_IEQ, NIR_OP_INE};
    static const nir_op connectives[] = {NIR_OP_IAND, NIR_OP_IOR, NIR_OP_IXOR, NIR_OP_IEQ, NIR_OP_INOT};
    bool is_compound = depth && !choose(g, 3);
    nir_value *sources[2];
    for (unsigned i = 0; i < 2; i++)
        sources[i] = is_compound ? random_condition(g, depth - 1) : random_integer(g, depth / 2);
    nir_op op =
        is_compound ? connectives[choose(g, ARRAY_SIZE(connectives))] : comparisons[choose(g, ARRAY_SIZE(comparisons))];
    return nir_alu(&g->b, op, sources, 0);
}

static nir_value *random_leaf(generator *g, unsigned depth)
{
    nir_value *components[NIR_MAX_COMPONENTS];
    switch (choose(g, 4)) {
    case 0:
        return nir_imm_int(&g->b, (int)choose(g, 12) - 3);
    case 1:
        return nir_load_input(&g->b, (nir_io){.slot = choose(g, RUN_INPUTS)});
    default:
        nir_load_deref(&g->b, random_place(g, depth, false), components);
        return components[0];
    }
}

static nir_value *random_integer(generator *g, unsigned depth)
{
    static const nir_op ops[] = {
        NIR_OP_IADD, NIR_OP_ISUB,  NIR_OP_IMUL, NIR_OP_IDIV, NIR_OP_IREM, NIR_OP_IMIN, NIR_OP_IMAX, NIR_OP_INEG,
        NIR_OP_IABS, NIR_OP_ISIGN, NIR_OP_IAND, NIR_OP_IOR,  NIR_OP_IXOR, NIR_OP_ISHL, NIR_OP_USHR, NIR_OP_UDIV,
    };
    const unsigned arithmetic_count = 10;
    nir_builder *b = &g->b;
    if (!depth || !choose(g, 4))
        return random_leaf(g, depth);
    nir_value *first = random_integer(g, depth - 1);
    nir_value *second = random_integer(g, depth - 1);
    if (!choose(g, 8))
        return nir_select(b, random_condition(g, depth - 1), first, second);
    if (!choose(g, 16))
        return nir_b2i(b, random_condition(g, depth - 1), 32);
    if (!choose(g, 16))
        return nir_f2i(b, nir_fmul(b, nir_i2f(b, first, 32), nir_imm_float(b, 0.75f)), 32);
    nir_op op = ops[choose(g, g->small_integers ? arithmetic_count : ARRAY_SIZE(ops))];
    if (g->small_integers && (op == NIR_OP_IDIV || op == NIR_OP_IREM))
        second = nir_select(b, nir_ieq(b, second, nir_imm_int(b, 0)), nir_imm_int(b, 7), second);
    nir_value *result = nir_alu(b, op, (nir_value *[]){first, second}, 0);
    return g->small_integers ? nir_irem(b, result, nir_imm_int(b, SMALL_MODULUS)) : result;
}

static void random_statements(generator *g, unsigned depth);

static void random_output(generator *g, unsigned slot)
{
    nir_value *value = random_integer(g, 2);
    nir_store_output(&g->b, g->small_integers ? nir_i2f(&g->b, value, 32) : value, (nir_io){.slot = slot});
}

static void random_store(generator *g)
{
    nir_value *components[NIR_MAX_COMPONENTS] = {0};
    for (unsigned i = 0; i < NIR_MAX_COMPONENTS; i++)
        components[i] = !i || choose(g, 2) ? random_integer(g, 2) : NULL;
    nir_store_deref(&g->b, random_place(g, 2, true), components);
}

static void random_if(generator *g, unsigned depth)
{
    nir_builder *b = &g->b;
    nir_instr *branch = nir_push_if(b, random_condition(g, 2));
    for (unsigned arm = 0; arm < 2; arm++) {
        if (choose(g, 4))
            random_statements(g, depth + 1);
        unsigned ending = choose(g, 10);
        if (ending == 0)
            nir_return(b);
        else if (ending == 1 && g->counter)
            nir_continue(b, NULL, 0);
        else if (ending <= 3 && g->counter)
            nir_break(b, NULL, 0);
        nir_push_else(b, branch);
    }
    nir_pop_if(b, branch);
}

static void random_loop(generator *g, unsigned depth)
{
    nir_builder *b = &g->b;
    nir_variable *outer_counter = g->counter;
    nir_value *limit = choose(g, 3) ? nir_imm_int(b, choose(g, 5)) : nir_irem(b, random_leaf(g, 0), nir_imm_int(b, 5));
    g->counter = nir_local(b, 32, "counter");
    nir_store_local(b, g->counter, nir_imm_int(b, 0));
    nir_instr *loop = nir_push_loop(b, NULL, 0);
    nir_value *count = nir_load_local(b, g->counter);
    nir_break_if(b, nir_ige(b, count, limit), NULL, 0);
    nir_store_local(b, g->counter, nir_iadd(b, count, nir_imm_int(b, 1)));
    random_statements(g, depth + 1);
    if (!choose(g, 8))
        nir_break(b, NULL, 0);
    nir_pop_loop(b, loop);
    g->counter = outer_counter;
}

static void random_statements(generator *g, unsigned depth)
{
    nir_builder *b = &g->b;
    for (unsigned count = 1 + choose(g, depth ? 3 : 6); count--;) {
        unsigned kind = choose(g, 16);
        if (kind < 4 && depth < MAX_DEPTH) {
            random_if(g, depth);
        } else if (kind < 6 && depth < MAX_DEPTH) {
            random_loop(g, depth);
        } else if (kind == 6 && g->callee_count) {
            nir_function *callee = g->callees[choose(g, g->callee_count)];
            nir_call(b, callee, (nir_value *[]){random_place(g, 1, false)});
        } else if (kind == 7) {
            nir_value *array = nir_deref_field(b, nir_deref_variable(b, g->variables[0]), 1);
            nir_copy_deref(b, array, nir_deref_variable(b, g->variables[1]));
        } else if (kind == 8) {
            nir_discard_if(b, random_condition(g, 1));
        } else if (kind < 11) {
            random_output(g, choose(g, RUN_OUTPUTS));
        } else {
            random_store(g);
        }
    }
}

static nir_variable *random_variable(generator *g, nir_variable_mode mode, const shader_type *type)
{
    nir_variable *variable = nir_variable_create(g->b.shader, g->b.function, mode, type, "v");
    uint64_t *scalars = ARENA_NEW_ARRAY(g->b.shader->pool, uint64_t, type->scalar_count);
    for (uint32_t i = 0; i < type->scalar_count; i++)
        scalars[i] = choose(g, 9);
    variable->initializer = scalars;
    return variable;
}

static void random_function(generator *g, nir_shader *shader, nir_function *function)
{
    const shader_type *integer = type_scalar(TYPE_INT);
    nir_function_define(shader, function);
    g->b = nir_builder_at_end(shader, function);
    g->b.exact = true;
    g->variables[1] =
        random_variable(g, NIR_MODE_LOCAL, type_array(&shader->types, type_vector(TYPE_INT, 2), ARRAY_LENGTH));
    g->variables[2] = random_variable(g, NIR_MODE_LOCAL, type_vector(TYPE_INT, 4));
    g->variables[3] = random_variable(g, NIR_MODE_LOCAL, integer);
    g->variables[4] = random_variable(g, NIR_MODE_LOCAL, integer);
    if (function->parameter_count)
        g->variables[4] = function->parameters[0] = nir_variable_create(shader, NULL, NIR_MODE_PARAMETER, integer, "p");
    random_statements(g, 0);
    for (unsigned slot = 0; slot < RUN_OUTPUTS / 2 && !function->parameter_count; slot++)
        random_output(g, slot);
    nir_end_function(&g->b);
}

nir_shader *random_program(arena *pool, uint64_t seed, bool small_integers)
{
    nir_shader *shader = nir_shader_create(pool, STAGE_FRAGMENT);
    generator g = {.b.shader = shader, .random = seed, .small_integers = small_integers};
    const type_field fields[] = {
        {.name = "scalar", .type = type_scalar(TYPE_INT)},
        {.name = "array", .type = type_array(&shader->types, type_vector(TYPE_INT, 2), ARRAY_LENGTH)},
    };
    g.variables[0] = random_variable(&g, NIR_MODE_GLOBAL, type_struct(&shader->types, "S", fields, ARRAY_SIZE(fields)));
    for (; g.callee_count < FUNCTION_COUNT; g.callee_count++) {
        g.callees[g.callee_count] = nir_function_create(shader, arena_printf(pool, "f%u", g.callee_count), 1);
        random_function(&g, shader, g.callees[g.callee_count]);
    }
    shader->entry = nir_function_create(shader, "main", 0);
    random_function(&g, shader, shader->entry);
    return shader;
}
