/* In a product of matrices, and in its kin, each round of a loop combines a value that is the same along a
 * row of items with one that is the same along a column. A group computes a tile of each kind into local
 * memory, and each work-item then does a block of items from there, in registers:
 *
 *     fetch the first tiles into variables
 *     for each tile of rounds:
 *         barrier; store the variables in local memory; barrier
 *         fetch the next tiles, which arrive while these are used
 *         for each round in the tile, unrolled: the old body, reading local memory
 *     the old loop, for the rounds that are left
 *
 * Items past the end of the range help to fetch, take the last item's ids until the loop is over, and then
 * leave. */
#include "translate/rewrite/counted_loop.h"
#include "translate/rewrite/premises.h"
#include "translate/rewrite/rewrite.h"
#include "translate/rewrite/strides.h"

enum { MAX_OPERANDS = 4, LEAST_TILES = 2 };
/* Spreads a tile's rounds over the banks, and keeps them aligned for wide loads. */
enum { TILE_PADDING = 4 };

/* What a value depends on, as bits. The first two are the ids of those dimensions. */
enum { ON_COLUMN = 1, ON_ROW = 2, ON_ROUND = 4, ON_MEMORY = 8, ON_OTHER = 16 };

/* A value that goes through a tile. */
typedef struct {
    IrValue *value;
    uint32_t dimension;
    bool runs_along_rounds; /* in memory, so neighbouring work-items should fetch neighbouring rounds */
    uint32_t tile;
    Values ahead; /* the variables that hold a work-item's share of the next tile */
} Operand;

typedef struct {
    Lowering *lowering;
    CountedLoop counted;
    IrValue *distance;
    Statements before; /* all that precedes the loop */
    /* `if (j < i) return;`, or null. In items that pass, the id in `low_dimension` is at most the other. */
    Statement *diagonal;
    uint32_t low_dimension;
    bool is_strict;
    uint8_t *depends; /* by value id */
    VECTOR(Operand) operands;
} Product;

static bool ends_the_item(const Statement *arm)
{
    const Statement *last = arm->kind == STATEMENT_EXIT ? arm->target->next : arm;
    return last && last->kind == STATEMENT_RETURN && !last->value;
}

static bool match_diagonal(Product *p, Statement *branch)
{
    bool passes_if = branch->value->op == IR_NOT;
    const IrValue *test = passes_if ? branch->value->args[0] : branch->value;
    /* A window, or a flat id, would not have the other side's elements. */
    if (p->lowering->is_split || p->lowering->request->is_windowed)
        return false;
    if (p->diagonal || test->op < IR_LT || test->op > IR_GE || !ends_the_item(branch->body) ||
        test->args[0]->op != IR_GLOBAL_ID || test->args[1]->op != IR_GLOBAL_ID ||
        test->args[0]->index + test->args[1]->index != 1)
        return false;
    IrOp op = passes_if ? test->op : ir_opposite(test);
    p->diagonal = branch;
    p->low_dimension = test->args[op == IR_GT || op == IR_GE]->index;
    p->is_strict = op == IR_LT || op == IR_GT;
    return true;
}

/* Every item must reach the loop, and must have done nothing that it could not do twice. */
static Statement *find_first_loop(Product *p)
{
    for (Statement *statement = p->lowering->body; statement;
         statement = statement->kind == STATEMENT_SCOPE ? statement->body : statement->next) {
        if (statement->kind == STATEMENT_LOOP)
            return statement;
        if ((statement->kind == STATEMENT_IF && !match_diagonal(p, statement)) || is_jump(statement) ||
            (statement->kind == STATEMENT_DO && ir_has_trait(statement->value, TRAIT_EFFECT)))
            break;
        VECTOR_PUSH(p->lowering->arena, &p->before, statement);
    }
    return NULL;
}

static void find_dependences(Product *p, Statements statements)
{
    for (uint32_t s = 0; s < statements.count; s++) {
        const Statement *statement = statements.items[s];
        const IrValue *value = statement->value;
        if (statement->kind != STATEMENT_DO)
            continue;
        uint8_t bits = !ir_is_access(value)                        ? 0
                       : memory_of(p->lowering, value)->is_written ? ON_OTHER
                                                                   : ON_MEMORY;
        for (uint32_t i = 0; i < value->arg_count; i++)
            bits |= is_variable(value->args[i]) && value->args[i] != p->counted.counter
                        ? ON_OTHER
                        : p->depends[value->args[i]->id];
        p->depends[value->id] = bits;
    }
}

