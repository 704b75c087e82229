/* The class reader, on what javac writes and on damaged copies of it. */
#include "classfile/code.h"
#include "files.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

typedef struct {
    Failure failure;
    Arena arena;
    FileBytes input;
    const ClassFile *file;
} Reading;

static void read_all_of_it(void *data)
{
    Reading *reading = data;
    reading->file = class_read(&reading->arena, reading->input.bytes, reading->input.size);
    for (uint32_t i = 0; i < reading->file->method_count; i++)
        if (reading->file->methods[i].code)
            code_read(&reading->arena, &reading->file->methods[i]);
}

static bool reads(Reading *reading)
{
    arena_release(&reading->arena);
    return failure_guard(&reading->failure, read_all_of_it, reading);
}

static void load(Reading *reading, const char *path)
{
    free(reading->input.bytes);
    reading->input = file_read(path);
    assert_true(reads(reading));
}

static int set_up(void **state)
{
    Reading *reading = calloc(1, sizeof *reading);
    reading->arena.failure = &reading->failure;
    *state = reading;
    load(reading, FIXTURES_DIR "/classfile/Specimen.class");
    return 0;
}

static int tear_down(void **state)
{
    Reading *reading = *state;
    arena_release(&reading->arena);
    free(reading->input.bytes);
    free(reading);
    return 0;
}

static void assert_fails(Reading *reading, FailureKind kind, const char *reason)
{
    assert_false(reads(reading));
    assert_int_equal(reading->failure.kind, kind);
    assert_non_null(strstr(reading->failure.reason, reason));
}

static void reads_the_outline(void **state)
{
    const ClassFile *file = ((Reading *)*state)->file;
    assert_true(file->access & ACCESS_ABSTRACT);
    assert_string_equal(file->name, "classfile/Specimen");
    assert_string_equal(file->super_name, "java/lang/Number");
    assert_int_equal(file->interface_count, 2);
    assert_string_equal(file->interfaces[1], "java/lang/Runnable");
    assert_string_equal(file->source_file, "Specimen.java");
    assert_ptr_equal(class_find_field(file, "grid", "[[F")->owner, file);
    assert_null(class_find_field(file, "grid", "[F"));
    assert_null(class_find_method(file, "run", "()V"));
}

static void reads_constant_values(void **state)
{
    const ClassFile *file = ((Reading *)*state)->file;
    assert_int_equal(class_find_field(file, "INT", "I")->constant_value->bits, -5);
    assert_int_equal(class_find_field(file, "LONG", "J")->constant_value->bits, 0x123456789abcdef0);
    assert_int_equal(class_find_field(file, "FLOAT", "F")->constant_value->bits, 0xbfc00000);
    assert_int_equal(class_find_field(file, "DOUBLE", "D")->constant_value->bits, 0x3fe0000000000000);
    assert_string_equal(class_find_field(file, "TEXT", "Ljava/lang/String;")->constant_value->text,
                        "a\xc0\x80\xe2\x82\xac");
}

static void reads_visible_and_invisible_annotations(void **state)
{
    const ClassFile *file = ((Reading *)*state)->file;
    const char *hidden = "Lclassfile/Specimen$Hidden;";
    assert_int_equal(file->annotations.count, 2);
    assert_int_equal(annotations_find(file->annotations, "Lclassfile/Specimen$Visible;")->value->bits, 7);
    assert_string_equal(annotations_find(file->annotations, hidden)->value->text, "outer");
    Annotations of_field = class_find_field(file, "grid", "[[F")->annotations;
    assert_string_equal(annotations_find(of_field, hidden)->value->text, "field");
    assert_null(annotations_find(of_field, "Ljcl/Local;"));
}

