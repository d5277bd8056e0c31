#include "protocol/Framing.h"

#include "protocol/CoreFields.h"

namespace warpglass::protocol {
namespace {

constexpr std::size_t largestHeader = 1024;
constexpr std::string_view attachmentHeader = "Attachment-Length:";

struct Header {
    Envelope::Type type = Envelope::Type::Request;
    int seq = 0;
    std::string command;
    std::string event;
    int request_seq = 0; // NOLINT(readability-identifier-naming): the specification's name
    bool success = true;
    std::string message;
    ErrorKind errorKind = ErrorKind::Failed;
};

} // namespace

WG_NAMES(Envelope::Type, {Request, "request"}, {Response, "response"}, {Event, "event"});
WG_FIELDS(Header, type, seq, command, event, request_seq, success, message, errorKind);

namespace {

Result<Envelope> readEnvelope(std::string_view text) {
    WG_TRY(json, parseJson(text));
    Header header;
    if (const auto mismatch = fromJson(json, header))
        return badInput(concat("In a message, \"", mismatch->path.substr(mismatch->path.starts_with('.') ? 1 : 0),
                               "\" must be ", mismatch->expected, "."));
    if (header.errorKind == ErrorKind::Cancelled)
        header.message = cancelled().message;
    const char* payloadKey = header.type == Envelope::Type::Request ? "arguments" : "body";
    return Envelope{.type = header.type,
                    .seq = header.seq,
                    .name = header.type == Envelope::Type::Event ? header.event : header.command,
                    .requestSeq = header.request_seq,
                    .error = header.success ? std::nullopt : std::optional(Error{header.errorKind, header.message}),
                    .payload = std::make_shared<const Json>(std::move(json[payloadKey]))};
}

/// Builds DAP's `Message` object, which editors show. Braces in its format string would be read as placeholders.
Json errorForEditors(const Error& error) {
    Json message{{"id", static_cast<int>(error.kind) + 1}, {"format", error.message}};
    if (contains(error.message, "{"))
        message.update({{"format", "{text}"}, {"variables", {{"text", error.message}}}});
    return message;
}

} // namespace

std::string frame(const Envelope& envelope) {
    Json json{{"seq", envelope.seq}, {"type", nameIn(envelope.type)}};
    json[envelope.type == Envelope::Type::Event ? "event" : "command"] = envelope.name;
    if (envelope.payload)
        json[envelope.type == Envelope::Type::Request ? "arguments" : "body"] = *envelope.payload;
    if (envelope.type == Envelope::Type::Response) {
        json["request_seq"] = envelope.requestSeq;
        json["success"] = !envelope.error;
    }
    if (envelope.error) {
        // The specification has editors recognise a cancellation by this word.
        json["message"] = envelope.error->kind == ErrorKind::Cancelled ? "cancelled" : envelope.error->message;
        json["errorKind"] = nameIn(envelope.error->kind);
        json["body"]["error"] = errorForEditors(*envelope.error);
    }
    if (envelope.type == Envelope::Type::Request)
        encodeBytes(json);
    const auto text = printJson(json);
    const auto& more = envelope.attachment;
    return concat("Content-Length: ", text.size(),
                  more.empty() ? "" : concat("\r\n", attachmentHeader, " ", more.size()), "\r\n\r\n", text, more);
}

void FrameReader::feed(std::string_view bytes) {
    m_buffer.erase(0, std::exchange(m_consumed, 0));
    m_buffer += bytes;
}

Result<std::optional<Envelope>> FrameReader::next() {
    const auto unread = std::string_view(m_buffer).substr(m_consumed);
    const auto headerEnd = unread.substr(0, largestHeader).find("\r\n\r\n");
    if (headerEnd == std::string_view::npos) {
        if (unread.size() >= largestHeader)
            return badInput("A message has no header.");
        return std::optional<Envelope>();
    }
    const auto header = unread.substr(0, headerEnd + 4);
    const auto length = parseNumber<std::size_t>(trim(between(header, "Content-Length:", "\r\n").value_or("")));
    if (!length || *length > largestMessage)
        return badInput("A message has no Content-Length, or one over 1 GiB.");
    const auto attached = parseNumber<std::size_t>(trim(between(header, attachmentHeader, "\r\n").value_or("0")));
    if (!attached || *attached > largestMessage)
        return badInput("A message has an Attachment-Length that is no number, or over 1 GiB.");
    if (unread.size() - header.size() < *length + *attached)
        return std::optional<Envelope>();
    m_consumed += header.size() + *length + *attached;
    WG_TRY(envelope, readEnvelope(unread.substr(header.size(), *length)));
    envelope.attachment = unread.substr(header.size() + *length, *attached);
    return std::optional(std::move(envelope));
}

} // namespace warpglass::protocol
