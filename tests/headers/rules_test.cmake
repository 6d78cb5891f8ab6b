# Shows that rules.cmake can fail, by giving it one bad header for each rule.
cmake_minimum_required(VERSION 3.25)

function(expect_breach header code reason)
    set(root ${CMAKE_CURRENT_BINARY_DIR}/bad_headers)
    file(REMOVE_RECURSE ${root})
    file(WRITE ${root}/${header} "${code}\n")
    execute_process(COMMAND ${CMAKE_COMMAND} -DROOT=${root} -P ${CMAKE_CURRENT_LIST_DIR}/rules.cmake
                    RESULT_VARIABLE failed ERROR_VARIABLE report)
    if(NOT failed OR NOT report MATCHES "${header}: ${reason}")
        message(SEND_ERROR "Expected '${header}: ${reason}', but got: ${report}")
    endif()
endfunction()

expect_breach(infer/a.hpp "#include \"weft/kernel/b.hpp\"" "includes the later layer kernel")
expect_breach(ops/a.hpp "#include <weft/weft.hpp>" "includes the later layer weft.hpp")
expect_breach(weft.hpp "#include \"weft/interop/b.hpp\"" "includes the later layer interop")
expect_breach(core/a.hpp "#include \"../ops/b.hpp\"" "includes ../ops/b.hpp by a path")
expect_breach(kernel/a.hpp "#include <xtensor/containers/xarray.hpp>" "includes xtensor")
expect_breach(extra/a.hpp "" "is in none of the layers")
expect_breach(core/a.hpp "// #pragma once" "has no #pragma once")
expect_breach(core/a.hpp "using namespace std;" "has a using-directive")
expect_breach(core/a.hpp "#define XTENSOR_USE_XSIMD" "has #define XTENSOR_USE_XSIMD")
expect_breach(core/a.hpp "#undef min" "has #undef min")
