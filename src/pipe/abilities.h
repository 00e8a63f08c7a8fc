/* A stage's caps, as the compiler takes them. */
#pragma once

#include "compiler/nir/nir_abilities.h"
#include "pipe/caps.h"

static inline nir_abilities pipe_stage_abilities(const pipe_stage_caps *caps)
{
    return (nir_abilities){
        .native_integers = caps->native_integers,
        .fp16 = caps->fp16,
        .int16 = caps->int16,
        .fp16_derivatives = caps->fp16_derivatives,
        .constant_buffers_16bit = caps->constant_buffers_16bit,
    };
}
