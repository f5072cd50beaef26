# Compiles shaders with debug info, and ships them stripped, with the debug info kept in a symbol store.
# Usage: cmake -S examples/cmake -B build -DSYMBOL_BUILD=v1.4 && cmake --build build
cmake_minimum_required(VERSION 3.21)
project(shaders LANGUAGES NONE)

find_program(GLSLANG NAMES glslang glslangValidator REQUIRED)
find_program(SPIRV_DEBUGINFO NAMES spirv-debuginfo REQUIRED)
set(SYMBOL_STORE "${CMAKE_BINARY_DIR}/symbols" CACHE PATH "The folder that keeps the debug info")
set(SYMBOL_BUILD "dev" CACHE STRING "The name of this build in the store. Give each release its own")

# The stripped shaders go to TARGET/, at their paths from the folder ROOT.
function(add_shipped_shaders target root)
  cmake_path(ABSOLUTE_PATH root NORMALIZE)
  set(debug "${CMAKE_CURRENT_BINARY_DIR}/${target}-debug")
  set(shipped "${CMAKE_CURRENT_BINARY_DIR}/${target}")
  foreach(name IN LISTS ARGN)
    set(input "${debug}/${name}.spv")
    cmake_path(GET input PARENT_PATH folder)
    file(MAKE_DIRECTORY "${folder}")
    add_custom_command(
      OUTPUT "${input}"
      COMMAND "${GLSLANG}" --quiet -V -gVS "${root}/${name}" -o "${input}" --depfile "${input}.d"
      DEPENDS "${root}/${name}"
      DEPFILE "${input}.d"
      VERBATIM)
    list(APPEND inputs "${input}")
    list(APPEND outputs "${shipped}/${name}.spv")
  endforeach()

  # A shader that is no longer listed must not be shipped.
  file(GLOB_RECURSE stale "${debug}/*.spv" "${shipped}/*.spv")
  list(REMOVE_ITEM stale ${inputs} ${outputs})
  if(stale)
    file(REMOVE ${stale})
  endif()

  # One command for the whole folder is quick enough to run at every build, so that the store never lacks one.
  add_custom_target(${target} ALL
    COMMAND "${SPIRV_DEBUGINFO}" strip "${debug}" -o "${shipped}" --store "${SYMBOL_STORE}" --build "${SYMBOL_BUILD}"
    DEPENDS ${inputs}
    BYPRODUCTS ${outputs}
    VERBATIM)
endfunction()

add_shipped_shaders(shipped ../sources ripple.frag heat.comp)
