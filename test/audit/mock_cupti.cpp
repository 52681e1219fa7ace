#include "mock_cupti.hpp"

#include <array>
#include <cstdlib>
#include <string_view>

namespace {

struct function {
  CUpti_CallbackDomain domain;
  char const* name;
  bool enabled{};
};

constexpr auto driver = CUPTI_CB_DOMAIN_DRIVER_API;
constexpr auto runtime = CUPTI_CB_DOMAIN_RUNTIME_API;

// An index serves as the callback's id.
std::array<function, 18> functions{{
    {CUPTI_CB_DOMAIN_INVALID, ""},
    {driver, "cuDriverGetVersion"},
    {CUPTI_CB_DOMAIN_RESOURCE, ""},
    {driver, "cuCtxCreate_v2"},
    {driver, "cuCtxCreate_v3"},
    {driver, "cuCtxCreate_v4"},
    {driver, "cuCtxDestroy_v2"},
    {driver, "cuCtxEnablePeerAccess"},
    {driver, "cuCtxSetCurrent"},
    {driver, "cuDevicePrimaryCtxRetain"},
    {driver, "cuStreamBeginCapture_v2_ptsz"},
    {runtime, "cudaDeviceEnablePeerAccess_v4000"},
    {runtime, "cudaGetErrorName_v6050"},
    {runtime, "cudaGetLastError_v3020"},
    {runtime, "cudaMalloc_v3020"},
    {runtime, "cudaSetDevice_v3020"},
    {runtime, "cudaStreamQuery_v3020"},
    {runtime, "__cudaLaunchKernel_v13000"},
}};
static_assert(CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING == 2);

CUpti_CallbackFunc subscriber;
bool delivering = true;

void call_back(std::string_view name, void const* data)
{
  for (CUpti_CallbackId id = 0; id < functions.size(); ++id) {
    function const& each = functions[id];
    if (delivering && each.enabled && each.name == name) {
      subscriber(nullptr, each.domain, id, data);
    }
  }
}

template <typename Status>
void call(char const* name, void const* parameters, Status status, CUcontext current,
          std::function<void()> const& body)
{
  CUpti_CallbackData data{};
  data.functionName = name;
  data.functionParams = parameters;
  data.context = current;
  data.callbackSite = CUPTI_API_ENTER;
  call_back(name, &data);
  body();
  data.callbackSite = CUPTI_API_EXIT;
  data.functionReturnValue = &status;
  call_back(name, &data);
}

}  // namespace

void mock::driver_call(char const* function, void const* parameters, CUcontext current)
{
  call(function, parameters, CUDA_SUCCESS, current, [] {});
}

void mock::runtime_call(char const* function, cudaError_t status, std::function<void()> const& body)
{ call(function, nullptr, status, nullptr, body); }

void mock::destroy_context(CUcontext context)
{
  CUpti_ResourceData data{};
  data.context = context;
  call_back("", &data);
}

void mock::deliver_callbacks(bool deliver) { delivering = deliver; }

CUresult cuDriverGetVersion(int* /*version*/)
{
  mock::driver_call("cuDriverGetVersion", nullptr);
  return CUDA_SUCCESS;
}

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle* /*handle*/, CUpti_CallbackFunc callback,
                           void* /*user*/)
{
  if (std::getenv("MOCK_CUPTI_IS_TAKEN") != nullptr) {
    return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
  }
  subscriber = callback;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetCallbackName(CUpti_CallbackDomain domain, CUpti_CallbackId id,
                                 char const** name)
{
  if (id >= functions.size() || functions[id].domain != domain) {
    return CUPTI_ERROR_INVALID_PARAMETER;
  }
  *name = functions[id].name;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiEnableCallback(uint32_t enable, CUpti_SubscriberHandle /*handle*/,
                                CUpti_CallbackDomain domain, CUpti_CallbackId id)
{
  if (functions.at(id).domain != domain) { return CUPTI_ERROR_INVALID_PARAMETER; }
  functions[id].enabled = enable != 0;
  return CUPTI_SUCCESS;
}
