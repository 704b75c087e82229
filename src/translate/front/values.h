/* What the front end knows at a point in the program.
 *
 * A reference is the set of *referents* that it may point to, and an int that tells them apart on the device:
 * 0 for null, a handle for an object of the host's object table, and a negative constant, its *tag*, for any
 * other. Most references have one referent, and then that int is never used. */
#ifndef JCL_TRANSLATE_FRONT_VALUES_H
#define JCL_TRANSLATE_FRONT_VALUES_H

#include "translate/front/classes.h"
#include "translate/ir/builder.h"

typedef enum {
    REFERENT_NULL,
    REFERENT_SINGLE,   /* see host.h */
    REFERENT_IN_TABLE, /* any object in the object table that is of exactly its class */
    REFERENT_PART,     /* any row, or AtomicInteger, at one depth in a local or flat array */
    REFERENT_MADE,     /* an object that the kernel made */
    REFERENT_POOLED,   /* any of those that live in one pool; see stored/stored.h */
    REFERENT_LITERAL,  /* a String or Class constant */
    REFERENT_PROBES,   /* the array in which JaCoCo records coverage */
} ReferentKind;

typedef enum { SPACE_GLOBAL, SPACE_LOCAL, SPACE_PRIVATE } Space;

typedef enum {
    LAYOUT_INSTANCE,   /* its class's fields, or a lambda's captured values */
    LAYOUT_REFERENCES, /* an array of references: a field for each element */
    LAYOUT_PRIMITIVES, /* an array in private memory: its length, and which bank of the memory holds it */
    LAYOUT_STORED,     /* likewise for references; see stored/stored.h */
    LAYOUT_MATRIX,     /* likewise for an array of rows that lie end to end; it also has their length */
    LAYOUT_MATRIX_ROW, /* one of those, made anew at each load; it also has its offset in the bank */
    LAYOUT_DEFERRED,   /* an object that only the host can make, if it comes to that: a field for each part */
} ObjectLayoutKind;

enum { PRIMITIVES_LENGTH, PRIMITIVES_BANK, PRIMITIVES_FIELD_COUNT };
enum { MATRIX_WIDTH = PRIMITIVES_FIELD_COUNT, MATRIX_ROW_OFFSET = MATRIX_WIDTH, MATRIX_FIELD_COUNT };

/* Made objects with the same layout can take each other's place. */
typedef struct ObjectLayout {
    ObjectLayoutKind kind;
    Class *type;
    uint32_t field_count;
    bool has_place;     /* its last field is not its own, but its place in the journal (journal.h) */
    bool is_cached_box; /* made by a valueOf that shares the objects of small values */
    uint32_t memory;    /* of an array that has a bank */
    struct Allocation *allocation; /* likewise; of a matrix, that of its rows */
    bool has_usual_length;         /* of the array behind a collection that asked for no more */
    Recipe recipe;          /* of a deferred object, less its parts; a concatenation's text is a template */
    const char *part_types; /* a descriptor letter for each part */
    const SourcePoint *source; /* where it was made */
} ObjectLayout;

static inline uint32_t layout_own_fields(const ObjectLayout *layout)
{
    return layout->field_count - layout->has_place;
}

static inline bool layout_has_bank(const ObjectLayout *layout)
{
    return layout->kind == LAYOUT_PRIMITIVES || layout->kind == LAYOUT_STORED ||
           layout->kind == LAYOUT_MATRIX || layout->kind == LAYOUT_MATRIX_ROW;
}

typedef struct Referents Referents;

typedef struct Referent {
    ReferentKind kind;
    uint32_t id;
    int32_t tag; /* of a part or a pool, the int for the first */
    Class *type;
    const Referents *alone;        /* the set of just this one */
    const ObjectLayout *layout;    /* if made */
    struct Pool *pool;             /* if pooled */
    const char *name;              /* a hint, or a String literal's text */
    const struct Referent *parent; /* the single through which it was first reached, or a part's array */
    SingleFacts single;
    bool is_constant_array; /* it stands for each of the arrays that a method such as values() returns */
    Space space;
    uint32_t private_length; /* of a single in private memory */
    uint32_t depth;          /* of a part */
    uint32_t visit;
} Referent;

/* Whether it stands for one object, so that its tag is the reference's int. */
static inline bool is_one_object(const Referent *referent)
{
    return referent->kind != REFERENT_IN_TABLE && referent->kind != REFERENT_PART &&
           referent->kind != REFERENT_POOLED;
}

/* By ascending id, and never changed. */
struct Referents {
    uint32_t count;
    Referent *items[];
};

/* A primitive has no referents. A dead slot, and the second slot of a long or double, has no `ir` either. */
typedef struct {
    IrValue *ir;
    const Referents *referents;
} Value;

