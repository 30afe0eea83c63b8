/* A rank's loop: which frame takes the next step, and when the others are served. */
#include "runtime/eduction/machine.h"

#include "runtime/descriptor.h"
#include "runtime/ending.h"
#include "runtime/messages.h"

#include <stdio.h>
#include <string.h>

enum {
    STEPS_BETWEEN_SERVICES = 128,
    SERVICES_BETWEEN_CHORES = 64,
    MOST_OPEN_GOALS = 1024,
    MOST_GOALS_IN_A_RUN = 64, /* of neighbours that one rank takes */
    ANSWER_SIZE = 64,
};

static const double seconds_between_services = 2e-5;

/* A box of contexts whose values are wanted. Each rank takes those whose home it is. */
typedef struct Goals {
    int variable;
    TsContextBox box;
    TsWord *values;
    int64_t count;
    int64_t next;
    TsWord context[TS_MOST_CONTEXT_AXES]; /* of the next */
} Goals;

static void advance(Goals *goals)
{
    goals->next++;
    for (int axis = 0; axis < ts_eduction.variables[goals->variable].rank; axis++) {
        if (goals->context[axis]++ < goals->box.upper[axis]) {
            return;
        }
        goals->context[axis] = goals->box.lower[axis];
    }
}

static bool is_own_goal(const Goals *goals)
{
    if (ts_eduction.variables[goals->variable].homing != TS_AT_DEMANDER) {
        return ts_home_of(goals->variable, goals->context) == ts_eduction.rank;
    }
    int64_t run = goals->count / ts_eduction.rank_count / MOST_GOALS_IN_A_RUN + 1;

    return goals->next / (run < MOST_GOALS_IN_A_RUN ? run : MOST_GOALS_IN_A_RUN) %
               ts_eduction.rank_count ==
           ts_eduction.rank;
}

/* Returns whether it did. */
static bool open_goal(Goals *goals)
{
    for (; goals->next < goals->count && ts_eduction.open_goals < MOST_OPEN_GOALS; advance(goals)) {
        if (is_own_goal(goals)) {
            ts_eduction.open_goals++;
            ts_task_want(goals->variable, goals->context, 0, ts_eduction.rank,
                         &goals->values[goals->next], false);
            advance(goals);
            return true;
        }
    }
    return false;
}

static TsTaskFrame *next_frame(Goals *goals)
{
    do {
        TsTaskFrame *frame = ts_queue_newest(&ts_eduction.urgent);

        frame = frame != NULL ? frame : ts_queue_oldest(&ts_eduction.arrived);
        if (frame != NULL) {
            return frame;
        }
    } while (open_goal(goals));
    if (ts_eduction.rank_count > 1 && ts_eduction.frame_count < TS_MOST_EAGER_FRAMES) {
        TsTaskFrame *frame = ts_queue_newest(&ts_eduction.spare);

        frame = frame != NULL ? frame : ts_queue_newest(&ts_eduction.lendable);
        if (frame != NULL) {
            return frame;
        }
    }
    return ts_queue_oldest(&ts_eduction.costly);
}

static void do_chores(void)
{
    ts_ending_poll();
    ts_progress_show_tasks();
}

/* Steps until nothing is left to do here. */
static void work(Goals *goals)
{
    double unserved_seconds = 0;
    bool was_served = false;

    for (TsTaskFrame *frame = next_frame(goals); frame != NULL; frame = next_frame(goals)) {
        bool is_costly = frame->queue == &ts_eduction.costly;

        /* Before a long task, others get what they wait for, and this rank asks for its next. */
        if (is_costly && !was_served) {
            unserved_seconds += ts_eduction.variables[frame->entry->variable].seconds;
            if (unserved_seconds > seconds_between_services) {
                if (ts_eduction.costly.count == 1) {
                    ts_stealing_ask();
                }
                ts_exchange_serve();
                do_chores();
                unserved_seconds = 0;
                was_served = true;
                continue;
            }
        }
        if (is_costly && was_served) {
            ts_exchange_flush();
            was_served = false;
        }
        if (ts_eduction.step_count % STEPS_BETWEEN_SERVICES == 0) {
            ts_warehouse_tidy(frame->entry);
        }
        ts_task_step(frame);
        if (ts_eduction.step_count % STEPS_BETWEEN_SERVICES == 0) {
            ts_exchange_serve();
        }
        if (ts_eduction.step_count % (STEPS_BETWEEN_SERVICES * SERVICES_BETWEEN_CHORES) == 0) {
            do_chores();
        }
    }
    ts_stealing_ask();
    ts_exchange_flush();
}

