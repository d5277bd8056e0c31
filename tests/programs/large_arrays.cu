// Arrays that are large enough to be read as bytes, of each kind of element, with awkward values.
#include <array>
#include <cstdint>
#include <cstring>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <limits>
#include <vector>

struct Point {
    float x, y;
};

struct Body {
    Point position;
    std::int16_t tags[2];
    bool isLive;
    double mass;
};

struct Flags {
    int small : 3;
};

enum class Colour { Red, Green };
using Real = double;
using Row = float[200];

constexpr int count = 20000;
int whole[count];
std::uint64_t wide[count];
float singles[count];
Real doubles[count];
Row matrix[100];
unsigned char bytes[4 * count];
bool switches[4 * count];
Body bodies[count];
__half halves[2 * count];
__nv_bfloat16 brains[2 * count];
float4 quads[count];
std::array<int, count> wrapped;
Flags flags[count];
Colour colours[count];

int main() {
    std::uint64_t random = 1;
    for (int index = 1; index < count; ++index) {
        random = random * 6364136223846793005U + 1442695040888963407U;
        const auto high = static_cast<std::uint32_t>(random >> 32U);
        whole[index] = static_cast<int>(high);
        wide[index] = random;
        std::memcpy(&singles[index], &high, sizeof high);
        std::memcpy(&doubles[index], &random, sizeof random);
        matrix[index / 200][index % 200] = static_cast<float>(index) / 3;
        bytes[index] = static_cast<unsigned char>(high % 128);
        switches[index] = high % 2 == 0;
        bodies[index] = {{singles[index], 0.1F}, {static_cast<std::int16_t>(high), -1}, switches[index], 1e16};
        halves[index] = __ushort_as_half(static_cast<unsigned short>(high));
        brains[index] = __ushort_as_bfloat16(static_cast<unsigned short>(high));
        quads[index].w = singles[index];
        wrapped[index] = index;
        flags[index].small = -1;
        colours[index] = Colour::Green;
    }
    singles[1] = std::numeric_limits<float>::infinity();
    singles[2] = -0.0F;
    doubles[1] = -std::numeric_limits<double>::infinity();
    doubles[2] = std::numeric_limits<double>::quiet_NaN();
    const std::vector<float> vector(singles, singles + count);
    const int* pointer = whole;
    return vector.size() == count ? pointer[0] : 1; // MARK:filled
}
