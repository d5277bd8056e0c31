#include "client/GpuInventory.h"

#include "protocol/Messages.h"

namespace warpglass::client {

void GpuInventory::follow(const Environment& env) {
    if (std::exchange(m_env, env) != env)
        refresh();
}

void GpuInventory::refresh() {
    m_agent.send(protocol::ListGpus{.env = m_env.value_or(Environment())}, this, [this](const Result<GpuList>& list) {
        if (list)
            adopt(*list);
        else if (list.error().kind != ErrorKind::Cancelled)
            adopt({.problem = list.error().message});
    });
}

void GpuInventory::adopt(const GpuList& list) {
    m_list = list;
    emit changed();
}

} // namespace warpglass::client
