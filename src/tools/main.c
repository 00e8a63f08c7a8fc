/* The `eka` command: finds the subcommand, and hands it the rest of the arguments. */
#include <stdlib.h>

#include "tools/command.h"
#include "util/log.h"

static const struct {
    const char *name;
    int (*main)(int count, char **arguments);
    const char *summary;
} commands[] = {
    {"run", run_main, "Run a program on Eka"},
    {"info", info_main, "Show the driver, its versions, threads and caps, and the devices"},
    {"compile", compile_main, "Show a shader's errors, or its NIR"},
    {"uniforms", uniforms_main, "Show a program's uniforms, and where a device keeps them"},
};

static void print_help(FILE *stream)
{
    fputs("Usage: eka COMMAND [OPTION...] [ARGUMENT...]\n"
          "Eka is OpenGL that needs no GPU.\n\n",
          stream);
    for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
        fprintf(stream, "  %-11s %s\n", commands[i].name, commands[i].summary);
    fputs("\n  --help      Show this list; `eka COMMAND --help` shows a command's options\n"
          "  --version   Show Eka's version\n",
          stream);
}

int main(int count, char **arguments)
{
    if (count < 2) {
        print_help(stderr);
        return EXIT_TROUBLE;
    }

    const char *name = arguments[1];
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_help(stdout);
        return EXIT_SUCCESS;
    }
    if (strcmp(name, "--version") == 0) {
        puts("eka " EKA_VERSION);
        return EXIT_SUCCESS;
    }

    for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
        if (strcmp(name, commands[i].name) != 0)
            continue;
        char full_name[32];
        snprintf(full_name, sizeof(full_name), "eka %s", name);
        arguments[1] = full_name;
        argp_err_exit_status = EXIT_TROUBLE;
        return commands[i].main(count - 1, arguments + 1);
    }
    log_message("there is no command \"%s\"; `eka --help` lists the commands", name);
    return EXIT_TROUBLE;
}
