/* Decodes one instruction (JVMS 6.5). */
#ifndef JCL_CLASSFILE_INSTRUCTION_H
#define JCL_CLASSFILE_INSTRUCTION_H

#include "classfile/code.h"
#include "classfile/cursor.h"

/* The cursor is at the instruction, at `offset` in the code. Targets come back as unchecked offsets. */
Instruction instruction_read(Cursor *cursor, const ClassFile *file, uint32_t offset);

#endif
