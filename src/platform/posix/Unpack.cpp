#include "platform/Unpack.h"

#include "base/Text.h"
#include "platform/FileDescriptor.h"

#include <fcntl.h>
#include <lzma.h>
#include <sys/stat.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

namespace warpglass::platform {
namespace {

using namespace std::string_view_literals;

constexpr auto xzMagic = "\xFD\x37\x7A\x58\x5A\x00"sv;
constexpr auto gzipMagic = "\x1F\x8B"sv;
constexpr auto zstdMagic = "\x28\xB5\x2F\xFD"sv;

struct DecodeStep {
    std::size_t read = 0;
    std::size_t written = 0;
    bool atBoundary = false; ///< A whole stream has ended here. Another may follow.
    bool damaged = false;
};

class Decoder {
public:
    Decoder() = default;
    Decoder(const Decoder&) = delete;
    Decoder& operator=(const Decoder&) = delete;
    virtual ~Decoder() = default;

    virtual DecodeStep decode(std::string_view input, std::string& output) = 0;
};

class XzDecoder final : public Decoder {
public:
    XzDecoder() : m_ready(lzma_stream_decoder(&m_stream, UINT64_MAX, LZMA_CONCATENATED) == LZMA_OK) {}
    ~XzDecoder() override { lzma_end(&m_stream); }

    DecodeStep decode(std::string_view input, std::string& output) override {
        m_stream.next_in = reinterpret_cast<const std::uint8_t*>(input.data());
        m_stream.avail_in = input.size();
        m_stream.next_out = reinterpret_cast<std::uint8_t*>(output.data());
        m_stream.avail_out = output.size();
        const auto code = m_ready ? lzma_code(&m_stream, LZMA_FINISH) : LZMA_MEM_ERROR;
        return {input.size() - m_stream.avail_in, output.size() - m_stream.avail_out, code == LZMA_STREAM_END,
                code != LZMA_OK && code != LZMA_STREAM_END && code != LZMA_BUF_ERROR};
    }

private:
    lzma_stream m_stream{};
    bool m_ready;
};

class GzipDecoder final : public Decoder {
public:
    GzipDecoder() { inflateInit2(&m_stream, MAX_WBITS + 16); }
    ~GzipDecoder() override { inflateEnd(&m_stream); }

    DecodeStep decode(std::string_view input, std::string& output) override {
        input = input.substr(0, output.size());
        m_stream.next_in = reinterpret_cast<const Bytef*>(input.data());
        m_stream.avail_in = static_cast<uInt>(input.size());
        m_stream.next_out = reinterpret_cast<Bytef*>(output.data());
        m_stream.avail_out = static_cast<uInt>(output.size());
        const int code = inflate(&m_stream, Z_NO_FLUSH);
        const DecodeStep step{input.size() - m_stream.avail_in, output.size() - m_stream.avail_out,
                              code == Z_STREAM_END, code != Z_OK && code != Z_STREAM_END && code != Z_BUF_ERROR};
        if (step.atBoundary)
            inflateReset(&m_stream);
        return step;
    }

private:
    z_stream m_stream{};
};

class ZstdDecoder final : public Decoder {
public:
    ~ZstdDecoder() override { ZSTD_freeDCtx(m_context); }

    DecodeStep decode(std::string_view input, std::string& output) override {
        ZSTD_inBuffer from{input.data(), input.size(), 0};
        ZSTD_outBuffer to{output.data(), output.size(), 0};
        const auto code = ZSTD_decompressStream(m_context, &to, &from);
        return {from.pos, to.pos, code == 0, ZSTD_isError(code) != 0};
    }

private:
    ZSTD_DCtx* m_context = ZSTD_createDCtx();
};

std::unique_ptr<Decoder> decoderFor(std::string_view bytes) {
    if (bytes.starts_with(xzMagic))
        return std::make_unique<XzDecoder>();
    if (bytes.starts_with(gzipMagic))
        return std::make_unique<GzipDecoder>();
    return std::make_unique<ZstdDecoder>();
}

Status checkRoom(std::uint64_t size, std::uint64_t room, const Path& destination) {
    constexpr std::uint64_t largest = std::uint64_t{512} << 30U;
    if (size > largest)
        return badInput("unpacks to over 512 GiB, which is more than a GPU holds.");
    if (size > room)
        return failure(concat("unpacks to ", size >> 20U, " MiB or more, and ", destination.parent_path().native(),
                              " has room for ", room >> 20U, ". Set TMPDIR to a folder with more room."));
    return Done{};
}

} // namespace

bool isCompressed(std::string_view bytes) {
    return bytes.starts_with(xzMagic) || bytes.starts_with(gzipMagic) || bytes.starts_with(zstdMagic);
}

Status unpack(std::string_view packed, const Path& destination, Supervisor& supervisor, const SizeFromStart& sizeOf) {
    const auto cannotWrite = [&] {
        return failure(concat("cannot be unpacked into ", destination.parent_path().native(), ": ", lastError(),
                              ". Set TMPDIR to a folder with more room."));
    };
    const FileDescriptor file(::open(destination.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR));
    if (!file)
        return cannotWrite();

    std::error_code ignored;
    const auto room = std::filesystem::space(destination, ignored).available;
    const auto decoder = decoderFor(packed);
    std::string buffer(std::size_t{1} << 20U, '\0');
    std::uint64_t size = 0;
    for (auto rest = packed;;) {
        const auto step = decoder->decode(rest, buffer);
        if (step.damaged)
            return badInput("is damaged: its compressed data cannot be unpacked.");
        const auto piece = std::string_view(buffer).substr(0, step.written);
        WG_TRY(expectedSize, size == 0 && sizeOf ? sizeOf(piece) : std::uint64_t{0});
        size += piece.size();
        WG_CHECK(checkRoom(std::max(size, expectedSize), room, destination));
        if (!writeAll(file.number(), piece))
            return cannotWrite();
        rest.remove_prefix(step.read);
        if (step.atBoundary && rest.empty())
            return Done{};
        if (step.read == 0 && step.written == 0)
            return badInput("is cut short: its compressed data ends too early.");
        supervisor.report({"Unpacking the dump", static_cast<int>(100 - 100 * rest.size() / packed.size())});
        if (supervisor.isCancelled())
            return cancelled();
    }
}

} // namespace warpglass::platform
