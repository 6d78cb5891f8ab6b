"""Run by gdb, on the program in debugged.cpp."""

import gdb

TRANSPOSED = (
    "view<const float> of shape [3, 2], strides [-1, 3] = "
    "{[0, 0] = 3, [0, 1] = 6, [1, 0] = 2, [1, 1] = 5, [2, 0] = 1, [2, 1] = 4}"
)
EXPECTED = {
    "transposed": TRANSPOSED,
    "referred": TRANSPOSED,
    "one": "shape [], strides [] = {[] = 5}",
    "empty": "view<int> of shape [0], strides [0]",
    "huge": "[0, 198] = 65, [0, 199] = 65...}",
    "half_view": "view<const weft::float16> of shape [2], strides [1] = {[0] = -1.5, [1] = 65504}",
    "brain": "= 0.15625",
    "many": "= [1, 2, 3, 4, 5, 6, 7, 8, -9]",
    "centred": "pipeline<float> of shape [2, 3]\n"
    "  #0 tensor [2, 3]\n  #1 amax [2, 1] of #0\n  #2 element-wise [2, 3] of #0, #1",
}

for command in ("break stop_here", "run", "up"):
    gdb.execute(command)
for name, expected in EXPECTED.items():
    printed = gdb.execute(f"print {name}", to_string=True).rstrip()
    assert printed.endswith(expected), f"{name} is printed as {printed}"
print("All are printed as expected.")
