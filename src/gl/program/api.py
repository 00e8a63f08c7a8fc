"""Shaders, programs and uniforms."""
from registry import Signature
from rows import Command, Extension, Query

HEADERS = ["gl/program/compiler_options.h", "gl/program/matrix_shapes.h", "gl/program/pipeline.h",
           "gl/program/program_limits.h", "gl/program/uniform.h"]

UNIFORM_BASES = {"GLfloat": "TYPE_FLOAT", "GLint": "TYPE_INT", "GLuint": "TYPE_UINT",
                 "GLdouble": "TYPE_DOUBLE", "GLint64": "TYPE_INT64", "GLuint64": "TYPE_UINT64",
                 "GLint64EXT": "TYPE_INT64", "GLuint64EXT": "TYPE_UINT64"}


def set_uniform(command: Signature) -> str:
    """Every glUniform call is one function, told by a constant what kind of values it has."""
    names = [parameter.name for parameter in command.parameters]
    base = "UNIFORM_CALL_HANDLE" if "Handle" in command.name else UNIFORM_BASES[command.parameters[-1].base_type]
    transpose = "transpose != 0" if "transpose" in names else "false"
    call = f"(gl_uniform_call){{ {base}, {{size}}, {{columns}}, {transpose} }}"
    start = "gl_set_program_uniform(ctx, program" if "program" in names else "gl_set_uniform(ctx"
    return f"{start}, location, {'count' if 'count' in names else '1'}, {call}, {{values}})"


def with_twin(name: str, function: str) -> list[Command]:
    """For a command whose EXT form in OpenGL ES is the same, though gl.xml does not call it an alias."""
    return [Command(name), Command(f"{name}EXT", calls=f"{function}(ctx, {{arguments}})")]


