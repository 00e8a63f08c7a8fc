/* glPixelStore, glPixelTransfer, glPixelMap and glPixelZoom. */
#include <math.h>

#include "gl/context.h"
#include "gl/pixel/client_image.h"
#include "gl/pixel/commands.h"
#include "gl/pixel/pixel.h"

#define MAX_ALIGNMENT 8

bool gl_pixels_init(gl_context *ctx)
{
    gl_pixel_state *pixel = &ctx->pixel;
    pixel->pack.alignment = pixel->unpack.alignment = 4;
    pixel->transfer = PIXEL_TRANSFER_NONE;
    pixel->clamp_read_color = GL_FIXED_ONLY;
    for (unsigned i = 0; i < PIXEL_MAP_COUNT; i++)
        pixel->maps[i].size = 1;
    return true;
}

typedef struct store_mode {
    GLenum pack_name;
    GLenum unpack_name;
    uint8_t offset;
    bool is_flag;
} store_mode;

static const store_mode store_modes[] = {
    {GL_PACK_ALIGNMENT, GL_UNPACK_ALIGNMENT, offsetof(gl_pixel_store, alignment), false},
    {GL_PACK_ROW_LENGTH, GL_UNPACK_ROW_LENGTH, offsetof(gl_pixel_store, row_length), false},
    {GL_PACK_IMAGE_HEIGHT, GL_UNPACK_IMAGE_HEIGHT, offsetof(gl_pixel_store, image_height), false},
    {GL_PACK_SKIP_PIXELS, GL_UNPACK_SKIP_PIXELS, offsetof(gl_pixel_store, skip_pixels), false},
    {GL_PACK_SKIP_ROWS, GL_UNPACK_SKIP_ROWS, offsetof(gl_pixel_store, skip_rows), false},
    {GL_PACK_SKIP_IMAGES, GL_UNPACK_SKIP_IMAGES, offsetof(gl_pixel_store, skip_images), false},
    {GL_PACK_COMPRESSED_BLOCK_WIDTH, GL_UNPACK_COMPRESSED_BLOCK_WIDTH, offsetof(gl_pixel_store, compressed_block_width),
     false},
    {GL_PACK_COMPRESSED_BLOCK_HEIGHT, GL_UNPACK_COMPRESSED_BLOCK_HEIGHT,
     offsetof(gl_pixel_store, compressed_block_height), false},
    {GL_PACK_COMPRESSED_BLOCK_DEPTH, GL_UNPACK_COMPRESSED_BLOCK_DEPTH, offsetof(gl_pixel_store, compressed_block_depth),
     false},
    {GL_PACK_COMPRESSED_BLOCK_SIZE, GL_UNPACK_COMPRESSED_BLOCK_SIZE, offsetof(gl_pixel_store, compressed_block_size),
     false},
    {GL_PACK_SWAP_BYTES, GL_UNPACK_SWAP_BYTES, offsetof(gl_pixel_store, swap_bytes), true},
    {GL_PACK_LSB_FIRST, GL_UNPACK_LSB_FIRST, offsetof(gl_pixel_store, lsb_first), true},
    {GL_PACK_INVERT_MESA, GL_PACK_INVERT_MESA, offsetof(gl_pixel_store, invert), true},
    {GL_PACK_REVERSE_ROW_ORDER_ANGLE, GL_PACK_REVERSE_ROW_ORDER_ANGLE, offsetof(gl_pixel_store, invert), true},
};

static GLint round_to_int(float value)
{
    return isnan(value) ? 0 : (GLint)lrint(CLAMP((double)value, INT32_MIN, INT32_MAX));
}

static void set_store_mode(gl_context *ctx, GLenum name, GLint number, bool flag)
{
    const store_mode *mode = NULL;
    for (size_t i = 0; i < ARRAY_SIZE(store_modes); i++) {
        if (store_modes[i].pack_name == name || store_modes[i].unpack_name == name)
            mode = &store_modes[i];
    }
    if (!mode || !gl_knows_enum(ctx, name)) {
        gl_error_enum(ctx, name, "a pixel storage mode");
        return;
    }
    if (mode->pack_name == GL_PACK_ALIGNMENT && (number > MAX_ALIGNMENT || !is_power_of_two(number))) {
        gl_error(ctx, GL_INVALID_VALUE, "the alignment is %d, not 1, 2, 4 or 8", number);
        return;
    }
    char *place = (char *)(name == mode->pack_name ? &ctx->pixel.pack : &ctx->pixel.unpack) + mode->offset;
    if (mode->is_flag)
        *(bool *)place = flag;
    else if (gl_check_not_negative(ctx, number, "the value"))
        *(GLint *)place = number;
}

