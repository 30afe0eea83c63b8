/* Strongly connected components of a directed graph, by Tarjan's algorithm. */
#include "ir/cycles.h"

typedef struct Vertex {
    int next_successor;
    int order; /* of discovery, from 1 */
    int lowest;
    bool is_assigned;
} Vertex;

typedef struct Search {
    TsArena *arena;
    TsArena *scratch;
    const TsVertices *successors;
    Vertex *vertices;
    TsVertices unassigned;
    TsVertices path; /* in place of recursion, since a path can be as long as the graph */
    int discovered;
    TsVertexGroups components;
} Search;

static void discover(Search *search, int number)
{
    Vertex *vertex = &search->vertices[number];
    vertex->order = vertex->lowest = ++search->discovered;
    TS_PUSH(search->scratch, &search->unassigned, number);
    TS_PUSH(search->scratch, &search->path, number);
}

/* Makes a component of `root` and the vertices that were discovered after it. */
static void close_component(Search *search, int root)
{
    int first = search->unassigned.count - 1;
    while (search->unassigned.items[first] != root) {
        first--;
    }
    TsVertices component = {0};
    for (int index = first; index < search->unassigned.count; index++) {
        search->vertices[search->unassigned.items[index]].is_assigned = true;
        TS_PUSH(search->arena, &component, search->unassigned.items[index]);
    }
    search->unassigned.count = first;
    TS_PUSH(search->arena, &search->components, component);
}

static void search_from(Search *search, int start)
{
    discover(search, start);
    while (search->path.count > 0) {
        int number = search->path.items[search->path.count - 1];
        Vertex *vertex = &search->vertices[number];
        if (vertex->next_successor == search->successors[number].count) {
            if (vertex->lowest == vertex->order) {
                close_component(search, number);
            }
            search->path.count--;
            continue;
        }
        int successor = search->successors[number].items[vertex->next_successor];
        if (search->vertices[successor].order == 0) {
            discover(search, successor);
            continue;
        }
        if (!search->vertices[successor].is_assigned) {
            vertex->lowest = MIN(vertex->lowest, search->vertices[successor].lowest);
        }
        vertex->next_successor++;
    }
}

TsVertexGroups ts_strong_components(TsArena *arena, const TsVertices *successors, int count)
{
    g_autoptr(TsArena) scratch = ts_arena_new();
    Search search = {.arena = arena,
                     .scratch = scratch,
                     .successors = successors,
                     .vertices = ts_arena_allocate(scratch, (gsize)count * sizeof(Vertex))};
    for (int number = 0; number < count; number++) {
        if (search.vertices[number].order == 0) {
            search_from(&search, number);
        }
    }
    return search.components;
}