static uint8_t depends_of(const Product *p, const IrValue *value)
{
    return is_variable(value) ? ON_OTHER : p->depends[value->id];
}

static bool can_be_tiled(const Product *p, const IrValue *value)
{
    uint8_t bits = depends_of(p, value);
    return bits == (ON_COLUMN | ON_ROUND | ON_MEMORY) || bits == (ON_ROW | ON_ROUND | ON_MEMORY);
}

/* Whether something uses the value that is not itself for a tile of the same kind. */
static bool is_last_of_its_kind(const Product *p, const IrValue *value)
{
    for (uint32_t s = 0; s < p->counted.round.count; s++) {
        const Statement *user = p->counted.round.items[s];
        if (user->kind != STATEMENT_DO && user->value == value)
            return true;
        for (uint32_t i = 0; user->kind == STATEMENT_DO && i < user->value->arg_count; i++)
            if (user->value->args[i] == value &&
                (p->depends[user->value->id] != p->depends[value->id] || user->value->type == IR_BOOL))
                return true;
    }
    return false;
}

static bool runs_along_rounds(const Product *p, const Stride *strides, const IrValue *value, uint32_t depth)
{
    if (value->op == IR_LOAD && stride_is_near(p->lowering, strides, value))
        return true;
    for (uint32_t i = 0;
         depth && counted_loop_makes(&p->counted, value) && !is_variable(value) && i < value->arg_count; i++)
        if (runs_along_rounds(p, strides, value->args[i], depth - 1))
            return true;
    return false;
}

static bool find_operands(Product *p)
{
    const Stride *strides = strides_find(p->lowering, p->counted.round, p->counted.counter, p->counted.step);
    uint8_t kinds = 0;
    for (const Statement *statement = p->counted.test->next; statement; statement = statement->next) {
        IrValue *value = statement->value;
        if (statement->kind != STATEMENT_DO || value->type == IR_BOOL || !can_be_tiled(p, value) ||
            !is_last_of_its_kind(p, value))
            continue;
        kinds |= p->depends[value->id];
        VECTOR_PUSH(p->lowering->arena, &p->operands,
                    (Operand){value, (p->depends[value->id] & ON_ROW) != 0,
                              .runs_along_rounds = runs_along_rounds(p, strides, value, MAX_OPERANDS)});
    }
    return (kinds & ON_COLUMN) && (kinds & ON_ROW) && p->operands.count <= MAX_OPERANDS;
}

/* The header may only test the counter and note the values that outlive the loop. A tile's rounds do without
 * it. */
static bool has_plain_header(const Lowering *lowering, const CountedLoop *counted)
{
    Statements body = tree_list(lowering, counted->test->next);
    for (const Statement *statement = counted->loop->body; statement != counted->test;
         statement = statement->next)
        if (statement->kind == STATEMENT_DO &&
            (statement->value->type != IR_BOOL || tree_uses(body, statement->value)))
            return false;
    return true;
}

/* Items on the wrong side of the diagonal run the loop too. That is safe for whatever depends on one id
 * alone, since the premise leaves only rows and columns in which some other item does the same. Under a
 * branch, that other item must also take the same way. */
static bool is_safe_off_diagonal(const Product *p, Statements statements)
{
    uint8_t branches = 0;
    for (uint32_t s = 0; p->diagonal && s < statements.count; s++) {
        const Statement *statement = statements.items[s];
        const IrValue *value = statement->value;
        if (statement->kind == STATEMENT_IF && statement != p->diagonal)
            branches |= depends_of(p, value);
        if (statement->kind != STATEMENT_DO || ir_can_speculate(value))
            continue;
        uint8_t bits = p->depends[value->id] | (counted_loop_always_does(&p->counted, value) ? 0 : branches);
        if (bits & ON_OTHER || (bits & ON_COLUMN && bits & ON_ROW))
            return false;
    }
    return true;
}

