#pragma once

#include "client/connection/AgentConnection.h"
#include "model/Gpu.h"

namespace warpglass::client {

/// The target's GPUs, as a program with some environment would see them.
class GpuInventory : public QObject {
    Q_OBJECT

public:
    using Environment = std::map<std::string, std::string>;

    explicit GpuInventory(AgentConnection& agent);

    /// Nothing until the first answer.
    const std::optional<GpuList>& list() const { return m_list; }

    /// Asks again if this is not the environment last asked with. It never opens a connection, which may take a
    /// password.
    void follow(const Environment& env);
    void refresh();
    /// Takes what another request has learned.
    void adopt(const GpuList& list);

signals:
    void changed();

private:
    void refreshIfFree();

    AgentConnection& m_agent;
    std::optional<Environment> m_env;
    std::optional<GpuList> m_list;
};

} // namespace warpglass::client
