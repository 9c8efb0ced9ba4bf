# Sourced by scripts/urdutc and scripts/test, with $root set to the checkout.

# prepare FOLDER EXTRAS [PACKAGE...]: a virtual environment with this checkout in it, and each PACKAGE without
# its dependencies. It is brought up to date whenever pyproject.toml or the arguments change.
prepare() {
    folder=$1 extras=$2
    shift 2
    wanted="$root $extras $* $(cksum < "$root/pyproject.toml")"
    [ -x "$folder/bin/python" ] && [ "$(cat "$folder/installed" 2>/dev/null)" = "$wanted" ] && return
    python=
    for candidate in ${PYTHON:-python3 python3.13 python3.12 python3.11 python}; do
        if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            python=$candidate
            break
        fi
    done
    if [ -z "$python" ]; then
        echo "urdutc needs Python 3.11 or later. Install it, or name it in the PYTHON variable." >&2
        exit 2
    fi
    echo "Setting up $folder. This happens once, and takes a minute or two." >&2
    "$python" -m venv "$folder" >&2
    # With LOWEST set, each lower bound outside the dev extra becomes a pin.
    sed -n "${LOWEST:+/^dependencies/,/^dev/p}" "$root/pyproject.toml" | tr ',' '\n' |
        sed -n 's/.*"\([a-z0-9-]*\).*>=\([0-9.]*\)".*/\1==\2/p' > "$folder/pins.txt"
    "$folder/bin/python" -m pip install --quiet ${pip_options:-} --constraint "$folder/pins.txt" \
        --editable "$root[$extras]" >&2 </dev/null
    [ $# -eq 0 ] || "$folder/bin/python" -m pip install --quiet --no-deps "$@" >&2 </dev/null
    "$folder/bin/python" -m compileall -q "$root/urdutc" >&2 || true
    echo "$wanted" > "$folder/installed"
}
