#pragma once

#include "client/export/ArrayData.h"
#include "models/HeatMap.h"

#include <QImage>

namespace warpglass::ui {

/// The least and the greatest of some values.
struct Spread {
    double least = std::numeric_limits<double>::infinity();
    double greatest = -std::numeric_limits<double>::infinity();
    bool hasOddity = false; ///< A NaN or an infinity.

    bool isEmpty() const { return least > greatest; }
};

/// One component of an array, made ready to be painted in each way. That takes a while, and may be done on any thread.
class ArrayViews {
public:
    ArrayViews(std::shared_ptr<const client::ArrayData> array, unsigned component, bool withPicture);

    const std::shared_ptr<const client::ArrayData>& array() const { return m_array; }
    const std::shared_ptr<const HeatMap>& map() const { return m_map; }
    /// Three or four components are red, green and blue, and any other array is grey. Bytes are taken as they are, and
    /// other numbers from 0 to 1 if they all lie there, or else from the least to the greatest.
    const QImage& picture() const { return m_picture; }

    Spread spreadOf(std::uint64_t first, std::uint64_t end) const;

private:
    static constexpr std::uint64_t binSize = 256;

    void addTo(Spread& spread, std::uint64_t first, std::uint64_t end) const;
    void paintPicture(unsigned component, std::size_t rowLength);

    std::shared_ptr<const client::ArrayData> m_array;
    std::shared_ptr<const HeatMap> m_map;
    std::vector<Spread> m_bins;
    QImage m_picture;
};

} // namespace warpglass::ui
