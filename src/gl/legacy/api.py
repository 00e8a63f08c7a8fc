"""The compatibility profile, ES 1.1's fixed function, and the current attributes of every API."""
import re
from collections.abc import Callable

from families import to_float
from registry import Signature
from rows import Command, Enable, Extension, Query

HEADERS = [f"gl/legacy/{name}.h"
           for name in ("evaluator", "feedback", "fragment", "immediate", "lighting", "texture_unit", "transform")]
HEADERS += ["gl/legacy/draw_texture.h", "util/half.h"]

FIXED = "gl_has_fixed_function(ctx)"
COMPATIBILITY = "ctx->api == GL_API_COMPATIBILITY"
HAS_UNIT = "gl_active_unit(ctx) < GL_LEGACY_TEXTURE_UNITS"
UNIT = "ctx->legacy.texture_units[gl_active_unit(ctx)]"
BOTH_KEYS = "DIRTY_VERTEX_KEY | DIRTY_FRAGMENT_KEY"
STACK = "ctx, gl_current_stack(ctx)"


def per_vertex(names: str, calls: str | Callable[[Signature], str] = "", normalized: bool = False) -> Command:
    return Command(names, calls, per_vertex=True, normalized=normalized)


def current(names: str, slot: str, normalized: bool = False) -> Command:
    return per_vertex(names, f"gl_set_current(ctx, {slot}, gl_vec4_of({{floats}}))", normalized)


def packed(names: str, call: str) -> Command:
    def complete(command: Signature) -> str:
        value = command.parameters[-1]
        size = re.findall(r"P(\d)", command.name)[0]
        return call.replace("{size}", size).replace("{packed}", f"{'*' if value.is_pointer else ''}{value.name}")
    return per_vertex(names, complete)


def packed_slot(names: str, slot: str, normalized: str) -> Command:
    return packed(names, f"gl_set_packed(ctx, {slot}, {{size}}, type, {normalized}, {{packed}})")


def halves(names: str, call: str) -> Command:
    """NV_half_float's commands, whose `{vector}` is their values as a gl_vec4."""
    def complete(command: Signature) -> str:
        size = int((re.findall(r"(\d)hv?NV", command.name) or ["1"])[0])
        last = command.parameters[-1]
        values = ([f"{last.name}[{index}]" for index in range(size)] if last.is_pointer
                  else [parameter.name for parameter in command.parameters[-size:]])
        components = [f"half_to_float({value})" for value in values] + ["0", "0", "0", "1"][size:]
        return call.replace("{vector}", f"(gl_vec4){{{', '.join(components)}}}")
    return per_vertex(names, complete)


def rectangle(command: Signature) -> str:
    corners = "v1[0], v1[1], v2[0], v2[1]" if command.parameters[0].is_pointer else "{arguments}"
    return f"gl_draw_rectangle(ctx, {corners})"


def textured_rectangle(command: Signature) -> str:
    if not command.parameters[0].is_pointer:
        return "gl_draw_texture(ctx, {arguments})"
    values = [to_float(f"coords[{index}]", command.parameters[0].base_type, False) for index in range(5)]
    return f"gl_draw_texture(ctx, {', '.join(values)})"


def setter(stem: str, function: str, computes: bool = False, per_vertex: bool = False) -> Command:
    return Command(f"gl{stem}[fidx]v?(OES)?",
                   f"{function}(ctx, {{leading}}, (gl_arguments){{{{type}}, {{vector}}, {{values}}}})",
                   computes=computes, per_vertex=per_vertex)


def getter(stem: str, function: str) -> Command:
    return Command(f"glGet{stem}[fidx]v(OES)?", f"{function}(ctx, {{leading}}, {{type}}, {{values}})", computes=True)


def matrix(names: str, function: str, arguments: str = "") -> Command:
    return Command(names, f"{function}({STACK}{arguments and ', '}{arguments})", computes=True)


def evaluator(names: str, calls: str) -> Command:
    return Command(names, calls, per_vertex=True, computes=True)


