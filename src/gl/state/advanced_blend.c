#include "gl/state/advanced_blend.h"

#include "gl/framebuffer/framebuffer.h"

int gl_advanced_equation_to_pipe(GLenum equation)
{
    static const uint16_t equations[PIPE_ADVANCED_BLEND_COUNT] = {
        GL_MULTIPLY_KHR,   GL_SCREEN_KHR,    GL_OVERLAY_KHR,        GL_DARKEN_KHR,    GL_LIGHTEN_KHR,
        GL_COLORDODGE_KHR, GL_COLORBURN_KHR, GL_HARDLIGHT_KHR,      GL_SOFTLIGHT_KHR, GL_DIFFERENCE_KHR,
        GL_EXCLUSION_KHR,  GL_HSL_HUE_KHR,   GL_HSL_SATURATION_KHR, GL_HSL_COLOR_KHR, GL_HSL_LUMINOSITY_KHR,
    };
    for (int i = 0; equation >= GL_MULTIPLY_KHR && i < PIPE_ADVANCED_BLEND_COUNT; i++) {
        if (equations[i] == equation)
            return PIPE_BLEND_MULTIPLY + i;
    }
    return -1;
}

/* They count even where nothing is attached. */
static bool has_further_draw_buffers(const gl_framebuffer *framebuffer)
{
    for (unsigned i = 1; i < MAX_DRAW_BUFFERS; i++) {
        if (framebuffer->draw_buffers[i] != GL_NONE)
            return true;
    }
    return false;
}

const char *gl_find_advanced_blend_fault(gl_context *ctx)
{
    const gl_framebuffer_setup *setup = gl_draw_setup(ctx);
    bits_foreach (target, ctx->blend.enabled & setup->color_mask) {
        int op = gl_advanced_equation_to_pipe(ctx->blend.targets[target].color.equation);
        if (op < 0)
            continue;
        if (setup->color_mask != BIT(0) || has_further_draw_buffers(ctx->framebuffers.draw))
            return "an advanced blend equation needs exactly one draw buffer, the first";
        const nir_shader *fragment = gl_stage_shader(&ctx->program, STAGE_FRAGMENT);
        if (!fragment || !(fragment->layout.advanced_blending & BIT(op - PIPE_BLEND_MULTIPLY)))
            return "the fragment shader has no blend_support layout for this blend equation";
    }
    return NULL;
}
