#!/bin/sh
# The tool on small games: its whole output, each option, and each way to exit.
# Usage: games_test.sh COSTATE_GRAPH GRAPH_GAMES CLANG
. "$(dirname "$0")/common.sh"
"$2" >"$work/play.json" || exit 1
cd "$root/tests/graph/games" || exit 1
"$3" -std=c++20 -w -I "$root/include" -x c++-header game.hpp -o "$work/game.pch" || exit 1

# game STATUS [ARGUMENT...] is `run`, with the flags of the games.
game() {
    run "$@" -- -I "$root/include" -I . -include-pch "$work/game.pch"
}

gives() {
    same_as "../expected/$1" "$work/out"
}

# draws FILE checks that Graphviz takes it without a word.
draws() {
    dot -Tsvg "$1" -o "$work/drawn.svg" 2>"$work/err" || failed "Graphviz refuses: $command"
    is err ""
}

for name in edges conditions targets; do
    game 0 --format text $name.cpp
    is err ""
    gives $name.txt
    game 0 $name.cpp
    gives $name.mmd
    game 0 --format dot $name.cpp
    draws "$work/out"
done

# Updates that end their waits. Each transition of a play is an edge.
"$2" updates >"$work/updates.json" || exit 1
game 0 --check --format text --taken "$work/updates.json" updates.cpp
is err "covered 16 of 22 edges (72%)"
gives updates.txt

# What a mailbox or a task gives is unknown, even beside an update.
cat >"$work/beside.cpp" <<'END'
State a() { co_await never(); }
std::optional<State> update(float) { return a(); }
Task<State> ask() { co_return a(); }
State mailed(Mailbox<State>& m) { co_yield std::get<0>(co_await race(m, each_frame(update))); }
State asked() { co_yield std::get<0>(co_await race(ask(), each_frame(update))); }
END
game 0 --format text "$work/beside.cpp"
is out "asked -> (unknown) : ask() or each_frame update, to std::get<0>(co_await race(ask(), \
each_frame(update)))
asked -> a : ask() or each_frame update
mailed -> (unknown) : m or each_frame update, to std::get<0>(co_await race(m, each_frame(update)))
mailed -> a : m or each_frame update"

# Labels stay text.
game 0 --format dot --from labelled conditions.cpp
gives labelled.dot

# -o, whose ending chooses the format unless --format does.
game 0 --from conditions::labelled -o "$work/new.dot" conditions.cpp
is out ""
same_as ../expected/labelled.dot "$work/new.dot"
game 0 --format text -o "$work/new.dot" edges.cpp
same_as ../expected/edges.txt "$work/new.dot"

# --from
game 0 --format text --from calling edges.cpp
is out "(push) -> edges::stunned<1> : in edges::Herald::calling, after 1s
(spawn) -> edges::Herald::calling : in play_edges
edges::Herald::calling -> (end) : after 1s
edges::stunned<1> -> (end) : after std::chrono::seconds{Seconds}"
game 0 --format text --from 'hiding(Dog&)' targets.cpp
is out "targets::hiding(Dog&) -> (end) : after 1s"
game 2 --from hiding targets.cpp
is err "costate-graph: --from: several states are named 'hiding'. Give one of these: \
targets::hiding(Rat&), targets::hiding(Dog&)"
game 2 --from restng edges.cpp
is out ""
is err "costate-graph: --from: no state is named 'restng'; the nearest is 'edges::resting'. \
--format text lists the states"

# --taken
for format in text mermaid dot; do
    game 0 --format $format --taken "$work/play.json" edges.cpp
    is err "covered 18 of 25 edges (72%)"
    gives "taken.$(echo $format | sed 's/text/txt/; s/mermaid/mmd/')"
done
draws "$work/out"

# transition FROM TO CAUSE LINE gives an event of a trace.
transition() {
    echo "{\"args\":{\"from_qualified\":\"$1\",\"to_qualified\":\"$2\",\"cause\":\"$3\",\"line\":$4}}"
}
echo "{\"traceEvents\":[$(transition edges::resting edges::fighting after 0),
    $(transition edges::fallen edges::resting after 0), $(transition a::b a::c until 0)]}" \
    >"$work/other.json"
game 0 --format text --taken "$work/play.json" --taken "$work/other.json" edges.cpp
is err "costate-graph: warning: the trace has edges::fallen -> edges::resting, which is no edge of \
these files
costate-graph: warning: the trace has states that these files do not: a::b, a::c
covered 19 of 25 edges (76%)"

echo "{\"traceEvents\":[$(transition targets::planning targets::hiding after 0)]}" >"$work/plan.json"
game 0 --format text --from planning --taken "$work/plan.json" targets.cpp
is out "targets::planning -> (unknown) : after 1s, to rat.plan"
is err "covered 1 of 1 edges (100%)"

