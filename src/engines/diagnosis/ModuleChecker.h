#pragma once

#include "engines/diagnosis/CheckedProcess.h"
#include "engines/recording/ModuleRewriter.h"

namespace warpglass::diagnosis {

/// Answers a process's offers of modules with ones that have checks, and keeps their plans in that process.
class ModuleChecker {
public:
    ModuleChecker(const recording::ModuleRewriter& rewriter, Supervisor& supervisor, bool findsNans)
        : m_rewriter(rewriter), m_supervisor(supervisor), m_findsNans(findsNans) {}

    /// With `maySlice`, the kernels of a large module are left to be rebuilt one by one.
    Result<inject::Answer> addChecks(const inject::ModuleOffered& offer, bool maySlice, CheckedProcess& process);
    Result<inject::Answer> addChecks(const inject::KernelWanted& wanted, CheckedProcess& process) const;

    /// The kind of GPU that the last module was offered for.
    const Release& gpu() const { return m_gpu; }

private:
    /// A module, or one kernel of it, and the number under which it is to be loaded.
    struct Job {
        const inject::ModuleOffered& offer;
        const steering::OfferedModule& offered;
        std::uint32_t number = 0;
        std::optional<std::string> cacheKey; ///< It is missing where the replacement must not be kept.
    };

    /// `kernel` is empty for the whole module.
    std::optional<std::string> cacheKeyFor(const std::optional<std::string>& moduleKey, std::string_view kernel) const;
    /// Returns nothing unless an earlier run has made the same replacement.
    std::optional<Result<inject::Answer>> reuse(const Job& job, CheckedProcess& process) const;
    /// `slice` is the PTX to take in place of the module's own, or empty.
    Result<inject::Answer> rebuild(const Job& job, const std::string& slice, CheckedProcess& process) const;
    check::CheckPlan emptyPlanFor(const Job& job) const { return {m_findsNans, !job.offered.images().pieces.empty()}; }

    const recording::ModuleRewriter& m_rewriter;
    Supervisor& m_supervisor;
    bool m_findsNans;
    Release m_gpu;
};

} // namespace warpglass::diagnosis
