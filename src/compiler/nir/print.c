/* Writes the text form. Values are numbered as they appear, and constants stand where they are used. */
#include <inttypes.h>
#include <math.h>

#include "compiler/nir/text_form.h"
#include "util/float_text.h"

#define INDENT 4
#define LARGEST_DECIMAL 0xffff

typedef struct printer {
    text_buffer *text;
    /* By value index: its number, plus 1. */
    uint32_t *numbers;
    uint32_t number_count;
    /* The names of variables and structs by address, and how often each name was wanted. */
    hash_map names;
    hash_map name_uses;
} printer;

static const char *find_name(const printer *p, const void *object)
{
    return map_find(&p->names, &object, sizeof(object));
}

static const char *give_name(printer *p, const void *object, const char *wanted)
{
    arena *pool = p->text->pool;
    char *name = arena_strdup(pool, wanted && *wanted ? wanted : "unnamed");
    static const char word_characters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    for (char *odd = name; *(odd += strspn(odd, word_characters));)
        *odd = '_';

    map_entry *entry = map_find_or_add(&p->name_uses, name, strlen(name));
    if (!entry->value)
        entry->value = ARENA_NEW(pool, uint32_t);
    uint32_t *uses = entry->value;
    if (++*uses > 1)
        name = arena_printf(pool, "%s.%u", name, *uses);
    map_find_or_add(&p->names, arena_copy(pool, &object, sizeof(object)), sizeof(object))->value = name;
    return name;
}

static bool looks_like_float(uint64_t value, unsigned bits)
{
    double size = bits >= 32 ? fabs(nir_bits_to_float(value, bits)) : 0;
    return size >= 0x1p-24 && size <= 0x1p32;
}

static void print_constant(printer *p, uint64_t value, unsigned bits, nir_operand_kind kind)
{
    if (bits == 1) {
        text_printf(p->text, value ? "true" : "false");
        return;
    }
    bool is_float = kind == NIR_OPERAND_FLOAT || (kind == NIR_OPERAND_ANY && looks_like_float(value, bits));
    double number = is_float ? nir_bits_to_float(value, bits) : NAN;
    int64_t integer = nir_sign_extend(value, bits);
    char digits[FLOAT_TEXT_SIZE];
    if (isnormal(number) || (is_float && !(value & low_bits(bits - 1))))
        text_printf(p->text, "%s", bits == 64 ? double_to_text(digits, number) : float_to_text(digits, (float)number));
    else if (integer >= -LARGEST_DECIMAL && integer <= LARGEST_DECIMAL)
        text_printf(p->text, "%" PRId64, integer);
    else
        text_printf(p->text, "0x%" PRIx64, value);
    if (bits != 32)
        text_printf(p->text, ":%u", bits);
}

static void print_value(printer *p, const nir_value *value)
{
    if (!p->numbers[value->index])
        p->numbers[value->index] = ++p->number_count;
    text_printf(p->text, "%%%u", p->numbers[value->index] - 1);
}

static void print_source(printer *p, const nir_instr *instr, uint32_t index)
{
    const nir_op_info *info = &nir_op_infos[instr->op];
    if (!instr->sources[index]) {
        text_printf(p->text, "missing");
        return;
    }
    const nir_value *value = nir_resolve(instr->sources[index]);
    nir_operand_kind kind = index < info->source_count ? info->sources[index].kind : NIR_OPERAND_ANY;
    if (nir_is_constant(value))
        print_constant(p, value->instr->constant, value->bits, kind);
    else
        print_value(p, value);
}

static void print_type(printer *p, const shader_type *type)
{
    const shader_type *innermost = type_without_arrays(type);
    const char *name = type_has_fields(innermost) ? find_name(p, innermost) : innermost->name;
    text_printf(p->text, "%s", name);
    for (; type != innermost; type = type->element)
        text_printf(p->text, "[%.0u]", type->length);
}

static void declare_structs_in(printer *p, const shader_type *type)
{
    type = type_without_arrays(type);
    if (!type_has_fields(type) || find_name(p, type))
        return;
    for (uint32_t i = 0; i < type->length; i++)
        declare_structs_in(p, type->fields[i].type);
    text_printf(p->text, "%s %s {", type->base == TYPE_BLOCK ? "block" : "struct", give_name(p, type, type->name));
    for (uint32_t i = 0; i < type->length; i++) {
        text_printf(p->text, i ? ", " : " ");
        print_type(p, type->fields[i].type);
        text_printf(p->text, " %s", type->fields[i].name);
    }
    text_printf(p->text, " }\n");
}

static void print_variable(printer *p, const nir_variable *variable, int indent)
{
    text_printf(p->text, "%*s%s ", indent, "", nir_mode_words[floor_log2(variable->mode)]);
    if (variable->precise)
        text_printf(p->text, "precise ");
    if (variable->precision)
        text_printf(p->text, "%s ", nir_precision_words[variable->precision]);
    print_type(p, variable->type);
    text_printf(p->text, " @%s", give_name(p, variable, variable->name));
    if (variable->location >= 0)
        text_printf(p->text, " location=%d", variable->location);
    for (uint32_t i = 0; variable->initializer && i < variable->type->scalar_count; i++) {
        const type_base_info *base = &type_bases[type_base_of_scalar(variable->type, i)];
        text_printf(p->text, i ? ", " : " = ");
        print_constant(p, variable->initializer[i], base->bits ? base->bits : 32,
                       base->kind == TYPE_KIND_FLOAT ? NIR_OPERAND_FLOAT : NIR_OPERAND_SIGNED);
    }
    text_printf(p->text, "\n");
}

