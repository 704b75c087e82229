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

double jcl_floor_double(double a)
{
    return a != a ? a : floor(a != a ? (double)0 : a);
}

double jcl_max_double(double a, double b)
{
    return a == b ? as_double(as_long(a) & as_long(b)) : a > b || a != a ? a : b;
}

kernel void ReadableBranches_run(
    global double *values,
    int valuesLength,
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
    if ((uint)i >= (uint)valuesLength) { // Readable.java:36
        jcl_throw2(fault, 1, item, i, valuesLength);
        return;
    }
    double value = values[i];
    if (value > 0.0 && sqrt(value) < 3.0) { // Readable.java:37
        values[i] = jcl_floor_double(value); // Readable.java:38
    } else if (value < -1.0 || cbrt(value) > 5.0) { // Readable.java:39
        values[i] = jcl_max_double(value, -100.0); // Readable.java:40
    } else {
        values[i] = (double)i; // Readable.java:42
    }
}
