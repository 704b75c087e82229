/* The front end's state, and what its files offer one another.
 *
 *   front.c         parses until nothing new is learnt    walk.c         the blocks and loops of one method
 *   instructions.c  primitives, locals and the stack      branches.c     comparisons and switches
 *   fields.c        fields, wherever the object lives     arrays.c       elements and lengths
 *   new_arrays.c    arrays that the kernel makes          boxes.c        boxing and unboxing
 *   places.c        loads and stores of memories          entries.c      the signature's entries
 *   calls.c         dispatch and inlining                 fast_math.c    where @FastMath applies
 *   bootstraps.c    invokedynamic                         lambdas.c      lambdas that the kernel makes
 *   throws.c        checks, throw and catch               deferred.c     strings and exceptions
 *   recipes.c       exceptions that leave the kernel      refusals.c     what cannot run, and what to write
 *   hand_backs.c    leaves such paths to Java             waiting.c      loops on volatile fields
 *   intrinsics/     methods built without their bytecode  substitutes.c  methods translated from other Java
 *   objects/        what a reference may point to         stored/        references in private memory
 *   recursion/      methods that call themselves          journal/       references stored for the host
 *
 * Under them lie classes.h (linking), flow.h (blocks), values.h (references and the state) and join.h. */
#ifndef JCL_TRANSLATE_FRONT_PARSER_H
#define JCL_TRANSLATE_FRONT_PARSER_H

#include "translate/front/flow.h"
#include "translate/front/front.h"
#include "translate/front/values.h"

enum {
    MAX_INLINE_DEPTH = 64,
    MAX_IR_VALUES = 200000,
    MAX_PARSE_STEPS = 6000000, /* a step takes about as long as one instruction */
    MAX_PARSE_BYTES = 96 << 20,
    MAX_JDK_STEPS = 500000, /* for one call */
    MAX_REFERENCE_ARRAY = 256,
    MAX_PRIVATE_ARRAY = 1 << 20,
};

/* One inlined call. */
typedef struct Frame {
    struct Frame *caller;
    Method *method;
    const Flow *flow;
    const void *path;   /* the same for the same chain of calls */
    Slots caller_slots; /* as they were at the call, less its arguments */
    const Value *arguments;
    uint32_t argument_count;
    Class *constructs; /* the class of the object, if the method is a constructor */
    uint32_t at;       /* the current instruction */
    State **waiting;   /* by block */
    State *returns;
    const SourcePoint *call, *source;
    bool is_fast, caller_is_fast;
    bool is_direct;              /* see cycles_is_direct */
    uint32_t reentries;          /* of its method, that were inlined within it */
    struct Recursion *recursion; /* the loop that runs it, if the method is recursive */
    IrValue *height, *depth;     /* then: the saved frames below it, and all calls */
    uint64_t *jdk_steps;         /* spent on this call from other code; null outside the JDK */
} Frame;

/* What it takes to undo one front_wait_at. */
typedef struct {
    State **waiting;
    State *before;
} Arrival;

/* What one parse builds. */
typedef struct {
    uint32_t referent_count, local_part_count, flat_part_count;
    uint32_t pooled_count; /* of the allocations from pools that have been built */
    Referent *null, *probes;
    Value private_fields; /* an object that holds them, or no value */
    Value journal;        /* an object that holds what the item has stored, or no value */
    uint32_t journal_memory;
    IrValue *journal_stride, *journal_start;
    const SourcePoint *latest_return; /* of a method that has line numbers */
    Table interned;
    VECTOR(Arrival) arrivals;
    VECTOR(const struct Point *) points; /* of all recursions */
    uint32_t recursive_count;            /* the methods known to be so when the parse began */
    IrBlock nowhere;                     /* takes what is built while the parser is not live */
} Parse;

struct Parser {
    Arena *arena; /* of the result */
    Arena *scratch;
    const Host *host;
    const TranslateOptions *options;
    Parsed *result;

    /* These last from one parse to the next. */
    Table classes, fields, methods, subtypes, strings, jdk_calls, allocations;
    uint32_t class_visit, referent_visit; /* each search marks what it meets with the next number */
    uint64_t steps;
    Class private_fields; /* lists the kernel's fields of which each item has a copy */
    VECTOR(Method *) recursive_methods;
    BitSet local_singles;                      /* the arrays that some field declares local */
    VECTOR(struct Destination *) destinations; /* of the references that are stored */
    bool journals_in_loops, journals_before_barrier, journal_is_unchecked;
    VECTOR(struct Pool *) pools;
    bool stores_hash_tables; /* in columns, even if they are short */
    char *view_elements;     /* by single: the type of its memory, if it is a view */
    bool must_restart, is_too_large;