def grid_queries(name: str, axes: list[str]) -> list[Query]:
    def query(suffix: str, members: list[str]) -> Query:
        items = [f"ctx->legacy.evaluator.{axis}.{member}" for axis in axes for member in members]
        return Query(f"GL_{name}_GRID_{suffix}", fill="; ".join(f"gl_value_add(value, {item})" for item in items))
    return [query("DOMAIN", ["first", "last"]), query("SEGMENTS", ["count"])]


def matrix_queries(name: str, stack: str, valid: str = "") -> list[Query]:
    return [
        Query(f"GL_{name}_MATRIX", fill=f"gl_matrix_query(&ctx->legacy.matrices[{stack}], false, value)",
              valid=valid),
        Query(f"GL_TRANSPOSE_{name}_MATRIX", fill=f"gl_matrix_query(&ctx->legacy.matrices[{stack}], true, value)",
              valid=valid),
        Query(f"GL_{name}_MATRIX_FLOAT_AS_INT_BITS_OES",
              fill=f"gl_matrix_query_bits(&ctx->legacy.matrices[{stack}], value)", valid=valid),
        Query(f"GL_{name}_STACK_DEPTH", f"ctx->legacy.matrices[{stack}].saved_count + 1", valid=valid),
        Query(f"GL_MAX_{name}_STACK_DEPTH", "GL_LEGACY_MATRIX_STACK_DEPTH"),
    ]


def state_queries(struct: str, **members: str) -> list[Query]:
    return [Query(f"GL_{name}", f"ctx->legacy.{struct}.{member}", when=FIXED) for name, member in members.items()]


