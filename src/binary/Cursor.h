#pragma once

#include "binary/Bytes.h"

namespace warpglass::binary {

/// Reads a binary section, such as one of DWARF, in sequence. Reads past the end return zeros.
class Cursor {
public:
    Cursor(std::string_view bytes, std::uint64_t at) : m_bytes(bytes), m_at(at) {}

    std::uint64_t position() const { return m_at; }
    bool atEnd() const { return m_at >= m_bytes.size(); }
    bool overran() const { return m_overran; }

    void skip(std::uint64_t count) {
        const bool isThere = fits(m_bytes, m_at, count);
        m_at = isThere ? m_at + count : m_bytes.size();
        m_overran = m_overran || !isThere;
    }

    /// Skips `size` bytes, and returns a cursor that reads only those.
    Cursor block(std::uint64_t size) {
        const auto start = m_at;
        skip(size);
        return {m_bytes.substr(0, m_at), start};
    }

    template <typename Number>
    Number fixed() {
        const auto number = readAt<Number>(m_bytes, m_at);
        skip(sizeof number);
        return number;
    }

    std::uint8_t byte() { return fixed<std::uint8_t>(); }
    std::uint64_t offset(bool wide) { return wide ? fixed<std::uint64_t>() : fixed<std::uint32_t>(); }

    /// Reads a LEB128 number. A negative one is returned as its two's complement.
    std::uint64_t number(bool isSigned = false) {
        std::uint64_t value = 0;
        for (unsigned shift = 0; shift < 64; shift += 7) {
            const std::uint64_t next = byte();
            value |= (next & 0x7FU) << shift;
            if ((next & 0x80U) == 0)
                return isSigned && (next & 0x40U) != 0 && shift < 57 ? value | (~std::uint64_t{0} << (shift + 7))
                                                                     : value;
        }
        return value;
    }

    std::string_view text() {
        const auto found = textAt(m_bytes, m_at);
        skip(found.size() + 1);
        return found;
    }

private:
    std::string_view m_bytes;
    std::uint64_t m_at;
    bool m_overran = false;
};

} // namespace warpglass::binary
