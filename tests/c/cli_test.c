/* jcl-translate, run as a user runs it, in a folder of its own. */
#define CL_TARGET_OPENCL_VERSION 120
#include "files.h"

#include <CL/cl.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zip.h>

#include <cmocka.h>

#define CLI "'" BUILD_DIR "/jcl-translate' "
#define ON_FIXTURES CLI "-cp '" FIXTURES_DIR "' "
#define ENTRY(nested) "cli/Kernels$" nested ".class"
#define CLASS_FILE(nested) FIXTURES_DIR "/" ENTRY(nested)
#define SQUARES "'" CLASS_FILE("Squares") "'"

static char folder[] = "/tmp/jcl-cli-test-XXXXXX";
/* What the latest command printed. */
static char *out, *err;

static int run(const char *command)
{
    char line[4096];
    (void)snprintf(line, sizeof line, "(%s) >out 2>err", command);
    int status = system(line);
    free(out);
    free(err);
    out = (char *)file_read("out").bytes;
    err = (char *)file_read("err").bytes;
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static void expect(const char *command, int status, const char *text)
{
    int actual = run(command);
    if (actual != status || !strstr(status == 0 ? out : err, text))
        fail_msg("%s: wanted status %d and \"%s\", got %d and:\n%s%s", command, status, text, actual, out,
                 err);
    if (status != 0)
        assert_string_equal(out, "");
    if (status == 2)
        assert_string_equal(strchr(err, '\n'), "\n");
}

static void prints_the_same_for_a_file_and_for_a_name(void **state)
{
    (void)state;
    expect(CLI SQUARES " | tee expected.cl", 0, "kernel void");
    assert_int_equal(run(ON_FIXTURES "cli.Kernels.Squares | cmp - expected.cl"), 0);
    assert_int_equal(run(ON_FIXTURES "'cli.Kernels$Squares' --output=named.cl && cmp named.cl expected.cl"),
                     0);
    assert_string_equal(out, "");
    assert_int_equal(run(CLI "-o - " SQUARES " | cmp - expected.cl && test ! -e ./-"), 0);
    assert_int_equal(run(CLI "--output=- " SQUARES " | cmp - expected.cl && test ! -e ./-"), 0);
}

static void builds_on_the_device(const char *source)
{
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    assert_int_equal(clGetPlatformIDs(1, &platform, NULL), CL_SUCCESS);
    assert_int_equal(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), CL_SUCCESS);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    assert_int_equal(clBuildProgram(program, 1, &device, "", NULL, NULL), CL_SUCCESS);
    clReleaseProgram(program);
    clReleaseContext(context);
}

static void its_output_builds(void **state)
{
    (void)state;
    expect(CLI SQUARES, 0, "numbers");
    builds_on_the_device(out);
    expect(CLI "'" CLASS_FILE("ManyShapes") "'", 0, "radius");
    builds_on_the_device(out);
}

static void a_refusal_quotes_the_line_and_keeps_the_old_output(void **state)
{
    (void)state;
    file_write("kept.cl", "old", 3);
    expect(ON_FIXTURES "--source-path '" SOURCE_DIR "/tests/c/fixtures' -o kept.cl cli.Kernels.Printing", 1,
           "cli/Kernels.java:30: error: ");
    assert_non_null(strstr(err, "   30 |             System.out.println(item);\n"));
    assert_non_null(strstr(err, "    at cli.Kernels$Printing.run(Kernels.java:26)\n"));
    assert_non_null(strstr(err, "advice: "));
    expect("cat kept.cl", 0, "old");
}

static void names_the_option_that_supplies_what_it_lacks(void **state)
{
    (void)state;
    expect(ON_FIXTURES "cli.Kernels.OneShape", 1, "--assume TYPE=CLASS");
    expect(ON_FIXTURES "--assume cli.Kernels.Shape=cli.Kernels.Circle cli.Kernels.OneShape", 0, "radius");
    expect(ON_FIXTURES "cli.Kernels.UsesTheJdk", 1, "java.time.Duration");
    assert_non_null(strstr(err, "-cp"));
    expect("home=$(dirname \"$(readlink -f \"$(command -v javac)\")\")/.. && " ON_FIXTURES
           "-cp \"$home/jmods/java.base.jmod\" cli.Kernels.UsesTheJdk",
           0, "nanos");
}

static void dumps_the_ir(void **state)
{
    (void)state;
    expect(CLI "--dump-ir all " SQUARES, 0, "; after ");
    assert_null(strstr(out, "kernel void"));
    expect(CLI "--dump-ir structure " SQUARES, 0, "return after fault site0");
    expect(CLI "--dump-ir declare " SQUARES, 0, " := (add argument(");
    expect(CLI "--dump-ir nonsense " SQUARES, 2, ", prune, ");
    expect(CLI "--dump-ir $(printf %0200d 0) " SQUARES, 2, ", declare\n");
    expect(CLI "--dump-ir nonsense " SQUARES, 2, "no pass is called nonsense; try all, ");
    expect(CLI "--dump-ir \"$(" CLI "--dump-ir all " SQUARES " | sed -n '1s/; after //p')\" " SQUARES, 0,
           "; after ");
}

