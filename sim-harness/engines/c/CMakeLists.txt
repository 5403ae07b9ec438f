# `add_subdirectory` this, and link `affect::static` or `affect::shared`. Cargo builds both.
cmake_minimum_required(VERSION 3.20)
project(affect LANGUAGES C)

set(AFFECT_PROFILE release CACHE STRING "Cargo's profile: release, or dev, which builds sooner and runs slower")
set(AFFECT_TARGET_DIR "${CMAKE_CURRENT_SOURCE_DIR}/target" CACHE PATH "Where Cargo builds")
find_program(AFFECT_CARGO cargo REQUIRED)

string(REGEX REPLACE "^dev$" "debug" folder "${AFFECT_PROFILE}")
set(built "${AFFECT_TARGET_DIR}/${folder}")
set(static "${built}/${CMAKE_STATIC_LIBRARY_PREFIX}affect${CMAKE_STATIC_LIBRARY_SUFFIX}")
set(shared "${built}/${CMAKE_SHARED_LIBRARY_PREFIX}affect${CMAKE_SHARED_LIBRARY_SUFFIX}")

add_library(affect::static STATIC IMPORTED GLOBAL)
add_library(affect::shared SHARED IMPORTED GLOBAL)
set_target_properties(affect::static PROPERTIES IMPORTED_LOCATION "${static}")
set_target_properties(affect::shared PROPERTIES IMPORTED_LOCATION "${shared}" IMPORTED_NO_SONAME TRUE)

# The static library needs what Rust's standard library does.
if(WIN32)
  set(import_library "${shared}.lib")
  set_target_properties(affect::shared PROPERTIES IMPORTED_IMPLIB "${import_library}")
  target_link_libraries(affect::static INTERFACE ntdll userenv ws2_32)
else()
  find_package(Threads REQUIRED)
  target_link_libraries(affect::static INTERFACE ${CMAKE_THREAD_LIBS_INIT} ${CMAKE_DL_LIBS} m)
endif()

add_custom_target(affect_cargo
  COMMAND "${AFFECT_CARGO}" build --profile "${AFFECT_PROFILE}" --target-dir "${AFFECT_TARGET_DIR}"
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
  BYPRODUCTS "${static}" "${shared}" ${import_library}
  USES_TERMINAL VERBATIM)

foreach(library affect::static affect::shared)
  target_include_directories(${library} INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}/include")
  add_dependencies(${library} affect_cargo)
endforeach()

if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  add_executable(smallest examples/smallest.c)
  target_link_libraries(smallest affect::static)
endif()
