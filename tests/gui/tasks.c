/* Whole tasks, as a user does them. */
#include "tests/gui/suites.h"

#include "engines/distribution/plan.h"
#include "gui/panels/owners_view.h"

static const char *shown_text(GtkWidget *root)
{
    g_autofree char *text = NULL;
    g_object_get(
        gtk_text_view_get_buffer(GTK_TEXT_VIEW(widget_of_type(root, GTK_SOURCE_TYPE_VIEW))), "text",
        &text, NULL);
    return ts_intern(text);
}

static GtkWidget *shown_panel(void)
{
    return gtk_stack_get_visible_child(window->panels);
}

/* That of the DO statement just above the text. */
static TsLoopMark mark_above(const char *text)
{
    int line = line_with(text) - 1;
    while (line > 0 && ts_margins_at(&document()->margins, line).mark == TS_MARK_NONE) {
        line--;
    }
    return ts_margins_at(&document()->margins, line).mark;
}

START_TEST(removes_an_obstacle)
{
    click("river.f90");
    await_analysis();
    const char *original = text_of(document());
    ck_assert_int_eq(mark_above("silt(i) = silt(i)"), TS_MARK_SERIAL);
    click_part("one rank at a time");
    ck_assert_int_eq(window->model->arrow[0].line, line_with("level(i) = 0.5d0"));
    ck_assert_int_gt(window->model->arrow[1].column, window->model->arrow[0].column);
    AWAIT(label_with("times as fast on 4 ranks") != NULL);
    ck_assert_ptr_nonnull(label_with(
        "One writes level(i), and the one at the arrow’s head then reads it as level(i-1)"));
    ck_assert_ptr_nonnull(strstr(shown_text(shown_panel()), "+    do i = 2, n"));
    ck_assert_ptr_eq(text_of(document()), original);

    click("Apply");
    await_analysis();
    const char *changed = text_of(document());
    ck_assert_int_eq(mark_above("silt(i) = silt(i)"), TS_MARK_DIVIDED);
    ck_assert_int_eq(mark_above("level(i) = 0.5d0"), TS_MARK_SERIAL);
    press("ctrl+z");
    ck_assert_ptr_eq(text_of(document()), original);
    await_analysis();
    ck_assert_int_eq(mark_above("silt(i) = silt(i)"), TS_MARK_SERIAL);
    press("ctrl+shift+z");
    ck_assert_ptr_eq(text_of(document()), changed);
    ck_assert_ptr_eq(read_file("river.f90"), original);
    press("ctrl+s");
    AWAIT(!ts_document_is_unsaved(document()));
    ck_assert_ptr_eq(read_file("river.f90"), changed);

    click("Verify");
    AWAIT(label_with("Verified") != NULL);
}
END_TEST

START_TEST(asks_what_only_the_user_knows)
{
    write_file(
        "p.f90",
        "program p\n  integer, parameter :: n = 900000\n  integer :: to(n), i\n  real :: a(n)\n"
        "  read *, to, a\n  do i = 1, n\n    a(to(i)) = exp(sin(a(to(i))))\n  end do\n  print *, "
        "a(1)\nend\n");
    open_program("p.f90");
    click_part("has a remedy");
    AWAIT(label_with("Only you can tell") != NULL);
    ck_assert(!gtk_widget_is_sensitive(label_with("Apply")));
    click("Yes");
    click("Apply");
    ck_assert_ptr_nonnull(strstr(text_of(document()), "!HPF$ INDEPENDENT"));
}
END_TEST

START_TEST(restructures_a_loop)
{
    copy_example("river.f90");
    open_program("river.f90");
    const char *original = text_of(document());
    put_cursor("silt(i) = silt(i)");
    press("alt+Return");
    AWAIT(label_with("It enables") != NULL);
    click("reversal");
    AWAIT(label_with("reversal does not apply here") != NULL);
    ck_assert_ptr_null(label_with("Apply"));
    click("distribution");
    AWAIT(label_with("It yields a parallel loop") != NULL);
    click("Apply");
    await_analysis();
    ck_assert_int_eq(mark_above("silt(i) = silt(i)"), TS_MARK_DIVIDED);
    click("Undo");
    ck_assert_ptr_eq(text_of(document()), original);
}
END_TEST

static const TsLayoutPlan *plan(void)
{
    await_analysis();
    return ts_snapshot_value(window->model->overview->snapshot, TS_FACT_PLAN, "");
}

static void click_candidate(const char *procedure, const char *layout)
{
    GtkWidget *link = gtk_widget_get_parent(label_with(ts_intern_printf("%s\n", procedure)));
    GtkWidget *label = NULL;
    for (GtkWidget *button = link;
         label == NULL || !g_str_equal(gtk_label_get_text(GTK_LABEL(label)), layout);) {
        button = gtk_widget_get_next_sibling(button);
        ck_assert_ptr_nonnull(button);
        label = widget_of_type(button, GTK_TYPE_LABEL);
    }
    click_widget(label);
}

