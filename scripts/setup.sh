# shellcheck shell=bash
# Set-up shared by the scripts. Sourcing it moves to the root of the checkout.

# The tests run elsewhere, so a relative path would not do.
[[ -z ${GPUT_CORPUS:-} ]] || GPUT_CORPUS=$(realpath -e "$GPUT_CORPUS")
cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
venv=$PWD/build/venv
# For compilers, which otherwise spend up to a tenth of their time in page faults.
huge_pages=glibc.malloc.hugetlb=1

# Or each of the tests' Python processes would compile their shared modules again.
unset PYTHONDONTWRITEBYTECODE

# Installs those of the named Debian or Ubuntu packages that are missing.
need_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "No apt-get here; assuming the equivalents of these are installed: $*" >&2
    return
  fi
  local package missing=() as_root=(env DEBIAN_FRONTEND=noninteractive)
  for package; do
    if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed* ]]; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get -q update || echo "Going on with the package lists at hand." >&2
  "${as_root[@]}" apt-get -qy install --no-install-recommends "${missing[@]}"
}

# Installs everything that building and running gput needs, and any other packages named.
need_build_tools() {
  need_packages g++ clang cmake ninja-build pkgconf libteem-dev ocl-icd-opencl-dev opencl-clhpp-headers \
    libcli11-dev libpng-dev libisal-dev libbz2-dev zlib1g-dev libfmt-dev nlohmann-json3-dev \
    libtiff-dev libdeflate-dev libzstd-dev libnifti2-dev libpugixml-dev libgif-dev libraqm-dev \
    libdcmtk-dev libopenjp2-7-dev libcharls-dev fonts-dejavu-core fonts-unifont libsleef-dev \
    libblosc-dev liblz4-dev "$@"
}

# What configuring and compiling the tests needs, and any other packages named.
need_test_libraries() {
  need_build_tools libgtest-dev libgmock-dev python3-venv "$@"
  need_venv
}

need_test_tools() {
  need_test_libraries teem-apps make pngcheck mandoc parallel zsh dpkg-dev file \
    pocl-opencl-icd strace time zstd dcm2niix python3-numpy python3-scipy python3-pytest python3-png python3-pil python3-dipy \
    slurmctld slurmd slurm-client munge
  need_packages oclgrind || echo "Going on without Oclgrind, which Debian 13 lacks." >&2
  need_python_packages tests/requirements.txt
  venv=$PWD/build/zarr-venv need_python_packages tests/zarr-requirements.txt
}

need_lint_tools() {
  need_packages git libclang-rt-dev clang-format clang-tidy shellcheck
  # From version 22, clang-tidy's checks skip the libraries' headers, which makes them quicker.
  need_packages clang-tidy-22 libclang-rt-22-dev || echo "Going on without clang-tidy 22." >&2
  need_python_packages scripts/lint-requirements.txt
}

# The venv also sees Debian's Python packages.
need_venv() {
  [[ -x $venv/bin/pip ]] || /usr/bin/python3 -m venv --system-site-packages "$venv"
}

# Installs a requirements file in the venv.
need_python_packages() {
  need_venv
  "$venv/bin/pip" install --quiet --no-compile --requirement "$1"
}

# configure FOLDER [CMAKE_OPTION...]. A folder that is already configured keeps its other settings.
configure() {
  [[ -f $1/CMakeCache.txt ]] || set -- "$1" -G Ninja -DCMAKE_UNITY_BUILD=ON "${@:2}"
  cmake -S . -B "$@" -DPython3_EXECUTABLE="$venv/bin/python" --no-warn-unused-cli \
    -DGPUT_BUNDLE_TESTS="${GPUT_BUNDLE_TESTS:-ON}" --log-level=WARNING
}

# compile FOLDER [TARGET]
compile() {
  GLIBC_TUNABLES=$huge_pages cmake --build "$1" --parallel "$(nproc)" --target "${2:-all}"
}

# run_tests FOLDER [CTEST_OPTION...]. Two at a time, as each gput process uses every core.
run_tests() {
  ctest --parallel 2 --output-on-failure --no-tests=error --test-dir "$@"
}
