/* The operators and intrinsic functions of equations: their table, and their values. */
#include "engines/equations/primitives.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    BITS = 64
};

static guint64 both_bits(guint64 bits, gint64 other)
{
    return bits & (guint64)other;
}

static guint64 either_bits(guint64 bits, gint64 other)
{
    return bits | (guint64)other;
}

static guint64 differing_bits(guint64 bits, gint64 other)
{
    return bits ^ (guint64)other;
}

static guint64 count_ones(guint64 bits, gint64 unused G_GNUC_UNUSED)
{
    return (guint64)__builtin_popcountll(bits);
}

static guint64 count_parity(guint64 bits, gint64 unused G_GNUC_UNUSED)
{
    return (guint64)__builtin_parityll(bits);
}

static guint64 count_leading(guint64 bits, gint64 unused G_GNUC_UNUSED)
{
    return bits != 0 ? (guint64)__builtin_clzll(bits) : BITS;
}

static guint64 count_trailing(guint64 bits, gint64 unused G_GNUC_UNUSED)
{
    return bits != 0 ? (guint64)__builtin_ctzll(bits) : BITS;
}

static guint64 shift_left(guint64 bits, gint64 count)
{
    return count < BITS ? bits << count : 0;
}

static guint64 shift_right(guint64 bits, gint64 count)
{
    return count < BITS ? bits >> count : 0;
}

static guint64 shift_keeping_sign(guint64 bits, gint64 count)
{
    return (gint64)bits < 0 ? ~shift_right(~bits, count) : shift_right(bits, count);
}

static guint64 shift_either_way(guint64 bits, gint64 count)
{
    return count >= 0 ? shift_left(bits, count) : shift_right(bits, -count);
}

static guint64 test_bit(guint64 bits, gint64 position)
{
    return bits >> position & 1;
}

static guint64 set_bit(guint64 bits, gint64 position)
{
    return bits | shift_left(1, position);
}

static guint64 clear_bit(guint64 bits, gint64 position)
{
    return bits & ~shift_left(1, position);
}

static double log_gamma(double value)
{
    int sign = 0;
    return lgamma_r(value, &sign);
}

#define ROW(spelling, kind, count, types, ...)                                                     \
    {                                                                                              \
        .name = (spelling), .code = TS_PRIMITIVE_##kind, .operand_count = (count),                 \
        .typing = TS_TYPING_##types, __VA_ARGS__                                                   \
    }
