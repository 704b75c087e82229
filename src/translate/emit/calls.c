/* Prints the heads of parts' functions, and the calls to them. */
#include "translate/emit/calls.h"

#define PART_NAME "jcl_part%u"

void calls_write_type(const Speller *speller, Text *text, const IrValue *variable)
{
    text_format(text, "%s%s ", variable == speller->lowering->opaque ? "volatile " : "",
                dialect_type(speller->lowering, variable->type, variable->lanes));
}

static void write_formal(Speller *speller, Text *text, Input input)
{
    const Lowering *lowering = speller->lowering;
    if (input.kind == INPUT_ARGUMENT) {
        dialect_write_argument(text, lowering, input.index, speller->argument_names[input.index],
                               speller->memory_names);
    } else if (input.kind == INPUT_ARRAY) {
        const Memory *memory = &lowering->function->signature->memories.items[input.index];
        text_format(text, "%s %s *restrict %s", dialect_space(memory),
                    dialect_element(speller->lowering, memory), speller->memory_names[input.index]);
    } else if (input.kind == INPUT_CONSTANT) {
        calls_write_type(speller, text, input.formal);
        text_add(text, speller_name_of(speller, input.formal));
    } else {
        text_add(text, "private ");
        calls_write_type(speller, text, input.value);
        text_format(text, "*restrict %s", speller_name_of(speller, input.value));
    }
}

void calls_write_head(Speller *speller, Text *text, const Part *part)
{
    text_format(text, NEVER_INLINED "%s " PART_NAME "(", part->jumps ? "int" : "void", part->number);
    for (uint32_t i = 0; i < part->inputs.count; i++) {
        text_add(text, i ? ",\n    " : "\n    ");
        write_formal(speller, text, part->inputs.items[i]);
    }
    text_add(text, part->inputs.count ? ")\n{\n" : "void)\n{\n");
}

static const char *name_of_argument(const Speller *speller, uint32_t place)
{
    Argument argument = speller->lowering->variant->arguments.items[place];
    if (is_memory_argument(argument))
        return speller->memory_names[argument.index];
    if (argument.kind == ARGUMENT_FAULT_RECORD)
        return FAULT_RECORD_NAME;
    return argument.kind == ARGUMENT_PARAMETERS ? PARAMETERS_NAME : speller->argument_names[place];
}

static void write_actual(Speller *speller, Text *text, Input input)
{
    switch (input.kind) {
    case INPUT_ARGUMENT: text_add(text, name_of_argument(speller, input.index)); break;
    case INPUT_ARRAY: text_add(text, speller->memory_names[input.index]); break;
    case INPUT_CONSTANT: speller_write(speller, text, input.value); break;
    case INPUT_VARIABLE:
        text_format(text, "%s%s", bitset_has(speller->indirect, input.value->id) ? "" : "&",
                    speller_name_of(speller, input.value));
        break;
    }
}

void calls_write_call(Speller *speller, Text *text, const Part *part)
{
    text_format(text, PART_NAME "(", part->model->number);
    for (uint32_t i = 0; i < part->inputs.count; i++) {
        text_add(text, i ? ", " : "");
        write_actual(speller, text, part->inputs.items[i]);
    }
    text_add(text, ")");
}

void calls_set_inside(Speller *speller, const Part *part, bool is_inside)
{
    for (uint32_t i = 0; i < part->inputs.count; i++)
        if (part->inputs.items[i].kind == INPUT_VARIABLE)
            (is_inside ? bitset_add : bitset_remove)(speller->indirect, part->inputs.items[i].value->id);
}
