# shellcheck shell=bash
# shellcheck disable=SC2034 # The variables are for the scripts that source this file.
# What the scripts share. It writes only to standard error, and reads no input, so that both are left to Java.

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
launcher=$root/build/release/bin/jvmkit
mapfile -t configurations <"$root/reference-vm/configurations.txt"

say() {
    echo "${0##*/}: $*" >&2
}

die() {
    say "$@"
    exit 1
}

is_debian_12() {
    grep -qsx 'VERSION_CODENAME=bookworm' /etc/os-release
}

install_missing() {
    local missing as_root=()
    mapfile -t missing < <(printf '%s\n' "$@" | grep -vxFf <(
        dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null | sed -n 's/^installed //p'
    ))
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        command -v sudo >/dev/null || die "sudo is missing; as root, run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    say "installing ${missing[*]}"
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# require_packages LIST...: installs the Debian packages that these files name. Other systems are told the names.
require_packages() {
    local list stamp packages
    for list; do
        stamp=$root/build/checked/${list//\//-}
        [[ $stamp -nt $root/$list && $stamp -nt /var/lib/dpkg/status ]] && continue
        mapfile -t packages <"$root/$list"
        if is_debian_12; then
            install_missing "${packages[@]}"
        else
            say "this needs what Debian 12 calls: ${packages[*]}"
        fi
        mkdir -p "${stamp%/*}"
        touch "$stamp"
    done </dev/null >&2
}

# build PRESET TARGET...: says nothing if the targets are up to date. Builds that overlap take turns.
build() {
    local preset=$1
    shift
    require_packages scripts/packages/build.txt
    mkdir -p "$root/build/$preset"
    (
        cd "$root" || exit
        flock 9
        [[ -f build/$preset/build.ninja ]] || cmake --preset "$preset" --log-level=WARNING
        ninja -C "build/$preset" "$@" |
            sed -u '/^ninja: Entering directory/d; /Re-checking globbed directories/d; /^ninja: no work to do/d'
    ) 9<"$root/build/$preset" </dev/null >&2
}

# vm_target CONFIGURATION: the CMake target that builds it.
vm_target() {
    echo "vm_${1//[,-]/_}"
}
