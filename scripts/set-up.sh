#!/bin/sh
# Makes a bare clone ready for `demo`, `test` or `bench`: system packages, npm packages, the build.
set -eu
cd "$(dirname "$0")/.."
PATH="$PATH:/usr/sbin:/sbin"

# Each word is a program and the Debian package that holds it.
measure="mpirun:openmpi-bin mpicc.openmpi:libopenmpi-dev gcc:gcc sshd:openssh-server ssh-keygen:openssh-client
  ip:iproute2 unshare:util-linux"
case "$1" in
demo) needs=$measure ;;
test) needs="$measure nft:nftables ethtool:ethtool sudo:sudo tclsh:tcl mpirun.mpich:mpich mpicc.mpich:libmpich-dev
  snmpd:snmpd slurmctld:slurmctld slurmd:slurmd srun:slurm-client linux.uml:user-mode-linux modprobe:kmod ns:ns2
  chromium:chromium ping:iputils-ping ps:procps python3-zmq:python3-zmq" ;;
bench) needs="$measure wirefilter:vde-wirefilter vde_switch:vde-switch ping:iputils-ping" ;;
esac

have() {
  case "$1" in
  python3-zmq) /usr/bin/python3 -c 'import zmq' 2>/dev/null ;;
  # Only Debian tells MPI stacks apart by a suffix.
  mpicc.openmpi) command -v mpicc.openmpi >/dev/null || mpicc --showme:version >/dev/null 2>&1 ;;
  *) command -v "$1" >/dev/null ;;
  esac
}

install() {
  command -v apt-get >/dev/null || return 1
  sudo=
  [ "$(id -u)" = 0 ] || sudo=sudo
  echo "Installing with ${sudo:+sudo }apt-get: $*" >&2
  $sudo apt-get update -qq >&2 &&
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >&2
}

missing=
for need in $needs; do
  have "${need%%:*}" || missing="$missing ${need#*:}"
done
# shellcheck disable=SC2086
if [ -n "$missing" ] && ! install $missing; then
  echo "Could not install these Debian packages. Install them, or your system's equivalents:$missing" >&2
  # The demo goes on: where it can't measure, it replays a recorded run.
  [ "$1" = demo ] || exit 1
fi

if [ ! -e node_modules/.package-lock.json ] || [ package-lock.json -nt node_modules/.package-lock.json ]; then
  echo "Installing npm packages" >&2
  npm ci --ignore-scripts --no-audit --no-fund >&2
fi
sh scripts/build.sh
