/* Turns an item's code into a team's. */
#ifndef JCL_TRANSLATE_REWRITE_TEAMS_DEAL_H
#define JCL_TRANSLATE_REWRITE_TEAMS_DEAL_H

#include "translate/rewrite/teams/plan.h"
#include "translate/rewrite/teams/team.h"

/* deal.c: replaces the loop, among the statements from `*first` on, by one whose rounds are dealt. */
void team_deal(const Team *team, Statement **first, const DealtLoop *dealt);
/* straight.c: leaves the shared accesses outside the plan's loops to the leader. Members hear what it loads
 * if that is in `shared`, or always if that is null. Call it before any loop is dealt. */
void team_lead_straight_code(const Team *team, Statement **first, const TeamPlan *plan, const BitSet *shared);
/* straight.c: moves a private memory into local memory, once for each team. */
void team_share_private_memory(const Team *team, Statement **first, uint32_t memory);

#endif