static bool match(Product *p)
{
    Lowering *lowering = p->lowering;
    const CountedLoop *counted = &p->counted;
    Statement *loop = find_first_loop(p);
    if (!loop || !counted_loop_match(lowering, loop, &p->counted) || counted->may_fault ||
        counted->has_effects || counted->has_inner_loop || tree_last(counted->test) != counted->back_edge ||
        !has_plain_header(lowering, counted))
        return false;
    IrValue *ids[] = {ir_leaf(lowering->function, IR_GLOBAL_ID, IR_INT, 0),
                      ir_leaf(lowering->function, IR_GLOBAL_ID, IR_INT, 1)};
    p->distance = counted_loop_distance(lowering, p->before, counted);
    p->depends = ARENA_ARRAY(lowering->arena, uint8_t, lowering->function->value_count);
    p->depends[ids[0]->id] = ON_COLUMN;
    p->depends[ids[1]->id] = ON_ROW;
    p->depends[counted->counter->id] = ON_ROUND;
    find_dependences(p, p->before);
    find_dependences(p, counted->round);
    const IrValue *start = counted_loop_start(p->before, counted->counter)->value;
    return p->distance && !is_variable(start) && !is_variable(counted->bound) &&
           !((p->depends[start->id] | p->depends[counted->bound->id]) & ~ON_MEMORY) &&
           is_safe_off_diagonal(p, p->before) && is_safe_off_diagonal(p, counted->round) && find_operands(p);
}

ProductSurvey rewrite_survey_product(Lowering *lowering)
{
    Product p = {.lowering = lowering};
    if (!match(&p))
        return (ProductSurvey){0};
    ProductSurvey survey = {.can_tile = true};
    for (uint32_t i = 0; i < p.counted.carried.count; i++)
        survey.carried_bytes += element_size(element_of_type(p.counted.carried.items[i].variable->type));
    for (uint32_t i = 0; i < p.operands.count; i++)
        survey.operand_bytes += element_size(element_of_type(p.operands.items[i].value->type));
    return survey;
}

typedef struct {
    const Product *product;
    uint32_t depth;    /* rounds in a tile */
    uint32_t sides[2]; /* items in a group */
    uint32_t workers;
    IrValue *worker, *start;
    IrValue *origins[2], *last_ids[2];
} Tiler;

static uint32_t pitch_of(const Tiler *t, const Operand *operand)
{
    uint32_t lanes = operand->dimension ? 1 : t->product->lowering->request->rewrites.lanes;
    return t->sides[operand->dimension] +
           (operand->runs_along_rounds ? (uint32_t)larger(TILE_PADDING, lanes) : 0);
}

/* The round and the item within the tile that a work-item fetches as the share with that number. */
static void add_share(const Tiler *t, Cursor *at, const Operand *operand, uint32_t number, IrValue **round,
                      IrValue **item)
{
    Lowering *lowering = at->lowering;
    IrValue *width =
        lowering_int(lowering, operand->runs_along_rounds ? t->depth : t->sides[operand->dimension]);
    IrValue *low = add_binary(at, IR_UNSIGNED_REM, t->worker, width);
    IrValue *high = add_exact(at, IR_ADD, add_binary(at, IR_UNSIGNED_DIV, t->worker, width),
                              lowering_int(lowering, number * (t->workers / width->bits)));
    *round = operand->runs_along_rounds ? low : high;
    *item = operand->runs_along_rounds ? high : low;
}

static void add_fetch(const Tiler *t, Cursor *at, IrValue *tile)
{
    const Product *p = t->product;
    Lowering *lowering = at->lowering;
    IrValue *step = lowering_int(lowering, p->counted.step);
    IrValue *first =
        add_binary(at, IR_ADD, t->start,
                   add_binary(at, IR_MUL, tile, lowering_int(lowering, t->depth * p->counted.step)));
    for (const Operand *operand = p->operands.items; operand < p->operands.items + p->operands.count;
         operand++)
        for (uint32_t i = 0; i < operand->ahead.count; i++) {
            uint32_t d = operand->dimension;
            IrValue *round = NULL;
            IrValue *item = NULL;
            add_share(t, at, operand, i, &round, &item);
            IrValue **twins = ARENA_ARRAY(lowering->arena, IrValue *, lowering->function->value_count);
            twins[p->counted.counter->id] = add_exact(at, IR_ADD, first, add_exact(at, IR_MUL, round, step));
            twins[ir_leaf(lowering->function, IR_GLOBAL_ID, IR_INT, d)->id] =
                add_binary(at, IR_MIN, add_exact(at, IR_ADD, t->origins[d], item), t->last_ids[d]);
            add_assign(at, operand->ahead.items[i],
                       counted_loop_add_again(at, &p->counted, twins, operand->value));
        }
}

static IrValue *add_tile_position(const Tiler *t, Cursor *at, const Operand *operand, IrValue *round,
                                  IrValue *item)
{
    IrValue *pitch = lowering_int(at->lowering, pitch_of(t, operand));
    return add_exact(at, IR_ADD, add_exact(at, IR_MUL, round, pitch), item);
}

