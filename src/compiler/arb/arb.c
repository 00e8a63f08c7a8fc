/* A program's options and declarations, and the order of a compile. */
#include "compiler/arb/compiler.h"
#include "compiler/nir/nir_passes.h"

typedef struct option_row {
    const char *name;
    uint8_t stages;
    arb_option option;
    /* A program may have only one option of this group. */
    uint32_t group;
} option_row;

static const option_row option_rows[] = {
    {"ARB_position_invariant", VERTEX_ONLY, OPTION_POSITION_INVARIANT, 0},
    {"ARB_precision_hint_fastest", FRAGMENT_ONLY, OPTION_FASTEST, OPTION_FASTEST | OPTION_NICEST},
    {"ARB_precision_hint_nicest", FRAGMENT_ONLY, OPTION_NICEST, OPTION_FASTEST | OPTION_NICEST},
    {"ARB_fog_linear", FRAGMENT_ONLY, OPTION_FOG_LINEAR, FOG_OPTIONS},
    {"ARB_fog_exp", FRAGMENT_ONLY, OPTION_FOG_EXP, FOG_OPTIONS},
    {"ARB_fog_exp2", FRAGMENT_ONLY, OPTION_FOG_EXP2, FOG_OPTIONS},
    {"ARB_fragment_program_shadow", FRAGMENT_ONLY, OPTION_SHADOW, 0},
    {"ARB_draw_buffers", FRAGMENT_ONLY, OPTION_DRAW_BUFFERS, 0},
    {"ATI_draw_buffers", FRAGMENT_ONLY, OPTION_DRAW_BUFFERS, 0},
    {"ARB_fragment_coord_origin_upper_left", FRAGMENT_ONLY, OPTION_ORIGIN_UPPER_LEFT, 0},
    {"ARB_fragment_coord_pixel_center_integer", FRAGMENT_ONLY, OPTION_PIXEL_CENTER_INTEGER, 0},
};

static const struct {
    const char *noun;
    uint32_t limit;
    uint8_t stages;
} resources[ARB_RESOURCE_COUNT] = {
    [ARB_INSTRUCTIONS] = {"instructions", ARB_MAX_INSTRUCTIONS, BOTH_STAGES},
    [ARB_ALU_INSTRUCTIONS] = {"arithmetic instructions", ARB_MAX_INSTRUCTIONS, FRAGMENT_ONLY},
    [ARB_TEX_INSTRUCTIONS] = {"texture instructions", ARB_MAX_INSTRUCTIONS, FRAGMENT_ONLY},
    [ARB_TEX_INDIRECTIONS] = {"texture indirections", ARB_MAX_INSTRUCTIONS, FRAGMENT_ONLY},
    [ARB_TEMPORARIES] = {"temporaries", ARB_MAX_TEMPORARIES, BOTH_STAGES},
    [ARB_PARAMETERS] = {"parameters", ARB_MAX_PARAMETERS, BOTH_STAGES},
    [ARB_ATTRIBUTES] = {"attributes", ARB_MAX_ATTRIBUTES, BOTH_STAGES},
    [ARB_ADDRESS_REGISTERS] = {"address registers", ARB_MAX_ADDRESS_REGISTERS, VERTEX_ONLY},
};

uint32_t arb_resource_limit(shader_stage stage, arb_resource resource)
{
    return resources[resource].stages & BIT(stage) ? resources[resource].limit : 0;
}

static void parse_option(arb_compiler *c)
{
    const arb_token *name = arb_expect_word(c, "the name of an option");
    for (const option_row *row = option_rows; row < option_rows + ARRAY_SIZE(option_rows); row++) {
        if (!(row->stages & BIT(c->stage)) || !arb_token_is(name, row->name))
            continue;
        if (c->options & row->group & ~row->option)
            arb_fail(c, name, "%s contradicts an earlier option", name->text);
        c->options |= row->option;
        return;
    }
    arb_fail(c, name, "%s is not an option of a %s program", name->text, shader_stage_name(c->stage));
}

static bool is_reserved(const arb_compiler *c, const arb_token *name)
{
    static const char *const words[] = {"ALIAS", "ATTRIB", "END",     "OPTION", "OUTPUT",
                                        "PARAM", "TEMP",   "program", "result", "state"};
    for (unsigned i = 0; i < ARRAY_SIZE(words); i++) {
        if (arb_token_is(name, words[i]))
            return true;
    }
    bool saturates;
    return arb_token_is(name, shader_stage_name(c->stage)) || arb_find_operation(c->stage, name->text, &saturates) ||
           arb_token_is(name, c->stage == STAGE_VERTEX ? "ADDRESS" : "texture");
}

static const char *parse_new_name(arb_compiler *c)
{
    const arb_token *name = arb_expect_word(c, "a name");
    if (is_reserved(c, name) || strchr("123", *name->text))
        arb_fail(c, name, "`%s' is a reserved word", name->text);
    if (map_find_string(&c->registers, name->text))
        arb_fail(c, name, "`%s' is already declared", name->text);
    return name->text;
}

