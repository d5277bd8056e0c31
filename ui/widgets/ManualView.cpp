#include "widgets/ManualView.h"

#include "models/Colors.h"
#include "widgets/Theme.h"

#include <QAbstractTextDocumentLayout>
#include <QLabel>
#include <QMouseEvent>
#include <QRegularExpression>
#include <QScreen>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextTable>

namespace warpglass::ui {
namespace {

/// Names a heading as GitHub does, so that the same links work there and here.
QString anchorOf(const QString& heading) {
    static const QRegularExpression punctuation(R"([^\w\- ])");
    return heading.toLower().remove(punctuation).replace(' ', '-');
}

void typesetTable(QTextTable& table, const QColor& line) {
    auto format = table.format();
    format.setCellSpacing(0);
    format.setBorderStyle(QTextFrameFormat::BorderStyle_Solid);
    format.setBorder(0.5);
    format.setBorderBrush(line);
    format.setCellPadding(5);
    format.setBottomMargin(10);
    table.setFormat(format);
}

void typesetText(const QTextBlock& block) {
    QTextCursor cursor(block);
    for (const auto& range : block.textFormats()) {
        QTextCharFormat format;
        if (range.format.isAnchor())
            format.setForeground(colors().accent);
        if (range.format.isImageFormat())
            format.setToolTip(ManualView::tr("Click to enlarge"));
        if (range.format.fontFixedPitch() || block.blockFormat().hasProperty(QTextFormat::BlockCodeFence))
            format.setFontFamilies(codeFont().families());
        cursor.setPosition(block.position() + range.start);
        cursor.setPosition(block.position() + range.start + range.length, QTextCursor::KeepAnchor);
        cursor.mergeCharFormat(format);
    }
    if (block.blockFormat().headingLevel() > 0) {
        auto spaced = block.blockFormat();
        spaced.setTopMargin(18);
        spaced.setBottomMargin(8);
        cursor.setBlockFormat(spaced);
    }
}

/// Shows a screenshot as large as the screen allows, until the next click or key.
class EnlargedPicture final : public QLabel {
public:
    EnlargedPicture(const QImage& image, QWidget* parent) : QLabel(parent, Qt::Popup) {
        setObjectName("enlargedPicture");
        setAttribute(Qt::WA_DeleteOnClose);
        setFrameShape(Box);
        setScaledContents(true);
        setPixmap(QPixmap::fromImage(image));
        const auto room = parent->screen()->availableGeometry();
        setFixedSize(image.size().scaled(image.size().boundedTo(room.size() * 0.95), Qt::KeepAspectRatio));
        move(room.center() - rect().center());
    }

protected:
    void mousePressEvent(QMouseEvent* /*event*/) override { close(); }
    void keyPressEvent(QKeyEvent* /*event*/) override { close(); }
};

} // namespace

ManualView::ManualView() {
    setObjectName("manual");
    setAccessibleName(tr("Manual"));
    setFrameShape(NoFrame);
    setOpenExternalLinks(true);
}

void ManualView::doSetSource(const QUrl& url, QTextDocument::ResourceType /*type*/) {
    if (url.path().endsWith(".wgrec"))
        return emit sampleWanted();
    QTextBrowser::doSetSource(url, QTextDocument::MarkdownResource);
    typeset();
    auto* layout = document()->documentLayout();
    for (auto block = document()->begin(); url.hasFragment() && block.isValid(); block = block.next()) {
        if (block.blockFormat().headingLevel() == 0 || anchorOf(block.text()) != url.fragment())
            continue;
        // The scroll bar's range is known only once the whole page has been laid out.
        verticalScrollBar()->setMaximum(qRound(layout->documentSize().height()) - viewport()->height());
        return verticalScrollBar()->setValue(qRound(layout->blockBoundingRect(block).top()) - 20);
    }
}

/// A screenshot is scaled to the page's width.
QVariant ManualView::loadResource(int type, const QUrl& url) {
    const int widest = width() - 80;
    auto resource = QTextBrowser::loadResource(type, url);
    if (type != QTextDocument::ImageResource)
        return resource;
    auto image = QImage::fromData(resource.toByteArray());
    if (image.width() > widest) {
        image = image.scaledToWidth(qRound(widest * devicePixelRatioF()), Qt::SmoothTransformation);
        image.setDevicePixelRatio(devicePixelRatioF());
    }
    return image;
}

void ManualView::changeEvent(QEvent* event) {
    QTextBrowser::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        typeset();
}

void ManualView::mouseReleaseEvent(QMouseEvent* event) {
    const QPoint scrolled(horizontalScrollBar()->value(), verticalScrollBar()->value());
    const auto picture = document()->documentLayout()->imageAt(event->position() + scrolled);
    QTextBrowser::mouseReleaseEvent(event);
    if (event->button() != Qt::LeftButton || picture.isEmpty())
        return;
    const auto file = QTextBrowser::loadResource(QTextDocument::ImageResource, picture);
    (new EnlargedPicture(QImage::fromData(file.toByteArray()), this))->show();
}

void ManualView::typeset() {
    QTextCursor edit(document());
    edit.beginEditBlock();
    document()->setDocumentMargin(24);
    for (auto* frame : document()->rootFrame()->childFrames()) {
        if (auto* table = qobject_cast<QTextTable*>(frame))
            typesetTable(*table, palette().mid().color());
    }
    for (auto block = document()->begin(); block.isValid(); block = block.next())
        typesetText(block);
    edit.endEditBlock();
}

} // namespace warpglass::ui
