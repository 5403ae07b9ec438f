# Takes the library as a game's project would. `cargo xtask engines c` builds and runs this.
cmake_minimum_required(VERSION 3.20)
project(affect_tests LANGUAGES C CXX)
enable_testing()

set(HEIST_DIGEST "" CACHE STRING "What `sim-harness run heist` prints")
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
add_compile_options(-g -Wall -Wextra -Wpedantic -Werror)
find_package(Threads REQUIRED)

add_subdirectory(.. affect)

foreach(variant static shared sanitized)
  add_executable(${variant} calls.c)
  target_link_libraries(${variant} Threads::Threads)
  add_test(NAME ${variant} COMMAND ${variant} "${HEIST_DIGEST}" WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
endforeach()
target_link_libraries(static affect::static)
target_link_libraries(shared affect::shared)
target_link_libraries(sanitized affect::static -fsanitize=address,undefined)
target_compile_options(sanitized PRIVATE -fsanitize=address,undefined -fno-sanitize-recover=all)

# The example once more, as C++.
configure_file(../examples/smallest.c smallest.cpp COPYONLY)
add_executable(smallest_cpp "${CMAKE_CURRENT_BINARY_DIR}/smallest.cpp")
target_link_libraries(smallest_cpp affect::shared)
