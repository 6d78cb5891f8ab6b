# cmake -DCOMMAND=<compiler;arguments> -DMESSAGE=<text> [-DMODE=ALONE] -P first_error.cmake
# Passes if the compiler fails, and the report of its first error has the text. With ALONE, it is the only one.
execute_process(COMMAND ${CMAKE_COMMAND} -E env LC_ALL=C ${COMMAND} RESULT_VARIABLE status ERROR_VARIABLE report)
if(status EQUAL 0)
    message(FATAL_ERROR "The misuse compiled.")
endif()

string(FIND "${report}" "error:" start)
math(EXPR start "${start} + 6")
string(SUBSTRING "${report}" ${start} -1 from_first)
string(FIND "${from_first}" "error:" end)
string(SUBSTRING "${from_first}" 0 ${end} first)
string(FIND "${first}" "${MESSAGE}" found)
if(found EQUAL -1)
    message(FATAL_ERROR "The first error does not say \"${MESSAGE}\":\n${report}")
endif()
if(MODE STREQUAL "ALONE" AND NOT end EQUAL -1)
    message(FATAL_ERROR "There is more than one error:\n${report}")
endif()
