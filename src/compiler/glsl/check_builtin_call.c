/* What built-in functions demand of their arguments, beyond types (GLSL 4.60, chapter 8). */
#include "compiler/glsl/builtin_functions.h"
#include "compiler/glsl/check.h"

#define TEXTURE_COST 32
#define BUILTIN_COST 3
/* A scope, then the storage and the semantics: once, or for each outcome of a comparison. */
#define SCOPE_ARGUMENTS 3
#define COMPARING_SCOPE_ARGUMENTS 5

static void check_range(glsl_compiler *c, const glsl_expression *constant, const char *subject, int32_t least,
                        int32_t most)
{
    for (unsigned i = 0; i < constant->type->scalar_count; i++) {
        int32_t value = (int32_t)constant->bits[i];
        if (value < least || value > most)
            glsl_error(c, constant->position, "the %s %d is outside %d to %d", subject, value, least, most);
    }
}

/* A gather's offset that is out of range gives an undefined result, and no error. The linker checks streams. */
static void check_constant_argument(glsl_compiler *c, uint32_t flags, const glsl_expression *constant, bool is_last)
{
    const glsl_limits *limits = &c->options->limits;
    if ((flags & RECIPE_CLUSTERED) && __builtin_popcountll(constant->bits[0]) != 1)
        glsl_error(c, constant->position, "a cluster's size must be a power of two");
    if ((flags & RECIPE_COMPONENT) && is_last)
        check_range(c, constant, "component", 0, NIR_MAX_COMPONENTS - 1);
    else if ((flags & RECIPE_OFFSET) && !(flags & RECIPE_GATHER))
        check_range(c, constant, "texel offset", limits->min_program_texel_offset, limits->max_program_texel_offset);
}

static void check_interpolant(glsl_compiler *c, const char *name, const glsl_expression *argument)
{
    const glsl_symbol *symbol = glsl_root_symbol(argument);
    if (!symbol || symbol->mode != NIR_MODE_INPUT)
        glsl_error(c, argument->position, "%s() needs an input of the shader", name);
    for (const glsl_expression *node = argument; node->kind != EXPRESSION_VARIABLE; node = node->operands[0]) {
        if (node->kind == EXPRESSION_SWIZZLE && !node->swizzle_is_index)
            glsl_require(c, node->position, FEATURE_INTERPOLANT_SWIZZLES);
        if (node->kind == EXPRESSION_FIELD && node->operands[0]->type->base == TYPE_STRUCT && c->is_es)
            glsl_error(c, node->position, "%s() cannot take a member of a structure", name);
    }
}

static void check_atomic_memory(glsl_compiler *c, const char *name, const glsl_overload *overload,
                                const glsl_expression *argument)
{
    /* atomicStore() gives no result, and atomicLoad() takes no value. */
    bool reads = glsl_decode_type(overload->result)->base != TYPE_VOID;
    bool writes = overload->parameter_count > 1;
    const glsl_symbol *symbol = glsl_root_symbol(argument);
    if (!symbol || !(symbol->mode & (NIR_MODE_STORAGE_BLOCK | NIR_MODE_SHARED)))
        glsl_error(c, argument->position, "%s() needs a buffer or shared variable of its own type", name);
    if (reads && (glsl_access_of(argument) & ACCESS_WRITEONLY))
        glsl_error(c, argument->position, "%s() cannot read what is writeonly", name);
    if (writes)
        glsl_check_writable(c, argument);
}

static void check_image(glsl_compiler *c, const char *name, uint32_t flags, const glsl_expression *image)
{
    unsigned access = glsl_access_of(image);
    if ((flags & RECIPE_READS_IMAGE) && (access & ACCESS_WRITEONLY))
        glsl_error(c, image->position, "%s() cannot read an image that is writeonly", name);
    if ((flags & RECIPE_WRITES_IMAGE) && (access & ACCESS_READONLY))
        glsl_error(c, image->position, "%s() cannot write an image that is readonly", name);

    /* A parameter has no format, and no variable yet. */
    const glsl_symbol *symbol = glsl_root_symbol(image);
    pixel_format format = symbol && symbol->variable ? symbol->variable->image_format : FORMAT_NONE;
    if ((flags & RECIPE_READS_IMAGE) && (flags & RECIPE_WRITES_IMAGE) && format != FORMAT_NONE &&
        !glsl_is_atomic_format(format))
        glsl_error(c, image->position, "%s() needs an image whose format is r32i, r32ui or r32f", name);
}

