# Sourced by the scripts in this folder, which all run from the root of the checkout on Debian with micromamba.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
root=$PWD
cases=$root/../shared/cases
version=$(sed -n 's/^#define WEFT_VERSION_[A-Z]* //p' include/weft/core/version.hpp | paste -s -d .)
jobs=${WEFT_JOBS:-$(nproc)}

# The builds of one check share many objects, and a second run shares nearly all.
if command -v ccache >/dev/null; then export CMAKE_CXX_COMPILER_LAUNCHER=ccache; fi

heading() {
    printf '\n== %s (at %d:%02d)\n' "$1" $((SECONDS / 60)) $((SECONDS % 60))
}

fail() {
    echo "$0: $*" >&2
    exit 1
}

# need_debian PACKAGE...: installs them unless all are there.
need_debian() {
    if [[ $(dpkg-query --show --showformat '${db:Status-Status}\n' "$@" 2>&1 | sort -u) != installed ]]; then
        apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@"
    fi
}

# need_conda NAME PACKAGE...: installs them from conda-forge in build/tools/NAME, unless that is what it holds.
need_conda() {
    local prefix=$root/build/tools/$1
    shift
    if [[ ! -f $prefix/packages.txt || $(<"$prefix/packages.txt") != "$*" ]]; then
        micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$@"
        echo "$*" >"$prefix/packages.txt"
    fi
}

# conformance COMMAND...: runs a weft_conformance on the case files, which are kept outside this repository.
conformance() {
    if [[ -d $cases ]]; then
        "$@" "$cases"/*.jsonl "$cases"/*/*.jsonl "$cases"/model/*/*.jsonl
    else
        echo "Skipped the conformance cases: ../shared/cases is not there."
    fi
}

# compiled_conformance PROGRAM: the same with each set of compiled kernels. WEFT_ISA cannot raise the processor's own.
compiled_conformance() {
    local sets=("") set
    if [[ $(uname -m) == x86_64 ]]; then sets=(sse2 avx2 avx512); fi
    for set in "${sets[@]}"; do conformance env WEFT_ISA="$set" "$1"; done
}
