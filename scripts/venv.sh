# Sourced by the scripts beside it. `install_with EXTRAS` fills .venv, unless it already matches pyproject.toml.
root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
venv=$root/.venv

install_with() {
    local stamp=$venv/installed-$1 wanted
    wanted=$(echo "$root" | cat - "$root/pyproject.toml" | cksum)
    [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ] && return
    mkdir -p "$venv"
    (
        flock 9
        [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ] && exit
        echo "Installing paritybench and its Python packages: about 200 MB to download, into $venv"
        "${PYTHON:-python3}" -m venv "$venv" &&
            "$venv/bin/python" -m pip install --quiet "$(grep -o 'uv==[0-9.]*' "$root/pyproject.toml")" &&
            "$venv/bin/uv" pip install --quiet --compile-bytecode --python "$venv" --editable "$root[$1]" &&
            "$venv/bin/python" -m compileall -q "$root"/{benchmarks,backends,methods} &&
            echo "$wanted" >"$stamp"
    ) 9>"$venv/lock" >&2 || {
        echo "paritybench: cannot set up $venv; it needs Python 3.11 or later, with venv and pip" >&2
        exit 2
    }
}
