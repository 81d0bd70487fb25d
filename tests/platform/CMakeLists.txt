add_executable(leaven-hashes hashes.c)
leaven_c_program(leaven-hashes)
target_compile_definitions(leaven-hashes PRIVATE $<$<BOOL:${LEAVEN_POOL}>:LEAVEN_WITH_POOL>)
if(CMAKE_CROSSCOMPILING AND CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  target_compile_definitions(leaven-hashes PRIVATE LEAVEN_ONLY_BEST)  # one lane, emulated, would take most of CI's time
endif()
