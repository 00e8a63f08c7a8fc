/*
 * Turns a display list's vertex steps into meshes.
 *
 * A mesh holds whole primitives in which each value is either never set, and so is whatever is current when the list
 * runs, or known for every vertex. All else, such as a glBegin that another list ends, is replayed step by step.
 */
#include <stdlib.h>

#include "gl/draw/draw.h"
#include "gl/legacy/commands.h"
#include "gl/legacy/display_list.h"
#include "gl/state_tracker/batch_draw.h"
#include "util/float_mode.h"

/* Bounds the memory that one mesh takes while it is built. */
#define MESH_MAX_VALUES (1 << 20)

typedef struct mesh_compiler {
    gl_context *ctx;
    gl_vertex_batch batch;
    uint32_t modes;
    color_value values[CURRENT_VALUE_COUNT];
    /* Those of `values` that the steps have set; and of these, those that no call sets yet. */
    uint64_t known;
    uint64_t unrecorded;
    /* A glBegin that is replayed as a step has not ended, so another is an error. */
    bool is_in_primitive;
} mesh_compiler;

typedef struct mesh_call {
    /* NULL if no primitive was whole. */
    const st_mesh *mesh;
    /* A bit for each primitive_mode that was begun. */
    uint32_t modes;
} mesh_call;

void gl_list_add_step(gl_context *ctx, const gl_vertex_step *step)
{
    gl_list_recorder *recorder = ctx->legacy.lists.recorder;
    if (recorder->has_failed)
        return;
    if (recorder->step_count == recorder->step_capacity) {
        size_t capacity = MAX(recorder->step_capacity * 2, 64);
        gl_vertex_step *steps = realloc(recorder->steps, capacity * sizeof(*steps));
        if (!steps) {
            gl_list_fail(ctx);
            return;
        }
        recorder->steps = steps;
        recorder->step_capacity = capacity;
    }
    recorder->steps[recorder->step_count++] = *step;
    if (step->kind != STEP_VALUE)
        recorder->is_in_primitive = step->kind == STEP_BEGIN;
}

static void replay_step(gl_context *ctx, const void *arguments)
{
    const gl_vertex_step *step = arguments;
    if (step->kind == STEP_VALUE)
        gl_set_slot(ctx, step->operand, step->components);
    else if (step->kind == STEP_BEGIN)
        gl_begin(ctx, step->operand);
    else
        gl_end(ctx);
}

static void replay_mesh(gl_context *ctx, const void *arguments)
{
    const mesh_call *call = arguments;
    if (!gl_legacy_interrupt(ctx))
        return;
    bits_foreach (mode, call->modes) {
        if (!gl_check_draw_state(ctx, mode))
            return;
    }
    if (!call->mesh)
        return;
    float_mode saved_mode = float_mode_enter();
    st_draw_mesh(ctx, call->mesh);
    float_mode_leave(saved_mode);
}

static void record_values(mesh_compiler *compiler, uint64_t values)
{
    bits_foreach (value, compiler->unrecorded & values) {
        gl_vertex_step step = {.components = gl_vec4_load(&compiler->values[value]), .operand = value};
        gl_list_add_call(compiler->ctx, replay_step, &step, sizeof(step));
    }
    compiler->unrecorded &= ~values;
}

static void destroy_mesh(void *mesh)
{
    st_destroy_mesh(mesh);
}

/* Records the batch, and then what is to be current after it. */
static void finish_mesh(mesh_compiler *compiler)
{
    gl_context *ctx = compiler->ctx;
    gl_vertex_batch *batch = &compiler->batch;
    mesh_call call = {.modes = compiler->modes};
    if (batch->primitive_count)
        call.mesh = gl_list_adopt(ctx, st_create_mesh(ctx, batch), destroy_mesh);
    if (call.modes)
        gl_list_add_call(ctx, replay_mesh, &call, sizeof(call));
    compiler->modes = 0;
    batch_clear(batch);
    record_values(compiler, UINT64_MAX);
}

static bool is_vertex(const gl_vertex_step *step)
{
    return step->kind == STEP_VALUE && (step->operand == ATTRIBUTE_POSITION || step->operand == ATTRIBUTE_GENERIC0);
}

static bool has_vertices(const mesh_compiler *compiler)
{
    return compiler->batch.end != compiler->batch.vertices;
}

