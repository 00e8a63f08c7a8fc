/* Built-in functions that the core profile has removed or deprecated. */
#include "compiler/glsl/builtin_recipes.h"

static glsl_scalars load_builtin(const glsl_builtin_call *call, const char *text)
{
    glsl_compiler *c = call->emitter->compiler;
    glsl_symbol *symbol = glsl_find_symbol(c, glsl_intern_text(&c->names, text, strlen(text)), call->b->position);
    symbol->variable->is_read = true;
    return glsl_load(call->emitter, (glsl_value){.deref = nir_deref_variable(call->b, symbol->variable)}, symbol->type);
}

void glsl_build_ftransform(glsl_builtin_call *call)
{
    glsl_scalars matrix = load_builtin(call, "gl_ModelViewProjectionMatrix");
    glsl_scalars vertex = load_builtin(call, "gl_Vertex");
    for (unsigned row = 0; row < 4; row++)
        call->result[row] = nir_sum_of_products(call->b, matrix + row, 4, vertex, 4);
}

/* The noise functions return zero (GLSL 4.60, 8.15). */
void glsl_build_noise(glsl_builtin_call *call)
{
    for (unsigned i = 0; i < call->type->rows; i++)
        call->result[i] = nir_imm_float(call->b, 0);
}
