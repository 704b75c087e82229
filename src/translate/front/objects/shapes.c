/* An object that only differing positions reach is moved, as a copying collector would move it, into a
 * stand-in that belongs to the position. So `z = z.times(z)` in a loop becomes one stand-in with a phi for
 * each field. Where two positions may reach the same object, the later one is pointed at the earlier one's
 * stand-in, by a select if only the device can tell; that keeps Java's identity and aliasing.
 *
 * An immutable object whose class is never compared by identity, or published, is simply copied, even from
 * the host unless an exception or a hash shows which object it is. */
#include "translate/front/objects/shapes.h"

#include "translate/front/stored/stored.h"

#include <string.h>

enum { MAX_LINK_DEPTH = 8 };

/* Where the condition holds, and no earlier move's does, the object is in the stand-in. */
typedef struct {
    const Referent *object;
    const Referent *stand_in;
    IrValue *condition;
} Move;

typedef struct {
    Parser *parser;
    Join *join;
    uint32_t path;
    VECTOR(Move) moves;
} Mover;

/* What one path puts in a stand-in. */
typedef struct {
    StandIn *stand_in;
    Value *fields;
    IrValue *is_used;
} Filling;

typedef VECTOR(Filling) Fillings;

Shape *shape_new(Parser *parser, Join *join, Position position, Value sample, const char *name)
{
    Shape *shape = ARENA_NEW(parser->scratch, Shape);
    *shape = (Shape){
        .position = position, sample.ir->type, sample.referents ? &FRONT_NO_REFERENTS : NULL, .name = name};
    VECTOR_PUSH(parser->scratch, &join->shapes, shape);
    front_spend(parser, 4);
    return shape;
}

const Value *front_value_at(const State *state, Position position)
{
    if (!position.object)
        return &state->slots.items[position.index];
    const Object *object = state_object(state, position.object);
    return object ? &object->fields[position.index] : NULL;
}

static void allow(Mover *mover, Shape *shape, const Referent *referent)
{
    const Referents *wider = referents_union(mover->parser, shape->referents, referent->alone);
    mover->join->has_grown |= wider != shape->referents;
    shape->referents = wider;
}

static bool can_copy(Parser *parser, const Referent *referent)
{
    Class *type = referent->type;
    bool is_instance = referent->kind == REFERENT_MADE
                           ? referent->layout->kind == LAYOUT_INSTANCE
                           : referent->kind == REFERENT_SINGLE && !type->element && !type->is_shown;
    if (!is_instance || type->is_compared || type->is_published || type->lambda_site || type->view_element ||
        front_is_being_constructed(parser, type) ||
        class_descends_from(parser, type, FAMILY_KERNEL | FAMILY_ENUM | FAMILY_STRING))
        return false;
    for (uint32_t i = 0; i < type->fields.count; i++) {
        const Member *field = type->fields.items[i]->member;
        if (!(field->access & ACCESS_FINAL) || is_reference(field->descriptor[0]))
            return false;
    }
    return true;
}

static const Value *fields_of(Parser *parser, const Referent *referent)
{
    if (referent->kind == REFERENT_MADE)
        return front_object_fields(parser, referent);
    Value *fields = ARENA_ARRAY(parser->scratch, Value, referent->type->fields.count);
    for (uint32_t i = 0; i < referent->type->fields.count; i++)
        fields[i] = single_field(parser, referent, referent->type->fields.items[i]);
    return fields;
}

/* Whether it has a field for another of its kind. The stages of a stream do, but hold lambdas. */
static bool is_link(Parser *parser, Class *type)
{
    for (uint32_t i = 0; i < type->fields.count && !text_starts_with(type->name, SUBSTITUTES); i++) {
        const Class *held = class_of_descriptor(parser, type->fields.items[i]->name.descriptor);
        if (held && strcmp(held->name, "java/lang/Object") != 0 && class_is_subtype(parser, type, held))
            return true;
    }
    return false;
}

