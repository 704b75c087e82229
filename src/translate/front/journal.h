/* References that an item stores into the host's arrays and fields. The device changes none of those. Each
 * item lists its stores in its own part of MEMORY_JOURNAL (signature.h), and the host makes them after the
 * launch.
 *
 * A made object is *published* when it is first stored, or reached from one that is: it gets an entry, whose
 * *place* it keeps in an extra field. It lives on as plain values, and each later change is also written to
 * its entry. So the journal is right wherever the item stops, and an object that is stored twice is made
 * once. */
#ifndef JCL_TRANSLATE_FRONT_JOURNAL_H
#define JCL_TRANSLATE_FRONT_JOURNAL_H

#include "translate/front/parser.h"

/* The place of an object that has no entry, and of a copy that must never get one. */
enum { UNPUBLISHED = 0, UNPUBLISHABLE = -1 };
/* The first fields of the parse's `journal` object: how many words the item has written, and whether it has
 * passed a barrier. */
enum { JOURNAL_CURSOR, JOURNAL_HAS_WAITED };

/* An element of one of the host's arrays, or a field of one of its objects. */
typedef struct {
    Value holder;   /* with one referent, or several in the object table that have the field */
    Field *field;   /* null for an element */
    IrValue *index; /* null for a field */
} Location;

/* stores.c */
/* These come first and last in a parse. */
void journal_begin(Parser *parser);
void journal_end(Parser *parser);
/* Java's checks have been made. */
void journal_store(Parser *parser, Location location, Value value);
/* What the location holds for this item. `original` gives what it held at the launch. */
Value journal_load(Parser *parser, Location location, Value (*original)(Parser *parser, Location location));
void journal_note_barrier(Parser *parser);

/* entries.c */
/* Learns which classes the value would publish. False if that makes another parse due. */
bool journal_can_publish(Parser *parser, Value value);
/* Adds an entry that ends in the value, after the words that come first. */
void journal_add_store(Parser *parser, uint32_t code, IrValue *const *words, uint32_t count, Value value);
uint32_t journal_code_new(Parser *parser, JournalEntry entry);
/* Null if the made object cannot have been published. */
IrValue *journal_place_of(Parser *parser, const Referent *object);
/* For a change of a made object's field, or of an element of a made array of references. */
void journal_note_change(Parser *parser, const Referent *object, IrValue *index, Value value);
/* For a store into private memory. */
void journal_note_element(Parser *parser, Place place, IrValue *value);

/* constructors.c: fills in the entry's constructor, if the class has one that only sets fields. */
void journal_find_constructor(Parser *parser, Class *type, JournalEntry *entry);

#endif