    Parse parse;
    IrBuilder ir;
    Frame *frame;
    State state;
    bool is_live; /* false once the current path has ended */
    uint32_t trial_depth;
};

/* front.c */
/* Counts work, and refuses a kernel that is past a limit on its size. */
void front_spend(Parser *parser, uint64_t steps);
/* The one copy of the text that lasts as long as the result. */
const char *front_keep(Parser *parser, const char *text);
/* A pointer kept for this parse, at first null. `kind` is any address that is the caller's own. */
void **front_interned(Parser *parser, const void *kind, const void *subject, int64_t number);
/* The same for the current instruction, on the current chain of calls. */
void **front_interned_here(Parser *parser, const void *subject, int64_t number);

/* refusals.c */
_Noreturn void front_refuse(Parser *parser, const char *advice, const char *format, ...) PRINTF_LIKE(3, 4);
/* For a limit on what the item does, whose advice holds even if a library's code is what meets it. */
_Noreturn void front_refuse_use(Parser *parser, const char *advice, const char *format, ...)
    PRINTF_LIKE(3, 4);
_Noreturn void front_refuse_method(Parser *parser, const Class *type, const char *name);
_Noreturn void front_refuse_bodiless(Parser *parser, const Method *method);
_Noreturn void front_refuse_strings(Parser *parser);
_Noreturn void front_refuse_locks(Parser *parser);
_Noreturn void front_refuse_reference_store(Parser *parser, const char *place);
_Noreturn void front_refuse_host_collection(Parser *parser);
_Noreturn void front_refuse_shared_generator(Parser *parser, const char *name);
_Noreturn void front_refuse_unanswered(Parser *parser, const char *what);
_Noreturn void front_malformed(Parser *parser, const char *reason);
_Noreturn void front_refuse_missing(Parser *parser, const char *class_name);

/* hand_backs.c: runs the body. If that refuses, and the host allows it, the path ends in a hand-back. */
void front_attempt(Parser *parser, void (*body)(Parser *parser, void *data), void *data);
/* The path goes on where the condition is false. */
void front_hand_back_if(Parser *parser, IrValue *condition, const char *advice, const char *reason);

/* walk.c */
/* Runs the current method from an instruction that starts a block, until all paths have left it. */
void front_walk_from(Parser *parser, uint32_t at);
void front_move_to(Parser *parser, uint32_t at);
/* Hands the current state, which ends the path, to an instruction of this frame or an outer one. */
void front_go_to(Parser *parser, Frame *frame, uint32_t at);
void front_end_unreachable(Parser *parser);
const char *front_local_hint(Parser *parser, uint32_t slot, uint32_t at);

/* instructions.c */
void front_run_instruction(Parser *parser, const Instruction *instruction);
/* A hint: a value keeps the first name that it gets. */
void front_name_value(IrValue *value, const char *name);
/* Java's narrowing of an int to the type with this letter. */
IrValue *front_truncate_to(Parser *parser, char letter, IrValue *value);
/* With the check of an integer divisor. */
IrValue *front_divide(Parser *parser, IrOp op, IrValue *dividend, IrValue *divisor);
/* -1, 0 or 1; `unordered` if either is NaN. */
IrValue *front_three_way(Parser *parser, IrValue *left, IrValue *right, int unordered);
Value front_literal(Parser *parser, const char *class_name, const char *text);
/* A class that the current method names. */
Class *front_class_referred_to(Parser *parser, const char *name);
/* Ends the path by returning from the current method. */
void front_return(Parser *parser, Value result);
/* For a monitor, which is nothing if the object is the item's own. */
void front_lock(Parser *parser, Value object);
Value front_cast(Parser *parser, Value reference, const Class *type);

/* branches.c */
void front_run_branch(Parser *parser, const Instruction *instruction);
void front_run_compare(Parser *parser, const Instruction *instruction);
void front_run_instance_of(Parser *parser, const Instruction *instruction);
void front_run_switch(Parser *parser, const Instruction *instruction);

/* An element of a memory. */
typedef struct {
    uint32_t memory;
    IrValue *position;
    Value row;              /* the row that it is in, if writes to that must be marked */
    IrValue *entry, *start; /* of a made array that may be published: its entry, and where its bank starts */
} Place;

/* places.c */
Place front_place_after(IrBuilder *ir, Place place, IrValue *offset);
IrValue *front_load(Parser *parser, Place place);
void front_store(Parser *parser, Place place, IrValue *value);
/* For a write that is not made by front_store. */
void front_note_write(Parser *parser, Place place);