static StandIn *stand_in_for(Mover *mover, Shape *shape, const ObjectLayout *layout, const Value *samples)
{
    Parser *parser = mover->parser;
    for (uint32_t i = 0; i < shape->stand_ins.count; i++)
        if (shape->stand_ins.items[i]->referent->layout == layout)
            return shape->stand_ins.items[i];
    if (shape->depth == MAX_LINK_DEPTH && layout->kind == LAYOUT_DEFERRED)
        front_refuse_strings(parser);
    if (shape->depth == MAX_LINK_DEPTH && is_link(parser, shape->position.object->type))
        pool_adopt(parser, shape->position.object);
    if (shape->depth == MAX_LINK_DEPTH)
        front_refuse(parser, "keep the items in an array of primitives",
                     "objects of %s that the kernel makes link to each other more than %d deep",
                     front_java_name(parser, layout->type->name), MAX_LINK_DEPTH);
    StandIn *stand_in = ARENA_NEW(parser->scratch, StandIn);
    stand_in->referent = referent_new(parser, REFERENT_MADE, layout->type);
    stand_in->referent->layout = layout;
    stand_in->referent->name = shape->name;
    stand_in->fields = ARENA_ARRAY(parser->scratch, Shape *, layout->field_count);
    for (uint32_t i = 0; i < layout->field_count; i++) {
        stand_in->fields[i] = shape_new(parser, mover->join, (Position){stand_in->referent, i}, samples[i],
                                        front_field_hint(parser, stand_in->referent, i));
        stand_in->fields[i]->depth = shape->depth + 1;
    }
    VECTOR_PUSH(parser->scratch, &shape->stand_ins, stand_in);
    VECTOR_PUSH(parser->scratch, &mover->join->stand_ins, stand_in);
    return stand_in;
}

/* Puts the object in the shape's stand-in for its layout, where `is_it` holds. */
static const Referent *fill(Mover *mover, Shape *shape, Fillings *fillings, const Referent *object,
                            IrValue *is_it)
{
    Parser *parser = mover->parser;
    const ObjectLayout *layout =
        object->layout ? object->layout : front_instance_layout(parser, object->type);
    const Value *fields = fields_of(parser, object);
    StandIn *stand_in = stand_in_for(mover, shape, layout, fields);
    allow(mover, shape, stand_in->referent);
    for (uint32_t k = 0; k < fillings->count; k++) {
        Filling *filling = &fillings->items[k];
        if (filling->stand_in != stand_in)
            continue;
        for (uint32_t i = 0; i < layout->field_count; i++)
            filling->fields[i] = front_choose(parser, is_it, fields[i], filling->fields[i]);
        filling->is_used = ir_binary(&parser->ir, IR_OR, filling->is_used, is_it);
        return stand_in->referent;
    }
    Filling first = {stand_in, arena_copy(parser->scratch, fields, layout->field_count, sizeof *fields),
                     is_it};
    VECTOR_PUSH(parser->scratch, fillings, first);
    return stand_in->referent;
}

/* Returns the object's new tag. `is_reached` says when the shape's position is in use at all. */
static IrValue *move(Mover *mover, Shape *shape, Fillings *fillings, const Referent *object, IrValue *is_it,
                     IrValue *is_reached)
{
    IrBuilder *ir = &mover->parser->ir;
    IrValue *condition = ir_binary(ir, IR_AND, is_reached, is_it);
    uint32_t last = 0;
    front_spend(mover->parser, mover->moves.count / 8);
    for (; last < mover->moves.count; last++) {
        const Move *earlier = &mover->moves.items[last];
        if (earlier->object == object &&
            (earlier->condition == condition || ir_is_constant(earlier->condition, 1)))
            break;
    }
    if (last == mover->moves.count) {
        Move own = {object, fill(mover, shape, fillings, object, is_it), condition};
        VECTOR_PUSH(mover->parser->scratch, &mover->moves, own);
    }
    IrValue *tag = NULL;
    for (uint32_t i = last + 1; i-- > 0;) {
        const Move *earlier = &mover->moves.items[i];
        if (earlier->object != object)
            continue;
        allow(mover, shape, earlier->stand_in);
        IrValue *there = ir_int(ir, earlier->stand_in->tag);
        tag = tag ? ir_select(ir, earlier->condition, there, tag) : there;
    }
    return tag;
}

