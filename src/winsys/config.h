/* The default framebuffers that Eka offers, and the matching and sorting that EGL and GLX both ask for. */
#pragma once

#include "winsys/winsys.h"

/* EGL_DONT_CARE and GLX_DONT_CARE. */
#define CONFIG_DONT_CARE (-1)
#define CONFIG_MAX_COUNT 256
#define CONFIG_MAX_CRITERIA 40

/* The sizes of a visual's buffers, in bits. */
typedef struct config_bits {
    int color[4];
    int buffer;
    int depth;
    int stencil;
    int accumulation[4];
    /* As the APIs count them: 0 without multisampling. */
    int samples;
} config_bits;

config_bits config_measure(const gl_visual *visual);

/* Lists the double-buffered visuals that the screen supports, plainest first. Returns their count. */
unsigned config_list_visuals(pipe_screen *screen, gl_visual visuals[CONFIG_MAX_COUNT]);

/* The same bits with sRGB encoding, or FORMAT_NONE if the screen cannot draw to that. */
pixel_format config_srgb_format(pipe_screen *screen, const gl_visual *visual);

typedef enum match_rule {
    MATCH_AT_LEAST,
    MATCH_EXACT,
    MATCH_MASK,
    MATCH_ANY,
} match_rule;

typedef enum sort_rule {
    SORT_NONE,
    SORT_SMALLER,
    /* Larger first if the program asked for any, and else smaller first. */
    SORT_LARGER_IF_WANTED,
    /* Adjacent rows are added up, each only if the program asked for any; a larger sum comes first. */
    SORT_LARGER_SUM,
} sort_rule;

/* A table of these lists an API's attributes in the order of their sorting priority. */
typedef struct config_criterion {
    int attribute;
    int wanted;
    match_rule match;
    sort_rule sort;
} config_criterion;

typedef struct config_query {
    config_criterion criteria[CONFIG_MAX_CRITERIA];
    /* Returns false for an attribute that the API lacks. */
    bool (*get_attribute)(const void *config, int attribute, int *value);
} config_query;

/* NULL if the query has no such attribute. */
config_criterion *config_query_find(config_query *query, int attribute);

/* A config that is asked for by its ID is found whatever else was asked. */
void config_query_prefer_id(config_query *query, int id_attribute);

/* Keeps the configs that match, best first, and returns their count. */
unsigned config_query_select(const config_query *query, void **configs, unsigned count);

/* Looks an attribute up in a table of attributes and their values. */
bool config_find_value(const int (*values)[2], size_t count, int attribute, int *value);
