#!/bin/sh
# Prints the GCIDE and FOLDOC dictionaries as prose: a paragraph a line, and a blank line after each entry.
# Usage: dictionary-text.sh [FOLDER [gcide|foldoc]]    FOLDER holds their .dict.dz files (default: /usr/share/dictd)

# The dollar signs in single quotes are awk's.
# shellcheck disable=SC2016
set -eu
export LC_ALL=C
folder=${1:-/usr/share/dictd}
only=${2:-}

for name in gcide foldoc; do
    if ! gzip -t <"$folder/$name.dict.dz"; then
        echo "cannot read $folder/$name.dict.dz; the package dict-$name installs it" >&2
        exit 1
    fi
done

# A record is a block of lines. An entry starts with the block that is not indented.
shared='
BEGIN { RS = ""; FS = "\n" }

function tidy(text) {
    gsub(/[{}]/, "", text)
    gsub(/[ \t\n]+/, " ", text)
    gsub(/ \. \. \./, "", text)
    gsub(/ ?\([ ,;.]*\)/, "", text)
    gsub(/ ,/, ",", text); gsub(/ ;/, ";", text); gsub(/ \. /, ". ", text); sub(/ \.$/, ".", text)
    sub(/^[ ,;.:-]+/, "", text)
    sub(/[ ,;:-]+$/, "", text)
    return text
}

function capital(text) { return toupper(substr(text, 1, 1)) substr(text, 2) }

# Leaves "FORTRAN" and "McCarthy" as they are.
function small(text) { return text ~ /^[A-Z][^A-Z]/ ? tolower(substr(text, 1, 1)) substr(text, 2) : text }

# "Otter" and "A carnivorous animal" make "An otter is a carnivorous animal".
function define(subject, text) {
    if (subject == "" || text !~ /^([Aa]n?|[Tt]he|[Aa]ny|[Oo]ne|[Tt]hat which|[Ss]omething|[Ss]omeone) /) return text
    return subject " is " small(text)
}

function emit(text) {
    if (text ~ /[\\|<>=_*~^]|:\/\// || split(text, words, " ") < 4) return
    print capital(text) (text ~ /[.!?]["\047)]?$/ ? "" : ".")
    printed = 1
}

function start_entry() { if (printed) print ""; printed = 0 }
'

gcide='
# Letters that ASCII lacks are spelled in brackets: [ae], ["o], [=a].
function plain_letters(text,    letters) {
    while (match(text, /\[([=`"^~.,\047-][A-Za-z]|[aeiou]\^|=?ae|AE|oe|OE)\]/)) {
        letters = substr(text, RSTART, RLENGTH)
        gsub(/[^A-Za-z]/, "", letters)
        text = substr(text, 1, RSTART - 1) letters substr(text, RSTART + RLENGTH)
    }
    return text
}

# The head runs to the first line end outside brackets that no pronunciation or bracket follows.
function after_head(    at, head, rest) {
    for (at = 1; at <= NF; at++) {
        head = head " " $at
        if (gsub(/\[/, "[", head) <= gsub(/\]/, "]", head) && head !~ /([,;&]| or)$/ && $(at + 1) !~ /\\|^ *(\[|[a-z])/) break
    }
    sub(/^[^\\]*\\[^\\]*\\/, "", head)
    kind = match(head, /[ ,](n|v|a|adj|adv)\./) ? substr(head, RSTART + 1, RLENGTH - 2) : ""
    if (head ~ / n\. pl\./) kind = ""
    while (++at <= NF) rest = rest " " $at
    return rest
}

function subject_of(word, text) {
    if (word !~ /^[A-Za-z][a-z -]*$/ || word ~ /-$/) return ""
    word = tolower(word)
    if (text ~ /^[Tt]he / || word ~ /(ness|ism|ity|ics)$/) return word
    return (word ~ /^[aeiou]/ ? "An " : "A ") word
}

/[\200-\377]/ { next }
{ text = $0; word = ""; verb = 0 }
/^[^ \n][^\n]* \\/ {
    start_entry()
    headword = plain_letters(substr($0, 1, index($0, " \\") - 1))
    text = " 1. " after_head()
}
headword == "" || text ~ /^ *Syn[.:]/ { next }
{
    text = plain_letters(text)
    gsub(/[ \n]+/, " ", text)
    while (gsub(/\[[^][]*\]/, "", text)) continue
    if (sub(/^ ?([0-9]+\. +)+(\([a-z]\) )?|^ ?\([a-z]\) /, "", text)) {
        if (kind == "n") word = headword
        verb = kind == "v"
    } else if (match(text, /^ ?\{[^{}]*\}( \([^()]*\))?, /)) {
        word = substr(text, 1, index(text, "}") - 1)
        sub(/^ ?\{/, "", word)
        text = substr(text, RLENGTH + 1)
    }
    sub(/^ ?(Note|Usage): /, "", text)
    gsub(/\([A-Z][A-Za-z&., ]*\.\)|^ *\([A-Z][A-Za-z&., ]*\)|\([a-z]\)/, "", text)
    gsub(/--([1-4] )?[A-Z][^"]*/, "", text)
    gsub(/(^| )(See|Cf\.|Same as|Called also|Also called|Written also) [^.]*(\.|$)( [a-z0-9][a-z0-9]?\.)*/, "", text)
    sub(/ -- \{.*/, "", text)
    gsub(/; +as, /, ", as in ", text)
    gsub(/; +--/, ",", text)
    text = tidy(text)
    if (text ~ /^(imp|p|pl|obs|of)\.? |[][]/) next
    emit(verb && text ~ /^To / ? "To " tolower(headword) " is " small(text) : define(subject_of(word, text), text))
}
'

foldoc='
/^[^ \t]/ { start_entry(); headword = $1 ~ /^00-database/ ? "" : $1; opening = 1; next }
headword == "" || /^(\t|    )/ { next }
{
    text = $0
    gsub(/[ \t\n]+/, " ", text)
    if (sub(/^ [0-9]+\. </, " <", text)) opening = 1
    gsub(/ <[^<>]*>| \([^()]*(:\/\/|www\.)[^()]*\)|\[[^][]*\]| \/[^ \/]*[*\047][^\/]*\//, "", text)
    if (opening) sub(/^ (\([^()]*\) )+/, "", text)
    gsub(/ (See|Compare) [^.]*(\.|$)/, "", text)
    text = tidy(text)
    if (text !~ /news:|mailto:|^\([0-9]|^(E-mail|Telephone|Address|Latest version)/) emit(define(opening ? headword : "", text))
    opening = 0
}
'

blocks() { gzip -dc <"$folder/$1.dict.dz" | sed 's/ *$//'; }

[ "$only" = foldoc ] || blocks gcide | awk "$shared$gcide"
[ -n "$only" ] || echo
[ "$only" = gcide ] || blocks foldoc | awk "$shared$foldoc"
