/* The bytes behind views (host.h). A memory has one type of element, and a view may be read as any. So its
 * memory gets the widest type that fits every access, and a wider value is put together from several
 * elements. The host is little-endian. */
#include "translate/front/parser.h"

enum { MAX_OFFSET_DEPTH = 6 };

/* Only the address matters: it keeps apart what is interned here. */
static const char REGIONS = 0;

static int shift_of(char element)
{
    return __builtin_ctzll(element_size(element));
}

/* How many of its lowest bits are sure to be zero. */
static int low_zeros(const IrValue *value, int depth)
{
    if (value->op == IR_CONSTANT)
        return value->bits ? __builtin_ctzll((uint64_t)value->bits) : 64;
    if (depth == MAX_OFFSET_DEPTH || value->op == IR_PHI || value->arg_count == 0 ||
        (value->args[0]->type != IR_INT && value->args[0]->type != IR_LONG))
        return 0;
    int left = low_zeros(value->args[0], depth + 1);
    const IrValue *other = value->args[value->arg_count - 1];
    int right = value->arg_count == 2 ? low_zeros(other, depth + 1) : 0;
    switch (value->op) {
    case IR_CONVERT: return left;
    case IR_MUL: return left + right;
    case IR_SHL: return left + (other->op == IR_CONSTANT ? (int)(other->bits & 31) : 0);
    case IR_AND: return left > right ? left : right;
    case IR_ADD:
    case IR_SUB: return left < right ? left : right;
    default: return 0;
    }
}

IrValue *view_is_multiple(Parser *parser, IrValue *offset, char letter)
{
    IrBuilder *ir = &parser->ir;
    if (low_zeros(offset, 0) >= shift_of(letter))
        return ir_bool(ir, true);
    IrValue *rest = ir_binary(ir, IR_AND, offset, ir_long(ir, (int64_t)element_size(letter) - 1));
    return ir_binary(ir, IR_EQ, rest, ir_long(ir, 0));
}

/* `4L * i` gives `i` back, so that the planner and the rewrites see what they would in an array. */
IrValue *view_in_elements(Parser *parser, IrValue *offset, char element)
{
    IrBuilder *ir = &parser->ir;
    int64_t size = (int64_t)element_size(element);
    IrValue *count = ir_binary(ir, IR_SHR, offset, ir_int(ir, shift_of(element)));
    for (uint32_t i = 0; offset->op == IR_MUL && i < 2; i++) {
        const IrValue *scale = offset->args[i];
        if (scale->op == IR_CONSTANT && scale->bits == (int32_t)scale->bits && scale->bits % size == 0 &&
            ir_is_widened_int(offset->args[!i]))
            count = ir_binary(ir, IR_MUL, offset->args[!i], ir_long(ir, scale->bits / size));
    }
    return ir_is_widened_int(count) ? count->args[0] : count;
}

bool view_is_aligned(Parser *parser, const Referent *view, char letter)
{
    static const char *const FLAGS[] = {NULL, ALIGNED_TO "2>", ALIGNED_TO "4>", ALIGNED_TO "8>"};
    return element_size(letter) == 1 || single_flag(parser, view, FLAGS[shift_of(letter)]);
}

static int32_t region_of(Parser *parser, const Referent *view)
{
    int32_t **region = (int32_t **)front_interned(parser, &REGIONS, view, 0);
    if (!*region) {
        *region = ARENA_NEW(parser->scratch, int32_t);
        **region =
            parser->host->region ? parser->host->region(parser->host->data, view->single.id) : NO_SINGLE;
    }
    return **region;
}

/* If that changes the memory's type, what has been built so far is of no use. */
static uint32_t memory_for(Parser *parser, int32_t single, const char *name, char wanted)
{
    char *element = &parser->view_elements[single];
    if (*element && *element != wanted)
        wanted = "BSIJ"[shift_of(element_size(wanted) < element_size(*element) ? wanted : *element)];
    *element = wanted;
    Memory model = {.kind = MEMORY_ARRAY, wanted, .is_off_heap = true, .single = single, .name = name};
    uint32_t index = front_memory_for(parser, element, model);
    parser->must_restart |= front_memory_at(parser, index)->element != wanted;
    front_memory_at(parser, index)->element = wanted;
    return index;
}

