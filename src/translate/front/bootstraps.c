/* invokedynamic: the bootstrap methods that Java's compilers use, each done here as the JDK would do it. */
#include "translate/front/join.h"

#include <string.h>

static const Constant *argument_of(Parser *parser, const Bootstrap *bootstrap, uint32_t index,
                                   ConstantTag tag)
{
    if (index >= bootstrap->argument_count || bootstrap->arguments[index]->tag != tag)
        front_malformed(parser, "a bootstrap method has the wrong arguments");
    return bootstrap->arguments[index];
}

/* In the JDK's template 1 stands for an argument and 2 for a constant. Here constants become parts too. */
static void concatenate(Parser *parser, const Constant *site)
{
    MethodType type = method_type_read(parser->scratch, site->descriptor);
    const Value *arguments = front_pop_arguments(parser, type);
    char *template = NULL;
    if (site->bootstrap->argument_count)
        template =
            arena_strdup(parser->scratch, argument_of(parser, site->bootstrap, 0, CONSTANT_STRING)->text);
    else
        template = memset(arena_alloc(parser->scratch, type.parameter_count + 1, 1), 1, type.parameter_count);
    VECTOR(Value) parts = {0};
    Text letters = {.arena = parser->scratch};
    uint32_t argument = 0;
    for (char *mark = strpbrk(template, "\1\2"); mark; mark = strpbrk(mark + 1, "\1\2")) {
        if (*mark == 1 && argument == type.parameter_count)
            front_malformed(parser, "a concatenation has too few arguments");
        uint32_t constant = parts.count - argument + 1;
        text_add_bytes(&letters, *mark == 1 ? type.parameters[argument] : "L", 1);
        Value part =
            *mark == 1 ? arguments[argument++]
                       : front_literal(parser, "java/lang/String",
                                       argument_of(parser, site->bootstrap, constant, CONSTANT_STRING)->text);
        VECTOR_PUSH(parser->scratch, &parts, part);
        *mark = 1;
    }
    front_push(parser, front_defer_concat(parser, template, text_string(&letters), parts.items));
}

static IrValue *is_enum_constant(Parser *parser, Value subject, const char *class_name, const char *name)
{
    Class *type = class_named(parser, class_name);
    front_read_static(
        parser, front_field_find(parser, type, name, arena_format(parser->scratch, "L%s;", class_name)));
    return front_is_same_object(parser, subject, front_pop(parser, 'A'));
}

/* A qualified enum label is EnumDesc.of(ClassDesc.of(class), name), as two dynamic constants. */
static IrValue *is_described_constant(Parser *parser, Value subject, const Bootstrap *description)
{
    const Bootstrap *of_class = argument_of(parser, description, 1, CONSTANT_DYNAMIC)->bootstrap;
    const char *class_name = argument_of(parser, of_class, 1, CONSTANT_STRING)->text;
    return is_enum_constant(parser, subject, text_replace(parser->scratch, class_name, '.', '/'),
                            argument_of(parser, description, 2, CONSTANT_STRING)->text);
}

static void equals_label_case(Parser *parser, Value subject, void *data)
{
    const Constant *label = data;
    const Class *type = first_referent(subject)->type;
    if (!type || !(type->family & FAMILY_BOX)) {
        front_push_primitive(parser, ir_int(&parser->ir, 0));
        return;
    }
    front_push_unboxed(parser, subject, 'I');
    front_push_primitive(parser, ir_binary(&parser->ir, IR_EQ, front_pop(parser, 'I').ir,
                                           ir_int(&parser->ir, (int32_t)label->bits)));
}

