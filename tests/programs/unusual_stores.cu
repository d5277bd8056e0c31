// Writes to memory in the forms that libraries use.
#include <cuda_fp16.h>

__global__ void unusual(int* words, double2* pairs, __half2* halves, unsigned short* shorts, float* reals) {
    extern __shared__ int dynamic[];
    int me = threadIdx.x;
    unsigned slot = __cvta_generic_to_shared(dynamic + me);
    __stcs(words + me, me);
    __stwt(pairs + me, make_double2(me, 1));
    *(volatile int*)dynamic = me;
    atomicCAS(shorts, 1, me);
    atomicExch((unsigned long long*)pairs, me);
    atomicInc((unsigned*)dynamic, 9);
    atomicAdd(halves, __floats2half2_rn(me, 2));
    atomicMax_system(words, me);
    asm volatile("red.relaxed.gpu.add.f32 [%0 + -4], 0f3F800000;" ::"l"(reals));
    asm volatile("{ .reg .pred p; setp.eq.s32 p, %1, 3; @!p st.shared.v2.u32 [%0+8], {%1, %1}; }" ::"r"(slot), "r"(me));
    asm volatile("{ .reg .b64 policy; createpolicy.fractional.L2::evict_last.b64 policy;"
                 "st.global.L2::cache_hint.u32 [%0], %1, policy; }" ::"l"(words), "r"(me));
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(slot), "l"(words));
}
