/* A join first finds what its paths share: the positions that hold the same value on all of them, and the
 * objects that those reach, which stay in place. Every other position gets a shape (shapes.c) and, from it, a
 * phi.
 *
 * At the head of a loop the paths that come round are not known yet. The join guesses from the way in, runs
 * the body, and tries again with wider shapes for as long as what comes round does not fit. */
#include "translate/front/join.h"

#include "translate/front/objects/shapes.h"

#include <stdlib.h>

enum { MAX_LOOP_TRIES = 64, FEW_OBJECTS = 32 };

typedef VECTOR(Position) Positions;

typedef struct {
    Parser *parser;
    Join *join;
    State **paths;
    uint32_t path_count;
    BitSet assigned;   /* for a loop: the locals that it writes */
    Positions changed; /* and the other positions that it was seen to change */
    VECTOR(Referent *) kept;
} Joiner;

static void keep_in_place(Joiner *joiner, Value value)
{
    for (uint32_t i = 0; value.referents && i < value.referents->count; i++) {
        Referent *referent = value.referents->items[i];
        if (referent->kind == REFERENT_MADE && referent->visit != joiner->parser->referent_visit) {
            referent->visit = joiner->parser->referent_visit;
            VECTOR_PUSH(joiner->parser->scratch, &joiner->kept, referent);
        }
    }
}

static bool may_change_in_loop(const Joiner *joiner, Position position, Value value)
{
    for (uint32_t i = 0; i < joiner->changed.count; i++)
        if (joiner->changed.items[i].object == position.object &&
            joiner->changed.items[i].index == position.index)
            return true;
    if (!position.object)
        return bitset_has(joiner->assigned, position.index);
    /* A needless phi is removed later, and costs less than another try. */
    return !value.referents && front_field_is_reassigned(position.object->layout, position.index);
}

static const char *position_hint(Parser *parser, Position position)
{
    if (position.object)
        return front_field_hint(parser, position.object, position.index);
    return parser->frame ? front_local_hint(parser, position.index, parser->frame->at) : NULL;
}

/* The value that all paths share there. If they differ, the position gets a shape and there is none. */
static Value shared_value(Joiner *joiner, Position position)
{
    Value shared = {0};
    bool differs = false;
    bool is_missing = false;
    front_spend(joiner->parser, joiner->path_count / 4);
    for (uint32_t i = 0; i < joiner->path_count; i++) {
        const Value *value = front_value_at(joiner->paths[i], position);
        is_missing |= !value;
        if (!value)
            continue;
        if (!shared.ir)
            shared = *value;
        if (!value->ir || value->ir->type != shared.ir->type || !value->referents != !shared.referents)
            return (Value){0};
        differs |= value->ir != shared.ir;
        if (shared.referents && !differs)
            shared.referents = referents_union(joiner->parser, shared.referents, value->referents);
    }
    if (!shared.ir)
        return shared;
    if (differs || (is_missing && !ir_is_leaf(shared.ir)) ||
        (joiner->join->is_loop && may_change_in_loop(joiner, position, shared))) {
        shape_new(joiner->parser, joiner->join, position, shared, position_hint(joiner->parser, position));
        return (Value){0};
    }
    keep_in_place(joiner, shared);
    return shared;
}

static int by_referent(const void *left, const void *right)
{
    uint32_t left_id = ((const Object *)left)->referent->id;
    uint32_t right_id = ((const Object *)right)->referent->id;
    return (left_id > right_id) - (left_id < right_id);
}

static void sort_objects(State *state)
{
    if (state->objects.count)
        qsort(state->objects.items, state->objects.count, sizeof(Object), by_referent);
}