COMMANDS = [
    per_vertex("glBegin glEnd glPrimitiveRestartNV glCallList glCallLists"),
    Command("glArrayElement", per_vertex=True, computes=True),
    per_vertex("glVertex[234][sifd]v?", "gl_emit_vertex(ctx, gl_vec4_of({floats}))"),
    current("glNormal3[bsifd]v? glNormal3x(OES)?", "ATTRIBUTE_NORMAL", normalized=True),
    current("glColor[34](u?[bsi]|f|d)v? glColor4x(OES)?", "ATTRIBUTE_COLOR0", normalized=True),
    current("glSecondaryColor3(u?[bsi]|f|d)v?", "ATTRIBUTE_COLOR1", normalized=True),
    current("glTexCoord[1-4][sifd]v?", "ATTRIBUTE_TEXCOORD0"),
    current("glFogCoord[fd]v?", "ATTRIBUTE_FOG"),
    current("glIndex(ub|[sifd])v?", "ATTRIBUTE_COLOR_INDEX"),
    per_vertex("glEdgeFlagv?", "gl_set_current(ctx, ATTRIBUTE_EDGE_FLAG, (gl_vec4){*{values} != 0, 0, 0, 1})"),
    per_vertex("glMultiTexCoord[1-4][sifd]v? glMultiTexCoord4x(OES)?",
               "gl_set_texture_coordinate(ctx, {leading}, gl_vec4_of({floats}))"),
    per_vertex("glVertexAttrib[1-4]N?(u?[bsi]|f|d)v?", "gl_set_attribute(ctx, index, gl_vec4_of({floats}))"),
    per_vertex("glVertexAttribI[1-4]u?[bsi]v?", "gl_set_attribute(ctx, index, gl_vec4_load({ints}))"),
    per_vertex("glVertexAttribL[1-4]dv?", "gl_set_double_attribute(ctx, index, {size}, {values})"),
    packed_slot("glVertexP[234]uiv?", "ATTRIBUTE_POSITION", "false"),
    packed_slot("glNormalP3uiv?", "ATTRIBUTE_NORMAL", "true"),
    packed_slot("glColorP[34]uiv?", "ATTRIBUTE_COLOR0", "true"),
    packed_slot("glSecondaryColorP3uiv?", "ATTRIBUTE_COLOR1", "true"),
    packed_slot("glTexCoordP[1-4]uiv?", "ATTRIBUTE_TEXCOORD0", "false"),
    packed_slot("glVertexAttribP[1-4]uiv?", "ATTRIBUTE_GENERIC0 + (uint64_t)index", "normalized"),
    packed("glMultiTexCoordP[1-4]uiv?", "gl_set_packed_texture_coordinate(ctx, texture, {size}, type, {packed})"),
    halves("glVertex[234]hv?NV", "gl_emit_vertex(ctx, {vector})"),
    *(halves(f"gl{stem}hv?NV", f"gl_set_current(ctx, ATTRIBUTE_{slot}, {{vector}})")
      for stem, slot in (("Normal3", "NORMAL"), ("Color[34]", "COLOR0"), ("SecondaryColor3", "COLOR1"),
                         ("TexCoord[1-4]", "TEXCOORD0"), ("FogCoord", "FOG"))),
    halves("glMultiTexCoord[1-4]hv?NV", "gl_set_texture_coordinate(ctx, target, {vector})"),
    halves("glVertexAttrib[1-4]hv?NV", "gl_set_attribute(ctx, index, {vector})"),
    per_vertex("glVertexAttribs[1-4]hvNV",
               lambda command: f"gl_set_half_attributes(ctx, index, n, {command.name[-5]}, v)"),
    per_vertex("glRect[sifd]v?", rectangle),
    setter("Material", "gl_set_material", per_vertex=True),

    Command("glNewList glEndList glGenLists glIsList glDeleteLists glListBase"),

    Command("glMatrixMode"),
    Command("glPushMatrix", f"gl_matrix_push({STACK})"),
    Command("glPopMatrix", f"gl_matrix_pop({STACK})"),
    Command("glLoadIdentity", f"gl_matrix_load({STACK}, GL_FLOAT, matrix_identity.m, false)"),
    matrix("glLoadMatrix[fdx](OES)?", "gl_matrix_load", "{type}, m, false"),
    matrix("glLoadTransposeMatrix[fd]", "gl_matrix_load", "{type}, m, true"),
    matrix("glMultMatrix[fdx](OES)?", "gl_matrix_multiply", "{type}, m, false"),
    matrix("glMultTransposeMatrix[fd]", "gl_matrix_multiply", "{type}, m, true"),
    matrix("glTranslate[fdx](OES)?", "gl_matrix_translate", "{arguments}"),
    matrix("glScale[fdx](OES)?", "gl_matrix_scale", "{arguments}"),
    matrix("glRotate[fdx](OES)?", "gl_matrix_rotate", "{arguments}"),
    matrix("glFrustum[fx]?(OES)?", "gl_matrix_frustum", "(view_volume){{arguments}}"),
    matrix("glOrtho[fx]?(OES)?", "gl_matrix_ortho", "(view_volume){{arguments}}"),
    Command("glClipPlane[fx]?(OES)?", "gl_set_clip_plane(ctx, {leading}, {type}, {values})", computes=True),
    Command("glGetClipPlane[fx]?(OES)?", "gl_get_clip_plane(ctx, {leading}, {type}, {values})", computes=True),

    Command("glShadeModel glColorMaterial glAlphaFunc glClampColor"),
    Command("glAlphaFuncx(OES)?", "gl_alpha_func(ctx, {arguments})"),
    Command("glClearIndex", "ctx->legacy.color_index.clear_value = c"),
    Command("glIndexMask", "ctx->legacy.color_index.write_mask = mask"),
    setter("Light", "gl_set_light", computes=True),
    setter("LightModel", "gl_set_light_model"),
    setter("Fog", "gl_set_fog"),
    setter("PointParameter", "gl_set_point_parameter"),
    setter("TexEnv", "gl_set_texture_environment"),
    setter("TexGen", "gl_set_texture_generation", computes=True),
    getter("Light", "gl_get_light"),
    getter("Material", "gl_get_material"),
    getter("TexEnv", "gl_get_texture_environment"),
    getter("TexGen", "gl_get_texture_generation"),
    Command("glPolygonStipple", computes=True),
    Command("glGetPolygonStipple", "gl_read_polygon_stipple(ctx, INT64_MAX, mask)", computes=True),
    Command("glGetnPolygonStipple(ARB)?", "gl_read_polygon_stipple(ctx, {arguments})", computes=True),

    Command("glPushAttrib glPopAttrib glPushClientAttrib glPopClientAttrib"),

    Command("glRasterPos[234][sifd]v?", "gl_set_raster_position(ctx, {floats})", computes=True),
    Command("glWindowPos[23][sifd]v? glWindowPos4[sifd]v?MESA", "gl_set_window_position(ctx, {floats})", computes=True),
    Command("glDrawTex[sifx]v?OES", textured_rectangle, computes=True),
    Command("glRenderMode", computes=True),
    Command("glSelectBuffer glFeedbackBuffer glPassThrough glInitNames glLoadName glPushName glPopName"),

    evaluator("glMap1[fd]", "gl_set_map(ctx, 1, target, &(gl_map_axis){u1, u2, stride, order}, {type}, points)"),
    evaluator("glMap2[fd]", "gl_set_map(ctx, 2, target, "
              "(gl_map_axis[]){{u1, u2, ustride, uorder}, {v1, v2, vstride, vorder}}, {type}, points)"),
    evaluator("glEvalCoord[12][fd]v?", "gl_evaluate_coordinates(ctx, {size}, {floats})"),
    evaluator("glEvalPoint1", "gl_evaluate_point(ctx, 1, i, 0)"),
    evaluator("glEvalPoint2", "gl_evaluate_point(ctx, 2, i, j)"),
    evaluator("glEvalMesh1", "gl_evaluate_mesh(ctx, 1, {arguments}, 0, 0)"),
    evaluator("glEvalMesh2", "gl_evaluate_mesh(ctx, 2, {arguments})"),
    Command("glMapGrid1[fd]", "gl_set_map_grid(ctx, 1, &(gl_evaluator_axis){un, u1, u2})"),
    Command("glMapGrid2[fd]", "gl_set_map_grid(ctx, 2, (gl_evaluator_axis[]){{un, u1, u2}, {vn, v1, v2}})"),
    Command("glGetMap[ifd]v", "gl_get_map(ctx, {leading}, INT64_MAX, {type}, {values})", computes=True),
    Command("glGetnMap[ifd]v(ARB)?", "gl_get_map(ctx, {leading}, {type}, {values})", computes=True),
]

