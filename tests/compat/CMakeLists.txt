add_executable(leaven-compat 1.0/layouts.c 1.0/program.c)
leaven_c_program(leaven-compat)
target_compile_definitions(leaven-compat PRIVATE $<$<BOOL:${LEAVEN_POOL}>:LEAVEN_WITH_POOL>)