START_TEST(inspects_a_plan)
{
    copy_example("filters.f90");
    open_program("filters.f90");
    double seconds = plan()->seconds;
    click("Plan");
    const char *prediction = ts_intern(gtk_label_get_text(GTK_LABEL(label_with("Predicted:"))));
    click_part("(*,BLOCK) → (BLOCK,*)");
    ck_assert_int_ge(window->model->chosen_crossing, 0);
    const TsCrossing *crossing =
        &window->model->overview->crossings.items[window->model->chosen_crossing];
    ck_assert_int_eq(window->model->cursor.line, crossing->location.line);
    ck_assert_int_gt(
        ts_margins_at(&document()->margins, crossing->location.line - 1).crossing_count, 0);
    ck_assert_double_eq(crossing->bytes, 1000 * 1000 * 8 * 0.75);

    click_candidate("filter_rows", "(*,BLOCK)");
    ck_assert_double_gt(plan()->seconds, 1.2 * seconds);
    ck_assert_int_eq(plan()->redistributions.count, 0);
    ck_assert_ptr_null(label_with(prediction));
    ck_assert_ptr_nonnull(label_with(", pinned"));
    click("Unpin");
    ck_assert_double_eq(plan()->seconds, seconds);

    gtk_spin_button_set_value(window->ranks, 16);
    ck_assert_double_lt(plan()->seconds, seconds / 2);
    ck_assert_ptr_nonnull(label_with("on 16 ranks"));
    seconds = plan()->seconds;
    click("Default machine");
    click("ethernet");
    ck_assert_double_ne(plan()->seconds, seconds);

    click("Write as Directives…");
    click("Apply");
    ck_assert(!plan()->is_automatic);
    ck_assert_ptr_nonnull(strstr(text_of(document()), "!HPF$ REDISTRIBUTE"));
}
END_TEST

START_TEST(shows_where_other_directives_would_win)
{
    copy_example("filters.f90");
    g_autoptr(GString) text = g_string_new(read_file("filters.f90"));
    g_string_replace(text, "  real(dp) :: total\n",
                     "  real(dp) :: total\n!HPF$ DISTRIBUTE image(*, BLOCK)\n", 1);
    write_file("filters.f90", text->str);
    open_program("filters.f90");
    click("Plan");
    click("Find a Better Plan…");
    AWAIT(label_with("Replace the Directives") != NULL);
    ck_assert_ptr_nonnull(label_with("a as (BLOCK,*) would take"));
    press("Escape");
}
END_TEST

START_TEST(pictures_layouts_and_messages)
{
    copy_example("heat.f90");
    open_program("heat.f90");
    press("ctrl+2");
    put_cursor("old(i, j) + rate");
    AWAIT(label_with("old has 1000 × 1000 elements, laid out (*,BLOCK): 2.0") != NULL);
    ck_assert_ptr_nonnull(label_with("its shadows are 1 wide below, and 1 above"));
    ck_assert_ptr_nonnull(label_with("old: up to 48.0 kB in all, between 6 pairs"));
    GtkWidget *picture =
        widget_of_type(widget_of_type(shown_panel(), TS_TYPE_OWNERS_VIEW), GTK_TYPE_DRAWING_AREA);
    AWAIT(gtk_widget_get_width(picture) > 0);
    point_at(picture, gtk_widget_get_width(picture) - TS_SKETCH_MARGIN - 10, 50);
    AWAIT(label_with("belongs to rank 3") != NULL);
    ck_assert_ptr_nonnull(label_with("Rank 3 gets 8.00 kB from 2."));
    put_cursor("new(i, j) = old");
    AWAIT(label_with("It is aligned with old(i,j)") != NULL);
}
END_TEST

START_TEST(tells_what_is_shared)
{
    write_file("p.f90",
               "use mpi\nreal :: same(99000)\nreal :: own(99000)\ncall mpi_init(k)\ncall "
               "mpi_comm_rank(mpi_comm_world, me, k)\n"
               "same = 1\nown = me\nprint *, same(1), own(1)\ncall mpi_finalize(k)\nend\n");
    open_program("p.f90,--share");
    AWAIT(label_with("'same' has one copy on each node") != NULL);
    click_part("Each rank keeps its own 'own'");
    AWAIT(window->model->cursor.line == line_with("own = me"));
}
END_TEST

static void shorten_heat(const char *steps)
{
    copy_example("heat.f90");
    g_autoptr(GString) text = g_string_new(read_file("heat.f90"));
    g_string_replace(text, "steps = 2000", steps, 1);
    write_file("heat.f90", text->str);
}

