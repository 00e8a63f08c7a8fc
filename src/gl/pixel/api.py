"""Pixel storage and transfer, and reading and drawing rectangles of pixels."""
from rows import Command, Extension, Query

HEADERS = ["gl/pixel/pixel.h"]

READ = "gl_read_framebuffer(ctx, &(pipe_box){x, y, 0, width, height, 1}, format, type"

COMMANDS = [
    Command("glPixelStorei glPixelZoom"),
    Command("glPixelStoref glPixelTransferf", computes=True),
    Command("glPixelTransferi", calls="gl_pixel_transferf(ctx, pname, (GLfloat)param)", computes=True),
    Command("glPixelMap(f|ui|us)v", calls="gl_set_pixel_map(ctx, map, mapsize, {type}, values)", computes=True),
    Command("glGetPixelMap(f|ui|us)v", calls="gl_get_pixel_map(ctx, map, CAPACITY_UNKNOWN, {type}, values)",
            computes=True),
    Command("glGetnPixelMap(f|ui|us)v(ARB)?", calls="gl_get_pixel_map(ctx, map, bufSize, {type}, values)",
            computes=True),
    Command("glDrawPixels glCopyPixels glBitmap", computes=True),
    Command("glReadPixels", calls=f"{READ}, CAPACITY_UNKNOWN, pixels)", computes=True),
    Command("glReadnPixels", calls=f"{READ}, bufSize, data)", computes=True),
]

STORE_MODES = "ALIGNMENT ROW_LENGTH IMAGE_HEIGHT SKIP_PIXELS SKIP_ROWS SKIP_IMAGES SWAP_BYTES LSB_FIRST".split()
STORE_MODES += [f"COMPRESSED_BLOCK_{measure}" for measure in ["WIDTH", "HEIGHT", "DEPTH", "SIZE"]]
CAN_READ = "gl_preferred_read_format(ctx).format"

QUERIES = [
    *(Query(f"GL_{way}_{mode}", f"ctx->pixel.{way.lower()}.{mode.lower()}")
      for way in ["PACK", "UNPACK"] for mode in STORE_MODES),
    *(Query(f"GL_PACK_{name}", "ctx->pixel.pack.invert") for name in ["INVERT_MESA", "REVERSE_ROW_ORDER_ANGLE"]),
    *(Query(f"GL_{color}_{term}", f"ctx->pixel.transfer.color_{term.lower()}[{index}]")
      for index, color in enumerate(["RED", "GREEN", "BLUE", "ALPHA"]) for term in ["SCALE", "BIAS"]),
    *(Query(f"GL_{name}", f"ctx->pixel.transfer.{name.lower()}")
      for name in ["DEPTH_SCALE", "DEPTH_BIAS", "INDEX_SHIFT", "INDEX_OFFSET"]),
    Query("GL_MAP_COLOR", "ctx->pixel.transfer.maps_color"),
    Query("GL_MAP_STENCIL", "ctx->pixel.transfer.maps_stencil"),
    Query("GL_ZOOM_X", "ctx->pixel.transfer.zoom[0]"),
    Query("GL_ZOOM_Y", "ctx->pixel.transfer.zoom[1]"),
    Query("GL_PIXEL_MAP_I_TO_I_SIZE", "ctx->pixel.maps[index].size", span=10),
    Query("GL_MAX_PIXEL_MAP_TABLE", "MAX_PIXEL_MAP_SIZE"),
    Query("GL_IMPLEMENTATION_COLOR_READ_FORMAT", "gl_preferred_read_format(ctx).format", valid=CAN_READ),
    Query("GL_IMPLEMENTATION_COLOR_READ_TYPE", "gl_preferred_read_format(ctx).type", valid=CAN_READ),
]

EXTENSIONS = [
    Extension("ARB_half_float_pixel ARB_pixel_buffer_object EXT_abgr EXT_bgra EXT_packed_pixels"),
    Extension("EXT_pixel_buffer_object MESA_pack_invert OES_read_format"),
    Extension("EXT_read_format_bgra EXT_unpack_subimage NV_pixel_buffer_object"),
    Extension("NV_read_depth NV_read_depth_stencil ANGLE_pack_reverse_row_order"),
    Extension("NV_read_stencil", adds="GL_STENCIL_INDEX"),
    Extension("NV_pack_subimage", apis="gles2", adds="GL_PACK_ROW_LENGTH GL_PACK_SKIP_ROWS GL_PACK_SKIP_PIXELS"),
    Extension("ARB_compressed_texture_pixel_storage NV_packed_depth_stencil NV_copy_depth_to_color"),
    Extension("APPLE_packed_pixels", apis="gl"),
]
