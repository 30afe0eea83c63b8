/* Equations, through their schedule to the form of the main program. */
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    analyse_bytes("input.luc", bytes, size, TS_INPUT(FORM));
    return 0;
}
