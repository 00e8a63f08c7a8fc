/*
 * libglvnd knows no extension function of EGL or GLX. It takes a stub for each from whichever vendor has one, and that
 * stub must find the vendor that the arguments belong to, which may be another than Eka.
 */
#pragma once

#include "targets/core.h"

typedef struct vendor_stub {
    const char *name;
    eka_function function;
    /* libglvnd's number for the function. */
    int *index;
} vendor_stub;

/*
 * A vendor library lists its stubs as STUB(type, name, failure, parameters, arguments, vendor), and defines
 * fetch_function(vendor, index). `vendor` is an expression of the parameters.
 */
#define DEFINE_STUB(type, name, failure, parameters, arguments, vendor)                                                \
    static int name##_index = -1;                                                                                      \
    static type name##_stub parameters                                                                                 \
    {                                                                                                                  \
        __typeof__(name##_stub) *function = (__typeof__(name##_stub) *)fetch_function(vendor, name##_index);           \
        return __extension__(function ? function arguments : (type)(failure));                                         \
    }

#define LIST_STUB(type, name, ...) {#name, (eka_function)name##_stub, &name##_index},

static inline const vendor_stub *vendor_stub_find(const vendor_stub *stubs, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++) {
        if (strcmp(stubs[i].name, name) == 0)
            return &stubs[i];
    }
    return NULL;
}
