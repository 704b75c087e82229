/* The work-items that share an item, and how they wait for each other and exchange values. */
#ifndef JCL_TRANSLATE_REWRITE_TEAMS_TEAM_H
#define JCL_TRANSLATE_REWRITE_TEAMS_TEAM_H

#include "translate/lower/tree/tree.h"

typedef VECTOR(uint32_t) LocalArrays;

typedef struct {
    Lowering *lowering;
    uint32_t size;            /* a power of two */
    uint32_t count;           /* of teams in a group */
    bool is_across;           /* neighbouring work-items are in different teams */
    IrValue *member, *index;  /* within the team, and of the team within its group */
    IrValue *is_leader;       /* the one member that carries out the item's stores outside dealt loops */
    IrValue *warp_mask;       /* the lanes that can exchange values by shuffles; null if none can */
    LocalArrays *term_arrays; /* those of its folds so far, which later ones use again */

    /* These are null unless the group's first work-items fold for all its teams: whether this is one of
     * those, and for which team. */
    IrValue *is_folder, *folded_team;

    /* These are null unless an item spans several groups, each of which is then a *part*. */
    IrValue *part, *part_count, *phase;
} Team;

/* Divides the group into teams of that size. */
Team team_new(Cursor *at, uint32_t size, bool is_across);

/* What each member has written is then visible to the others. */
void team_sync(const Team *team, Cursor *at);
/* Gives each of the variables the value that it has in member 0. */
void team_broadcast(const Team *team, Cursor *at, Values variables);

/* Assigns to the variables what comes of merging them with the values of another member. */
typedef struct {
    Values variables;
    void (*add)(Cursor *at, const void *data, IrValue *const *others);
    const void *data;
} Merge;

/* Merges the variables of all members, who all get the same result. Runs of `alike` members hold the same
 * values, and count once. */
void team_combine(const Team *team, Cursor *at, const Merge *merge, uint32_t alike);

/* A local array for values of that type, with that many places for each team. */
uint32_t team_add_array(const Team *team, IrType type, uint32_t places, const char *name);
/* The position in such an array, if each team's places lie together. */
IrValue *team_add_position(const Team *team, Cursor *at, uint32_t places, IrValue *place);
/* These keep a bool as an int. */
void team_add_store(Cursor *at, uint32_t memory, IrValue *position, IrValue *value);
IrValue *team_add_load(Cursor *at, uint32_t memory, IrType type, IrValue *position);

/* Any value as the bits of an integer, and back. */
IrValue *team_add_bits(Cursor *at, IrValue *value);
IrValue *team_add_from_bits(Cursor *at, IrType type, IrValue *bits);

#endif