QUERIES = [
    Query("GL_CURRENT_COLOR", "ctx->legacy.current[ATTRIBUTE_COLOR0].f", count=4, normalized=True),
    Query("GL_CURRENT_SECONDARY_COLOR", "ctx->legacy.current[ATTRIBUTE_COLOR1].f", count=4, normalized=True),
    Query("GL_CURRENT_NORMAL", "ctx->legacy.current[ATTRIBUTE_NORMAL].f", count=3, normalized=True),
    Query("GL_CURRENT_TEXTURE_COORDS", "ctx->legacy.current[ATTRIBUTE_TEXCOORD0 + gl_active_unit(ctx)].f", count=4,
          valid=HAS_UNIT),
    Query("GL_CURRENT_FOG_COORD", "ctx->legacy.current[ATTRIBUTE_FOG].f[0]"),
    Query("GL_CURRENT_INDEX", "ctx->legacy.current[ATTRIBUTE_COLOR_INDEX].f[0]"),
    Query("GL_EDGE_FLAG", "ctx->legacy.current[ATTRIBUTE_EDGE_FLAG].f[0] != 0"),

    *state_queries("lists", LIST_BASE="base", LIST_INDEX="open_name", LIST_MODE="open_mode"),
    Query("GL_MAX_LIST_NESTING", "GL_LEGACY_LIST_NESTING"),

    *state_queries("transform", MATRIX_MODE="matrix_mode"),
    *matrix_queries("MODELVIEW", "MATRIX_MODELVIEW"),
    *matrix_queries("PROJECTION", "MATRIX_PROJECTION"),
    *matrix_queries("TEXTURE", "MATRIX_TEXTURE0 + gl_active_unit(ctx)", valid=HAS_UNIT),
    # Programs that serve both GL and ES, such as piglit's shader_runner, ask this in every API.
    Query("GL_MAX_CLIP_PLANES", "MIN(GL_LEGACY_CLIP_PLANES, ctx->caps->max_clip_distances)", instead_when="true"),
    Query("GL_MAX_TEXTURE_UNITS", "GL_LEGACY_TEXTURE_UNITS"),
    Query("GL_MAX_TEXTURE_COORDS", "GL_LEGACY_TEXTURE_UNITS"),

    Query("GL_MAX_LIGHTS", "GL_LEGACY_LIGHTS"),
    Query("GL_MAX_SHININESS_NV", "GL_LEGACY_MAX_EXPONENT"),
    Query("GL_MAX_SPOT_EXPONENT_NV", "GL_LEGACY_MAX_EXPONENT"),
    Query("GL_LIGHT_MODEL_AMBIENT", "ctx->legacy.lighting.scene_ambient", count=4, normalized=True),
    *state_queries("lighting", SHADE_MODEL="shade_model", LIGHT_MODEL_LOCAL_VIEWER="local_viewer",
                   LIGHT_MODEL_TWO_SIDE="two_side", LIGHT_MODEL_COLOR_CONTROL="color_control",
                   COLOR_MATERIAL_FACE="color_material_face", COLOR_MATERIAL_PARAMETER="color_material_mode",
                   CLAMP_VERTEX_COLOR="clamp_vertex_color"),
    Query("GL_CLAMP_FRAGMENT_COLOR", "ctx->legacy.clamp_fragment_color", when=FIXED),
    Query("GL_CLAMP_READ_COLOR", "ctx->pixel.clamp_read_color"),

    Query("GL_FOG_COLOR", fill="gl_query_fragment_color(ctx, ctx->legacy.fog.color, 4, value)"),
    *state_queries("fog", FOG_MODE="mode", FOG_DENSITY="density", FOG_START="start", FOG_END="end", FOG_INDEX="index",
                   FOG_COORD_SRC="coordinate_source", FOG_DISTANCE_MODE_NV="distance_mode"),
    *state_queries("alpha_test", ALPHA_TEST_FUNC="function"),
    Query("GL_ALPHA_TEST_REF", fill="gl_query_fragment_color(ctx, &ctx->legacy.alpha_test.reference, 1, value)"),
    *state_queries("color_index", INDEX_CLEAR_VALUE="clear_value", INDEX_WRITEMASK="write_mask"),
    *state_queries("point", POINT_SIZE_MIN="min_size", POINT_SIZE_MAX="max_size"),
    Query("GL_POINT_FADE_THRESHOLD_SIZE", "ctx->raster.point.fade_threshold"),
    Query("GL_POINT_SPRITE_COORD_ORIGIN", "ctx->raster.point.sprite_origin"),
    Query("GL_POINT_DISTANCE_ATTENUATION", "ctx->legacy.point.attenuation", count=3),

    Query("GL_ATTRIB_STACK_DEPTH", "ctx->legacy.attrib_depth"),
    Query("GL_CLIENT_ATTRIB_STACK_DEPTH", "ctx->legacy.client_attrib_depth"),
    Query("GL_MAX_ATTRIB_STACK_DEPTH", "GL_LEGACY_ATTRIB_STACK_DEPTH"),
    Query("GL_MAX_CLIENT_ATTRIB_STACK_DEPTH", "GL_LEGACY_ATTRIB_STACK_DEPTH"),

    Query("GL_CURRENT_RASTER_POSITION", "ctx->legacy.raster.window", count=4),
    Query("GL_CURRENT_RASTER_COLOR", "ctx->legacy.raster.color", count=4, normalized=True),
    Query("GL_CURRENT_RASTER_SECONDARY_COLOR", "ctx->legacy.raster.secondary_color", count=4, normalized=True),
    Query("GL_CURRENT_RASTER_TEXTURE_COORDS", "ctx->legacy.raster.texcoords[gl_active_unit(ctx)]", count=4,
          valid=HAS_UNIT),
    *state_queries("raster", CURRENT_RASTER_DISTANCE="distance", CURRENT_RASTER_INDEX="index",
                   CURRENT_RASTER_POSITION_VALID="valid"),

    *state_queries("feedback", RENDER_MODE="render_mode", FEEDBACK_BUFFER_SIZE="feedback_size",
                   FEEDBACK_BUFFER_TYPE="feedback_type", SELECTION_BUFFER_SIZE="select_size",
                   NAME_STACK_DEPTH="name_count"),
    Query("GL_MAX_NAME_STACK_DEPTH", "GL_LEGACY_NAME_STACK_DEPTH"),

    *grid_queries("MAP1", ["line_grid"]),
    *grid_queries("MAP2", ["surface_grid[0]", "surface_grid[1]"]),
    Query("GL_MAX_EVAL_ORDER", "GL_LEGACY_EVALUATOR_ORDER"),
]

