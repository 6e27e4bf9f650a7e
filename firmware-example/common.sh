# What the scripts of this folder share. All of them must run under bash 3.2, which macOS has.
# shellcheck shell=bash disable=SC2034 # the other scripts use the variables

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

fail() {
    echo "${0##*/}: $*" >&2
    exit 1
}

# Prints a file's name for a message, with any control character escaped.
quoted() {
    if [[ $1 = *[[:cntrl:]]* ]]; then printf %q "$1"; else printf "'%s'" "$1"; fi
}

# Prints the boards' names, with | between them.
boards() { (cd "$here/src/boards" && echo */ | sed 's,/ ,|,g; s,/$,,'); }

# Prints the comment that opens the script, and exits.
usage() {
    sed -n "2,/^[^#]/ s/^# \{0,1\}//p" "$0" >&2
    echo "The boards are $(boards)." >&2
    exit 2
}

# Sets `board`, and reads its memory.x into these variables:
#   target    the Rust target
#   model     the board's full name, if the file gives one
#   address   where an image lies in memory; empty if images go on a flash chip
#   capacity  the most bytes that an image may have
read_board() {
    board=$1
    local memory=$here/src/boards/$board/memory.x
    [ -f "$memory" ] || usage
    target=$(sed -n 's,^/\* target: \(.*\) \*/$,\1,p' "$memory")
    model=$(sed -n 's,^/\* model: \(.*\) \*/$,\1,p' "$memory")
    address=$(sed -n 's/^ *IMAGE *: *ORIGIN *= *\(.*\),.*/\1/p' "$memory")
    capacity=$(sed -n 's/^ *IMAGE *:.*LENGTH *= *//p; s,^/\* chip: \(.*\) \*/$,\1,p' "$memory")
    # The size may end in M or K, which become factors.
    capacity=${capacity//M/*1024K}
    capacity=$((${capacity//K/*1024} + 0))
}

size_of() { echo $(($(wc -c <"$1"))); }

# Prints so many bytes of erased flash.
erased() {
    # On macOS, head refuses a count of 0.
    [ "$1" = 0 ] || head -c "$1" /dev/zero | LC_ALL=C tr '\0' '\377'
}

check_image_fits() {
    [[ -f $1 && -r $1 ]] || fail "cannot read the image $(quoted "$1")"
    [ "$(size_of "$1")" -le "$capacity" ] ||
        fail "the image has $(size_of "$1") bytes, but $board holds only $capacity"
}

# Builds the host's program, and runs it in place of this shell.
exec_farwalk() {
    # Cargo goes by the configuration of the folder that it runs in.
    (cd "$here/.." && cargo build --quiet --release --package farwalk --target-dir target) </dev/null || exit
    exec "$here/../target/release/farwalk" "$@"
}
