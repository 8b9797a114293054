# Builds the libraries inside a CMake project, through add_subdirectory, or FetchContent with
# SOURCE_SUBDIR src. The targets are those of the installed package: sightline::sightline and
# sightline::view, which are shared, and sightline::sightline_static and sightline::view_static.
# Only those that the project links are built, so a client needs no Concurrency Kit.
cmake_minimum_required(VERSION 3.18...3.25)

get_filename_component(public_headers "${CMAKE_CURRENT_SOURCE_DIR}/../include" ABSOLUTE)
file(STRINGS "${public_headers}/sightline/common.h" version REGEX "define SIGHTLINE_VERSION \"")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version}")
project(sightline VERSION ${version} LANGUAGES C)

if(MSVC OR NOT CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  message(FATAL_ERROR "Sightline compiles with gcc or clang. With MSVC, link the DLLs of "
    "`make lib CONFIG=windows`, as docs/platforms.md describes.")
endif()

# Each line `NAME := WORDS` of library.conf becomes the list NAME.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS packaging/library.conf)
file(STRINGS packaging/library.conf settings REGEX "^[A-Z0-9_]+ := ")
foreach(setting IN LISTS settings)
  string(REPLACE " " ";" words "${setting}")
  list(POP_FRONT words name assignment)
  set(${name} ${words})
endforeach()

## Sources

include(CheckCSourceCompiles)
foreach(processor IN ITEMS x86_64 aarch64)
  check_c_source_compiles("#ifndef __${processor}__\n#error\n#endif\nint main(void) { return 0; }\n"
    SIGHTLINE_FOR_${processor})
endforeach()

file(GLOB_RECURSE library_sources RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS *.c)
list(JOIN OTHER_FOLDERS "|" pattern)
list(FILTER library_sources EXCLUDE REGEX "^(${pattern})/|(^|/)CMakeFiles/")
if(NOT SIGHTLINE_FOR_x86_64)
  list(FILTER library_sources EXCLUDE REGEX "_avx2\\.c$")
  set(X86_64_FLAGS "")
endif()
if(NOT SIGHTLINE_FOR_aarch64)
  list(FILTER library_sources EXCLUDE REGEX "_neon\\.c$")
endif()

set(view_sources ${library_sources})
list(JOIN VIEW_PATHS "|" pattern)
list(FILTER view_sources INCLUDE REGEX "^(${pattern})(/|$)")

set(avx2_sources ${library_sources})
list(FILTER avx2_sources INCLUDE REGEX "_avx2\\.c$")
if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
  list(APPEND AVX2_FLAGS ${MINGW_GCC_AVX2_FLAGS})
endif()
set_source_files_properties(${avx2_sources} PROPERTIES COMPILE_OPTIONS "${AVX2_FLAGS}")

## Flags

function(sightline_remove_loose_flags variable)
  list(JOIN LOOSE_FLAGS "|" pattern)
  string(REGEX REPLACE "${pattern}" "" flags "${${variable}}")
  string(REPLACE "-Ofast" "-O3" flags "${flags}")
  set(${variable} "${flags}" PARENT_SCOPE)
endfunction()

# These changes apply only to this folder, so the parent keeps its flags.
foreach(variable IN ITEMS CMAKE_C_FLAGS CMAKE_SHARED_LINKER_FLAGS)
  sightline_remove_loose_flags(${variable})
  foreach(configuration IN LISTS CMAKE_BUILD_TYPE CMAKE_CONFIGURATION_TYPES)
    string(TOUPPER "${configuration}" configuration)
    sightline_remove_loose_flags(${variable}_${configuration})
  endforeach()
endforeach()
foreach(property IN ITEMS COMPILE_OPTIONS LINK_OPTIONS)
  get_directory_property(options ${property})
  sightline_remove_loose_flags(options)
  set_directory_properties(PROPERTIES ${property} "${options}")
endforeach()

## Targets

function(sightline_add_library target file_name type)
  add_library(sightline_${target} ${type} ${ARGN})
  add_library(sightline::${target} ALIAS sightline_${target})
  target_include_directories(sightline_${target} PUBLIC "${public_headers}" PRIVATE .)
  target_compile_definitions(sightline_${target} PRIVATE _GNU_SOURCE)
  target_compile_options(sightline_${target} PRIVATE ${STRICT_FLAGS} ${X86_64_FLAGS})
  # A unity build would mix the static names, and the instruction sets, of different files.
  set_target_properties(sightline_${target} PROPERTIES
    OUTPUT_NAME ${file_name} C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF)
  set_property(TARGET sightline_${target} PROPERTY C_STANDARD)
  if(NOT CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    set_target_properties(sightline_${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
  if(type STREQUAL "SHARED" AND WIN32)
    set_target_properties(sightline_${target} PROPERTIES
      PREFIX "" DEFINE_SYMBOL SIGHTLINE_BUILDING_DLL)
    target_link_options(sightline_${target} PRIVATE -static)
  elseif(type STREQUAL "SHARED")
    set_target_properties(sightline_${target} PROPERTIES
      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  endif()
endfunction()

sightline_add_library(view sightline-view SHARED ${view_sources})
sightline_add_library(view_static sightline-view STATIC ${view_sources})
sightline_add_library(sightline sightline SHARED ${library_sources})
sightline_add_library(sightline_static sightline STATIC ${library_sources})

find_path(SIGHTLINE_CK_INCLUDE_DIR ck_pr.h DOC "The folder of Concurrency Kit's headers")
if(NOT SIGHTLINE_CK_INCLUDE_DIR)
  message(STATUS "Sightline found no Concurrency Kit, so only its view library will compile. For "
    "the rest, install libck-dev or set SIGHTLINE_CK_INCLUDE_DIR.")
endif()
foreach(target IN ITEMS sightline_sightline sightline_sightline_static)
  target_compile_options(${target} PRIVATE -pthread)
  target_link_libraries(${target} PRIVATE m -pthread)
  # The folder is searched last, because in a cross-build it may also hold this machine's libc.
  if(SIGHTLINE_CK_INCLUDE_DIR)
    target_compile_options(${target} PRIVATE "-idirafter${SIGHTLINE_CK_INCLUDE_DIR}")
  endif()
endforeach()
