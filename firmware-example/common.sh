# What the scripts of this folder share.
# shellcheck shell=bash disable=SC2034 # they use the variables

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

fail() {
    echo "${0##*/}: $*" >&2
    exit 1
}

# The boards' names, with | between them.
boards() { (cd "$here/src/boards" && echo */ | sed 's,/ ,|,g; s,/$,,'); }

# The usage is the comment that opens the script.
usage() {
    sed -n "2,/^[^#]/ s/^# \{0,1\}//p" "$0" >&2
    echo "The boards are $(boards)." >&2
    exit 2
}

# Reads a board's memory.x into `target`, `model` if it names one, `capacity` for an image, and the
# image's `address`, which is empty if images go on a flash chip.
read_board() {
    board=$1
    local memory=$here/src/boards/$board/memory.x
    [ -f "$memory" ] || usage
    target=$(sed -n 's,^/\* target: \(.*\) \*/$,\1,p' "$memory")
    model=$(sed -n 's,^/\* model: \(.*\) \*/$,\1,p' "$memory")
    address=$(sed -n 's/^ *IMAGE *: *ORIGIN *= *\(.*\),.*/\1/p' "$memory")
    capacity=$(sed -n 's/^ *IMAGE *:.*LENGTH *= *//p; s,^/\* chip: \(.*\) \*/$,\1,p' "$memory")
    capacity=${capacity//M/*1024K}
    capacity=$((${capacity//K/*1024} + 0))
}

size_of() { echo $(($(wc -c <"$1"))); }

# Prints so many bytes of erased flash.
erased() { head -c "$1" /dev/zero | LC_ALL=C tr '\0' '\377'; }

check_image_fits() {
    [[ -f $1 && -r $1 ]] || fail "cannot read the image ${1@Q}"
    [ "$(size_of "$1")" -le "$capacity" ] ||
        fail "the image has $(size_of "$1") bytes, but $board holds only $capacity"
}

# Builds the host's program, and runs it in place of this shell.
exec_farwalk() {
    # Cargo goes by the configuration of the folder that it runs in.
    (cd "$here/.." && cargo build --quiet --release --package farwalk --target-dir target) </dev/null || exit
    exec "$here/../target/release/farwalk" "$@"
}
