#include "tools/run_screenshot.h"

#include <errno.h>
#include <libgen.h>
#include <png.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tools/command.h"
#include "util/log.h"
#include "winsys/screenshot.h"

#define POLL_MICROSECONDS 10000
/* How many polls the program has to obey SIGTERM in. */
#define POLLS_BEFORE_KILL 200
#define RGB_PIXEL_SIZE 3

enum {
    OPTION_SCREENSHOT = 0x3000,
    OPTION_FRAME,
};

static const struct argp_option options[] = {
    {"screenshot", OPTION_SCREENSHOT, "FILE", 0, "Save a frame as a PNG file, then end the program", 0},
    {"frame", OPTION_FRAME, "N", 0, "The frame to save, from 1 (default: 1)", 0},
    {0},
};

static struct {
    const char *path;
    const char *frame;
} chosen;

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    char *end;
    switch (key) {
    case OPTION_SCREENSHOT:
        chosen.path = value;
        return 0;
    case OPTION_FRAME:
        chosen.frame = value;
        long long frame = strtoll(value, &end, 10);
        if (*end || frame < 1 || frame > UINT32_MAX)
            argp_error(state, "frames are numbered from 1, so there is no \"%s\"", value);
        return 0;
    case ARGP_KEY_SUCCESS:
        if (chosen.frame && !chosen.path)
            argp_error(state, "--frame needs --screenshot");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp parser = {.options = options, .parser = parse_option};

const struct argp_child screenshot_options_parser = {.argp = &parser, .header = "Image tests:", .group = 2};

/* The program's file lies beside the picture, which also shows early that the folder can be written to. */
static char *find_data_path(void)
{
    char *copy = strdup(chosen.path);
    char *folder = copy ? realpath(dirname(copy), NULL) : NULL;
    char *path = NULL;
    if (!folder || access(folder, W_OK) != 0 || asprintf(&path, "%s/.eka-frame-%ld", folder, (long)getpid()) < 0) {
        log_message("cannot write to %s: %s", chosen.path, strerror(errno));
        path = NULL;
    }
    free(folder);
    free(copy);
    return path;
}

/* A display ignores alpha, so the picture has none. `pixels` is overwritten. */
static bool write_png(const screenshot_header *header, char *pixels)
{
    for (size_t i = 0; i < (size_t)header->width * header->height; i++)
        memmove(pixels + i * RGB_PIXEL_SIZE, pixels + i * SCREENSHOT_PIXEL_SIZE, RGB_PIXEL_SIZE);
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = header->width, .height = header->height, .format = PNG_FORMAT_RGB};
    png_int_32 upward_stride = -(png_int_32)PNG_IMAGE_ROW_STRIDE(image);
    if (png_image_write_to_file(&image, chosen.path, false, pixels, upward_stride, NULL))
        return true;
    log_message("cannot write %s: %s", chosen.path, image.message);
    return false;
}

static bool convert(const char *data_path)
{
    size_t size = 0;
    char *data = read_file(data_path, &size);
    unlink(data_path);
    screenshot_header header = {0};
    if (data && size >= sizeof(header))
        memcpy(&header, data, sizeof(header));
    bool is_whole = data && size == sizeof(header) + (size_t)header.width * header.height * SCREENSHOT_PIXEL_SIZE;
    if (data && !is_whole)
        log_message("the program's frame is damaged");
    bool is_written = is_whole && write_png(&header, data + sizeof(header));
    free(data);
    return is_written;
}

static bool has_ended(pid_t program)
{
    return waitpid(program, NULL, WNOHANG) != 0;
}

static void end_program(pid_t program)
{
    kill(program, SIGTERM);
    for (unsigned polls = 0; !has_ended(program); polls++) {
        if (polls == POLLS_BEFORE_KILL)
            kill(program, SIGKILL);
        usleep(POLL_MICROSECONDS);
    }
}

static int save_frame(pid_t program, const char *data_path)
{
    bool is_running;
    while ((is_running = !has_ended(program)) && access(data_path, F_OK) != 0)
        usleep(POLL_MICROSECONDS);
    if (is_running)
        end_program(program);
    if (access(data_path, F_OK) == 0)
        return convert(data_path) ? EXIT_SUCCESS : EXIT_TROUBLE;
    log_message("the program ended before frame %s", chosen.frame);
    return EXIT_FAILURE;
}

bool watch_for_screenshot(int *status)
{
    if (!chosen.path)
        return true;
    if (!chosen.frame)
        chosen.frame = "1";
    *status = EXIT_TROUBLE;
    char *data_path = find_data_path();
    if (!data_path)
        return false;

    unlink(data_path);
    bool is_set =
        setenv("EKA_SCREENSHOT_DATA", data_path, true) == 0 && setenv("EKA_SCREENSHOT_FRAME", chosen.frame, true) == 0;
    pid_t program = is_set ? fork() : -1;
    if (program == 0)
        prctl(PR_SET_PDEATHSIG, SIGTERM);
    else if (program > 0)
        *status = save_frame(program, data_path);
    else
        log_message("cannot start the program: %s", strerror(errno));
    free(data_path);
    return program == 0;
}
