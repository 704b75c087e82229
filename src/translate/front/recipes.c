/* Fault sites and their recipes. When an exception leaves the kernel, its description (deferred.c) becomes
 * the recipe from which the host builds it, and the primitives in it become the fault's operands. */
#include "translate/front/journal.h"

#include <string.h>

enum { MAX_RECIPE_DEPTH = 64, MAX_RECIPE_PARTS = 1024 };

Recipe *recipe_new(Parser *parser, Recipe recipe, uint32_t part_count)
{
    recipe.parts = ARENA_ARRAY(parser->arena, const Recipe *, part_count);
    recipe.part_count = part_count;
    return arena_copy(parser->arena, &recipe, 1, sizeof recipe);
}

const Recipe *recipe_of_template(Parser *parser, const char *template, const Recipe *const *parts)
{
    VECTOR(const Recipe *) pieces = {0};
    while (*template) {
        size_t length = strcspn(template, "\1");
        Recipe text = {.kind = RECIPE_STRING, .text = arena_string(parser->arena, template, length)};
        VECTOR_PUSH(parser->arena, &pieces, length ? recipe_new(parser, text, 0) : *parts++);
        template += length ? length : 1;
    }
    Recipe *concat = recipe_new(parser, (Recipe){.kind = RECIPE_CONCAT}, 0);
    concat->parts = pieces.items;
    concat->part_count = pieces.count;
    return concat;
}

uint32_t front_site_new(Parser *parser, const Recipe *exception, const SourcePoint *source)
{
    Signature *signature = parser->ir.function->signature;
    VECTOR_PUSH(parser->arena, &signature->sites, (FaultSite){.exception = exception, source});
    return signature->sites.count - 1;
}

typedef struct {
    Parser *parser;
    IrValue *operands[MAX_FAULT_OPERANDS];
    uint32_t operand_count, part_count;
    /* The first field that was found to have several referents. */
    const Referent *unsettled;
    uint32_t unsettled_index;
} Flattener;

static const Recipe *operand(Flattener *flattener, RecipeKind kind, char letter, IrValue *value)
{
    uint32_t index = 0;
    while (index < flattener->operand_count && flattener->operands[index] != value)
        index++;
    if (index == MAX_FAULT_OPERANDS)
        front_refuse(flattener->parser, "shorten the message",
                     "an exception is built from more than %d values", MAX_FAULT_OPERANDS);
    flattener->operands[index] = value;
    flattener->operand_count += index == flattener->operand_count;
    return recipe_new(flattener->parser, (Recipe){.kind = kind, .type = letter, .index = (int32_t)index}, 0);
}

static const Recipe *flatten(Flattener *flattener, Value value, char letter, uint32_t depth);

static const Recipe *flatten_field(Flattener *flattener, const Referent *object, uint32_t index, char letter,
                                   uint32_t depth)
{
    Value value = front_object_fields(flattener->parser, object)[index];
    if (value.referents && value.referents->count != 1 && !flattener->unsettled) {
        flattener->unsettled = object;
        flattener->unsettled_index = index;
    }
    return flattener->unsettled ? NULL : flatten(flattener, value, letter, depth + 1);
}

static const Recipe *flatten_parts(Flattener *flattener, const Referent *object, Recipe head,
                                   const char *letters, uint32_t depth)
{
    Recipe *recipe = recipe_new(flattener->parser, head, layout_own_fields(object->layout));
    for (uint32_t i = 0; i < recipe->part_count; i++)
        recipe->parts[i] = flatten_field(flattener, object, i, letters ? letters[i] : 'L', depth);
    return head.kind == RECIPE_CONCAT ? recipe_of_template(flattener->parser, head.text, recipe->parts)
                                      : recipe;
}

static const Recipe *flatten_box(Flattener *flattener, const Referent *box, uint32_t depth)
{
    const char *letter = box->type->fields.items[0]->name.descriptor;
    Recipe call = {.kind = RECIPE_CALL,
                   .text = "valueOf",
                   .owner = box->type->name,
                   .descriptor = arena_format(flattener->parser->arena, "(%s)L%s;", letter, box->type->name)};
    return flatten_parts(flattener, box, call, letter, depth);
}

