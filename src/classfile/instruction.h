/* Decodes one instruction (JVMS 6.5). */
#ifndef JCL_CLASSFILE_INSTRUCTION_H
#define JCL_CLASSFILE_INSTRUCTION_H

#include "classfile/code.h"
#include "classfile/cursor.h"

/* `offset` is that of the instruction, which the cursor is at. Targets come back as byte offsets, unchecked.
 */
Instruction instruction_read(Cursor *cursor, const ClassFile *file, uint32_t offset);

#endif
