// Level Zero from C.
#include <level_zero/ze_api.h>

void keepsAContext(ze_driver_handle_t driver) {
  ze_context_desc_t desc = {ZE_STRUCTURE_TYPE_CONTEXT_DESC};
  ze_context_handle_t kept, destroyed;
  zeContextCreate(driver, &desc, &kept);  // expect: gpu-leaked-context
  zeContextCreate(driver, &desc, &destroyed);
  zeContextDestroy(destroyed);
}
