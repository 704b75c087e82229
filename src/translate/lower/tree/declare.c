/* Declares each variable in the innermost sequence that holds all its mentions, just before the first. */
#include "translate/lower/tree/passes.h"

typedef struct {
    Statement *parent;
    Statement *const *sequence;
    uint32_t order, end; /* its span in the order of the text, with what is inside it */
    Values declared;
} Site;

typedef struct {
    Statement *first, *last;
} Mentions;

typedef struct {
    Lowering *lowering;
    Site *sites;        /* by statement id */
    Mentions *mentions; /* by value id */
    Values variables;
    uint32_t count;
} Declarer;

static void mention(Declarer *d, IrValue *value, Statement *statement)
{
    if (!value)
        return;
    for (uint32_t i = 0; !is_variable(value) && i < value->arg_count; i++)
        mention(d, value->args[i], statement);
    if (!is_variable(value))
        return;
    if (!d->mentions[value->id].first) {
        d->mentions[value->id].first = statement;
        VECTOR_PUSH(d->lowering->arena, &d->variables, value);
    }
    d->mentions[value->id].last = statement;
}

static void survey(Declarer *d, Statement *const *sequence, Statement *parent)
{
    for (Statement *statement = *sequence; statement; statement = statement->next) {
        d->sites[statement->id] = (Site){.parent = parent, .sequence = sequence, .order = d->count++};
        mention(d, statement->variable, statement);
        mention(d, statement->value, statement);
        survey(d, &statement->body, statement);
        survey(d, &statement->other, statement);
        d->sites[statement->id].end = d->count;
    }
}

static bool is_in_sequence(const Declarer *d, const Statement *statement, Statement *const *sequence)
{
    while (statement && d->sites[statement->id].sequence != sequence)
        statement = d->sites[statement->id].parent;
    return statement != NULL;
}

static void choose_site(Declarer *d, IrValue *variable)
{
    Mentions mentions = d->mentions[variable->id];
    Statement *home = mentions.first;
    while (!is_in_sequence(d, mentions.last, d->sites[home->id].sequence))
        home = d->sites[home->id].parent;
    if (home->variable == variable)
        home->declares = true;
    else
        VECTOR_PUSH(d->lowering->arena, &d->sites[home->id].declared, variable);
}

/* Whether the statement declares the counter of the loop after it, and nothing after the loop uses the
 * counter. It can then move into the header of a `for`. */
static bool starts_next_loop(const Declarer *d, const Statement *statement)
{
    const Statement *loop = statement->next;
    return statement->declares && loop && loop->kind == STATEMENT_LOOP && loop->other &&
           loop->other->variable == statement->variable &&
           d->sites[d->mentions[statement->variable->id].last->id].order < d->sites[loop->id].end;
}

/* lower_guard_floats may test a float on a path where it has no value yet, so it must not be undefined. */
static void add_declaration(Cursor *at, IrValue *variable)
{
    if (variable->type == IR_FLOAT && !at->lowering->request->target.has_float_denormals)
        add_assign(at, variable, ir_real(at->lowering->function, IR_FLOAT, 0))->declares = true;
    else
        add_new(at, STATEMENT_DECLARE)->variable = variable;
}

static void insert(Declarer *d, Statement **place)
{
    while (*place) {
        Statement *statement = *place;
        Cursor at = {d->lowering, place, NULL};
        Values declared = d->sites[statement->id].declared;
        for (uint32_t i = 0; i < declared.count; i++)
            add_declaration(&at, declared.items[i]);
        insert(d, &statement->body);
        insert(d, &statement->other);
        place = &statement->next;
        if (starts_next_loop(d, statement)) {
            place = at.place;
            *place = statement->next;
            (*place)->start = statement;
            statement->next = NULL;
        }
    }
}

void lower_declare(Lowering *lowering)
{
    Declarer d = {.lowering = lowering,
                  .sites = ARENA_ARRAY(lowering->arena, Site, lowering->statement_count)};
    d.mentions = ARENA_ARRAY(lowering->arena, Mentions, lowering->function->value_count);
    survey(&d, &lowering->body, NULL);
    for (uint32_t i = 0; i < d.variables.count; i++)
        choose_site(&d, d.variables.items[i]);
    insert(&d, &lowering->body);
}
