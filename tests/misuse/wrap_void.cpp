// Must not compile, and must give one error: "weft: wrap needs the element type".
#include <weft/weft.hpp>

void misuse(void* memory) { weft::transpose(weft::wrap(memory, {2, 3})); }
