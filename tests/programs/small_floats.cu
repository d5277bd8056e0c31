// Prints what CUDA's own headers make of every small float, and of numbers around each. It runs on the host.
#include <cmath>
#include <cstdio>
#include <cstring>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

template <typename Small, typename Bits>
void print(const char* name, unsigned step) {
    const auto valueOf = [](unsigned number) {
        Small small;
        const auto bits = static_cast<Bits>(number);
        std::memcpy(&small, &bits, sizeof bits);
        return static_cast<double>(static_cast<float>(small));
    };
    for (unsigned number = 0; number < 1U << 8 * sizeof(Bits); number += number % 0x400 > 0x3f0 || number % 0x80 > 0x7c ? 1 : step) {
        const double middle = (valueOf(number) + valueOf(number + 1)) / 2;
        for (const double real : {valueOf(number), middle, std::nextafter(middle, 0.0), middle * (1 + 1e-9), valueOf(number) * 1.01}) {
            const Small small(real);
            Bits bits;
            std::memcpy(&bits, &small, sizeof bits);
            std::printf("%s %u %a %a %u\n", name, number, valueOf(number), real, unsigned{bits});
        }
    }
}

int main() {
    print<__half, unsigned short>("half", 31);
    print<__nv_bfloat16, unsigned short>("bfloat16", 31);
    print<__nv_fp8_e4m3, unsigned char>("fp8_e4m3", 1);
    print<__nv_fp8_e5m2, unsigned char>("fp8_e5m2", 1);
}
