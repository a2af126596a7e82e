# The library alone, for add_subdirectory and FetchContent. It defines tprof::tprof, the shared library, and
# tprof::static, as the installed package does. The Makefile builds and installs everything else.
cmake_minimum_required(VERSION 3.16)

if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_CURRENT_BINARY_DIR)
  message(FATAL_ERROR "Building here would replace tprof's Makefile. Use: cmake -B FOLDER")
endif()

file(STRINGS refcodec/include/tprof/tprof.h version REGEX "define TPROF_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(tprof VERSION ${version} LANGUAGES C)

file(STRINGS refcodec/build.mk folders REGEX "^[A-Z]+_FOLDERS := ")
string(REGEX MATCHALL "[a-z][a-z0-9/]+" folders "${folders}")
list(TRANSFORM folders APPEND "/*.c")
file(GLOB sources CONFIGURE_DEPENDS ${folders})

find_package(Threads REQUIRED)

# A project can export a target that links tprof only if tprof is installed with it.
option(TPROF_INSTALL "Install tprof's libraries, headers and CMake package" ON)

if(NOT CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  # The enclosing project's warnings are for its own code, and may be errors.
  add_compile_options(-w)
  if(NOT TPROF_INSTALL)
    set(on_demand EXCLUDE_FROM_ALL)
  endif()
endif()
# A program's hooks for -finstrument-functions may record, so the library must not call them.
foreach(flags CMAKE_C_FLAGS CMAKE_C_FLAGS_DEBUG CMAKE_C_FLAGS_RELEASE CMAKE_C_FLAGS_RELWITHDEBINFO)
  string(REGEX REPLACE "-finstrument-functions[^ ]*" "" ${flags} "${${flags}}")
endforeach()
get_directory_property(options COMPILE_OPTIONS)
list(FILTER options EXCLUDE REGEX "-finstrument-functions")
set_directory_properties(PROPERTIES COMPILE_OPTIONS "${options}")
if(CMAKE_C_COMPILER_ID STREQUAL "MSVC")
  add_compile_options(/experimental:c11atomics)
endif()

add_library(tprof SHARED ${on_demand} ${sources})
add_library(tprof_static STATIC ${on_demand} ${sources})
add_library(tprof::tprof ALIAS tprof)
add_library(tprof::static ALIAS tprof_static)

# For a program that was written for Tracy: see docs/tracy.md.
add_library(tprof_tracy INTERFACE)
add_library(tprof::tracy ALIAS tprof_tracy)
target_compile_definitions(tprof_tracy INTERFACE TRACY_ENABLE)
target_link_libraries(tprof_tracy INTERFACE tprof_static)
set(compat "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/refcodec/include/tprof/compat>")
target_include_directories(tprof_tracy SYSTEM INTERFACE "${compat}")

foreach(library tprof tprof_static)
  set_target_properties(${library} PROPERTIES C_STANDARD 11 C_STANDARD_REQUIRED ON C_VISIBILITY_PRESET default
                                              POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF)
  target_compile_definitions(${library} PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64)
  target_include_directories(${library} SYSTEM PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/refcodec/include>")
  target_link_libraries(${library} PRIVATE Threads::Threads)
endforeach()

set_target_properties(tprof PROPERTIES SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
                                       WINDOWS_EXPORT_ALL_SYMBOLS ON)
if(NOT WIN32) # there, the DLL's import library has this name
  set_target_properties(tprof_static PROPERTIES OUTPUT_NAME tprof)
endif()
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # The session's thread and exit hooks must outlive a dlclose.
  target_link_options(tprof PRIVATE "LINKER:-z,nodelete")
endif()

if(TPROF_INSTALL)
  include(GNUInstallDirs)
  set(package ${CMAKE_INSTALL_LIBDIR}/cmake/tprof)
  set(VERSION ${PROJECT_VERSION})
  set(POINTER_SIZE ${CMAKE_SIZEOF_VOID_P})
  configure_file(install/tprofConfigVersion.cmake.in tprofConfigVersion.cmake @ONLY)
  set_target_properties(tprof_static PROPERTIES EXPORT_NAME static)

  install(TARGETS tprof tprof_static EXPORT tprofTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(DIRECTORY refcodec/include/tprof TYPE INCLUDE)
  set_target_properties(tprof_tracy PROPERTIES EXPORT_NAME tracy)
  install(TARGETS tprof_tracy EXPORT tprofTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/tprof/compat)
  install(EXPORT tprofTargets NAMESPACE tprof:: DESTINATION ${package})
  install(FILES install/tprofConfig.cmake "${PROJECT_BINARY_DIR}/tprofConfigVersion.cmake" DESTINATION ${package})
  export(EXPORT tprofTargets NAMESPACE tprof::)
endif()

# The hooks of -finstrument-functions. Without -u, the linker may pass them over for libc's empty ones.
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  add_library(tprof-functions STATIC ${on_demand} runtime/functions/hooks.c runtime/functions/modules.c)
  add_library(tprof::functions ALIAS tprof-functions)
  set_target_properties(tprof-functions PROPERTIES C_STANDARD 11 POSITION_INDEPENDENT_CODE ON
                                                   EXPORT_NAME functions)
  target_compile_definitions(tprof-functions PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64)
  target_link_libraries(tprof-functions PUBLIC tprof_static PRIVATE ${CMAKE_DL_LIBS})
  target_link_options(tprof-functions INTERFACE "LINKER:-u,__cyg_profile_func_enter")
  if(TPROF_INSTALL)
    install(TARGETS tprof-functions EXPORT tprofTargets)
  endif()
endif()
