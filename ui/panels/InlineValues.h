#pragma once

#include "client/settings/Profile.h"
#include "panels/Inspector.h"

namespace warpglass::ui {

class SourceArea;

/// Writes the focused frame's variables beside the lines that name them. The widget itself stays hidden.
class InlineValues final : public StopView {
    Q_OBJECT

public:
    InlineValues(Inspector& inspector, client::Profile& profile, SourceArea& sources);

private:
    bool prepare(SnapshotRequest& request) override;
    void present(const Snapshot& snapshot) override;
    void markStale() override { clear(); }
    void clear() override;
    void write();

    SourceArea& m_sources;
    std::vector<Variable> m_locals;
    bool m_isOn;
};

} // namespace warpglass::ui
