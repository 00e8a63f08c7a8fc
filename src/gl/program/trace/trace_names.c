/* Explains a look-up that found nothing: the name was optimised out, is misspelt, or is not that kind of name. */
#include <ctype.h>
#include <stdlib.h>

#include "gl/program/resource_query.h"
#include "gl/program/trace/tracer.h"

/* Longer names are compared by this many bytes. */
#define MAX_COMPARED_LENGTH 128

typedef struct nearest_name {
    const char *wanted;
    const char *name;
    unsigned distance;
} nearest_name;

/* The insertions, deletions, changes and swaps of neighbours that turn one into the other. Case counts for nothing. */
static unsigned edit_distance(const char *a, const char *b)
{
    size_t a_length = strnlen(a, MAX_COMPARED_LENGTH);
    size_t b_length = strnlen(b, MAX_COMPARED_LENGTH);
    uint8_t rows[3][MAX_COMPARED_LENGTH + 1];
    for (size_t i = 0; i <= a_length; i++) {
        uint8_t *row = rows[i % 3];
        const uint8_t *above = rows[(i + 2) % 3];
        const uint8_t *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            bool is_changed = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            row[j] = MIN(above[j - 1] + is_changed, MIN(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

static void consider(nearest_name *nearest, const char *name)
{
    unsigned distance = edit_distance(nearest->wanted, name);
    if (!nearest->name || distance < nearest->distance) {
        nearest->name = name;
        nearest->distance = distance;
    }
}

/* A name that shares less than half with the wanted one would only mislead. */
static void warn_of_unknown_name(gl_context *ctx, const gl_executable *executable, const char *noun,
                                 const nearest_name *nearest)
{
    gl_sentence sentence;
    gl_sentence_write(&sentence, "the program has no %s named %s", noun, *nearest->wanted ? nearest->wanted : "\"\"");
    if (nearest->name && 2 * nearest->distance <= MAX(strlen(nearest->wanted), strlen(nearest->name)))
        gl_sentence_append(&sentence, "; the nearest name is %s", nearest->name);
    trace_warn(ctx, executable, WARNING_UNKNOWN_NAME, nearest->wanted, "%s", sentence.text);
}

/* Whether `whole` names `part` itself, or a structure or an array that holds it. */
static bool names_whole_of(const char *whole, const char *part)
{
    size_t length = strlen(whole);
    return strncmp(whole, part, length) == 0 && (!part[length] || part[length] == '.' || part[length] == '[');
}

static bool is_block(const removed_uniform *removed)
{
    return type_without_arrays(removed->type)->base == TYPE_BLOCK;
}

static bool explain_removal(gl_context *ctx, const gl_executable *executable, const removed_uniform *removed,
                            const char *name)
{
    if (!names_whole_of(removed->name, name))
        return false;
    const char *rest = name + strlen(removed->name);
    unsigned long element = *rest == '[' ? strtoul(rest + 1, NULL, 10) : 0;
    if (element < removed->first_element)
        return false;

    /* A loop over an array is one cause, so these go by the variable's name. */
    if (removed->type->base == TYPE_ARRAY && element >= removed->type->length)
        trace_warn(ctx, executable, WARNING_UNKNOWN_NAME, removed->name, "%s does not exist: %s has %u elements", name,
                   removed->name, removed->type->length);
    else if (removed->reason == REMOVED_ARRAY_END)
        trace_warn(ctx, executable, WARNING_OPTIMISED_OUT, removed->name, "%s was optimised out: it %s, %s[%u]", name,
                   removed->explanation, removed->name, removed->first_element - 1);
    else
        trace_warn(ctx, executable, WARNING_OPTIMISED_OUT, removed->name, "%s was optimised out: it %s", removed->name,
                   removed->explanation);
    return true;
}

/* For a name that the program has, but that has no location. Returns false for any other. */
static bool describe_placeless_name(const linked_program *linked, const char *name, gl_sentence *sentence)
{
    uint32_t element;
    const linked_uniform *uniform = gl_find_uniform(linked, name, &element);
    if (uniform && uniform->block >= 0)
        gl_sentence_write(sentence, "%s has no location: it is a member of uniform block %s", name,
                          linked->blocks.items[uniform->block].name);
    else if (uniform && uniform->atomic_buffer >= 0)
        gl_sentence_write(sentence, "%s has no location: it is an atomic counter, which lives in a buffer", name);
    else if (uniform && uniform->is_builtin)
        gl_sentence_write(sentence, "%s has no location: it is fixed-function state", name);
    else if (uniform)
        gl_sentence_write(sentence, "%s does not exist: %s has %u elements", name, uniform->name,
                          uniform->element_count);
    if (uniform)
        return true;

    array_foreach (member, &linked->uniforms) {
        if (member->block < 0 && names_whole_of(name, member->name)) {
            gl_sentence_write(sentence, "%s has no location: name one of its parts, such as %s", name, member->name);
            return true;
        }
    }
    return false;
}

/* For a name that is in another of the program's lists. Returns false for any other. */
static bool describe_other_kind(const gl_executable *executable, const char *name, gl_sentence *sentence)
{
    gl_resource_list attributes = gl_list_attributes(executable);
    gl_resource_list members = gl_list_resources(executable, RESOURCE_BUFFER_VARIABLE, 0);
    const char *kind = NULL;
    if (gl_find_resource_index(&attributes, name) != GL_INVALID_INDEX)
        kind = "an attribute, which takes glGetAttribLocation";
    if (gl_find_resource_index(&members, name) != GL_INVALID_INDEX)
        kind = "a member of a storage block, which lives in a buffer";
    bits_foreach (stage, executable->subroutine_stages) {
        gl_resource_list uniforms = gl_list_resources(executable, RESOURCE_SUBROUTINE_UNIFORM, stage);
        if (gl_find_resource_location(&uniforms, name) >= 0)
            kind = "a subroutine uniform, which takes glGetSubroutineUniformLocation";
    }
    if (kind)
        gl_sentence_write(sentence, "%s is no uniform but %s", name, kind);
    return kind != NULL;
}

/* Returns false for a program whose resources have names. */
static bool explain_spirv(gl_context *ctx, const gl_executable *executable, const char *name)
{
    if (executable->linked->is_spirv)
        trace_warn(ctx, executable, WARNING_UNKNOWN_NAME, name,
                   "%s cannot be looked up: a SPIR-V program has only the locations and bindings of its modules", name);
    return executable->linked->is_spirv;
}

void trace_explain_missing_uniform(gl_context *ctx, const gl_executable *executable, const char *name)
{
    if (explain_spirv(ctx, executable, name))
        return;
    const linked_program *linked = executable->linked;
    nearest_name nearest = {.wanted = name};
    array_foreach (uniform, &linked->uniforms)
        consider(&nearest, uniform->name);
    array_foreach (removed, &linked->removed_uniforms) {
        if (is_block(removed))
            continue;
        if (explain_removal(ctx, executable, removed, name))
            return;
        consider(&nearest, removed->name);
    }

    gl_sentence sentence;
    if (describe_placeless_name(linked, name, &sentence) || describe_other_kind(executable, name, &sentence))
        trace_warn(ctx, executable, WARNING_UNKNOWN_NAME, name, "%s", sentence.text);
    else
        warn_of_unknown_name(ctx, executable, "uniform", &nearest);
}

void trace_explain_missing_resource(gl_context *ctx, const gl_resource_list *list, const char *name)
{
    const gl_executable *executable = list->executable;
    if (explain_spirv(ctx, executable, name))
        return;
    bool wants_block = list->kind == RESOURCE_UNIFORM_BLOCK || list->kind == RESOURCE_STORAGE_BLOCK;
    array_foreach (removed, &executable->linked->removed_uniforms) {
        if (wants_block && is_block(removed) && explain_removal(ctx, executable, removed, name))
            return;
    }
    nearest_name nearest = {.wanted = name};
    for (uint32_t i = 0; i < list->count; i++)
        consider(&nearest, gl_describe_resource(list, i).name);
    warn_of_unknown_name(ctx, executable, gl_resource_noun(list->kind), &nearest);
}
