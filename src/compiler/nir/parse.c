/* Reads the text form. It is for tests and bug reports, so it favours brevity over speed. */
#include <stdlib.h>

#include "compiler/nir/nir_builder.h"
#include "compiler/nir/text_form.h"
#include "util/array.h"
#include "util/float_text.h"

typedef struct parser {
    arena *pool;
    const char *next;
    unsigned line;
    /* A word, a string with its opening quote, one mark, "\n", or "" at the end. */
    const char *token;
    nir_builder b;
    /* Values, variables, structs and functions, by their tokens. */
    hash_map names;
} parser;

typedef struct result_name {
    const char *name;
    unsigned bits;
} result_name;

typedef ARRAY_OF(result_name) result_names;
typedef ARRAY_OF(nir_value *) value_list;

static noreturn void fail(const parser *p, const char *cause)
{
    const char *token = *p->token == '\n' ? "the line's end" : p->token;
    arena_fail(arena_printf(p->pool, "line %u: %s, at `%s`", p->line, cause, token));
}

static const char *advance(parser *p)
{
    const char *taken = p->token;
    p->line += *taken == '\n';
    p->next += strspn(p->next, " \t\r");
    if (*p->next == '#')
        p->next += strcspn(p->next, "\n");
    bool is_string = *p->next == '"';
    size_t length = is_string ? 1 + strcspn(p->next + 1, "\"\n") : strcspn(p->next, " \t\r\n{}[],=:#");
    length = length ? length : *p->next != '\0';
    p->token = arena_strndup(p->pool, p->next, length);
    p->next += length + (is_string && p->next[length] == '"');
    return taken;
}

static bool at(const parser *p, const char *token)
{
    return strcmp(p->token, token) == 0;
}

static bool accept(parser *p, const char *token)
{
    return at(p, token) && advance(p);
}

static void expect(parser *p, const char *token)
{
    if (!accept(p, token))
        fail(p, arena_printf(p->pool, "expected `%s`", token));
}

static void skip_blank_lines(parser *p)
{
    while (at(p, "\n"))
        advance(p);
}

static int find_word(const char *const *words, const char *word)
{
    for (int i = 0; words[i]; i++) {
        if (strcmp(words[i], word) == 0)
            return i;
    }
    return -1;
}

static unsigned parse_word(parser *p, const char *const *words)
{
    int index = find_word(words, p->token);
    if (index < 0)
        fail(p, "unknown word");
    advance(p);
    return index;
}

static uint64_t parse_integer(parser *p)
{
    char *end;
    uint64_t value = strtoull(p->token, &end, 0);
    if (end == p->token || *end)
        fail(p, "expected a number");
    advance(p);
    return value;
}

static unsigned parse_size(parser *p)
{
    uint64_t bits = accept(p, ":") ? parse_integer(p) : 32;
    if (bits > 64 || !is_power_of_two(bits))
        fail(p, "impossible size");
    return bits;
}

static uint64_t parse_constant(parser *p, unsigned *bits)
{
    if (at(p, "true") || at(p, "false")) {
        *bits = 1;
        return *advance(p) == 't';
    }
    if (strchr(p->token, 'x') || !strpbrk(p->token, ".e")) {
        uint64_t value = parse_integer(p);
        *bits = parse_size(p);
        return value & low_bits(*bits);
    }
    char *end;
    double wide = double_from_text(p->token, &end);
    if (*end)
        fail(p, "expected a number");
    float narrow = float_from_text(advance(p), NULL);
    *bits = parse_size(p);
    return nir_float_to_bits(*bits == 64 ? wide : narrow, *bits);
}

static void *parse_name(parser *p, char sigil)
{
    void *object = *p->token == sigil ? map_find_string(&p->names, p->token) : NULL;
    if (!object)
        fail(p, "unknown name");
    advance(p);
    return object;
}

static nir_value *parse_source(parser *p)
{
    if (*p->token == '%')
        return parse_name(p, '%');
    unsigned bits;
    uint64_t value = parse_constant(p, &bits);
    return nir_imm(&p->b, value, bits);
}

