/* Reads an instruction and its operands, and emits it. */
#include "compiler/arb/compiler.h"

#define MAX_SOURCES 3

typedef struct destination {
    arb_register *target;
    uint32_t mask;
} destination;

/* The letters of a swizzle or mask must all come from one of these. */
static const char *const COMPONENT_SETS[] = {"xyzw", "rgba"};

arb_register *arb_parse_register_name(arb_compiler *c)
{
    const arb_token *name = arb_expect_word(c, "a register");
    arb_register *known = map_find_string(&c->registers, name->text);
    if (!known)
        arb_fail(c, name, "`%s' is not declared", name->text);
    return known;
}

/* Returns how many letters the next word has, and the component that each names. */
static unsigned parse_components(arb_compiler *c, unsigned components[4], const char **set)
{
    const char *letters = c->token->text;
    size_t count = strlen(letters);
    for (unsigned i = 0; i < (c->stage == STAGE_FRAGMENT ? 2 : 1) && count >= 1 && count <= 4; i++) {
        if (strspn(letters, COMPONENT_SETS[i]) != count || (*set && *set != COMPONENT_SETS[i]))
            continue;
        *set = COMPONENT_SETS[i];
        for (size_t letter = 0; letter < count; letter++)
            components[letter] = strchr(*set, letters[letter]) - *set;
        c->token++;
        return count;
    }
    arb_fail_expected(c, "components");
}

static arb_register *parse_address_register(arb_compiler *c)
{
    arb_register *address = arb_parse_register_name(c);
    if (address->kind != REGISTER_ADDRESS)
        arb_fail(c, c->token - 1, "`%s' is not an address register", c->token[-1].text);
    arb_expect(c, ".");
    arb_expect(c, "x");
    return address;
}

static destination parse_destination(arb_compiler *c)
{
    const arb_token *name = c->token;
    destination to = {arb_token_is(name, "result") ? arb_parse_result(c) : arb_parse_register_name(c), low_bits(4)};
    if (to.target->kind != REGISTER_TEMPORARY && to.target->kind != REGISTER_OUTPUT)
        arb_fail(c, name, "`%s' cannot be written", name->text);
    if (!arb_accept(c, "."))
        return to;

    unsigned components[4];
    const char *set = NULL;
    unsigned count = parse_components(c, components, &set);
    to.mask = 0;
    for (unsigned i = 0; i < count; i++) {
        if (to.mask >= BIT(components[i]))
            arb_fail(c, c->token - 1, "a write mask names each component at most once, and in order");
        to.mask |= BIT(components[i]);
    }
    return to;
}

static arb_vector parse_array_element(arb_compiler *c, arb_register *array, const arb_token *name)
{
    nir_builder *b = &c->b;
    arb_vector element;
    arb_expect(c, "[");
    if (c->token->kind == ARB_TOKEN_WORD) {
        nir_value *address = parse_address_register(c)->value.c[0];
        int64_t offset = 0;
        /* The grammar stops at 64, but programs that were written for real drivers go further. */
        if (arb_token_is(c->token, "+") || arb_token_is(c->token, "-")) {
            int64_t sign = arb_parse_sign(c) ? -1 : 1;
            offset = sign * arb_parse_integer(c, ARB_MAX_PARAMETERS);
        }
        nir_value *index = nir_imm_int(b, offset);
        element = arb_load_indexed(c, array, address ? nir_iadd(b, address, index) : index, name);
    } else {
        element = arb_load_parameter(c, array->parameters.items[arb_parse_integer(c, array->parameters.count)]);
    }
    arb_expect(c, "]");
    return element;
}

/* ARB_fragment_program, 3.11.6: a texture instruction begins a phase if it must wait for the present one. */
static void note_read(arb_compiler *c, arb_register *temporary, bool is_texture)
{
    uint32_t *phase = &c->program.counts[ARB_TEX_INDIRECTIONS];
    if (!is_texture)
        temporary->arithmetic_phase = *phase;
    else if (temporary->written_phase == *phase)
        ++*phase;
}

