/* One OpenCL C program for a translation: for one kind of device, with some checks dropped. */
#ifndef JCL_TRANSLATE_VARIANT_H
#define JCL_TRANSLATE_VARIANT_H

#include "translate/plan.h"

/* What the target can do, without saying which device it is. */
typedef struct {
    bool is_cpu;
    bool has_doubles;
    bool has_float_denormals;
    bool feigns_flushing;          /* for tests; see lower/tree/feign_flushing.c */
    bool has_exact_float_division; /* it will be built with -cl-fp32-correctly-rounded-divide-sqrt */
    bool lacks_fma;                /* its fma of floats is not known to be exact */
    bool has_loose_floats;         /* it may round toward zero, or lack NaN and the infinities */
    bool has_long_atomics;
    bool has_volta_ptx;           /* it takes inline PTX, for NVIDIA's compute capability 7.0 or later */
    bool lacks_device_fence;      /* no known fence orders accesses between its groups */
    bool fuses_constant_products; /* see lower/graph/hide_products.c */
    bool folds_zeros;             /* see lower/graph/hide_zeros.c */
    /* Its vectoriser regroups the floating-point sums of any loop that does not forbid it. */
    bool reorders_sums;
    /* With continuations, PoCL compiles a kernel that has no barrier by a mixture of its two methods, and
     * that crashes where branches choose among private arrays. */
    bool needs_barrier_with_private_arrays;
    /* The driver turns a group into loops over its items, and copes only with barriers that all of them reach
     * unconditionally. */
    bool runs_groups_as_loops;
    /* If not 0, that many neighbouring work-items can exchange values by shuffles and wait for each other
     * alone, and a barrier does not wait for work-items that have returned. */
    uint32_t warp_size;
    uint32_t compute_units;
    uint32_t argument_bytes;
    uint32_t local_bytes;
    uint32_t vector_width; /* how many floats its SIMD registers hold; matters only for a CPU */
} Target;

/* How several work-items share one item. Zeroed means that they do not. */
typedef struct {
    uint32_t size;     /* work-items for each item, within a group */
    bool is_across;    /* neighbouring work-items have neighbouring items, not neighbouring rounds */
    bool runs_in_step; /* all items reach their loops together, so a warp's teams can share their shuffles */
    bool folds_together;    /* the group's first work-items fold the exact sums of all its teams */
    bool shares_long_items; /* an item gets a team only if its loop is long; `size` is then 1 */
    uint32_t spans_groups;  /* if not 0, each item gets so many groups that the launch has about this many */
    uint32_t least_rounds;  /* of the longest loop, where all items have the same */
    uint32_t least_items, most_items; /* 0 for no limit */
} TeamShape;

/* Ways to do the same items faster, with the same results (docs/dev/rewrites.md). Zeroed means none. */
typedef struct {
    uint32_t lanes;            /* neighbouring items in each work-item: 1, 2, 4, 8 or 16 */
    uint32_t rows;             /* and that many rows of those */
    uint32_t group[2];         /* work-items in a group */
    uint32_t least_work_items; /* with fewer, too much of the device would be idle */
    bool is_split;             /* the flat id, which the kernel splits by / and %, runs as a grid */
    bool is_aligned; /* vectors are accessed whole, which needs rows of a multiple of `lanes` elements */
    bool has_fixed_bounds;   /* small loop bounds are taken to be as in the request's sample */
    uint32_t lane_dimension; /* the id that changes places with the first */
    uint32_t product_depth;  /* if not 0, the loop of a product reads tiles of that many rounds */
    bool has_vector_loops;   /* the driver may run the rounds of loops as vectors */
    TeamShape team;
    bool has_tiles;
    uint32_t repeats; /* if not 0, each work-item does that many items in turn, and small atomic arrays go in
                         bins */
    bool has_keyed_bins; /* the elements that come first claim the bins, so an array may be of any length */
    bool is_forced;      /* cover a launch even where that cannot pay */
} Rewrites;

/* In statements and operations; see lower/tree/cut_parts.c. Zeroed means that any kernel is one function. */
typedef struct {
    uint32_t whole; /* a heavier kernel is cut into parts, which become functions */
    uint32_t part;  /* about the most for one of those */
} PartWeights;

/* On a GPU, a window starts at a multiple of this many elements, and a buffer where it was allocated. */
enum { WINDOW_ALIGNMENT = 16 };
/* Room for the local memory that guarding barriers takes, and for the padding that drivers put after it. */
enum { BARRIER_LOCAL_BYTES = 256 };
enum { SCRATCH_BYTES = 4 << 20 };

