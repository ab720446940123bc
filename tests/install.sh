#!/usr/bin/env bash
# Installs sensemill from a git URL and from a source archive, removes the sources, and uses both binaries.
#
#   tests/install.sh [OPTION...]     the options go to `cargo install`, as in: --debug --no-default-features --features cli
#
# It tests the last commit. Both installs compile in CARGO_TARGET_DIR if that is set, so dependencies compile once.
set -euo pipefail

fail() {
    echo "tests/install.sh: $*" >&2
    exit 1
}

# expect FILE PATTERN
expect() {
    grep -Eq -- "$2" "$1" || fail "no line of $1 matches '$2':"$'\n'"$(head -n 40 "$1")"
}

# Each word of two classes in the contexts of its class. `bass` belongs to both.
write_text() {
    topic fish 'bass trout salmon pike carp herring eel shark tuna sardine' \
        'caught netted grilled hooked smoked' 'slippery migratory marine oily raw'
    topic instrument 'bass guitar piano violin trumpet flute cello drum harp banjo' \
        'played tuned recorded amplified borrowed' 'loud acoustic electric mellow musical'
}

# topic HYPERNYM MEMBERS VERBS ADJECTIVES
topic() {
    local member other verb adjective person
    for member in $2; do
        for other in $2; do
            [ "$member" = "$other" ] || echo "We saw the $member, the $other and other $1s."
        done
        for verb in $3; do
            for adjective in $4; do
                for person in farmer teacher student sailor; do
                    echo "The $person $verb the $adjective $member."
                done
            done
        done
    done
}

# use BINARY FOLDER: the folder is new, and the binary gets no environment but an empty home in it.
use() (
    binary=$1
    mkdir -p "$2/home"
    cd "$2"
    sensemill() { env -i HOME="$PWD/home" "$binary" "$@"; }

    write_text >text.txt
    sensemill run lexicon --corpus text.txt --out build
    sensemill show trout --out build >entry
    expect entry '^trout#NOUN#0'
    expect entry '^  like .*salmon'
    expect entry '^  is a +fish'
    sensemill wsd 'She tuned the loud guitar.' --word guitar --out build >answer
    expect answer '^  is a +instrument'
    sensemill completions bash >script
    bash -n script
    expect script '--corpus'
    sensemill man >manual
    expect manual '^\.TH sensemill 1'
    expect manual '^\.SH "sensemill run"'
    [ -z "$(ls -A home)" ] || fail "$binary wrote into its home: $(ls -A home)"
)

main() {
    local checkout clone origin
    checkout=$(realpath "$(dirname "$0")/..")
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    CARGO_TARGET_DIR=$(realpath -m "${CARGO_TARGET_DIR:-$scratch/target}")
    export CARGO_TARGET_DIR
    cd "$scratch"

    # Cargo names its own copies of a git source after the URL's last part, so that part is ours alone.
    clone=sensemill-${scratch##*.}
    git clone --quiet "$checkout" "sources/$clone"
    git -C "sources/$clone" archive --prefix=sensemill/ --output "$scratch/sources/archive.tar.gz" HEAD
    mkdir sources/unpacked
    tar --extract --file sources/archive.tar.gz --directory sources/unpacked --strip-components=1 --touch

    cargo install --locked --git "file://$scratch/sources/$clone" --root git "$@" sensemill
    cargo install --locked --path sources/unpacked --root archive "$@"
    rm -rf sources
    rm -rf "${CARGO_HOME:-$HOME/.cargo}"/git/{db,checkouts}/"$clone"-*

    for origin in git archive; do
        use "$scratch/$origin/bin/sensemill" "use-$origin"
    done
    echo "Both installs work."
}

# Sourced, it only defines its functions.
[ "${BASH_SOURCE[0]}" != "$0" ] || main "$@"
