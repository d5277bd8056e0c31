#pragma once

#include "client/connection/AgentConnection.h"
#include "model/Gpu.h"

namespace warpglass::client {

/// Keeps the list of the target's GPUs, as a program with a given environment would see them.
class GpuInventory : public QObject {
    Q_OBJECT

public:
    using Environment = std::map<std::string, std::string>;

    explicit GpuInventory(AgentConnection& agent);

    /// The list is absent until the first answer for the current target.
    const std::optional<GpuList>& list() const { return m_list; }

    /// Sets the environment, and refreshes the list if it has changed. It never opens a remote connection, because that
    /// may prompt for a password.
    void follow(const Environment& env);
    void refresh();
    /// Replaces the list with one that another request returned, such as the doctor's.
    void adopt(const GpuList& list);

signals:
    void changed();

private:
    void refreshIfReachable();

    AgentConnection& m_agent;
    std::optional<Environment> m_env;
    std::optional<GpuList> m_list;
};

} // namespace warpglass::client
