# Defines gputest::gtest_audit and gputest::catch2_audit. Each compiles an adapter from `folder` into
# the program that links it, and so against that program's version of the framework.
function(gputest_define_adapters folder)
  foreach(framework gtest catch2)
    set(target gputest::${framework}_audit)
    if(TARGET ${target})
      continue()
    endif()
    add_library(${target} INTERFACE IMPORTED GLOBAL)
    target_sources(${target} INTERFACE "${folder}/${framework}.cpp")
    target_link_libraries(${target} INTERFACE gputest::audit_core)
    # --undefined keeps the adapter from being dropped where a static library holds it.
    target_link_options(${target} INTERFACE "$<HOST_LINK:LINKER:--undefined=__wrap_pthread_once>")
    foreach(function __cxa_guard_acquire __cxa_guard_release __cxa_guard_abort pthread_once)
      target_link_options(${target} INTERFACE "$<HOST_LINK:LINKER:--wrap=${function}>")
    endforeach()
  endforeach()
endfunction()
