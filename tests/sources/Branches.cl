#pragma OPENCL FP_CONTRACT OFF

typedef struct {
    int site, pass, x, y, z, step;
    long operands[16];
} jcl_fault_record;

__attribute__((always_inline)) static double jcl_math_cbrt_double(double a)
{
    double choice = fabs(a);
    bool t = choice < 2.2250738585072014e-308;
    double choice_2 = choice * 4.49423283715579e+307;
    double t_2 = t ? choice_2 : choice;
    int choice_3 = as_int((uint)(int)as_long((ulong)as_long(t_2) >> 32) - 1072693248u) >> 20;
    long t_3 = as_long(t_2);
    int choice_4 = as_int((uint)choice_3 + (uint)-1022);
    int t_4 = t ? choice_4 : choice_3;
    int t_5 = as_int((uint)(as_int((uint)t_4 + 3069u) / 3) - 1023u);
    double t_6 = as_double(as_long((ulong)t_3 - ((ulong)(long)as_int((uint)choice_3 << 20) << 32))) * as_double(as_long((ulong)(long)as_int(((uint)t_4 - (uint)t_5 * 3u + 1023u) << 20) << 32));
    double t_7 = as_double(as_long((ulong)(long)as_int(1430187758u - (uint)((int)as_long((ulong)as_long(t_6) >> 32) / 3)) << 32));
    double t_8 = fma(-(t_6 * t_7), t_7 * t_7, 1.0);
    double t_9 = fma(t_7 * t_8, fma(fma(0.1728395061728395, t_8, 0.2222222222222222), t_8, 0.3333333333333333), t_7);
    double t_10 = fma(-(t_6 * t_9), t_9 * t_9, 1.0);
    double t_11 = fma(t_9 * t_10, fma(fma(0.1728395061728395, t_10, 0.2222222222222222), t_10, 0.3333333333333333), t_9);
    double t_12 = t_11 * t_11;
    double t_13 = t_6 * t_12;
    double t_14 = t_13 * t_13;
    double t_15 = fma(-t_13, fma(t_13, t_13, -t_14), fma(-t_13, t_14, t_6));
    double choice_5 = as_double(as_long(fma(t_15, t_12 * 0.3333333333333333, t_13) * as_double(as_long((ulong)(long)as_int(((uint)t_5 + 1023u) << 20) << 32))) ^ (as_long(a) & (-9223372036854775807L - 1)));
    return a != 0.0 && fabs(a) < as_double(0x7ff0000000000000UL) ? choice_5 : a;
}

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
    long t = (long)min(globalSize, 0);
    if ((uint)i >= (uint)valuesLength) { // Readable.java:36
        jcl_throw2(fault, 1, item, i, valuesLength);
        return;
    }
    double value = values[i];
    if (value > 0.0 && sqrt(value) < 3.0) { // Readable.java:37
        values[i] = jcl_floor_double(value); // Readable.java:38
    } else if (value < -1.0 || jcl_math_cbrt_double(as_double(as_long(value) ^ t)) > 5.0) { // Readable.java:39
        values[i] = jcl_max_double(value, -100.0); // Readable.java:40
    } else {
        values[i] = (double)i; // Readable.java:42
    }
}
