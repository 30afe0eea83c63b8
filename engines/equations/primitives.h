/* The operators and intrinsic functions of equations: their types, values and failures. */
#pragma once

#include "ir/form.h"

typedef enum TsValueType {
    TS_VALUE_UNKNOWN,
    TS_VALUE_INTEGER,
    TS_VALUE_REAL,
    TS_VALUE_LOGICAL,
} TsValueType;

/* A logical is the integer 0 or 1. */
typedef union TsDatum {
    gint64 integer;
    double real;
} TsDatum;

typedef enum TsPrimitiveCode {
    TS_PRIMITIVE_ADD,
    TS_PRIMITIVE_SUBTRACT,
    TS_PRIMITIVE_MULTIPLY,
    TS_PRIMITIVE_DIVIDE,
    TS_PRIMITIVE_REMAINDER,
    TS_PRIMITIVE_MODULO,
    TS_PRIMITIVE_NEGATE,
    TS_PRIMITIVE_ABSOLUTE,
    TS_PRIMITIVE_SIGN,
    TS_PRIMITIVE_EXCESS, /* DIM */
    TS_PRIMITIVE_LEAST,
    TS_PRIMITIVE_GREATEST,
    TS_PRIMITIVE_COMPARE,
    TS_PRIMITIVE_NOT,
    TS_PRIMITIVE_MERGE,
    TS_PRIMITIVE_REAL,
    TS_PRIMITIVE_ROUND,
    TS_PRIMITIVE_MATHEMATICAL,
    TS_PRIMITIVE_IS_NAN,
    TS_PRIMITIVE_INQUIRY,
    TS_PRIMITIVE_BITWISE,
    TS_PRIMITIVE_POSITIONAL, /* its second operand counts bits */
    /* The rest has no spelling in the language. */
    TS_PRIMITIVE_NARROW, /* fails unless it fits as many bits as its second operand says */
    TS_PRIMITIVE_RECAST, /* the same bits, with the term's type */
    TS_PRIMITIVE_PACK,   /* a number for a list of integers; the same one for the same list */
    TS_PRIMITIVE_UNPACK, /* the item, from 0, of the list with such a number */
} TsPrimitiveCode;

/* What the operands must be, and what the result is. */
typedef enum TsTyping {
    TS_TYPING_NUMBERS,  /* to a real if any is one, else an integer */
    TS_TYPING_ORDER,    /* numbers to a logical */
    TS_TYPING_EQUALITY, /* numbers or logicals to a logical */
    TS_TYPING_LOGICAL,
    TS_TYPING_CHOICE,    /* two of one type and a logical, to that type */
    TS_TYPING_REALS,     /* numbers, as reals, to a real */
    TS_TYPING_REAL_TEST, /* the same to a logical */
    TS_TYPING_ROUNDING,  /* a number to an integer */
    TS_TYPING_INTEGERS,
    TS_TYPING_INTEGER_TEST,
} TsTyping;

typedef struct TsPrimitive {
    const char *name; /* of an intrinsic: Fortran's */
    TsPrimitiveCode code;
    int operand_count;
    TsTyping typing;
    TsOperation operation; /* where Fortran has an operator for it */
    double (*of_real)(double);
    double (*of_reals)(double, double);
    guint64 (*of_bits)(guint64, gint64);
    int least_position; /* of a POSITIONAL one */
    int most_position;
    double constant; /* of an INQUIRY about a real */
} TsPrimitive;

typedef enum TsFault {
    TS_FAULT_NONE,
    TS_FAULT_OVERFLOW,
    TS_FAULT_ZERO_DIVISOR,
    TS_FAULT_POSITION,
} TsFault;

/* Reals from this magnitude on fit no integer. */
#define TS_LEAST_TOO_LARGE 0x1p63

/* By its operator or its name in lower case; the unary minus is "%negate". NULL if there is none.
 */
const TsPrimitive *ts_primitive_find(const char *name);
/* `type` is that of the first operand. Not for PACK and UNPACK. */
TsFault ts_primitive_apply(const TsPrimitive *primitive, TsValueType type, const TsDatum *operands,
                           TsDatum *result);
const char *ts_fault_text(TsFault fault);
const char *ts_value_type_name(TsValueType type);
/* As a program prints it. */
void ts_datum_print(TsValueType type, TsDatum datum, GString *out);
