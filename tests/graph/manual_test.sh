#!/bin/sh
# Each diagram in the manual is what the tool gives. The line above it has the tool's arguments:
#
#   <!-- graph: --from waiting demo/garden/bomb.cpp -->
#
# After that comes a fenced block, or an image in docs/ that Graphviz has drawn.
# Usage: manual_test.sh COSTATE_GRAPH
. "$(dirname "$0")/common.sh"
cd "$root" || exit 1

# generate ARGUMENT... runs the tool on the sources among the arguments, as one unit.
generate() {
    sources='' options=''
    for word; do
        case $word in
        *.cpp | *.hpp) sources="$sources $word" ;;
        *) options="$options $word" ;;
        esac
    done
    one_unit $sources
    run 0 $options "$work/unit.cpp" -- -I include -I demo
    is err ""
}

# The boxes, arrows and words of an image, which do not depend on the fonts or on Graphviz's version.
contents() {
    sed -n 's/^<title>\(.*\)<\/title>$/\1/p; s/^<text[^>]*>\(.*\)<\/text>$/\1/p' "$1" | sort
}

check_image() {
    dot -Tsvg "$work/out" -o "$work/new.svg" || failed "Graphviz refuses: $command"
    contents "$work/new.svg" >"$work/new.words"
    [ -s "$work/new.words" ] || failed "the image has no words: $command"
    if [ -f "$1" ] && [ "$(contents "$1")" = "$(cat "$work/new.words")" ]; then
        return
    elif [ -n "${REWRITE:-}" ]; then
        cp "$work/new.svg" "$1"
    else
        out_of_date "$1"
    fi
}

diagrams=0
for page in README.md docs/*.md; do
    grep -q -e '^<!-- graph: ' -e '^```mermaid' "$page" || continue
    place=text
    while IFS= read -r line; do
        case $place:$line in
        'block:```') place=text ;;
        block:*) continue ;;
        esac
        printf '%s\n' "$line" >&3
        case $place:$line in
        'text:<!-- graph: '*)
            words=${line#'<!-- graph: '}
            generate ${words%' -->'} </dev/null
            diagrams=$((diagrams + 1))
            place=marked
            ;;
        'text:```mermaid') failed "$page: a diagram has no <!-- graph: arguments --> above it" ;;
        'marked:```'*)
            cat "$work/out" >&3
            place=block
            ;;
        'marked:!['*)
            image=${line##*(}
            check_image "$(dirname "$page")/${image%)}"
            place=text
            ;;
        marked:*)
            failed "$page: neither a block nor an image follows <!-- graph: $words"
            place=text
            ;;
        esac
    done <"$page" 3>"$work/page.md"
    same_as "$page" "$work/page.md"
done
[ "$diagrams" -gt 0 ] || failed "the manual has no diagrams"

finish
