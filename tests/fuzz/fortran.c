/* Fortran and its directives, through to the typed form. */
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    bool looks_fixed = size > 0 && (bytes[0] == ' ' || bytes[0] == '*' || (bytes[0] | ' ') == 'c');
    analyse_bytes(looks_fixed ? "input.f" : "input.f90", bytes, size, TS_INPUT(FORM));
    return 0;
}
