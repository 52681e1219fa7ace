# gputest_use_simulator(TEST...): runs these tests on the simulated driver.
function(gputest_use_simulator)
  set_property(
    TEST ${ARGN}
    APPEND
    PROPERTY ENVIRONMENT_MODIFICATION
             "LD_LIBRARY_PATH=path_list_prepend:$<TARGET_FILE_DIR:gputest::simulator>")
endfunction()