/* Field by field: its constructor has run already. */
static const Recipe *flatten_instance(Flattener *flattener, const Referent *object, uint32_t depth)
{
    Parser *parser = flattener->parser;
    const Class *type = object->type;
    if (object->layout->kind != LAYOUT_INSTANCE || type->lambda_site)
        front_refuse(parser, "put its numbers in the message instead",
                     "an exception is built from %s that the kernel made",
                     type->element ? "an array" : "a lambda");
    /* A substitute has made it, and the host could not. */
    if (type->outline->access & ACCESS_ABSTRACT)
        front_refuse(parser, "leave it out of the message", "an exception is built from a %s",
                     front_java_name(parser, type->name));
    front_show_identity(parser, object->type);
    Recipe *recipe =
        recipe_new(parser, (Recipe){.kind = RECIPE_OBJECT, .owner = type->name}, type->fields.count);
    for (uint32_t i = 0; i < recipe->part_count; i++) {
        FieldName name = type->fields.items[i]->name;
        Recipe *field = recipe_new(
            parser, (Recipe){.kind = RECIPE_FIELD, .text = name.name, name.owner, name.descriptor}, 1);
        field->parts[0] = flatten_field(flattener, object, i, name.descriptor[0], depth);
        recipe->parts[i] = field;
    }
    return recipe;
}

/* If the parse finds otherwise later, the kernel is parsed again. */
static const Field *changing_field(const Class *type)
{
    for (uint32_t i = 0; i < type->fields.count; i++) {
        if (type->fields.items[i]->is_mutated)
            return type->fields.items[i];
        type->fields.items[i]->was_taken_as_fixed = true;
    }
    return NULL;
}

/* Whether the made object, from its field `first` on, reaches one that may change after it is made. Nothing
 * records the changes of arrays. */
static bool reaches_change(Parser *parser, const Referent *start, uint32_t first, bool counts_arrays)
{
    Slots due = {0};
    for (uint32_t i = first; i < start->layout->field_count; i++)
        VECTOR_PUSH(parser->scratch, &due, front_object_fields(parser, start)[i]);
    parser->referent_visit++;
    while (due.count) {
        const Referents *referents = due.items[--due.count].referents;
        front_spend(parser, 1);
        for (uint32_t k = 0; referents && k < referents->count; k++) {
            Referent *object = referents->items[k];
            if (object->kind == REFERENT_POOLED)
                return true;
            if (!object->layout || object->layout->kind == LAYOUT_DEFERRED ||
                object->visit == parser->referent_visit)
                continue;
            object->visit = parser->referent_visit;
            if ((object->type->element && counts_arrays) || changing_field(object->type) ||
                class_descends_from(parser, object->type, FAMILY_ATOMIC | FAMILY_BUILDER))
                return true;
            for (uint32_t i = 0; i < object->layout->field_count; i++)
                VECTOR_PUSH(parser->scratch, &due, front_object_fields(parser, object)[i]);
        }
    }
    return false;
}

/* The host builds the exception by calling its constructor again. */
static void refuse_unless_repeatable(Parser *parser, const Referent *exception)
{
    const Class *type = exception->type;
    if (type->constructor_writes)
        front_refuse(parser, "do that before the throw",
                     "an exception leaves the kernel, and its constructor writes to the host's data");
    const Field *changing = changing_field(type);
    if (changing)
        front_refuse(parser, "pass the value to the constructor",
                     "an exception leaves the kernel, and its field '%s' is set outside its constructor",
                     changing->name.name);
    if (reaches_change(parser, exception, 1, true))
        front_refuse(parser, "keep numbers in its fields instead",
                     "an exception leaves the kernel, and holds a new array or an object that changes");
}

/* The host would pass the arguments as they are at the throw. */
static void refuse_changing_arguments(Parser *parser, const Referent *deferred)
{
    const Recipe *recipe = &deferred->layout->recipe;
    if (recipe->kind == RECIPE_CALL && !class_is_jdk(recipe->owner) &&
        reaches_change(parser, deferred, 0, false))
        front_refuse(parser, "pass its numbers instead",
                     "an exception leaves the kernel, and its constructor takes a new object that changes");
}