static const shader_type *parse_array_sizes(parser *p, const shader_type *element, unsigned depth)
{
    if (!accept(p, "["))
        return element;
    if (depth > TYPE_MAX_DEPTH)
        fail(p, "too many array sizes");
    uint32_t length = at(p, "]") ? 0 : parse_integer(p);
    expect(p, "]");
    return type_array(&p->b.shader->types, parse_array_sizes(p, element, depth + 1), length);
}

static const shader_type *parse_type(parser *p)
{
    const shader_type *type = type_find_builtin(p->token);
    if (!type && !strchr("%@\"", *p->token))
        type = map_find_string(&p->names, p->token);
    if (!type)
        fail(p, "unknown type");
    advance(p);
    return parse_array_sizes(p, type, 0);
}

/* The printer tells like names apart with a suffix. */
static const char *without_suffix(parser *p, const char *name)
{
    return arena_strndup(p->pool, name, strcspn(name, "."));
}

static void parse_struct(parser *p)
{
    bool is_block = *advance(p) == 'b';
    if (strchr("%@\"", *p->token))
        fail(p, "expected a type's name");
    const char *name = advance(p);
    ARRAY_OF(type_field) fields = {0};
    expect(p, "{");
    do {
        type_field field = type_plain_field(NULL, parse_type(p));
        field.name = advance(p);
        array_push(p->pool, &fields, field);
    } while (accept(p, ","));
    expect(p, "}");
    type_table *types = &p->b.shader->types;
    const char *own_name = without_suffix(p, name);
    const shader_type *type = is_block ? type_block(types, own_name, fields.items, fields.count, PACKING_STD140)
                                       : type_struct(types, own_name, fields.items, fields.count);
    map_set_string(&p->names, name, (void *)type);
}

static nir_variable *parse_variable(parser *p)
{
    nir_variable_mode mode = BIT(parse_word(p, nir_mode_words));
    if (mode == NIR_MODE_LOCAL && !p->b.function)
        fail(p, "a local is outside any function");
    bool precise = accept(p, "precise");
    bool has_precision = find_word(nir_precision_words, p->token) >= 0;
    shader_precision precision = has_precision ? parse_word(p, nir_precision_words) : PRECISION_NONE;
    const shader_type *type = parse_type(p);
    if (*p->token != '@')
        fail(p, "expected a variable's name");
    nir_variable *variable =
        nir_variable_create(p->b.shader, p->b.function, mode, type, without_suffix(p, p->token + 1));
    variable->precision = precision;
    variable->precise = precise;
    map_set_string(&p->names, advance(p), variable);
    if (accept(p, "location")) {
        expect(p, "=");
        variable->location = (int32_t)parse_integer(p);
    }
    if (at(p, "=")) {
        uint64_t *scalars = ARENA_NEW_ARRAY(p->pool, uint64_t, type->scalar_count);
        unsigned bits;
        for (uint32_t i = 0; i < type->scalar_count; i++) {
            expect(p, i ? "," : "=");
            scalars[i] = parse_constant(p, &bits);
        }
        variable->initializer = scalars;
    }
    return variable;
}

static nir_function *parse_function_name(parser *p)
{
    if (*p->token != '"')
        fail(p, "expected a function's name");
    nir_function *function = map_find_string(&p->names, p->token);
    if (!function) {
        function = nir_function_create(p->b.shader, p->token + 1, 0);
        map_set_string(&p->names, p->token, function);
    }
    advance(p);
    return function;
}

static nir_op parse_opcode(parser *p)
{
    size_t length = strcspn(p->token, ".");
    p->b.exact = strstr(p->token, ".exact");
    p->b.precision = strstr(p->token, ".mediump") ? PRECISION_MEDIUM
                     : strstr(p->token, ".lowp")  ? PRECISION_LOW
                                                  : PRECISION_NONE;
    for (nir_op op = 0; op < NIR_OP_COUNT; op++) {
        if (strncmp(nir_op_infos[op].name, p->token, length) == 0 && !nir_op_infos[op].name[length]) {
            advance(p);
            return op;
        }
    }
    fail(p, "unknown opcode");
}