/* GLSL 4.60, 8.16. */
static void check_patch_barrier(glsl_compiler *c, source_position position)
{
    if (!c->function || !glsl_name_is(c->function->name, "main") || c->control_depth || c->function->has_return)
        glsl_error(c, position,
                   "a control shader can call barrier() only in main(), outside control flow, and before any return");
}

static void check_arguments(glsl_compiler *c, const char *name, const glsl_overload *overload,
                            glsl_expression **arguments)
{
    uint32_t flags = glsl_recipes[overload->recipe].flags;
    bits_foreach (i, overload->constant_mask) {
        if (!arguments[i]->is_constant)
            glsl_error(c, arguments[i]->position, "argument %u of %s() must be a constant expression", (unsigned)i + 1,
                       name);
        arguments[i] = glsl_fold(c, arguments[i]);
        check_constant_argument(c, flags, arguments[i], i + 1 == overload->parameter_count);
    }
    if (flags & RECIPE_INTERPOLANT)
        check_interpolant(c, name, arguments[0]);
    if (flags & RECIPE_ATOMIC)
        check_atomic_memory(c, name, overload, arguments[0]);
    if (flags & (RECIPE_READS_IMAGE | RECIPE_WRITES_IMAGE))
        check_image(c, name, flags, arguments[0]);
}

uint32_t glsl_drop_scope_arguments(glsl_compiler *c, const glsl_name *name, glsl_expression *const *arguments,
                                   uint32_t count)
{
    const glsl_predefined *predefined = name->predefined;
    if (!glsl_has(c, FEATURE_MEMORY_SCOPES) || name->functions || !predefined->overload_count ||
        !(glsl_name_starts_with(name, "atomic") || glsl_name_starts_with(name, "imageAtomic")))
        return count;
    for (unsigned i = 0; i < predefined->overload_count; i++) {
        if (glsl_overloads[predefined->first_overload + i].parameter_count >= count)
            return count;
    }
    uint32_t extra = strstr(name->text, "CompSwap") ? COMPARING_SCOPE_ARGUMENTS : SCOPE_ARGUMENTS;
    if (count <= extra)
        return count;
    for (uint32_t i = count - extra; i < count; i++)
        glsl_constant_integer(c, arguments[i], "a scope or its semantics");
    return count - extra;
}

glsl_expression *glsl_check_builtin_call(glsl_compiler *c, source_position position, const glsl_name *name,
                                         const glsl_overload *overload, glsl_expression **arguments)
{
    const glsl_recipe *recipe = &glsl_recipes[overload->recipe];
    check_arguments(c, name->text, overload, arguments);
    if ((recipe->flags & RECIPE_BARRIER) && c->stage == STAGE_TESS_CONTROL)
        check_patch_barrier(c, position);

    glsl_expression *node = glsl_expression_create(
        c, EXPRESSION_BUILTIN_CALL, position, glsl_decode_type(overload->result), arguments, overload->parameter_count);
    bool takes_opaque = overload->parameter_count && type_kind_of(arguments[0]->type) == TYPE_KIND_OPAQUE;
    node->overload = overload;
    node->has_effects |= overload->out_mask || (recipe->flags & RECIPE_EFFECT);
    if (node->has_effects || (recipe->flags & RECIPE_NEVER_CONSTANT) || !glsl_has(c, FEATURE_CONSTANT_BUILTIN_CALLS))
        node->is_constant = false;
    node->cost = node->is_constant ? 0 : MIN(node->cost + (takes_opaque ? TEXTURE_COST : BUILTIN_COST), UINT8_MAX);
    if (takes_opaque || (recipe->flags & RECIPE_INTERPOLANT))
        node->precision = arguments[0]->precision;
    if (recipe->precision && c->is_es)
        node->precision = recipe->precision;
    return node;
}
