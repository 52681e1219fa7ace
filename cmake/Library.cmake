# gpu_tidy_add_library(<name> <library that it uses>... [EXCEPT <pattern>...])
#
# Makes the library gpu-tidy-<name> of the sources in the current folder and below it.
function(gpu_tidy_add_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" EXCEPT)
  foreach(pattern IN LISTS given_EXCEPT)
    list(FILTER sources EXCLUDE REGEX "/${pattern}$")
  endforeach()
  add_library(gpu-tidy-${name} STATIC ${sources})
  list(TRANSFORM given_UNPARSED_ARGUMENTS PREPEND gpu-tidy-)
  target_link_libraries(gpu-tidy-${name} PUBLIC ${given_UNPARSED_ARGUMENTS})
  set_target_properties(gpu-tidy-${name} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
endfunction()
