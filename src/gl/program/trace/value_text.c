#include "gl/program/trace/value_text.h"

#include <math.h>

scalar_list scalar_list_of(const shader_type *type, const uint32_t *words, uint32_t count)
{
    return (scalar_list){
        .base = type->base, .words = words, .count = count * type->scalar_count, .group_size = type->rows};
}

scalar_list scalar_list_of_uniform(const linked_uniform *uniform, const uint32_t *words, uint32_t count)
{
    bool is_opaque = type_kind_of(uniform->type) == TYPE_KIND_OPAQUE;
    return scalar_list_of(is_opaque ? type_scalar(gl_uniform_scalar_base(uniform)) : uniform->type, words, count);
}

scalar_text scalar_to_text(type_base base, uint64_t bits)
{
    scalar_text result;
    double real = gl_scalar_as_real(base, bits);
    if (isnan(real))
        snprintf(result.text, sizeof(result.text), "nan");
    else if (base == TYPE_FLOAT || base == TYPE_FLOAT16)
        float_to_text(result.text, base == TYPE_FLOAT ? bits_to_float(bits) : half_to_float(bits));
    else if (base == TYPE_DOUBLE)
        double_to_text(result.text, real);
    else if (base == TYPE_BOOL)
        snprintf(result.text, sizeof(result.text), "%s", bits ? "true" : "false");
    else if (type_bases[base].kind == TYPE_KIND_SIGNED)
        snprintf(result.text, sizeof(result.text), "%lld", (long long)gl_scalar_as_integer(base, bits));
    else
        snprintf(result.text, sizeof(result.text), "%llu", (unsigned long long)bits);
    return result;
}

void print_scalars(FILE *stream, const scalar_list *scalars)
{
    bool has_groups = scalars->group_size > 1;
    for (uint32_t i = 0; i < scalars->count; i++) {
        bool starts_group = has_groups && i % scalars->group_size == 0;
        bool ends_group = has_groups && (i + 1) % scalars->group_size == 0;
        if (i > 0)
            fputs(starts_group ? " " : ", ", stream);
        fprintf(stream, "%s%s%s", starts_group ? "(" : "",
                scalar_to_text(scalars->base, gl_uniform_scalar(scalars->words, scalars->base, i)).text,
                ends_group ? ")" : "");
    }
}

void print_scalars_as_json(FILE *stream, const scalar_list *scalars)
{
    fputc('[', stream);
    for (uint32_t i = 0; i < scalars->count; i++) {
        uint64_t bits = gl_uniform_scalar(scalars->words, scalars->base, i);
        const char *quote = !isfinite(gl_scalar_as_real(scalars->base, bits)) ? "\"" : "";
        fprintf(stream, "%s%s%s%s", i ? ", " : "", quote, scalar_to_text(scalars->base, bits).text, quote);
    }
    fputc(']', stream);
}
