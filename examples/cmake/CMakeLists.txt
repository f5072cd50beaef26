# Compiles shaders with debug info, and ships them stripped, with the debug info kept in a symbol store.
# Usage: cmake -S examples/cmake -B build -DSYMBOL_BUILD=v1.4 && cmake --build build
cmake_minimum_required(VERSION 3.21)
project(shaders LANGUAGES NONE)

find_program(GLSLANG NAMES glslang glslangValidator REQUIRED)
find_program(SPIRV_DEBUGINFO NAMES spirv-debuginfo REQUIRED)
set(SYMBOL_STORE "${CMAKE_BINARY_DIR}/symbols" CACHE PATH "The folder that keeps the debug info")
set(SYMBOL_BUILD "dev" CACHE STRING "The name of this build in the store")

function(add_shipped_shaders target)
  set(debug "${CMAKE_CURRENT_BINARY_DIR}/debug")
  set(shipped "${CMAKE_CURRENT_BINARY_DIR}/shipped")
  file(MAKE_DIRECTORY "${debug}")
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source FILENAME name)
    add_custom_command(
      OUTPUT "${debug}/${name}.spv"
      COMMAND "${GLSLANG}" --quiet -V -gVS "${source}" -o "${debug}/${name}.spv" --depfile "${debug}/${name}.d"
      DEPENDS "${source}"
      DEPFILE "${debug}/${name}.d"
      VERBATIM)
    list(APPEND inputs "${debug}/${name}.spv")
    list(APPEND outputs "${shipped}/${name}.spv")
  endforeach()

  # One command for the whole folder is much quicker than one for each shader.
  add_custom_command(
    OUTPUT ${outputs}
    COMMAND "${SPIRV_DEBUGINFO}" strip "${debug}" -o "${shipped}" --store "${SYMBOL_STORE}" --build "${SYMBOL_BUILD}"
    DEPENDS ${inputs}
    VERBATIM)
  add_custom_target(${target} ALL DEPENDS ${outputs})
endfunction()

add_shipped_shaders(shaders ../sources/ripple.frag ../sources/heat.comp)
