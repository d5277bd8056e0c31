#pragma once

#include "model/Memory.h"
#include "model/Numbers.h"
#include "models/TableModel.h"

namespace warpglass::ui {

/// One page of memory, as bytes in hexadecimal with their text, or as elements of a type.
class MemoryModel final : public TableModel {
    Q_OBJECT

public:
    struct Page {
        MemoryBlock block;
        std::int64_t offset = 0; ///< The page's distance in bytes from the address of `block.place`.
        std::string owner;       ///< The block or thread that owns shared or local memory, whose addresses repeat.
        unsigned revision = 0;
        bool isWritable = false;

        std::uint64_t start() const { return block.place->address + static_cast<std::uint64_t>(offset); }
    };

    /// Shows the page, and highlights the bytes that differ from the previous revision.
    void setPage(Page page);
    /// Without a type, the table shows bytes and a last column with their text.
    void setLayout(const std::optional<ElementType>& type, unsigned perRow);
    void markStale();

    /// Returns nothing for the text column.
    std::optional<std::uint64_t> addressOf(const QModelIndex& index) const;
    /// Returns an expression for the cell that stays valid in another run. It is empty for the text column.
    std::string expressionOf(const QModelIndex& index) const;
    const Page& page() const { return m_page; }

    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

signals:
    void writeRequested(std::uint64_t address, const std::string& bytes);
    void refused(const QString& message);

private:
    std::size_t countRows() const override {
        return (m_page.block.bytes.size() / cellSize() + m_perRow - 1) / m_perRow;
    }
    std::size_t countColumns() const override { return m_page.block.bytes.empty() ? 0 : m_perRow + (m_type ? 0 : 1); }
    unsigned cellSize() const { return m_type ? m_type->size() : 1; }
    std::optional<ByteRange> rangeOf(const QModelIndex& index) const;
    bool isChanged(const ByteRange& range) const;
    QString rowText(int row) const;

    Page m_page;
    Page m_earlier;
    std::optional<ElementType> m_type;
    unsigned m_perRow = 16;
    bool m_isStale = false;
};

} // namespace warpglass::ui
