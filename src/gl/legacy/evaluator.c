/* Makes vertices and meshes from the enabled maps. */
#include "gl/legacy/evaluator.h"

#include "gl/legacy/commands.h"
#include "gl/legacy/display_list.h"

typedef struct coordinates_call {
    unsigned dimensions;
    float coordinates[2];
} coordinates_call;

typedef struct mesh_call {
    unsigned dimensions;
    /* GL_NONE for a single point of the grid. */
    GLenum mode;
    GLint first[2];
    GLint last[2];
} mesh_call;

/* The values of one vertex. They do not become current ones. */
typedef struct evaluated_vertex {
    uint32_t slots;
    gl_vec4 values[ATTRIBUTE_TEXCOORD0 + 1];
} evaluated_vertex;

static gl_vec4 surface_normal(float surface[3][4])
{
    /* The derivatives of the point after its division by w, but for a positive factor. */
    float tangents[2][3];
    for (unsigned axis = 0; axis < 2; axis++) {
        for (unsigned i = 0; i < 3; i++)
            tangents[axis][i] = surface[1 + axis][i] * surface[0][3] - surface[0][i] * surface[1 + axis][3];
    }
    float normal[4] = {[3] = 1};
    for (unsigned i = 0; i < 3; i++) {
        unsigned j = (i + 1) % 3;
        unsigned k = (i + 2) % 3;
        normal[i] = tangents[0][j] * tangents[1][k] - tangents[0][k] * tangents[1][j];
    }
    vector_normalize(normal);
    return gl_vec4_of(normal);
}

static void evaluate_coordinates(gl_context *ctx, const void *arguments)
{
    static const uint8_t slots[GL_LEGACY_EVALUATOR_MAPS] = {
        ATTRIBUTE_COLOR0,    ATTRIBUTE_COLOR_INDEX, ATTRIBUTE_NORMAL,   ATTRIBUTE_TEXCOORD0, ATTRIBUTE_TEXCOORD0,
        ATTRIBUTE_TEXCOORD0, ATTRIBUTE_TEXCOORD0,   ATTRIBUTE_POSITION, ATTRIBUTE_POSITION,
    };
    const coordinates_call *call = arguments;
    const gl_evaluator_state *state = &ctx->legacy.evaluator;
    evaluated_vertex vertex = {0};
    /* Of the maps for one slot, the last has the most components, and wins. */
    bits_foreach (target, state->enabled_maps[call->dimensions - 1]) {
        float results[3][4];
        gl_evaluate_map(ctx, call->dimensions, target, call->coordinates, results);
        vertex.slots |= BIT(slots[target]);
        vertex.values[slots[target]] = gl_vec4_of(results[0]);
        if (target >= MAP_VERTEX_3 && call->dimensions == 2 && state->auto_normal) {
            vertex.slots |= BIT(ATTRIBUTE_NORMAL);
            vertex.values[ATTRIBUTE_NORMAL] = surface_normal(results);
        }
    }
    if (!(vertex.slots & BIT(ATTRIBUTE_POSITION)))
        return;

    uint32_t borrowed = vertex.slots & ~BIT(ATTRIBUTE_POSITION);
    bits_foreach (slot, borrowed) {
        gl_vec4 current = gl_vec4_load(&ctx->legacy.current[slot]);
        gl_set_current(ctx, slot, vertex.values[slot]);
        vertex.values[slot] = current;
    }
    gl_emit_vertex(ctx, vertex.values[ATTRIBUTE_POSITION]);
    bits_foreach (slot, borrowed)
        gl_set_current(ctx, slot, vertex.values[slot]);
}

static float grid_coordinate(const gl_evaluator_axis *axis, int64_t step)
{
    if (step == axis->count)
        return axis->last;
    return (float)step * ((axis->last - axis->first) / (float)axis->count) + axis->first;
}

