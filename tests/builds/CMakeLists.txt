weft_add_program(weft_no_exceptions HEADER_ONLY UNOPTIMISED no_exceptions.cpp)
target_compile_options(weft_no_exceptions PRIVATE -fno-exceptions -fno-rtti)
add_test(NAME weft_no_exceptions_own_handler COMMAND weft_no_exceptions)
add_test(NAME weft_no_exceptions_default_handler COMMAND weft_no_exceptions default)
set_tests_properties(weft_no_exceptions_default_handler PROPERTIES PASS_REGULAR_EXPRESSION "weft::take: index 2 is outside.*aborted")

# doctest's main program has no xtensor in it, so it can serve either layout.
function(weft_add_xtensor_variant name)
    weft_add_test(weft_xtensor_${name} UNOPTIMISED xtensor_functions.cpp)
    target_compile_definitions(weft_xtensor_${name} PRIVATE ${ARGN})
endfunction()

if(WEFT_BUILD_MATRIX_TESTS)
    weft_add_xtensor_variant(weft_last)
    weft_add_xtensor_variant(weft_first WEFT_FIRST)
    weft_add_xtensor_variant(weft_last_by_columns WEFT_BY_COLUMNS)
    weft_add_xtensor_variant(weft_first_by_columns WEFT_FIRST WEFT_BY_COLUMNS)
endif()

# weft_add_fast_math_variant(NAME FLAG...). The flags also go to the linker, where some have subnormals flushed to 0.
function(weft_add_fast_math_variant name)
    weft_add_program(weft_fast_math_${name} HEADER_ONLY fast_math.cpp)
    target_include_directories(weft_fast_math_${name} PRIVATE ..)
    target_compile_options(weft_fast_math_${name} PRIVATE ${ARGN})
    target_link_options(weft_fast_math_${name} PRIVATE ${ARGN})
    add_test(NAME weft_fast_math_${name} COMMAND weft_fast_math_${name})
endfunction()

# clang defines no macro for -funsafe-math-optimizations, so weft cannot tell that build from an ordinary one.
if(WEFT_BUILD_MATRIX_TESTS AND NOT MSVC)
    weft_add_fast_math_variant(baseline -ffast-math)
    weft_add_fast_math_variant(unannounced -funsafe-math-optimizations)
    weft_add_fast_math_variant(native -O3 -ffast-math -march=native)
endif()

if(NOT weft_is_x86)
    return()
endif()

# An old processor, emulated, shows whether any wider instruction is run.
if(LINUX)
    find_program(WEFT_QEMU qemu-x86_64)
endif()
if(NOT WEFT_QEMU)
    message(STATUS "weft: the tests on emulated processors are left out, as qemu-x86_64 was not found")
endif()

# weft_add_flags_test(NAME PROGRAM PROCESSOR SET [ARGUMENT...]): the program runs, and says that it used SET.
function(weft_add_flags_test name program processor set)
    if(WEFT_QEMU)
        add_test(NAME ${name} COMMAND ${WEFT_QEMU} -cpu ${processor} $<TARGET_FILE:${program}> ${ARGN})
        set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "${set} gave every value")
    endif()
endfunction()

if(WEFT_BUILD_MATRIX_TESTS)
    foreach(march x86-64 x86-64-v3)
        add_library(weft_${march} OBJECT mixed_flags.cpp)
        target_link_libraries(weft_${march} PRIVATE weft::weft)
        target_compile_options(weft_${march} PRIVATE -march=${march})
    endforeach()
    add_executable(weft_baseline_first $<TARGET_OBJECTS:weft_x86-64> $<TARGET_OBJECTS:weft_x86-64-v3>)
    add_executable(weft_baseline_last $<TARGET_OBJECTS:weft_x86-64-v3> $<TARGET_OBJECTS:weft_x86-64>)
    set_target_properties(weft_baseline_first weft_baseline_last PROPERTIES LINKER_LANGUAGE CXX)
    weft_add_flags_test(weft_baseline_first weft_baseline_first Nehalem sse2)

    # clang leaves xarray's destructor out of line, with AVX in it. weft cannot rename xtensor's functions.
    if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
        set(calls_left_out --no-xarrays)
    endif()
    weft_add_flags_test(weft_baseline_last weft_baseline_last Nehalem sse2 ${calls_left_out})
endif()

if(WEFT_COMPILED)
    weft_add_program(weft_any_processor mixed_flags.cpp)
    weft_add_flags_test(weft_compiled_on_nehalem weft_any_processor Nehalem sse2)
    weft_add_flags_test(weft_compiled_on_haswell weft_any_processor Haswell avx2)
    foreach(feature f16c abm movbe)
        weft_add_flags_test(weft_compiled_without_${feature} weft_any_processor Haswell,-${feature} sse2)
    endforeach()

    add_test(NAME weft_isa_lowers_the_choice COMMAND weft_any_processor)
    set_tests_properties(weft_isa_lowers_the_choice PROPERTIES ENVIRONMENT "WEFT_ISA= SSE2"
                         PASS_REGULAR_EXPRESSION "sse2 gave every value")
    add_test(NAME weft_isa_refuses_other_names COMMAND weft_any_processor)
    set_tests_properties(weft_isa_refuses_other_names PROPERTIES ENVIRONMENT WEFT_ISA=mmx
                         PASS_REGULAR_EXPRESSION "WEFT_ISA is \"mmx\", but must be one of sse2, avx2, avx512")
endif()

# Only ELF marks the functions that a linker may take from any file.
if(WEFT_COMPILED AND LINUX)
    add_test(NAME weft_compiled_shares_no_code
             COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} "-DOBJECTS=$<TARGET_OBJECTS:weft_compiled>"
                     -P ${CMAKE_CURRENT_SOURCE_DIR}/own_symbols.cmake)

    weft_add_program(weft_small_program small_program.cpp)
    target_link_options(weft_small_program PRIVATE -s)
    add_test(NAME weft_program_links_only_its_kernels
             COMMAND sh -c "\"$0\" && test $(stat -c %s \"$0\") -le 1000000" $<TARGET_FILE:weft_small_program>)

    weft_add_program(weft_plugin OBJECT THIN plugin.cpp)
    set_target_properties(weft_plugin PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
    foreach(copy first second)
        add_library(weft_${copy}_plugin MODULE)
        target_link_libraries(weft_${copy}_plugin PRIVATE weft_plugin)
    endforeach()
    weft_add_program(weft_plugin_host HEADER_ONLY UNOPTIMISED plugin_host.cpp)
    set_target_properties(weft_plugin_host PROPERTIES ENABLE_EXPORTS ON)
    target_link_libraries(weft_plugin_host PRIVATE ${CMAKE_DL_LIBS})
    add_test(NAME weft_two_plugins
             COMMAND weft_plugin_host $<TARGET_FILE:weft_first_plugin> $<TARGET_FILE:weft_second_plugin>)
endif()