COMMANDS = [
    Command("glCreateShader glDeleteShader glIsShader glShaderSource glGetShaderSource glGetShaderiv"),
    Command("glGetShaderInfoLog glGetShaderPrecisionFormat glReleaseShaderCompiler glShaderBinary"),
    Command("glCompileShader glCompileShaderIncludeARB glSpecializeShader", computes=True),
    Command("glLinkProgram glCreateShaderProgramv glProgramBinary", computes=True),
    Command("glCreateShaderProgramvEXT", calls="gl_create_shader_programv(ctx, type, count, strings)", computes=True),
    Command("glMaxShaderCompilerThreadsKHR gl(Delete|Is|Get|)NamedString(iv)?ARB"),
    Command("glCreateProgram glDeleteProgram glIsProgram glAttachShader glDetachShader glUseProgram"),
    Command("glGetAttachedShaders glGetProgramiv glGetProgramInfoLog glValidateProgram"),
    Command("glProgramParameteri glGetProgramBinary"),
    Command("glDeleteObjectARB glGetHandleARB glGetInfoLogARB glGetObjectParameter[fi]vARB"),
    Command("glGetAttachedObjectsARB", calls="gl_get_attached_shaders(ctx, {arguments})"),

    Command("glGenProgramPipelines(EXT)?", calls="gl_objects_generate(ctx, &gl_pipeline_class, n, pipelines)"),
    Command("glCreateProgramPipelines", calls="gl_objects_create(ctx, &gl_pipeline_class, n, pipelines)"),
    Command("glDeleteProgramPipelines(EXT)?", calls="gl_objects_delete(ctx, &gl_pipeline_class, n, pipelines)"),
    Command("glIsProgramPipeline(EXT)?", calls="gl_object_find(ctx, &gl_pipeline_class, pipeline) != NULL"),
    *with_twin("glBindProgramPipeline", "gl_bind_program_pipeline"),
    *with_twin("glUseProgramStages", "gl_use_program_stages"),
    *with_twin("glActiveShaderProgram", "gl_active_shader_program"),
    *with_twin("glValidateProgramPipeline", "gl_validate_program_pipeline"),
    *with_twin("glGetProgramPipelineiv", "gl_get_program_pipelineiv"),
    *with_twin("glGetProgramPipelineInfoLog", "gl_get_program_pipeline_info_log"),

    Command("glGetProgramInterfaceiv glGetProgramResource(Index|Name|iv|Location)"),
    *with_twin("glGetProgramResourceLocationIndex", "gl_get_program_resource_location_index"),
    Command("glBindAttribLocation glGetAttribLocation glGetActiveAttrib"),
    Command("glBindFragDataLocation", calls="gl_bind_frag_data_location_indexed(ctx, program, color, 0, name)"),
    Command("glBindFragDataLocationIndexed glGetFragDataLocation glGetFragDataIndex"),
    Command("glTransformFeedbackVaryings glGetTransformFeedbackVarying"),

    Command("gl(Program)?Uniform([1-4](f|d|i|ui)v?|Matrix[2-4](x[2-4])?[fd]v)(EXT)? "
            "gl(Program)?Uniform[1-4]u?i64v?(ARB|NV) gl(Program)?UniformHandleui64v?ARB", calls=set_uniform),
    Command("glGetUniform(f|d|i|ui)v glGetUniformu?i64vARB",
            calls="gl_get_uniform(ctx, program, location, INT32_MAX, {type}, params)", computes=True),
    *(Command(f"glGetUniform{suffix}vNV", f"gl_get_uniform(ctx, program, location, INT32_MAX, {kind}, params)",
              computes=True) for suffix, kind in [("i64", "GL_INT64_ARB"), ("ui64", "GL_UNSIGNED_INT64_ARB")]),
    Command("glGetnUniform(f|d|i|ui)v(ARB)? glGetnUniformu?i64vARB",
            calls="gl_get_uniform(ctx, program, location, bufSize, {type}, params)", computes=True),
    Command("glGetUniformLocation glGetUniformIndices glGetActiveUniform glGetActiveUniformName glGetActiveUniformsiv"),
    Command("glGetUniformBlockIndex glGetActiveUniformBlockName glGetActiveUniformBlockiv glUniformBlockBinding"),
    Command("glShaderStorageBlockBinding glGetActiveAtomicCounterBufferiv"),
    Command("glGetSubroutine(Index|UniformLocation) glGetActiveSubroutine(Name|UniformName|Uniformiv)"),
    Command("glGetProgramStageiv glUniformSubroutinesuiv glGetUniformSubroutineuiv"),
]

STAGES = ["VERTEX", "TESS_CONTROL", "TESS_EVALUATION", "GEOMETRY", "FRAGMENT", "COMPUTE"]
STAGE_RESOURCES = ["UNIFORM_BLOCKS", "SHADER_STORAGE_BLOCKS", "ATOMIC_COUNTER_BUFFERS", "ATOMIC_COUNTERS",
                   "IMAGE_UNIFORMS"]
SUBGROUP = ["BASIC", "VOTE", "ARITHMETIC", "BALLOT", "SHUFFLE", "SHUFFLE_RELATIVE", "CLUSTERED", "QUAD"]
HAS_MATRICES = "gl_has(ctx, EKA_cooperative_matrix)"
HAS_SPIRV = "gl_knows_enum(ctx, GL_SHADER_BINARY_FORMAT_SPIR_V)"


def caps_of(stage: str) -> str:
    return f"ctx->caps->stages[STAGE_{stage}]"


