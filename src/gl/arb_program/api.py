"""Assembly programs: ARB_vertex_program and ARB_fragment_program."""
from rows import Command, Enable, Extension, Query

HEADERS = ["gl/arb_program/arb_program.h", "gl/legacy/transform.h"]

# A texture unit that has no matrix makes gl_current_stack() fail.
HAS_STACK = "ctx->legacy.transform.matrix_mode != GL_TEXTURE || gl_active_unit(ctx) < GL_LEGACY_TEXTURE_UNITS"

COMMANDS = [
    Command("glGenProgramsARB", "gl_objects_generate(ctx, &gl_arb_program_class, {arguments})"),
    Command("glDeleteProgramsARB", "gl_objects_delete(ctx, &gl_arb_program_class, {arguments})"),
    Command("glIsProgramARB", "gl_arb_is_program(ctx, {arguments})"),
    Command("glBindProgramARB", "gl_arb_bind(ctx, {arguments})"),
    Command("glProgramStringARB", "gl_arb_load(ctx, {arguments})", computes=True),
    Command("glGetProgramivARB", "gl_arb_get_program(ctx, {arguments})"),
    Command("glGetProgramStringARB", "gl_arb_get_text(ctx, {arguments})"),
    *(row for kind in ("Env", "Local") for row in [
        Command(f"glProgram{kind}Parameter4[fd]v?ARB", f"gl_arb_set_{kind.lower()}(ctx, target, index, 1, {{floats}})"),
        Command(f"glProgram{kind}Parameters4fvEXT", f"gl_arb_set_{kind.lower()}(ctx, {{arguments}})"),
        Command(f"glGetProgram{kind}Parameter[fd]vARB",
                f"gl_arb_get_{kind.lower()}(ctx, target, index, {{type}}, params)"),
    ]),
]

QUERIES = [
    Query("GL_PROGRAM_ERROR_POSITION_ARB", "ctx->arb.error_position"),
    Query("GL_MAX_PROGRAM_MATRICES_ARB", "GL_LEGACY_PROGRAM_MATRICES"),
    Query("GL_MAX_PROGRAM_MATRIX_STACK_DEPTH_ARB", "GL_LEGACY_MATRIX_STACK_DEPTH"),
    Query("GL_CURRENT_MATRIX_STACK_DEPTH_ARB", "gl_current_stack(ctx)->saved_count + 1", valid=HAS_STACK),
    Query("GL_CURRENT_MATRIX_ARB", fill="gl_matrix_query(gl_current_stack(ctx), false, value)", valid=HAS_STACK),
    Query("GL_TRANSPOSE_CURRENT_MATRIX_ARB", fill="gl_matrix_query(gl_current_stack(ctx), true, value)",
          valid=HAS_STACK),
]

ENABLES = [
    Enable("GL_VERTEX_PROGRAM_ARB", "ctx->arb.vertex.enabled", "DIRTY_PROGRAM"),
    Enable("GL_FRAGMENT_PROGRAM_ARB", "ctx->arb.fragment.enabled", "DIRTY_PROGRAM"),
]

FITS = " && ".join([
    "ctx->api == GL_API_COMPATIBILITY",
    "caps->stages[STAGE_FRAGMENT].max_samplers >= ARB_FIXED_UNITS",
    *(f"caps->stages[{stage}].native_integers" for stage in ("STAGE_VERTEX", "STAGE_FRAGMENT")),
])

EXTENSIONS = [
    Extension("ARB_vertex_program ARB_fragment_program ARB_fragment_program_shadow EXT_gpu_program_parameters",
              needs=FITS),
]
