/* A position in flat rows is `row * width + column`, and a row's number is made in the same way. Folding may
 * have changed that form, so this finds the terms that are multiples of the width, and sums the others. */
#include "translate/analysis/boxes.h"

enum { MAX_SUM_DEPTH = 4 };

int64_t boxes_period(const Signature *signature, const LaunchFacts *facts, uint32_t memory)
{
    const Memory *own = &signature->memories.items[memory];
    int32_t parameter = length_parameter_of(signature, own->single, own->depth);
    return parameter < 0 ? 0 : facts->parameters[parameter];
}

static bool is_multiple(const Ranges *ranges, const IrValue *value, int64_t period)
{
    Interval range = range_of(ranges, value);
    return interval_is_single(range) && range.low % period == 0;
}

/* Moves the span by whole periods, to start in the first. */
static Span reduced(Span span, int64_t period)
{
    int64_t shift = (int64_t)wide_floor_div(span.first, period) * period;
    return (Span){span.first - shift, span.end - shift};
}

static Span remainders_of(const Ranges *ranges, const IrValue *value, int64_t period, int depth)
{
    Interval range = range_of(ranges, value);
    Span own = reduced((Span){range.low, range.high + 1}, period);
    if (own.end <= period || depth == 0 || may_wrap(ranges, value))
        return own;
    if (value->op == IR_MUL &&
        (is_multiple(ranges, value->args[0], period) || is_multiple(ranges, value->args[1], period)))
        return (Span){0, 1};
    if (value->op != IR_ADD)
        return own;
    Span left = remainders_of(ranges, value->args[0], period, depth - 1);
    Span right = remainders_of(ranges, value->args[1], period, depth - 1);
    return reduced((Span){left.first + right.first, left.end + right.end - 1}, period);
}

Span boxes_remainders(const Walk *walk, const IrValue *position, int64_t period)
{
    Span remainders = period ? remainders_of(&walk->ranges, position, period, MAX_SUM_DEPTH) : (Span){0};
    return remainders.end <= period ? remainders : (Span){0, period};
}

Box boxes_written(const Signature *signature, const LaunchFacts *facts, const MemoryPlan *plans,
                  uint32_t rows)
{
    uint32_t marks = flat_marks_of(signature, rows);
    int64_t width = facts->memories[rows].length / facts->memories[marks].length;
    int64_t height = boxes_period(signature, facts, marks);
    Span columns = boxes_period(signature, facts, rows) ? plans[rows].written_in_row : (Span){0, width};
    Stripes in_plane = height ? (Stripes){height * width, span_scaled(plans[marks].written_in_row, width)}
                              : (Stripes){width, {0, width}};
    return (Box){plans[rows].written, {width, columns}, in_plane};
}