static bool at_source(const parser *p, const nir_instr *instr)
{
    if (nir_has_tex_info(instr))
        return *p->next == ':';
    return (*p->token && strchr("%-0123456789", *p->token)) || at(p, "true") || at(p, "false");
}

static void parse_sources(parser *p, nir_instr *instr, value_list *sources, result_names *parameters)
{
    if (!at_source(p, instr))
        return;
    do {
        if (nir_has_tex_info(instr)) {
            instr->tex.present |= BIT(parse_word(p, nir_tex_source_words));
            expect(p, ":");
        } else if (instr->op == NIR_OP_LOOP) {
            const char *name = advance(p);
            array_push(p->pool, parameters, (result_name){.name = name});
            expect(p, "=");
        }
        nir_value *source = parse_source(p);
        array_push(p->pool, sources, source);
    } while (accept(p, ","));
}

static void parse_attributes(parser *p, nir_instr *instr)
{
    nir_attribute attributes[NIR_MAX_ATTRIBUTES];
    unsigned count = nir_attributes_of(instr->op, attributes);
    for (const nir_attribute *attribute = attributes; attribute < attributes + count; attribute++) {
        if (accept(p, attribute->name)) {
            expect(p, "=");
            nir_attribute_set(instr, attribute, attribute->words ? parse_word(p, attribute->words) : parse_integer(p));
        }
    }
}

static void complete_deref(parser *p, nir_instr *deref)
{
    if (deref->op == NIR_OP_DEREF_VARIABLE) {
        deref->deref.type = deref->deref.variable->type;
        return;
    }
    const nir_instr *parent = deref->sources[0]->instr;
    const shader_type *type = nir_is_deref(parent) ? parent->deref.type : type_void();
    bool is_field = deref->op == NIR_OP_DEREF_FIELD;
    if (is_field ? !type_has_fields(type) || deref->deref.field >= type->length : !type->element && type->rows < 2)
        fail(p, "the deref's parent has no such part");
    deref->deref.variable = parent->deref.variable;
    deref->deref.type = is_field ? type->fields[deref->deref.field].type : type_indexed(&p->b.shader->types, type);
}

static void name_values(parser *p, const result_names *names, nir_value *values)
{
    for (uint32_t i = 0; i < names->count; i++) {
        if (*names->items[i].name != '%')
            fail(p, "a value's name must start with %");
        map_set_string(&p->names, names->items[i].name, &values[i]);
    }
}

static nir_block *parse_block(parser *p, bool is_present, nir_op implied_jump);

static void parse_nested(parser *p, nir_instr *instr, const result_names *parameters)
{
    if (instr->op == NIR_OP_IF) {
        instr->then_block = parse_block(p, true, NIR_OP_YIELD);
        instr->else_block = parse_block(p, accept(p, "else"), NIR_OP_YIELD);
    } else if (instr->op == NIR_OP_LOOP) {
        instr->parameters = nir_values_create(p->b.shader, instr, instr->source_count);
        for (uint32_t i = 0; i < instr->source_count; i++)
            instr->parameters[i].bits = instr->sources[i]->bits;
        name_values(p, parameters, instr->parameters);
        instr->body = parse_block(p, true, NIR_OP_CONTINUE);
    }
}

static void parse_instr(parser *p)
{
    result_names results = {0};
    while (*p->token == '%') {
        result_name result = {.name = advance(p)};
        result.bits = parse_size(p);
        array_push(p->pool, &results, result);
        if (!accept(p, ","))
            expect(p, "=");
    }
    nir_instr *instr = nir_instr_create(p->b.shader, parse_opcode(p), 0, results.count);
    const nir_op_info *info = &nir_op_infos[instr->op];
    if (instr->op == NIR_OP_CALL)
        instr->callee = parse_function_name(p);
    if (instr->op == NIR_OP_DEREF_VARIABLE)
        instr->deref.variable = parse_name(p, '@');

    value_list sources = {0};
    result_names parameters = {0};
    parse_sources(p, instr, &sources, &parameters);
    if (sources.count < info->source_count)
        fail(p, "too few sources");
    instr->sources = sources.items;
    instr->source_count = sources.count;
    parse_attributes(p, instr);
    for (uint32_t i = 0; i < results.count; i++) {
        unsigned bits = results.items[i].bits;
        instr->results[i].bits = info->result_count ? nir_result_bits(instr->op, sources.items, bits) : bits;
    }
    if (nir_is_deref(instr))
        complete_deref(p, instr);
    nir_insert(&p->b, instr);
    parse_nested(p, instr, &parameters);
    name_values(p, &results, instr->results);
}

