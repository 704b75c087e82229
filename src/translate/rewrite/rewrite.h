/* Declares the passes that carry out a variant's Rewrites, and the survey that decides which to try.
 * variant.c gives their order. */
#ifndef JCL_TRANSLATE_REWRITE_REWRITE_H
#define JCL_TRANSLATE_REWRITE_REWRITE_H

#include "translate/lower/tree/uniformity.h"

/* Looking at a loop takes a walk through the kernel, so a kernel with more of them gets neither teams nor
 * products. */
enum { MAX_STUDIED_LOOPS = 64 };

/* On the graph. */
void rewrite_fix_bounds(Lowering *lowering);
void rewrite_assume_guards(Lowering *lowering);
void rewrite_join_conditions(Lowering *lowering);
void rewrite_split_id(Lowering *lowering);
void rewrite_swap_ids(Lowering *lowering);
void rewrite_keep_checks_together(Lowering *lowering);
void rewrite_join_sums(Lowering *lowering);

/* On a raw tree whose loops are closed. */
/* It sets the variant's `has_tiles` to whether any loop got tiles, and leaves dead code for lower_prune. */
void rewrite_tiles(Lowering *lowering);
void rewrite_normalise_loops(Lowering *lowering);
void rewrite_product(Lowering *lowering);
void rewrite_teams(Lowering *lowering);
void rewrite_vector_loops(Lowering *lowering);
void rewrite_lanes(Lowering *lowering);
bool rewrite_can_bin(const Lowering *lowering);
void rewrite_bins(Lowering *lowering);

/* The id along which neighbours touch the fewest cache lines. */
uint32_t rewrite_best_lane_dimension(const Lowering *lowering);
/* Whether some access runs along memory with the second id, and across it with the first. */
bool rewrite_is_transpose(const Lowering *lowering);

typedef struct {
    bool can_tile;
    size_t carried_bytes, operand_bytes; /* for each item, and for each item and round */
} ProductSurvey;

ProductSurvey rewrite_survey_product(Lowering *lowering);

/* The fields are explained by those of TeamShape. */
typedef struct {
    bool can_deal, can_span, can_share, can_fold_together, runs_in_step;
    bool may_fault; /* in a dealt loop */
    bool can_vectorise;
    bool has_ordered;          /* some variable must be folded in order */
    bool has_known_rounds;     /* all items have the same longest loop, whose length the launch shows */
    bool has_short_inner_loop; /* each round of the longest loop reads a short run of memory */
    size_t shared_bytes;       /* of private arrays that each team needs in local memory */
    /* The accesses in dealt loops that run along memory only by round, and only by item. */
    uint32_t along, across;
} TeamSurvey;

TeamSurvey rewrite_survey_teams(Lowering *lowering);

/* Describes the kernel as it would run with neighbours in both dimensions sharing a work-item. The counts are
 * of operations. */
typedef struct {
    bool can_rewrite, can_widen, can_fix_bounds, can_split, can_tile, can_bin;
    bool has_rows; /* it uses the second id, or its flat id can be split */
    bool has_loops;
    bool has_parting_loops; /* neighbours may leave a loop at different times */
    bool has_masked_accesses;
    bool has_private_memory, is_transpose;
    uint32_t loop_count;
    uint32_t math_calls;     /* of inexact functions; one on doubles counts twice */
    uint32_t lane_dimension; /* the best one, counted after any that the survey itself had swapped */
    ProductSurvey product;
    TeamSurvey team; /* from a survey of its own */
    uint32_t size;
    uint32_t carried; /* the most variables that a loop keeps for each item */
    /* These count an operation in a loop many times. */
    uint64_t work;
    uint64_t masked;          /* where some lanes may be off */
    uint64_t lane_by_lane;    /* gathers, atomics and others that vectors do not speed up */
    uint64_t shared_by_lanes; /* loads in loops that serve all lanes of one row */
    uint64_t shared_by_rows;  /* or one lane of all rows */
} Survey;

Survey rewrite_survey(Lowering *lowering);
uint32_t rewrite_choose(const Survey *survey, const Target *target, ForcedRewrites forced, Rewrites *list);
/* For Variant's `description`. */
const char *rewrite_describe(Arena *arena, const Rewrites *rewrites);

#endif
