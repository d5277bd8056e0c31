#pragma once

#include "model/Finding.h"

#include <QObject>

namespace warpglass::client {
class DebugSession;
class GpuInventory;
class Profile;
} // namespace warpglass::client

namespace warpglass::ui {

class Launcher;

/// Carries out the offers of findings, and unblocks the breakpoints that the display-GPU rule no longer disables.
class Remedies final : public QObject {
    Q_OBJECT

public:
    Remedies(client::DebugSession& session, client::Profile& profile, client::GpuInventory& gpus, Launcher& launcher);

    /// An offer that changes a setting only saves that setting. Any other offer starts what it names.
    void carryOut(const Offer& offer);
    /// Carries out the offer, and puts a changed setting to use: in the current run if possible, or else in a new one.
    void apply(const Offer& offer);

private:
    void updateBlockedBreakpoints();

    client::DebugSession& m_session;
    client::Profile& m_profile;
    client::GpuInventory& m_gpus;
    Launcher& m_launcher;
};

} // namespace warpglass::ui
