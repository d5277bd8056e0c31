#include "panels/InlineValues.h"

#include "panels/SourceArea.h"
#include "panels/SourceTabs.h"
#include "widgets/SourceView.h"

namespace warpglass::ui {

InlineValues::InlineValues(Inspector& inspector, client::Profile& profile, SourceArea& sources)
    : StopView(inspector, &sources), m_sources(sources), m_isOn(profile.settings().layout.valuesInSource) {
    hide();
    connect(&profile, &client::Profile::changed, this, [this, &profile] {
        if (const bool isOn = profile.settings().layout.valuesInSource; std::exchange(m_isOn, isOn) != isOn) {
            clear();
            requestRefresh();
        }
    });
    connect(&sources.tabs(), &SourceTabs::opened, this, &InlineValues::write);
}

bool InlineValues::prepare(SnapshotRequest& request) {
    request.locals |= m_isOn;
    return m_isOn;
}

void InlineValues::present(const Snapshot& snapshot) {
    m_locals = m_isOn ? snapshot.locals : std::vector<Variable>();
    write();
}

void InlineValues::clear() {
    m_locals.clear();
    write();
}

void InlineValues::write() {
    const auto& frame = session().focus().frame;
    for (auto* view : m_sources.tabs().views()) {
        const bool isHere = !m_locals.empty() && m_sources.isIn(*view, frame.file);
        view->setValues(isHere ? valueNotes(m_locals, frame.line, std::bind_front(&SourceView::textOf, view))
                               : LineNotes());
    }
}

} // namespace warpglass::ui
