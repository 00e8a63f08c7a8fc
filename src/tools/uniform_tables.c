/* Prints the report of `eka uniforms` as tables. */
#include <stdlib.h>

#include "tools/uniform_report.h"

#define MAX_COLUMNS 8
/* The initial value of a long array would fill the screen. --json has it whole. */
#define MAX_SHOWN_SCALARS 16
/* A SPIR-V module need not name anything. */
#define UNNAMED "(unnamed)"

typedef struct table_row {
    const char *cells[MAX_COLUMNS];
} table_row;

typedef struct table {
    arena *pool;
    ARRAY_OF(table_row) rows;
} table;

#define add_row(table, ...) array_push((table)->pool, &(table)->rows, (table_row){{__VA_ARGS__}})

/* The first row is the heading. A column with nothing under its heading is left out. */
static void print_table(const table *table)
{
    int widths[MAX_COLUMNS] = {0};
    bool is_used[MAX_COLUMNS] = {0};
    array_foreach (row, &table->rows) {
        for (unsigned i = 0; i < MAX_COLUMNS; i++) {
            widths[i] = MAX(widths[i], row->cells[i] ? (int)strlen(row->cells[i]) : 0);
            is_used[i] |= row->cells[i] && row != table->rows.items;
        }
    }
    array_foreach (row, &table->rows) {
        int gap = 2;
        for (unsigned i = 0; i < MAX_COLUMNS; i++) {
            if (is_used[i] && row->cells[i]) {
                printf("%*s%s", gap, "", row->cells[i]);
                gap = -(int)strlen(row->cells[i]);
            }
            gap += is_used[i] ? widths[i] + 2 : 0;
        }
        putchar('\n');
    }
}

static const char *string_of(const json_t *item, const char *key)
{
    return json_string_value(json_object_get(item, key));
}

static int integer_of(const json_t *item, const char *key)
{
    return json_integer_value(json_object_get(item, key));
}

/* NULL for what is below `lowest`. */
static const char *number_cell(arena *pool, const json_t *item, const char *key, int lowest)
{
    return integer_of(item, key) < lowest ? NULL : arena_printf(pool, "%d", integer_of(item, key));
}

/* An array goes by its first element, so the range says more than a size would: "weights[3..7]". */
static const char *name_cell(arena *pool, const json_t *item)
{
    const char *name = string_of(item, "name");
    const char *bracket = strrchr(name, '[');
    if (!*name)
        return UNNAMED;
    if (!bracket || name[strlen(name) - 1] != ']' || integer_of(item, "size") == 1)
        return name;
    if (integer_of(item, "size") == 0)
        return arena_printf(pool, "%.*s[]", (int)(bracket - name), name);
    long last = strtol(bracket + 1, NULL, 10) + integer_of(item, "size") - 1;
    return arena_printf(pool, "%.*s..%ld]", (int)strlen(name) - 1, name, last);
}

static const char *type_cell(arena *pool, const json_t *item)
{
    const char *precision = string_of(item, "precision");
    return precision ? arena_printf(pool, "%s %s", precision, string_of(item, "type")) : string_of(item, "type");
}

/* NULL for an empty list. */
static const char *list_cell(arena *pool, const json_t *list)
{
    text_buffer text = {.pool = pool};
    for (size_t i = 0; i < MIN(json_array_size(list), MAX_SHOWN_SCALARS); i++) {
        const json_t *item = json_array_get(list, i);
        text_printf(&text, "%s", i ? ", " : "");
        if (json_is_number(item))
            text_printf(&text, "%.10g", json_number_value(item));
        else
            text_printf(&text, "%s",
                        json_is_string(item) ? json_string_value(item)
                        : json_is_true(item) ? "true"
                                             : "false");
    }
    if (json_array_size(list) > MAX_SHOWN_SCALARS)
        text_printf(&text, ", ...");
    return text.data;
}

static const char *initial_cell(arena *pool, const json_t *value)
{
    for (size_t i = 0; i < json_array_size(value); i++) {
        const json_t *scalar = json_array_get(value, i);
        if (json_is_true(scalar) || json_is_string(scalar) || json_number_value(scalar) != 0)
            return list_cell(pool, value);
    }
    return json_array_size(value) ? "0" : NULL;
}

static const char *storage_cell(arena *pool, const json_t *place)
{
    const char *stage = string_of(place, "stage");
    const char *format = string_of(place, "format");
    if (strcmp(format, "sampler-unit") == 0)
        return arena_printf(pool, "%s sampler %d", stage, integer_of(place, "offset"));
    if (strcmp(format, "image-unit") == 0)
        return arena_printf(pool, "%s image %d", stage, integer_of(place, "offset"));
    return arena_printf(pool, "%s +%d, stride %d, %s", stage, integer_of(place, "offset"), integer_of(place, "stride"),
                        format);
}

static void add_uniform_rows(table *table, const json_t *item)
{
    arena *pool = table->pool;
    const json_t *storage = json_object_get(item, "storage");
    const char *call = string_of(item, "call");
    add_row(table, name_cell(pool, item), type_cell(pool, item), number_cell(pool, item, "location", 0),
            call ? call : "GL state",
            json_array_size(storage) ? storage_cell(pool, json_array_get(storage, 0)) : "unread",
            initial_cell(pool, json_object_get(item, "initial")));
    for (size_t i = 1; i < json_array_size(storage); i++)
        add_row(table, [4] = storage_cell(pool, json_array_get(storage, i)));
}

