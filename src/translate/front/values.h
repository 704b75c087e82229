/* What the front end knows at a point in the program.
 *
 * A reference is the set of *targets* that it may point to, and an int that tells them apart on the device: 0
 * for null, a handle for an object of the host's pool, and a negative constant, its *tag*, for any other.
 * Most references have one target, and then that int is never used. */
#ifndef JCL_TRANSLATE_FRONT_VALUES_H
#define JCL_TRANSLATE_FRONT_VALUES_H

#include "translate/front/classes.h"
#include "translate/ir/builder.h"

typedef enum {
    TARGET_NULL,
    TARGET_SINGLE,     /* see host.h */
    TARGET_POOL,       /* any pooled object of exactly its class */
    TARGET_LOCAL_PART, /* any row, or AtomicInteger, at one depth in an array in local memory */
    TARGET_MADE,       /* an object that the kernel made */
    TARGET_LITERAL,    /* a String or Class constant */
    TARGET_PROBES,     /* the array in which JaCoCo records coverage */
} TargetKind;

typedef enum { SPACE_GLOBAL, SPACE_LOCAL, SPACE_PRIVATE } Space;

typedef enum {
    LAYOUT_INSTANCE,   /* its class's fields, or a lambda's captured values */
    LAYOUT_REFERENCES, /* an array of references: a field for each element */
    LAYOUT_PRIMITIVES, /* an array in private memory: its length, and which bank of the memory holds it */
    LAYOUT_DEFERRED,   /* an object that only the host can make, if it comes to that: a field for each part */
} LayoutKind;

enum { PRIMITIVES_LENGTH, PRIMITIVES_BANK, PRIMITIVES_FIELD_COUNT };

/* Made objects with the same layout can take each other's place. */
typedef struct Layout {
    LayoutKind kind;
    Class *type;
    uint32_t field_count;
    bool is_cached_box;     /* made by a valueOf that shares the objects of small values */
    uint32_t memory;        /* of an array of primitives */
    Recipe recipe;          /* of a deferred object, less its parts; a concatenation's text is a template */
    const char *part_types; /* a descriptor letter for each part */
    const SourcePoint *source; /* where it was made */
} Layout;

typedef struct Targets Targets;

typedef struct Target {
    TargetKind kind;
    uint32_t id;
    int32_t tag; /* of a local part, the int for the part at offset 0 */
    Class *type;
    const Targets *alone;        /* the set of just this one */
    const Layout *layout;        /* if made */
    const char *name;            /* a hint, or a String literal's text */
    const struct Target *parent; /* the single through which it was first reached, or a local part's array */
    SingleFacts single;
    bool is_table; /* it stands for each of the arrays that a method such as values() returns */
    Space space;
    uint32_t private_length; /* of a single in private memory */
    uint32_t depth;          /* of a local part */
    uint32_t visit;
} Target;

/* By ascending id, and never changed. */
struct Targets {
    uint32_t count;
    Target *items[];
};

/* A primitive has no targets. A dead slot, and the second slot of a long or double, has no `ir` either. */
typedef struct {
    IrValue *ir;
    const Targets *targets;
} Value;

typedef struct {
    Target *target;
    const Value *fields; /* shared between states: a store copies them */
} Object;

typedef VECTOR(Value) Slots;

typedef struct State {
    IrBlock *block;         /* still open; null while it is the parser's current state */
    Slots slots;            /* the locals of the current method, then its operand stack */
    VECTOR(Object) objects; /* by ascending id of target */
    struct State *next;     /* among those that wait to be joined */
} State;

/* targets.c */
enum { LOCAL_PART_SPAN = 1 << 20 };
extern const Targets NO_TARGETS;
Target *target_new(Parser *parser, TargetKind kind, Class *type);
bool targets_have(const Targets *targets, const Target *target);
/* `left` itself if it has them all. */
const Targets *targets_union(Parser *parser, const Targets *left, const Targets *right);
typedef bool (*TargetTest)(Parser *parser, const Target *target, const void *data);
const Targets *targets_where(Parser *parser, const Targets *targets, TargetTest test, const void *data);
const Targets *targets_without(Parser *parser, const Targets *targets, const Targets *unwanted);

static inline Value primitive(IrValue *ir)
{
    return (Value){ir, NULL};
}

/* The target must be one object, or null. */
Value reference_to(Parser *parser, const Target *target);
/* What a new field or element of this type holds. */
Value zero_value(Parser *parser, char letter);
Value choose(Parser *parser, IrValue *condition, Value if_true, Value if_false);
/* Whether the reference points to one of `some` of its targets. */
IrValue *points_to(Parser *parser, Value reference, const Targets *some);
const Targets *instances_among(Parser *parser, const Targets *targets, const Class *type);
IrValue *is_instance(Parser *parser, Value reference, const Class *type);

/* identity.c */
IrValue *is_null(Parser *parser, Value reference);
IrValue *is_same_object(Parser *parser, Value left, Value right);

/* state.c */
void push(Parser *parser, Value value);
void push_primitive(Parser *parser, IrValue *ir);
/* By a descriptor letter, or A for a reference. */
Value expect(Parser *parser, Value value, char letter);
Value pop(Parser *parser, char letter);
/* The last `count` slots of the stack. */
Value *stack_top(Parser *parser, uint32_t count);
uint32_t slot_count(char letter);
uint32_t parameter_slot_count(MethodType type);
/* Tells the current method's slots that hold this reference that it has only these targets. */
Value narrow(Parser *parser, Value reference, const Targets *targets);

Value object_new(Parser *parser, const Layout *layout, const Value *fields);
/* Null if the state does not have the object. */
Object *state_object(const State *state, const Target *target);
const Value *object_fields(Parser *parser, const Target *target);
void object_set(Parser *parser, const Target *target, uint32_t index, Value value);

State *state_copy(Parser *parser, const State *state);
/* Makes the state current; it must not be used again. */
void state_resume(Parser *parser, const State *state);
/* Takes the current state away. Until the next is resumed the parser is not live, and what it builds is lost.
 */
State *state_suspend(Parser *parser);
/* Goes on where the condition is true. Returns the state where it is false, or null if there is none. */
State *fork_on(Parser *parser, IrValue *condition);

/* Runs the body once for each group of targets with the same key, and joins the results, which are on the
 * stack. Without a key, each target is a group. Like any join it may move objects: only references in slots
 * survive. */
typedef const void *(*CaseKey)(Parser *parser, const Target *target, void *data);
typedef void (*CaseBody)(Parser *parser, Value narrowed, void *data);
void for_each_case(Parser *parser, Value reference, CaseKey key, CaseBody body, void *data);

static inline Target *first_target(Value reference)
{
    return reference.targets->items[0];
}

#endif
