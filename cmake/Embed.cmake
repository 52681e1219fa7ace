# gpu_tidy_embed(<target> <virtual folder> <real folder> <file>...)
#
# Puts files into the target's binary, where embeddedFiles() lists them.
function(gpu_tidy_embed target virtual real)
  foreach(file IN LISTS ARGN)
    set_property(TARGET ${target} APPEND_STRING PROPERTY GPU_TIDY_EMBEDDED
      ".asciz \"${virtual}/${file}\"\n.long 2f - 1f\n1: .incbin \"${real}/${file}\"\n2: .byte 0\n")
    set_property(TARGET ${target} APPEND PROPERTY GPU_TIDY_EMBEDDED_FILES ${real}/${file})
  endforeach()
endfunction()

# gpu_tidy_embed_folder(<target> <virtual folder> <folder of the project> <pattern>...)
function(gpu_tidy_embed_folder target virtual folder)
  set(real ${PROJECT_SOURCE_DIR}/${folder})
  list(TRANSFORM ARGN PREPEND ${real}/)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${real} ${ARGN})
  gpu_tidy_embed(${target} ${virtual} ${real} ${files})
endfunction()

# Call this after the last gpu_tidy_embed().
function(gpu_tidy_finish_embedding target)
  get_property(entries TARGET ${target} PROPERTY GPU_TIDY_EMBEDDED)
  get_property(files TARGET ${target} PROPERTY GPU_TIDY_EMBEDDED_FILES)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${target}-embedded.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT
"asm(R\"(.pushsection .rodata
.globl GpuTidyEmbedded
.hidden GpuTidyEmbedded
GpuTidyEmbedded:
@entries@.byte 0
.popsection)\");
")
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${files}")
  target_sources(${target} PRIVATE ${source})
endfunction()
