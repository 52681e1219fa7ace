#pragma once

#include <cupti.h>

#include <functional>

// One library that poses as a driver and as CUPTI, and plays the callbacks that a test dictates.
namespace mock {

void driver_call(char const* function, void const* parameters, CUcontext current = nullptr);

/// `body` makes the driver calls that the runtime would.
void runtime_call(
    char const* function, cudaError_t status, std::function<void()> const& body = [] {});

void destroy_context(CUcontext context);

/// As `cuptiFinalize` would, or a new start.
void deliver_callbacks(bool deliver);

}  // namespace mock
