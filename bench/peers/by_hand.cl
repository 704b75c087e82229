/* The workloads in OpenCL C, as their Java reads: exact, and with no bounds checks. Some have tuned forms
 * too, which run in groups of 256. */
#pragma OPENCL FP_CONTRACT OFF

#define IN(type) global const type *restrict
#define OUT(type) global type *restrict

kernel void squares(IN(int) numbers, OUT(int) result, int n)
{
    int i = get_global_id(0);
    result[i] = numbers[i] * numbers[i];
}

kernel void squares_tuned(IN(int4) numbers, OUT(int4) result, int n)
{
    int i = get_global_id(0);
    result[i] = numbers[i] * numbers[i];
}

kernel void mandelbrot(OUT(int) counts, int side)
{
    int i = get_global_id(0), count = 0;
    float cx = (i % side) * 3.f / side - 2.25f, cy = (i / side) * 3.f / side - 1.5f, x = 0, y = 0;
    for (; count < 1024 && x * x + y * y < 4.f; count++) {
        float next = x * x - y * y + cx;
        y = 2.f * x * y + cy;
        x = next;
    }
    counts[i] = count;
}

#define ATTRACT(bodies, j)                                                                      \
    {                                                                                           \
        float dx = bodies[3 * j] - x, dy = bodies[3 * j + 1] - y, dz = bodies[3 * j + 2] - z;   \
        float inverse = rsqrt(dx * dx + dy * dy + dz * dz + 1.f);                               \
        float pull = inverse * inverse * inverse;                                               \
        ax += pull * dx, ay += pull * dy, az += pull * dz;                                      \
    }

kernel void nbody(IN(float) position, OUT(float) acceleration, int n)
{
    int i = get_global_id(0);
    float x = position[3 * i], y = position[3 * i + 1], z = position[3 * i + 2], ax = 0, ay = 0, az = 0;
    for (int j = 0; j < n; j++) ATTRACT(position, j)
    vstore3((float3)(ax, ay, az), i, acceleration);
}

/* A group fetches the bodies once, a tile at a time. */
kernel void nbody_tuned(IN(float) position, OUT(float) acceleration, int n)
{
    local float tile[3 * 512] __attribute__((aligned(16)));
    int i = get_global_id(0);
    float x = position[3 * i], y = position[3 * i + 1], z = position[3 * i + 2], ax = 0, ay = 0, az = 0;
    for (int base = 0; base < n; base += 512) {
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = get_local_id(0); k < 3 * 512; k += get_local_size(0)) tile[k] = position[3 * base + k];
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 16
        for (int j = 0; j < 512; j++) ATTRACT(tile, j)
    }
    vstore3((float3)(ax, ay, az), i, acceleration);
}

float normal(float x)
{
    float t = 1.f / (1.f + 0.2316419f * fabs(x));
    float series =
        t * (0.31938153f + t * (-0.356563782f + t * (1.781477937f + t * (-1.821255978f + t * 1.330274429f))));
    float tail = 0.39894228f * exp(-0.5f * x * x) * series;
    return x < 0 ? tail : 1.f - tail;
}

kernel void blackscholes(IN(float) spot, OUT(float) call, OUT(float) put, int n)
{
    int i = get_global_id(0);
    float s = spot[i], years = s * 0.02f, spread = 0.3f * sqrt(years);
    float d1 = (log(s / 50.f) + 0.065f * years) / spread, d2 = d1 - spread;
    float discounted = 50.f * exp(-0.02f * years);
    call[i] = s * normal(d1) - discounted * normal(d2);
    put[i] = discounted * normal(-d2) - s * normal(-d1);
}

kernel void matmul(IN(float) a, IN(float) b, OUT(float) c, int n)
{
    int i = get_global_id(0), row = i / n, column = i % n;
    float sum = 0;
    for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
    c[i] = sum;
}

/* A work-item does four rows of four elements. */
kernel void matmul_tuned(IN(float) a, IN(float) b, OUT(float) c, int n)
{
    int i = get_global_id(0) * 4, row = i / n * 4, column = i % n;
    float4 sum[4] = {0, 0, 0, 0};
#pragma unroll 4
    for (int k = 0; k < n; k++) {
        float4 right = *(global const float4 *)(b + k * n + column);
        for (int r = 0; r < 4; r++) sum[r] += a[(row + r) * n + k] * right;
    }
    for (int r = 0; r < 4; r++) *(global float4 *)(c + (row + r) * n + column) = sum[r];
}

kernel void blur(IN(float) in, OUT(float) out, int side)
{
    int i = get_global_id(0), x = i % side, y = i / side;
    float sum = 0;
    for (int dy = -2; dy <= 2; dy++)
        for (int dx = -2; dx <= 2; dx++) sum += in[clamp(y + dy, 0, side - 1) * side + clamp(x + dx, 0, side - 1)];
    out[i] = sum / 25.f;
}

