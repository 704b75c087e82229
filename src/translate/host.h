/* What the translator asks about the program it translates. In a JVM the answers come from the live kernel,
 * and the host must remember them: a translation is right for a launch only while every answer still holds.
 *
 * A *single* is one object that a fixed path of fields leads to, from the kernel (single 0) or a static
 * field. The translation is specialised on its class, its nullness and its identity with other singles.
 *
 * The *object table* holds the objects that are told apart only on the device: elements of object arrays,
 * rows, linked nodes. It starts from the singles given to `add_to_object_table` and the elements asked about,
 * and is closed under every question put to `field_classes` and `element_classes`. At each launch the host
 * numbers the object table from 1 (these are *handles*; 0 is null) so that the objects of a class are
 * consecutive, and so are those that have a field.
 *
 * A *flat array* is a single that is a rectangular array of arrays of primitives, whose rows are distinct and
 * can be reached in no other way. It is laid out as one run of elements, and has no part in the object table.
 *
 * A *view* is a direct buffer or a native MemorySegment. Those among the singles whose bytes overlap form a
 * *region*, which is one memory. Those in the object table are laid out like rows.
 *
 * Names are internal ones in modified UTF-8: java/lang/String, [F. Whatever a callback hands out must stay
 * valid until its next call. A callback returns false if it cannot answer. */
#ifndef JCL_TRANSLATE_HOST_H
#define JCL_TRANSLATE_HOST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { KERNEL_SINGLE = 0, NO_SINGLE = -1, MAX_SINGLES = 4096 };
/* At each depth of a flat array. It also has fewer than 2^31 elements. */
enum { MAX_FLAT_ROWS = 1 << 25 };

/* A live host supplies these as if they were fields. */
#define IDENTITY_HASH "<hash>" /* of every object */
#define ADDER_SUM "<sum>"      /* of a LongAdder or DoubleAdder */
#define LAUNCH_SEED "<seed>"   /* a static long, random at each launch */
/* These are flags: references that are null for false. */
#define ALIGNED_TO "<aligned"             /* of a view, followed by a number of bytes and > */
#define LAYOUT_IS_NATURAL "<natural>"     /* of a ValueLayout: its alignment is its size */
#define LAYOUT_IS_UNALIGNED "<unaligned>" /* its alignment is 1 */

typedef struct {
    const char *owner; /* the class that declares it */
    const char *name;
    const char *descriptor;
} FieldName;

typedef struct {
    int32_t id; /* below MAX_SINGLES and the same for the same object; NO_SINGLE for null */
    const char *class_name;
    /* A primitive array or a view that is also in the object table, and so must be reached through that. */
    bool is_row;
} SingleFacts;

typedef struct {
    const char *const *class_names; /* in a stable order */
    uint32_t class_count;
    bool may_be_null;
    bool is_consecutive; /* of a single's elements: each has the handle after that of the one before */
} ObjectTableFacts;

typedef struct {
    void *data;
    /* False for a host with no live objects, which answers with declared types. The translator then assumes
     * that arrays of one type may alias. */
    bool is_live;
    bool (*class_bytes)(void *data, const char *name, const uint8_t **bytes, size_t *size);
    /* Runs the static initialiser, as Java would at this point. False if it throws. */
    bool (*initialize)(void *data, const char *class_name);
    /* The value of a static final primitive, in the form of a parameter. False makes it a parameter. */
    bool (*constant)(void *data, const FieldName *field, int64_t *bits);
    /* What a reference field of a single holds, or with NO_SINGLE a static field. */
    bool (*single)(void *data, int32_t owner, const FieldName *field, SingleFacts *facts);
    /* What a static method without parameters returns. Asked only of the accessors that compilers generate
     * for constant tables, such as ecj's $SWITCH_TABLE$ methods and an enum's values(). */
    bool (*table)(void *data, const FieldName *method, SingleFacts *facts);
    void (*add_to_object_table)(void *data, int32_t single);
    /* What a reference field holds, over all objects of the object table that have it. */
    bool (*field_classes)(void *data, const FieldName *field, ObjectTableFacts *facts);
    /* What the single, an object array, holds; or with NO_SINGLE, all arrays of that class in the object
     * table. */
    bool (*element_classes)(void *data, int32_t single, const char *array_class, ObjectTableFacts *facts);
    /* Whether the single, an array of arrays of primitives, is a flat array. Null if none is. The answer
     * lapses if `element_classes` is asked about the single. */
    bool (*is_flat)(void *data, int32_t single);
    /* The interned String with this text, or with `is_class` the Class of this name. May be null. */
    bool (*literal)(void *data, const char *text, bool is_class, SingleFacts *facts);
    /* The lowest id in the view's region, among those asked about; NO_SINGLE if it is alone. May be null. */
    int32_t (*region)(void *data, int32_t view);
} Host;

#endif
