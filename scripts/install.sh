#!/bin/sh
# Install what the named extras need: system packages, Python 3.11 and .venv. Run by the Makefile.
set -eu
cd "$(dirname "$0")/.."

BLENDER="libx11-6 libxext6 libxrender1 libxfixes3 libxi6 libxkbcommon0 libsm6 libice6 libgl1"
# Fonts with the widths of Calibri, Cambria and Arial, and one for Chinese and Japanese.
FONTS="fontconfig fonts-crosextra-carlito fonts-crosextra-caladea fonts-liberation2 fonts-droid-fallback"
OFFICE="$FONTS libreoffice-impress libreoffice-calc libreoffice-writer python3-uno"
# Ubuntu's package of Chromium is a snap, which cannot start in the sandbox.
if command -v google-chrome >/dev/null || [ -n "${STILLROOM_CHROMIUM:-}" ]; then WEB=$FONTS; else WEB="$FONTS chromium"; fi
WEB="$WEB libatomic1"  # for the Node.js inside Playwright
SOUND="libfluidsynth3 timgm6mb-soundfont"
system="bubblewrap git ca-certificates fonts-dejavu-core"
extras=""
for extra in "$@"; do
    case $extra in
        all) system="$system $BLENDER $OFFICE $WEB $SOUND" ;;
        blender) system="$system $BLENDER" ;;
        ppt | excel) system="$system $OFFICE" extra=office ;;
        web) system="$system $WEB" ;;
        cad) system="$system $FONTS" ;;
        reaper) system="$system $SOUND" ;;
        dev) system="$system blender xvfb xauth libgl1-mesa-dri" ;;  # a window, to test the add-on in
        ue5 | video) ;;
        *) echo "There is no domain '$extra'. Choose from: $(ls examples | grep -v -e showcase -e plugin | xargs)." >&2; exit 2 ;;
    esac
    extras="${extras:+$extras,}$extra"
done
if [ ! -x .venv/bin/uv ] && ! command -v uv >/dev/null; then
    python3 -c 'import ensurepip' 2>/dev/null || system="$system python3-venv"
fi

missing=""
if command -v dpkg-query >/dev/null; then
    for package in $system; do
        dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing="$missing $package"
    done
fi
if [ -n "$missing" ]; then
    echo "Installing system packages with apt-get:$missing" >&2
    as_root=$([ "$(id -u)" = 0 ] || echo sudo)
    $as_root apt-get update -qq
    # shellcheck disable=SC2086
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
fi

stamp=".venv/installed-$extras"
wanted="$PWD $(cat pyproject.toml constraints.txt | cksum)"
[ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ] || exit 0

echo "Installing Stillroom [$extras] into .venv" >&2
# uv ships its own list of certificates; the system's also knows a company's proxy.
[ ! -f /etc/ssl/certs/ca-certificates.crt ] ||
    export SSL_CERT_FILE="${SSL_CERT_FILE:-/etc/ssl/certs/ca-certificates.crt}"
uv=$(command -v .venv/bin/uv || command -v uv || true)
if [ -z "$uv" ]; then
    bootstrap=$(mktemp -d)
    trap 'rm -rf "$bootstrap"' EXIT
    python3 -m venv "$bootstrap"
    "$bootstrap/bin/pip" install --quiet --disable-pip-version-check uv
    uv="$bootstrap/bin/uv"
fi
# The bpy wheel needs Python 3.11. uv downloads it if the machine has none.
[ -x .venv/bin/python ] || "$uv" venv --quiet --python 3.11 .venv
"$uv" pip install --quiet --compile-bytecode --python .venv/bin/python --constraint constraints.txt uv --editable ".[$extras]"
echo "$wanted" > "$stamp"
