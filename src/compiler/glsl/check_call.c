/* Calls, and the choice among overloads (GLSL 4.60, 6.1). */
#include "compiler/glsl/check.h"

#define MAX_LISTED_CANDIDATES 12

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
        bool is_same =
            callee.overload ? callee.overload->parameters[i] == glsl_encode_type(given) : given == wanted.type;
        if (!is_same && (must_be_exact || (wanted.is_in && !glsl_converts(c, given, wanted.type)) ||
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

/* The first built-in overload that takes exactly these arguments, or NULL. */
static const glsl_overload *find_exact_builtin(glsl_compiler *c, const call_site *call, bool must_be_allowed)
{
    glsl_type_code codes[GLSL_MAX_BUILTIN_PARAMETERS] = {0};
    if (call->count > GLSL_MAX_BUILTIN_PARAMETERS)
        return NULL;
    for (uint32_t i = 0; i < call->count; i++)
        codes[i] = glsl_encode_type(call->arguments[i]->type);

    const glsl_overload *overloads = &glsl_overloads[call->name->predefined->first_overload];
    for (unsigned i = 0, count = visible_builtin_count(c, call->name); i < count; i++) {
        if (overloads[i].parameter_count == call->count && !memcmp(overloads[i].parameters, codes, sizeof(codes)) &&
            (!must_be_allowed || glsl_allows(c, &glsl_conditions[overloads[i].condition])))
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
    const glsl_overload *unavailable = find_exact_builtin(c, call, false);
    if (!unavailable && !candidates->count && call->name->predefined->overload_count)
        unavailable = &glsl_overloads[call->name->predefined->first_overload];
    if (unavailable)
        glsl_fail_condition(c, call->position, call_text(c, call), &glsl_conditions[unavailable->condition]);
    if (!candidates->count)
        glsl_fail_unknown_name(c, call->position, call->name, "a function");
    fail_with_candidates(c, call, "matches no overload", candidates);
}

/* An earlier match hides one with the same parameters: the shader's own come first, then the more lenient built-in. */
static bool is_hidden(const candidate_list *matches, candidate later)
{
    array_foreach (earlier, matches) {
        uint32_t same = 0;
        while (same < parameter_count(later) && parameter_of(*earlier, same).type == parameter_of(later, same).type)
            same++;
        if (same == parameter_count(later))
            return true;
    }
    return false;
}

/* For an argument of 8 or 16 bits: promotion to int is best, then any integer, and then the narrowest. */
static unsigned distance_from_small(const shader_type *type)
{
    enum {
        FLOAT_PENALTY = 100
    };
    return type->base == TYPE_INT ? 0 : type_bits(type) + (glsl_is_integer(type) ? 0 : FLOAT_PENALTY);
}

/* GLSL 4.60, 6.1: whether converting to `a` is better than to `b`. Some pairs have no order. */
static bool is_closer(const shader_type *given, parameter a, parameter b)
{
    if (a.type == b.type || b.type == given)
        return false;
    if (a.type != given && a.is_in && type_bits(given) < 32)
        return distance_from_small(a.type) < distance_from_small(b.type);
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

static bool ranks_overloads(glsl_compiler *c)
{
    return glsl_has(c, FEATURE_RANKED_OVERLOADS) || glsl_has(c, FEATURE_EXPLICIT_TYPES) ||
           glsl_has(c, FEATURE_FLOAT16) || glsl_has(c, FEATURE_INT16);
}

static candidate choose_best(glsl_compiler *c, const call_site *call, const candidate_list *matches)
{
    const candidate *best = matches->items;
    array_foreach (rival, matches) {
        if (is_better(call, *rival, *best))
            best = rival;
    }
    array_foreach (rival, matches) {
        if (rival != best && !(ranks_overloads(c) && is_better(call, *best, *rival)))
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
    const glsl_overload *exact = find_exact_builtin(c, call, true);
    if (exact)
        return (candidate){.overload = exact};

    candidate_list candidates = list_candidates(c, call->name);
    candidate_list matches = {0};
    array_foreach (callee, &candidates) {
        if (accepts(c, *callee, call, false) && !is_hidden(&matches, *callee))
            array_push(c->pool, &matches, *callee);
    }
    if (!matches.count)
        fail_without_match(c, call, &candidates);
    return choose_best(c, call, &matches);
}

static void pass_arguments(glsl_compiler *c, const call_site *call, candidate callee)
{
    for (uint32_t i = 0; i < call->count; i++) {
        glsl_expression *argument = call->arguments[i];
        if (callee.overload && !callee.overload->out_mask &&
            callee.overload->parameters[i] == glsl_encode_type(argument->type))
            continue;
        parameter wanted = parameter_of(callee, i);
        if (wanted.is_out)
            glsl_check_writable(c, argument);
        else
            call->arguments[i] = glsl_convert(c, argument, wanted.type, "the argument");
    }
}

/* GLSL 4.60, 4.10. Under ARB_shader_image_load_store, not even `restrict' can be dropped. */
static void check_memory_qualifiers_are_kept(glsl_compiler *c, const call_site *call, const glsl_function *function)
{
    unsigned droppable = glsl_version_reaches(c, 420, 310) ? ACCESS_RESTRICT : 0;
    for (uint32_t i = 0; i < call->count; i++) {
        const glsl_symbol *formal = function->parameters[i];
        if (type_contains_base(formal->type, TYPE_IMAGE) && !formal->is_out &&
            (glsl_access_of(call->arguments[i]) & ~(formal->access | droppable)))
            glsl_error(c, call->arguments[i]->position,
                       "parameter %u of %s() lacks a memory qualifier that this image has", i + 1, call->name->text);
    }
}

void glsl_record_call(glsl_compiler *c, glsl_function *caller, glsl_function *callee)
{
    array_push(c->pool, &callee->callers, caller);
    caller->open_call_count++;
}

static glsl_expression *call_node(glsl_compiler *c, const call_site *call, glsl_function *function)
{
    check_memory_qualifiers_are_kept(c, call, function);
    if (c->function)
        glsl_record_call(c, c->function, function);
    glsl_expression *node =
        glsl_expression_create(c, EXPRESSION_CALL, call->position, function->return_type, call->arguments, call->count);
    node->function = function;
    node->precision = function->return_precision;
    node->is_constant = false;
    node->has_effects = true;
    return node;
}

glsl_expression *glsl_check_call(glsl_compiler *c, source_position position, glsl_name *name,
                                 glsl_expression **arguments, uint32_t count)
{
    if (name->symbol && !(glsl_functions_have_own_names(c) && name->symbol->scope == 0))
        glsl_error(c, position, "`%s' is not a function here: the variable on line %u hides it", name->text,
                   name->symbol->position.line);
    glsl_expression *cooperative = glsl_check_cooperative_call(c, position, name, arguments, count);
    if (cooperative)
        return cooperative;
    call_site call = {position, name, arguments, glsl_drop_scope_arguments(c, name, arguments, count)};
    candidate callee = choose_overload(c, &call);
    pass_arguments(c, &call, callee);
    if (callee.overload)
        return glsl_check_builtin_call(c, position, name, callee.overload, arguments);
    return call_node(c, &call, callee.function);
}

glsl_expression *glsl_check_subroutine_call(glsl_compiler *c, source_position position, glsl_expression **arguments,
                                            uint32_t count)
{
    const glsl_symbol *uniform = glsl_root_symbol(arguments[count - 1]);
    if (!uniform)
        glsl_error(c, position, "only a subroutine uniform, or an element of one, can be called");
    call_site call = {position, uniform->name, arguments, count};
    candidate callee = {.function = uniform->dispatcher};
    if (!accepts(c, callee, &call, false))
        glsl_error(c, position, "the arguments of %s() do not fit the subroutine type %s", uniform->name->text,
                   uniform->dispatcher->name->text);
    pass_arguments(c, &call, callee);
    return call_node(c, &call, callee.function);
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
