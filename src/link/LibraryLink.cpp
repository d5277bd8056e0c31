#include "link/LibraryLink.h"

#include "binary/Bytes.h"
#include "core/Text.h"
#include "inject/Encoding.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

namespace warpglass::link {

using inject::Channel;

Result<os::Path> installLibrary(const os::Path& folder, std::string_view image) {
    if (struct statvfs disk{}; ::statvfs(folder.c_str(), &disk) == 0 && (disk.f_flag & ST_NOEXEC) != 0)
        return Error{ErrorKind::Unavailable, concat("No library can be loaded from ", folder.parent_path().native(),
                                                    ", which is mounted noexec. Set TMPDIR to another folder.")};
    auto path = folder / inject::libraryName;
    WG_CHECK(os::writeFile(path, image));
    return path;
}

Result<std::unique_ptr<LibraryLink>> LibraryLink::open(os::EventLoop& loop, const os::Path& folder) {
    const auto refuse = [&] {
        return failure(concat("Cannot make a file in ", folder.native(), ": ", os::lastError(), "."));
    };
    std::unique_ptr<LibraryLink> link(new LibraryLink(folder));
    // The zeros are really written, since a full disk would otherwise show only as a crash of the program.
    WG_CHECK(os::writeFile(folder / inject::channelName, std::string(sizeof(Channel), '\0')));
    const os::FileDescriptor file(::open((folder / inject::channelName).c_str(), O_RDWR | O_CLOEXEC));
    void* memory = ::mmap(nullptr, sizeof(Channel), PROT_READ | PROT_WRITE, MAP_SHARED, file.number(), 0);
    if (memory == MAP_FAILED)
        return refuse();
    link->m_channel = static_cast<Channel*>(memory);

    const auto doorbell = folder / inject::doorbellName;
    if (::mkfifo(doorbell.c_str(), S_IRUSR | S_IWUSR) != 0)
        return refuse();
    // Opened for writing too, the pipe does not come to its end each time that the library closes it.
    link->m_doorbell = os::FileDescriptor(::open(doorbell.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC));
    if (!link->m_doorbell)
        return refuse();
    link->m_rings = std::make_unique<os::Stream>(loop, link->m_doorbell.number(), -1,
                                                 [self = link.get()](std::string_view) { self->m_hasRung = true; });
    return link;
}

LibraryLink::~LibraryLink() {
    if (m_channel != nullptr)
        ::munmap(m_channel, sizeof(Channel));
}

Status LibraryLink::decodeNext() {
    constexpr auto headerSize = sizeof(inject::MessageHeader);
    const auto header = [this] { return binary::readAt<inject::MessageHeader>(m_bytes, m_decoded); };
    const auto isWhole = [&] { return binary::fits(m_bytes, m_decoded + headerSize, header().size); };
    if (!isWhole()) {
        m_bytes.erase(0, std::exchange(m_decoded, 0));
        m_bytes += m_channel->take();
    }
    if (header().kind < std::variant_size_v<inject::Message> && !isWhole())
        return Done{};
    if (isWhole())
        m_next = inject::decode(header().kind, std::string_view(m_bytes).substr(m_decoded + headerSize, header().size));
    if (!m_next)
        return failure("The program has overwritten the memory that it shares with Warpglass. Look for a stray write "
                       "in its host code.");
    m_decoded += headerSize + header().size;
    return Done{};
}

Result<std::optional<inject::Message>> LibraryLink::receive(Program program) {
    if (!m_next)
        WG_CHECK(decodeNext());
    if (m_next && isQuestion(*m_next) && !std::exchange(m_hasRung, false) && program == Program::Running)
        return std::optional<inject::Message>();
    return std::exchange(m_next, std::nullopt);
}

void LibraryLink::answer(const inject::Answer& answer) {
    m_channel->answer = answer;
    ++m_channel->answers;
}

Result<inject::Answer> LibraryLink::leaveReplacement(std::uint32_t module, std::string_view image,
                                                     std::string_view marker) {
    WG_CHECK(os::writeFile(replacementPath(module), image));
    inject::Answer answer{.replacesModule = true};
    marker.copy(answer.marker.data(), answer.marker.size() - 1);
    return answer;
}

void LibraryLink::setLaunchLimits(const std::set<unsigned>& limits) {
    auto next = limits.begin();
    for (auto& limit : m_channel->launchLimits)
        limit = next != limits.end() ? *next++ : 0;
}

} // namespace warpglass::link
