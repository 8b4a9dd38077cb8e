#!/bin/sh
# The Grid runs this in a driver's place. It asks the emulator for the driver, and lives
# as long as that serves: each sees the other's end on a pipe.
dir=${0%/*}
case " $* " in *" --port="*) ;; *) exec "$(cat "$dir/program")" "$@" ;; esac

request=$(mktemp -d "$dir/XXXXXX") && mkfifo "$request/in" "$request/out" || exit
printf '%s\n' "$@" >"$request/args"
echo "$request" >"$dir/requests"
exec cat <"$request/in" >"$request/out"