QUERIES = [
    Query("GL_CURRENT_PROGRAM", "ctx->program.name"),
    Query("GL_PROGRAM_PIPELINE_BINDING", "gl_object_name(ctx->program.pipeline)"),
    Query("GL_MAX_SHADER_COMPILER_THREADS_KHR", "(GLint)ctx->program.max_compiler_threads"),

    *(Query(f"GL_MAX_{stage}_{resource}", f"gl_stage_limit(ctx, STAGE_{stage}, STAGE_{resource})")
      for stage in STAGES for resource in STAGE_RESOURCES),
    *(Query(f"GL_MAX_COMBINED_{resource}", f"gl_combined_limit(ctx, STAGE_{resource})")
      for resource in STAGE_RESOURCES),
    *(Query(f"GL_MAX_{stage}_UNIFORM_COMPONENTS", f"{caps_of(stage)}.max_uniform_components") for stage in STAGES),
    *(Query(f"GL_MAX_COMBINED_{stage}_UNIFORM_COMPONENTS", f"gl_max_combined_uniform_components(ctx, STAGE_{stage})")
      for stage in STAGES),
    *(Query(f"GL_MAX_{stage}_UNIFORM_VECTORS", f"{caps_of(stage)}.max_uniform_components / 4")
      for stage in ("VERTEX", "FRAGMENT")),
    *(Query(f"GL_MAX_{stage}_OUTPUT_COMPONENTS", f"{caps_of(stage)}.max_output_components") for stage in STAGES[:4]),
    *(Query(f"GL_MAX_{stage}_INPUT_COMPONENTS", f"{caps_of(stage)}.max_input_components") for stage in STAGES[1:5]),
    Query("GL_MAX_VARYING_COMPONENTS", "gl_max_varying_components(ctx)"),
    Query("GL_MAX_VARYING_VECTORS", "gl_max_varying_components(ctx) / 4"),
    Query("GL_MAX_COMBINED_SHADER_OUTPUT_RESOURCES", "gl_max_combined_output_resources(ctx)"),
    Query("GL_MAX_UNIFORM_BLOCK_SIZE", "ctx->caps->max_uniform_block_size"),
    Query("GL_MAX_SHADER_STORAGE_BLOCK_SIZE", "ctx->caps->max_storage_block_size"),
    Query("GL_MAX_CULL_DISTANCES", "ctx->caps->max_clip_distances"),
    Query("GL_MAX_COMBINED_CLIP_AND_CULL_DISTANCES", "ctx->caps->max_clip_distances"),
    Query("GL_MAX_TESS_GEN_LEVEL", "ctx->caps->max_tess_level"),
    Query("GL_MAX_GEOMETRY_OUTPUT_VERTICES", "ctx->caps->max_emitted_vertices"),
    Query("GL_MAX_GEOMETRY_SHADER_INVOCATIONS", "ctx->caps->max_geometry_invocations"),
    Query("GL_MAX_COMPUTE_SHARED_MEMORY_SIZE", "ctx->caps->max_shared_size"),
    Query("GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS", "ctx->caps->max_workgroup_size"),
    Query("GL_MAX_COMPUTE_WORK_GROUP_SIZE", "pipe_workgroup_limit(ctx->caps, index)", indices="3", only_indexed=True),
    Query("GL_MAX_COMPUTE_WORK_GROUP_COUNT", "MAX_WORK_GROUP_COUNT", indices="3", only_indexed=True),
    *(Query(f"GL_{limit}", limit)
      for limit in ("MAX_GEOMETRY_TOTAL_OUTPUT_COMPONENTS", "MAX_TESS_PATCH_COMPONENTS", "MAX_UNIFORM_LOCATIONS",
                    "MAX_TESS_CONTROL_TOTAL_OUTPUT_COMPONENTS", "MAX_ATOMIC_COUNTER_BUFFER_SIZE")),
    Query("GL_MIN_PROGRAM_TEXEL_OFFSET", "MIN_TEXEL_OFFSET"),
    Query("GL_MAX_PROGRAM_TEXEL_OFFSET", "MAX_TEXEL_OFFSET"),
    Query("GL_MAX_SUBROUTINES", "LINK_MAX_SUBROUTINES"),
    Query("GL_MAX_SUBROUTINE_UNIFORM_LOCATIONS", "LINK_MAX_SUBROUTINE_LOCATIONS"),

    Query("GL_SUBGROUP_SIZE_KHR", "ctx->caps->subgroup_size"),
    Query("GL_SUBGROUP_SUPPORTED_STAGES_KHR", "gl_stage_bits_among(ctx, ctx->caps->subgroup_stages)"),
    Query("GL_SUBGROUP_SUPPORTED_FEATURES_KHR", " | ".join(f"GL_SUBGROUP_FEATURE_{name}_BIT_KHR" for name in SUBGROUP)),
    Query("GL_SUBGROUP_QUAD_ALL_STAGES_KHR", "GL_TRUE"),
    Query("GL_NUM_COOPERATIVE_MATRIX_SHAPES_EKA", "gl_matrix_shape_count(ctx)", instead_when=HAS_MATRICES),
    Query("GL_COOPERATIVE_MATRIX_SHAPE_EKA", fill="gl_get_matrix_shape(ctx, index, value)",
          indices="gl_matrix_shape_count(ctx)", only_indexed=True, instead_when=HAS_MATRICES),

    Query("GL_NUM_SHADING_LANGUAGE_VERSIONS", "gl_program_string_count(ctx, GL_SHADING_LANGUAGE_VERSION)"),
    Query("GL_SHADER_COMPILER", "GL_TRUE"),
    Query("GL_NUM_SPIR_V_EXTENSIONS", "gl_program_string_count(ctx, GL_SPIR_V_EXTENSIONS)"),
    Query("GL_NUM_SHADER_BINARY_FORMATS", f"{HAS_SPIRV} ? 1 : 0"),
    Query("GL_SHADER_BINARY_FORMATS", fill=f"if ({HAS_SPIRV}) gl_value_add(value, GL_SHADER_BINARY_FORMAT_SPIR_V);"),
    Query("GL_NUM_PROGRAM_BINARY_FORMATS", "1"),
    Query("GL_PROGRAM_BINARY_FORMATS", "PROGRAM_BINARY_FORMAT"),
]