static void find_shared(Joiner *joiner)
{
    Parser *parser = joiner->parser;
    State *fixed = joiner->join->fixed = ARENA_NEW(parser->scratch, State);
    uint32_t slot_count = joiner->paths[0]->slots.count;
    for (uint32_t i = 1; i < joiner->path_count; i++)
        if (joiner->paths[i]->slots.count != slot_count)
            front_malformed(parser, "two paths meet with stacks of different heights");
    parser->referent_visit++;
    joiner->kept.count = 0;
    keep_in_place(joiner, parser->parse.private_fields);
    keep_in_place(joiner, parser->parse.journal);
    for (const Frame *frame = parser->frame; frame; frame = frame->caller) {
        front_spend(parser, frame->caller_slots.count / 16);
        for (uint32_t i = 0; i < frame->caller_slots.count; i++)
            keep_in_place(joiner, frame->caller_slots.items[i]);
    }
    fixed->slots = (Slots){ARENA_ARRAY(parser->scratch, Value, slot_count), slot_count, slot_count};
    for (uint32_t i = 0; i < slot_count; i++)
        fixed->slots.items[i] = shared_value(joiner, (Position){NULL, i});
    for (uint32_t k = 0; k < joiner->kept.count; k++) {
        Referent *referent = joiner->kept.items[k];
        Value *fields = ARENA_ARRAY(parser->scratch, Value, referent->layout->field_count);
        front_spend(parser, 1 + referent->layout->field_count / 2);
        for (uint32_t i = 0; i < referent->layout->field_count; i++)
            fields[i] = shared_value(joiner, (Position){referent, i});
        VECTOR_PUSH(parser->scratch, &fixed->objects, (Object){referent, fields});
    }
    sort_objects(fixed);
    joiner->join->root_count = joiner->join->shapes.count;
}

static IrValue *incoming_or_zero(Parser *parser, const Shape *shape, uint32_t path)
{
    IrValue *incoming = path < shape->incoming.count ? shape->incoming.items[path] : NULL;
    return incoming ? incoming : ir_constant(parser->ir.function, shape->type, 0);
}

static void fill_phi(Parser *parser, IrValue *phi, const Shape *shape)
{
    phi->arg_count = phi->block->predecessors.count;
    phi->args = ARENA_ARRAY(parser->arena, IrValue *, phi->arg_count);
    front_spend(parser, phi->arg_count / 2);
    for (uint32_t path = 0; path < phi->arg_count; path++)
        phi->args[path] = incoming_or_zero(parser, shape, path);
}

/* The value that needs no phi, or null. */
static IrValue *plain_value(Parser *parser, const Join *join, const Shape *shape, uint32_t path_count)
{
    const Referent *only =
        shape->referents && shape->referents->count == 1 ? shape->referents->items[0] : NULL;
    if (only && is_one_object(only))
        return ir_int(&parser->ir, only->tag);
    if (join->is_loop)
        return NULL;
    IrValue *same = NULL;
    uint32_t given = 0;
    for (uint32_t path = 0; path < shape->incoming.count; path++) {
        IrValue *incoming = shape->incoming.items[path];
        if (incoming && same && incoming != same)
            return NULL;
        same = incoming ? incoming : same;
        given += incoming != NULL;
    }
    return same && (given == path_count || ir_is_leaf(same)) ? same : NULL;
}

/* Resumes the state after the join in `block`. Returns each shape's phi, or null; their arguments are still
 * due. */
static IrValue **resume_joined(Parser *parser, const Join *join, IrBlock *block)
{
    State *state = state_copy(parser, join->fixed);
    state->block = block;
    for (uint32_t i = 0; i < join->stand_ins.count; i++) {
        Referent *referent = join->stand_ins.items[i]->referent;
        Object object = {referent, ARENA_ARRAY(parser->scratch, Value, referent->layout->field_count)};
        VECTOR_PUSH(parser->scratch, &state->objects, object);
    }
    sort_objects(state);
    state_resume(parser, state);
    IrValue **phis = ARENA_ARRAY(parser->scratch, IrValue *, join->shapes.count);
    for (uint32_t i = 0; i < join->shapes.count; i++) {
        const Shape *shape = join->shapes.items[i];
        Value value = {plain_value(parser, join, shape, block->predecessors.count), shape->referents};
        if (!value.ir) {
            value.ir = phis[i] = ir_phi_new(parser->ir.function, block, shape->type, 0);
            value.ir->name = shape->name;
            value.ir->source = parser->ir.source;
        }
        if (shape->position.object)
            front_object_set(parser, shape->position.object, shape->position.index, value);
        else
            parser->state.slots.items[shape->position.index] = value;
    }
    return phis;
}

static void fill_phis(Parser *parser, const Join *join, IrValue *const *phis)
{
    for (uint32_t i = 0; i < join->shapes.count; i++)
        if (phis[i])
            fill_phi(parser, phis[i], join->shapes.items[i]);
}

static void arrive(Parser *parser, Join *join, const State *state, IrBlock *block)
{
    shapes_take(parser, join, state, block->predecessors.count);
    ir_jump(&parser->ir, block);
}