/* A material that is set within a primitive always joins its vertices, since a vertex shader must not see it yet. */
static bool set_value(mesh_compiler *compiler, const gl_vertex_step *step, bool is_in_primitive)
{
    uint64_t bit = BIT64(step->operand);
    color_value *stored = &compiler->values[step->operand];
    color_value value;
    gl_vec4 components = step->components;
    memcpy(&value, &components, sizeof(value));
    if (compiler->known & bit && memcmp(stored->u, value.u, sizeof(value.u)) == 0)
        return true;
    bool varies = has_vertices(compiler) || (is_in_primitive && step->operand >= CURRENT_MATERIAL0);
    if (varies && !has_vertices(compiler) && !(compiler->batch.value_mask & bit))
        record_values(compiler, bit);
    if (varies && !(compiler->batch.value_mask & bit) && !batch_add_value(&compiler->batch, step->operand, stored))
        return false;
    *stored = value;
    compiler->known |= bit;
    compiler->unrecorded |= bit;
    return true;
}

static bool add_vertex(mesh_compiler *compiler, gl_vec4 position)
{
    /* Values that stay the same throughout a mesh reach it as current ones. */
    if (!has_vertices(compiler))
        record_values(compiler, ~compiler->batch.value_mask);
    if (!batch_reserve(&compiler->batch))
        return false;
    batch_append(&compiler->batch, position, compiler->values);
    return true;
}

/*
 * The steps from a glBegin to its glEnd, both included, if they can join a mesh; else 0. `newly_known` gets the values
 * that they are the first to set.
 */
static size_t measure_primitive(const mesh_compiler *compiler, const gl_vertex_step *steps, size_t count,
                                uint64_t *newly_known)
{
    if (steps[0].kind != STEP_BEGIN || steps[0].operand > GL_POLYGON || compiler->is_in_primitive)
        return 0;
    bool has_vertex = false;
    for (size_t i = 1; i < count && steps[i].kind != STEP_BEGIN; i++) {
        if (steps[i].kind == STEP_END)
            return i + 1;
        if (is_vertex(&steps[i])) {
            has_vertex = true;
        } else if (!((compiler->known | *newly_known) & BIT64(steps[i].operand))) {
            if (has_vertex)
                return 0;
            *newly_known |= BIT64(steps[i].operand);
        }
    }
    return 0;
}

static bool add_primitive(mesh_compiler *compiler, const gl_vertex_step *steps, size_t count)
{
    if (!batch_begin(&compiler->batch, steps[0].operand))
        return false;
    compiler->modes |= BIT(steps[0].operand);
    for (const gl_vertex_step *step = steps + 1; step < steps + count - 1; step++) {
        if (!(is_vertex(step) ? add_vertex(compiler, step->components) : set_value(compiler, step, true)))
            return false;
    }
    batch_end(&compiler->batch);
    return true;
}

/* Takes a primitive or a single step. Returns how many steps that was, or 0 when out of memory. */
static size_t compile_next(mesh_compiler *compiler, const gl_vertex_step *steps, size_t count)
{
    uint64_t newly_known = 0;
    size_t length = measure_primitive(compiler, steps, count, &newly_known);
    if (length) {
        if (newly_known || compiler->batch.end - compiler->batch.vertices >= MESH_MAX_VALUES)
            finish_mesh(compiler);
        return add_primitive(compiler, steps, length) ? length : 0;
    }
    if (steps->kind == STEP_VALUE && !is_vertex(steps)) {
        /* A material for each vertex costs more than another draw. */
        if (!(compiler->known & BIT64(steps->operand)) || steps->operand >= CURRENT_MATERIAL0)
            finish_mesh(compiler);
        return set_value(compiler, steps, false) ? 1 : 0;
    }
    finish_mesh(compiler);
    gl_list_add_call(compiler->ctx, replay_step, steps, sizeof(*steps));
    if (steps->kind != STEP_VALUE)
        compiler->is_in_primitive = steps->kind == STEP_BEGIN;
    return 1;
}

void gl_list_compile_steps(gl_context *ctx)
{
    gl_list_recorder *recorder = ctx->legacy.lists.recorder;
    size_t count = recorder->step_count;
    if (count == 0)
        return;
    recorder->step_count = 0;

    float_mode saved_mode = float_mode_enter();
    mesh_compiler compiler = {.ctx = ctx};
    for (size_t done = 0; done < count && !recorder->has_failed;) {
        size_t taken = compile_next(&compiler, recorder->steps + done, count - done);
        if (!taken)
            gl_list_fail(ctx);
        done += taken;
    }
    if (!recorder->has_failed)
        finish_mesh(&compiler);
    batch_free(&compiler.batch);
    float_mode_leave(saved_mode);
}
