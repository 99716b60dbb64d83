#!/bin/sh
# Gives the private copy a repository of its own, with the user's history and index, so that git
# works there and can change nothing of theirs. It is made again when their refs or index move.
# Run in the copy; $1 is the user's project.
set -eu
theirs() { git -C "$root" "$@"; }
root=$1

state=$({
    theirs symbolic-ref --quiet HEAD || :
    theirs show-ref --head || :
    theirs ls-files --stage
} | cksum)
[ "$state" = "$(cat .git/coppice-state 2>/dev/null)" ] && exit

rm -rf .git
git clone --quiet --mirror --shared --template= "$root" .git
git config core.bare false
git config --remove-section remote.origin
theirs symbolic-ref --quiet HEAD || git update-ref --no-deref HEAD "$(theirs rev-parse HEAD)"
mkdir -p .git/info
(cd "$root" && cat "$(git rev-parse --git-path info/exclude)") >.git/info/exclude || :
theirs ls-files --stage -z | git update-index -z --index-info
git update-index -q --refresh || :
echo "$state" >.git/coppice-state
