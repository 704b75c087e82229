#include "host_message.h"

#include "translate/translation.h"

#include <string.h>

/* Written twice: with no array to measure it, then into the array. */
typedef struct {
    JNIEnv *env;
    jbyteArray array;
    jsize length;
} Message;

static void put_bytes(Message *message, const void *bytes, jsize count)
{
    if (message->array)
        (*message->env)->SetByteArrayRegion(message->env, message->array, message->length, count, bytes);
    message->length += count;
}

static void put_number(Message *message, int32_t number)
{
    put_bytes(message, &number, sizeof number);
}

static void put_string(Message *message, const char *string)
{
    put_number(message, string ? (int32_t)strlen(string) : -1);
    if (string)
        put_bytes(message, string, (jsize)strlen(string));
}

static jbyteArray write_message(JNIEnv *env, void (*put)(Message *message, const void *subject),
                                const void *subject)
{
    Message message = {.env = env};
    put(&message, subject);
    message = (Message){.env = env, .array = (*env)->NewByteArray(env, message.length)};
    if (message.array)
        put(&message, subject);
    return message.array;
}

static void put_refusal(Message *message, const Refusal *refusal)
{
    put_number(message, (int32_t)refusal->kind);
    put_string(message, refusal->reason);
    put_string(message, refusal->advice);
    put_string(message, refusal->file);
    put_number(message, refusal->line);
    put_string(message, refusal->chain);
}

static void put_failure(Message *message, const void *subject)
{
    const Failure *failure = subject;
    put_refusal(message, &(Refusal){failure->kind, failure->line, failure->reason, failure->advice,
                                    failure->file, failure->chain});
}

/* The field and the class are null where the kind has no use for them. */
static void put_origin(Message *message, int32_t single, const FieldName *field, bool is_static,
                       const char *class_name)
{
    put_number(message, single);
    put_string(message, field ? field->owner : NULL);
    if (field) {
        put_string(message, field->name);
        put_string(message, field->descriptor);
        put_number(message, is_static);
    }
    put_string(message, class_name);
}

static void put_parameter(Message *message, const Parameter *parameter)
{
    ParameterKind kind = parameter->kind;
    bool has_field = kind == PARAMETER_FIELD || kind == PARAMETER_COLUMN_FIRST;
    bool has_class = kind == PARAMETER_CLASS_FIRST || kind == PARAMETER_CLASS_COUNT;
    put_number(message, (int32_t)kind);
    put_number(message, (int32_t)parameter->depth);
    put_origin(message, parameter->single, has_field ? &parameter->field : NULL,
               kind == PARAMETER_FIELD && parameter->single == NO_SINGLE,
               has_class ? parameter->class_name : NULL);
}

static void put_memory(Message *message, const Memory *memory)
{
    MemoryKind kind = memory->kind;
    bool has_field = kind == MEMORY_STATIC || kind == MEMORY_COLUMN;
    bool has_class = kind >= MEMORY_ROWS && kind <= MEMORY_ROW_MARKS;
    put_number(message, (int32_t)kind);
    put_number(message, memory->element);
    put_number(message, memory->holds_handles);
    put_number(message, memory->is_off_heap);
    put_number(message, memory->is_read);
    put_number(message, memory->is_written);
    put_number(message, memory->needs_backup);
    put_string(message, memory->name);
    put_origin(message, memory->single, has_field ? &memory->field : NULL, kind == MEMORY_STATIC,
               has_class ? memory->class_name : NULL);
}

/* The refusals, and then each site that hands back the launch, with its own. */
static void put_hand_backs(Message *message, const Signature *signature)
{
    put_number(message, (int32_t)signature->marked_dimensions);
    put_number(message, (int32_t)signature->refusals.count);
    for (uint32_t i = 0; i < signature->refusals.count; i++)
        put_refusal(message, signature->refusals.items[i]);
    for (uint32_t i = 0; i < signature->sites.count; i++) {
        if (signature->sites.items[i].refusal) {
            put_number(message, (int32_t)i);
            put_refusal(message, signature->sites.items[i].refusal);
        }
    }
    put_number(message, -1);
}

static void put_entry(Message *message, const JournalEntry *entry)
{
    put_number(message, (int32_t)entry->kind);
    put_number(message, entry->single);
    put_string(message, entry->class_name);
    put_number(message, (int32_t)entry->field_count);
    for (const FieldName *field = entry->fields; field && field < entry->fields + entry->field_count;
         field++) {
        put_string(message, field->owner);
        put_string(message, field->name);
        put_string(message, field->descriptor);
    }
    put_string(message, entry->constructor);
    put_number(message, (int32_t)entry->argument_count);
    for (uint32_t i = 0; i < entry->argument_count; i++)
        put_number(message, (int32_t)entry->arguments[i]);
}

static void put_signature(Message *message, const void *subject)
{
    const Signature *signature = subject;
    put_number(message, signature->sees_group);
    put_number(message, (int32_t)signature->parameters.count);
    for (uint32_t i = 0; i < signature->parameters.count; i++)
        put_parameter(message, &signature->parameters.items[i]);
    put_number(message, (int32_t)signature->memories.count);
    for (uint32_t i = 0; i < signature->memories.count; i++)
        put_memory(message, &signature->memories.items[i]);
    put_hand_backs(message, signature);
    put_number(message, signature->checks_journal);
    put_number(message, (int32_t)signature->entries.count);
    for (uint32_t i = 0; i < signature->entries.count; i++)
        put_entry(message, &signature->entries.items[i]);
}

static void put_recipe(Message *message, const Recipe *recipe)
{
    put_number(message, (int32_t)recipe->kind);
    put_number(message, recipe->type);
    put_number(message, recipe->index);
    put_string(message, recipe->text);
    put_string(message, recipe->owner);
    put_string(message, recipe->descriptor);
    put_number(message, (int32_t)recipe->part_count);
    for (uint32_t i = 0; i < recipe->part_count; i++)
        put_recipe(message, recipe->parts[i]);
}

static void put_site(Message *message, const void *subject)
{
    const FaultSite *site = subject;
    for (const SourcePoint *point = site->source; point; point = point->caller) {
        put_string(message, point->class_name);
        put_string(message, point->method_name);
        put_string(message, point->file);
        put_number(message, point->line);
    }
    put_string(message, NULL);
    put_recipe(message, site->exception);
}

jbyteArray host_failure_message(JNIEnv *env, const Failure *failure)
{
    return write_message(env, put_failure, failure);
}

static const Signature *signature_at(jlong translation)
{
    return &((const Translation *)(intptr_t)translation)->signature;
}

JNIEXPORT jbyteArray JNICALL Java_jcl_internal_translation_Translator_signature(JNIEnv *env, jclass natives,
                                                                                jlong translation)
{
    (void)natives;
    return write_message(env, put_signature, signature_at(translation));
}

JNIEXPORT jbyteArray JNICALL Java_jcl_internal_translation_Translator_faultSite(JNIEnv *env, jclass natives,
                                                                                jlong translation, jint index)
{
    (void)natives;
    const Signature *signature = signature_at(translation);
    if ((uint32_t)index >= signature->sites.count || signature->sites.items[index].refusal)
        return NULL;
    return write_message(env, put_site, &signature->sites.items[index]);
}
