# The WebAssembly of the npm package. ./build makes the rest of it.

# The VM is built once for both modules, and needs no exceptions.
target_compile_options(tween_vm PRIVATE -fno-exceptions -fno-rtti)
target_compile_options(tween_compiler PUBLIC -fwasm-exceptions)
target_link_options(tween_compiler INTERFACE -fwasm-exceptions)

# Position-independent code costs bytes here, and nothing is shared.
set_target_properties(tween_vm tween_compiler PROPERTIES POSITION_INDEPENDENT_CODE OFF)

# A page waits for every byte, so only what runs for each entity in each tick is optimised for speed.
set(vm ${PROJECT_SOURCE_DIR}/vm/src)
set_property(SOURCE ${vm}/kernels/kernels.cpp ${vm}/sweep/page_kernels.cpp ${vm}/mix/overlay_kernel.cpp
             ${vm}/mix/recipe_kernel.cpp TARGET_DIRECTORY tween_vm APPEND PROPERTY COMPILE_OPTIONS -O2)

add_library(tween_wire OBJECT native/wire.cpp)
tween_target_defaults(tween_wire)
target_include_directories(tween_wire PUBLIC native)
target_compile_options(tween_wire PRIVATE -fno-exceptions)
target_link_libraries(tween_wire PUBLIC tween_vm)

execute_process(COMMAND ${EMSCRIPTEN_ROOT_PATH}/em-config BINARYEN_ROOT OUTPUT_VARIABLE binaryen
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_program(TWEEN_WASM_OPT wasm-opt HINTS ${binaryen}/bin REQUIRED NO_CMAKE_FIND_ROOT_PATH)

# A module for src/machine.ts, with none of Emscripten's JavaScript.
function(tween_add_wasm target name)
  add_executable(${target} ${ARGN})
  tween_target_defaults(${target})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} SUFFIX .wasm)
  target_link_libraries(${target} PRIVATE tween_wire)
  # With the stack first, an overflow is a trap and damages nothing.
  target_link_options(${target} PRIVATE --no-entry -sSTANDALONE_WASM -sFILESYSTEM=0 -sALLOW_MEMORY_GROWTH
                      -sINITIAL_MEMORY=2MB -sSTACK_SIZE=1MB -sMAXIMUM_MEMORY=2GB -Wl,--stack-first)
  # Above -O1 the link runs wasm-opt, with an option that the one beside conda-forge's Emscripten does not know.
  target_link_options(${target} PRIVATE -O1)
  # Small functions compress better than the large ones that inlining would make of them.
  add_custom_command(TARGET ${target} POST_BUILD
                     COMMAND ${TWEEN_WASM_OPT} -Oz --one-caller-inline-max-function-size 30 --zero-filled-memory
                             --enable-simd --enable-bulk-memory --enable-exception-handling --enable-reference-types
                             --enable-nontrapping-float-to-int --enable-multivalue $<TARGET_FILE:${target}>
                             -o $<TARGET_FILE:${target}>)
endfunction()

add_library(tween_web_vm OBJECT native/items.cpp native/program.cpp native/vm.cpp)
tween_target_defaults(tween_web_vm)
target_compile_options(tween_web_vm PRIVATE -fno-exceptions -fno-rtti)
target_link_libraries(tween_web_vm PUBLIC tween_vm)

tween_add_wasm(tween_web_runtime runtime $<TARGET_OBJECTS:tween_web_vm>)
tween_add_wasm(tween_web_full full $<TARGET_OBJECTS:tween_web_vm> native/compile.cpp)
target_link_libraries(tween_web_full PRIVATE tween_compiler)

# The golden scene on this very build of the VM, as a program for Node.
set(tests ${PROJECT_SOURCE_DIR}/tests/vm)
add_executable(tween-golden EXCLUDE_FROM_ALL ${tests}/golden/main.cpp ${tests}/golden_scene.cpp ${tests}/world.cpp)
tween_target_defaults(tween-golden)
target_include_directories(tween-golden PRIVATE ${tests} ${vm})
target_compile_options(tween-golden PRIVATE -fwasm-exceptions -O0)
target_link_libraries(tween-golden PRIVATE tween_vm hwy::hwy)
target_link_options(tween-golden PRIVATE -fwasm-exceptions -O1 -sNODERAWFS -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB)
