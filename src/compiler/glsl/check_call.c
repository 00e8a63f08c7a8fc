/* Calls, and the choice among overloads (GLSL 4.60, 6.1). */
#include "compiler/glsl/builtin_functions.h"
#include "compiler/glsl/check.h"

#define MAX_LISTED_CANDIDATES 12
#define TEXTURE_COST 32
#define BUILTIN_COST 3

typedef struct call_site {
    source_position position;
    const glsl_name *name;
    glsl_expression **arguments;
    uint32_t count;
} call_site;

/* One of the two is set. */
typedef struct candidate {
    glsl_function *function;
    const glsl_overload *overload;
} candidate;

typedef ARRAY_OF(candidate) candidate_list;

typedef struct parameter {
    const shader_type *type;
    bool is_in;
    bool is_out;
} parameter;

static uint32_t parameter_count(candidate callee)
{
    return callee.function ? callee.function->parameter_count : callee.overload->parameter_count;
}

static parameter parameter_of(candidate callee, uint32_t index)
{
    if (callee.function) {
        const glsl_symbol *symbol = callee.function->parameters[index];
        return (parameter){symbol->type, symbol->is_in, symbol->is_out};
    }
    bool is_out = callee.overload->out_mask & BIT(index);
    return (parameter){glsl_decode_type(callee.overload->parameters[index]), !is_out, is_out};
}

static bool accepts(glsl_compiler *c, candidate callee, const call_site *call, bool must_be_exact)
{
    if (parameter_count(callee) != call->count)
        return false;
    for (uint32_t i = 0; i < call->count; i++) {
        parameter wanted = parameter_of(callee, i);
        const shader_type *given = call->arguments[i]->type;
        if (given != wanted.type && (must_be_exact || (wanted.is_in && !glsl_converts(c, given, wanted.type)) ||
                                     (wanted.is_out && !glsl_converts(c, wanted.type, given))))
            return false;
    }
    return true;
}

/* Before GLSL 1.30, a shader's own function hides all built-in ones of its name (GLSL 1.20, 6.1). */
static unsigned visible_builtin_count(const glsl_compiler *c, const glsl_name *name)
{
    return name->functions && !glsl_version_reaches(c, 130, 100) ? 0 : name->predefined->overload_count;
}

/* The built-in overload that takes exactly these arguments, whether the shader may use it or not; or NULL. */
static const glsl_overload *find_exact_builtin(const glsl_compiler *c, const call_site *call)
{
    glsl_type_code codes[GLSL_MAX_BUILTIN_PARAMETERS] = {0};
    if (call->count > GLSL_MAX_BUILTIN_PARAMETERS)
        return NULL;
    for (uint32_t i = 0; i < call->count; i++)
        codes[i] = glsl_encode_type(call->arguments[i]->type);

    const glsl_overload *overloads = &glsl_overloads[call->name->predefined->first_overload];
    for (unsigned i = 0, count = visible_builtin_count(c, call->name); i < count; i++) {
        if (overloads[i].parameter_count == call->count && !memcmp(overloads[i].parameters, codes, sizeof(codes)))
            return &overloads[i];
    }
    return NULL;
}

static candidate_list list_candidates(glsl_compiler *c, const glsl_name *name)
{
    candidate_list list = {0};
    for (glsl_function *function = name->functions; function; function = function->next_overload)
        array_push(c->pool, &list, (candidate){.function = function});
    const glsl_overload *overloads = &glsl_overloads[name->predefined->first_overload];
    for (unsigned i = 0, count = visible_builtin_count(c, name); i < count; i++) {
        if (glsl_allows(c, &glsl_conditions[overloads[i].condition]))
            array_push(c->pool, &list, (candidate){.overload = &overloads[i]});
    }
    return list;
}

static const char *call_text(glsl_compiler *c, const call_site *call)
{
    text_buffer text = {.pool = c->pool};
    for (uint32_t i = 0; i < call->count; i++)
        text_printf(&text, "%s%s", i ? ", " : "", call->arguments[i]->type->name);
    return arena_printf(c->pool, "%s(%s)", call->name->text, text_string(&text));
}

