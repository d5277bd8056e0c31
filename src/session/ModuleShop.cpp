#include "session/ModuleShop.h"

#include "core/Text.h"
#include "log/Log.h"

#include <algorithm>

namespace warpglass::session {
namespace {

using probes::Probe;

binary::FatBinary imagesIn(const std::string& bytes) {
    auto all = binary::readFatBinaries(bytes);
    return all.empty() ? binary::FatBinary() : std::move(all.front());
}

probes::ProbeId nextId(const std::vector<Probe>& probes) {
    return probes::ProbeId{static_cast<std::uint32_t>(probes.size() + 1)};
}

std::string whyRefused(const probes::Report& report, probes::ProbeId probe) {
    const auto placed = report.placements.find(probe);
    if (placed == report.placements.end())
        return "Its module has no PTX with that line in it. Build with -G or -lineinfo, and -arch=sm_NN.";
    return placed->second ? "" : placed->second.error().message;
}

} // namespace

const std::optional<probes::Place>& ModuleShop::Module::find(const probes::Place& place) {
    const auto known = found.find(place);
    return (known != found.end() ? known : found.emplace(place, outline.find(place)).first)->second;
}

std::vector<ProbedModule*> ModuleShop::probed() {
    std::vector<ProbedModule*> all;
    for (auto& module : m_modules) {
        if (module.probed)
            all.push_back(&*module.probed);
    }
    return all;
}

Result<debugger::Device> ModuleShop::deviceFor(const Module& module, const probes::Module& images) {
    WG_TRY(devices, m_debugger.gpu().devices());
    if (devices.empty())
        return badInput("cuda-gdb named no GPU to rebuild its module for.");
    if (std::ranges::any_of(devices, [&](const auto& each) { return each.capability != devices.front().capability; }))
        return badInput("The program can use GPUs of different kinds. Choose one in the configuration.");
    WG_CHECK(probes::checkHasPtx(images, devices.front().capability));
    WG_TRY(mayBeBarred, module.outline.launchesKernels() ? m_guard.mayBarLaunchers() : false);
    if (mayBeBarred)
        return badInput("Its module uses dynamic parallelism, and a GPU that the program can use drives a display.");
    return devices.front();
}

Result<ModuleShop::Module*> ModuleShop::receive(const Orders& orders) {
    const auto offered = m_debugger.loads().offered();
    if (!offered && offered.error().kind != ErrorKind::BadInput)
        return offered.error();
    if (!offered || !*offered)
        return nullptr;
    probes::Module images{imagesIn((*offered)->loaded)};
    std::ranges::transform((*offered)->pieces, std::back_inserter(images.pieces), imagesIn);
    auto& module = m_modules.emplace_back(Module{probes::Outline(images)});
    if (module.outline.hasLines())
        m_listener.sourcesBuilt(module.outline.sources());

    // From the content, which keeps a rebuild in the cache whatever else the program loads.
    const auto hash = std::hash<std::string>()((*offered)->loaded);
    const auto built = build(module, images, orders, concat(toHex(hash), "_", m_copies[hash]++, "_"));
    if (!built && (m_listener.isAbandoned() || m_debugger.loss()))
        return built.error();
    if (!built) {
        const auto kind = built.error().kind;
        log::info("A module gets no probes. " + built.error().message);
        module.restartHelps = kind == ErrorKind::Cancelled || kind == ErrorKind::WrongState;
        if (kind != ErrorKind::WrongState)
            module.obstacle =
                kind == ErrorKind::Cancelled ? "Rebuilding its module was cancelled." : built.error().message;
        if (orders.capture != nullptr && module.find(orders.capturePlace))
            orders.capture->refuse(module.obstacle);
    }
    return module.probed ? &module : nullptr;
}

Status ModuleShop::build(Module& module, const probes::Module& images, const Orders& orders, const std::string& tag) {
    if (!module.outline.hasLines())
        return badInput("Its module was built with neither -G nor -lineinfo.");
    WG_TRY(device, deviceFor(module, images));
    std::vector<Probe> wanted;
    bool isNeeded = orders.watchStores;
    for (const auto& order : orders.breakpoints) {
        if (const auto place = module.find(order.place)) {
            wanted.push_back({nextId(wanted), *place, order.condition});
            isNeeded = isNeeded || order.isNeeded;
        }
    }
    const auto capturePlace = orders.capture != nullptr ? module.find(orders.capturePlace) : std::nullopt;
    if (capturePlace)
        wanted.push_back({nextId(wanted), *capturePlace, "", orders.capture->roomOn(device.busId)});
    if (wanted.empty() && !orders.watchStores)
        return Done{};

    const auto cache = os::privateCache("probes");
    probes::Toolchain tools(m_loop, m_listener, m_toolPath, probes::Cache(cache ? *cache : os::Path()));
    WG_TRY(rebuilt, probes::rebuild(tools, images, device.capability, wanted,
                                    orders.watchStores ? probes::Stores::Watched : probes::Stores::Unchanged,
                                    {tag, !isNeeded && !capturePlace}));
    for (const auto& probe : wanted) {
        if (const auto why = whyRefused(rebuilt.report, probe.id); !why.empty() && probe.capture)
            orders.capture->refuse(why);
        else if (!why.empty())
            module.refusals[{probe.place, probe.condition}] = why;
    }
    if (const auto limit = rebuilt.registerLimit) {
        module.registerNote =
            concat("Its module is limited to ", *limit, " registers, so that the probes make no launch fail.");
        m_listener.debuggerPrinted(concat("A kernel has been rebuilt with probes. ", module.registerNote, "\n"));
    }
    if (const auto& unseen = rebuilt.report.unseenStores; !unseen.empty())
        module.storesNote = concat("Writes by ", listed({unseen.begin(), unseen.end()}), " are not seen.");
    module.hasStoresWatched = orders.watchStores;
    if (rebuilt.image.empty())
        return Done{};
    module.probed.emplace(m_debugger, tag, std::move(rebuilt), wanted);
    if (capturePlace && !orders.capture->isOver() && !orders.capture->adopt(*module.probed, wanted.back().id)) {
        module.probed.reset();
        return badInput("The GPU has no room for the capture in its module.");
    }
    return Done{};
}

Status ModuleShop::swap(const debugger::Halt& halt, Module& module) {
    WG_TRY(image, module.probed->imageToLoad());
    m_swapping[halt.selection.hostThread] = &module;
    return m_debugger.loads().beginSwap(halt, std::move(image));
}

Result<ModuleShop::Module*> ModuleShop::finishSwap(const debugger::Halt& halt, CaptureRun* capture) {
    WG_TRY(address, m_debugger.loads().finishSwap(halt));
    if (!address)
        return nullptr;
    auto* module = m_swapping.extract(halt.selection.hostThread).mapped();
    module->probed->noteImageAt(*address);
    if (*address == 0) {
        if (capture != nullptr)
            capture->drop(*module->probed);
        module->probed.reset();
        module->obstacle = "The program had no memory left for the rebuilt module.";
    }
    return module;
}

} // namespace warpglass::session
