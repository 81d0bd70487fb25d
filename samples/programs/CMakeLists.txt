add_executable(leaven-minimal minimal.c)
leaven_c_program(leaven-minimal)
