#include "winsys/screenshot.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "util/log.h"
#include "util/settings.h"
#include "winsys/context.h"

static bool write_file(const char *path, const screenshot_header *header, const void *pixels, size_t size)
{
    /* A write beyond this limit would end the host with SIGXFSZ. */
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || sizeof(*header) + size > limit.rlim_cur)
        return false;

    char *unfinished;
    if (asprintf(&unfinished, "%s.part", path) < 0)
        return false;
    FILE *file = fopen(unfinished, "wxe");
    bool is_written = file && fwrite(header, sizeof(*header), 1, file) == 1 && fwrite(pixels, 1, size, file) == size;
    is_written = file && fclose(file) == 0 && is_written && rename(unfinished, path) == 0;
    if (!is_written)
        log_message("cannot write %s: %s", unfinished, strerror(errno));
    if (file && !is_written)
        remove(unfinished);
    free(unfinished);
    return is_written;
}

static bool save(winsys_surface *surface, gl_drawable_buffer buffer, const char *path)
{
    const screenshot_header header = {.width = surface->width, .height = surface->height};
    size_t stride = (size_t)header.width * SCREENSHOT_PIXEL_SIZE;
    size_t size = stride * header.height;
    const pixel_rows rows = {
        .format = FORMAT_R8G8B8A8_UNORM, .data = size ? malloc(size) : NULL, .stride = (ptrdiff_t)stride};
    bool is_saved = rows.data && gl_drawable_read(context_current_gl(), surface->drawable, buffer, &rows) &&
                    write_file(path, &header, rows.data, size);
    free(rows.data);
    return is_saved;
}

void screenshot_count_frame(winsys_surface *surface, gl_drawable_buffer buffer)
{
    static atomic_uint_least64_t frame_count;
    const screenshot_settings *wanted = &settings_get()->screenshot;
    if (!wanted->path || atomic_fetch_add(&frame_count, 1) + 1 != wanted->frame)
        return;
    pthread_mutex_lock(&surface->mutex);
    if (!save(surface, buffer, wanted->path)) {
        log_message("cannot save the frame");
        /* An empty file tells the command to wait no longer. */
        mknod(wanted->path, S_IFREG | S_IRUSR | S_IWUSR, 0);
    }
    pthread_mutex_unlock(&surface->mutex);
}
