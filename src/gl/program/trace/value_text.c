#include "gl/program/trace/value_text.h"

#include <math.h>

scalar_list scalar_list_of(const shader_type *type, const uint32_t *words, uint32_t count)
{
    bool is_sampler = type->base == TYPE_SAMPLER;
    return (scalar_list){
        .base = is_sampler ? TYPE_INT : type->base,
        .words = words,
        .count = count * type->scalar_count,
        .group_size = is_sampler ? 1 : type->rows,
    };
}

scalar_text scalar_to_text(type_base base, uint32_t word)
{
    scalar_text result;
    if (base == TYPE_FLOAT)
        float_to_text(result.text, isnan(bits_to_float(word)) ? NAN : bits_to_float(word));
    else if (base == TYPE_BOOL)
        snprintf(result.text, sizeof(result.text), "%s", word ? "true" : "false");
    else
        snprintf(result.text, sizeof(result.text), "%lld", base == TYPE_INT ? (long long)(int32_t)word : word);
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
        fprintf(stream, "%s%s%s", starts_group ? "(" : "", scalar_to_text(scalars->base, scalars->words[i]).text,
                ends_group ? ")" : "");
    }
}

void print_scalars_as_json(FILE *stream, const scalar_list *scalars)
{
    fputc('[', stream);
    for (uint32_t i = 0; i < scalars->count; i++) {
        uint32_t word = scalars->words[i];
        const char *quote = scalars->base == TYPE_FLOAT && !isfinite(bits_to_float(word)) ? "\"" : "";
        fprintf(stream, "%s%s%s%s", i ? ", " : "", quote, scalar_to_text(scalars->base, word).text, quote);
    }
    fputc(']', stream);
}
