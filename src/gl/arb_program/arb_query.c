/* Queries of the bound program and of the limits (ARB_vertex_program, 6.1.12). Native counts equal the plain ones. */
#include "gl/arb_program/arb_program.h"

/* clang-format off */
#define RESOURCE(NAME) \
    {GL_PROGRAM_##NAME##_ARB, GL_PROGRAM_NATIVE_##NAME##_ARB, GL_MAX_PROGRAM_##NAME##_ARB, GL_MAX_PROGRAM_NATIVE_##NAME##_ARB}
/* clang-format on */

static const struct {
    GLenum count;
    GLenum native_count;
    GLenum limit;
    GLenum native_limit;
} resource_names[ARB_RESOURCE_COUNT] = {
    [ARB_INSTRUCTIONS] = RESOURCE(INSTRUCTIONS),
    [ARB_ALU_INSTRUCTIONS] = RESOURCE(ALU_INSTRUCTIONS),
    [ARB_TEX_INSTRUCTIONS] = RESOURCE(TEX_INSTRUCTIONS),
    [ARB_TEX_INDIRECTIONS] = RESOURCE(TEX_INDIRECTIONS),
    [ARB_TEMPORARIES] = RESOURCE(TEMPORARIES),
    [ARB_PARAMETERS] = RESOURCE(PARAMETERS),
    [ARB_ATTRIBUTES] = RESOURCE(ATTRIBS),
    [ARB_ADDRESS_REGISTERS] = RESOURCE(ADDRESS_REGISTERS),
};

static bool get_resource(const gl_arb_program *program, GLenum name, GLint *result)
{
    for (arb_resource resource = 0; resource < ARB_RESOURCE_COUNT; resource++) {
        uint32_t limit = arb_resource_limit(gl_arb_stage_of(program->target), resource);
        bool is_limit = name == resource_names[resource].limit || name == resource_names[resource].native_limit;
        bool is_count = name == resource_names[resource].count || name == resource_names[resource].native_count;
        /* ARB_fragment_program's own names are errors for a vertex program, but not the other way round. */
        if ((is_limit || is_count) && (limit || resource == ARB_ADDRESS_REGISTERS)) {
            *result = (GLint)(is_limit ? limit : program->counts[resource]);
            return true;
        }
    }
    return false;
}

void gl_arb_get_program(gl_context *ctx, GLenum target, GLenum name, GLint *result)
{
    const gl_arb_stage *stage = gl_arb_target(ctx, target);
    if (!stage || get_resource(stage->bound, name, result))
        return;
    const gl_named_integer rows[] = {
        {GL_PROGRAM_LENGTH_ARB, stage->bound->length},
        {GL_PROGRAM_FORMAT_ARB, GL_PROGRAM_FORMAT_ASCII_ARB},
        {GL_PROGRAM_BINDING_ARB, gl_object_name(stage->bound)},
        {GL_PROGRAM_UNDER_NATIVE_LIMITS_ARB, GL_TRUE},
        {GL_MAX_PROGRAM_ENV_PARAMETERS_ARB, ARB_MAX_ENV_PARAMETERS},
        {GL_MAX_PROGRAM_LOCAL_PARAMETERS_ARB, ARB_MAX_LOCAL_PARAMETERS},
    };
    gl_get_named_integer(ctx, rows, ARRAY_SIZE(rows), name, GL_INT, result);
}

void gl_arb_get_text(gl_context *ctx, GLenum target, GLenum name, void *text)
{
    const gl_arb_stage *stage = gl_arb_target(ctx, target);
    if (stage && name != GL_PROGRAM_STRING_ARB)
        gl_error_enum(ctx, name, "a string of a program");
    else if (stage && stage->bound->length)
        memcpy(text, stage->bound->text, stage->bound->length);
}
