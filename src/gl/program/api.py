"""Shaders, programs and uniforms."""
from registry import Signature
from rows import Command, Extension, Query

HEADERS = ["gl/program/compiler_options.h", "gl/program/uniform.h"]

UNIFORM_BASES = {"GLfloat": "TYPE_FLOAT", "GLint": "TYPE_INT", "GLuint": "TYPE_UINT",
                 "GLdouble": "TYPE_DOUBLE", "GLint64": "TYPE_INT64", "GLuint64": "TYPE_UINT64"}


def set_uniform(command: Signature) -> str:
    """Every glUniform call is one function, told by a constant what kind of values it has."""
    names = [parameter.name for parameter in command.parameters]
    base = UNIFORM_BASES[command.parameters[-1].base_type]
    transpose = "transpose != 0" if "transpose" in names else "false"
    call = f"(gl_uniform_call){{ {base}, {{size}}, {{columns}}, {transpose} }}"
    return f"gl_set_uniform(ctx, location, {'count' if 'count' in names else '1'}, {call}, {{values}})"


COMMANDS = [
    Command("glCreateShader glDeleteShader glIsShader glShaderSource glGetShaderSource glGetShaderiv"),
    Command("glGetShaderInfoLog glGetShaderPrecisionFormat glReleaseShaderCompiler glShaderBinary"),
    Command("glCompileShader glLinkProgram", computes=True),
    Command("glCreateProgram glDeleteProgram glIsProgram glAttachShader glDetachShader glUseProgram"),
    Command("glGetAttachedShaders glGetProgramiv glGetProgramInfoLog glValidateProgram"),
    Command("glProgramParameteri glGetProgramBinary glProgramBinary"),
    Command("glDeleteObjectARB glGetHandleARB glGetInfoLogARB glGetObjectParameter[fi]vARB"),
    Command("glGetAttachedObjectsARB", calls="gl_get_attached_shaders(ctx, {arguments})"),

    Command("glBindAttribLocation glGetAttribLocation glGetActiveAttrib"),
    Command("glBindFragDataLocation", calls="gl_bind_frag_data_location_indexed(ctx, program, color, 0, name)"),
    Command("glBindFragDataLocationIndexed glGetFragDataLocation glGetFragDataIndex"),
    Command("glTransformFeedbackVaryings glGetTransformFeedbackVarying"),

    Command("glUniform[1-4](f|d|i|ui)v? glUniformMatrix[2-4](x[2-4])?[fd]v glUniform[1-4]u?i64v?ARB",
            calls=set_uniform),
    Command("glGetUniform(f|d|i|ui)v glGetUniformu?i64vARB",
            calls="gl_get_uniform(ctx, program, location, INT32_MAX, {type}, params)", computes=True),
    Command("glGetnUniform(f|d|i|ui)v(ARB)? glGetnUniformu?i64vARB",
            calls="gl_get_uniform(ctx, program, location, bufSize, {type}, params)", computes=True),
    Command("glGetUniformLocation glGetUniformIndices glGetActiveUniform glGetActiveUniformName glGetActiveUniformsiv"),
    Command("glGetUniformBlockIndex glGetActiveUniformBlockName glGetActiveUniformBlockiv glUniformBlockBinding"),
]

STAGES = {"VERTEX": "ctx->caps->stages[STAGE_VERTEX]", "GEOMETRY": "ctx->caps->stages[STAGE_GEOMETRY]",
          "FRAGMENT": "ctx->caps->stages[STAGE_FRAGMENT]"}