static arb_vector parse_source_register(arb_compiler *c, bool is_texture)
{
    const arb_token *name = c->token;
    if (arb_token_is(name, shader_stage_name(c->stage)))
        return arb_parse_attribute(c);
    if (name->kind != ARB_TOKEN_WORD || arb_token_is(name, "state") || arb_token_is(name, "program")) {
        if (name->kind == ARB_TOKEN_MARK && !arb_token_is(name, "{"))
            arb_fail_expected(c, "an operand");
        arb_parameters list = {0};
        arb_parse_parameters(c, &list, false);
        return arb_load_parameter(c, list.items[0]);
    }

    arb_register *source = arb_parse_register_name(c);
    if (source->kind == REGISTER_PARAMETER)
        return arb_load_parameter(c, source->parameters.items[0]);
    if (source->kind == REGISTER_PARAMETER_ARRAY)
        return parse_array_element(c, source, name);
    if (source->kind == REGISTER_ADDRESS || source->kind == REGISTER_OUTPUT)
        arb_fail(c, name, "`%s' cannot be read", name->text);
    note_read(c, source, is_texture);
    arb_vector value = source->value;
    for (unsigned i = 0; i < 4; i++)
        value.c[i] = value.c[i] ? value.c[i] : nir_imm_float(&c->b, 0);
    return value;
}

static bool is_texture_instruction(const arb_operation *operation)
{
    return operation->operands == OPERANDS_TEXTURE || operation->operands == OPERANDS_KILL;
}

static arb_vector parse_swizzled_source(arb_compiler *c, const arb_operation *operation)
{
    bool is_scalar = operation->operands == OPERANDS_SCALARS || operation->operands == OPERANDS_ADDRESS;
    bool is_negated = arb_parse_sign(c);
    arb_vector whole = parse_source_register(c, is_texture_instruction(operation));
    unsigned components[4] = {0, 1, 2, 3};
    unsigned count = 4;
    const char *set = NULL;
    if (arb_accept(c, "."))
        count = parse_components(c, components, &set);
    else if (is_scalar)
        arb_fail_expected(c, "one component, such as `.x'");
    if (count != 1 && (is_scalar || count != 4))
        arb_fail(c, c->token - 1, "this operand needs one component%s", is_scalar ? "" : " or four");

    arb_vector source;
    for (unsigned i = 0; i < 4; i++) {
        nir_value *component = whole.c[components[count == 1 ? 0 : i]];
        source.c[i] = is_negated ? nir_fneg(&c->b, component) : component;
    }
    return source;
}

static arb_vector parse_extended_swizzle(arb_compiler *c)
{
    arb_vector whole = parse_source_register(c, false);
    arb_vector source;
    const char *set = NULL;
    for (unsigned i = 0; i < 4; i++) {
        arb_expect(c, ",");
        bool is_negated = arb_parse_sign(c);
        unsigned components[4];
        if (c->token->kind == ARB_TOKEN_INTEGER)
            source.c[i] = nir_imm_float(&c->b, (float)arb_parse_integer(c, 2));
        else if (parse_components(c, components, &set) == 1)
            source.c[i] = whole.c[components[0]];
        else
            arb_fail(c, c->token - 1, "a selector of SWZ is 0, 1 or one component");
        source.c[i] = is_negated ? nir_fneg(&c->b, source.c[i]) : source.c[i];
    }
    return source;
}

typedef struct texture_target {
    const char *name;
    sampler_dim dim;
    unsigned coordinate_count;
    bool is_shadow;
} texture_target;

static const texture_target *parse_texture_target(arb_compiler *c)
{
    static const texture_target targets[] = {
        {"1D", SAMPLER_DIM_1D, 1, false},      {"2D", SAMPLER_DIM_2D, 2, false},
        {"3D", SAMPLER_DIM_3D, 3, false},      {"CUBE", SAMPLER_DIM_CUBE, 3, false},
        {"RECT", SAMPLER_DIM_RECT, 2, false},  {"SHADOW1D", SAMPLER_DIM_1D, 1, true},
        {"SHADOW2D", SAMPLER_DIM_2D, 2, true}, {"SHADOWRECT", SAMPLER_DIM_RECT, 2, true},
    };
    for (const texture_target *target = targets; target < targets + ARRAY_SIZE(targets); target++) {
        if (!arb_accept(c, target->name))
            continue;
        if (target->is_shadow && !(c->options & OPTION_SHADOW))
            arb_fail(c, c->token - 1, "%s needs OPTION ARB_fragment_program_shadow", target->name);
        return target;
    }
    arb_fail_expected(c, "a texture target");
}

