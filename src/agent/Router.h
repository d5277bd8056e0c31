#pragma once

#include "protocol/Framing.h"

#include <functional>
#include <map>

namespace warpglass::agent {

/// Finds the handler for a request. Handlers take a typed request and give a typed reply or an error.
class Router {
public:
    template <typename Request, typename Handler>
    void on(Handler handler) {
        m_routes[Request::name] = [handler](const protocol::Payload& arguments) -> Result<protocol::Payload> {
            WG_TRY(request, protocol::decode<Request>(arguments));
            WG_TRY(reply, handler(request));
            if constexpr (std::is_same_v<std::decay_t<decltype(reply)>, Done>)
                return protocol::encode(typename Request::Reply{});
            else
                return protocol::encode<typename Request::Reply>(reply);
        };
    }

    Result<protocol::Payload> serve(const protocol::Envelope& request) const {
        const auto route = m_routes.find(request.name);
        if (route == m_routes.end())
            return badInput("The agent has no request named \"" + request.name + "\".");
        return route->second(request.payload);
    }

private:
    std::map<std::string, std::function<Result<protocol::Payload>(const protocol::Payload&)>> m_routes;
};

} // namespace warpglass::agent
