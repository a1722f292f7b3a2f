tween_require(CLI11)
find_package(Threads REQUIRED)

set(baselines baselines.cpp effects_baselines.cpp frames_baselines.cpp motion_baselines.cpp rigs_baselines.cpp)
add_executable(tween-bench ${baselines} calls.cpp compile_scaling.cpp crowds.cpp effects.cpp frames.cpp growth.cpp
               heap.cpp main.cpp measure.cpp motion.cpp report.cpp rigs.cpp swarm.cpp tracks.cpp variables.cpp)
tween_target_defaults(tween-bench)
target_link_libraries(tween-bench PRIVATE tween::vm tween::compiler CLI11::CLI11 Threads::Threads)

# The baselines get every advantage of the machine at hand. The VM is the library as it ships.
if(NOT MSVC)
  include(CheckCXXCompilerFlag)
  check_cxx_compiler_flag(-march=native TWEEN_HAS_MARCH_NATIVE)
  set_source_files_properties(${baselines} PROPERTIES COMPILE_OPTIONS
    "-fno-math-errno;-fno-trapping-math;$<$<BOOL:${TWEEN_HAS_MARCH_NATIVE}>:-march=native>")
endif()
