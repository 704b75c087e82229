#pragma OPENCL FP_CONTRACT OFF

typedef struct {
    int site, pass, x, y, z, step;
    long operands[16];
} jcl_fault_record;

void jcl_throw2(global jcl_fault_record *record, int site, int8 item, long a, long b)
{
    if (atomic_cmpxchg(&record->site, 0, site) != 0)
        return;
    record->x = item.s0, record->y = item.s1, record->z = item.s2;
    record->pass = item.s3, record->step = item.s4;
    record->operands[0] = a;
    record->operands[1] = b;
}

kernel void ReadableSearch_run(
    global long *targets,
    int targetsLength,
    int side,
    int firstId,
    int firstIdY,
    int firstIdZ,
    int pass,
    global jcl_fault_record *fault)
{
    int i = firstId + (int)get_global_id(0);
    int globalIdY = firstIdY + (int)get_global_id(1);
    int globalIdZ = firstIdZ + (int)get_global_id(2);
    int8 item = (int8)(i, globalIdY, globalIdZ, pass, 0, 0, 0, 0);
    if ((uint)i >= (uint)targetsLength) { // Readable.java:54
        jcl_throw2(fault, 1, item, i, targetsLength);
        return;
    }
    long target = targets[i];
    for (int a = 0; a < side; a++) { // Readable.java:56
        int b = 0;
        bool isLeaving = false;
        for (; b < a; b++) { // Readable.java:57
            long t = (long)a;
            if (as_long((ulong)t * (ulong)(long)b) == target) { // Readable.java:58
                targets[i] = t; // Readable.java:59
                isLeaving = true;
                break;
            }
        }
        if (isLeaving) {
            break;
        }
    }
}
