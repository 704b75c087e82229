/* Loads and stores of the elements of memories. A store also keeps up what depends on it: the marks of rows,
 * the journal, and which constructors have effects. */
#include "translate/front/journal.h"

Place front_place_after(IrBuilder *ir, Place place, IrValue *offset)
{
    place.position = ir_binary(ir, IR_ADD, place.position, ir_convert(ir, place.position->type, offset));
    return place;
}

IrValue *front_load(Parser *parser, Place place)
{
    IrType type = ir_type_of(front_memory_at(parser, place.memory)->element);
    return ir_emit(&parser->ir, IR_LOAD, type, place.memory, 1, &place.position);
}

/* Which rows an item writes may depend on data. So the device marks them, and the host stores into no
 * other. */
static void mark_row(Parser *parser, Value row)
{
    const Referent *referent = first_referent(row);
    Place mark = referent->kind == REFERENT_PART
                     ? front_flat_mark_place(parser, row)
                     : (Place){.memory = object_table_rows(parser, MEMORY_ROW_MARKS, referent->type),
                               object_table_position(parser, row.ir, referent->type)};
    ir_emit(&parser->ir, IR_STORE, IR_VOID, mark.memory, 2,
            (IrValue *[]){mark.position, ir_int(&parser->ir, 1)});
}

void front_note_write(Parser *parser, Place place)
{
    if (front_memory_at(parser, place.memory)->kind == MEMORY_PRIVATE)
        return;
    if (place.row.ir && parser->host->is_live)
        mark_row(parser, place.row);
    for (const Frame *frame = parser->frame; frame; frame = frame->caller)
        if (frame->constructs)
            frame->constructs->constructor_writes = true;
}

void front_store(Parser *parser, Place place, IrValue *value)
{
    front_note_write(parser, place);
    ir_emit(&parser->ir, IR_STORE, IR_VOID, place.memory, 2, (IrValue *[]){place.position, value});
    journal_note_element(parser, place, value);
}