static void evaluate_grid_point(gl_context *ctx, unsigned dimensions, int64_t i, int64_t j)
{
    const gl_evaluator_state *state = &ctx->legacy.evaluator;
    const gl_evaluator_axis *axes = dimensions == 1 ? &state->line_grid : state->surface_grid;
    coordinates_call call = {dimensions, {grid_coordinate(&axes[0], i)}};
    if (dimensions == 2)
        call.coordinates[1] = grid_coordinate(&axes[1], j);
    evaluate_coordinates(ctx, &call);
}

/* A primitive for each line of the grid that runs along an axis. Quad strips join each line to the next. */
static void draw_grid_lines(gl_context *ctx, const mesh_call *mesh, GLenum mode, unsigned along)
{
    unsigned across = 1 - along;
    unsigned width = mode == GL_QUAD_STRIP ? 2 : 1;
    for (int64_t line = mesh->first[across]; line + width - 1 <= mesh->last[across]; line++) {
        gl_begin(ctx, mode);
        if (!(ctx->detours & DETOUR_IN_PRIMITIVE))
            return;
        int64_t point[2];
        for (point[along] = mesh->first[along]; point[along] <= mesh->last[along]; point[along]++) {
            for (point[across] = line; point[across] < line + width; point[across]++)
                evaluate_grid_point(ctx, mesh->dimensions, point[0], point[1]);
        }
        gl_end(ctx);
    }
}

static void evaluate_mesh(gl_context *ctx, const void *arguments)
{
    const mesh_call *mesh = arguments;
    if (mesh->mode == GL_NONE) {
        evaluate_grid_point(ctx, mesh->dimensions, mesh->first[0], mesh->first[1]);
        return;
    }
    if (ctx->detours & DETOUR_IN_PRIMITIVE) {
        gl_legacy_interrupt(ctx);
        return;
    }
    GLenum mode = mesh->mode == GL_POINT ? GL_POINTS : mesh->mode == GL_LINE ? GL_LINE_STRIP : GL_QUAD_STRIP;
    draw_grid_lines(ctx, mesh, mode, 0);
    if (mesh->mode == GL_LINE && mesh->dimensions == 2)
        draw_grid_lines(ctx, mesh, mode, 1);
}

void gl_evaluate_coordinates(gl_context *ctx, unsigned dimensions, const float coordinates[2])
{
    coordinates_call call = {dimensions, {coordinates[0], coordinates[1]}};
    gl_list_submit(ctx, evaluate_coordinates, &call, sizeof(call));
}

void gl_evaluate_point(gl_context *ctx, unsigned dimensions, GLint i, GLint j)
{
    mesh_call call = {.dimensions = dimensions, .mode = GL_NONE, .first = {i, j}};
    gl_list_submit(ctx, evaluate_mesh, &call, sizeof(call));
}

void gl_evaluate_mesh(gl_context *ctx, unsigned dimensions, GLenum mode, GLint i1, GLint i2, GLint j1, GLint j2)
{
    if (mode != GL_POINT && mode != GL_LINE && !(mode == GL_FILL && dimensions == 2)) {
        gl_listable_error(ctx, GL_INVALID_ENUM, "the mode is not one for this mesh");
        return;
    }
    mesh_call call = {.dimensions = dimensions, .mode = mode, .first = {i1, j1}, .last = {i2, j2}};
    gl_list_submit(ctx, evaluate_mesh, &call, sizeof(call));
}

void gl_set_map_grid(gl_context *ctx, unsigned dimensions, const gl_evaluator_axis *axes)
{
    if (axes[0].count < 1 || axes[dimensions - 1].count < 1) {
        gl_error(ctx, GL_INVALID_VALUE, "a grid needs at least one step");
        return;
    }
    gl_evaluator_state *state = &ctx->legacy.evaluator;
    memcpy(dimensions == 1 ? &state->line_grid : state->surface_grid, axes, dimensions * sizeof(*axes));
}
