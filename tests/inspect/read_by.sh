#!/bin/sh
# read_by.sh dot|jq|gdb EXPORTER: has a real program read our output, and checks what it saw.
set -eu
reader=$1
exporter=$2
command -v "$reader" >/dev/null || { echo "skipped: $reader is not installed"; exit 77; }

expect() {
    for text in "$@"; do
        case $seen in
            *"$text"*) ;;
            *) printf '%s\n\n%s did not see: %s\n' "$seen" "$reader" "$text"; exit 1 ;;
        esac
    done
}

case $reader in
dot)
    seen=$("$exporter" dot | dot -Tsvg 2>&1)
    expect '>say &quot;hi&quot; \N<' '>[a] {b} &lt;c&gt; &amp;amp; %% d;<' '>two<' '>lines<' \
        '>捕蝇草<' '>_bad � byte_<' 'after 0.5 s, line 21 (1x)' \
        'signal a &quot;label&quot; \E [x] {y} &lt;z&gt; &amp;lt; 标签 �<' '>and more, line 32 (1x)'
    case $seen in *Warning*) echo "$seen"; exit 1 ;; esac
    ;;
jq)
    seen=$("$exporter" json | jq -r '.traceEvents[] | if .ph == "M" then "<\(.args.name)>"
        elif .ph == "i" then "<\(.args.from_qualified)>\(.args.to_qualified) \(.args.label)>"
        else "<\(.tid) \(.name) \(.ts + 0) \(.dur + 0)>" end')
    expect '<say "hi" \N>' '<[a] {b} <c> &amp; %% d;>' '<two
lines>' '<捕蝇草>' '<_bad � byte_>' '<1 shift 0 1500000>' '<2 work 0 500000>' \
        '<2 rest 500000 1000000>' '<1 rest 1500000 1000000>' '<work>rest >' \
        '<hear> a "label" \E [x] {y} <z> &lt; 标签 �
and more>'
    ;;
gdb)
    gdb -nx -batch -ex starti "$exporter" >/dev/null 2>&1 ||
        { echo "skipped: gdb may not run programs here"; exit 77; }
    type=$(gdb -nx -batch -ex 'info types shift.*Frame$' "$exporter" |
        sed -n 's/^[0-9]*:[[:space:]]*\(.*\);$/\1/p')
    seen=$(gdb -nx -batch -ex 'break look_at' -ex run -ex up -ex 'call costate::dump(machine)' \
        -ex 'printf "at=%p\n", frame' -ex "print *('$type' *) frame" "$exporter" 2>&1 || true)
    expect 'shift at ' 'after 1 s, 0.750 s left' '    half = 500' \
        "exporter.cpp:27, for 0.750 s, frame $(echo "$seen" | sed -n 's/^at=//p')
"
    # The manual's way to a suspended state's locals, which is for g++.
    if grep -q _Coro_resume_fn "$exporter"; then
        seen=$(echo "$seen" | sed 's/half[_0-9]* =/half =/')
        expect ', half = 500,'
    fi
    ;;
esac