#define OPERATOR(spelling, kind, count, types, fortran)                                            \
    ROW(spelling, kind, count, types, .operation = TS_OPERATION_##fortran)
#define MATHEMATICAL(spelling, function)                                                           \
    ROW(spelling, MATHEMATICAL, 1, REALS, .of_real = (function))
#define POSITIONAL(spelling, types, function, least, most)                                         \
    ROW(spelling, POSITIONAL, 2, types, .of_bits = (function), .least_position = (least),          \
        .most_position = (most))

static const TsPrimitive primitives[] = {
    OPERATOR("+", ADD, 2, NUMBERS, ADD),
    OPERATOR("-", SUBTRACT, 2, NUMBERS, SUBTRACT),
    OPERATOR("*", MULTIPLY, 2, NUMBERS, MULTIPLY),
    OPERATOR("/", DIVIDE, 2, NUMBERS, DIVIDE),
    OPERATOR("%negate", NEGATE, 1, NUMBERS, NEGATE),
    OPERATOR("==", COMPARE, 2, EQUALITY, EQUAL),
    OPERATOR("!=", COMPARE, 2, EQUALITY, NOT_EQUAL),
    OPERATOR("<", COMPARE, 2, ORDER, LESS),
    OPERATOR("<=", COMPARE, 2, ORDER, LESS_EQUAL),
    OPERATOR(">", COMPARE, 2, ORDER, GREATER),
    OPERATOR(">=", COMPARE, 2, ORDER, GREATER_EQUAL),
    OPERATOR("not", NOT, 1, LOGICAL, NOT),
    ROW("mod", REMAINDER, 2, NUMBERS, ),
    ROW("modulo", MODULO, 2, NUMBERS, ),
    ROW("abs", ABSOLUTE, 1, NUMBERS, ),
    ROW("sign", SIGN, 2, NUMBERS, ),
    ROW("dim", EXCESS, 2, NUMBERS, ),
    ROW("min", LEAST, 2, NUMBERS, ),
    ROW("max", GREATEST, 2, NUMBERS, ),
    ROW("merge", MERGE, 3, CHOICE, ),
    ROW("real", REAL, 1, REALS, ),
    ROW("dble", REAL, 1, REALS, ),
    ROW("float", REAL, 1, REALS, ),
    ROW("int", ROUND, 1, ROUNDING, .of_real = trunc),
    ROW("nint", ROUND, 1, ROUNDING, .of_real = round),
    ROW("floor", ROUND, 1, ROUNDING, .of_real = floor),
    ROW("ceiling", ROUND, 1, ROUNDING, .of_real = ceil),
    MATHEMATICAL("aint", trunc),
    MATHEMATICAL("anint", round),
    MATHEMATICAL("sqrt", sqrt),
    MATHEMATICAL("exp", exp),
    MATHEMATICAL("log", log),
    MATHEMATICAL("log10", log10),
    MATHEMATICAL("sin", sin),
    MATHEMATICAL("cos", cos),
    MATHEMATICAL("tan", tan),
    MATHEMATICAL("asin", asin),
    MATHEMATICAL("acos", acos),
    MATHEMATICAL("atan", atan),
    MATHEMATICAL("sinh", sinh),
    MATHEMATICAL("cosh", cosh),
    MATHEMATICAL("tanh", tanh),
    MATHEMATICAL("asinh", asinh),
    MATHEMATICAL("acosh", acosh),
    MATHEMATICAL("atanh", atanh),
    MATHEMATICAL("erf", erf),
    MATHEMATICAL("erfc", erfc),
    MATHEMATICAL("gamma", tgamma),
    MATHEMATICAL("log_gamma", log_gamma),
    MATHEMATICAL("bessel_j0", j0),
    MATHEMATICAL("bessel_j1", j1),
    MATHEMATICAL("bessel_y0", y0),
    MATHEMATICAL("bessel_y1", y1),
    ROW("atan2", MATHEMATICAL, 2, REALS, .of_reals = atan2),
    ROW("hypot", MATHEMATICAL, 2, REALS, .of_reals = hypot),
    ROW("isnan", IS_NAN, 1, REAL_TEST, ),
    ROW("huge", INQUIRY, 1, NUMBERS, .constant = DBL_MAX),
    ROW("tiny", INQUIRY, 1, REALS, .constant = DBL_MIN),
    ROW("epsilon", INQUIRY, 1, REALS, .constant = DBL_EPSILON),
    ROW("iand", BITWISE, 2, INTEGERS, .of_bits = both_bits),
    ROW("ior", BITWISE, 2, INTEGERS, .of_bits = either_bits),
    ROW("ieor", BITWISE, 2, INTEGERS, .of_bits = differing_bits),
    ROW("popcnt", BITWISE, 1, INTEGERS, .of_bits = count_ones),
    ROW("poppar", BITWISE, 1, INTEGERS, .of_bits = count_parity),
    ROW("leadz", BITWISE, 1, INTEGERS, .of_bits = count_leading),
    ROW("trailz", BITWISE, 1, INTEGERS, .of_bits = count_trailing),
    POSITIONAL("ishft", INTEGERS, shift_either_way, -BITS, BITS),
    POSITIONAL("shiftl", INTEGERS, shift_left, 0, BITS),
    POSITIONAL("shiftr", INTEGERS, shift_right, 0, BITS),
    POSITIONAL("shifta", INTEGERS, shift_keeping_sign, 0, BITS),
    POSITIONAL("ibset", INTEGERS, set_bit, 0, BITS - 1),
    POSITIONAL("ibclr", INTEGERS, clear_bit, 0, BITS - 1),
    POSITIONAL("btest", INTEGER_TEST, test_bit, 0, BITS - 1),
    ROW("%narrow", NARROW, 2, INTEGERS, ),
    ROW("%recast", RECAST, 1, INTEGERS, ),
    ROW("%pack", PACK, 1, INTEGERS, ),
    ROW("%unpack", UNPACK, 2, INTEGERS, ),
};

const TsPrimitive *ts_primitive_find(const char *name)
{
    for (gsize index = 0; index < G_N_ELEMENTS(primitives); index++) {
        if (strcmp(primitives[index].name, name) == 0) {
            return &primitives[index];
        }
    }
    return NULL;
}

static bool holds(TsOperation relation, bool is_less, bool is_equal, bool is_greater)
{
    switch (relation) {
    case TS_OPERATION_EQUAL:
        return is_equal;
    case TS_OPERATION_NOT_EQUAL:
        return !is_equal;
    case TS_OPERATION_LESS:
        return is_less;
    case TS_OPERATION_LESS_EQUAL:
        return is_less || is_equal;
    case TS_OPERATION_GREATER:
        return is_greater;
    default:
        return is_greater || is_equal;
    }
}

static TsFault overflow_if(bool overflows)
{
    return overflows ? TS_FAULT_OVERFLOW : TS_FAULT_NONE;
}

static TsFault divide_integers(TsPrimitiveCode code, gint64 left, gint64 right, gint64 *result)
{
    if (right == 0) {
        return TS_FAULT_ZERO_DIVISOR;
    }
    if (left == G_MININT64 && right == -1) {
        return TS_FAULT_OVERFLOW;
    }
    *result = code == TS_PRIMITIVE_DIVIDE ? left / right : left % right;
    if (code == TS_PRIMITIVE_MODULO && *result != 0 && (*result < 0) != (right < 0)) {
        *result += right;
    }
    return TS_FAULT_NONE;
}

static TsFault apply_to_integers(const TsPrimitive *primitive, gint64 left, gint64 right,
                                 gint64 *result)
{
    *result = left;
    switch (primitive->code) {
    case TS_PRIMITIVE_ADD:
        return overflow_if(__builtin_add_overflow(left, right, result));
    case TS_PRIMITIVE_SUBTRACT:
        return overflow_if(__builtin_sub_overflow(left, right, result));
    case TS_PRIMITIVE_MULTIPLY:
        return overflow_if(__builtin_mul_overflow(left, right, result));
    case TS_PRIMITIVE_DIVIDE:
    case TS_PRIMITIVE_REMAINDER:
    case TS_PRIMITIVE_MODULO:
        return divide_integers(primitive->code, left, right, result);
    case TS_PRIMITIVE_NEGATE:
        return overflow_if(__builtin_sub_overflow(0, left, result));
    case TS_PRIMITIVE_ABSOLUTE:
    case TS_PRIMITIVE_SIGN:
        if ((left < 0) != (right < 0) && left != G_MININT64) {
            *result = -left;
        }
        return overflow_if(left == G_MININT64);
    case TS_PRIMITIVE_EXCESS:
        *result = 0;
        return overflow_if(left > right && __builtin_sub_overflow(left, right, result));
    case TS_PRIMITIVE_LEAST:
        *result = MIN(left, right);
        break;
    case TS_PRIMITIVE_GREATEST:
        *result = MAX(left, right);
        break;
    case TS_PRIMITIVE_COMPARE:
        *result = holds(primitive->operation, (left < right), left == right, (left > right));
        break;
    case TS_PRIMITIVE_NOT:
        *result = !left;
        break;
    case TS_PRIMITIVE_INQUIRY:
        *result = G_MAXINT64;
        break;
    case TS_PRIMITIVE_POSITIONAL:
    case TS_PRIMITIVE_BITWISE:
        if (primitive->code == TS_PRIMITIVE_POSITIONAL &&
            (right < primitive->least_position || right > primitive->most_position)) {
            return TS_FAULT_POSITION;
        }
        *result = (gint64)primitive->of_bits((guint64)left, right);
        break;
    case TS_PRIMITIVE_NARROW:
        return overflow_if((left < 0 ? ~left : left) >> (right - 1) != 0);
    default:
        break;
    }
    return TS_FAULT_NONE;
}

static double real_modulo(double left, double right)
{
    double rest = fmod(left, right);
    if (rest == 0) {
        return copysign(0, right);
    }
    return (left < 0) != (right < 0) ? rest + right : rest;
}

static double real_result(const TsPrimitive *primitive, double left, double right)
{
    switch (primitive->code) {
    case TS_PRIMITIVE_ADD:
        return left + right;
    case TS_PRIMITIVE_SUBTRACT:
        return left - right;
    case TS_PRIMITIVE_MULTIPLY:
        return left * right;
    case TS_PRIMITIVE_DIVIDE:
        return left / right;
    case TS_PRIMITIVE_REMAINDER:
        return fmod(left, right);
    case TS_PRIMITIVE_MODULO:
        return real_modulo(left, right);
    case TS_PRIMITIVE_NEGATE:
        return -left;
    case TS_PRIMITIVE_ABSOLUTE:
    case TS_PRIMITIVE_SIGN:
        return copysign(left, right);
    case TS_PRIMITIVE_EXCESS:
        return fdim(left, right);
    case TS_PRIMITIVE_LEAST:
        return fmin(left, right);
    case TS_PRIMITIVE_GREATEST:
        return fmax(left, right);
    case TS_PRIMITIVE_MATHEMATICAL:
        return primitive->of_real != NULL ? primitive->of_real(left)
                                          : primitive->of_reals(left, right);
    case TS_PRIMITIVE_INQUIRY:
        return primitive->constant;
    default:
        return left;
    }
}

static TsFault apply_to_reals(const TsPrimitive *primitive, double left, double right,
                              TsDatum *result)
{
    TsPrimitiveCode code = primitive->code;
    if (code == TS_PRIMITIVE_COMPARE) {
        result->integer =
            holds(primitive->operation, (left < right), left == right, (left > right));
    } else if (code == TS_PRIMITIVE_IS_NAN) {
        result->integer = isnan(left) != 0;
    } else if (code == TS_PRIMITIVE_ROUND) {
        if (!(fabs(left) < TS_LEAST_TOO_LARGE)) {
            return TS_FAULT_OVERFLOW;
        }
        result->integer = (gint64)primitive->of_real(left);
    } else if (code >= TS_PRIMITIVE_DIVIDE && code <= TS_PRIMITIVE_MODULO && right == 0) {
        return TS_FAULT_ZERO_DIVISOR;
    } else {
        result->real = real_result(primitive, left, right);
    }
    return TS_FAULT_NONE;
}

TsFault ts_primitive_apply(const TsPrimitive *primitive, TsValueType type, const TsDatum *operands,
                           TsDatum *result)
{
    TsDatum right = primitive->operand_count > 1 ? operands[1] : (TsDatum){0};
    if (primitive->code == TS_PRIMITIVE_MERGE) {
        *result = operands[2].integer != 0 ? operands[0] : right;
    } else if (primitive->code == TS_PRIMITIVE_RECAST) {
        *result = operands[0];
    } else if (type == TS_VALUE_REAL) {
        return apply_to_reals(primitive, operands[0].real, right.real, result);
    } else if (primitive->code == TS_PRIMITIVE_REAL) {
        result->real = (double)operands[0].integer;
    } else {
        return apply_to_integers(primitive, operands[0].integer, right.integer, &result->integer);
    }
    return TS_FAULT_NONE;
}

const char *ts_fault_text(TsFault fault)
{
    static const char *const texts[] = {
        [TS_FAULT_OVERFLOW] = "integer overflow",
        [TS_FAULT_ZERO_DIVISOR] = "division by zero",
        [TS_FAULT_POSITION] = "a bit position or shift out of range",
    };
    return texts[fault];
}

const char *ts_value_type_name(TsValueType type)
{
    static const char *const names[] = {"unknown", "integer", "real", "logical"};
    return names[type];
}

void ts_datum_print(TsValueType type, TsDatum datum, GString *out)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    if (type == TS_VALUE_LOGICAL) {
        g_string_append(out, datum.integer != 0 ? "true" : "false");
    } else if (type != TS_VALUE_REAL) {
        g_string_append_printf(out, "%" G_GINT64_FORMAT, datum.integer);
    } else if (isnan(datum.real)) {
        g_string_append(out, "NaN");
    } else if (isinf(datum.real)) {
        g_string_append(out, datum.real > 0 ? "Infinity" : "-Infinity");
    } else {
        g_string_append(out, g_ascii_formatd(digits, sizeof digits, "%.14E", datum.real));
    }
}
