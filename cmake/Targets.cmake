# The flags that Leaven's targets share.

if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang" AND NOT MSVC)
  set(LEAVEN_GNU_LIKE ON)
endif()

function(leaven_target target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  if(LEAVEN_GNU_LIKE)
    target_compile_options(${target} PRIVATE -fno-fast-math -ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow
      -Wno-missing-field-initializers $<$<BOOL:${LEAVEN_STRICT}>:-Werror>)
  endif()
endfunction()

# For what a game links: nothing that needs the C++ library, and a section for each thing that it may not use.
function(leaven_game_target target)
  leaven_target(${target})
  if(LEAVEN_GNU_LIKE)
    target_compile_options(${target} PRIVATE -fno-exceptions -fno-rtti -ffunction-sections -fdata-sections)
  endif()
  if(LEAVEN_SMALL)
    target_compile_definitions(${target} PRIVATE LEAVEN_SMALL LEAVEN_SOLE_SIMD=$<IF:$<BOOL:${LEAVEN_GNU_LIKE}>,baseline,one_lane>)
    leaven_compile_for_size(${target})
  elseif(NOT CMAKE_SYSTEM_NAME STREQUAL Generic)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
  endif()
endfunction()

function(leaven_find_library name)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(${name} REQUIRED IMPORTED_TARGET GLOBAL ${name})
endfunction()

# For code that touches no pixels, where a quick build matters more than the last of the speed.
function(leaven_tool_target target)
  leaven_target(${target})
  if(LEAVEN_GNU_LIKE)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()
endfunction()

# This shows that the runtime needs neither the C++ library nor libm.
macro(leaven_link_as_c target)
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
  if(NOT CMAKE_CXX_FLAGS MATCHES "sanitize")
    set(CMAKE_CXX_IMPLICIT_LINK_LIBRARIES "")
    set_target_properties(${target} PROPERTIES LINKER_LANGUAGE C)
  endif()
endmacro()

macro(leaven_c_program target)
  leaven_target(${target})
  target_link_libraries(${target} PRIVATE leaven::runtime)
  leaven_link_as_c(${target})
  if(LEAVEN_SMALL)
    leaven_link_for_size(${target})
  endif()
endmacro()
