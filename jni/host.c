/* Runs the translator with a jcl.internal.binding.Recorder as its host. Once Java has thrown, no question is
 * answered any more, and the exception comes out of Translator.translate. */
#include "host_message.h"
#include "translate/translation.h"

#include <string.h>

#define STRING "Ljava/lang/String;"
#define SINGLE_FACTS "Ljcl/internal/binding/Recorder$SingleFacts;"
#define OBJECT_TABLE_FACTS "Ljcl/internal/binding/Recorder$ObjectTableFacts;"

enum { MAX_ARGUMENTS = 4, LOCAL_REFERENCES = 16 };

typedef struct {
    JNIEnv *env;
    jobject recorder;
    Arena arena; /* holds every answer */
} JavaHost;

/* A call of one of the recorder's methods: with the single if `descriptor` starts with an int, then the
 * strings. `read` copies the result to `answer`; it may fail through the arena, so it pins nothing. */
typedef struct Question {
    const char *method, *descriptor;
    int32_t single;
    const char *strings[3];
    void (*read)(JavaHost *host, jobject result, void *answer);
    void *answer;
    JavaHost *host;
    jvalue result;
} Question;

static const char *copy_string(JavaHost *host, jstring string)
{
    if (!string)
        return NULL;
    JNIEnv *env = host->env;
    char *copy = arena_alloc(&host->arena, (size_t)(*env)->GetStringUTFLength(env, string) + 1, 1);
    (*env)->GetStringUTFRegion(env, string, 0, (*env)->GetStringLength(env, string), copy);
    return copy;
}

static jfieldID field_of(JNIEnv *env, jobject object, const char *name, const char *descriptor)
{
    return (*env)->GetFieldID(env, (*env)->GetObjectClass(env, object), name, descriptor);
}

static void read_single_facts(JavaHost *host, jobject facts, void *answer)
{
    JNIEnv *env = host->env;
    jstring class_name = (*env)->GetObjectField(env, facts, field_of(env, facts, "className", STRING));
    *(SingleFacts *)answer = (SingleFacts){
        .id = (*env)->GetIntField(env, facts, field_of(env, facts, "id", "I")),
        .class_name = copy_string(host, class_name),
        .is_row = (*env)->GetBooleanField(env, facts, field_of(env, facts, "isRow", "Z")),
    };
}

static void read_object_table_facts(JavaHost *host, jobject facts, void *answer)
{
    JNIEnv *env = host->env;
    jobjectArray array = (*env)->GetObjectField(env, facts, field_of(env, facts, "classNames", "[" STRING));
    jsize count = (*env)->GetArrayLength(env, array);
    const char **names = ARENA_ARRAY(&host->arena, const char *, count);
    for (jsize i = 0; i < count; i++) {
        jstring name = (*env)->GetObjectArrayElement(env, array, i);
        names[i] = copy_string(host, name);
        (*env)->DeleteLocalRef(env, name);
    }
    *(ObjectTableFacts *)answer = (ObjectTableFacts){
        names, (uint32_t)count, (*env)->GetBooleanField(env, facts, field_of(env, facts, "mayBeNull", "Z")),
        (*env)->GetBooleanField(env, facts, field_of(env, facts, "isConsecutive", "Z"))};
}

typedef struct {
    uint8_t *bytes;
    jsize size;
} ClassBytes;

static void read_class_bytes(JavaHost *host, jobject array, void *answer)
{
    JNIEnv *env = host->env;
    ClassBytes *file = answer;
    file->size = (*env)->GetArrayLength(env, array);
    file->bytes = ARENA_ARRAY(&host->arena, uint8_t, file->size);
    (*env)->GetByteArrayRegion(env, array, 0, file->size, (jbyte *)file->bytes);
}

static void call_recorder(Question *question, const jvalue *arguments)
{
    JNIEnv *env = question->host->env;
    jobject recorder = question->host->recorder;
    jmethodID method = (*env)->GetMethodID(env, (*env)->GetObjectClass(env, recorder), question->method,
                                           question->descriptor);
    if (!method)
        return;
    switch (strchr(question->descriptor, ')')[1]) {
    case 'V': (*env)->CallVoidMethodA(env, recorder, method, arguments); break;
    case 'Z': question->result.z = (*env)->CallBooleanMethodA(env, recorder, method, arguments); break;
    case 'J': question->result.j = (*env)->CallLongMethodA(env, recorder, method, arguments); break;
    default: question->result.l = (*env)->CallObjectMethodA(env, recorder, method, arguments); break;
    }
}

static void put_question(void *data)
{
    Question *question = data;
    JNIEnv *env = question->host->env;
    jvalue arguments[MAX_ARGUMENTS] = {{.i = question->single}};
    jvalue *strings = question->descriptor[1] == 'I' ? &arguments[1] : &arguments[0];
    for (size_t i = 0; i < COUNT_OF(question->strings); i++) {
        strings[i].l = question->strings[i] ? (*env)->NewStringUTF(env, question->strings[i]) : NULL;
        if ((*env)->ExceptionCheck(env))
            return;
    }
    call_recorder(question, arguments);
    if (!(*env)->ExceptionCheck(env) && question->read && question->result.l)
        question->read(question->host, question->result.l, question->answer);
}

static bool ask(JavaHost *host, Question *question)
{
    JNIEnv *env = host->env;
    if ((*env)->ExceptionCheck(env) || (*env)->PushLocalFrame(env, LOCAL_REFERENCES) != JNI_OK)
        return false;
    question->host = host;
    bool has_room = failure_guard(host->arena.failure, put_question, question);
    (*env)->PopLocalFrame(env, NULL);
    return has_room && !(*env)->ExceptionCheck(env);
}