static void print_section(const char *title, const table *table)
{
    if (table->rows.count > 1) {
        printf("%s\n", title);
        print_table(table);
        putchar('\n');
    }
}

static void print_block(arena *pool, const char *noun, const json_t *block, const json_t *variables)
{
    table members = {.pool = pool};
    add_row(&members, "NAME", "TYPE", "OFFSET", "ARRAY STRIDE", "MATRIX STRIDE", "OUTER STRIDE", "PADDING", "ORDER");
    const json_t *indices = json_object_get(block, "members");
    for (size_t i = 0; i < json_array_size(indices); i++) {
        const json_t *item = json_array_get(variables, json_integer_value(json_array_get(indices, i)));
        add_row(&members, name_cell(pool, item), type_cell(pool, item), number_cell(pool, item, "offset", 0),
                number_cell(pool, item, "array_stride", 1), number_cell(pool, item, "matrix_stride", 1),
                number_cell(pool, item, "top_level_array_stride", 1), number_cell(pool, item, "padding", 1),
                json_is_true(json_object_get(item, "row_major")) ? "row_major" : NULL);
    }
    const char *name = string_of(block, "name");
    const char *stages = list_cell(pool, json_object_get(block, "stages"));
    print_section(arena_printf(pool, "%s %s: %s, %d bytes, binding %d, read by: %s", noun, *name ? name : UNNAMED,
                               string_of(block, "layout"), integer_of(block, "size"), integer_of(block, "binding"),
                               stages ? stages : "no stage"),
                  &members);
}

static void print_blocks(arena *pool, const char *noun, const json_t *blocks, const json_t *variables)
{
    for (size_t i = 0; i < json_array_size(blocks); i++)
        print_block(pool, noun, json_array_get(blocks, i), variables);
}

static void print_subroutine_uniforms(arena *pool, const json_t *uniforms)
{
    table rows = {.pool = pool};
    add_row(&rows, "NAME", "TYPE", "STAGE", "LOCATION", "SUBROUTINES");
    for (size_t i = 0; i < json_array_size(uniforms); i++) {
        const json_t *item = json_array_get(uniforms, i);
        const json_t *choices = json_object_get(item, "subroutines");
        text_buffer text = {.pool = pool};
        for (size_t j = 0; j < json_array_size(choices); j++) {
            const json_t *choice = json_array_get(choices, j);
            text_printf(&text, "%s%s (%d)", j ? ", " : "", string_of(choice, "name"), integer_of(choice, "index"));
        }
        add_row(&rows, name_cell(pool, item), type_cell(pool, item), string_of(item, "stage"),
                number_cell(pool, item, "location", 0), text.data);
    }
    print_section("Subroutine uniforms", &rows);
}

static void print_stage(const json_t *stage)
{
    printf("%s shader: constant bytes %d, samplers %d", string_of(stage, "stage"), integer_of(stage, "constant_bytes"),
           integer_of(stage, "samplers"));
    if (integer_of(stage, "images"))
        printf(", images %d", integer_of(stage, "images"));
    if (integer_of(stage, "storage_buffers"))
        printf(", storage buffers %d", integer_of(stage, "storage_buffers"));
    putchar('\n');
}

void uniform_report_print(arena *pool, json_t *report)
{
    table active = {.pool = pool};
    table counters = {.pool = pool};
    table inactive = {.pool = pool};
    add_row(&active, "NAME", "TYPE", "LOCATION", "SET BY", "STORAGE", "INITIAL");
    add_row(&counters, "NAME", "BINDING", "OFFSET", "USED BY");
    add_row(&inactive, "NAME", "TYPE", "DECLARED IN", "REASON");
    const json_t *uniforms = json_object_get(report, "uniforms");
    for (size_t i = 0; i < json_array_size(uniforms); i++) {
        const json_t *item = json_array_get(uniforms, i);
        const char *stages = list_cell(pool, json_object_get(item, "stages"));
        if (string_of(item, "reason"))
            add_row(&inactive, name_cell(pool, item), type_cell(pool, item), stages, string_of(item, "reason"));
        else if (json_object_get(item, "binding"))
            add_row(&counters, name_cell(pool, item), number_cell(pool, item, "binding", 0),
                    number_cell(pool, item, "offset", 0), stages);
        else if (!string_of(item, "block"))
            add_uniform_rows(&active, item);
    }

    print_section("Active uniforms", &active);
    print_blocks(pool, "Block", json_object_get(report, "blocks"), uniforms);
    print_blocks(pool, "Storage block", json_object_get(report, "storage_blocks"),
                 json_object_get(report, "buffer_variables"));
    print_section("Atomic counters", &counters);
    print_subroutine_uniforms(pool, json_object_get(report, "subroutine_uniforms"));
    print_section("Inactive uniforms", &inactive);

    const json_t *stages = json_object_get(report, "stages");
    for (size_t i = 0; i < json_array_size(stages); i++)
        print_stage(json_array_get(stages, i));
}
