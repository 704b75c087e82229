/* Runs of indices. */
#ifndef JCL_BASE_SPAN_H
#define JCL_BASE_SPAN_H

#include "base/numbers.h"

/* From `first` up to but excluding `end`; empty if end <= first. */
typedef struct {
    int64_t first, end;
} Span;

static inline int64_t span_length(Span span)
{
    return larger(span.end - span.first, 0);
}

static inline Span span_hull(Span a, Span b)
{
    if (!span_length(a) || !span_length(b))
        return span_length(a) ? a : b;
    return (Span){smaller(a.first, b.first), larger(a.end, b.end)};
}

static inline Span span_overlap(Span a, Span b)
{
    return (Span){larger(a.first, b.first), smaller(a.end, b.end)};
}

static inline Span span_scaled(Span span, int64_t factor)
{
    return (Span){span.first * factor, span.end * factor};
}

#endif
