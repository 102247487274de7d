# shellcheck shell=bash
# What ./dev needs from the system, by Debian's names, and how it gets it.

build_packages=(g++ cmake ninja-build libfmt-dev)
demo_packages=(libsfml-dev nlohmann-json3-dev libcxxopts-dev libutfcpp-dev fonts-dejavu-core
    libimgui-dev)
display_packages=(xvfb xauth xdotool libgl1-mesa-dri)
test_packages=(catch2 "${display_packages[@]}" graphviz jq gdb libx11-dev)
bench_packages=(nlohmann-json3-dev libbenchmark-dev libboost-dev libluajit-5.1-dev pkg-config
    libimgui-dev valgrind)
clang_packages=(clang-19 libclang-rt-19-dev llvm-19)
graph_packages=(clang-19 libclang-19-dev llvm-19-dev)
box2d_packages=(libbox2d-dev)
# SFML brings Xlib.h, which a test includes, but not the X.h that it needs.
conda_packages=(gxx 'fmt>=12' 'catch2>=3' 'sfml=2.6' nlohmann_json cxxopts utfcpp xorg-xorgproto)
emscripten_packages=('emscripten=4')
entt_packages=('entt=3')
imgui_packages=('imgui=1.92')

# Installs those of the given packages that are missing. Without apt, or with COSTATE_NO_APT set,
# it only names them.
need() {
    if [[ -n ${COSTATE_NO_APT:-} ]] || ! command -v apt-get >/dev/null; then
        say "this needs your system's equivalents of these Debian packages: $*"
        return
    fi

    local package missing=() as_root=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    if ((EUID != 0)); then
        command -v sudo >/dev/null ||
            fail "there is no sudo here; as root, run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    say "installing ${missing[*]}"
    # One unreachable source fails the update, though the packages may well be in another.
    "${as_root[@]}" apt-get update -qq >&2 || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get -o DPkg::Lock::Timeout=300 install -y -qq --no-install-recommends \
        "${missing[@]}" >&2 ||
        fail "could not install ${missing[*]}; get them another way and set COSTATE_NO_APT=1"
}

# need_conda <folder> <file> <package>... makes a conda environment, unless it has that file.
need_conda() {
    [[ ! -e $1/$2 ]] || return 0
    command -v micromamba >/dev/null ||
        fail "this needs micromamba, to get ${*:3} from conda-forge"
    micromamba create -y -q -p "$1" -c conda-forge "${@:3}" >&2
}