static noreturn void fail_with_candidates(glsl_compiler *c, const call_site *call, const char *problem,
                                          const candidate_list *candidates)
{
    text_buffer text = {.pool = c->pool};
    for (uint32_t i = 0; i < MIN(candidates->count, MAX_LISTED_CANDIDATES); i++) {
        text_printf(&text, "%s(", i ? ", " : "");
        for (uint32_t j = 0; j < parameter_count(candidates->items[i]); j++)
            text_printf(&text, "%s%s", j ? ", " : "", parameter_of(candidates->items[i], j).type->name);
        text_append(&text, ")", 1);
    }
    glsl_error(c, call->position, "%s %s; the function takes %s%s", call_text(c, call), problem, text_string(&text),
               candidates->count > MAX_LISTED_CANDIDATES ? " and more" : "");
}

static noreturn void fail_without_match(glsl_compiler *c, const call_site *call, const candidate_list *candidates)
{
    const glsl_overload *unavailable = find_exact_builtin(c, call);
    if (!unavailable && !candidates->count && call->name->predefined->overload_count)
        unavailable = &glsl_overloads[call->name->predefined->first_overload];
    if (unavailable)
        glsl_fail_condition(c, call->position, call_text(c, call), &glsl_conditions[unavailable->condition]);
    if (!candidates->count)
        glsl_fail_unknown_name(c, call->position, call->name, "a function");
    fail_with_candidates(c, call, "matches no overload", candidates);
}

static bool has_same_parameters(candidate a, candidate b)
{
    for (uint32_t i = 0; i < parameter_count(a); i++) {
        if (parameter_of(a, i).type != parameter_of(b, i).type)
            return false;
    }
    return true;
}

/* GLSL 4.60, 6.1: whether converting to `a` is better than to `b`. Some pairs have no order. */
static bool is_closer(const shader_type *given, parameter a, parameter b)
{
    if (a.type == b.type || b.type == given)
        return false;
    return a.type == given || (a.is_in && a.type->base != TYPE_DOUBLE && b.type->base == TYPE_DOUBLE);
}

static bool is_better(const call_site *call, candidate a, candidate b)
{
    bool wins_somewhere = false;
    for (uint32_t i = 0; i < call->count; i++) {
        const shader_type *given = call->arguments[i]->type;
        if (is_closer(given, parameter_of(b, i), parameter_of(a, i)))
            return false;
        wins_somewhere |= is_closer(given, parameter_of(a, i), parameter_of(b, i));
    }
    return wins_somewhere;
}

static candidate choose_best(glsl_compiler *c, const call_site *call, const candidate_list *matches)
{
    const candidate *best = matches->items;
    array_foreach (rival, matches) {
        if (is_better(call, *rival, *best))
            best = rival;
    }
    array_foreach (rival, matches) {
        if (rival != best && !(glsl_has(c, FEATURE_RANKED_OVERLOADS) && is_better(call, *best, *rival)))
            fail_with_candidates(c, call, "is ambiguous", matches);
    }
    return *best;
}

static candidate choose_overload(glsl_compiler *c, const call_site *call)
{
    for (glsl_function *function = call->name->functions; function; function = function->next_overload) {
        if (accepts(c, (candidate){.function = function}, call, true))
            return (candidate){.function = function};
    }
    const glsl_overload *exact = find_exact_builtin(c, call);
    if (exact && glsl_allows(c, &glsl_conditions[exact->condition]))
        return (candidate){.overload = exact};

    candidate_list candidates = list_candidates(c, call->name);
    candidate_list matches = {0};
    array_foreach (callee, &candidates) {
        /* The shader's own come first, and each hides the built-in one with its parameters. */
        if (accepts(c, *callee, call, false) && !(matches.count && has_same_parameters(matches.items[0], *callee)))
            array_push(c->pool, &matches, *callee);
    }
    if (!matches.count)
        fail_without_match(c, call, &candidates);
    return choose_best(c, call, &matches);
}

