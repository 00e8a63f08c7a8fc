#include "winsys/drm/buffer.h"

#include <drm_fourcc.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "winsys/drm/backend.h"
#include "winsys/drm/library.h"

#define MAX_EXTENT 16384
/* Some kernel drivers make dumb buffers of no other depth, so narrower pixels are packed into these. */
#define DUMB_PIXEL_BYTES 4

static const struct {
    uint32_t fourcc;
    pixel_format format;
} formats[] = {
    {GBM_FORMAT_XRGB8888, FORMAT_B8G8R8X8_UNORM}, {GBM_FORMAT_ARGB8888, FORMAT_B8G8R8A8_UNORM},
    {GBM_FORMAT_XBGR8888, FORMAT_R8G8B8X8_UNORM}, {GBM_FORMAT_ABGR8888, FORMAT_R8G8B8A8_UNORM},
    {GBM_FORMAT_RGB565, FORMAT_B5G6R5_UNORM},
};

uint32_t drm_canonical_fourcc(uint32_t fourcc)
{
    if (fourcc == GBM_BO_FORMAT_XRGB8888)
        return GBM_FORMAT_XRGB8888;
    return fourcc == GBM_BO_FORMAT_ARGB8888 ? GBM_FORMAT_ARGB8888 : fourcc;
}

pixel_format drm_format_of_fourcc(uint32_t fourcc)
{
    for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
        if (formats[i].fourcc == fourcc)
            return formats[i].format;
    }
    return FORMAT_NONE;
}

uint32_t drm_fourcc_of_format(pixel_format format)
{
    for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
        if (formats[i].format == format)
            return formats[i].fourcc;
    }
    return 0;
}

static int is_format_supported(UNUSED struct gbm_device *device, uint32_t fourcc, uint32_t usage)
{
    return drm_format_of_fourcc(drm_canonical_fourcc(fourcc)) != FORMAT_NONE && !(usage & GBM_BO_USE_PROTECTED);
}

static int count_format_planes(struct gbm_device *device, uint32_t fourcc, uint64_t modifier)
{
    return is_format_supported(device, fourcc, 0) && modifier == DRM_FORMAT_MOD_LINEAR ? 1 : -1;
}

bool drm_buffer_is_possible(uint32_t width, uint32_t height, uint32_t fourcc, uint32_t usage, const uint64_t *modifiers,
                            unsigned modifier_count)
{
    bool may_be_linear = modifier_count == 0;
    for (unsigned i = 0; i < modifier_count; i++)
        may_be_linear |= modifiers[i] == DRM_FORMAT_MOD_LINEAR || modifiers[i] == DRM_FORMAT_MOD_INVALID;

    if (may_be_linear && is_format_supported(NULL, fourcc, usage) && MIN(width, height) > 0 &&
        MAX(width, height) <= MAX_EXTENT)
        return true;
    errno = EINVAL;
    return false;
}

/* The errors of a render node, of a driver without displays, and of a file that is no DRM node. */
static bool means_no_dumb_buffers(int error)
{
    return error == EACCES || error == ENOSYS || error == EOPNOTSUPP || error == ENOTTY;
}