static bool is_not_linked_single(Parser *parser, const Referent *referent, const void *unused)
{
    (void)parser, (void)unused;
    return referent->kind != REFERENT_SINGLE || referent->type->element;
}

/* `p = p.next` would find one more single on every try. */
static void notice_walk(Mover *mover, Shape *shape, const Referent *single)
{
    if (!mover->join->is_loop || mover->path == 0 || referents_have(shape->referents, single))
        return;
    for (const Referent *above = single->parent; above && !shape->walks_links; above = above->parent) {
        if (referents_have(shape->referents, above)) {
            shape->walks_links = mover->join->has_grown = true;
            shape->referents = referents_where(mover->parser, shape->referents, is_not_linked_single, NULL);
        }
    }
}

/* Returns the int that stands for the referent after the join, or null if that is unchanged. */
static IrValue *take_referent(Mover *mover, Shape *shape, Fillings *fillings, Value value,
                              const Referent *referent, IrValue *is_reached)
{
    Parser *parser = mover->parser;
    if (can_copy(parser, referent)) {
        referent->type->was_copied = true;
        referent->type->host_copied |= referent->kind == REFERENT_SINGLE;
        return ir_int(
            &parser->ir,
            fill(mover, shape, fillings, referent, front_points_to(parser, value, referent->alone))->tag);
    }
    if (referent->kind == REFERENT_MADE && !state_object(mover->join->fixed, referent))
        return move(mover, shape, fillings, referent, front_points_to(parser, value, referent->alone),
                    is_reached);
    if (!is_not_linked_single(parser, referent, NULL)) {
        notice_walk(mover, shape, referent);
        if (shape->walks_links) {
            Value in_table = object_table_add(parser, referent);
            allow(mover, shape, first_referent(in_table));
            return in_table.ir;
        }
    }
    allow(mover, shape, referent);
    return NULL;
}

static void take(Mover *mover, Shape *shape, Value value, IrValue *is_reached)
{
    Parser *parser = mover->parser;
    if (!value.ir || value.ir->type != shape->type || !value.referents != !shape->referents)
        front_malformed(parser, "one place holds values of two types");
    IrValue *incoming = value.ir;
    Fillings fillings = {0};
    for (uint32_t i = 0; value.referents && i < value.referents->count; i++) {
        const Referent *referent = value.referents->items[i];
        IrValue *changed = take_referent(mover, shape, &fillings, value, referent, is_reached);
        if (changed)
            incoming =
                ir_select(&parser->ir, front_points_to(parser, value, referent->alone), changed, incoming);
    }
    front_spend(parser, 1);
    while (shape->incoming.count <= mover->path)
        VECTOR_PUSH(parser->scratch, &shape->incoming, NULL);
    shape->incoming.items[mover->path] = incoming;

    for (uint32_t k = 0; k < fillings.count; k++) {
        const Filling *filling = &fillings.items[k];
        IrValue *is_used = ir_binary(&parser->ir, IR_AND, is_reached, filling->is_used);
        for (uint32_t i = 0; i < filling->stand_in->referent->layout->field_count; i++)
            take(mover, filling->stand_in->fields[i], filling->fields[i], is_used);
    }
}

void shapes_take(Parser *parser, Join *join, const State *state, uint32_t path)
{
    Mover mover = {.parser = parser, join, path};
    state_resume(parser, state);
    for (uint32_t i = 0; i < join->root_count; i++) {
        const Value *value = front_value_at(state, join->shapes.items[i]->position);
        if (value)
            take(&mover, join->shapes.items[i], *value, ir_bool(&parser->ir, true));
    }
}