static void add_tile_stores(const Tiler *t, Cursor *at)
{
    const Product *p = t->product;
    add_barrier(at);
    for (const Operand *operand = p->operands.items; operand < p->operands.items + p->operands.count;
         operand++)
        for (uint32_t i = 0; i < operand->ahead.count; i++) {
            IrValue *round = NULL;
            IrValue *item = NULL;
            add_share(t, at, operand, i, &round, &item);
            add_store(at, operand->tile, add_tile_position(t, at, operand, round, item),
                      operand->ahead.items[i]);
        }
    add_barrier(at);
}

/* Moves the loop's body, less its closing `continue`, into a loop over the tile. */
static void add_tile_rounds(const Tiler *t, Cursor *at, Statement *old_body)
{
    const Product *p = t->product;
    Lowering *lowering = at->lowering;
    IrValue *round = tree_variable_new(lowering, IR_INT, 0, "round");
    Cursor body;
    Statement *loop =
        add_counted_loop(at, &body, round, lowering_int(lowering, 0), lowering_int(lowering, t->depth));
    loop->unroll = lowering->request->target.is_cpu ? 0 : t->depth;
    for (const Operand *operand = p->operands.items; operand < p->operands.items + p->operands.count;
         operand++) {
        IrValue *item = ir_leaf(lowering->function, IR_ID_IN_GROUP, IR_INT, operand->dimension);
        expression_become_copy(operand->value, add_load(&body, operand->tile, operand->value->type,
                                                        add_tile_position(t, &body, operand, round, item)));
    }
    for (Statement *statement = old_body, *next; (next = statement->next); statement = next)
        if (add_statement(&body, statement)->target == p->counted.loop)
            statement->target = loop;
    add_counted_loop_end(&body, loop, round, 1);
}

static Tiler tiler_new(Product *p, Cursor *top, Cursor *before)
{
    Lowering *lowering = p->lowering;
    const Rewrites *rewrites = &lowering->request->rewrites;
    Tiler t = {p,
               rewrites->product_depth,
               {rewrites->group[0] * rewrites->lanes, rewrites->group[1] * rewrites->rows},
               .workers = rewrites->group[0] * rewrites->group[1]};
    for (uint32_t d = 0; d < 2; d++) {
        IrValue *earlier = add_exact(top, IR_MUL, ir_leaf(lowering->function, IR_GROUP_ID, IR_INT, d),
                                     lowering_int(lowering, t.sides[d]));
        t.origins[d] = add_exact(top, IR_ADD, ir_leaf(lowering->function, IR_ID_FIRST, IR_INT, d), earlier);
        t.last_ids[d] = add_exact(top, IR_SUB, ir_leaf(lowering->function, IR_ID_END, IR_INT, d),
                                  lowering_int(lowering, 1));
    }
    IrValue *rows_before = add_exact(top, IR_MUL, ir_leaf(lowering->function, IR_LOCAL_ID, IR_INT, 1),
                                     lowering_int(lowering, rewrites->group[0]));
    t.worker = add_exact(top, IR_ADD, rows_before, ir_leaf(lowering->function, IR_LOCAL_ID, IR_INT, 0));
    t.worker->name = "worker";
    /* A fetch is for other items than the work-item's own, so it must also repeat what led up to the loop. */
    for (uint32_t s = 0; s < p->before.count; s++)
        if (p->before.items[s]->kind == STATEMENT_DO &&
            p->depends[p->before.items[s]->value->id] & (ON_COLUMN | ON_ROW))
            bitset_add(p->counted.made, p->before.items[s]->value->id);
    t.start = add_unary(before, IR_COPY, p->counted.counter);
    for (Operand *operand = p->operands.items; operand < p->operands.items + p->operands.count; operand++) {
        uint32_t side = t.sides[operand->dimension];
        operand->tile = tree_add_local_memory(lowering, element_of_type(operand->value->type),
                                              t.depth * pitch_of(&t, operand), "tile");
        for (uint32_t i = 0; i < t.depth * side / t.workers; i++)
            VECTOR_PUSH(lowering->arena, &operand->ahead,
                        tree_variable_new(lowering, operand->value->type, 0, "ahead"));
    }
    return t;
}