START_TEST(measures)
{
    shorten_heat("steps = 200");
    open_program("heat.f90");
    press("ctrl+F5");
    AWAIT(label_with("Costliest Lines") != NULL);
    const TsMeasuredRun *run = window->model->heated_run;
    ck_assert_int_eq(run->summary.rank_count, 2);
    ck_assert_int_eq(run->scaling.count, 2);
    int line = run->costliest.items[0]->line;
    ck_assert(line == line_with("do j = 2, n-1") || line == line_with("old(2:n-1, 2:n-1) ="));
    ck_assert_float_eq(ts_margins_at(&document()->margins, line - 1).heat, 1);

    put_cursor("program heat");
    press("Return");
    await_analysis();
    click(ts_intern_printf("heat.f90:%d", line));
    ck_assert_int_eq(window->model->cursor.line, line + 1);
    ck_assert_float_eq(ts_margins_at(&document()->margins, line).heat, 1);

    click("Compare with…");
    click_part("1: 1 rank");
    AWAIT(label_with("times as fast as run 1") != NULL);
    ck_assert_ptr_nonnull(label_with("Run 1: 1 rank"));
    ck_assert_ptr_nonnull(label_with("Run 2: 2 ranks"));
}
END_TEST

static const char endless_program[] =
    "program p\n  character(40) :: word\n  real :: a(9000)\n!HPF$ DISTRIBUTE a(BLOCK)\n  read *, "
    "x\n"
    "  call get_command_argument(1, word)\n  print '(a, i2)', trim(word), nint(x)\n  a = x\n"
    "  do while (sum(a) > 0)\n    a = sqrt(a)\n  end do\nend\n";

/* The launcher and the ranks all have the folder as their present one. */
static int count_processes(void)
{
    g_autofree char *folder = g_get_current_dir();
    g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
    int count = 0;
    for (const char *name = g_dir_read_name(processes); name != NULL;
         name = g_dir_read_name(processes)) {
        g_autofree char *link = g_strdup_printf("/proc/%s/cwd", name);
        g_autofree char *target = g_ascii_isdigit(name[0]) ? g_file_read_link(link, NULL) : NULL;
        count += g_strcmp0(target, folder) == 0;
    }
    return count - 1;
}

static void start_endless_run(void)
{
    press("F5");
    AWAIT(strstr(shown_text(shown_panel()), "<b> $x 7") != NULL);
    AWAIT(label_with("Running on 2 ranks") != NULL);
    ck_assert_int_ge(count_processes(), 4);
}

START_TEST(stopping_and_closing_end_every_rank)
{
    write_file("p.f90", endless_program);
    write_file("in put", "7\n");
    open_program("p.f90,-n,2");
    press("ctrl+4");
    AWAIT(GTK_IS_EDITABLE(gtk_root_get_focus(GTK_ROOT(window))));
    type("'<b> $x'");
    click("File for Standard Input");
    type("in put");
    start_endless_run();
    click("Stop");
    AWAIT(label_with("Stopped") != NULL);
    AWAIT(count_processes() == 0);
    start_endless_run();
    press("ctrl+q");
    AWAIT(window == NULL);
    AWAIT(count_processes() == 0);
}
END_TEST

START_TEST(draws_the_graph_of_equations)
{
    click("alignment.luc");
    await_analysis();
    GtkSourceLanguage *language = gtk_source_buffer_get_language(GTK_SOURCE_BUFFER(document()));
    ck_assert_str_eq(gtk_source_language_get_id(language), "equations");
    click("Plan");
    ck_assert_ptr_nonnull(label_with("a wavefront in i and j"));
    click_part("as a pipeline");
    ck_assert_int_eq(window->model->cursor.line, line_with("cost = if"));

    put_cursor("prev.j cost + 1");
    type("cost @.j (#.j * #.i % 9) + ");
    await_analysis();
    AWAIT(label_with("which only the run tells") != NULL);
    ck_assert_ptr_null(label_with("as a pipeline"));
}
END_TEST

void add_task_tests(TCase *tests)
{
    tcase_add_test(tests, removes_an_obstacle);
    tcase_add_test(tests, asks_what_only_the_user_knows);
    tcase_add_test(tests, restructures_a_loop);
    tcase_add_test(tests, inspects_a_plan);
    tcase_add_test(tests, shows_where_other_directives_would_win);
    tcase_add_test(tests, pictures_layouts_and_messages);
    tcase_add_test(tests, tells_what_is_shared);
    tcase_add_test(tests, draws_the_graph_of_equations);
    tcase_add_test(tests, measures);
    tcase_add_test(tests, stopping_and_closing_end_every_rank);
}
