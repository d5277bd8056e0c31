#include "engines/cudagdb/GdbMemory.h"

#include "binary/Bytes.h"
#include "engines/cudagdb/ConsoleSettings.h"
#include "engines/cudagdb/Evaluation.h"

namespace warpglass::cudagdb {
namespace {

std::string byteAt(MemorySpace space, std::uint64_t address) {
    const auto name = nameOf(space == MemorySpace::Managed ? MemorySpace::Global : space);
    return concat("*(", space == MemorySpace::Host ? "" : concat("@", name, " "), "unsigned char*)", toHex(address));
}

} // namespace

Result<std::uint64_t> GdbMemory::numberOf(std::string_view expression) {
    WG_TRY(reply, m_channel.run(evaluateCommand(concat("(unsigned long)(", expression, ")"))));
    const auto value = valueOf(reply);
    const auto number = numberIn(value);
    return number ? Result(*number) : badInput(value.text);
}

Result<std::string> GdbMemory::dump(std::string_view kind, const std::string& what, std::uint64_t size) {
    WG_TRY(replies, m_channel.runAll({"-gdb-set max-value-size unlimited",
                                      consoleCommand(concat("dump binary ", kind, " ", m_file.native(), " ", what)),
                                      concat("-gdb-set max-value-size ", usualValueSize)}));
    auto bytes = platform::readFile(m_file);
    platform::remove(m_file);
    if (!replies[1].succeeded)
        return badInput(replies[1].message());
    if (bytes.size() != size)
        return badInput(concat("cuda-gdb could not write all of ", m_file.native(), ". Is that disk full?"));
    m_channel.recordBytes(Traffic::File, bytes);
    return bytes;
}

Result<std::string> GdbMemory::readHost(std::uint64_t address, std::uint64_t size) {
    return dump("memory", concat(toHex(address), " ", toHex(address + size)), size);
}

Result<std::string> GdbMemory::readGlobal(std::string_view address, std::uint64_t size) {
    return dump("value", concat("*(@global char*)(", address, ")@", size), size);
}

Status GdbMemory::writeHost(std::uint64_t address, std::string_view bytes) {
    WG_CHECK(platform::writeFile(m_file, bytes));
    const auto reply = m_channel.run(consoleCommand(concat("restore ", m_file.native(), " binary ", toHex(address))));
    platform::remove(m_file);
    WG_CHECK(reply);
    // cuda-gdb reports a failed write only as a warning.
    return contains(reply->log, "write failed") ? Status(badInput(std::string(trim(reply->log)))) : Done{};
}

Status GdbMemory::writeGlobal(std::string_view address, std::string_view bytes) {
    Commands commands;
    for (std::size_t at = 0; at < bytes.size(); at += sizeof(std::uint32_t))
        commands.push_back(evaluateCommand(
            concat("*(@global unsigned*)(", address, "+", at, ") = ", binary::readAt<std::uint32_t>(bytes, at), "u")));
    WG_TRY(replies, m_channel.runAll(commands));
    for (const auto& reply : replies) {
        if (!reply.succeeded)
            return badInput(reply.message());
    }
    return Done{};
}

Result<std::string> GdbMemory::read(MemorySpace space, std::uint64_t address, std::uint64_t size) {
    auto bytes = space == MemorySpace::Host ? readHost(address, size)
                                            : dump("value", concat(byteAt(space, address), "@", size), size);
    if (!bytes && bytes.error().kind == ErrorKind::BadInput)
        return badInput(decodeValueError(bytes.error().message).text);
    return bytes;
}

Status GdbMemory::write(MemorySpace space, std::uint64_t address, std::string_view bytes) {
    std::vector<std::string> numbers;
    for (const char byte : bytes)
        numbers.push_back(concat(static_cast<std::uint8_t>(byte)));
    const auto assignment = concat(byteAt(space, address), "@", bytes.size(), " = {", join(numbers, ","), "}");
    WG_TRY(replies, m_channel.runAll({evaluateCommand(assignment)}));
    return replies[0].succeeded ? Status(Done{}) : badInput("The memory was not changed: " + valueOf(replies[0]).text);
}

Result<std::vector<bool>> GdbMemory::canRead(MemorySpace space, const std::vector<std::uint64_t>& addresses) {
    Commands commands;
    for (const auto address : addresses)
        commands.push_back(evaluateCommand(byteAt(space, address)));
    WG_TRY(replies, m_channel.runAll(commands));
    std::vector<bool> answers;
    for (const auto& reply : replies)
        answers.push_back(valueOf(reply).wasRead());
    return answers;
}

} // namespace warpglass::cudagdb