Place view_place(Parser *parser, Value view, IrValue *offset, char letter, bool is_multiple)
{
    IrBuilder *ir = &parser->ir;
    const Referent *referent = first_referent(view);
    if (referent->kind == REFERENT_IN_TABLE)
        return front_element_place(parser, view,
                                   view_in_elements(parser, offset, referent->type->view_element));
    int32_t region = region_of(parser, referent);
    bool is_own_type = region == NO_SINGLE && letter == referent->type->view_element;
    bool is_whole = is_multiple && (is_own_type || view_is_aligned(parser, referent, letter));
    uint32_t memory = memory_for(parser, region == NO_SINGLE ? referent->single.id : region, referent->name,
                                 is_whole ? letter : 'B');
    char element = front_memory_at(parser, memory)->element;
    IrValue *position = view_in_elements(parser, offset, element);
    if (region == NO_SINGLE)
        return (Place){.memory = memory, position};
    Parameter start = {.kind = PARAMETER_VIEW_START,
                       'J',
                       referent->single.id,
                       .name = front_derived_name(parser, referent->name, "_start")};
    return (Place){
        .memory = memory,
        ir_binary(ir, IR_ADD, front_parameter_for(parser, NULL, start), ir_convert(ir, IR_LONG, position))};
}

static IrType bits_type(char letter)
{
    return element_size(letter) == sizeof(int64_t) ? IR_LONG : IR_INT;
}

static IrValue *from_bits(Parser *parser, IrValue *bits, char letter)
{
    IrType type = ir_type_of(letter);
    return ir_is_real(type) ? ir_build(&parser->ir, IR_BITCAST, type, 1, &bits)
                            : front_truncate_to(parser, letter, bits);
}

IrValue *view_swap_bytes(Parser *parser, IrValue *value, char letter)
{
    IrBuilder *ir = &parser->ir;
    if (element_size(letter) == 1)
        return value;
    IrValue *bits = ir_unary(ir, IR_REVERSE_BYTES, ir_bits_of(ir, value));
    return from_bits(parser, ir_binary(ir, IR_SHR, bits, ir_int(ir, element_size(letter) == 2 ? 16 : 0)),
                     letter);
}

static Place next_place(IrBuilder *ir, Place place, uint32_t count)
{
    return front_place_after(ir, place, ir_constant(ir->function, place.position->type, count));
}

IrValue *view_load(Parser *parser, Place place, char letter)
{
    IrBuilder *ir = &parser->ir;
    char element = front_memory_at(parser, place.memory)->element;
    if (element == letter)
        return front_load(parser, place);
    IrType type = bits_type(letter);
    uint32_t width = 8 * (uint32_t)element_size(element);
    uint32_t count = (uint32_t)(element_size(letter) / element_size(element));
    IrValue *bits = ir_constant(ir->function, type, 0);
    for (uint32_t k = 0; k < count; k++) {
        IrValue *piece = ir_convert(ir, type, ir_bits_of(ir, front_load(parser, next_place(ir, place, k))));
        if (k + 1 < count)
            piece = ir_binary(ir, IR_AND, piece, ir_constant(ir->function, type, ((int64_t)1 << width) - 1));
        bits = ir_binary(ir, IR_OR, bits, ir_binary(ir, IR_SHL, piece, ir_int(ir, (int32_t)(k * width))));
    }
    return from_bits(parser, bits, letter);
}

void view_store(Parser *parser, Place place, char letter, IrValue *value)
{
    IrBuilder *ir = &parser->ir;
    char element = front_memory_at(parser, place.memory)->element;
    if (element == letter) {
        front_store(parser, place, value);
        return;
    }
    IrValue *bits = ir_bits_of(ir, value);
    for (uint32_t k = 0; k < element_size(letter) / element_size(element); k++) {
        IrValue *piece = ir_binary(ir, IR_SHR, bits, ir_int(ir, (int32_t)(8 * element_size(element) * k)));
        front_store(parser, next_place(ir, place, k),
                    from_bits(parser, ir_convert(ir, bits_type(element), piece), element));
    }
}
