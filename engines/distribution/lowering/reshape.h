/* Giving allocatable distributed arrays their shapes. */
#pragma once

#include "engines/distribution/distribution.h"
#include "ir/extent.h"
#include "ir/temporary.h"
#include "ir/tree.h"

/* Whether an assignment only moves a view into another of the same type, and cannot reallocate. */
bool ts_statement_is_copy(const TsStatement *statement);
/* Whether an assignment may give its distributed target a new shape. */
bool ts_statement_may_reallocate(const TsStatement *statement);

/* Whether `whole` certainly has the shape of `expression`, by being an operand of it. */
bool ts_expression_conforms_to(const TsExpression *expression, const TsSymbol *whole);
/* Appends what gives the allocatable `target` the shape of `value`. False if that is not known. */
bool ts_reshape_for_assignment(TsBuilder *builder, const TsExpression *target,
                               const TsExpression *value, TsStatements *out);
/* Appends the statements that do an ALLOCATE with SOURCE= or MOLD= for distributed arrays
 * without either. False if it has none, or they cannot be had. */
bool ts_reshape_allocation(TsBuilder *builder, TsStatement *statement, TsStatements *out);
