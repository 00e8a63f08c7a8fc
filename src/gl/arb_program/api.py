"""Assembly programs: ARB_vertex_program, ARB_fragment_program and ATI_fragment_shader."""
from registry import Signature
from rows import Command, Enable, Extension, Query

HEADERS = ["gl/arb_program/arb_program.h", "gl/arb_program/ati_shader.h", "gl/legacy/transform.h"]

# A texture unit that has no matrix makes gl_current_stack() fail.
HAS_STACK = "ctx->legacy.transform.matrix_mode != GL_TEXTURE || gl_active_unit(ctx) < GL_LEGACY_TEXTURE_UNITS"


def ati_operation(command: Signature) -> str:
    count = int(command.name.removesuffix("ATI")[-1])
    is_alpha, mask = ("true", "0") if "Alpha" in command.name else ("false", "dstMask")
    arguments = ", ".join(f"{{arg{n}, arg{n}Rep, arg{n}Mod}}" for n in range(1, count + 1))
    return (f"gl_ati_add_operation(ctx, &(gl_ati_given_operation){{{is_alpha}, op, dst, {mask}, dstMod, {count}, "
            f"{{{arguments}}}}})")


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

    Command("glGenFragmentShadersATI", "gl_ati_generate(ctx, range)"),
    Command("glBindFragmentShaderATI", "gl_ati_bind(ctx, id)"),
    Command("glDeleteFragmentShaderATI", "gl_ati_delete(ctx, id)"),
    Command("glBeginFragmentShaderATI", "gl_ati_begin(ctx)"),
    Command("glEndFragmentShaderATI", "gl_ati_end(ctx)"),
    Command("glPassTexCoordATI", "gl_ati_add_route(ctx, false, {arguments})"),
    Command("glSampleMapATI", "gl_ati_add_route(ctx, true, {arguments})"),
    Command("gl(Color|Alpha)FragmentOp[123]ATI", ati_operation),
    Command("glSetFragmentShaderConstantATI", "gl_ati_set_constant(ctx, {arguments})"),
]

QUERIES = [
    Query("GL_PROGRAM_ERROR_POSITION_ARB", "ctx->arb.error_position"),
    Query("GL_MAX_PROGRAM_MATRICES_ARB", "GL_LEGACY_PROGRAM_MATRICES"),
    Query("GL_MAX_PROGRAM_MATRIX_STACK_DEPTH_ARB", "GL_LEGACY_MATRIX_STACK_DEPTH"),
    Query("GL_CURRENT_MATRIX_STACK_DEPTH_ARB", "gl_current_stack(ctx)->saved_count + 1", valid=HAS_STACK),
    Query("GL_CURRENT_MATRIX_ARB", fill="gl_matrix_query(gl_current_stack(ctx), false, value)", valid=HAS_STACK),
    Query("GL_TRANSPOSE_CURRENT_MATRIX_ARB", fill="gl_matrix_query(gl_current_stack(ctx), true, value)",
          valid=HAS_STACK),

    Query("GL_NUM_FRAGMENT_REGISTERS_ATI", "ATI_REGISTERS"),
    Query("GL_NUM_FRAGMENT_CONSTANTS_ATI", "ATI_CONSTANTS"),
    Query("GL_NUM_PASSES_ATI", "ATI_PASSES"),
    Query("GL_NUM_INSTRUCTIONS_PER_PASS_ATI", "ATI_PAIRS_PER_PASS"),
    Query("GL_NUM_INSTRUCTIONS_TOTAL_ATI", "ATI_PASSES * ATI_PAIRS_PER_PASS"),
    Query("GL_COLOR_ALPHA_PAIRING_ATI", "true"),
    Query("GL_NUM_INPUT_INTERPOLATOR_COMPONENTS_ATI", "3"),
    Query("GL_NUM_LOOPBACK_COMPONENTS_ATI", "3"),
]

ENABLES = [
    Enable("GL_VERTEX_PROGRAM_ARB", "ctx->arb.vertex.enabled", "DIRTY_PROGRAM"),
    Enable("GL_FRAGMENT_PROGRAM_ARB", "ctx->arb.fragment.enabled", "DIRTY_PROGRAM"),
    Enable("GL_FRAGMENT_SHADER_ATI", "ctx->arb.ati.enabled", "DIRTY_FRAGMENT_KEY"),
]

FITS = " && ".join([
    "ctx->api == GL_API_COMPATIBILITY",
    "caps->stages[STAGE_FRAGMENT].max_samplers >= ARB_FIXED_UNITS",
    *(f"caps->stages[{stage}].native_integers" for stage in ("STAGE_VERTEX", "STAGE_FRAGMENT")),
])

EXTENSIONS = [
    Extension("ARB_vertex_program ARB_fragment_program ARB_fragment_program_shadow EXT_gpu_program_parameters",
              needs=FITS),
    Extension("ATI_fragment_shader", needs="ctx->api == GL_API_COMPATIBILITY"),
]