typedef struct {
    Target target;
    BitSet dropped;             /* fault sites to leave unchecked */
    const uint32_t *capacities; /* by memory, for the private ones that have none; may be null */
    const LaunchFacts *sample;  /* a launch that later ones may be like, for the rewrites; may be null */
    bool may_fix_bounds;
    bool is_windowed;       /* buffers hold only a part of their memory, from ARGUMENT_WINDOW on */
    bool is_padded;         /* the range is rounded up, and items from ARGUMENT_ID_END on must do nothing */
    bool has_group_offsets; /* an enqueue may hold only some of the groups that the kernel sees */
    bool skips_after_fault; /* do nothing if the record holds a fault from an earlier ARGUMENT_STEP */
    bool is_local_memory_full; /* the kernel's arrays leave less than BARRIER_LOCAL_BYTES of it */
    bool has_flat_marks;       /* see Plan.needs_flat_marks */
    bool defers_checks;        /* see lower/graph/defer_checks.c */
    PartWeights part_weights;
    Rewrites rewrites; /* one of variant_candidates, which pads whatever `is_padded` says */
    bool validate;
    IrDump dump;
} VariantRequest;

typedef enum {
    ARGUMENT_BUFFER,       /* memory `index` */
    ARGUMENT_LOCAL,        /* the size of the local memory `index`, one element at least */
    ARGUMENT_WINDOW,       /* long: the index of the first element that the buffer of memory `index` holds */
    ARGUMENT_PARAMETER,    /* parameter `index`: 8 bytes for J and D, else the low 4 */
    ARGUMENT_PARAMETERS,   /* a buffer with all parameters, 8 bytes each, when they do not fit as arguments */
    ARGUMENT_FAULT_RECORD, /* a buffer with a FaultRecord */
    ARGUMENT_GLOBAL_SIZE,  /* int: of the whole launch, in dimension `index` */
    ARGUMENT_ID_FIRST,     /* int: the id of this enqueue's first item */
    ARGUMENT_ID_END,       /* int: the id after its last */
    ARGUMENT_GROUP_FIRST,  /* int: the id of its first group */
    ARGUMENT_GROUP_COUNT,  /* int: of the whole launch */
    ARGUMENT_PHASE,        /* int: counts from 0 the enqueues of a variant that has several */
    ARGUMENT_SCRATCH,      /* a buffer of SCRATCH_BYTES, which keeps its contents from phase to phase */
    ARGUMENT_PASS,         /* int */
    ARGUMENT_STEP,         /* int: counts from 1 the enqueues that share a fault record */
} ArgumentKind;

typedef struct {
    ArgumentKind kind;
    uint32_t index;
} Argument;

static inline bool is_memory_argument(Argument argument)
{
    return argument.kind == ARGUMENT_BUFFER || argument.kind == ARGUMENT_LOCAL ||
           argument.kind == ARGUMENT_SCRATCH;
}

typedef struct {
    Arena arena;
    const char *source;
    const char *kernel_name;
    VECTOR(Argument) arguments; /* in the kernel's order */
    bool can_fault;
    bool takes_driver_offset; /* in place of ARGUMENT_ID_FIRST for the first dimension */
    size_t private_bytes;     /* in arrays and in the variables that it lends to parts, for each work-item */
    size_t local_bytes;       /* that the kernel declares itself, besides each ARGUMENT_LOCAL */
    Rewrites rewrites;
    const char *description; /* names the rewrites, each after a comma and a space */
    uint32_t extra_phases;   /* it must be enqueued that many times more */
    uint32_t scratch_values; /* longs for each part of an item that spans groups */
    bool guards_own_ids;     /* the rewrite has seen to work-items past the end */
    bool needs_whole_groups; /* padding would do harm */
    /* Doing an item twice does no harm, so the last block in this dimension moves back to end where the
     * launch does. */
    bool overlaps[2];
    struct Premises *premises; /* what the rewrites take for granted */
} Variant;

/* Null on failure. */
Variant *variant_new(const Translation *translation, const VariantRequest *request, Failure *failure);
void variant_free(Variant *variant);

enum { MAX_CANDIDATES = 15 };

/* For tests: the kind of rewrite that is offered wherever it is legal, in place of those that should pay. */
typedef enum { FORCE_NOTHING, FORCE_LANES_AND_TILES, FORCE_TEAMS, FORCE_PRODUCTS } ForcedRewrites;

/* Lists the rewrites worth trying for the request, the most promising first, and returns their count. Start
 * with the first that covers the launch. Returns -1 after a failure that is jcl's own fault. */
int variant_candidates(const Translation *translation, const VariantRequest *request, ForcedRewrites forced,
                       Rewrites candidates[MAX_CANDIDATES], Failure *failure);

/* The part of a launch that a rewritten variant can do. The plain variant must do the rest. */
typedef struct {
    Span ids[3];
    Span grid[3];        /* for ARGUMENT_ID_FIRST and ARGUMENT_ID_END */
    int64_t step[3];     /* pieces of it that are multiples of this are covered whole */
    uint32_t dimensions; /* of the enqueue, which may have more than the range */
    size_t global[3], local[3];
    bool is_wasteful; /* another variant would do these ids better */
} Geometry;

/* Whether the bounds that it has fixed, if any, are those of these parameters. */
bool variant_has_bounds_of(const Variant *variant, const int64_t *parameters);
/* False if the variant can do none of `facts->ids`. Takes nanoseconds, and allocates nothing. */
bool variant_geometry(const Variant *variant, const LaunchFacts *facts, Geometry *geometry);

#endif
