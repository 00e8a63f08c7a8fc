/* Types as bytes. A writer spells each type once, and refers to it after that. See blob.h for how these fail. */
#pragma once

#include "compiler/types/type.h"
#include "util/array.h"
#include "util/blob.h"

/* Start one with `type_writer types = {.blob = blob}`. */
typedef struct type_writer {
    blob_writer *blob;
    hash_map numbers;
} type_writer;

/* Start one with `type_reader types = {.blob = blob, .table = table}`. It reads what one writer wrote, in order. */
typedef struct type_reader {
    blob_reader *blob;
    type_table *table;
    ARRAY_OF(const shader_type *) known;
} type_reader;

/* The type may be NULL. */
void type_write(type_writer *writer, const shader_type *type);
const shader_type *type_read(type_reader *reader);
