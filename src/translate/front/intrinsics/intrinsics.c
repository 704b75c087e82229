/* Looks a method up in the tables of intrinsics, and runs the row that matches. */
#include "translate/front/intrinsics/intrinsics.h"

#include <string.h>

static bool matches(const Intrinsic *row, const char *descriptor)
{
    char type = 0;
    const char *pattern = row->pattern;
    for (; *pattern && *descriptor && *pattern != '*'; pattern++, descriptor++) {
        if (*pattern == 'T' && row->types && !type && strchr(row->types, *descriptor))
            type = *descriptor;
        if (*descriptor != (*pattern == 'T' && row->types ? type : *pattern))
            return false;
    }
    return *pattern == '*' || *pattern == *descriptor;
}

const Intrinsic *intrinsic_find(Parser *parser, const Class *type, const char *name, const char *descriptor)
{
    static const Intrinsic *const TABLES[] = {FRONT_NUMBER_INTRINSICS,  FRONT_GROUP_INTRINSICS,
                                              FRONT_ATOMIC_INTRINSICS,  FRONT_OBJECT_INTRINSICS,
                                              FRONT_STRING_INTRINSICS,  FRONT_ARRAY_INTRINSICS,
                                              FRONT_BUFFER_INTRINSICS,  FRONT_RANDOM_INTRINSICS,
                                              FRONT_SEGMENT_INTRINSICS, FRONT_COLLECTION_INTRINSICS};
    unsigned family = type->element ? FAMILY_ARRAY : type->family;
    front_spend(parser, 8);
    for (size_t i = 0; family && i < COUNT_OF(TABLES); i++)
        for (const Intrinsic *row = TABLES[i]; row->name; row++)
            if ((row->families & family) && strcmp(row->name, name) == 0 && matches(row, descriptor))
                return row;
    return NULL;
}

void intrinsic_run(Parser *parser, const Method *method, bool has_receiver)
{
    uint32_t count = method->type.parameter_count;
    const Value *arguments = front_pop_arguments(parser, method->type);
    Call call = {parser,
                 &parser->ir,
                 method,
                 method->intrinsic->detail,
                 has_receiver ? front_pop(parser, 'A') : (Value){0},
                 arguments,
                 count > 0 ? arguments[0].ir : NULL,
                 count > 1 ? arguments[1].ir : NULL};
    IrValue *result = method->intrinsic->build(&call);
    if (result)
        front_push_primitive(parser, result);
}