/* The subject is on top of the stack, and stays there. */
static IrValue *matches_label(Parser *parser, const Constant *label, const Class *enum_type)
{
    Value subject = *front_stack_top(parser, 1);
    if (label->tag == CONSTANT_CLASS)
        return front_is_instance(parser, subject, class_named(parser, label->text));
    if (label->tag == CONSTANT_DYNAMIC)
        return is_described_constant(parser, subject, label->bootstrap);
    if (label->tag == CONSTANT_STRING && enum_type)
        return is_enum_constant(parser, subject, enum_type->name, label->text);
    if (label->tag == CONSTANT_STRING) {
        front_push(parser, front_literal(parser, "java/lang/String", label->text));
        front_push(parser, subject);
        front_invoke(parser, HANDLE_INVOKE_VIRTUAL, class_named(parser, "java/lang/String"), "equals",
                     "(Ljava/lang/Object;)Z");
        if (!parser->is_live)
            front_refuse_strings(parser);
        return ir_binary(&parser->ir, IR_NE, front_pop(parser, 'I').ir, ir_int(&parser->ir, 0));
    }
    if (label->tag != CONSTANT_INTEGER)
        front_refuse(parser, "use comparisons", "this label of a pattern switch cannot be translated");
    front_for_each_case(parser, subject, NULL, equals_label_case, (void *)label);
    return ir_binary(&parser->ir, IR_NE, front_pop(parser, 'I').ir, ir_int(&parser->ir, 0));
}

/* The first label from `restart` on that matches; -1 for null; else the number of labels. */
static void pattern_switch(Parser *parser, const Constant *site)
{
    IrBuilder *ir = &parser->ir;
    MethodType type = method_type_read(parser->scratch, site->descriptor);
    if (type.parameter_count != 2 || !is_reference(type.parameters[0][0]))
        front_refuse(parser, "use comparisons", "a pattern switch on a primitive cannot be translated");
    bool is_enum = strcmp(site->bootstrap->handle->name, "enumSwitch") == 0;
    const Class *enum_type = is_enum ? class_of_descriptor(parser, type.parameters[0]) : NULL;
    IrValue *restart = front_pop(parser, 'I').ir;
    if (front_expect(parser, *front_stack_top(parser, 1), 'A').referents->count == 0) {
        front_end_unreachable(parser);
        return;
    }
    IrValue *result = ir_int(ir, (int32_t)site->bootstrap->argument_count);
    for (uint32_t i = site->bootstrap->argument_count; i-- > 0;) {
        IrValue *index = ir_int(ir, (int32_t)i);
        IrValue *matches = matches_label(parser, site->bootstrap->arguments[i], enum_type);
        result = ir_select(ir, ir_binary(ir, IR_AND, matches, ir_binary(ir, IR_LE, restart, index)), index,
                           result);
        front_spend(parser, 1);
    }
    front_push_primitive(
        parser, ir_select(ir, front_is_null(parser, front_pop(parser, 'A')), ir_int(ir, -1), result));
}

/* Pushes component `index` of each of the `count` records on top of the stack, and hands them to the static
 * method `name` of the component's box or, for a reference, to Objects' method `general`. Returns the int
 * result. */
static IrValue *on_components(Parser *parser, const Constant *site, uint32_t index, uint32_t count,
                              const char *name, const char *general)
{
    const Constant *getter = argument_of(parser, site->bootstrap, index, CONSTANT_METHOD_HANDLE);
    Field *field = front_field_find(parser, front_class_referred_to(parser, getter->owner), getter->name,
                                    getter->descriptor);
    uint32_t first = parser->state.slots.count - count;
    for (uint32_t i = 0; i < count && parser->is_live; i++)
        front_read_field(parser, parser->state.slots.items[first + i], field);
    bool is_object = is_reference(getter->descriptor[0]);
    const char *type = is_object ? "Ljava/lang/Object;" : getter->descriptor;
    const char *descriptor = arena_format(parser->scratch, "(%s%s)%s", type, count == 2 ? type : "",
                                          is_object && count == 2 ? "Z" : "I");
    if (parser->is_live)
        front_invoke(parser, HANDLE_INVOKE_STATIC,
                     is_object ? class_named(parser, "java/util/Objects") : class_box(parser, type[0]),
                     is_object ? general : name, descriptor);
    return parser->is_live ? front_pop(parser, 'I').ir : ir_int(&parser->ir, 0);
}

enum { FIRST_COMPONENT = 2 };

