/* A shader as bytes, linked or not. See blob.h for who may read them, and for how these fail. */
#pragma once

#include "compiler/nir/nir.h"
#include "util/blob.h"

void nir_serialize(blob_writer *blob, const nir_shader *shader);

/* The shader lives in the reader's arena, and has passed nir_validate(). */
nir_shader *nir_deserialize(blob_reader *blob);
