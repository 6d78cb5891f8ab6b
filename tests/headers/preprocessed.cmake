# Runs COMMAND, a preprocessor, and fails if a line that comes from weft's headers holds a compiler's extension.
cmake_minimum_required(VERSION 3.25)
include(${CMAKE_CURRENT_LIST_DIR}/extensions.cmake)

execute_process(COMMAND ${COMMAND} -o ${OUTPUT} COMMAND_ERROR_IS_FATAL ANY)
file(STRINGS ${OUTPUT} lines REGEX "^# [0-9]+ \"|${extensions}")
file(REMOVE ${OUTPUT})

# A list would be split at C++'s semicolons, and joined by its brackets.
string(REGEX REPLACE "[][]" "" lines "${lines}")

# Some of clang's standard intrinsics are macros for these.
if(COMPILER MATCHES "Clang")
    string(REPLACE "__builtin_ia32_" "" lines "${lines}")
endif()

set(seen FALSE)
foreach(line IN LISTS lines)
    if(line MATCHES "^# [0-9]+ \"([^\"]*)")
        set(header ${CMAKE_MATCH_1})
    elseif(header MATCHES "include/weft/" AND line MATCHES "${extensions}")
        message(FATAL_ERROR "${header} has the extension ${CMAKE_MATCH_0}")
    endif()
    if(header MATCHES "include/weft/kernel/")
        set(seen TRUE)
    endif()
endforeach()
if(NOT seen)
    message(FATAL_ERROR "No line came from weft's kernels.")
endif()
