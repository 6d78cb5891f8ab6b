# gdb stops a program and prints its variables through debug/gdb/printers.py.
find_program(WEFT_GDB gdb)
if(NOT WEFT_GDB OR NOT LINUX OR CMAKE_CROSSCOMPILING)
    message(STATUS "weft: tests/debug is left out, as it needs gdb on Linux")
    return()
endif()

weft_add_program(weft_debugged UNOPTIMISED debugged.cpp)
target_compile_options(weft_debugged PRIVATE -g)
add_test(NAME weft_gdb_printers
         COMMAND ${WEFT_GDB} -batch -nx -x ${PROJECT_SOURCE_DIR}/debug/gdb/printers.py
                 -x ${CMAKE_CURRENT_SOURCE_DIR}/check_printers.py $<TARGET_FILE:weft_debugged>)
set_tests_properties(weft_gdb_printers PROPERTIES PASS_REGULAR_EXPRESSION "All are printed as expected"
                                                  FAIL_REGULAR_EXPRESSION "RTTI symbol")
