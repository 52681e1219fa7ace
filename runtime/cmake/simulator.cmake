# gputest_use_simulator(NAME...): runs these on the simulated driver. A name is that of a test or,
# where tests are discovered after the build, of their executable's target.
function(gputest_use_simulator)
  if(NOT ARGN)
    message(FATAL_ERROR "gputest_use_simulator needs a name: for discovered tests, their target's")
  endif()
  set(folder "$<TARGET_FILE_DIR:gputest::simulator>")
  foreach(name IN LISTS ARGN)
    if(TARGET ${name} AND NOT TEST ${name})
      # An RPATH, unlike a RUNPATH, comes before LD_LIBRARY_PATH and holds for libraries too.
      target_link_options(${name} BEFORE PRIVATE
                          "$<HOST_LINK:LINKER:--disable-new-dtags>" "$<HOST_LINK:LINKER:-rpath=${folder}>")
      add_dependencies(${name} gputest::simulator)
    else()
      set_property(TEST ${name} APPEND PROPERTY
                   ENVIRONMENT_MODIFICATION "LD_LIBRARY_PATH=path_list_prepend:${folder}")
    endif()
  endforeach()
endfunction()
