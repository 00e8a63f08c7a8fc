"""Errors, debug messages and object labels."""
from rows import Command, Enable, Extension, Query

COMMANDS = [
    Command("glGetError glDebugMessageControl glDebugMessageInsert glDebugMessageCallback glGetDebugMessageLog"),
    Command("glPushDebugGroup glPopDebugGroup glObjectLabel glGetObjectLabel glObjectPtrLabel glGetObjectPtrLabel"),
    Command("glLabelObjectEXT glGetObjectLabelEXT"),
]

QUERIES = [
    Query("GL_MAX_DEBUG_MESSAGE_LENGTH", "DEBUG_MAX_MESSAGE_LENGTH"),
    Query("GL_MAX_DEBUG_LOGGED_MESSAGES", "DEBUG_MAX_LOGGED_MESSAGES"),
    Query("GL_MAX_DEBUG_GROUP_STACK_DEPTH", "DEBUG_MAX_GROUP_DEPTH"),
    Query("GL_MAX_LABEL_LENGTH", "MAX_LABEL_LENGTH"),
    Query("GL_DEBUG_LOGGED_MESSAGES", "ctx->debug.log_count"),
    Query("GL_DEBUG_NEXT_LOGGED_MESSAGE_LENGTH", "ctx->debug.log_count ? strlen(ctx->debug.log[0].text) + 1 : 0"),
    Query("GL_DEBUG_GROUP_STACK_DEPTH", "ctx->debug.top_group + 1"),
]

ENABLES = [
    Enable("GL_DEBUG_OUTPUT", "ctx->debug.output"),
    Enable("GL_DEBUG_OUTPUT_SYNCHRONOUS", "ctx->debug.synchronous"),
]

EXTENSIONS = [
    Extension("KHR_debug", apis="gl glcore gles1 gles2"),
    Extension("ARB_debug_output KHR_no_error EXT_debug_label"),
]