/* A work-item does four neighbours, which share their loads. */
kernel void blur_tuned(IN(float) in, OUT(float4) out, int side)
{
    int i = get_global_id(0), x = 4 * i % side, y = 4 * i / side;
    float4 sum = 0;
#pragma unroll
    for (int dy = -2; dy <= 2; dy++) {
        global const float *row = in + clamp(y + dy, 0, side - 1) * side;
        float8 near = (float8)(row[max(x - 2, 0)], row[max(x - 1, 0)], *(global const float4 *)(row + x),
                               row[min(x + 4, side - 1)], row[min(x + 5, side - 1)]);
        sum = sum + near.s0123 + near.s1234 + near.s2345 + near.s3456 + near.s4567;
    }
    out[i] = sum / 25.f;
}

kernel void heat(IN(float) before, OUT(float) after, int side)
{
    int x = get_global_id(0), y = get_global_id(1), at = y * side + x;
    float value = before[at];
    if (x > 0 && y > 0 && x < side - 1 && y < side - 1)
        value += 0.2f * (before[at - 1] + before[at + 1] + before[at - side] + before[at + side] - 4.f * value);
    after[at] = value;
}

kernel void histogram(IN(int) values, global int *bins, int n)
{
    atomic_add(&bins[values[get_global_id(0)] & 1023], 1);
}

/* A group counts 64 values for each work-item in bins of its own. */
kernel void histogram_tuned(IN(int) values, global int *bins, int n)
{
    local int counts[1024];
    int me = get_local_id(0), first = (get_global_id(0) - me) * 64;
    for (int k = 0; k < 4; k++) counts[256 * k + me] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 8
    for (int k = 0; k < 64; k++) atomic_inc(&counts[values[first + 256 * k + me] & 1023]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 4; k++) atomic_add(&bins[256 * k + me], counts[256 * k + me]);
}

kernel void sparse(IN(float) elements, IN(float) vector, IN(int) row_starts, IN(int) columns, OUT(float) product,
                   int n)
{
    int i = get_global_id(0);
    float sum = 0;
    for (int k = row_starts[i], end = row_starts[i + 1]; k < end; k++) sum += elements[k] * vector[columns[k]];
    product[i] = sum;
}

kernel void kmeans(IN(float) points, IN(float) centres, OUT(int) nearest, int dimensions, int centre_count)
{
    int i = get_global_id(0), best = 0;
    float best_distance = 1e30f;
    for (int c = 0; c < centre_count; c++) {
        float sum = 0;
        for (int d = 0; d < dimensions; d++) {
            float difference = points[i * dimensions + d] - centres[c * dimensions + d];
            sum += difference * difference;
        }
        if (sum < best_distance) best_distance = sum, best = c;
    }
    nearest[i] = best;
}

/* For 8 dimensions and 64 centres, with the point in registers. */
kernel void kmeans_tuned(IN(float8) points, IN(float8) centres, OUT(int) nearest, int dimensions, int centre_count)
{
    int i = get_global_id(0), best = 0;
    float best_distance = 1e30f;
    float8 point = points[i];
#pragma unroll 8
    for (int c = 0; c < 64; c++) {
        float8 difference = point - centres[c], square = difference * difference;
        float sum = square.s0 + square.s1 + square.s2 + square.s3 + square.s4 + square.s5 + square.s6 + square.s7;
        if (sum < best_distance) best_distance = sum, best = c;
    }
    nearest[i] = best;
}

kernel void convolution(IN(float) image, IN(float) weights, OUT(float) out, int side, int span)
{
    int i = get_global_id(0), stride = side + span - 1, corner = i / side * stride + i % side;
    float sum = 0;
    for (int y = 0; y < span; y++)
        for (int x = 0; x < span; x++) sum += weights[y * span + x] * image[corner + y * stride + x];
    out[i] = sum;
}

/* For 7 by 7 weights. A work-item does four neighbours, which share their loads. */
kernel void convolution_tuned(IN(float) image, IN(float) weights, OUT(float4) out, int side, int span)
{
    int i = get_global_id(0), stride = side + 6, corner = 4 * i / side * stride + 4 * i % side;
    float4 sum = 0;
#pragma unroll
    for (int y = 0; y < 7; y++)
#pragma unroll
        for (int x = 0; x < 7; x++) sum += weights[y * 7 + x] * vload4(0, image + corner + y * stride + x);
    out[i] = sum;
}

kernel void hash(IN(uint) records, OUT(uint) hashes, int n)
{
    uint i = get_global_id(0), state = i;
    for (uint turn = 0; turn < 16; turn++)
        for (uint word = 0; word < 8; word++)
            state = rotate((state ^ records[8 * i + word]) * 0x2545f491u + turn, 13u);
    hashes[i] = state ^ state >> 16;
}
