/* The scheduler: workers, their queues, revisions and cancellation.
 *
 * A job is gathered until none of its inputs is missing. Then either its last result is reused, or
 * it joins the ready queue. No worker ever waits for an input. */
#include "engines/job.h"

#include "engines/table.h"
#include "ir/given.h"

#include <signal.h>
#include <sys/resource.h>

enum {
    SIGNAL_STACK_BYTES = 1 << 17
};

/* Engines recurse over the user's nesting. Pages that are never touched cost nothing. */
static const size_t worker_stack_size = (size_t)256 << 20;

static _Thread_local const TsJob *present_job;

void ts_pool_queue(TsPool *pool, GQueue *queue, TsJob *job)
{
    job->computation->active_count++;
    g_queue_push_tail(queue, job);
    pthread_cond_signal(&pool->has_work);
}

/* With the lock held. */
static void stop_awaiting_one(TsPool *pool, TsJob *job)
{
    job->awaited_count--;
    if (job->awaited_count == 0) {
        ts_pool_queue(pool, &pool->gathering, job);
    }
}

/* With the lock held. */
static void finish(TsPool *pool, TsJob *job, TsFact *fact)
{
    job->fact = fact;
    job->is_done = true;
    for (guint index = 0; index < job->waiters->len; index++) {
        stop_awaiting_one(pool, job->waiters->pdata[index]);
    }
}

/* Called with the lock held, which it lets go of meanwhile. */
static void gather_job(TsPool *pool, TsJob *job)
{
    job->awaited_count = 1;
    pthread_mutex_unlock(&pool->lock);
    bool is_ready = ts_job_gather(job);
    TsFact *reused = is_ready && job->engine != NULL ? ts_job_reuse(job) : NULL;
    pthread_mutex_lock(&pool->lock);

    if (!is_ready) {
        stop_awaiting_one(pool, job);
    } else if (reused != NULL || job->engine == NULL) {
        finish(pool, job, reused);
    } else {
        ts_pool_queue(pool, &pool->ready, job);
    }
}

/* Called with the lock held, which it lets go of meanwhile. */
static void run_job(TsPool *pool, TsJob *job, int worker)
{
    pthread_mutex_unlock(&pool->lock);
    gint64 start = g_get_monotonic_time();
    TsFact *fact = ts_job_run(job);
    TsRun run = {job->engine, job->name.key, worker, start - job->computation->start,
                 g_get_monotonic_time() - start};
    pthread_mutex_lock(&pool->lock);

    if (fact != NULL) {
        g_array_append_val(job->computation->runs, run);
        finish(pool, job, fact);
    }
}

/* With the lock held. Gathering goes first, as it uncovers work for the other workers. */
static void take_job(TsPool *pool, int worker)
{
    bool is_ready = g_queue_is_empty(&pool->gathering);
    TsJob *job = g_queue_pop_head(is_ready ? &pool->ready : &pool->gathering);
    present_job = job;
    ts_present_span = (TsSpan){0};
    if (!ts_job_is_cancelled(job)) {
        if (is_ready) {
            run_job(pool, job, worker);
        } else {
            gather_job(pool, job);
        }
    }
    present_job = NULL;
    job->computation->active_count--;
    if (job->computation->active_count == 0) {
        pthread_cond_broadcast(&pool->went_idle);
    }
}

static void *work(void *data)
{
    TsPool *pool = data;
    int worker = atomic_fetch_add(&pool->next_worker_number, 1);
    char signal_stack[SIGNAL_STACK_BYTES]; /* a crash may be an overflow of the rest */
    stack_t former;
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, &former);
    pthread_mutex_lock(&pool->lock);
    while (!pool->is_closing) {
        if (g_queue_is_empty(&pool->gathering) && g_queue_is_empty(&pool->ready)) {
            pthread_cond_wait(&pool->has_work, &pool->lock);
        } else {
            take_job(pool, worker);
        }
    }
    pthread_mutex_unlock(&pool->lock);
    sigaltstack(&former, NULL);
    return NULL;
}

/* Starts as many as the system allows; returns the error number that stopped it, or 0. */
static int start_workers(TsPool *pool, int wanted_count)
{
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) == 0) { /* most of it must be left for the facts */
        wanted_count =
            (int)CLAMP(space.rlim_cur / (4 * worker_stack_size), 1, (rlim_t)wanted_count);
    }
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    int failure = pthread_attr_setstacksize(&attributes, worker_stack_size);
    pool->workers = g_new(pthread_t, wanted_count);
    while (failure == 0 && pool->worker_count < wanted_count) {
        failure = pthread_create(&pool->workers[pool->worker_count], &attributes, work, pool);
        pool->worker_count += failure == 0 ? 1 : 0;
    }
    pthread_attr_destroy(&attributes);
    return failure;
}