static void record_hash_code(Parser *parser, const Constant *site)
{
    IrBuilder *ir = &parser->ir;
    IrValue *hash = ir_int(ir, 0);
    front_expect(parser, *front_stack_top(parser, 1), 'A');
    for (uint32_t i = FIRST_COMPONENT; i < site->bootstrap->argument_count && parser->is_live; i++) {
        IrValue *part = on_components(parser, site, i, 1, "hashCode", "hashCode");
        hash = ir_binary(ir, IR_ADD, ir_binary(ir, IR_MUL, hash, ir_int(ir, 31)), part);
    }
    if (parser->is_live)
        *front_stack_top(parser, 1) = primitive(hash);
}

static void answer(Parser *parser, State **answers, bool is_equal)
{
    if (!parser->is_live)
        return;
    parser->state.slots.count -= 2;
    front_push_primitive(parser, ir_int(&parser->ir, is_equal));
    front_wait_at(parser, answers, state_suspend(parser));
}

static void require_equal(Parser *parser, State **answers, IrValue *condition)
{
    State *unequal = front_fork_on(parser, condition);
    if (!unequal)
        return;
    State *equal = parser->is_live ? state_suspend(parser) : NULL;
    state_resume(parser, unequal);
    answer(parser, answers, false);
    if (equal)
        state_resume(parser, equal);
}

static void record_equals(Parser *parser, const Constant *site)
{
    State **answers = ARENA_NEW(parser->scratch, State *);
    const Class *type =
        front_class_referred_to(parser, argument_of(parser, site->bootstrap, 0, CONSTANT_CLASS)->text);
    front_expect(parser, *front_stack_top(parser, 2), 'A');
    Value other = front_expect(parser, *front_stack_top(parser, 1), 'A');
    require_equal(parser, answers, front_is_instance(parser, other, type));
    front_narrow(parser, other, front_instances_among(parser, other.referents, type));
    for (uint32_t i = FIRST_COMPONENT; i < site->bootstrap->argument_count && parser->is_live; i++) {
        IrValue *result = on_components(parser, site, i, 2, "compare", "equals");
        IrOp test = is_reference(site->bootstrap->arguments[i]->descriptor[0]) ? IR_NE : IR_EQ;
        require_equal(parser, answers, ir_binary(&parser->ir, test, result, ir_int(&parser->ir, 0)));
    }
    answer(parser, answers, true);
    join_paths(parser, answers);
}

static void record_method(Parser *parser, const Constant *site)
{
    if (strcmp(site->name, "equals") == 0)
        record_equals(parser, site);
    else if (strcmp(site->name, "hashCode") == 0)
        record_hash_code(parser, site);
    else
        front_refuse_strings(parser);
}

/* Within a kernel, the loops of an @Offload method run as written, and its hooks do nothing. */
static void decline_offload(Parser *parser, const Constant *site)
{
    front_pop_arguments(parser, method_type_read(parser->scratch, site->descriptor));
    if (strstr(site->descriptor, ")Z") || strstr(site->descriptor, ")I"))
        front_push_primitive(parser, ir_int(&parser->ir, 0));
    else if (!strstr(site->descriptor, ")V"))
        front_push(parser, front_reference_to(parser, parser->parse.null));
}

void front_run_invoke_dynamic(Parser *parser, const Instruction *instruction)
{
    static const struct {
        const char *owner;
        void (*run)(Parser *parser, const Constant *site);
    } BOOTSTRAPS[] = {
        {"java/lang/invoke/LambdaMetafactory", lambda_new},
        {"java/lang/invoke/StringConcatFactory", concatenate},
        {"java/lang/runtime/SwitchBootstraps", pattern_switch},
        {"java/lang/runtime/ObjectMethods", record_method},
        {"jcl/OffloadLinker", decline_offload},
    };
    const Constant *handle = instruction->constant->bootstrap->handle;
    for (size_t i = 0; i < COUNT_OF(BOOTSTRAPS); i++) {
        if (strcmp(handle->owner, BOOTSTRAPS[i].owner) == 0) {
            BOOTSTRAPS[i].run(parser, instruction->constant);
            return;
        }
    }
    front_refuse(parser, "compile the kernel statically", "the invokedynamic of %s.%s cannot be translated",
                 front_java_name(parser, handle->owner), handle->name);
}
