// Some of the programs written by hand in CUDA C, with the rewrites that jcl makes. by_hand.py runs them.

// Java's order and bits: all threads compute terms, coalesced, and one thread for each row folds them in order.
extern "C" __global__ void matvec_in_order(const float *a, const float *x, float *y, int n) {
    __shared__ float terms[32][257];
    int me = threadIdx.x, first = blockIdx.x * 32;
    float sum = 0;
    for (int j = 0; j < n; j += 256) {
        float factor = x[j + me], ahead[32];
        for (int r = 0; r < 32; r++) ahead[r] = a[(long)(first + r) * n + j + me];
        __syncthreads();
        for (int r = 0; r < 32; r++) terms[r][me] = __fmul_rn(ahead[r], factor);
        __syncthreads();
        if (me < 32) for (int k = 0; k < 256; k++) sum = __fadd_rn(sum, terms[me][k]);
    }
    if (me < 32) y[first + me] = sum;
}

template <bool IS_MAX> __device__ float across_group(float value) {
    __shared__ float partial[8];
    for (int d = 16; d > 0; d /= 2) {
        float other = __shfl_xor_sync(~0u, value, d);
        value = IS_MAX ? fmaxf(value, other) : value + other;
    }
    __syncthreads();
    if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = value;
    __syncthreads();
    value = partial[0];
    for (int w = 1; w < 8; w++) value = IS_MAX ? fmaxf(value, partial[w]) : value + partial[w];
    return value;
}

// A group for each item; every loop is dealt among its threads.
extern "C" __global__ void matvec_team(const float *a, const float *x, float *y, int n) {
    float sum = 0;
    for (int j = threadIdx.x; j < n; j += 256) sum += a[(long)blockIdx.x * n + j] * x[j];
    sum = across_group<false>(sum);
    if (threadIdx.x == 0) y[blockIdx.x] = sum;
}

extern "C" __global__ void softmax_team(const float *in, float *out, int width) {
    long start = (long)blockIdx.x * width;
    float top = -1e38f, sum = 0;
    for (int j = threadIdx.x; j < width; j += 256) top = fmaxf(top, in[start + j]);
    top = across_group<true>(top);
    for (int j = threadIdx.x; j < width; j += 256) sum += out[start + j] = __expf(in[start + j] - top);
    sum = across_group<false>(sum);
    for (int j = threadIdx.x; j < width; j += 256) out[start + j] /= sum;
}

// Short loops run alone. The group then takes its long ones together, one after the other.
extern "C" __global__ void pagerank_shared(const int *start, const int *source, const float *from, float *to, float share) {
    __shared__ int count, waiting[256];
    if (threadIdx.x == 0) count = 0;
    __syncthreads();
    int v = blockIdx.x * 256 + threadIdx.x;
    if (start[v + 1] - start[v] > 64) {
        waiting[atomicAdd(&count, 1)] = v;
    } else {
        float sum = 0;
        for (int e = start[v]; e < start[v + 1]; e++) sum += from[source[e]];
        to[v] = 0.15f + share * sum;
    }
    __syncthreads();
    for (int w = 0; w < count; w++) {
        int heavy = waiting[w], end = start[heavy + 1];
        float sum = 0;
#pragma unroll 16
        for (int e = start[heavy] + threadIdx.x; e < end; e += 256) sum += from[source[e]];
        sum = across_group<false>(sum);
        if (threadIdx.x == 0) to[heavy] = 0.15f + share * sum;
    }
}

// R by R items to a thread. Both operands are tiled, and the next tile is loaded while this one is used.
template <typename T, bool FUSE, int R> __device__ void product(const T *a, const T *b, T *c, int n) {
    const int SIDE = 16 * R;
    __shared__ __align__(16) T left[16][SIDE + 4], right[16][SIDE];
    int me = threadIdx.x, tx = me % 16, ty = me / 16, row = blockIdx.y * SIDE, column = blockIdx.x * SIDE;
    T sum[R][R] = {}, next_left[R], next_right[R];
    auto fetch = [&](int k0) {
#pragma unroll
        for (int r = 0; r < R; r++) {
            int e = me + 256 * r;
            next_left[r] = a[(row + e / 16) * n + k0 + e % 16];
            next_right[r] = b[(k0 + e / SIDE) * n + column + e % SIDE];
        }
    };
    fetch(0);
    for (int k0 = 0; k0 < n; k0 += 16) {
#pragma unroll
        for (int r = 0; r < R; r++) {
            int e = me + 256 * r;
            left[e % 16][e / 16] = next_left[r];
            right[e / SIDE][e % SIDE] = next_right[r];
        }
        __syncthreads();
        if (k0 + 16 < n) fetch(k0 + 16);
#pragma unroll
        for (int k = 0; k < 16; k++)
            for (int i = 0; i < R; i++)
                for (int j = 0; j < R; j++) {
                    T p = left[k][i / 4 * 64 + ty * 4 + i % 4], q = right[k][j / 4 * 64 + tx * 4 + j % 4];
                    sum[i][j] = FUSE ? fma(p, q, sum[i][j]) : sum[i][j] + p * q;
                }
        __syncthreads();
    }
    for (int i = 0; i < R; i++)
        for (int j = 0; j < R; j++) c[(row + i / 4 * 64 + ty * 4 + i % 4) * n + column + j / 4 * 64 + tx * 4 + j % 4] = sum[i][j];
}
extern "C" __global__ __launch_bounds__(256, 2) void matmul_fused(const float *a, const float *b, float *c, int n) { product<float, true, 8>(a, b, c, n); }
extern "C" __global__ void matmul_exact_double(const double *a, const double *b, double *c, int n) { product<double, false, 4>(a, b, c, n); }
