# The npm package, which is gathered in the build's folder `package`.
add_executable(leaven_web module.c)
leaven_c_program(leaven_web)
set(package ${PROJECT_BINARY_DIR}/package)
set_target_properties(leaven_web PROPERTIES OUTPUT_NAME leaven SUFFIX .wasm RUNTIME_OUTPUT_DIRECTORY ${package})

# It exports just what the module calls.
file(READ leaven.js module)
string(REGEX MATCHALL "\\.leaven_[a-z_]+" called "${module}")
list(TRANSFORM called REPLACE "^\\." "")
list(REMOVE_DUPLICATES called)
list(TRANSFORM called PREPEND LINKER:--export=)
target_link_options(leaven_web PRIVATE -s -nostartfiles LINKER:--no-entry,--export=calloc,--export=free ${called})

configure_file(leaven.js ${package}/leaven.js COPYONLY)
configure_file(package.json ${package}/package.json @ONLY)
configure_file(${PROJECT_SOURCE_DIR}/LICENSE ${package}/LICENSE COPYONLY)
configure_file(${PROJECT_SOURCE_DIR}/docs/browser.md ${package}/README.md COPYONLY)
