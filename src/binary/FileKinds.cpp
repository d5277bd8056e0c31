#include "binary/FileKinds.h"

#include "binary/Elf.h"
#include "binary/Pe.h"

namespace warpglass::binary {

Result<ProgramFacts> checkProgram(std::string_view bytes) {
    if (isPe(bytes))
        return badInput("is a Windows program. cuda-gdb debugs Linux programs only: build it on Linux or in WSL 2.");
    if (bytes.starts_with("#!"))
        return badInput("is a script. Choose its interpreter as the program, and give the script as an argument; or "
                        "name the child process to follow.");
    if (!isElf(bytes))
        return badInput("is not a program: it is no Linux executable.");
    WG_TRY(elf, readElf(bytes));
    if (elf.type == Elf::Type::Core)
        return badInput("is a core dump, not a program.");
    if (elf.machine == Elf::cudaMachine)
        return badInput("is GPU code alone (a cubin). Choose the program that loads it.");
    if (elf.type == Elf::Type::Relocatable || elf.entry == 0)
        return badInput("is a library or an object file. Choose the program that uses it.");
    ProgramFacts facts{.hasDeviceCode = elf.find(deviceCodeSection) != nullptr,
                       .linksDeviceCode = elf.find(relocatableCodeSection) != nullptr};
    for (const auto section : {deviceCodeSection, relocatableCodeSection}) {
        for (const auto& images : readFatBinaries(elf.bytesOf(section))) {
            for (const auto& image : images)
                facts.architectures.insert(image.architecture);
        }
    }
    return facts;
}

Result<std::uint64_t> leastSizeOfDump(std::string_view start) {
    constexpr std::size_t headerSize = 64;
    if (start.size() < headerSize)
        return 0;
    return isElf(start) ? Result(sectionTableOf(start)) : checkDump(start).error();
}

Status checkDump(std::string_view bytes) {
    if (!isElf(bytes))
        return badInput("is not a GPU core dump.");
    WG_TRY(elf, readElf(bytes));
    if (elf.type != Elf::Type::Core)
        return badInput("is a program or a library, not a GPU core dump.");
    if (elf.machine != Elf::cudaMachine)
        return badInput("is a core dump of the CPU. The GPU's dump is the file that ends in .nvcudmp.");
    if (elf.find(".cudbg.devtbl") == nullptr)
        return badInput("is damaged or unfinished: it has no table of GPUs.");
    return Done{};
}

} // namespace warpglass::binary
