"""Where the API table and the headers may disagree. A key lists patterns; its value says why."""

from __future__ import annotations

UNMODELLED = {
    "*NodeGetParams *NodeGetEvent": "they only read a node's description",
    "*ExternalSemaphores*": "they order against other APIs, whose work the model never sees",
    "*3DBatchAsync": "their ends are in unions; an unseen write or read causes no finding",
    "*MultiDevice": "deprecated launches, whose streams and arguments are in arrays",
    "cuLaunch cuLaunchGrid* hipLaunchByPtr": "their arguments are set by calls that are obsolete",
    "cudaLaunchKernelEx": "a variadic template, which is lowered as a launch with chevrons is",
    "hipCtxSynchronize": "it returns hipErrorNotSupported, and waits for nothing",
    "ze*MultipleKernelsIndirect ze*SemaphoreExt": "what follows them on their list is not judged",
    "ze*AppendGraph* ze*HostFunction ze*AppendMarkerExp zeRTAS* ze*Mutable*": "nor is it for these",
    "zeEventQuery*Timestamps* zeEventGet* zeVirtualMemQuery* zetMetricQuery*": "they queue no work",
}

# Of these functions, the rows marked Overload are not checked.
OLDER_FORMS = {
    "cuCtxCreate cuGetProcAddress cuGraphInstantiate": "the macro meant them in earlier toolkits",
    "cu*GraphAddDependencies": "before CUDA 13, they took no edge data",
    "*MemcpyBatchAsync": "CUDA 12.8 also returned the index of the copy that failed",
    "cuCtxGetDevice cuCtxSynchronize": "they are declared only with the suffix _v2",
}

# Their rows have the same layout as the headers' declarations, but not the very same types.
DIFFERENT = {
    "hipMemcpyHtoD* hipGraphExecMemcpyNodeSetParams": "HIP 5.2 leaves out a const",
}

NEWER_LEVEL_ZERO = (
    "zeCommandListHostSynchronize zeDeviceSynchronize zeEventCounterBased* zeImageViewCreateExt",
    "ze*WithParameters ze*WithArguments ze*CreateCloneExp ze*ImmediateAppendCommandListsExp",
)


def missing_from(cuda: int, hip: int) -> dict[str, str]:
    """The rows that these versions of the headers do not declare."""
    missing = {"hipExtModuleLaunchKernel": "it is in hip_ext.h"}
    missing |= dict.fromkeys(NEWER_LEVEL_ZERO, "not in Debian's Level Zero, which is 1.4")
    if cuda >= 13000:
        missing["cudaThreadSynchronize"] = "removed in CUDA 13"
    if cuda < 13000:
        missing["cuGreenCtx* cuCtxFromGreenCtx *CtxRecordEvent *CtxWaitEvent"] = "not in early 12.x"
        missing["*StreamGetDevice *BeginCaptureToGraph *EntryPointByVersion"] = "nor these"
        missing["*MemcpyBatchAsync *MemGetDefaultMemPool *MemGetMemPool *MemSetMemPool"] = "nor"
    if hip < 6:
        missing["hipGetProcAddress hipEventRecordWithFlags hipGraphNodeSetEnabled"] = "not in 5.2"
        missing["hipStreamBeginCaptureToGraph hipStreamGetDevice"] = "not in 5.2"
        missing["hipDrvGraphAddMemcpyNode"] = "not in 5.2"
    return missing
