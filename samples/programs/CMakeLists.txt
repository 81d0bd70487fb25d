add_executable(expand expand.c)
leaven_target(expand)
target_link_libraries(expand PRIVATE leaven::runtime)

# Linked as plain C, which shows that the runtime needs neither the C++ library nor libm.
set(CMAKE_CXX_IMPLICIT_LINK_LIBRARIES "")
set_target_properties(expand PROPERTIES LINKER_LANGUAGE C)