/* fields.c: reading pushes the value */
void front_run_field_access(Parser *parser, const Instruction *instruction);
void front_read_field(Parser *parser, Value object, Field *field);
/* For an object of the host's. */
void front_push_identity_hash(Parser *parser, Value object);
void front_read_static(Parser *parser, Field *field);
const ObjectLayout *front_instance_layout(Parser *parser, Class *type);
Value front_instance_new(Parser *parser, Class *type);
const char *front_field_hint(Parser *parser, const Referent *object, uint32_t index);
bool front_field_is_reassigned(const ObjectLayout *layout, uint32_t index);
/* For a reference with one referent that lives outside the kernel. */
Place front_field_place(Parser *parser, Value object, Field *field);

/* arrays.c: these take a reference with one referent */
IrValue *front_array_length(Parser *parser, Value array);
/* Unchecked, in an array of primitives or a view in the object table. */
Place front_element_place(Parser *parser, Value array, IrValue *index);
/* Returns whether the path goes on. */
bool front_check_index(Parser *parser, Value array, IrValue *index);
/* These take any reference. */
void front_push_length(Parser *parser, Value array);
void front_push_element(Parser *parser, Value array, char letter, IrValue *index);
void front_run_array_access(Parser *parser, const Instruction *instruction);

/* new_arrays.c */
void front_run_new_array(Parser *parser, const Instruction *instruction);
Value front_array_new(Parser *parser, Class *type, IrValue *length);
Value front_matrix_row(Parser *parser, const Referent *matrix, IrValue *index);
IrValue *front_bank_start(Parser *parser, uint32_t memory, IrValue *bank);
/* The model lacks only its fields and memory. The elements are not cleared. */
Value front_banked_array_new(Parser *parser, ObjectLayout model, IrValue *length);

/* intrinsics/collections.c */
/* What `new Object[wanted]` gives in a collection's constructor; elsewhere no value. */
Value front_collection_array(Parser *parser, IrValue *wanted);

/* calls.c: the arguments are on the stack, where the result is left */
void front_run_invoke(Parser *parser, const Instruction *instruction);
void front_invoke(Parser *parser, HandleKind kind, Class *owner, const char *name, const char *descriptor);
void front_inline_method(Parser *parser, Method *method, uint32_t argument_slots);
/* The first and last steps of that. */
Frame *front_enter_method(Parser *parser, Method *method, uint32_t argument_slots);
void front_leave_method(Parser *parser);

/* fast_math.c */
bool class_is_fast(const Class *type);
bool class_needs_full_precision(const Class *type);
bool method_is_fast(Parser *parser, Method *method);

/* lambdas.c */
void lambda_new(Parser *parser, const Constant *site);
bool lambda_implements(const Class *type, const char *name, const char *descriptor);
void lambda_invoke(Parser *parser, const Method *method);

/* boxes.c */
Value front_box(Parser *parser, char letter, IrValue *value);
void front_push_unboxed(Parser *parser, Value boxed, char letter);

/* bootstraps.c */
void front_run_invoke_dynamic(Parser *parser, const Instruction *instruction);

/* throws.c */
typedef enum {
    FAULT_INDEX,
    FAULT_RANGE_INDEX,
    FAULT_COPY,
    FAULT_DIVISION,
    FAULT_NULL,
    FAULT_CAST,
    FAULT_ARRAY_STORE,
    FAULT_NEGATIVE_SIZE,
    FAULT_INT_OVERFLOW,
    FAULT_LONG_OVERFLOW,
    FAULT_INT_ABS,
    FAULT_LONG_ABS,
    FAULT_READ_ONLY,
    FAULT_STACK_OVERFLOW,
    FAULT_STRING_INDEX,
    FAULT_STRING_RANGE,
    FAULT_STRING_SIZE,
    FAULT_CAPACITY,
} Fault;

/* Throws unless the condition holds, and returns whether the path goes on. The operands fill the message. */
bool front_check(Parser *parser, IrValue *condition, Fault fault, IrValue *const *operands);
/* The reference without null among its referents. */
Value front_require_object(Parser *parser, Value reference);
/* The reference with only null and instances of the type. The fault is a cast's or an array store's. */
Value front_require_type(Parser *parser, Value reference, const Class *type, Fault fault);
void front_run_throw(Parser *parser, Value exception);