static void links_a_call_site_to_its_bootstrap(void **state)
{
    Reading *reading = *state;
    const Member *method = class_find_method(reading->file, "lambda", "(I)Ljava/util/function/IntSupplier;");
    const Constant *site = code_read(&reading->arena, method)->instructions[1].constant;
    assert_int_equal(site->tag, CONSTANT_INVOKE_DYNAMIC);
    assert_string_equal(site->name, "getAsInt");
    assert_string_equal(site->bootstrap->handle->owner, "java/lang/invoke/LambdaMetafactory");
    assert_int_equal(site->bootstrap->argument_count, 3);
    assert_string_equal(site->bootstrap->arguments[0]->descriptor, "()I");
    assert_int_equal(site->bootstrap->arguments[1]->handle_kind, HANDLE_INVOKE_STATIC);
    assert_string_equal(site->bootstrap->arguments[1]->name, "lambda$lambda$0");
}

static void reads_handlers_lines_and_local_names(void **state)
{
    Reading *reading = *state;
    const Code *code = code_read(&reading->arena, class_find_method(reading->file, "divide", "(II)I"));
    assert_int_equal(code->handler_count, 1);
    assert_string_equal(code->handlers[0].class_name, "java/lang/ArithmeticException");
    assert_int_equal(code->handlers[0].end, 5);
    assert_int_equal(code->instructions[code->handlers[0].target].opcode, OP_ASTORE_2);
    assert_int_equal(code->instructions[2].opcode, OP_IDIV);
    assert_int_equal(code->instructions[2].line, 43);
    assert_int_equal(code->instructions[4].line, 44);
    assert_string_equal(code->local_names[0].name, "quotient");
    assert_int_equal(code->local_names[0].slot, 2);
    assert_int_equal(code->local_names[0].start, 4);
}

static void splits_a_method_descriptor(void **state)
{
    MethodType type = method_type_read(&((Reading *)*state)->arena, "(J[[Ljava/lang/String;Z)[D");
    assert_int_equal(type.parameter_count, 3);
    assert_string_equal(type.parameters[0], "J");
    assert_string_equal(type.parameters[1], "[[Ljava/lang/String;");
    assert_string_equal(type.parameters[2], "Z");
    assert_string_equal(type.result, "[D");
}

static void rejects_every_truncation(void **state)
{
    Reading *reading = *state;
    while (--reading->input.size > 0)
        assert_fails(reading, FAILURE_BAD_INPUT, "truncated");
    assert_fails(reading, FAILURE_BAD_INPUT, "empty");
}

static void rejects_foreign_and_trailing_bytes(void **state)
{
    Reading *reading = *state;
    reading->input.size++;
    assert_fails(reading, FAILURE_BAD_INPUT, "bytes follow its end");
    reading->input.bytes[0] = 'P';
    assert_fails(reading, FAILURE_BAD_INPUT, "not a class file");
}

static void refuses_a_class_past_the_size_limit(void **state)
{
    Reading *reading = *state;
    uint8_t *padded = memcpy(calloc(CLASS_MAX_BYTES + 1, 1), reading->input.bytes, reading->input.size);
    free(reading->input.bytes);
    reading->input = (FileBytes){padded, CLASS_MAX_BYTES + 1};
    assert_fails(reading, FAILURE_REFUSED, "larger than 16 MiB");
}

static void reads_or_rejects_every_changed_byte(void **state)
{
    Reading *reading = *state;
    const uint8_t changes[] = {0x01, 0x10, 0x80, 0xff};
    for (size_t i = 0; i < reading->input.size; i++) {
        for (size_t k = 0; k < COUNT_OF(changes); k++) {
            reading->input.bytes[i] ^= changes[k];
            assert_true(reads(reading) || reading->failure.kind == FAILURE_BAD_INPUT);
            reading->input.bytes[i] ^= changes[k];
        }
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(reads_the_outline),
        TEST(reads_constant_values),
        TEST(reads_visible_and_invisible_annotations),
        TEST(links_a_call_site_to_its_bootstrap),
        TEST(reads_handlers_lines_and_local_names),
        TEST(splits_a_method_descriptor),
        TEST(rejects_every_truncation),
        TEST(rejects_foreign_and_trailing_bytes),
        TEST(refuses_a_class_past_the_size_limit),
        TEST(reads_or_rejects_every_changed_byte),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
