#include "inject/Images.h"

#include <algorithm>
#include <cstring>
#include <elf.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace warpglass::inject {
namespace {

/// What nvcc puts in `.nvFatBinSegment` for each module.
struct FatBinaryWrapper {
    std::uint32_t magic, version;
    const char* fatBinary;
    const char* const* pieces; ///< In version 2, a list that ends with null.
};

struct FatBinaryHeader {
    std::uint32_t magic;
    std::uint16_t version, headerSize;
    std::uint64_t size;
};

constexpr std::string_view wrapperMagic = "\xB1\x43\x62\x46";
constexpr std::string_view fatBinaryMagic = "\x50\xED\x55\xBA";

/// Uses `strncmp`, so that it never reads past the end of an image that is a short PTX text.
bool startsWith(const void* image, std::string_view magic) {
    return std::strncmp(static_cast<const char*>(image), magic.data(), magic.size()) == 0;
}

template <typename Record>
Record recordAt(const void* address) {
    Record record{};
    std::memcpy(&record, address, sizeof record);
    return record;
}

std::size_t sizeOfCubin(const char* cubin) {
    const auto header = recordAt<Elf64_Ehdr>(cubin);
    const auto section = [&](std::size_t index) {
        return recordAt<Elf64_Shdr>(cubin + header.e_shoff + index * sizeof(Elf64_Shdr));
    };
    const std::size_t sections = header.e_shnum != 0 || header.e_shoff == 0 ? header.e_shnum : section(0).sh_size;
    return std::max(header.e_shoff + sections * sizeof(Elf64_Shdr),
                    header.e_phoff + header.e_phnum * sizeof(Elf64_Phdr));
}

std::string bytesOfImage(const char* image) {
    if (image == nullptr)
        return {};
    if (startsWith(image, fatBinaryMagic)) {
        const auto header = recordAt<FatBinaryHeader>(image);
        return {image, header.headerSize + header.size};
    }
    return startsWith(image, ELFMAG "\2") ? std::string(image, sizeOfCubin(image)) : std::string(image);
}

/// Maps a whole file into memory. The result is empty when the file cannot be mapped.
std::string_view mapFile(const char* path) {
    const int file = ::open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return {};
    struct stat status {};
    ::fstat(file, &status);
    const auto size = static_cast<std::size_t>(status.st_size);
    // A private mapping shows the file's changes for as long as nobody writes to the mapping itself.
    void* start = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0);
    ::close(file);
    return start == MAP_FAILED ? std::string_view() : std::string_view(static_cast<const char*>(start), size);
}

} // namespace

ModuleOffered readModule(const void* image) {
    if (!startsWith(image, wrapperMagic))
        return {.image = bytesOfImage(static_cast<const char*>(image))};
    const auto wrapper = recordAt<FatBinaryWrapper>(image);
    ModuleOffered offer{.image = bytesOfImage(wrapper.fatBinary)};
    for (const auto* piece = wrapper.pieces; wrapper.version == 2 && piece != nullptr && *piece != nullptr; ++piece)
        offer.pieces.push_back(bytesOfImage(*piece));
    return offer;
}

ModuleOffered readModule(const char* path) {
    const auto mapped = mapFile(path);
    ModuleOffered offer{.image = std::string(mapped)};
    if (!mapped.empty())
        ::munmap(const_cast<char*>(mapped.data()), mapped.size());
    return offer;
}

const void* withFatBinaryOf(const void* image, const std::string& path) {
    const char* fatBinary = mapFile(path.c_str()).data();
    if (fatBinary == nullptr || !startsWith(image, wrapperMagic))
        return fatBinary;
    auto* wrapper = new FatBinaryWrapper(recordAt<FatBinaryWrapper>(image));
    wrapper->fatBinary = fatBinary;
    return wrapper;
}

} // namespace warpglass::inject