void gl_pixel_storei(gl_context *ctx, GLenum pname, GLint param)
{
    set_store_mode(ctx, pname, param, param != 0);
}

void gl_pixel_storef(gl_context *ctx, GLenum pname, GLfloat param)
{
    set_store_mode(ctx, pname, round_to_int(param), param != 0);
}

static float *transfer_factor(gl_pixel_transfer *transfer, GLenum name)
{
    static const GLenum scales[] = {GL_RED_SCALE, GL_GREEN_SCALE, GL_BLUE_SCALE, GL_ALPHA_SCALE};
    static const GLenum biases[] = {GL_RED_BIAS, GL_GREEN_BIAS, GL_BLUE_BIAS, GL_ALPHA_BIAS};
    for (unsigned c = 0; c < 4; c++) {
        if (name == scales[c] || name == biases[c])
            return name == scales[c] ? &transfer->color_scale[c] : &transfer->color_bias[c];
    }
    if (name == GL_DEPTH_SCALE || name == GL_DEPTH_BIAS)
        return name == GL_DEPTH_SCALE ? &transfer->depth_scale : &transfer->depth_bias;
    return NULL;
}

void gl_pixel_transferf(gl_context *ctx, GLenum pname, GLfloat param)
{
    gl_pixel_transfer *transfer = &ctx->pixel.transfer;
    float *factor = transfer_factor(transfer, pname);
    if (factor)
        *factor = param;
    else if (pname == GL_MAP_COLOR)
        transfer->maps_color = param != 0;
    else if (pname == GL_MAP_STENCIL)
        transfer->maps_stencil = param != 0;
    else if (pname == GL_INDEX_SHIFT)
        transfer->index_shift = round_to_int(param);
    else if (pname == GL_INDEX_OFFSET)
        transfer->index_offset = round_to_int(param);
    else
        gl_error_enum(ctx, pname, "a pixel transfer mode");
}

void gl_pixel_zoom(gl_context *ctx, GLfloat xfactor, GLfloat yfactor)
{
    ctx->pixel.transfer.zoom[0] = xfactor;
    ctx->pixel.transfer.zoom[1] = yfactor;
}

static gl_pixel_map *find_map(gl_context *ctx, GLenum name)
{
    if (name - GL_PIXEL_MAP_I_TO_I < PIXEL_MAP_COUNT)
        return &ctx->pixel.maps[name - GL_PIXEL_MAP_I_TO_I];
    gl_error_enum(ctx, name, "a pixel map");
    return NULL;
}

static bool map_gives_colors(GLenum name)
{
    return name >= GL_PIXEL_MAP_I_TO_R;
}

/* A map's entries as a row of pixels. */
static pixel_format entry_format(GLenum name, GLenum type)
{
    if (type == GL_FLOAT)
        return FORMAT_R32_FLOAT;
    channel_type channel = map_gives_colors(name) ? CHANNEL_UNORM : CHANNEL_USCALED;
    return format_find_array(channel, type == GL_UNSIGNED_INT ? 32 : 16, 1);
}

void gl_set_pixel_map(gl_context *ctx, GLenum name, GLsizei size, GLenum type, const void *values)
{
    gl_pixel_map *map = find_map(ctx, name);
    if (!map)
        return;
    if (size < 1 || size > MAX_PIXEL_MAP_SIZE || (name <= GL_PIXEL_MAP_I_TO_A && !is_power_of_two(size))) {
        gl_error(ctx, GL_INVALID_VALUE, "this map cannot have %d entries", size);
        return;
    }
    pixel_format format = entry_format(name, type);
    gl_client_image source = gl_client_bytes((int64_t)format_row_bytes(format, size));
    if (!gl_client_image_open_source(ctx, &source, values) || !source.data)
        return;
    map->size = size;
    format_convert(&(pixel_rows){FORMAT_R32_FLOAT, map->values, 0}, &(pixel_rows){format, source.data, 0}, size, 1);
    for (GLsizei i = 0; i < size && map_gives_colors(name); i++)
        map->values[i] = (float)gl_saturate(map->values[i]);
    gl_client_image_close(ctx, &source);
}

void gl_get_pixel_map(gl_context *ctx, GLenum name, int64_t capacity, GLenum type, void *values)
{
    gl_pixel_map *map = find_map(ctx, name);
    if (!map)
        return;
    pixel_format format = entry_format(name, type);
    gl_client_image destination = gl_client_bytes((int64_t)format_row_bytes(format, map->size));
    if (!gl_client_image_open_destination(ctx, &destination, values, capacity) || !destination.data)
        return;
    pixel_rows entries = {FORMAT_R32_FLOAT, map->values, 0};
    format_convert(&(pixel_rows){format, destination.data, 0}, &entries, map->size, 1);
    gl_client_image_close(ctx, &destination);
}
