/* The entry point's execution modes (3.6), which are GLSL's layout qualifiers of a whole stage. */
#include "compiler/spirv/reader.h"

#define CONTROL BIT(STAGE_TESS_CONTROL)
#define EVALUATION BIT(STAGE_TESS_EVALUATION)
#define GEOMETRY BIT(STAGE_GEOMETRY)
#define FRAGMENT BIT(STAGE_FRAGMENT)
#define ANY_STAGE (BIT(STAGE_COUNT) - 1)

/* In place of a value: the mode's operand. */
#define OPERAND (-1)

typedef struct mode_row {
    SpvExecutionMode mode;
    uint8_t stages;
    /* The member of nir_stage_layout that it sets. A size of 0 means none. */
    uint16_t offset;
    uint8_t size;
    int32_t value;
} mode_row;

/* clang-format off */
#define SETS(mode, stages, member, value) \
    {SpvExecutionMode##mode, stages, offsetof(nir_stage_layout, member), \
     sizeof(((nir_stage_layout *)NULL)->member), value}
#define IGNORED(mode, stages) {SpvExecutionMode##mode, stages, 0, 0, 0}
/* clang-format on */

/* Either tessellation stage may have any mode of the two. The linker takes each from the stage that GLSL gives it. */
static const mode_row modes[] = {
    SETS(Invocations, GEOMETRY, invocations, OPERAND),
    SETS(InputPoints, GEOMETRY, input_primitive, PRIMITIVE_POINTS),
    SETS(InputLines, GEOMETRY, input_primitive, PRIMITIVE_LINES),
    SETS(InputLinesAdjacency, GEOMETRY, input_primitive, PRIMITIVE_LINES_ADJACENCY),
    SETS(Triangles, GEOMETRY, input_primitive, PRIMITIVE_TRIANGLES),
    SETS(InputTrianglesAdjacency, GEOMETRY, input_primitive, PRIMITIVE_TRIANGLES_ADJACENCY),
    SETS(OutputVertices, GEOMETRY, max_vertices, OPERAND),
    SETS(OutputPoints, GEOMETRY, output_primitive, PRIMITIVE_POINTS),
    SETS(OutputLineStrip, GEOMETRY, output_primitive, PRIMITIVE_LINE_STRIP),
    SETS(OutputTriangleStrip, GEOMETRY, output_primitive, PRIMITIVE_TRIANGLE_STRIP),

    SETS(OutputVertices, CONTROL | EVALUATION, tess_vertices, OPERAND),
    SETS(Triangles, CONTROL | EVALUATION, tess_primitive, PRIMITIVE_TRIANGLES),
    SETS(Quads, CONTROL | EVALUATION, tess_primitive, PRIMITIVE_QUADS),
    SETS(Isolines, CONTROL | EVALUATION, tess_primitive, PRIMITIVE_LINES),
    SETS(SpacingEqual, CONTROL | EVALUATION, tess_spacing, TESS_SPACING_EQUAL),
    SETS(SpacingFractionalEven, CONTROL | EVALUATION, tess_spacing, TESS_SPACING_FRACTIONAL_EVEN),
    SETS(SpacingFractionalOdd, CONTROL | EVALUATION, tess_spacing, TESS_SPACING_FRACTIONAL_ODD),
    SETS(VertexOrderCw, CONTROL | EVALUATION, tess_clockwise, true),
    SETS(VertexOrderCcw, CONTROL | EVALUATION, tess_clockwise, false),
    SETS(PointMode, CONTROL | EVALUATION, tess_point_mode, true),

    SETS(PixelCenterInteger, FRAGMENT, pixel_center_integer, true),
    SETS(OriginUpperLeft, FRAGMENT, origin_upper_left, true),
    SETS(OriginLowerLeft, FRAGMENT, origin_upper_left, false),
    SETS(EarlyFragmentTests, FRAGMENT, early_fragment_tests, true),
    SETS(PostDepthCoverage, FRAGMENT, post_depth_coverage, true),
    IGNORED(DepthReplacing, FRAGMENT),
    IGNORED(DepthGreater, FRAGMENT),
    IGNORED(DepthLess, FRAGMENT),
    IGNORED(DepthUnchanged, FRAGMENT),
    IGNORED(StencilRefReplacingEXT, FRAGMENT),

    SETS(Xfb, ANY_STAGE, uses_xfb, true),
};

static void apply_row(spirv_reader *r, const mode_row *row)
{
    char *member = (char *)&r->shader->layout + row->offset;
    int32_t value = row->value;
    if (value == OPERAND) {
        uint32_t operand = spirv_read_word(r);
        spirv_require(r, operand <= UINT16_MAX, "the operand is too large");
        value = (int32_t)operand;
    }
    if (row->size == sizeof(bool))
        *(bool *)member = value;
    else
        memcpy(member, &value, row->size);
}

static void read_local_size(spirv_reader *r, bool names_constants)
{
    for (unsigned axis = 0; axis < 3; axis++) {
        uint32_t operand = spirv_read_word(r);
        r->shader->layout.local_size[axis] = names_constants ? spirv_constant_integer(r, operand) : operand;
    }
}

static void apply_mode(spirv_reader *r, uint32_t mode)
{
    shader_stage stage = r->shader->stage;
    if (stage == STAGE_COMPUTE && (mode == SpvExecutionModeLocalSize || mode == SpvExecutionModeLocalSizeId)) {
        read_local_size(r, mode == SpvExecutionModeLocalSizeId);
        return;
    }
    for (const mode_row *row = modes; row < modes + ARRAY_SIZE(modes); row++) {
        if (row->mode == mode && row->stages & BIT(stage)) {
            apply_row(r, row);
            return;
        }
    }
    spirv_fail(r, "a %s shader cannot have execution mode %u", shader_stage_name(stage), mode);
}

void spirv_apply_execution_modes(spirv_reader *r)
{
    array_foreach (offset, &r->execution_modes) {
        spirv_seek(r, *offset);
        spirv_read_word(r);
        apply_mode(r, spirv_read_word(r));
    }
    nir_stage_layout *layout = &r->shader->layout;
    r->instruction = r->interface;
    spirv_require(r, layout->invocations && layout->tess_vertices, "a count of invocations or vertices is zero");
    for (unsigned axis = 0; axis < 3 && r->shader->stage == STAGE_COMPUTE; axis++) {
        if (r->workgroup_size)
            layout->local_size[axis] = r->workgroup_size[axis];
        spirv_require(r, layout->local_size[axis], "a compute shader needs a workgroup size");
    }
}
