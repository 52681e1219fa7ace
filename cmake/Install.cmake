# Installs the command and the plugin, under a prefix or into a wheel.
#
# --plugin-path looks in ../lib from the command, so these two folders are not
# configurable. A wheel's scripts and data folders end up laid out the same way.
if(SKBUILD)
  set(command_folder ${SKBUILD_SCRIPTS_DIR})
  set(plugin_folder ${SKBUILD_DATA_DIR}/lib)
else()
  set(command_folder bin)
  set(plugin_folder lib)
endif()
install(TARGETS gpu-tidy RUNTIME DESTINATION ${command_folder} COMPONENT lint)
install(TARGETS gpu-tidy-plugin LIBRARY DESTINATION ${plugin_folder} COMPONENT lint)
