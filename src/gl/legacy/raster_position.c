/* The raster position (GL 2.1, 2.13). */
#include "gl/legacy/feedback.h"
#include "gl/legacy/fragment.h"
#include "gl/state_tracker/capture.h"

static void set_window(gl_context *ctx, const float window[4])
{
    gl_raster_position *raster = &ctx->legacy.raster;
    memcpy(raster->window, window, sizeof(raster->window));
    raster->index = ctx->legacy.current[ATTRIBUTE_COLOR_INDEX].f[0];
    raster->valid = true;
    gl_report_hit(ctx, window[2]);
}

void gl_set_raster_position(gl_context *ctx, const float position[4])
{
    float outputs[VARYING_SLOT_COUNT][4];
    gl_shading shading = {0};
    if (!st_evaluate_vertex(ctx, position, outputs, &shading.clip_distances)) {
        gl_error_out_of_memory(ctx);
        return;
    }
    gl_raster_position *raster = &ctx->legacy.raster;
    gl_shaded_vertex vertex = {0};
    memcpy(vertex.position, outputs[VARYING_POSITION], sizeof(vertex.position));
    memcpy(vertex.clip_distances, &outputs[VARYING_CLIP_DISTANCE0], sizeof(vertex.clip_distances));
    /* IBM_rasterpos_clip */
    if (ctx->legacy.transform.unclipped_raster_position)
        vertex.position[0] = vertex.position[1] = 0;
    if (!gl_point_is_visible(ctx, &shading, &vertex)) {
        raster->valid = false;
        return;
    }
    float window[4];
    gl_to_window(ctx, outputs[VARYING_POSITION], window);
    set_window(ctx, window);
    memcpy(raster->color, outputs[VARYING_COLOR0], sizeof(raster->color));
    memcpy(raster->secondary_color, outputs[VARYING_COLOR1], sizeof(raster->secondary_color));
    memcpy(raster->texcoords, &outputs[VARYING_TEXCOORD0], sizeof(raster->texcoords));
    raster->distance = outputs[VARYING_FOG][0];
}

void gl_set_window_position(gl_context *ctx, const float position[4])
{
    const double *range = ctx->viewport.depth_ranges[0];
    float depth = (float)(range[0] + gl_saturate(position[2]) * (range[1] - range[0]));
    set_window(ctx, (float[]){position[0], position[1], depth, position[3]});

    gl_raster_position *raster = &ctx->legacy.raster;
    const color_value *current = ctx->legacy.current;
    bool clamps = gl_clamps_color(ctx, ctx->legacy.lighting.clamp_vertex_color);
    for (unsigned i = 0; i < 4; i++) {
        float primary = current[ATTRIBUTE_COLOR0].f[i];
        float secondary = current[ATTRIBUTE_COLOR1].f[i];
        raster->color[i] = clamps ? (float)gl_saturate(primary) : primary;
        raster->secondary_color[i] = clamps ? (float)gl_saturate(secondary) : secondary;
    }
    memcpy(raster->texcoords, &current[ATTRIBUTE_TEXCOORD0], sizeof(raster->texcoords));
    raster->distance = ctx->legacy.fog.coordinate_source == GL_FOG_COORD ? current[ATTRIBUTE_FOG].f[0] : 0;
}
