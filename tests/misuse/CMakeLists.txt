# With no misuse turned on the file must compile, so that each test fails for its own reason.
add_library(weft_misuse OBJECT misuse.cpp)
target_link_libraries(weft_misuse PRIVATE weft::weft)

# Some misuse is only a warning.
set(warnings -Werror=unused-result)
if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
    list(APPEND warnings -Werror=dangling)
endif()
target_compile_options(weft_misuse PRIVATE ${warnings} -O0)

set(compile ${CMAKE_CXX_COMPILER} -std=c++${CMAKE_CXX_STANDARD} ${warnings}
            "-I$<JOIN:$<TARGET_PROPERTY:weft_misuse,INCLUDE_DIRECTORIES>,;-I>")

# The tests share a precompiled weft.hpp. g++ and clang both look for it beside the file that -include names.
set(prelude ${CMAKE_CURRENT_BINARY_DIR}/prelude.hpp)
file(CONFIGURE OUTPUT ${prelude} CONTENT "#include <weft/weft.hpp>\n")
add_custom_command(OUTPUT ${prelude}.gch DEPFILE ${prelude}.d VERBATIM COMMAND_EXPAND_LISTS
                   COMMAND "${compile}" -x c++-header ${prelude} -MD -MF ${prelude}.d -MT ${prelude}.gch -o ${prelude}.gch)
add_custom_target(weft_misuse_prelude ALL DEPENDS ${prelude}.gch)

# With ALONE after the message, there must be no other error.
function(weft_add_misuse name message)
    string(TOUPPER ${name} macro)
    set(command "${compile}" -fsyntax-only -DWEFT_${macro} -include ${prelude} ${CMAKE_CURRENT_SOURCE_DIR}/misuse.cpp)
    add_test(NAME weft_misuse_${name}
             COMMAND ${CMAKE_COMMAND} "-DCOMMAND=${command}" "-DMESSAGE=${message}" -DMODE=${ARGN}
                     -P ${CMAKE_CURRENT_SOURCE_DIR}/first_error.cmake)
endfunction()

weft_add_misuse(mixed_destination "weft: these tensors must have the same element type")
weft_add_misuse(mixed_updates "weft: these tensors must have the same element type")
weft_add_misuse(write_to_const "weft: the destination is read-only")
weft_add_misuse(write_to_broadcast "weft: the destination is read-only")
weft_add_misuse(write_to_lazy "weft: a destination must be a container, an adaptor or a strided view")
weft_add_misuse(assign_to_named_view "write with weft::assign")
weft_add_misuse(rank_complex "weft: top_k and bottom_k need real elements")
weft_add_misuse(narrow_cumsum "weft: cumsum gives std::int64_t for bool and signed integers")
weft_add_misuse(narrow_positions "weft: the positions that nonzero gives are std::int64_t")
weft_add_misuse(pool_complex "weft: max pooling needs real elements")
weft_add_misuse(average_integers "weft: average pooling needs real floating-point elements")
weft_add_misuse(adaptive_complex "weft: max pooling needs real elements")
weft_add_misuse(adaptive_integers "weft: average pooling needs real floating-point elements")
weft_add_misuse(narrow_pool_indices "indices are std::int64_t")
weft_add_misuse(sum_bools "weft: col2im adds its elements")
weft_add_misuse(mean_as_integer "weft: the result of mean must have a floating-point")
weft_add_misuse(sum_as_bool "for bool, use any or all")
weft_add_misuse(sum_truncates "weft: this would truncate each element")
weft_add_misuse(real_sum_of_complex "must have a complex result")
weft_add_misuse(amax_of_complex "complex numbers have no order")
weft_add_misuse(narrow_argmax "argmax and argmin are std::int64_t")
weft_add_misuse(condition_not_bool "weft: the condition must be a tensor of bool")
weft_add_misuse(bool_indices "weft: indices must be integers, float or double")
weft_add_misuse(combine_not_callable "weft: combine must be callable")
weft_add_misuse(maximum_of_complex "complex numbers have no order")
weft_add_misuse(updates_not_a_tensor "weft: this must be a tensor, or a single value")
weft_add_misuse(complex_to_real "elements do not convert to the destination")
foreach(join concatenate stack concatenate_into stack_into)
    weft_add_misuse(mixed_${join} "weft: these tensors must have the same element type" ALONE)
endforeach()
weft_add_misuse(wrap_void "weft: wrap needs the element type" ALONE)
weft_add_misuse(parts_not_a_list "weft: the parts must be a range" ALONE)
weft_add_misuse(bool_index "weft: indices must be integers, float or double")
foreach(result update put view)
    weft_add_misuse(unused_${result} "nodiscard" ALONE)
endforeach()
if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
    weft_add_misuse(view_of_a_local "stack memory associated with local variable" ALONE)
endif()