static arb_register *declare(arb_compiler *c, const char *name, arb_register_kind kind)
{
    arb_register *declared = ARENA_NEW(&c->scratch, arb_register);
    *declared = (arb_register){.kind = kind, .first_slot = -1};
    map_set_string(&c->registers, name, declared);
    return declared;
}

static void parse_name_list(arb_compiler *c, arb_register_kind kind, arb_resource resource)
{
    do {
        declare(c, parse_new_name(c), kind);
        c->program.counts[resource]++;
    } while (arb_accept(c, ","));
}

static void parse_parameter_declaration(arb_compiler *c)
{
    const char *name = parse_new_name(c);
    bool is_array = arb_accept(c, "[");
    arb_parameters *list = &declare(c, name, is_array ? REGISTER_PARAMETER_ARRAY : REGISTER_PARAMETER)->parameters;
    if (!is_array) {
        arb_expect(c, "=");
        arb_parse_parameters(c, list, false);
        return;
    }
    const arb_token *size_token = c->token;
    bool has_size = !arb_token_is(size_token, "]");
    uint32_t size = has_size ? arb_parse_integer(c, ARB_MAX_PARAMETERS + 1) : 0;
    arb_expect(c, "]");
    arb_expect(c, "=");
    arb_expect(c, "{");
    do {
        arb_parse_parameters(c, list, true);
    } while (arb_accept(c, ","));
    arb_expect(c, "}");
    if (has_size && size != list->count)
        arb_fail(c, size_token, "`%s' has %u elements, but %u are bound", name, size, list->count);
}

static const char *parse_name_and_equals(arb_compiler *c)
{
    const char *name = parse_new_name(c);
    arb_expect(c, "=");
    return name;
}

static void parse_statement(arb_compiler *c)
{
    if (arb_accept(c, "TEMP")) {
        parse_name_list(c, REGISTER_TEMPORARY, ARB_TEMPORARIES);
    } else if (c->stage == STAGE_VERTEX && arb_accept(c, "ADDRESS")) {
        parse_name_list(c, REGISTER_ADDRESS, ARB_ADDRESS_REGISTERS);
    } else if (arb_accept(c, "PARAM")) {
        parse_parameter_declaration(c);
    } else if (arb_accept(c, "ATTRIB")) {
        arb_register *attribute = declare(c, parse_name_and_equals(c), REGISTER_ATTRIBUTE);
        attribute->value = arb_parse_attribute(c);
    } else if (arb_accept(c, "OUTPUT")) {
        const char *name = parse_name_and_equals(c);
        map_set_string(&c->registers, name, arb_parse_result(c));
    } else if (arb_accept(c, "ALIAS")) {
        const char *name = parse_name_and_equals(c);
        map_set_string(&c->registers, name, arb_parse_register_name(c));
    } else {
        arb_parse_instruction(c);
    }
}

/* ARB_vertex_program, 2.14.1: an error that takes the whole program to find is placed at its end. */
static void check_resources(arb_compiler *c)
{
    for (arb_resource resource = 0; resource < ARB_RESOURCE_COUNT; resource++) {
        uint32_t limit = arb_resource_limit(c->stage, resource);
        if (limit && c->program.counts[resource] > limit)
            arb_fail_at(c, c->length, "the program has more than the limit of %u %s", limit, resources[resource].noun);
    }
}

static void compile(void *data)
{
    arb_compiler *c = data;
    c->text = arena_strndup(&c->scratch, c->length ? c->text : "", c->length);
    c->b = nir_builder_new_shader(&c->scratch, c->stage);
    c->program.counts[ARB_TEX_INDIRECTIONS] = 1;
    arb_read_tokens(c);
    while (arb_accept(c, "OPTION")) {
        parse_option(c);
        arb_expect(c, ";");
    }
    while (!arb_accept(c, "END")) {
        parse_statement(c);
        arb_expect(c, ";");
        check_resources(c);
    }
    /* What the options add does not count against the program. */
    uint32_t parameter_count = c->program.counts[ARB_PARAMETERS];
    arb_store_results(c);
    c->program.counts[ARB_PARAMETERS] = parameter_count;

    nir_shader *shader = c->b.shader;
    shader->layout.origin_upper_left = c->options & OPTION_ORIGIN_UPPER_LEFT;
    shader->layout.pixel_center_integer = c->options & OPTION_PIXEL_CENTER_INTEGER;
    nir_optimize(shader);
    nir_fuse_multiply_add(shader);
    nir_gather_usage(shader);
    c->program.shader = nir_shader_clone(c->pool, shader);
}

arb_program arb_compile(arena *pool, shader_stage stage, const char *text, size_t length)
{
    arb_compiler c = {.pool = pool, .stage = stage, .text = text, .length = length};
    c.registers.pool = &c.scratch;
    c.parameters.pool = &c.scratch;
    c.program.error = arena_guard(compile, &c);
    arena_release(&c.scratch);
    return c.program;
}