static void parse_instrs(parser *p, nir_block *block)
{
    p->b.cursor = &block->instrs;
    for (skip_blank_lines(p); !accept(p, "}"); skip_blank_lines(p))
        parse_instr(p);
}

static void end_block(parser *p, nir_block *block, nir_op implied_jump)
{
    if (list_is_empty(&block->instrs) || !nir_op_infos[nir_block_jump(block)->op].is_jump)
        list_append(&block->instrs, &nir_instr_create(p->b.shader, implied_jump, 0, 0)->link);
}

static nir_block *parse_block(parser *p, bool is_present, nir_op implied_jump)
{
    nir_block *block = nir_block_create(p->b.shader);
    const nir_builder outer = p->b;
    if (++p->b.depth > NIR_MAX_NESTING)
        fail(p, "blocks are nested too deeply");
    if (is_present) {
        expect(p, "{");
        parse_instrs(p, block);
    }
    end_block(p, block, implied_jump);
    p->b = outer;
    return block;
}

static void parse_function(parser *p)
{
    bool is_entry = *advance(p) == 'e';
    nir_function *function = parse_function_name(p);
    /* A call may have named it earlier. */
    list_remove(&function->link);
    list_append(&p->b.shader->functions, &function->link);
    if (is_entry)
        p->b.shader->entry = function;
    if (!accept(p, "{"))
        return;

    p->b.function = function;
    ARRAY_OF(nir_variable *) parameters = {0};
    for (skip_blank_lines(p); at(p, "parameter") || at(p, "local"); skip_blank_lines(p)) {
        nir_variable *variable = parse_variable(p);
        if (variable->mode == NIR_MODE_PARAMETER)
            array_push(p->pool, &parameters, variable);
    }
    function->parameters = parameters.items;
    function->parameter_count = parameters.count;
    function->body = nir_block_create(p->b.shader);
    parse_instrs(p, function->body);
    end_block(p, function->body, NIR_OP_RETURN);
    p->b.function = NULL;
}

static void parse_table(parser *p)
{
    ARRAY_OF(uint32_t) words = {0};
    unsigned bits;
    expect(p, "=");
    do {
        array_push(p->pool, &words, parse_constant(p, &bits));
    } while (accept(p, ","));
    p->b.shader->table = words.items;
    p->b.shader->table_words = words.count;
}

nir_shader *nir_parse(arena *pool, const char *text)
{
    parser p = {.pool = pool, .next = text, .token = "\n", .names.pool = pool};
    skip_blank_lines(&p);
    expect(&p, "shader");
    nir_shader *shader = nir_shader_create(pool, parse_word(&p, nir_stage_words));
    p.b.shader = shader;
    if (accept(&p, "scratch")) {
        expect(&p, "=");
        shader->scratch_words = parse_integer(&p);
    }
    if (accept(&p, "shared")) {
        expect(&p, "=");
        shader->shared_size = parse_integer(&p);
    }
    if (accept(&p, "table"))
        parse_table(&p);
    for (skip_blank_lines(&p); *p.token; skip_blank_lines(&p)) {
        if (at(&p, "struct") || at(&p, "block"))
            parse_struct(&p);
        else if (at(&p, "function") || at(&p, "entry"))
            parse_function(&p);
        else
            parse_variable(&p);
    }
    const char *fault = nir_validate(shader);
    if (fault)
        arena_fail(fault);
    return shader;
}
