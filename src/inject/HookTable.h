#pragma once

#include "inject/CompilerHooks.h"
#include "inject/GraphHooks.h"
#include "inject/Kernels.h"
#include "inject/LaunchHooks.h"
#include "inject/MemoryHooks.h"
#include "inject/ModuleHooks.h"
#include "inject/Streams.h"

/// Every hooked function of the driver: its exported name, its name and version for `cuGetProcAddress`, and its hook.
/// Those in the second list also exist with the suffix `_ptsz`, for programs that give each thread its own stream.
#define WG_DRIVER_HOOKS(HOOK)                                                                                          \
    HOOK(cuModuleLoad, "cuModuleLoad", 7000, onModuleLoad)                                                             \
    HOOK(cuModuleLoadData, "cuModuleLoadData", 7000, onModuleLoadData)                                                 \
    HOOK(cuModuleLoadDataEx, "cuModuleLoadDataEx", 7000, onModuleLoadDataEx)                                           \
    HOOK(cuModuleLoadFatBinary, "cuModuleLoadFatBinary", 7000, onModuleLoadData)                                       \
    HOOK(cuLibraryLoadData, "cuLibraryLoadData", 12000, onLibraryLoadData)                                             \
    HOOK(cuLibraryLoadFromFile, "cuLibraryLoadFromFile", 12000, onLibraryLoadFromFile)                                 \
    HOOK(cuModuleUnload, "cuModuleUnload", 7000, onUnload)                                                             \
    HOOK(cuLibraryUnload, "cuLibraryUnload", 12000, onUnload)                                                          \
    HOOK(cuLibraryGetModule, "cuLibraryGetModule", 12000, onLibraryGetModule)                                          \
    HOOK(cuModuleGetFunction, "cuModuleGetFunction", 7000, onModuleGetFunction)                                        \
    HOOK(cuLibraryGetKernel, "cuLibraryGetKernel", 12000, onLibraryGetKernel)                                          \
    HOOK(cuKernelGetFunction, "cuKernelGetFunction", 12000, onKernelGetFunction)                                       \
    HOOK(cuLinkAddData_v2, "cuLinkAddData", 7000, onLinkAddData)                                                       \
    HOOK(cuLinkAddFile_v2, "cuLinkAddFile", 7000, onLinkAddFile)                                                       \
    HOOK(cuLinkComplete, "cuLinkComplete", 7000, onLinkComplete)                                                       \
    HOOK(cuLinkDestroy, "cuLinkDestroy", 7000, onLinkDestroy)                                                          \
    HOOK(cuMemAlloc_v2, "cuMemAlloc", 7000, onMemAlloc)                                                                \
    HOOK(cuMemAllocPitch_v2, "cuMemAllocPitch", 7000, onMemAllocPitch)                                                 \
    HOOK(cuMemAllocManaged, "cuMemAllocManaged", 7000, onMemAllocManaged)                                              \
    HOOK(cuMemAllocHost_v2, "cuMemAllocHost", 7000, onMemAllocHost)                                                    \
    HOOK(cuMemHostAlloc, "cuMemHostAlloc", 7000, onMemHostAlloc)                                                       \
    HOOK(cuMemHostRegister_v2, "cuMemHostRegister", 7000, onMemHostRegister)                                           \
    HOOK(cuMemMap, "cuMemMap", 10020, onMemMap)                                                                        \
    HOOK(cuMemFree_v2, "cuMemFree", 7000, onMemFree)                                                                   \
    HOOK(cuMemFreeHost, "cuMemFreeHost", 7000, onMemFree)                                                              \
    HOOK(cuMemHostUnregister, "cuMemHostUnregister", 7000, onMemFree)                                                  \
    HOOK(cuMemUnmap, "cuMemUnmap", 10020, onMemUnmap)                                                                  \
    HOOK(cuCtxSynchronize, "cuCtxSynchronize", 7000, onCurrentContextSynchronize)                                      \
    HOOK(cuCtxSynchronize_v2, "cuCtxSynchronize", 13000, onContextSynchronize)                                         \
    HOOK(cuCtxDestroy_v2, "cuCtxDestroy", 7000, onContextDestroy)                                                      \
    HOOK(cuDevicePrimaryCtxReset_v2, "cuDevicePrimaryCtxReset", 11000, onPrimaryContextReset)                          \
    HOOK(cuDevicePrimaryCtxReset, "cuDevicePrimaryCtxReset", 7000, onPrimaryContextReset)                              \
    HOOK(cuDevicePrimaryCtxRelease_v2, "cuDevicePrimaryCtxRelease", 11000, onPrimaryContextRelease)                    \
    HOOK(cuDevicePrimaryCtxRelease, "cuDevicePrimaryCtxRelease", 7000, onPrimaryContextRelease)                        \
    HOOK(cuGraphInstantiate_v2, "cuGraphInstantiate", 11000, onGraphInstantiate)                                       \
    HOOK(cuGraphInstantiateWithFlags, "cuGraphInstantiateWithFlags", 11040, onGraphInstantiateWith)                    \
    HOOK(cuGraphExecUpdate_v2, "cuGraphExecUpdate", 12000, onGraphExecUpdate)                                          \
    HOOK(cuGraphExecKernelNodeSetParams_v2, "cuGraphExecKernelNodeSetParams", 12000, onGraphKernelNodeSetParams)       \
    HOOK(cuGraphExecNodeSetParams, "cuGraphExecNodeSetParams", 12020, onGraphNodeSetParams)                            \
    HOOK(cuGraphNodeSetEnabled, "cuGraphNodeSetEnabled", 11060, onGraphNodeSetEnabled)                                 \
    HOOK(cuGraphExecDestroy, "cuGraphExecDestroy", 10000, onGraphExecDestroy)

#define WG_STREAM_HOOKS(HOOK)                                                                                          \
    HOOK(cuLaunchKernel, "cuLaunchKernel", 7000, onLaunchKernel)                                                       \
    HOOK(cuLaunchKernelEx, "cuLaunchKernelEx", 11060, onLaunchKernelEx)                                                \
    HOOK(cuLaunchCooperativeKernel, "cuLaunchCooperativeKernel", 9000, onLaunchCooperativeKernel)                      \
    HOOK(cuGraphInstantiateWithParams, "cuGraphInstantiateWithParams", 12000, onGraphInstantiateWith)                  \
    HOOK(cuGraphLaunch, "cuGraphLaunch", 10000, onGraphLaunch)                                                         \
    HOOK(cuMemAllocAsync, "cuMemAllocAsync", 11020, onMemAllocAsync)                                                   \
    HOOK(cuMemAllocFromPoolAsync, "cuMemAllocFromPoolAsync", 11020, onMemAllocFromPoolAsync)                           \
    HOOK(cuMemFreeAsync, "cuMemFreeAsync", 11020, onMemFreeAsync)                                                      \
    HOOK(cuStreamSynchronize, "cuStreamSynchronize", 7000, onStreamSynchronize)                                        \
    HOOK(cuStreamBeginCapture_v2, "cuStreamBeginCapture", 10010, onBeginCapture)                                       \
    HOOK(cuStreamBeginCaptureToGraph, "cuStreamBeginCaptureToGraph", 12030, onBeginCaptureToGraph)                     \
    HOOK(cuStreamEndCapture, "cuStreamEndCapture", 10000, onEndCapture)