typedef struct {
    Referent *referent;
    const Value *fields; /* shared between states: a store copies them */
} Object;

typedef VECTOR(Value) Slots;

typedef struct State {
    IrBlock *block;         /* still open; null while it is the parser's current state */
    Slots slots;            /* the locals of the current method, then its operand stack */
    VECTOR(Object) objects; /* by ascending id of referent */
    struct State *next;     /* among those that wait to be joined */
} State;

/* objects/referents.c */
extern const Referents FRONT_NO_REFERENTS;
Referent *referent_new(Parser *parser, ReferentKind kind, Class *type);
bool referents_have(const Referents *referents, const Referent *referent);
/* `left` itself if it has them all. */
const Referents *referents_union(Parser *parser, const Referents *left, const Referents *right);
typedef bool (*ReferentTest)(Parser *parser, const Referent *referent, const void *data);
const Referents *referents_where(Parser *parser, const Referents *referents, ReferentTest test,
                                 const void *data);
const Referents *referents_without(Parser *parser, const Referents *referents, const Referents *unwanted);

static inline Value primitive(IrValue *ir)
{
    return (Value){ir, NULL};
}

/* The referent must be one object, or null. */
Value front_reference_to(Parser *parser, const Referent *referent);
/* Stands in private memory for a reference to the `number`-th object that is copied there field by field. */
IrValue *front_copy_code(Parser *parser, uint32_t number);
/* What a new field or element of this type holds. */
Value front_zero_value(Parser *parser, char letter);
Value front_choose(Parser *parser, IrValue *condition, Value if_true, Value if_false);
/* Whether the reference points to one of `some` of its referents. */
IrValue *front_points_to(Parser *parser, Value reference, const Referents *some);
const Referents *front_instances_among(Parser *parser, const Referents *referents, const Class *type);
IrValue *front_is_instance(Parser *parser, Value reference, const Class *type);

/* objects/identity.c */
/* Refuses an exception's message, since only the host can tell whether there is one. */
void front_require_known_nullness(Parser *parser, Value reference);
IrValue *front_is_null(Parser *parser, Value reference);
IrValue *front_is_same_object(Parser *parser, Value left, Value right);
/* Whether a copy can stand for the made object. If the parse finds otherwise later, the kernel is parsed
 * again. */
bool front_take_as_value(Parser *parser, const Referent *object);
/* For a use of a made object that would tell it from an object of the host's that a join had copied. */
void front_show_identity(Parser *parser, Class *type);
bool front_is_being_constructed(const Parser *parser, const Class *type);

/* state.c */
void front_push(Parser *parser, Value value);
void front_push_primitive(Parser *parser, IrValue *ir);
/* By a descriptor letter, or A for a reference. */
Value front_expect(Parser *parser, Value value, char letter);
Value front_pop(Parser *parser, char letter);
/* Pops the values that a call with this type takes. */
Value *front_pop_arguments(Parser *parser, MethodType type);
/* The last `count` slots of the stack. */
Value *front_stack_top(Parser *parser, uint32_t count);
uint32_t front_slot_count(char letter);
uint32_t front_parameter_slot_count(MethodType type);
/* Tells the current method's slots that hold this reference that it has only these referents. */
Value front_narrow(Parser *parser, Value reference, const Referents *referents);

/* A lasting copy, with a place if objects of the class are published. */
ObjectLayout *front_layout_new(Parser *parser, ObjectLayout model);
/* Takes the layout's own fields. */
Value front_object_new(Parser *parser, const ObjectLayout *layout, const Value *fields);
/* Null if the state does not have the object. */
Object *state_object(const State *state, const Referent *referent);
const Value *front_object_fields(Parser *parser, const Referent *referent);
void front_object_set(Parser *parser, const Referent *referent, uint32_t index, Value value);

State *state_copy(Parser *parser, const State *state);
/* Makes the state current; it must not be used again. */
void state_resume(Parser *parser, const State *state);
/* Takes the current state away. Until the next is resumed, the parser is not live and what it builds is
 * lost. */
State *state_suspend(Parser *parser);
/* Goes on where the condition is true. Returns the state where it is false, or null if there is none. */
State *front_fork_on(Parser *parser, IrValue *condition);

/* Runs the body once for each group of referents with the same key, and joins the results, which are on the
 * stack. Without a key, each referent is a group. Like any join it may move objects: only references in slots
 * survive. */
typedef const void *(*CaseKey)(Parser *parser, const Referent *referent, void *data);
typedef void (*CaseBody)(Parser *parser, Value narrowed, void *data);
void front_for_each_case(Parser *parser, Value reference, CaseKey key, CaseBody body, void *data);

static inline Referent *first_referent(Value reference)
{
    return reference.referents->items[0];
}

#endif
