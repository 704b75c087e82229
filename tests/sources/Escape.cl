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

kernel void ReadableEscape_run(
    global float *real,
    int realLength,
    int limit,
    int firstId,
    int globalSize,
    int firstIdY,
    int firstIdZ,
    int pass,
    global jcl_fault_record *fault)
{
    int i = firstId + (int)get_global_id(0);
    int globalIdY = firstIdY + (int)get_global_id(1);
    int globalIdZ = firstIdZ + (int)get_global_id(2);
    int8 item = (int8)(i, globalIdY, globalIdZ, pass, 0, 0, 0, 0);
    float minusZero = -((float)min(globalSize, 0));
    if ((uint)i >= (uint)realLength) { // Readable.java:15
        jcl_throw2(fault, 1, item, i, realLength);
        return;
    }
    float c = real[i];
    float x = 0.0f;
    float y = 0.0f;
    for (int count = 0; count < limit; count++) { // Readable.java:18
        float next = fma(x, x, minusZero) - fma(y, y, minusZero) + c;
        y = fma(fma(2.0f, x, minusZero), y, minusZero) + 0.1f;
        if (fabs(next) > 2.0f || fabs(y) > 2.0f) { // Readable.java:22
            x = next;
            break;
        }
        x = next;
    }
    real[i] = x; // Readable.java:26
}
