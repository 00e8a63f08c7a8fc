"""Plain state, and the calls that query and switch all state."""
from rows import Command, Enable, Extension, Query

HEADERS = ["gl/state/lookup.h"]

COMMANDS = [
    Command("glDepthFunc glDepthMask"),
    Command("glGet(Boolean|Integer|Integer64|Float|Double|Fixed)v",
            calls="gl_get_state(ctx, pname, false, 0, {type}, {values})", computes=True),
]
QUERIES = [
    Query("GL_DEPTH_FUNC", "ctx->depth.function"),
    Query("GL_SCISSOR_BOX", "ctx->scissor.rects[index]", count=4, indices="ctx->caps->max_viewports"),
    Query("GL_BLEND_COLOR", "ctx->blend.color", count=4, normalized=True),
]
ENABLES = [
    Enable("GL_DEPTH_TEST", "ctx->depth.test", "DIRTY_DEPTH_STENCIL"),
    Enable("GL_BLEND", "ctx->blend.enabled", "DIRTY_BLEND", indices="ctx->caps->max_color_targets"),
]
EXTENSIONS = [Extension("EXT_blend_color EXT_blend_minmax")]