/* Returns false once all ranks are quiet. */
static bool wait_for_work(int64_t *open_goals)
{
    bool has_work = false;
    bool is_quiet = false;

    TS_OBSERVE(begin_task(0));
    TS_OBSERVE(begin(TS_ACTIVITY_FETCH));
    TS_OBSERVE(wait(true));
    for (uint64_t polls = 1; !has_work && !is_quiet; polls++) {
        has_work = ts_exchange_serve();
        is_quiet = !has_work && ts_exchange_is_quiet(open_goals);
        ts_process_pause(polls);
        if (polls % SERVICES_BETWEEN_CHORES == 0) {
            ts_progress_show_tasks();
        }
    }
    TS_OBSERVE(wait(false));
    TS_OBSERVE(end());
    return has_work;
}

static const TsWarehouseEntry *find_blocked(Goals *goals)
{
    int64_t opened = goals->next;

    memcpy(goals->context, goals->box.lower, sizeof goals->context);
    for (goals->next = 0; goals->next < opened; advance(goals)) {
        const TsWarehouseEntry *entry = ts_warehouse_peek(goals->variable, goals->context);

        if (is_own_goal(goals) && entry != NULL && !entry->is_known) {
            return entry;
        }
    }
    return NULL;
}

static int64_t set_box(TsContextBox *box, int variable, const TsWord *lower, const TsWord *upper)
{
    int64_t count = 1;

    for (int axis = 0; axis < ts_eduction.variables[variable].rank; axis++) {
        box->lower[axis] = lower[axis];
        box->upper[axis] = upper[axis];
        count *= upper[axis] - lower[axis] + 1;
    }
    return count;
}

/* Collective. Every rank gets all the values. */
static void evaluate(int variable, const TsWord *lower, const TsWord *upper, TsWord *values)
{
    Goals goals = {.variable = variable, .values = values};
    int64_t open_goals = 0;

    goals.count = set_box(&goals.box, variable, lower, upper);
    memcpy(goals.context, goals.box.lower, sizeof goals.context);
    memset(values, 0, (size_t)goals.count * sizeof *values);
    ts_process_settle();
    ts_process_diverge();
    ts_stealing_start();
    ts_exchange_start();
    do {
        work(&goals);
    } while (wait_for_work(&open_goals));
    ts_process_set_place(NULL);
    if (open_goals > 0) {
        ts_circle_report(find_blocked(&goals));
    }
    ts_exchange_stop();
    ts_all_combine(values, (int)goals.count, MPI_INT64_T, MPI_BOR);
}

void ts_demand_all(int variable, const TsWord *lower, const TsWord *upper,
                   const CFI_cdesc_t *values)
{
    evaluate(variable, lower, upper, values->base_addr);
}

void ts_offer(int variable, const TsWord *lower, const TsWord *upper, const CFI_cdesc_t *values)
{
    TsVariable *described = &ts_eduction.variables[variable];
    size_t count = (size_t)set_box(&described->table_box, variable, lower, upper);

    ts_process_settle();
    described->table = memcpy(ts_process_allocate(count, sizeof(TsWord)), values->base_addr,
                              count * sizeof(TsWord));
}

void ts_eduction_answer(int variable, const char *format)
{
    const TsWord *table = ts_eduction.variables[variable].table;
    TsWord value = table != NULL ? *table : 0;
    char text[ANSWER_SIZE];

    if (table == NULL) {
        evaluate(variable, &value, &value, &value);
    }
    ts_context_print(text, sizeof text, format, &value);
    if (ts_process_on_root()) {
        ts_progress_clear();
        if (puts(text) < 0 || fflush(stdout) != 0) {
            ts_process_fail(NULL, "cannot write the result");
        }
    }
}
