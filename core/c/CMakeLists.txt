# Gives a project the library `farwalk`. Set FARWALK_TARGET to a Rust target, or to host.
cmake_minimum_required(VERSION 3.16)

if(NOT FARWALK_TARGET)
  message(FATAL_ERROR "Set FARWALK_TARGET to a Rust target such as thumbv6m-none-eabi, or to host")
endif()

set(out "${CMAKE_CURRENT_BINARY_DIR}")
# It runs in every build, and Cargo knows whether anything has changed.
add_custom_target(farwalk_archive
  COMMAND "${CMAKE_COMMAND}" -E env "AR=${CMAKE_AR}"
    "${CMAKE_CURRENT_SOURCE_DIR}/build" "${FARWALK_TARGET}" "${out}"
  BYPRODUCTS "${out}/libfarwalk.a" "${out}/farwalk.h"
  VERBATIM)

if(APPLE)
  set(drop_unused -dead_strip)
else()
  set(drop_unused --gc-sections)
endif()

add_library(farwalk STATIC IMPORTED GLOBAL)
add_dependencies(farwalk farwalk_archive)
set_target_properties(farwalk PROPERTIES
  IMPORTED_LOCATION "${out}/libfarwalk.a"
  INTERFACE_INCLUDE_DIRECTORIES "${out}"
  INTERFACE_LINK_OPTIONS "LINKER:${drop_unused}")