static void bad_usage_gets_one_line(void **state)
{
    (void)state;
    expect(CLI "--help", 0, "usage: jcl-translate");
    expect(CLI "--version", 0, "jcl-translate " JCL_VERSION);
    expect(CLI, 2, "name a class file");
    expect(CLI "--fast", 2, "unknown option --fast");
    expect(CLI "-cp", 2, "-cp needs a value");
    expect(CLI "A.class B.class", 2, "name one kernel");
    expect(CLI "app.jar", 2, "-cp app.jar CLASS");
    expect(CLI "Squares.java", 2, "compile it");
    expect(CLI "app.war", 2, "-cp app.war CLASS");
    expect(CLI "-o B.class A.class", 2, "will not write");
    expect(CLI "-o app.war A.class", 2, "will not write");
    expect("echo jar >service && " CLI "-cp service -o ./service A", 2, "will not write");
    expect(CLI "--assume Shape " SQUARES, 2, "TYPE=CLASS");
    expect(CLI "-o no/folder.cl " SQUARES, 2, "cannot write no/folder.cl");
    expect(CLI SQUARES " >/dev/full", 2, "cannot write the output");
}

static void bad_files_get_one_line(void **state)
{
    (void)state;
    expect(CLI "Absent.class", 2, "cannot read Absent.class");
    expect(CLI "no.such.Class", 2, "cannot find the class no.such.Class: give its name with its package");
    expect(CLI "./", 2, "Is a directory");
    expect(": >Empty.class && " CLI "Empty.class", 2, "Empty.class: not a class file: it is empty");
    expect("echo text >Text.class && " CLI "Text.class", 2, "not a class file");
    expect("head -c 200 " SQUARES " >Short.class && " CLI "Short.class", 2, "truncated");
    expect("truncate -s 17M Huge.class && " CLI "Huge.class", 2, "larger than 16 MiB");
    expect(CLI "'" CLASS_FILE("Circle") "'", 2, "is not a kernel");
    expect(CLI "'" CLASS_FILE("Unfinished") "'", 2, "is abstract");
    expect(CLI "-cp absent.jar A", 2, "cannot read absent.jar");
    expect(CLI "-cp Empty.class A", 2, "is not a jar");
    expect(CLI "-cp Text.class A", 2, "is not a jar");
}

/* Takes pairs of an entry's name and the file to fill it from. Entries are stored, so that they can be
 * patched. */
static void make_jar(const char *const *pairs)
{
    zip_t *zip = zip_open("app.jar", ZIP_CREATE | ZIP_TRUNCATE, NULL);
    for (; *pairs; pairs += 2) {
        zip_int64_t index = zip_file_add(zip, pairs[0], zip_source_file(zip, pairs[1], 0, 0), 0);
        assert_int_equal(zip_set_file_compression(zip, (zip_uint64_t)index, ZIP_CM_STORE, 0), 0);
    }
    assert_int_equal(zip_close(zip), 0);
}

#define MAKE_JAR(...) make_jar((const char *[]){__VA_ARGS__, NULL})
#define FROM_JAR CLI "-cp app.jar cli.Kernels.Squares"

static void reads_a_jar_as_the_jvm_does(void **state)
{
    (void)state;
    MAKE_JAR(ENTRY("Squares"), CLASS_FILE("Squares"));
    expect(FROM_JAR, 0, "kernel void");
    expect(CLI "-cp './*' cli.Kernels.Squares", 0, "kernel void");
    expect("echo '#!/bin/sh' | cat - app.jar >app && " CLI "-cp app cli.Kernels.Squares", 0, "kernel void");

    file_write("junk", "junk", 4);
    MAKE_JAR(ENTRY("SquareZ"), "junk", ENTRY("Squares"), CLASS_FILE("Squares"));
    expect("LC_ALL=C sed -i s/SquareZ/Squares/g app.jar && " FROM_JAR, 0, "kernel void");

    MAKE_JAR(ENTRY("Squares"), CLASS_FILE("Squares"), "META-INF/versions/11/" ENTRY("Squares"), "junk");
    expect(FROM_JAR, 0, "kernel void");
    assert_int_equal(run("echo 'Multi-Release: true' >manifest"), 0);
    MAKE_JAR("META-INF/MANIFEST.MF", "manifest", "META-INF/versions/17/" ENTRY("Squares"),
             CLASS_FILE("Squares"), "META-INF/versions/11/" ENTRY("Squares"), "junk",
             "META-INF/versions/99/" ENTRY("Squares"), "junk", ENTRY("Squares"), "junk");
    expect(FROM_JAR, 0, "kernel void");
    MAKE_JAR("META-INF/MANIFEST.MF", "manifest", "META-INF/versions/26/" ENTRY("Squares"),
             CLASS_FILE("Squares"), "META-INF/versions/25/" ENTRY("Squares"), "junk");
    expect(FROM_JAR, 0, "kernel void");
}