static unsigned find_sampler(arb_compiler *c, arb_sampler wanted)
{
    array_foreach (sampler, &c->program.samplers) {
        if (sampler->texture_unit != wanted.texture_unit)
            continue;
        if (sampler->shape.dim != wanted.shape.dim || sampler->shape.is_shadow != wanted.shape.is_shadow)
            arb_fail(c, c->token - 1, "texture unit %u is already read through another target", wanted.texture_unit);
        return sampler - c->program.samplers.items;
    }
    array_push(c->pool, &c->program.samplers, wanted);
    return c->program.samplers.count - 1;
}

static arb_vector parse_texture_lookup(arb_compiler *c, arb_vector coordinates)
{
    static const arb_path units[] = {{"texture[?]", FRAGMENT_ONLY, ARB_MAX_TEXTURE_UNITS}};
    arb_expect(c, ",");
    uint32_t unit = ARB_PARSE_PATH(c, units).index;
    arb_expect(c, ",");
    const texture_target *target = parse_texture_target(c);
    sampler_shape shape = {.dim = target->dim, .result = TYPE_FLOAT, .is_shadow = target->is_shadow};
    nir_tex_info info = {.op = NIR_TEX_SAMPLE, .shape = shape, .unit = find_sampler(c, (arb_sampler){shape, unit})};

    nir_tex_args args = {.comparator = target->is_shadow ? coordinates.c[2] : NULL, .bias = coordinates.c[3]};
    for (unsigned i = 0; i < target->coordinate_count; i++)
        args.coord[i] = coordinates.c[i];
    arb_vector texel;
    nir_tex(&c->b, info, &args, texel.c);
    return texel;
}

static void write_result(arb_compiler *c, destination to, arb_vector result, bool saturates, bool is_texture)
{
    uint32_t *phase = &c->program.counts[ARB_TEX_INDIRECTIONS];
    if (is_texture && to.target->kind == REGISTER_TEMPORARY && to.target->arithmetic_phase == *phase)
        ++*phase;
    to.target->written_phase = *phase;
    if (!is_texture)
        to.target->arithmetic_phase = *phase;
    bits_foreach (i, to.mask)
        to.target->value.c[i] = saturates ? nir_fsat(&c->b, result.c[i]) : result.c[i];
}

void arb_parse_instruction(arb_compiler *c)
{
    bool saturates;
    const arb_operation *operation = arb_find_operation(c->stage, c->token->text, &saturates);
    if (!operation)
        arb_fail_expected(c, "an instruction, a declaration or END");
    c->token++;
    c->program.counts[ARB_INSTRUCTIONS]++;
    c->program.counts[is_texture_instruction(operation) ? ARB_TEX_INSTRUCTIONS : ARB_ALU_INSTRUCTIONS]++;

    destination to = {0};
    if (operation->operands == OPERANDS_ADDRESS)
        to = (destination){parse_address_register(c), BIT(0)};
    else if (operation->operands != OPERANDS_KILL)
        to = parse_destination(c);

    arb_vector sources[MAX_SOURCES] = {0};
    for (unsigned i = 0; i < operation->source_count; i++) {
        if (to.target)
            arb_expect(c, ",");
        bool is_extended = operation->operands == OPERANDS_EXTENDED_SWIZZLE;
        sources[i] = is_extended ? parse_extended_swizzle(c) : parse_swizzled_source(c, operation);
    }
    arb_vector result = operation->emit(&c->b, operation, sources);
    if (operation->operands == OPERANDS_TEXTURE)
        result = parse_texture_lookup(c, result);
    if (to.target)
        write_result(c, to, result, saturates, is_texture_instruction(operation));
}