/* `early` are the statements up to the end of the loop. */
static void guard_ids(const Tiler *t, Cursor *top, Statements early)
{
    Lowering *lowering = top->lowering;
    Cursor after = cursor_in(top, &t->product->counted.test->body);
    IrValue *is_past[2];
    for (uint32_t d = 0; d < 2; d++) {
        IrValue *id = ir_leaf(lowering->function, IR_GLOBAL_ID, IR_INT, d);
        IrValue *clamped = add_binary(top, IR_MIN, id, t->last_ids[d]);
        for (uint32_t s = 0; s < early.count; s++) {
            Statement *statement = early.items[s];
            statement->value = statement->value == id ? clamped : statement->value;
            for (uint32_t i = 0; statement->kind == STATEMENT_DO && i < statement->value->arg_count; i++)
                statement->value->args[i] =
                    statement->value->args[i] == id ? clamped : statement->value->args[i];
        }
        is_past[d] = add_binary(&after, IR_GT, id, t->last_ids[d]);
    }
    add_jump_if(&after, add_binary(&after, IR_OR, is_past[0], is_past[1]), STATEMENT_RETURN, NULL);
}

/* The test moves behind the loop, and a group whose items would all fail it leaves at once. */
static void postpone_diagonal(const Tiler *t, Cursor *top)
{
    const Product *p = t->product;
    Lowering *lowering = p->lowering;
    uint32_t low = p->low_dimension;
    premise_add(lowering, PREMISE_DIAGONAL, low, lowering_int(lowering, p->is_strict));
    *tree_place_of(&lowering->body, p->diagonal) = p->diagonal->next;
    add_statement(&(Cursor){lowering, &p->counted.test->body, NULL}, p->diagonal);
    IrValue *high_end = add_exact(top, IR_ADD, t->origins[!low], lowering_int(lowering, t->sides[!low]));
    add_jump_if(top, add_binary(top, IR_GE, t->origins[low], high_end), STATEMENT_RETURN, NULL);
}

void rewrite_product(Lowering *lowering)
{
    Product p = {.lowering = lowering};
    if (!match(&p))
        fail(lowering->arena->failure, FAILURE_REFUSED, "the kernel is no product");
    const CountedLoop *counted = &p.counted;
    Statement *prologue = NULL;
    Cursor top = {lowering, &prologue, NULL};
    Cursor at = {lowering, tree_place_of(&lowering->body, counted->loop), counted->loop->source};
    Tiler t = tiler_new(&p, &top, &at);
    if (!lowering->request->rewrites.is_forced)
        counted_loop_assume_rounds(lowering, counted, p.distance, LEAST_TILES * t.depth);
    Statement *old_body = counted->test->next;
    counted->test->next = tree_copy(lowering, old_body);
    Statements early = tree_list(lowering, counted->test->next);

    IrValue *zero = lowering_int(lowering, 0);
    IrValue *tiles = add_binary(&at, IR_UNSIGNED_DIV, counted_loop_add_rounds(&at, counted),
                                lowering_int(lowering, t.depth));
    IrValue *last_tile = add_exact(&at, IR_SUB, tiles, lowering_int(lowering, 1));
    Statement *scope = add_new(&at, STATEMENT_SCOPE);
    Cursor inside = cursor_in(&at, &scope->body);
    add_jump_if(&inside, add_binary(&inside, IR_EQ, tiles, zero), STATEMENT_EXIT, scope);
    add_fetch(&t, &inside, zero);
    IrValue *tile = tree_variable_new(lowering, IR_INT, 0, "tile");
    Cursor body;
    Statement *loop = add_counted_loop(&inside, &body, tile, zero, tiles);
    add_tile_stores(&t, &body);
    add_fetch(
        &t, &body,
        add_binary(&body, IR_MIN, add_exact(&body, IR_ADD, tile, lowering_int(lowering, 1)), last_tile));
    add_tile_rounds(&t, &body, old_body);
    add_counted_loop_end(&body, loop, tile, 1);
    add_jump(&inside, STATEMENT_EXIT, scope);

    for (uint32_t s = 0; s < p.before.count; s++)
        VECTOR_PUSH(lowering->arena, &early, p.before.items[s]);
    for (uint32_t s = 0; s < counted->round.count; s++)
        VECTOR_PUSH(lowering->arena, &early, counted->round.items[s]);
    if (p.diagonal)
        postpone_diagonal(&t, &top);
    guard_ids(&t, &top, early);
    *top.place = lowering->body;
    lowering->body = prologue;
    lowering->variant->guards_own_ids = true;
    lowering->function->signature->has_barriers = true;
}
