add_executable(leaven-hashes hashes.c)
leaven_c_program(leaven-hashes)
target_compile_definitions(leaven-hashes PRIVATE $<$<BOOL:${LEAVEN_POOL}>:LEAVEN_WITH_POOL>)