static const Recipe *flatten_made(Flattener *flattener, const Referent *object, uint32_t depth)
{
    const ObjectLayout *layout = object->layout;
    if (journal_place_of(flattener->parser, object))
        front_refuse(flattener->parser, "put its numbers in the message instead",
                     "an exception is built from an object that the kernel made and may have stored");
    if (layout->kind == LAYOUT_DEFERRED) {
        refuse_changing_arguments(flattener->parser, object);
        return flatten_parts(flattener, object, layout->recipe, layout->part_types, depth);
    }
    if (layout->kind == LAYOUT_REFERENCES)
        return flatten_parts(flattener, object, (Recipe){.kind = RECIPE_ARRAY, .owner = object->type->name},
                             NULL, depth);
    if (object->type->family & FAMILY_BUILDER) {
        Recipe call = {.kind = RECIPE_CALL,
                       .text = "<init>",
                       .owner = object->type->name,
                       .descriptor = "(Ljava/lang/String;)V"};
        return flatten_parts(flattener, object, call, NULL, depth);
    }
    if (class_descends_from(flattener->parser, object->type, FAMILY_THROWABLE)) {
        refuse_unless_repeatable(flattener->parser, object);
        return flatten_field(flattener, object, 0, 'L', depth);
    }
    return object->type->family & FAMILY_BOX ? flatten_box(flattener, object, depth)
                                             : flatten_instance(flattener, object, depth);
}

static const Recipe *flatten(Flattener *flattener, Value value, char letter, uint32_t depth)
{
    Parser *parser = flattener->parser;
    front_spend(parser, 2);
    if (depth > MAX_RECIPE_DEPTH || ++flattener->part_count > MAX_RECIPE_PARTS)
        front_refuse(parser, "shorten the message", "an exception is built from too many parts");
    if (!value.referents)
        return operand(flattener, RECIPE_OPERAND, letter, value.ir);
    const Referent *referent = first_referent(value);
    if (referent->kind == REFERENT_MADE)
        return flatten_made(flattener, referent, depth);
    if (referent->kind == REFERENT_IN_TABLE)
        return operand(flattener, RECIPE_HANDLE, 'I', value.ir);
    if (referent->kind == REFERENT_SINGLE)
        return recipe_new(parser, (Recipe){.kind = RECIPE_SINGLE, .index = referent->single.id}, 0);
    if (referent->kind == REFERENT_NULL)
        return recipe_new(parser, (Recipe){.kind = RECIPE_NULL}, 0);
    front_unflatten(parser, referent);
    if (referent->kind != REFERENT_LITERAL || !(referent->type->family & FAMILY_STRING))
        front_refuse(parser, "leave it out of the message", "an exception is built from a %s",
                     front_java_name(parser, referent->type->name));
    return recipe_new(parser, (Recipe){.kind = RECIPE_STRING, .text = referent->name}, 0);
}

typedef struct {
    Value exception;
    const Referent *object;
    uint32_t index;
    uint32_t depth;
} Settling;

static void throw_settled(Parser *parser, Value exception, uint32_t depth);

static void settle_case(Parser *parser, Value part, void *data)
{
    const Settling *settling = data;
    front_object_set(parser, settling->object, settling->index, part);
    throw_settled(parser, settling->exception, settling->depth + 1);
}

/* Java's stack trace is that of the place where the exception was made. */
static const SourcePoint *origin_of(Parser *parser, const Referent *exception)
{
    const Referent *step = exception;
    while (step->layout && step->layout->field_count && front_object_fields(parser, step)[0].referents &&
           (step == exception ||
            (step->layout->kind == LAYOUT_DEFERRED && strcmp(step->layout->recipe.text, "<init>") != 0)))
        step = first_referent(front_object_fields(parser, step)[0]);
    return step->layout && step->layout->source ? step->layout->source : parser->ir.source;
}

/* A recipe has no choices in it, so `c ? "a" : "b"` in a message makes two sites. */
static void throw_settled(Parser *parser, Value exception, uint32_t depth)
{
    Flattener flattener = {.parser = parser};
    const Recipe *recipe = flatten(&flattener, exception, 'L', depth);
    if (flattener.unsettled) {
        Settling settling = {exception, flattener.unsettled, flattener.unsettled_index, depth};
        front_for_each_case(parser, front_object_fields(parser, settling.object)[settling.index], NULL,
                            settle_case, &settling);
        return;
    }
    uint32_t site = front_site_new(parser, recipe, origin_of(parser, first_referent(exception)));
    ir_emit(&parser->ir, IR_FAULT, IR_VOID, site, flattener.operand_count, flattener.operands);
    state_suspend(parser);
}

void front_throw_to_host(Parser *parser, Value exception)
{
    throw_settled(parser, exception, 0);
}
