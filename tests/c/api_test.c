/* The public C API, as libjcl exports it. */
#include "files.h"
#include "jcl/jcl.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define NAME(nested) "cli/Kernels$" nested
#define PATH(nested) FIXTURES_DIR "/" NAME(nested) ".class"
#define assert_contains(text, part) assert_non_null(strstr(text, part))

typedef struct {
    JclClasses *classes;
    JclOptions *options;
    JclTranslation *translation;
    JclError *error;
    FileBytes loaded;
} Session;

static int set_up(void **state)
{
    Session *session = calloc(1, sizeof *session);
    session->classes = jcl_classes_new(NULL, NULL);
    session->options = jcl_options_new();
    *state = session;
    return 0;
}

static int tear_down(void **state)
{
    Session *session = *state;
    jcl_translation_free(session->translation);
    jcl_error_free(session->error);
    jcl_options_free(session->options);
    jcl_classes_free(session->classes);
    free(session->loaded.bytes);
    free(session);
    return 0;
}

static const char *add(Session *session, const char *path)
{
    FileBytes file = file_read(path);
    const char *name = jcl_classes_add(session->classes, file.bytes, file.size, NULL);
    free(file.bytes);
    assert_non_null(name);
    return name;
}

static void attempt(Session *session, const char *name)
{
    jcl_translation_free(session->translation);
    jcl_error_free(session->error);
    session->error = NULL;
    session->translation = jcl_translate(session->classes, name, session->options, &session->error);
}

static const char *source_of(Session *session, const char *name)
{
    attempt(session, name);
    if (!session->translation)
        fail_msg("%s", jcl_error_message(session->error));
    assert_null(session->error);
    return jcl_translation_source(session->translation);
}

static const char *message_of(Session *session, const char *name, JclErrorKind kind)
{
    attempt(session, name);
    assert_null(session->translation);
    assert_int_equal(jcl_error_kind(session->error), kind);
    return jcl_error_message(session->error);
}

static void a_translation_outlives_its_classes(void **state)
{
    Session *session = *state;
    assert_string_equal(add(session, PATH("Squares")), NAME("Squares"));
    const char *source = source_of(session, NAME("Squares"));
    jcl_classes_free(session->classes);
    session->classes = NULL;
    assert_contains(source, jcl_translation_kernel_name(session->translation));
    assert_contains(source, "numbers");
    assert_null(strstr(source, "restrict numbers")); /* it may be the same array as the result */
}

static void the_source_guards_against_the_faults_of_every_driver(void **state)
{
    Session *session = *state;
    const char *source = source_of(session, add(session, PATH("Delicate")));
    assert_contains(source, "fma((float)i, 1.7f, ");
    assert_contains(source, "a != a ? a : floor(");
}

static void a_refusal_gives_the_place_and_the_calls(void **state)
{
    Session *session = *state;
    message_of(session, add(session, PATH("Printing")), JCL_ERROR_UNSUPPORTED);
    assert_string_equal(jcl_error_file(session->error), "cli/Kernels.java");
    assert_int_equal(jcl_error_line(session->error), 30);
    assert_contains(jcl_error_calls(session->error), "Printing.run(Kernels.java:26)");
    assert_string_not_equal(jcl_error_advice(session->error), "");
}

static void the_base_class_decides_whether_a_kernel_may_write_its_fields(void **state)
{
    Session *session = *state;
    assert_contains(message_of(session, add(session, PATH("Racing")), JCL_ERROR_UNSUPPORTED), "total");
    assert_contains(source_of(session, add(session, PATH("Scratch"))), "sqrt");
}

static void bad_input_is_named(void **state)
{
    Session *session = *state;
    assert_null(jcl_classes_add(session->classes, (const uint8_t *)"PK", 2, &session->error));
    assert_int_equal(jcl_error_kind(session->error), JCL_ERROR_BAD_INPUT);
    assert_contains(message_of(session, "no/Such", JCL_ERROR_BAD_INPUT), "cannot find the class no.Such");
    assert_contains(message_of(session, add(session, PATH("Square")), JCL_ERROR_BAD_INPUT),
                    "is not a kernel");
    assert_null(jcl_translate(session->classes, "no/Such", NULL, NULL));
}

/* The two texts have one length. */
static void overwrite(FileBytes file, const char *text, const char *replacement)
{
    size_t length = strlen(text);
    for (size_t at = 0; at + length <= file.size; at++)
        if (memcmp(file.bytes + at, text, length) == 0)
            memcpy(file.bytes + at, replacement, length);
}

