# Sourced by ./demo and ./test: makes sure of uv, and on Debian or Ubuntu of the libraries that Qt and OCR load.

need_packages() {
    command -v apt-get >/dev/null || return 0
    missing=""
    for package in "$@"; do
        # Newer releases add "t64" to some names.
        dpkg-query -W -f '${Status}\n' "$package" "${package}t64" 2>/dev/null | grep -q "ok installed" || missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    as_root=$([ "$(id -u)" = 0 ] || echo sudo)
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >/dev/null
}

if ! command -v uv >/dev/null; then
    python3 -m venv .uv
    .uv/bin/pip install --quiet uv
    PATH="$PWD/.uv/bin:$PATH"
fi
need_packages libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 fonts-dejavu-core libxkbcommon-x11-0 \
    libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxcb-image0 libxcb-render-util0