/* Empties the list into an array, in the order of arrival. */
static State **take_waiting(Parser *parser, State **waiting, uint32_t *count)
{
    *count = 0;
    for (const State *state = *waiting; state; state = state->next)
        ++*count;
    State **states = ARENA_ARRAY(parser->scratch, State *, *count);
    for (uint32_t i = *count; i-- > 0; *waiting = (*waiting)->next)
        states[i] = *waiting;
    return states;
}

bool join_paths(Parser *parser, State **waiting)
{
    if (!*waiting)
        return false;
    Join join = {0};
    Joiner joiner = {.parser = parser, .join = &join};
    joiner.paths = take_waiting(parser, waiting, &joiner.path_count);
    /* Joining one path with itself only drops its garbage. */
    if (joiner.path_count == 1 && joiner.paths[0]->objects.count < FEW_OBJECTS) {
        state_resume(parser, joiner.paths[0]);
        return true;
    }
    find_shared(&joiner);
    IrBlock *block = ir_block_new(parser->ir.function);
    for (uint32_t i = 0; i < joiner.path_count; i++)
        arrive(parser, &join, joiner.paths[i], block);
    fill_phis(parser, &join, resume_joined(parser, &join, block));
    return true;
}

static void notice_change(Joiner *joiner, const State *returning, Position position)
{
    const Value *guessed = front_value_at(joiner->join->fixed, position);
    const Value *actual = front_value_at(returning, position);
    if (guessed->ir && actual && actual->ir != guessed->ir)
        VECTOR_PUSH(joiner->parser->scratch, &joiner->changed, position);
}

static void notice_changes(Joiner *joiner, const State *returning)
{
    const State *fixed = joiner->join->fixed;
    if (returning->slots.count != fixed->slots.count)
        front_malformed(joiner->parser, "a loop changes the height of the stack");
    for (uint32_t i = 0; i < fixed->slots.count; i++)
        notice_change(joiner, returning, (Position){NULL, i});
    for (uint32_t k = 0; k < fixed->objects.count; k++) {
        Referent *referent = fixed->objects.items[k].referent;
        front_spend(joiner->parser, 1 + referent->layout->field_count / 2);
        for (uint32_t i = 0; i < referent->layout->field_count; i++)
            notice_change(joiner, returning, (Position){referent, i});
    }
}

typedef struct {
    State **returning;
    void (*run)(Parser *parser, void *data);
    void *data;
} LoopBody;

/* Returns whether the guess held. If it was wrong about what is shared, the join is emptied. */
static bool try_loop(Joiner *joiner, const LoopBody *body, const State *entry)
{
    Parser *parser = joiner->parser;
    Join *join = joiner->join;
    if (!join->fixed)
        find_shared(joiner);
    for (uint32_t i = 0; i < join->shapes.count; i++)
        join->shapes.items[i]->incoming.count = 0;
    IrBlock *head = ir_block_new(parser->ir.function);

    arrive(parser, join, entry, head);
    IrValue **phis = resume_joined(parser, join, head);
    join->has_grown = false;
    body->run(parser, body->data);

    uint32_t count = 0;
    State **returning = take_waiting(parser, body->returning, &count);
    uint32_t known_changes = joiner->changed.count;
    for (uint32_t i = 0; i < count; i++)
        notice_changes(joiner, returning[i]);
    if (joiner->changed.count > known_changes) {
        *join = (Join){.is_loop = true};
        return false;
    }
    for (uint32_t i = 0; i < count; i++)
        arrive(parser, join, returning[i], head);
    if (!join->has_grown)
        fill_phis(parser, join, phis);
    return !join->has_grown;
}

void join_loop(Parser *parser, const Trial *trial, BitSet assigned, State **returning,
               void (*body)(Parser *parser, void *data), void *data)
{
    State *entry = trial->entry;
    Join join = {.is_loop = true};
    Joiner joiner = {.parser = parser, &join, &entry, 1, assigned};
    for (int tries = 1; !try_loop(&joiner, &(LoopBody){returning, body, data}, trial_start(parser, trial));
         tries++)
        if (tries == MAX_LOOP_TRIES)
            front_refuse(parser, "keep fewer objects from one round of the loop to the next",
                         "the objects in a loop do not settle into one arrangement");
}
