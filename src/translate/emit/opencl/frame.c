/* What surrounds the statements of an OpenCL kernel: pragmas, the fault record, arguments and arrays. */
#include "translate/emit/dialect.h"

const char *dialect_element(const Lowering *lowering, const Memory *memory)
{
    switch (memory->element) {
    case 'Z': return "uchar";
    case 'B': return "char";
    case 'C': return "ushort";
    case 'S': return "short";
    default: return dialect_type(lowering, ir_type_of(memory->element), 0);
    }
}

const char *dialect_space(const Memory *memory)
{
    return memory->kind == MEMORY_PRIVATE ? "private" : memory->kind == MEMORY_LOCAL ? "local" : "global";
}

void dialect_write_preamble(Text *text, const Lowering *lowering)
{
    text_add(text, "#pragma OPENCL FP_CONTRACT OFF\n");
    if (lowering->request->target.feigns_flushing)
        text_add(text, "#define JCL_FEIGNS_FLUSHING\n");
    if (lowering->has_long_atomics)
        text_add(text, "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n"
                       "#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable\n");
    if (lowering->variant->can_fault || lowering->request->skips_after_fault)
        text_format(text,
                    "\ntypedef struct {\n"
                    "    int site, pass, x, y, z, step;\n"
                    "    long operands[%d];\n"
                    "} jcl_fault_record;\n",
                    MAX_FAULT_OPERANDS);
}

void dialect_write_fault_helper(Text *text, const char *name, uint32_t operand_count)
{
    text_format(text, "void %s(global jcl_fault_record *record, int site, int8 item", name);
    for (uint32_t i = 0; i < operand_count; i++)
        text_format(text, ", long %c", 'a' + i);
    text_add(text, ")\n{\n"
                   "    if (atomic_cmpxchg(&record->site, 0, site) != 0)\n"
                   "        return;\n"
                   "    record->x = item.s0, record->y = item.s1, record->z = item.s2;\n"
                   "    record->pass = item.s3, record->step = item.s4;\n");
    for (uint32_t i = 0; i < operand_count; i++)
        text_format(text, "    record->operands[%u] = %c;\n", i, 'a' + i);
    text_add(text, "}\n");
}

static void write_pointer(Text *text, const Lowering *lowering, const Memory *memory, const char *name)
{
    const Signature *signature = lowering->function->signature;
    /* A memory that is written in a kernel with barriers gets no `restrict`, which would promise that no
     * other item writes it. */
    bool is_alone = !signature->may_alias && !(signature->has_barriers && memory->is_written);
    bool is_const = !memory->is_written && !signature->may_alias;
    /* This keeps what other groups write out of registers, and out of a GPU's first cache. */
    bool is_volatile = signature->has_fences && !is_const;
    text_format(text, "%s %s%s *%s%s", dialect_space(memory),
                is_const      ? "const "
                : is_volatile ? "volatile "
                              : "",
                dialect_element(lowering, memory), is_alone && !is_volatile ? "restrict " : "", name);
}

void dialect_write_argument(Text *text, const Lowering *lowering, uint32_t place, const char *name,
                            const char *const *memory_names)
{
    const Signature *signature = lowering->function->signature;
    Argument argument = lowering->variant->arguments.items[place];
    if (is_memory_argument(argument))
        write_pointer(text, lowering, &signature->memories.items[argument.index],
                      memory_names[argument.index]);
    else if (argument.kind == ARGUMENT_PARAMETERS)
        text_add(text, "global const long *restrict " PARAMETERS_NAME);
    else if (argument.kind == ARGUMENT_FAULT_RECORD)
        text_add(text, "global jcl_fault_record *" FAULT_RECORD_NAME);
    else
        text_format(text, "%s %s", dialect_type(lowering, lowering->arguments.items[place]->type, 0), name);
}

void dialect_write_kernel_head(Text *text, const Lowering *lowering, const char *const *argument_names,
                               const char *const *memory_names)
{
    const Rewrites *rewrites = &lowering->request->rewrites;
    const Signature *signature = lowering->function->signature;
    if (rewrites->lanes)
        text_format(text, "__attribute__((reqd_work_group_size(%u, %u, 1)))\n", rewrites->group[0],
                    rewrites->group[1]);
    /* This keeps Intel's CPU runtime from vectorising the kernel, which builds eight times slower. */
    if (lowering->parts)
        text_add(text, "__attribute__((vec_type_hint(int4)))\n");
    text_format(text, "kernel void %s(", lowering->variant->kernel_name);
    for (uint32_t i = 0; i < lowering->arguments.count; i++) {
        text_add(text, i ? ",\n    " : "\n    ");
        dialect_write_argument(text, lowering, i, argument_names[i], memory_names);
    }
    text_add(text, ")\n{\n");
    for (uint32_t m = 0; m < signature->memories.count; m++) {
        const Memory *memory = &signature->memories.items[m];
        if (is_declared_in_kernel(memory))
            text_format(text, "    %s %s %s[%u]%s;\n", dialect_space(memory),
                        dialect_element(lowering, memory), memory_names[m], memory->capacity * memory->banks,
                        memory->kind == MEMORY_LOCAL ? " __attribute__((aligned(64)))" : "");
    }
    if (lowering->request->target.needs_barrier_with_private_arrays && lowering->variant->private_bytes)
        text_add(text, "    barrier(CLK_LOCAL_MEM_FENCE);\n");
}
