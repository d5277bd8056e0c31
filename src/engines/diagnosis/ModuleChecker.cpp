#include "engines/diagnosis/ModuleChecker.h"

#include "base/Text.h"
#include "check/KernelSlices.h"

#include <algorithm>

namespace warpglass::diagnosis {

Result<inject::Answer> ModuleChecker::addChecks(const inject::ModuleOffered& offer, bool maySlice,
                                                CheckedProcess& process) {
    const steering::OfferedModule offered(offer, m_rewriter.runtimePtx());
    m_gpu = offered.gpu();
    // Most libraries have no PTX, and one piece of advice serves for them all.
    const auto hasPtx = [this](const binary::FatBinary& images) { return probes::ptxFor(images, m_gpu) != nullptr; };
    if (binary::sizeOfFatBinary(offer.image) && std::ranges::none_of(offered.images().sources(), hasPtx))
        return inject::Answer{};
    const auto moduleKey = m_rewriter.cacheKeyFor(offered);
    const Job job{offer, offered, offer.number, cacheKeyFor(moduleKey, "")};
    if (auto answer = reuse(job, process))
        return std::move(*answer);
    if (maySlice && offered.images().pieces.empty() && offered.checkRebuildable()) {
        WG_TRY(text, probes::sourceOf(offered.images().loaded, m_gpu)->unpack());
        if (auto ptx = check::slicedPtx(std::move(text))) {
            process.sliced[offer.number] = {offer, std::move(*ptx), moduleKey};
            return inject::Answer{.rebuildsByKernel = true};
        }
    }
    return rebuild(job, "", process);
}

Result<inject::Answer> ModuleChecker::addChecks(const inject::KernelWanted& wanted, CheckedProcess& process) const {
    const auto found = process.sliced.find(wanted.module);
    if (found == process.sliced.end())
        return inject::Answer{};
    const auto& [offer, ptx, moduleKey] = found->second;
    const steering::OfferedModule offered(offer, m_rewriter.runtimePtx());
    const Job job{offer, offered, wanted.newModule, cacheKeyFor(moduleKey, wanted.symbol)};
    if (auto answer = reuse(job, process))
        return std::move(*answer);
    return rebuild(job, check::withOnlyKernel(ptx, wanted.symbol), process);
}

std::optional<std::string> ModuleChecker::cacheKeyFor(const std::optional<std::string>& moduleKey,
                                                      std::string_view kernel) const {
    if (!moduleKey)
        return std::nullopt;
    return concat(*moduleKey, m_findsNans ? "With checks for NaNs: " : "With checks: ", kernel, "\n");
}

std::optional<Result<inject::Answer>> ModuleChecker::reuse(const Job& job, CheckedProcess& process) const {
    const auto entry = job.cacheKey ? m_rewriter.cache().find(*job.cacheKey) : std::nullopt;
    if (!entry)
        return std::nullopt;
    // An entry holds the plan, and then the image.
    std::string_view image = *entry;
    auto plan = emptyPlanFor(job);
    if (!plan.takeFrom(image))
        return std::nullopt;
    process.modules[job.number].plan = std::move(plan);
    return process.link->leaveReplacement(job.number, image, inject::checkerSymbol);
}

Result<inject::Answer> ModuleChecker::rebuild(const Job& job, const std::string& slice, CheckedProcess& process) const {
    auto& module = process.modules[job.number];
    auto plan = emptyPlanFor(job);
    const auto image =
        m_rewriter.rewrite(job.offer, job.offered, std::bind_front(&check::CheckPlan::add, &plan), slice);
    if (!image && m_supervisor.isAbandoned())
        return image.error();
    if (!image)
        module.problem = image.error().message;
    if (!image || image->empty())
        return inject::Answer{};
    if (job.cacheKey) {
        std::string entry;
        plan.appendTo(entry);
        m_rewriter.cache().keep(*job.cacheKey, entry += *image);
    }
    module.plan = std::move(plan);
    return process.link->leaveReplacement(job.number, *image, inject::checkerSymbol);
}

} // namespace warpglass::diagnosis
