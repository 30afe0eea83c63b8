/* Strongly connected components of a directed graph, by Tarjan's algorithm. */
#pragma once

#include "ir/arena.h"

typedef TS_LIST(int) TsVertices;
typedef TS_LIST(TsVertices) TsVertexGroups;

/* Vertices are numbered from 0, and `successors` has a list for each. A component comes after all
 * those that it leads to, and lists its vertices in the order of their discovery. */
TsVertexGroups ts_strong_components(TsArena *arena, const TsVertices *successors, int count);
