#pragma once

#include "inject/LibraryMessages.h"
#include "probes/Rebuild.h"

namespace warpglass::steering {

/// Finds the PTX of cubins that were compiled at run time. Such a cubin comes to the driver without it.
class RuntimePtx {
public:
    /// `environment` is what the program has on top of our own.
    RuntimePtx(probes::Cache cache, const std::map<std::string, std::string>& environment);

    /// It is kept for later runs too, as a program such as CuPy then takes the cubin from a cache of its own.
    void keep(const inject::Compiled& compiled) const;
    /// Empty when it cannot be had.
    std::string find(std::string_view cubin) const;

private:
    probes::Cache m_cache;
    platform::Path m_tritonCache;
};

/// A module as the program gives it to the driver, in the form that a rebuild takes.
class OfferedModule {
public:
    /// The offer must outlive it.
    OfferedModule(const inject::ModuleOffered& offer, const RuntimePtx& runtimePtx);
    OfferedModule(const OfferedModule&) = delete;
    OfferedModule& operator=(const OfferedModule&) = delete;

    const probes::Module& images() const { return m_images; }
    /// Why no rebuild can give the code that the driver would load. Empty when nothing is known to be in the way.
    const std::string& obstacle() const { return m_obstacle; }

private:
    void takeBareCubin(const inject::ModuleOffered& offer, const binary::Elf& cubin, const RuntimePtx& runtimePtx);
    void takeJitOptions(const std::vector<inject::JitOption>& options);

    std::string m_ptx;
    probes::Module m_images;
    std::string m_obstacle;
};

} // namespace warpglass::steering
