#include "engines/cudagdb/mi/Parser.h"

#include "base/Text.h"

#include <utility>

namespace warpglass::mi {
namespace {

constexpr int maximumNesting = 100;

bool isOctal(char character) {
    return character >= '0' && character <= '7';
}

class Reader {
public:
    explicit Reader(std::string_view text) : m_rest(text) {}

    bool atEnd() const { return m_rest.empty(); }

    bool take(char character) {
        if (!m_rest.starts_with(character))
            return false;
        m_rest.remove_prefix(1);
        return true;
    }

    std::string_view takeUntil(std::string_view stops) {
        const auto word = m_rest.substr(0, m_rest.find_first_of(stops));
        m_rest.remove_prefix(word.size());
        return word;
    }

    bool readString(std::string& text) {
        if (!take('"'))
            return false;
        while (!atEnd()) {
            text += takeUntil("\"\\");
            if (take('"'))
                return true;
            if (take('\\') && !atEnd())
                text += readEscape();
        }
        return false;
    }

    bool readItem(Value& value, int depth) {
        if (depth > maximumNesting)
            return false;
        value.name = takeUntil("=\"{[,]}");
        if (!value.name.empty() && !take('='))
            return false;
        if (take('{'))
            return readItems(value, '}', depth);
        if (take('['))
            return readItems(value, ']', depth);
        return readString(value.text);
    }

private:
    bool readItems(Value& value, char closer, int depth) {
        if (take(closer))
            return true;
        do {
            if (!readItem(value.items.emplace_back(), depth + 1))
                return false;
        } while (take(','));
        return take(closer);
    }

    char readEscape() {
        if (isOctal(m_rest[0])) {
            int code = 0;
            for (int digits = 0; digits < 3 && !atEnd() && isOctal(m_rest[0]); ++digits) {
                code = code * 8 + (m_rest[0] - '0');
                m_rest.remove_prefix(1);
            }
            return static_cast<char>(code);
        }
        const char letter = m_rest[0];
        m_rest.remove_prefix(1);
        const auto known = std::string_view("abefnrtv").find(letter);
        return known == std::string_view::npos ? letter : "\a\b\x1b\f\n\r\t\v"[known];
    }

    std::string_view m_rest;
};

bool readResults(Reader& reader, Record& record) {
    record.text = reader.takeUntil(", ");
    while (reader.take(',')) {
        if (!reader.readItem(record.results.items.emplace_back(), 0))
            return false;
    }
    return reader.atEnd() && !record.text.empty();
}

} // namespace

Record parseLine(std::string_view line) {
    if (trim(line) == "(gdb)")
        return {.kind = RecordKind::Prompt};

    Record record;
    const auto digits = line.substr(0, line.find_first_not_of("0123456789"));
    record.token = parseNumber<std::uint64_t>(digits);
    Reader reader(line.substr(digits.size()));
    bool wellFormed = false;
    if (reader.take('^')) {
        record.kind = RecordKind::Result;
        if (!readResults(reader, record)) {
            record.text = "error";
            record.results = {.items = {{.name = "msg", .text = "cuda-gdb's reply could not be understood."}}};
        }
        wellFormed = true;
    } else if (reader.take('*')) {
        record.kind = RecordKind::Exec;
        wellFormed = readResults(reader, record);
    } else if (reader.take('=') || reader.take('+')) {
        record.kind = RecordKind::Notify;
        wellFormed = readResults(reader, record);
    } else if (reader.take('~') || reader.take('@')) {
        record.kind = RecordKind::Console;
        wellFormed = reader.readString(record.text);
    } else if (reader.take('&')) {
        record.kind = RecordKind::Log;
        wellFormed = reader.readString(record.text);
    }
    if (!wellFormed)
        return {.text = concat(line, "\n")};
    return record;
}

std::vector<std::string> LineSplitter::feed(std::string_view bytes) {
    std::vector<std::string> lines;
    for (auto end = bytes.find('\n'); end != std::string_view::npos; end = bytes.find('\n')) {
        m_partial += bytes.substr(0, end);
        if (m_partial.ends_with('\r'))
            m_partial.pop_back();
        lines.push_back(std::exchange(m_partial, {}));
        bytes.remove_prefix(end + 1);
    }
    m_partial += bytes;
    return lines;
}

std::string quote(std::string_view text) {
    std::string quoted = "\"";
    for (const char character : text) {
        const auto code = static_cast<unsigned char>(character);
        if (character == '"' || character == '\\')
            quoted += {'\\', character};
        else if (code < ' ')
            quoted += concat("\\0", code / 8, code % 8);
        else
            quoted += character;
    }
    return quoted + '"';
}

} // namespace warpglass::mi