# --check
game 0 --check edges.cpp
is out ""
is err ""
game 1 --check mistakes.cpp
is out ""
same_as ../expected/mistakes.check "$work/err"
game 1 --check --format text targets.cpp
gives targets.txt
same_as ../expected/targets.check "$work/err"

# Several files, whose private states share a name, with flags from compile_commands.json.
cd "$work" || exit 1
cp "$root/tests/graph/games/game.hpp" .
cat >door.cpp <<'END'
static State idle() { co_await never(); }
Task<> creak() { co_await on(DELAY, idle); }
State door(State next) { co_await race(creak(), 1s); co_yield std::move(next); }
END
cat >house.cpp <<'END'
State door(State next);
Task<> creak();
static State idle() { co_await creak(); }
Machine house = Scheduler{}.spawn(door(idle()));
END
mkdir build
flags="-Werror -Wno-subobject-linkage -fcoroutines -fconcepts-diagnostics-depth=2 -fipa-pta"
flags="$flags -Xclang -include-pch -Xclang absent.pch -DDELAY=2s"
echo "[{\"directory\":\"$work\",\"file\":\"door.cpp\",\"command\":\"g++ $flags -c door.cpp\"},
    {\"directory\":\"$work\",\"file\":\"house.cpp\",\"command\":\"g++ -c house.cpp\"}]" \
    >build/compile_commands.json
both="(spawn) -> door : in house
door -> idle@door.cpp : after DELAY
door -> idle@house.cpp : after 1s
idle@house.cpp -> idle@door.cpp : after DELAY"
game 0 -p build --check --format text door.cpp house.cpp
is out "$both"
is err ""
game 0 -p build --format text house.cpp door.cpp house.cpp
is out "$both"

# takes COMPILER_AND_FLAGS checks that the command's macros, folders and standard reach clang.
mkdir other headers
echo '#define FROM_HEADER 1' >headers/flags.h
printf '%s\n' '#include <flags.h>' 'static_assert(FROM_HEADER && GIVEN && __cplusplus == 202002);' \
    >flags.cpp
takes() {
    echo "[{\"directory\":\"$work\",\"file\":\"$work/flags.cpp\",
        \"command\":\"$1 $work/flags.cpp\"}]" >other/compile_commands.json
    run 0 -p other flags.cpp
    is err "costate-graph: warning: these files have no states"
}
given="-DGIVEN -I headers -std=gnu++20 -MD -MT a.o -MF a.d -o a.o"
takes "clang++ $given @CMakeFiles/flags.cpp.o.modmap -c"
takes "g++ $given -fmodules-ts -fmodule-mapper=a.modmap -fdeps-format=p1689r5 -x c++ -c"
takes "g++ -flto=4 -fprofile-use -fsanitize=bounds-strict $given --param inline-unit-growth=9 -c"
takes "aarch64-linux-gnu-g++ -mcpu=cortex-a53 -march=armv8-a -mabi=lp64 $given -c"
takes "clang++ -fprofile-instr-use=absent.profdata -Xclang -D -Xclang GIVEN -Iheaders -c"
takes "g++ -mavx2 -flto=4 -DGIVEN=__AVX2__ -Iheaders -c"
takes "C:/VC/bin/cl.exe /nologo /TP /DGIVEN -external:Iheaders /EHsc /O2 -std:c++20 -MD /Foa.obj -c"
takes "clang-cl /nologo -TP -DGIVEN -imsvcheaders /FIflags.h /W4 -std:c++20 -MDd /Foa.obj -c --"

# Mermaid draws only so many characters.
name=$(printf 'long%.0s' $(seq 250))
{
    for i in $(seq 51); do echo "State $name$i() { co_return; }"; done
    echo "void start(Machine& machine) { machine.go(${name}1()); }"
} >long.cpp
game 0 -o long.mmd long.cpp
is err "costate-graph: warning: this diagram has $(wc -c <long.mmd) characters, and Mermaid draws at \
most 50000. Keep a part of it with --from, or use --format dot"
game 0 -o long.dot long.cpp
is err ""

# A unity build lists only the file that includes the sources.
mkdir unity
echo "#include \"$work/door.cpp\"" >unity/unity_0_cxx.cxx
echo "[{\"directory\":\"$work\",\"file\":\"house.cpp\",\"command\":\"g++ -c house.cpp\"},
    {\"directory\":\"$work/unity\",\"file\":\"unity_0_cxx.cxx\",
    \"command\":\"g++ -DDELAY=2s -c unity_0_cxx.cxx\"}]" >unity/compile_commands.json
game 0 -p unity --format text door.cpp house.cpp
is out "$both"

# Tasks that await each other in very many orders.
{
    echo 'State last() { co_await never(); }'
    for i in $(seq 20); do echo "Task<> task$i();"; done
    for i in $(seq 20); do
        echo "Task<> task$i() { co_await race($(seq -s ' ' -f 'task%g(),' 20) last()); }"
    done
    echo 'State first() { co_await task1(); }'
} >tangle.cpp
game 0 --format text tangle.cpp
is out "$(seq -f 'first -> last (region %g)' 16 | LC_ALL=C sort)"

# What the standard library writes to has unknown targets, and what it only reads does not.
cat >written.cpp <<'END'
#include <algorithm>
#include <array>
#include <tuple>
State a() { co_await never(); }
State b() { co_await never(); }
constexpr std::array table{&b};
State source() { co_yield table[0](); }
State copied() { std::array v{&a}; std::copy(table.begin(), table.end(), v.begin()); co_yield v[0](); }
State ranged() { std::array v{&a}; std::ranges::copy(table, v.begin()); co_yield v[0](); }
State filled() { std::array v{&a}; std::ranges::fill(v, &b); co_yield v[0](); }
State member() { std::array v{&a}; v.fill(&b); co_yield v[0](); }
State sorted() { std::array v{&a}; std::ranges::reverse(v); co_yield v[0](); }
State tied() { auto f = &a; int n = 0; std::tie(n, f) = std::pair{1, &b}; co_yield f(); }
END
game 0 --format text written.cpp
is out "copied -> (unknown) : to v[0]()
copied -> a
filled -> (unknown) : to v[0]()
filled -> a
member -> a
member -> b
ranged -> (unknown) : to v[0]()
ranged -> a
sorted -> a
source -> b
tied -> (unknown) : to f()
tied -> a"

# A label's line breaks do not break its edge's line.
printf '%s\n' 'State nap() { co_await until("müde\n鼠", [] { return true; }); }' >"a nap.cpp"
game 0 --format text "a nap.cpp"
is out "nap -> (end) : müde 鼠"

game 0 --format text house.cpp
is err "costate-graph: warning: edges may be missing, as these files only declare creak, door"

# Bad input. The output file is left as it was.
echo 'int main() {}' >plain.cpp
echo 'int number = no_such_name;' >broken.cpp
echo 'kept' >kept.txt
run 0 --format text plain.cpp
is err "costate-graph: warning: these files have no states"
run 2 -o kept.txt plain.cpp broken.cpp
is err "$work/broken.cpp:1:14: error: use of undeclared identifier 'no_such_name'
    1 | int number = no_such_name;
      |              ^
1 error generated.
costate-graph: 'broken.cpp' does not compile. If it does in the game, give the build folder with -p, \
or the compiler flags after --"
[ "$(cat kept.txt)" = kept ] || failed "a failed run changed its output file"

# refused MESSAGE [ARGUMENT...]
refused() {
    message=$1
    shift
    run 2 "$@"
    is out ""
    [ "$(tail -n 1 "$work/err")" = "costate-graph: $message" ] ||
        failed "$command: not '$message' but: $(cat "$work/err")"
}
advice="Give it a file that to_chrome_trace wrote"
echo '[]' >list.json
echo '{"traceEvents":[{"ph":"X","args":{}}]}' >old.json
refused "name the game's source files; --help says more"
refused "--help lists the options" --colour plain.cpp
refused "--help lists the options" --format png plain.cpp
refused "cannot read 'absent.cpp': No such file or directory" absent.cpp
refused "'build' is a folder. Name the source files in it" build
refused "there is no usable compile_commands.json in 'absent'. Configure that folder with \
-DCMAKE_EXPORT_COMPILE_COMMANDS=ON" -p absent plain.cpp
echo "[{\"directory\":\"$work/gone\",\"file\":\"$work/plain.cpp\",\"command\":\"g++ -c plain.cpp\"}]" \
    >other/compile_commands.json
refused "cannot enter the build's folder '$work/gone': No such file or directory. Configure the \
build again on this machine" -p other plain.cpp
refused "--taken: cannot read 'absent.json': No such file or directory" --taken absent.json plain.cpp
refused "--taken: 'kept.txt' is not JSON ([1:1, byte=1]: Invalid JSON value). $advice" \
    --taken kept.txt plain.cpp
refused "--taken: 'list.json' has no traceEvents. $advice" --taken list.json plain.cpp
refused "--taken: 'old.json' has no transitions with qualified names. $advice in costate 1.1 or \
later" --taken old.json plain.cpp
refused "cannot write 'absent/new.mmd': No such file or directory" -o absent/new.mmd plain.cpp
refused "-o would overwrite the input 'plain.cpp'. Name another file" -o ./plain.cpp plain.cpp
refused "-o names the source file 'broken.cpp'. Name another file" -o broken.cpp plain.cpp
for flag in --check -std=c++99; do
    refused "'plain.cpp' does not compile. If it does in the game, give the build folder with -p, \
or the compiler flags after --" plain.cpp -- $flag
    grep -q "^error: .*'$flag'" err || failed "$command: clang does not name the flag"
done

run 0 --help
grep -q -F 'USAGE: costate-graph [options] FILE... [-- compiler flags]' out || failed "no usage"
run 0 --version
grep -q -x 'costate-graph [0-9]*\.[0-9]*\.[0-9]*' out || failed "no version"

finish
