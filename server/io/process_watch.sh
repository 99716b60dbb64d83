#!/bin/sh
# Starts a watcher, then becomes the command in "$@". The watcher kills every process of the session
# once descriptor 3 closes. coppice holds the other end, so this works even after `kill -9`.
watch() {
    read -r _ <&3
    for file in /proc/[0-9]*/stat; do
        read -r status <"$file" || continue
        # shellcheck disable=SC2086 # Split into state, parent, group and session.
        set -- ${status##*) }
        [ "$4" = $$ ] && [ "$3" != $$ ] && kill -s KILL -- "-$3"
    done
    kill -s KILL 0
}
(
    trap '' HUP INT TERM
    exec >/dev/null 2>&1 # On the call, dash would keep copies, and the output would never end.
    watch &
)
exec "$@" 3<&-