static bool class_bytes(void *data, const char *name, const uint8_t **bytes, size_t *size)
{
    ClassBytes file = {0};
    Question question = {"classBytes", "(" STRING ")[B", .strings = {name}, read_class_bytes, &file};
    bool is_found = ask(data, &question) && question.result.l;
    *bytes = file.bytes;
    *size = (size_t)file.size;
    return is_found;
}

static bool initialize(void *data, const char *class_name)
{
    Question question = {"initialize", "(" STRING ")Z", .strings = {class_name}};
    return ask(data, &question) && question.result.z;
}

static bool constant(void *data, const FieldName *field, int64_t *bits)
{
    Question question = {"constant", "(" STRING STRING STRING ")J",
                         .strings = {field->owner, field->name, field->descriptor}};
    bool is_known = ask(data, &question);
    *bits = question.result.j;
    return is_known;
}

static bool single(void *data, int32_t owner, const FieldName *field, SingleFacts *facts)
{
    return ask(data, &(Question){"single",
                                 "(I" STRING STRING STRING ")" SINGLE_FACTS,
                                 .single = owner,
                                 {field->owner, field->name, field->descriptor},
                                 read_single_facts,
                                 facts});
}

static bool table(void *data, const FieldName *method, SingleFacts *facts)
{
    return ask(data, &(Question){"table", "(" STRING STRING STRING ")" SINGLE_FACTS,
                                 .strings = {method->owner, method->name, method->descriptor},
                                 read_single_facts, facts});
}

static bool literal(void *data, const char *text, bool is_class, SingleFacts *facts)
{
    return ask(data, &(Question){is_class ? "classLiteral" : "stringLiteral", "(" STRING ")" SINGLE_FACTS,
                                 .strings = {text}, read_single_facts, facts});
}

static void add_to_object_table(void *data, int32_t id)
{
    ask(data, &(Question){"addToObjectTable", "(I)V", .single = id});
}

static bool field_classes(void *data, const FieldName *field, ObjectTableFacts *facts)
{
    return ask(data, &(Question){"fieldClasses", "(" STRING STRING STRING ")" OBJECT_TABLE_FACTS,
                                 .strings = {field->owner, field->name, field->descriptor},
                                 read_object_table_facts, facts});
}

static bool element_classes(void *data, int32_t id, const char *array_class, ObjectTableFacts *facts)
{
    return ask(data, &(Question){"elementClasses",
                                 "(I" STRING ")" OBJECT_TABLE_FACTS,
                                 .single = id,
                                 {array_class},
                                 read_object_table_facts,
                                 facts});
}

static bool is_flat(void *data, int32_t id)
{
    Question question = {"isFlat", "(I)Z", .single = id};
    return ask(data, &question) && question.result.z;
}

static int32_t region(void *data, int32_t id)
{
    Question question = {"region", "(I)J", .single = id};
    return ask(data, &question) ? (int32_t)question.result.j : NO_SINGLE;
}

static Translation *translate_live(JNIEnv *env, jobject recorder, const TranslateOptions *options,
                                   Failure *failure)
{
    Failure no_room = {0};
    JavaHost java = {env, recorder, {.failure = &no_room}};
    Host host = {&java,         true,
                 class_bytes,   initialize,
                 constant,      single,
                 table,         add_to_object_table,
                 field_classes, element_classes,
                 is_flat,       literal,
                 region};
    Translation *translation = translate(&host, options, failure);
    arena_release(&java.arena);
    if (translation && (no_room.kind != FAILURE_NONE || (*env)->ExceptionCheck(env))) {
        translation_free(translation);
        translation = NULL;
    }
    if (no_room.kind != FAILURE_NONE)
        *failure = no_room;
    return translation;
}

JNIEXPORT jbyteArray JNICALL Java_jcl_internal_translation_Translator_translate(
    JNIEnv *env, jclass natives, jobject recorder, jstring class_name, jstring entry, jint own_fields,
    jboolean validate, jlongArray address)
{
    (void)natives;
    /* Aparapi's shells, which alone have private fields, cannot run single items. */
    TranslateOptions options = {.own_fields = (OwnFields)own_fields,
                                .hands_back = own_fields == OWN_FIELDS_RACE,
                                .validate = validate};
    Failure failure = {0};
    Translation *translation = NULL;
    options.class_name = (*env)->GetStringUTFChars(env, class_name, NULL);
    if (!options.class_name)
        return NULL;
    options.entry = (*env)->GetStringUTFChars(env, entry, NULL);
    if (options.entry) {
        translation = translate_live(env, recorder, &options, &failure);
        (*env)->ReleaseStringUTFChars(env, entry, options.entry);
    }
    (*env)->ReleaseStringUTFChars(env, class_name, options.class_name);
    if (!translation)
        return (*env)->ExceptionCheck(env) ? NULL : host_failure_message(env, &failure);
    (*env)->SetLongArrayRegion(env, address, 0, 1, &(jlong){(intptr_t)translation});
    return NULL;
}

JNIEXPORT void JNICALL Java_jcl_internal_translation_Translator_free(JNIEnv *env, jclass natives,
                                                                     jlong translation)
{
    (void)env, (void)natives;
    if (translation)
        translation_free((Translation *)(intptr_t)translation);
}
