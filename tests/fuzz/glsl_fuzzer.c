/* An input is the shaders of one program, in sections as piglit's shader tests have them. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_use_program(fuzz_link_sections((const char *)data, size));
    return 0;
}
