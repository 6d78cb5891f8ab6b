# Fails if one of the library's OBJECTS for a wider instruction set defines a function that another file could define too.
cmake_minimum_required(VERSION 3.25)

list(FILTER OBJECTS EXCLUDE REGEX "(_baseline|/choice)[.]cpp")
if(NOT OBJECTS)
    message(FATAL_ERROR "The library has no object for a wider instruction set.")
endif()
foreach(object IN LISTS OBJECTS)
    # Only this format tells functions from clang's thread-local variables.
    execute_process(COMMAND ${NM} --defined-only --extern-only --format=sysv ${object}
                    OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCHALL "[^\n]+ FUNC[|]" functions "${symbols}")
    if(NOT functions)
        message(FATAL_ERROR "${object} defines no function.")
    endif()

    # clang's call of std::terminate is the same for every processor.
    list(FILTER functions EXCLUDE REGEX "library_avx|weft_xsimd_|compiled_entry|__clang_call_terminate")
    if(functions)
        message(FATAL_ERROR "${object} shares these functions: ${functions}")
    endif()
endforeach()