/* Sets the handle, the stride and the size. Returns the mapping, or MAP_FAILED. */
static void *allocate(drm_buffer *buffer, size_t row_bytes)
{
    int descriptor = buffer->base.device->descriptor;
    struct drm_mode_create_dumb dumb = {
        .width = (row_bytes + DUMB_PIXEL_BYTES - 1) / DUMB_PIXEL_BYTES,
        .height = buffer->base.height,
        .bpp = DUMB_PIXEL_BYTES * 8,
    };
    if (drm.drmIoctl(descriptor, DRM_IOCTL_MODE_CREATE_DUMB, &dumb) != 0) {
        if (!means_no_dumb_buffers(errno))
            return MAP_FAILED;
        buffer->base.stride = dumb.width * DUMB_PIXEL_BYTES;
        buffer->size = (size_t)buffer->base.stride * buffer->base.height;
        return mmap(NULL, buffer->size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    }

    buffer->base.handle.u32 = dumb.handle;
    buffer->base.stride = dumb.pitch;
    buffer->size = dumb.size;
    struct drm_mode_map_dumb place = {.handle = dumb.handle};
    if (drm.drmIoctl(descriptor, DRM_IOCTL_MODE_MAP_DUMB, &place) != 0)
        return MAP_FAILED;
    return mmap64(NULL, buffer->size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, (off64_t)place.offset);
}

drm_buffer *drm_buffer_create(struct gbm_device *device, uint32_t width, uint32_t height, uint32_t fourcc)
{
    drm_buffer *buffer = calloc(1, sizeof(*buffer));
    if (!buffer)
        return NULL;

    buffer->base.device = device;
    buffer->base.width = width;
    buffer->base.height = height;
    buffer->base.fourcc = drm_canonical_fourcc(fourcc);
    buffer->memory = allocate(buffer, format_row_bytes(drm_format_of_fourcc(buffer->base.fourcc), width));
    if (buffer->memory != MAP_FAILED)
        return buffer;

    int cause = errno;
    drm_buffer_close(buffer);
    free(buffer);
    errno = cause;
    return NULL;
}

void drm_buffer_close(drm_buffer *buffer)
{
    struct drm_mode_destroy_dumb dumb = {.handle = buffer->base.handle.u32};
    if (dumb.handle)
        drm.drmIoctl(buffer->base.device->descriptor, DRM_IOCTL_MODE_DESTROY_DUMB, &dumb);
}

void drm_buffer_free(drm_buffer *buffer)
{
    if (buffer)
        munmap(buffer->memory, buffer->size);
    free(buffer);
}

static struct gbm_bo *create_buffer(struct gbm_device *device, uint32_t width, uint32_t height, uint32_t fourcc,
                                    uint32_t usage, const uint64_t *modifiers, unsigned modifier_count)
{
    if (!drm_buffer_is_possible(width, height, fourcc, usage, modifiers, modifier_count))
        return NULL;
    return (struct gbm_bo *)drm_buffer_create(device, width, height, fourcc);
}

static void destroy_buffer(struct gbm_bo *buffer)
{
    drm_buffer_close((drm_buffer *)buffer);
    drm_buffer_free((drm_buffer *)buffer);
}

/* Eka renders from no memory but its own. */
static struct gbm_bo *import_buffer(UNUSED struct gbm_device *device, UNUSED uint32_t type, UNUSED void *source,
                                    UNUSED uint32_t usage)
{
    errno = ENOSYS;
    return NULL;
}

static void *map_buffer(struct gbm_bo *buffer, uint32_t x, uint32_t y, uint32_t width, uint32_t height,
                        UNUSED uint32_t access, uint32_t *stride, void **mapping)
{
    if ((uint64_t)x + width > buffer->width || (uint64_t)y + height > buffer->height) {
        errno = EINVAL;
        return NULL;
    }
    const pixel_rows rows = {drm_format_of_fourcc(buffer->fourcc), ((drm_buffer *)buffer)->memory, buffer->stride};
    *stride = buffer->stride;
    *mapping = buffer;
    return pixel_rows_offset(&rows, x, y).data;
}

static void unmap_buffer(UNUSED struct gbm_bo *buffer, UNUSED void *mapping)
{
}

static int write_buffer(struct gbm_bo *base, const void *data, size_t size)
{
    drm_buffer *buffer = (drm_buffer *)base;
    if (size > buffer->size) {
        errno = EINVAL;
        return -1;
    }
    memcpy(buffer->memory, data, size);
    return 0;
}

static bool check_plane(int plane)
{
    if (plane != 0)
        errno = EINVAL;
    return plane == 0;
}

static int export_plane(struct gbm_bo *buffer, int plane)
{
    int dma_buf;
    if (!check_plane(plane) ||
        drm.drmPrimeHandleToFD(buffer->device->descriptor, buffer->handle.u32, DRM_CLOEXEC | DRM_RDWR, &dma_buf) != 0)
        return -1;
    return dma_buf;
}

static int export_buffer(struct gbm_bo *buffer)
{
    return export_plane(buffer, 0);
}

static int count_planes(UNUSED struct gbm_bo *buffer)
{
    return 1;
}

static union gbm_bo_handle plane_handle(struct gbm_bo *buffer, int plane)
{
    return check_plane(plane) ? buffer->handle : (union gbm_bo_handle){.s64 = -1};
}

static uint32_t plane_stride(struct gbm_bo *buffer, int plane)
{
    return check_plane(plane) ? buffer->stride : 0;
}

static uint32_t plane_offset(UNUSED struct gbm_bo *buffer, UNUSED int plane)
{
    return 0;
}

static uint64_t get_modifier(UNUSED struct gbm_bo *buffer)
{
    return DRM_FORMAT_MOD_LINEAR;
}

void drm_init_buffer_functions(struct gbm_device *device)
{
    device->is_format_supported = is_format_supported;
    device->count_format_planes = count_format_planes;
    device->create_buffer = create_buffer;
    device->import_buffer = import_buffer;
    device->map = map_buffer;
    device->unmap = unmap_buffer;
    device->write = write_buffer;
    device->export_buffer = export_buffer;
    device->count_planes = count_planes;
    device->plane_handle = plane_handle;
    device->export_plane = export_plane;
    device->plane_stride = plane_stride;
    device->plane_offset = plane_offset;
    device->modifier = get_modifier;
    device->destroy_buffer = destroy_buffer;
}
