/* ATI_fragment_shader's objects. A context runs its own copy of the bound one's code. */
#include "gl/arb_program/ati_shader.h"

#include "gl/state/lookup.h"
#include "util/hash.h"

struct gl_ati_shader {
    gl_object object;
    gl_ati_code code;
    uint64_t hash;
};

static void bind(gl_context *ctx, gl_ati_shader *shader)
{
    gl_ati_shader_state *state = &ctx->arb.ati;
    gl_object_assign(ctx, &state->bound, shader);
    state->hash = shader ? shader->hash : 0;
    if (shader)
        state->code = shader->code;
    ctx->dirty |= DIRTY_FRAGMENT_KEY;
}

static void unbind_shader(gl_context *ctx, gl_object *object)
{
    if (ctx->arb.ati.bound == (gl_ati_shader *)object)
        bind(ctx, ctx->arb.ati.default_shader);
}

static const gl_object_class shader_class = {
    .noun = "fragment shader",
    .names = NAMES_ATI_SHADER,
    .size = sizeof(gl_ati_shader),
    .unbind = unbind_shader,
};

void gl_ati_shaders_free(gl_context *ctx)
{
    gl_object_release(ctx, ctx->arb.ati.bound);
    gl_object_release(ctx, ctx->arb.ati.default_shader);
}

bool gl_ati_check_defining(gl_context *ctx, bool must_be_defining)
{
    if (ctx->arb.ati.is_defining == must_be_defining)
        return true;
    gl_error(ctx, GL_INVALID_OPERATION, "this call is %s between glBeginFragmentShaderATI and its end",
             must_be_defining ? "allowed only" : "not allowed");
    return false;
}

GLuint gl_ati_generate(gl_context *ctx, GLuint range)
{
    if (range == 0) {
        gl_error(ctx, GL_INVALID_VALUE, "the range is 0");
        return 0;
    }
    return gl_ati_check_defining(ctx, false) ? gl_names_reserve(ctx->names[NAMES_ATI_SHADER], range) : 0;
}

void gl_ati_bind(gl_context *ctx, GLuint name)
{
    if (!gl_ati_check_defining(ctx, false))
        return;
    gl_ati_shader *shader =
        name ? gl_object_find_or_create(ctx, &shader_class, name, false) : ctx->arb.ati.default_shader;
    if (shader || !name)
        bind(ctx, shader);
}

void gl_ati_delete(gl_context *ctx, GLuint name)
{
    if (gl_ati_check_defining(ctx, false))
        gl_objects_delete(ctx, &shader_class, 1, &name);
}

void gl_ati_begin(gl_context *ctx)
{
    gl_ati_shader_state *state = &ctx->arb.ati;
    if (!gl_ati_check_defining(ctx, false))
        return;
    if (!state->bound) {
        state->default_shader = gl_object_create(ctx, &shader_class, 0);
        if (!state->default_shader)
            return;
        bind(ctx, state->default_shader);
    }
    state->is_defining = true;
    state->code = (gl_ati_code){.pass_count = 1};
    state->hash = 0;
    ctx->dirty |= DIRTY_FRAGMENT_KEY;
}

static const char *find_fault(const gl_ati_code *code)
{
    if (code->passes[code->pass_count - 1].pair_count == 0)
        return "the shader's last pass has no instruction";
    if (code->pass_count > 1 && code->color_passes & BIT(0))
        return "the first of two passes cannot read the primary or the secondary colour";
    return NULL;
}

void gl_ati_end(gl_context *ctx)
{
    gl_ati_shader_state *state = &ctx->arb.ati;
    if (!gl_ati_check_defining(ctx, true))
        return;
    const char *fault = find_fault(&state->code);
    if (fault)
        gl_error(ctx, GL_INVALID_OPERATION, "%s", fault);
    state->is_defining = false;
    state->bound->code = state->code;
    state->bound->hash = fault ? 0 : hash_bytes(&state->code, sizeof(state->code)) | 1;
    bind(ctx, state->bound);
}

void gl_ati_set_constant(gl_context *ctx, GLuint constant, const float *value)
{
    gl_ati_shader_state *state = &ctx->arb.ati;
    unsigned index = constant - GL_CON_0_ATI;
    if (index >= ATI_CONSTANTS) {
        gl_error_enum(ctx, constant, "a constant");
    } else if (state->is_defining) {
        memcpy(state->code.constants[index], value, sizeof(state->code.constants[index]));
        state->code.own_constants |= BIT(index);
    } else {
        memcpy(state->constants[index], value, sizeof(state->constants[index]));
        ctx->dirty |= DIRTY_ARB_PARAMETERS;
    }
}