TsPool *ts_pool_new(const TsEngine *const *table, int worker_count, GError **error)
{
    g_assert(worker_count > 0);
    g_autofree char *fault = ts_table_find_fault(table);
    if (fault != NULL) {
        g_error("%s", fault);
    }

    /* GLib 2.74 sets its number parser up on first use. A thread that waits for that gets an errno,
     * which g_ascii_string_to_signed() takes for a failure. */
    g_ascii_strtoll("0", NULL, 10);

    TsPool *pool = g_new0(TsPool, 1);
    pool->table = table;
    pool->store = ts_store_new();
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->has_work, NULL);
    pthread_cond_init(&pool->went_idle, NULL);
    pool->computations = g_ptr_array_new();
    pool->buffers =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    TsOptions options = ts_options_default();
    pool->options = ts_given_options(&options);

    int failure = start_workers(pool, worker_count);
    if (pool->worker_count == 0) {
        g_set_error(error, G_IO_ERROR, g_io_error_from_errno(failure), "cannot start a thread: %s",
                    g_strerror(failure));
        ts_pool_free(pool);
        return NULL;
    }
    return pool;
}

void ts_pool_free(TsPool *pool)
{
    pthread_mutex_lock(&pool->lock);
    g_assert(pool->computations->len == 0);
    pool->is_closing = true;
    pthread_cond_broadcast(&pool->has_work);
    pthread_mutex_unlock(&pool->lock);
    for (int index = 0; index < pool->worker_count; index++) {
        pthread_join(pool->workers[index], NULL);
    }

    g_free(pool->workers);
    ts_fact_unref(pool->options);
    g_hash_table_unref(pool->buffers);
    g_ptr_array_unref(pool->computations);
    pthread_cond_destroy(&pool->went_idle);
    pthread_cond_destroy(&pool->has_work);
    pthread_mutex_destroy(&pool->lock);
    ts_store_free(pool->store);
    g_free(pool);
}

/* With the lock held. */
static void begin_revision(TsPool *pool)
{
    for (guint index = 0; index < pool->computations->len; index++) {
        TsComputation *stale = pool->computations->pdata[index];
        atomic_store(&stale->is_cancelled, true);
    }
}

void ts_pool_set_options(TsPool *pool, const TsOptions *options)
{
    TsFact *fact = ts_store_publish(pool->store, ts_given_options(options), NULL);
    pthread_mutex_lock(&pool->lock);
    ts_fact_unref(pool->options);
    pool->options = fact;
    begin_revision(pool);
    pthread_mutex_unlock(&pool->lock);
}

void ts_pool_set_buffer(TsPool *pool, const char *path, GBytes *text)
{
    g_autofree char *canonical = g_canonicalize_filename(path, NULL);
    pthread_mutex_lock(&pool->lock);
    if (text != NULL) {
        g_hash_table_replace(pool->buffers, g_steal_pointer(&canonical), g_bytes_ref(text));
    } else {
        g_hash_table_remove(pool->buffers, canonical);
    }
    begin_revision(pool);
    pthread_mutex_unlock(&pool->lock);
}

static const TsJob *first_unfinished_input(const TsJob *job)
{
    guint index = 0;
    while (((const TsJob *)job->inputs->pdata[index])->is_done) {
        index++;
    }
    return job->inputs->pdata[index];
}

/* Nothing can run and the goal is unfinished, so following unfinished inputs leads round. */
G_NORETURN static void report_cycle(const TsJob *goal)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) path = g_string_new("goal");
    const TsJob *job = goal;
    while (g_hash_table_add(seen, (gpointer)job)) {
        job = first_unfinished_input(job);
        g_string_append_printf(path, " -> %s:%s", ts_fact_kind_name(job->name.kind), job->name.key);
    }
    g_error("facts depend on each other: %s", path->str);
}

static GHashTable *reached_facts(TsJob *goal)
{
    GHashTable *facts = g_hash_table_new_full(ts_fact_name_hash, ts_fact_name_equal, NULL,
                                              (GDestroyNotify)ts_fact_unref);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_extend(pending, goal->inputs, NULL, NULL);
    while (pending->len > 0) {
        const TsJob *job = g_ptr_array_steal_index(pending, pending->len - 1);
        if (!g_hash_table_contains(facts, &job->name)) {
            g_hash_table_insert(facts, &job->fact->name, ts_fact_ref(job->fact));
            g_ptr_array_extend(pending, job->inputs, NULL, NULL);
        }
    }
    return facts;
}