static void add_as_if_of_the_jdk(Session *session, const char *path, const char *method)
{
    FileBytes file = file_read(path);
    overwrite(file, NAME("PreconditionsDouble"), "jdk/internal/util/Preconditions");
    overwrite(file, "checkIndex", method);
    assert_non_null(jcl_classes_add(session->classes, file.bytes, file.size, NULL));
    free(file.bytes);
}

static void a_jdk_class_that_lacks_a_known_method_is_refused(void **state)
{
    Session *session = *state;
    add_as_if_of_the_jdk(session, PATH("Checking"), "checkIndex");
    add_as_if_of_the_jdk(session, PATH("PreconditionsDouble"), "checkIndex");
    assert_contains(source_of(session, NAME("Checking")), " + 7");
    add_as_if_of_the_jdk(session, PATH("PreconditionsDouble"), "checkOther");
    assert_contains(message_of(session, NAME("Checking"), JCL_ERROR_UNSUPPORTED),
                    "Preconditions.checkIndex cannot run on the device");
}

static void a_field_takes_the_one_class_that_it_can_have(void **state)
{
    Session *session = *state;
    const char *kernel = add(session, PATH("OneShape"));
    assert_contains(message_of(session, kernel, JCL_ERROR_MISSING_CLASS), "Shape");
    add(session, PATH("Shape"));
    assert_contains(message_of(session, kernel, JCL_ERROR_UNKNOWN_TYPE), "no known class implements it");
    add(session, PATH("Square"));
    assert_contains(source_of(session, kernel), "side");
    add(session, PATH("Circle"));
    assert_contains(message_of(session, kernel, JCL_ERROR_UNKNOWN_TYPE), "Circle or a cli.Kernels$Square");
    assert_true(jcl_options_assume(session->options, NAME("Shape"), NAME("Circle"), NULL));
    assert_contains(source_of(session, kernel), "radius");
    assert_true(jcl_options_assume(session->options, NAME("Shape"), kernel, NULL));
    assert_contains(message_of(session, kernel, JCL_ERROR_BAD_INPUT), "not a known, concrete kind of");
}

static bool load_fixture(void *data, const char *name, const uint8_t **bytes, size_t *size)
{
    Session *session = data;
    if (strncmp(name, "cli/", strlen("cli/")) != 0)
        return false;
    char path[1024];
    (void)snprintf(path, sizeof path, FIXTURES_DIR "/%s.class", name);
    free(session->loaded.bytes);
    session->loaded = file_read(path);
    *bytes = session->loaded.bytes;
    *size = session->loaded.size;
    return true;
}

static void an_array_holds_any_listed_class(void **state)
{
    Session *session = *state;
    jcl_classes_free(session->classes);
    session->classes = jcl_classes_new(load_fixture, session);
    assert_true(jcl_classes_list(session->classes, NAME("Square"), NULL));
    assert_null(strstr(source_of(session, NAME("ManyShapes")), "radius"));
    assert_true(jcl_classes_list(session->classes, NAME("Circle"), NULL));
    const char *source = source_of(session, NAME("ManyShapes"));
    assert_contains(source, "radius");
    assert_contains(source, "side");
}

static void count_pass(void *data, const char *pass, const char *ir)
{
    *(int *)data += *pass && *ir;
}

static void the_tracer_sees_the_passes(void **state)
{
    Session *session = *state;
    int passes = 0;
    jcl_options_trace(session->options, count_pass, &passes);
    source_of(session, add(session, PATH("Squares")));
    assert_true(passes > 1);
}

static void *translate_squares(void *classes)
{
    return jcl_translate(classes, NAME("Squares"), NULL, NULL);
}

static void threads_share_a_source_and_get_the_same_text(void **state)
{
    Session *session = *state;
    const char *expected = source_of(session, add(session, PATH("Squares")));
    enum { THREADS = 4 };
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, translate_squares, session->classes), 0);
    for (int i = 0; i < THREADS; i++) {
        void *translation = NULL;
        pthread_join(threads[i], &translation);
        assert_string_equal(jcl_translation_source(translation), expected);
        jcl_translation_free(translation);
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_translation_outlives_its_classes),
        TEST(the_source_guards_against_the_faults_of_every_driver),
        TEST(a_refusal_gives_the_place_and_the_calls),
        TEST(the_base_class_decides_whether_a_kernel_may_write_its_fields),
        TEST(bad_input_is_named),
        TEST(a_jdk_class_that_lacks_a_known_method_is_refused),
        TEST(a_field_takes_the_one_class_that_it_can_have),
        TEST(an_array_holds_any_listed_class),
        TEST(the_tracer_sees_the_passes),
        TEST(threads_share_a_source_and_get_the_same_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
