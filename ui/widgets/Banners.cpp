#include "widgets/Banners.h"

#include "models/Colors.h"
#include "widgets/Controls.h"

#include <QPainter>

namespace warpglass::ui {
namespace {

using Severity = Banners::Severity;

class Banner final : public QWidget {
public:
    static constexpr int iconRoom = 32;

    explicit Banner(Severity severity) : m_severity(severity) {}

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        const bool error = m_severity == Severity::Error;
        const bool warning = m_severity == Severity::Warning;
        QPainter painter(this);
        painter.fillRect(rect().adjusted(0, 0, 0, -1), error     ? colors().dangerBackground
                                                       : warning ? colors().cautionBackground
                                                                 : colors().infoBackground);
        icon(error     ? Glyph::Error
             : warning ? Glyph::Warning
                       : Glyph::Information)
            .paint(&painter, 9, height() / 2 - 8, 16, 16);
    }

private:
    Severity m_severity;
};

} // namespace

Banners::Banners() {
    tightColumn(this);
}

void Banners::post(Topic topic, const Message& message) {
    constexpr qsizetype longest = 1000;
    dismiss(topic);
    auto* banner = new Banner(message.severity);
    auto* row = new QHBoxLayout(banner);
    row->setContentsMargins(Banner::iconRoom, 5, 5, 5);
    auto* label = plainLabel(message.text.size() > longest ? message.text.left(longest) + "…" : message.text);
    label->setWordWrap(true);
    label->setMinimumWidth(100);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    row->addWidget(label, 1);
    auto* buttons = new QVBoxLayout;
    buttons->setSpacing(3);
    buttons->setAlignment(Qt::AlignVCenter);
    for (const auto& action : message.actions)
        buttons->addWidget(pushButton("bannerAction", action.text, this, action.run));
    row->addLayout(buttons);
    row->addWidget(glyphButton(Glyph::Close, tr("Dismiss"), this, [this, topic] { dismiss(topic); }));
    layout()->addWidget(banner);
    m_shown[topic] = {banner, message.text};
}

void Banners::dismiss(Topic topic) {
    if (const auto shown = m_shown.extract(topic)) {
        shown.mapped().widget->hide();
        shown.mapped().widget->deleteLater();
    }
}

QString Banners::text(Topic topic) const {
    const auto shown = m_shown.find(topic);
    return shown == m_shown.end() ? QString() : shown->second.text;
}

} // namespace warpglass::ui