#define SHAPES_FROM(path) CLI "-cp " path " cli.Kernels.OneShape"

/* The kernel needs an interface, and the one class that implements it, from a library. */
static void reads_spring_boot_jars_and_wars(void **state)
{
    (void)state;
    file_write("junk", "junk", 4);
    MAKE_JAR(ENTRY("Shape"), CLASS_FILE("Shape"), ENTRY("Circle"), CLASS_FILE("Circle"), ENTRY("OneShape"),
             "junk");
    assert_int_equal(run("mv app.jar shapes.jar && jar cf jcl.jar -C '" BUILD_DIR "/classes/jcl' jcl"), 0);

    MAKE_JAR("BOOT-INF/lib/shapes.jar", "shapes.jar", "BOOT-INF/classes/" ENTRY("OneShape"),
             CLASS_FILE("OneShape"), "BOOT-INF/lib/jcl.jar", "jcl.jar");
    expect(SHAPES_FROM("app.jar"), 0, "radius");
    expect("echo '#!/bin/sh' | cat - app.jar >app && " SHAPES_FROM("app"), 0, "radius");
    expect("mkdir boot && (cd boot && jar xf ../app.jar) && " SHAPES_FROM("boot"), 0, "radius");

    MAKE_JAR("WEB-INF/lib/shapes.jar", "shapes.jar", "WEB-INF/classes/" ENTRY("OneShape"),
             CLASS_FILE("OneShape"));
    expect("mkdir web && (cd web && jar xf ../app.jar) && " SHAPES_FROM("web"), 0, "radius");
    expect("jar cf app.war -C web . && " SHAPES_FROM("app.war"), 0, "radius");

    MAKE_JAR("BOOT-INF/lib/broken.jar", "junk");
    expect(FROM_JAR, 2, "app.jar!/BOOT-INF/lib/broken.jar is not a jar");
}

/* Changes the size that the jar's directory declares for its one entry. */
static void declare_size(uint32_t size)
{
    enum { SIZE_OFFSET = 24 };
    FileBytes jar = file_read("app.jar");
    uint8_t *header = memmem(jar.bytes, jar.size, "PK\1\2", 4);
    for (int i = 0; i < 4; i++)
        header[SIZE_OFFSET + i] = (uint8_t)(size >> 8 * i);
    file_write("app.jar", jar.bytes, jar.size);
    free(jar.bytes);
}

static void distrusts_a_jar(void **state)
{
    (void)state;
    MAKE_JAR(ENTRY("Squares"), CLASS_FILE("Squares"));
    expect("head -c 300 app.jar >short && " CLI "-cp short cli.Kernels.Squares", 2, "is not a jar");
    expect("LC_ALL=C sed s/numbers/lumbers/ app.jar >changed && " CLI "-cp changed cli.Kernels.Squares", 2,
           "is damaged");
    declare_size(10);
    expect(FROM_JAR, 2, "is damaged");
    declare_size(1 << 20);
    expect(FROM_JAR, 2, "is damaged");
    declare_size(1 << 30);
    expect(FROM_JAR, 2, "larger than 16 MiB");
}

static void lists_devices_or_says_what_to_install(void **state)
{
    (void)state;
    expect(CLI "--devices", 0, "compute units");
    expect("mkdir vendors && OCL_ICD_VENDORS=vendors " CLI "--devices", 1, "pocl");
}

static int enter_folder(void **state)
{
    (void)state;
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_folder(void **state)
{
    (void)state;
    char command[sizeof folder + 16];
    (void)snprintf(command, sizeof command, "rm -r %s", folder);
    free(out);
    free(err);
    return system(command);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(prints_the_same_for_a_file_and_for_a_name),
        cmocka_unit_test(its_output_builds),
        cmocka_unit_test(a_refusal_quotes_the_line_and_keeps_the_old_output),
        cmocka_unit_test(names_the_option_that_supplies_what_it_lacks),
        cmocka_unit_test(dumps_the_ir),
        cmocka_unit_test(bad_usage_gets_one_line),
        cmocka_unit_test(bad_files_get_one_line),
        cmocka_unit_test(reads_a_jar_as_the_jvm_does),
        cmocka_unit_test(reads_spring_boot_jars_and_wars),
        cmocka_unit_test(distrusts_a_jar),
        cmocka_unit_test(lists_devices_or_says_what_to_install),
    };
    return cmocka_run_group_tests(tests, enter_folder, remove_folder);
}