static void print_results(printer *p, const nir_instr *instr)
{
    const nir_op_info *info = &nir_op_infos[instr->op];
    bool size_is_implied = info->result_count && !info->result_has_own_size;
    for (uint32_t i = 0; i < instr->result_count; i++) {
        print_value(p, &instr->results[i]);
        if (!size_is_implied && instr->results[i].bits != 32)
            text_printf(p->text, ":%u", instr->results[i].bits);
        text_printf(p->text, i + 1 < instr->result_count ? ", " : " = ");
    }
}

static void print_sources(printer *p, const nir_instr *instr)
{
    uint32_t tex_members = nir_has_tex_info(instr) ? instr->tex.present : 0;
    for (uint32_t i = 0; i < instr->source_count; i++) {
        text_printf(p->text, i ? ", " : " ");
        if (tex_members)
            text_printf(p->text, "%s: ", nir_tex_source_words[__builtin_ctz(tex_members)]);
        tex_members &= tex_members - 1;
        if (instr->op == NIR_OP_LOOP) {
            print_value(p, &instr->parameters[i]);
            text_printf(p->text, " = ");
        }
        print_source(p, instr, i);
    }
}

static void print_attributes(printer *p, const nir_instr *instr)
{
    nir_attribute attributes[NIR_MAX_ATTRIBUTES];
    unsigned count = nir_attributes_of(instr->op, attributes);
    for (const nir_attribute *attribute = attributes; attribute < attributes + count; attribute++) {
        uint32_t value = nir_attribute_get(instr, attribute);
        if (value && attribute->words)
            text_printf(p->text, " %s=%s", attribute->name, attribute->words[value]);
        else if (value)
            text_printf(p->text, " %s=%d", attribute->name, (int32_t)value);
    }
}

static void print_block(printer *p, const nir_block *block, int indent);

static void print_nested(printer *p, const char *opening, const nir_block *block, int indent)
{
    text_printf(p->text, "%s{\n", opening);
    print_block(p, block, indent + INDENT);
    text_printf(p->text, "%*s}", indent, "");
}

static void print_instr(printer *p, const nir_instr *instr, int indent)
{
    const nir_op_info *info = &nir_op_infos[instr->op];
    text_printf(p->text, "%*s", indent, "");
    print_results(p, instr);
    text_printf(p->text, "%s%s", info->name, instr->exact ? ".exact" : "");
    bool has_precision = info->is_alu || info->is_convergent;
    if (has_precision && (instr->precision == PRECISION_LOW || instr->precision == PRECISION_MEDIUM))
        text_printf(p->text, ".%s", nir_precision_words[instr->precision]);
    if (instr->op == NIR_OP_CALL)
        text_printf(p->text, " \"%s\"", instr->callee->name);
    if (instr->op == NIR_OP_DEREF_VARIABLE) {
        const char *name = find_name(p, instr->deref.variable);
        text_printf(p->text, " @%s", name ? name : "undeclared");
    }
    print_sources(p, instr);
    print_attributes(p, instr);

    if (instr->op == NIR_OP_LOOP)
        print_nested(p, " ", instr->body, indent);
    if (instr->op == NIR_OP_IF) {
        print_nested(p, " ", instr->then_block, indent);
        const nir_instr *first = CONTAINER_OF(instr->else_block->instrs.next, nir_instr, link);
        if (first->op != NIR_OP_YIELD || first->source_count)
            print_nested(p, " else ", instr->else_block, indent);
    }
    text_printf(p->text, "\n");
}

static void print_block(printer *p, const nir_block *block, int indent)
{
    nir_foreach_instr (instr, block) {
        bool goes_without_saying = instr->op == NIR_OP_YIELD && !instr->source_count;
        if (instr->op != NIR_OP_CONSTANT && !goes_without_saying)
            print_instr(p, instr, indent);
    }
}

static void print_function(printer *p, const nir_shader *shader, const nir_function *function)
{
    for (uint32_t i = 0; function->body && i < function->parameter_count; i++)
        declare_structs_in(p, function->parameters[i]->type);
    nir_foreach_variable (local, &function->locals)
        declare_structs_in(p, local->type);

    text_printf(p->text, "%s \"%s\"", function == shader->entry ? "entry" : "function", function->name);
    if (!function->body) {
        text_printf(p->text, "\n");
        return;
    }
    text_printf(p->text, " {\n");
    for (uint32_t i = 0; i < function->parameter_count; i++)
        print_variable(p, function->parameters[i], INDENT);
    nir_foreach_variable (local, &function->locals)
        print_variable(p, local, INDENT);
    print_block(p, function->body, INDENT);
    text_printf(p->text, "}\n");
}

void nir_print(const nir_shader *shader, text_buffer *text)
{
    printer p = {
        .text = text,
        .numbers = ARENA_NEW_ARRAY(text->pool, uint32_t, shader->value_count),
        .names.pool = text->pool,
        .name_uses.pool = text->pool,
    };
    text_printf(text, "shader %s", nir_stage_words[shader->stage]);
    if (shader->scratch_words)
        text_printf(text, " scratch=%u", shader->scratch_words);
    if (shader->shared_size)
        text_printf(text, " shared=%u", shader->shared_size);
    for (uint32_t i = 0; i < shader->table_words; i++) {
        text_printf(text, i ? ", " : " table=");
        print_constant(&p, shader->table[i], 32, NIR_OPERAND_ANY);
    }
    text_printf(text, "\n");
    nir_foreach_variable (variable, &shader->variables) {
        declare_structs_in(&p, variable->type);
        print_variable(&p, variable, 0);
    }
    nir_foreach_function (function, shader)
        print_function(&p, shader, function);
}
