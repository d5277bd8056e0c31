// Hands a made-up module to a function of the driver's name, which prints what it was given.
#include <cstdint>
#include <cstdio>

namespace {

struct FatBinary {
    std::uint32_t magic = 0xBA55ED50;
    std::uint16_t version = 1, headerSize = 16;
    std::uint64_t size = 8;
    std::uint64_t content = 0x006e776f; // "own"
};

struct Wrapper {
    std::uint32_t magic = 0x466243b1, version = 1;
    const FatBinary* fatBinary = nullptr;
    std::uint64_t unused = 0;
};

} // namespace

extern "C" int cuLibraryLoadData(long first, const Wrapper* wrapper, long third, long fourth, long fifth, long sixth,
                                 long seventh) {
    return std::printf("%ld %s %ld %ld %ld %ld %ld\n", first,
                       reinterpret_cast<const char*>(&wrapper->fatBinary->content), third, fourth, fifth, sixth,
                       seventh);
}

int main() {
    const FatBinary own;
    Wrapper wrapper{.fatBinary = &own};
    const auto* volatile given = &wrapper;
    auto* volatile load = &cuLibraryLoadData;
    load(1, given, 3, 4, 5, 6, 7);
    load(1, given, 3, 4, 5, 6, 7);
}