QUERIES = [
    Query("GL_CURRENT_PROGRAM", "ctx->program.name"),
    *(Query(f"GL_MAX_{stage}_UNIFORM_COMPONENTS", f"{caps}.max_uniform_components") for stage, caps in STAGES.items()),
    *(Query(f"GL_MAX_{stage}_UNIFORM_BLOCKS", f"{caps}.max_uniform_blocks") for stage, caps in STAGES.items()),
    *(Query(f"GL_MAX_COMBINED_{stage}_UNIFORM_COMPONENTS", f"gl_max_combined_uniform_components(ctx, STAGE_{stage})")
      for stage in STAGES),
    *(Query(f"GL_MAX_{stage}_UNIFORM_VECTORS", f"{STAGES[stage]}.max_uniform_components / 4")
      for stage in ("VERTEX", "FRAGMENT")),
    *(Query(f"GL_MAX_{stage}_OUTPUT_COMPONENTS", f"{STAGES[stage]}.max_output_components")
      for stage in ("VERTEX", "GEOMETRY")),
    *(Query(f"GL_MAX_{stage}_INPUT_COMPONENTS", f"{STAGES[stage]}.max_input_components")
      for stage in ("GEOMETRY", "FRAGMENT")),
    Query("GL_MAX_VARYING_COMPONENTS", "gl_max_varying_components(ctx)"),
    Query("GL_MAX_VARYING_VECTORS", "gl_max_varying_components(ctx) / 4"),
    Query("GL_MAX_COMBINED_UNIFORM_BLOCKS", "gl_max_combined_uniform_blocks(ctx)"),
    Query("GL_MAX_UNIFORM_BLOCK_SIZE", "ctx->caps->max_uniform_block_size"),
    Query("GL_MAX_GEOMETRY_OUTPUT_VERTICES", "MAX_GEOMETRY_OUTPUT_VERTICES"),
    Query("GL_MAX_GEOMETRY_TOTAL_OUTPUT_COMPONENTS", "MAX_GEOMETRY_TOTAL_OUTPUT_COMPONENTS"),
    Query("GL_MIN_PROGRAM_TEXEL_OFFSET", "MIN_TEXEL_OFFSET"),
    Query("GL_MAX_PROGRAM_TEXEL_OFFSET", "MAX_TEXEL_OFFSET"),
    Query("GL_MAX_UNIFORM_LOCATIONS", "MAX_UNIFORM_LOCATIONS"),
    Query("GL_SHADER_COMPILER", "GL_TRUE"),
    Query("GL_NUM_SHADER_BINARY_FORMATS", "0"),
    Query("GL_SHADER_BINARY_FORMATS", fill="(void)value;"),
    Query("GL_NUM_PROGRAM_BINARY_FORMATS", "0"),
    Query("GL_PROGRAM_BINARY_FORMATS", fill="(void)value;"),
]

EXTENSIONS = [
    Extension("ARB_shader_objects ARB_vertex_shader ARB_fragment_shader ARB_shading_language_100"),
    Extension("ARB_ES2_compatibility ARB_explicit_attrib_location ARB_fragment_coord_conventions"),
    Extension("ARB_shader_texture_lod OES_standard_derivatives OES_fragment_precision_high"),
    Extension("EXT_frag_depth EXT_shader_texture_lod", apis="gles2"),
    Extension("ARB_uniform_buffer_object", needs=f"{STAGES['FRAGMENT']}.max_uniform_blocks >= 12"),
    Extension("ARB_explicit_uniform_location", needs="ctx->version >= 30"),
    Extension("ARB_gpu_shader_fp64", needs="ctx->version >= 32"),
    # It is specified only for OpenGL 4.0 and later.
    Extension("ARB_gpu_shader_int64", needs="ctx->version >= 32", unfinished=True),
    Extension("ARB_ES3_compatibility", needs="ctx->version >= 33"),
    Extension("ARB_shader_bit_encoding", needs="ctx->version >= 30"),
    Extension("ARB_shading_language_packing ARB_shading_language_420pack ARB_arrays_of_arrays",
              needs="ctx->version >= 30"),
    Extension("ARB_conservative_depth AMD_conservative_depth AMD_shader_trinary_minmax",
              needs="ctx->version >= 30", apis="gl glcore"),
    Extension("EXT_shader_integer_mix MESA_shader_integer_functions",
              needs="ctx->version >= 30", apis="gl glcore gles2"),
]
