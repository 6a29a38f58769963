# Sourced by the other scripts: installs what a bare Debian or Raspberry Pi OS lacks.

# What every installation needs, and what a Pi takes from apt because PyPI's builds do not work there.
RUNTIME_PACKAGES="python3 python3-venv libzbar0 espeak-ng liblouis-bin"
DISTRIBUTION_PACKAGES="python3-numpy python3-opencv python3-pygame"
PI_PACKAGES="python3-picamera2 python3-lgpio libegl1 libgles2 libgl1-mesa-dri"

is_raspberry_pi() {
    grep -qs "Raspberry Pi" /proc/device-tree/model
}

install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "There is no apt here. Install the equivalents of these yourself: $*" >&2
        return
    fi
    local missing=() sudo=() states
    for package in "$@"; do
        # Trixie has renamed some libraries, with the ending t64.
        states=$(dpkg-query -W -f ' ${db:Status-Status}' "$package" "${package}t64" 2>/dev/null || true)
        [[ $states == *" installed"* ]] || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    [ "$(id -u)" = 0 ] || sudo=(sudo)
    echo "Installing ${missing[*]}" >&2
    "${sudo[@]}" apt-get update -qq >&2
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# The tests start brokers of their own, so the one that Debian starts on installing is turned off. An owner's is left alone.
install_mosquitto() {
    install_packages openssl
    PATH=$PATH:/usr/sbin command -v mosquitto >/dev/null && return
    install_packages mosquitto
    local sudo=()
    [ "$(id -u)" = 0 ] || sudo=(sudo)
    if [ -e /etc/init.d/mosquitto ]; then
        "${sudo[@]}" systemctl --quiet disable mosquitto >&2
        "${sudo[@]}" /usr/sbin/service mosquitto stop >&2
    fi
}

# make_venv DIR pypi|distribution [EXTRA]: the dependencies at their locked versions, and this checkout in place.
make_venv() {
    local venv=$1 source=$2 extra=${3:-}
    local stamp="$venv/installed-$source-$extra"
    cat pyproject.toml requirements.lock | cmp -s - "$stamp" && return
    echo "Setting up $venv. The first time, this takes a few minutes." >&2
    if [ "$source" = pypi ]; then
        python3 -m venv "$venv"
        pip_install "$venv" -c requirements.lock -e ".${extra:+[$extra]}"
    else
        /usr/bin/python3 -m venv --system-site-packages "$venv"
        list_requirements "$venv/bin/python" "$extra" "$venv/constraints.txt" >"$venv/requirements.txt"
        pip_install "$venv" -c "$venv/constraints.txt" -r "$venv/requirements.txt"
        pip_install "$venv" --no-deps -e .
    fi
    cat pyproject.toml requirements.lock >"$stamp"
}

# pip_install VENV ARGUMENT...: with a line for each library as it comes.
pip_install() {
    "$1/bin/pip" install --disable-pip-version-check "${@:2}" | sed -nE 's/^Collecting ([A-Za-z0-9_.-]+).*/  \1/p; s/^(Installing) collected.*/  \1 them/p' >&2
}

# list_requirements PYTHON EXTRA CONSTRAINTS: prints them, and writes their locked versions to CONSTRAINTS.
# pip cannot see apt's OpenCV, and its own would bring a numpy that breaks picamera2.
list_requirements() {
    grep -vE '^(opencv|pygame|numpy)' requirements.lock >"$3"
    "$1" - "$2" <<'PYTHON'
import sys, tomllib, numpy
project = tomllib.load(open("pyproject.toml", "rb"))["project"]
wanted = project["dependencies"] + project["optional-dependencies"].get(sys.argv[1], [])
print(*(line for line in wanted if not line.startswith(("opencv", "pygame", "numpy"))), sep="\n")
print(f"numpy=={numpy.__version__}")
PYTHON
}