ENABLES = [
    Enable("GL_CLIP_PLANE0", "ctx->legacy.transform.enabled_clip_planes", "DIRTY_VERTEX_KEY", bit="index", span=8),
    Enable("GL_NORMALIZE", "ctx->legacy.transform.normalize", "DIRTY_VERTEX_KEY"),
    Enable("GL_RESCALE_NORMAL", "ctx->legacy.transform.rescale_normal", "DIRTY_VERTEX_KEY"),
    Enable("GL_RASTER_POSITION_UNCLIPPED_IBM", "ctx->legacy.transform.unclipped_raster_position",
           instead_when="gl_has(ctx, IBM_rasterpos_clip)"),
    Enable("GL_LIGHTING", "ctx->legacy.lighting.enabled", BOTH_KEYS),
    Enable("GL_LIGHT0", "ctx->legacy.lighting.enabled_lights", "DIRTY_VERTEX_KEY", bit="index", span=8, when=FIXED),
    Enable("GL_COLOR_MATERIAL", "*gl_color_material_switch(ctx)", "DIRTY_MATERIAL | DIRTY_VERTEX_KEY"),
    Enable("GL_VERTEX_PROGRAM_TWO_SIDE", "ctx->legacy.program_two_side", "DIRTY_FRAGMENT_KEY", when=FIXED),
    Enable("GL_FOG", "ctx->legacy.fog.enabled", "DIRTY_FRAGMENT_KEY", when=FIXED),
    Enable("GL_COLOR_SUM", "ctx->legacy.fog.color_sum", "DIRTY_FRAGMENT_KEY", when=FIXED),
    Enable("GL_ALPHA_TEST", "ctx->legacy.alpha_test.enabled", "DIRTY_FRAGMENT_KEY", when=FIXED),
    Enable("GL_POLYGON_STIPPLE", "ctx->legacy.polygon_stipple_enabled", "DIRTY_FRAGMENT_KEY"),
    *(Enable(f"GL_TEXTURE_{name}", f"{UNIT}.enabled_targets", "DIRTY_FRAGMENT_KEY",
             bit=f"TEXTURE_{name.removesuffix('_MAP')}", when=FIXED, valid=HAS_UNIT)
      for name in ("1D", "2D", "RECTANGLE", "3D", "CUBE_MAP")),
    Enable("GL_TEXTURE_GEN_S", f"{UNIT}.generated_coordinates", BOTH_KEYS, bit="index", span=4, valid=HAS_UNIT),
    Enable("GL_TEXTURE_GEN_STR_OES", f"{UNIT}.generated_coordinates", BOTH_KEYS, indices="3", valid=HAS_UNIT),
    Enable("GL_MAP1_COLOR_4", "ctx->legacy.evaluator.enabled_maps[0]", bit="index", span=9),
    Enable("GL_MAP2_COLOR_4", "ctx->legacy.evaluator.enabled_maps[1]", bit="index", span=9),
    Enable("GL_AUTO_NORMAL", "ctx->legacy.evaluator.auto_normal"),
]

EXTENSIONS = [
    Extension("ARB_multitexture ARB_transpose_matrix ARB_point_parameters EXT_point_parameters ARB_point_sprite "
              "EXT_fog_coord EXT_secondary_color EXT_separate_specular_color EXT_rescale_normal NV_fog_distance "
              "NV_texgen_reflection ARB_texture_env_add EXT_texture_env_add ARB_texture_env_combine "
              "EXT_texture_env_combine ARB_texture_env_crossbar ARB_texture_env_dot3 EXT_texture_env_dot3 "
              "ATI_texture_env_combine3 NV_texture_env_combine4 ARB_window_pos MESA_window_pos "
              "NV_primitive_restart NV_half_float NV_light_max_exponent IBM_rasterpos_clip", needs=COMPATIBILITY),
    Extension("OES_point_sprite OES_texture_env_crossbar OES_single_precision OES_fixed_point OES_matrix_get "
              "OES_draw_texture",
              apis="gles1"),
    Extension("ARB_color_buffer_float", needs="ctx->version >= 30"),
]