/* Returns once no worker has any job of the goal's computation. */
static void pursue(TsPool *pool, TsJob *goal)
{
    TsComputation *computation = goal->computation;
    pthread_mutex_lock(&pool->lock);
    TsJob *options = ts_job_new(computation, pool->options->name, ts_fact_ref(pool->options));
    g_hash_table_insert(computation->jobs, &options->name, options);
    g_ptr_array_add(pool->computations, computation);
    ts_pool_queue(pool, &pool->gathering, goal);
    while (computation->active_count > 0) {
        pthread_cond_wait(&pool->went_idle, &pool->lock);
    }
    g_ptr_array_remove(pool->computations, computation);
    pthread_mutex_unlock(&pool->lock);
}

static TsOutcome *conclude(TsJob *goal)
{
    if (!goal->is_done) {
        report_cycle(goal);
    }
    TsOutcome *outcome = g_new(TsOutcome, 1);
    outcome->facts = reached_facts(goal);
    outcome->runs = g_array_ref(goal->computation->runs);
    return outcome;
}

static void cancel(GCancellable *cancellable G_GNUC_UNUSED, TsComputation *computation)
{
    atomic_store(&computation->is_cancelled, true);
}

TsOutcome *ts_pool_compute_part(TsPool *pool, TsGoalFunction goal, void *data,
                                GCancellable *cancellable)
{
    TsComputation computation = {
        .pool = pool,
        .goal = goal,
        .goal_data = data,
        .start = g_get_monotonic_time(),
        .jobs = g_hash_table_new_full(ts_fact_name_hash, ts_fact_name_equal, NULL, ts_job_free),
        .runs = g_array_new(FALSE, FALSE, sizeof(TsRun)),
    };
    TsJob *goal_job =
        ts_job_new(&computation, (TsFactName){TS_FACT_KIND_COUNT, ts_intern("")}, NULL);
    gulong handler = 0;
    if (cancellable != NULL) {
        handler = g_cancellable_connect(cancellable, G_CALLBACK(cancel), &computation, NULL);
    }
    pursue(pool, goal_job);
    g_cancellable_disconnect(cancellable, handler);

    TsOutcome *outcome = ts_job_is_cancelled(goal_job) ? NULL : conclude(goal_job);
    ts_job_free(goal_job);
    g_hash_table_unref(computation.jobs);
    g_array_unref(computation.runs);
    return outcome;
}

TsOutcome *ts_pool_compute(TsPool *pool, TsGoalFunction goal, void *data, GCancellable *cancellable)
{
    TsOutcome *outcome = ts_pool_compute_part(pool, goal, data, cancellable);
    if (outcome != NULL) {
        ts_store_retain(pool->store, outcome->facts);
    }
    return outcome;
}

int ts_pool_fact_count(TsPool *pool)
{
    return ts_store_count(pool->store);
}

void ts_pool_count_jobs(TsPool *pool, int *done, int *known)
{
    *done = *known = 0;
    pthread_mutex_lock(&pool->lock);
    for (guint index = 0; index < pool->computations->len; index++) {
        const TsComputation *computation = pool->computations->pdata[index];
        *done += (int)computation->runs->len;
        *known += (int)g_hash_table_size(computation->jobs);
    }
    pthread_mutex_unlock(&pool->lock);
}

/* It takes no lock, since the thread may hold it. */
TsWhereabouts ts_pool_whereabouts(void)
{
    const TsJob *job = present_job;
    if (job == NULL || job->engine == NULL) {
        return (TsWhereabouts){0};
    }
    TsSpan span = ts_present_span;
    if (span.anchor == NULL && job->engine->scope != TS_SCOPE_PROGRAM) {
        span = (TsSpan){.anchor = job->name.key, .line = job->engine->scope == TS_SCOPE_FILE};
    }
    const TsJob *placing =
        g_hash_table_lookup(job->computation->jobs, &(TsFactName){TS_FACT_PLACE, span.anchor});
    if (placing != NULL && placing->is_done) {
        const TsPlace *place = placing->fact->value;
        return (TsWhereabouts){job->engine->name, place->file, place->line + span.line};
    }
    bool is_file =
        g_hash_table_contains(job->computation->jobs, &(TsFactName){TS_FACT_TEXT, span.anchor});
    return (TsWhereabouts){job->engine->name, is_file ? span.anchor : NULL, span.line};
}

void ts_outcome_free(TsOutcome *outcome)
{
    g_hash_table_unref(outcome->facts);
    g_array_unref(outcome->runs);
    g_free(outcome);
}

const TsFact *ts_outcome_find(const TsOutcome *outcome, TsFactKind kind, const char *key)
{
    TsFactName name = {kind, ts_intern(key)};
    return g_hash_table_lookup(outcome->facts, &name);
}