static void check_texel_offset(glsl_compiler *c, const glsl_expression *offset)
{
    const glsl_limits *limits = &c->options->limits;
    for (unsigned i = 0; i < offset->type->rows; i++) {
        int32_t value = (int32_t)offset->bits[i];
        if (value < limits->min_program_texel_offset || value > limits->max_program_texel_offset)
            glsl_error(c, offset->position, "the texel offset %d is outside %d to %d", value,
                       limits->min_program_texel_offset, limits->max_program_texel_offset);
    }
}

static glsl_expression *builtin_call_node(glsl_compiler *c, const call_site *call, const glsl_overload *overload)
{
    const glsl_recipe *recipe = &glsl_recipes[overload->recipe];
    bits_foreach (i, overload->constant_mask) {
        if (!call->arguments[i]->is_constant)
            glsl_error(c, call->arguments[i]->position, "argument %u of %s() must be a constant expression",
                       (unsigned)i + 1, call->name->text);
        call->arguments[i] = glsl_fold(c, call->arguments[i]);
        if (recipe->flags & RECIPE_OFFSET)
            check_texel_offset(c, call->arguments[i]);
    }

    const shader_type *type = glsl_decode_type(overload->result);
    glsl_expression *node =
        glsl_expression_create(c, EXPRESSION_BUILTIN_CALL, call->position, type, call->arguments, call->count);
    bool reads_texture = call->count && call->arguments[0]->type->base == TYPE_SAMPLER;
    node->overload = overload;
    node->has_effects |= overload->out_mask || (recipe->flags & RECIPE_EFFECT);
    if (node->has_effects || (recipe->flags & RECIPE_NEVER_CONSTANT) || !glsl_has(c, FEATURE_CONSTANT_BUILTIN_CALLS))
        node->is_constant = false;
    node->cost = node->is_constant ? 0 : MIN(node->cost + (reads_texture ? TEXTURE_COST : BUILTIN_COST), UINT8_MAX);
    if (reads_texture)
        node->precision = call->arguments[0]->precision;
    if (recipe->precision && c->is_es)
        node->precision = recipe->precision;
    return node;
}

glsl_expression *glsl_check_call(glsl_compiler *c, source_position position, glsl_name *name,
                                 glsl_expression **arguments, uint32_t count)
{
    if (name->symbol && !(glsl_functions_have_own_names(c) && name->symbol->scope == 0))
        glsl_error(c, position, "`%s' is not a function here: the variable on line %u hides it", name->text,
                   name->symbol->position.line);
    call_site call = {position, name, arguments, count};
    candidate callee = choose_overload(c, &call);
    for (uint32_t i = 0; i < count; i++) {
        if (callee.overload && !callee.overload->out_mask &&
            callee.overload->parameters[i] == glsl_encode_type(arguments[i]->type))
            continue;
        parameter wanted = parameter_of(callee, i);
        if (wanted.is_out)
            glsl_check_writable(c, arguments[i]);
        else
            arguments[i] = glsl_convert(c, arguments[i], wanted.type, "the argument");
    }
    if (callee.overload)
        return builtin_call_node(c, &call, callee.overload);

    if (c->function) {
        array_push(c->pool, &callee.function->callers, c->function);
        c->function->open_call_count++;
    }
    glsl_expression *node =
        glsl_expression_create(c, EXPRESSION_CALL, position, callee.function->return_type, arguments, count);
    node->function = callee.function;
    node->precision = callee.function->return_precision;
    node->is_constant = false;
    node->has_effects = true;
    return node;
}

/* Strikes off each function whose callees are all struck off. Any that are left reach a cycle. */
void glsl_check_recursion(glsl_compiler *c)
{
    ARRAY_OF(glsl_function *) cleared = {0};
    array_foreach (function, &c->functions) {
        if (!(*function)->open_call_count)
            array_push(c->pool, &cleared, *function);
    }
    for (uint32_t i = 0; i < cleared.count; i++) {
        const glsl_function *callee = cleared.items[i];
        array_foreach (caller, &callee->callers) {
            if (--(*caller)->open_call_count == 0)
                array_push(c->pool, &cleared, *caller);
        }
    }
    array_foreach (function, &c->functions) {
        if ((*function)->open_call_count)
            glsl_error(c, (*function)->position, "%s() leads to a recursive call, which GLSL does not allow",
                       (*function)->name->text);
    }
}