/* deferred.c */
/* In the template, the character 1 stands for the next part. `part_types` has their descriptors. */
Value front_defer_concat(Parser *parser, const char *template, const char *part_types, const Value *parts);
/* A constructor or a static method takes `arguments`; any other has its receiver first. */
Value front_defer_call(Parser *parser, Class *owner, const char *name, const char *descriptor, Value receiver,
                       const Value *arguments);
/* Notes how a throwable on the stack is being constructed. Returns whether that was all there is to do. */
bool front_throwable_construct(Parser *parser, Class *owner, const char *descriptor);

/* recipes.c */
/* Ends the path with a fault from which the host can build the exception, which has one referent. */
void front_throw_to_host(Parser *parser, Value exception);
const Recipe *recipe_of_template(Parser *parser, const char *template, const Recipe *const *parts);
Recipe *recipe_new(Parser *parser, Recipe recipe, uint32_t part_count);
uint32_t front_site_new(Parser *parser, const Recipe *exception, const SourcePoint *source);

/* objects/singles.c */
Value single_kernel(Parser *parser);
/* A field that the kernel does not write; a null `single` for a static one. */
Value single_field(Parser *parser, const Referent *single, Field *field);
/* One of those of host.h. */
bool single_flag(Parser *parser, const Referent *single, const char *name);
bool front_is_declared_local(Parser *parser, const Member *field);
/* The reference, with the host's own objects in place of its literals. */
Value single_for_literals(Parser *parser, Value reference);
Value single_constant_array(Parser *parser, const Method *method);
IrValue *single_length(Parser *parser, const Referent *single, uint32_t depth);
char single_local_element(Parser *parser, const Referent *single);
uint32_t single_memory(Parser *parser, const Referent *single);

/* objects/parts.c */
/* Whether the elements of the array, which holds references, are parts. */
bool front_has_parts(Parser *parser, const Referent *array);
/* The host knows a row only by its handle. For a part of a flat array, has it translate again with those. */
void front_unflatten(Parser *parser, const Referent *referent);
Value front_part_at(Parser *parser, Value array, IrValue *index);
/* Which of the parts at its depth the reference points to. */
IrValue *front_part_number(Parser *parser, IrValue *reference, const Referent *part);
IrValue *front_points_to_part(Parser *parser, IrValue *reference, const Referent *part);
Place front_place_in_part(Parser *parser, Value row, IrValue *index);
Place front_flat_mark_place(Parser *parser, Value row);

/* objects/object_table.c */
const Referent *object_table_objects(Parser *parser, Class *type);
Value object_table_add(Parser *parser, const Referent *single);
const Referents *object_table_field_referents(Parser *parser, Field *field);
const Referents *object_table_element_referents(Parser *parser, const Referent *array);
Value object_table_element(Parser *parser, Value array, IrValue *index);
IrValue *object_table_position(Parser *parser, IrValue *handle, const Class *type);
IrValue *object_table_count(Parser *parser, const Class *type);
Place object_table_column(Parser *parser, IrValue *handle, Field *field);
Place front_static_place(Parser *parser, Field *field);
uint32_t object_table_rows(Parser *parser, MemoryKind kind, const Class *type);

/* objects/views.c: an offset is a long that counts bytes, and `letter` is the type that is read or written */
IrValue *view_is_multiple(Parser *parser, IrValue *offset, char letter);
IrValue *view_in_elements(Parser *parser, IrValue *offset, char element);
/* Whether the address of the single suits the type. */
bool view_is_aligned(Parser *parser, const Referent *view, char letter);
/* Unchecked. `is_multiple` says that the offset is one of the type's size. */
Place view_place(Parser *parser, Value view, IrValue *offset, char letter, bool is_multiple);
/* These suit any memory whose elements are no wider than the type. */
IrValue *view_load(Parser *parser, Place place, char letter);
void view_store(Parser *parser, Place place, char letter, IrValue *value);
IrValue *view_swap_bytes(Parser *parser, IrValue *value, char letter);

/* entries.c: with its kind, `subject` tells an entry from the others */
IrValue *front_parameter_for(Parser *parser, const void *subject, Parameter parameter);
uint32_t front_memory_for(Parser *parser, const void *subject, Memory memory);
uint32_t front_memory_new(Parser *parser, Memory memory);
/* Describes a private memory of one bank, for the two above. */
Memory front_private_memory(char element, uint32_t capacity, const char *name);
Memory *front_memory_at(Parser *parser, uint32_t index);
/* The last part of a field's or class's name, with a suffix. */
const char *front_derived_name(Parser *parser, const char *name, const char *suffix);
/* Gives a captured value, which has no name of its own, the name of the parameter that takes it. */
void front_name_capture(Parser *parser, Value value, const char *name);

#endif