def since(version: int, *conditions: str) -> str:
    """The context has this version of its own API, and the device what the conditions ask."""
    return " && ".join([f"ctx->version >= {version}", *conditions])


DESKTOP = "gl glcore"
ALL_APIS = "gl glcore gles2"
HAS_COMPUTE = "gl_version_at_least(ctx, 43, 31)"
HAS_GEOMETRY = f"{caps_of('GEOMETRY')}.supported"
HAS_TESSELLATION = f"{caps_of('TESS_EVALUATION')}.supported"
HAS_IMAGES = f"{caps_of('FRAGMENT')}.max_images > 0"
HAS_STORAGE = f"{caps_of('FRAGMENT')}.max_storage_buffers > 0"
# The device runs all of GLSL 4.60, whatever version the context was held to.
HAS_ALL = "caps->max_gl_version >= 46"

EXTENSIONS = [
    Extension("ARB_shader_objects ARB_vertex_shader ARB_fragment_shader ARB_shading_language_100"),
    Extension("ARB_ES2_compatibility ARB_explicit_attrib_location ARB_fragment_coord_conventions"),
    Extension("ARB_shader_texture_lod", apis=DESKTOP),
    Extension("OES_standard_derivatives OES_fragment_precision_high"),
    Extension("EXT_frag_depth EXT_shader_texture_lod", apis="gles2"),
    Extension("ARB_uniform_buffer_object", needs=f"{caps_of('FRAGMENT')}.max_uniform_blocks >= 12"),
    Extension("ARB_explicit_uniform_location", needs=since(30)),
    Extension("ARB_gpu_shader_fp64", needs=since(32, "caps->float64")),
    Extension("ARB_ES3_compatibility", needs=since(33)),
    Extension("ARB_shader_bit_encoding", needs=since(30)),
    Extension("ARB_shading_language_packing ARB_shading_language_420pack ARB_arrays_of_arrays", needs=since(30)),
    Extension("ARB_conservative_depth AMD_conservative_depth AMD_shader_trinary_minmax", needs=since(30), apis=DESKTOP),
    Extension("EXT_shader_integer_mix MESA_shader_integer_functions", needs=since(30), apis=ALL_APIS),

    Extension("ARB_separate_shader_objects ARB_program_interface_query ARB_get_program_binary"),
    Extension("ARB_shading_language_include", apis=DESKTOP),
    Extension("EXT_separate_shader_objects OES_get_program_binary", apis="gles2"),
    Extension("ARB_parallel_shader_compile KHR_parallel_shader_compile"),
    Extension("ARB_gl_spirv ARB_spirv_extensions", needs=since(33, HAS_ALL)),
    Extension("EXT_gpu_shader4", needs=since(30), apis="gl"),
    Extension("ARB_gpu_shader5 ARB_shader_subroutine ARB_enhanced_layouts", needs=since(32, HAS_ALL)),
    Extension("ARB_gpu_shader_int64 AMD_gpu_shader_int64 ARB_shader_precision ARB_derivative_control ARB_shader_ballot",
              needs=since(40, HAS_ALL), apis=DESKTOP),
    Extension("ARB_shader_group_vote AMD_texture_texture4", needs=since(30, HAS_ALL), apis=DESKTOP),
    Extension("ARB_shader_clock", needs=since(30, HAS_ALL, "caps->shader_clock"), apis=DESKTOP),
    Extension("ARB_shader_stencil_export AMD_shader_stencil_export", needs=since(30, HAS_ALL, "caps->stencil_export"),
              apis=DESKTOP),
    Extension("ARB_post_depth_coverage", needs=since(30, HAS_ALL, "caps->post_depth_coverage"), apis=DESKTOP),
    Extension("ARB_shader_viewport_layer_array", needs=since(41, "caps->vertex_layer")),
    Extension("ARB_shader_texture_image_samples ARB_shader_image_size", needs=since(32, HAS_IMAGES)),
    Extension("ARB_shader_atomic_counter_ops", needs=since(32, HAS_STORAGE)),
    Extension("NV_shader_atomic_float", needs=since(42, HAS_ALL, "caps->image_float_add"), apis=DESKTOP),
    Extension("INTEL_shader_atomic_float_minmax", needs=since(42, HAS_ALL), apis=DESKTOP),

    Extension("AMD_gpu_shader_half_float", needs=since(40, "caps->explicit_float16"), apis=DESKTOP),
    Extension("AMD_gpu_shader_int16", needs=since(40, "caps->explicit_int16"), apis=DESKTOP),
    Extension("EKA_explicit_arithmetic_types", apis=ALL_APIS,
              needs=f"{HAS_COMPUTE} && caps->explicit_float16 && caps->explicit_int16 && caps->explicit_int8"),
    Extension("KHR_shader_subgroup", needs=f"{HAS_COMPUTE} && caps->subgroup_size >= 4", apis=ALL_APIS),
    Extension("EKA_cooperative_matrix", apis=ALL_APIS,
              needs=f"{HAS_COMPUTE} && type_is_cooperative_subgroup(caps->subgroup_size) && caps->explicit_float16"),
    Extension("EXT_demote_to_helper_invocation", needs=f"gl_version_at_least(ctx, 31, 31) && {HAS_ALL}", apis=ALL_APIS),

    Extension("EXT_conservative_depth EXT_texture_query_lod NV_shader_noperspective_interpolation",
              needs=since(30), apis="gles2"),
    Extension("EXT_texture_shadow_lod", needs=since(30), apis=ALL_APIS),
    Extension("OES_sample_variables OES_shader_multisample_interpolation EXT_shader_group_vote",
              needs=since(30, HAS_ALL), apis="gles2"),
    Extension("OES_gpu_shader5 EXT_gpu_shader5 OES_shader_io_blocks EXT_shader_io_blocks "
              "EXT_shader_implicit_conversions", needs=since(31), apis="gles2"),
    Extension("OES_geometry_shader EXT_geometry_shader OES_geometry_point_size EXT_geometry_point_size",
              needs=since(31, HAS_GEOMETRY), apis="gles2"),
    Extension("OES_tessellation_point_size EXT_tessellation_point_size", needs=since(31, HAS_TESSELLATION),
              apis="gles2"),
    Extension("ANDROID_extension_pack_es31a", needs=since(32), apis="gles2"),
]
