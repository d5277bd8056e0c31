#pragma once

#include "model/Memory.h"
#include "model/Numbers.h"

#include <QAbstractTableModel>

namespace warpglass::ui {

/// One page of memory, as bytes in hexadecimal with their text, or as elements of a type.
class MemoryModel final : public QAbstractTableModel {
    Q_OBJECT

public:
    struct Page {
        MemoryBlock block;
        std::int64_t offset = 0; ///< From the block's place.
        std::string owner;       ///< Tells apart the shared or local memories that have one address.
        unsigned revision = 0;
        bool isWritable = false;

        std::uint64_t start() const { return block.place->address + static_cast<std::uint64_t>(offset); }
    };

    using QAbstractTableModel::QAbstractTableModel;

    /// Marks what differs from the same bytes at the revision before.
    void setPage(Page page);
    /// With no type, it shows bytes.
    void setLayout(const std::optional<ElementType>& type, unsigned perRow);
    void markStale();

    /// Nothing for the column of text.
    std::optional<std::uint64_t> addressOf(const QModelIndex& index) const;
    /// Names that cell, and still does in another run. Empty for the column of text.
    std::string expressionOf(const QModelIndex& index) const;
    const Page& page() const { return m_page; }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

signals:
    void writeRequested(std::uint64_t address, const std::string& bytes);
    void refused(const QString& message);

private:
    unsigned cellSize() const { return m_type ? m_type->size() : 1; }
    std::optional<ByteRange> rangeOf(const QModelIndex& index) const;
    bool isChanged(const ByteRange& range) const;
    QString rowText(int row) const;
    void announce();

    Page m_page;
    Page m_earlier;
    std::optional<ElementType> m_type;
    unsigned m_perRow = 16;
    bool m_isStale = false;
};

} // namespace warpglass::ui
