# awk -v watched=2,5 -f twins.awk MAP
#
# Prints a portal map with a twin of every city, and a trap. Of n cities, the twin of city c is
# n + c, and the trap is 2n + 1. MAP has one record a line, and no comments.

function fail(cause) {
    print "twins.awk: " cause >"/dev/stderr"
    failed = 1
    exit 1
}

NR == 1 {
    n = $1
    trap = 2 * n + 1
    if (!split(watched, cities, ",")) fail("name the cities, as in -v watched=2,5")
    for (i in cities) {
        city = cities[i] + 0
        if (cities[i] !~ /^[0-9]+$/ || city < 1 || city > n) fail("there is no city " cities[i])
        is_watched[city] = 1
    }
    print trap, 0
}

# The twins have the periods of their cities, and the trap has period 1.
NR == 2 { print $0, $0, 1 }

NR > 2 && NR <= n + 2 {
    print
    for (i = 1; i <= NF; i++) twin_targets[++slots] = is_watched[$i + 0] ? trap : n + $i
    last_slot[slots] = 1
}

END {
    if (failed) exit 1
    for (i = 1; i <= slots; i++) printf "%d%s", twin_targets[i], (i in last_slot) ? "\n" : " "
    print trap
}
