#!/bin/bash -p
# mpiwan-netem INTERFACE: delays and drops the IPv4 packets that come in through one interface, for as long as mpiwan
# keeps talking on standard input. It runs as root on a user's word, so it takes only numbers and makes no other change.
#
#   hold SECONDS                        comes first; the interface is put back after that long a silence
#   delay US JITTER_US BITS_PER_S LIMIT netem, on an ifb device; a rate of 0 is no limit
#   loss CYCLE BYTES                    the next line, that long, lists the packets N,N,... to drop in every CYCLE
#   loss 0                              drop none
#   show | count | check | clear        settings, counters, what stands in the way, and putting everything back
set -u -f
export PATH=/usr/sbin:/usr/bin:/sbin:/bin LC_ALL=C
umask 077
readonly PROTOCOL=1 NUMBER='^(0|[1-9][0-9]{0,14})$'
# They join packets, so that one drop would lose many.
readonly OFFLOADS='tx-tcp-segmentation generic-segmentation-offload generic-receive-offload large-receive-offload rx-gro-hw'

die() {
  echo "$*" >&2
  exit 2
}

[[ $# = 1 && $1 =~ ^[A-Za-z0-9_][A-Za-z0-9_.-]{0,14}$ ]] || die "usage: mpiwan-netem INTERFACE"
readonly interface=$1
[[ -d /sys/class/net/$interface && $interface != lo ]] || die "there is no interface $interface to impair"
for program in ip tc nft ethtool flock; do
  command -v $program >/dev/null || die "$program is missing (Debian: apt-get install iproute2 nftables ethtool)"
done

# The name of our ifb device and of our nftables table.
readonly name=mpiwan$(<"/sys/class/net/$interface/ifindex")
# A bridge's packets never reach the IP hooks.
family=inet
[[ -d /sys/class/net/$interface/brport ]] && family=bridge
readonly lock=/run/mpiwan-netem/$(stat -Lc %i /proc/self/ns/net)-$interface
# While this exists the interface may be changed. It lists the offloads to switch on again.
readonly undo=$lock.undo
# Exists once the nftables table does.
readonly dropping=$lock.dropping
mkdir -p /run/mpiwan-netem && exec 9>"$lock" || die "can't write in /run/mpiwan-netem"

# Prints the offloads whose state begins with this text.
offloads() {
  local features offload
  features=$(ethtool -k "$interface")$'\n' || return
  for offload in $OFFLOADS; do
    [[ $features != *[[:space:]]"$offload: $1"* ]] || echo "$offload"
  done
}

switch_offloads() {
  local state=$1 offload settings=() tries
  for offload in $(<"$undo"); do
    case $offload in
    generic-segmentation-offload) offload=gso ;;
    generic-receive-offload) offload=gro ;;
    large-receive-offload) offload=lro ;;
    esac
    settings+=("$offload" "$state")
  done
  ((${#settings[@]} == 0)) && return
  ethtool -K "$interface" "${settings[@]}" >/dev/null || return
  # Some cards restart their link for this.
  for ((tries = 0; tries < 100; tries++)); do
    [[ $(<"/sys/class/net/$interface/operstate") = *down ]] || break
    sleep 0.1
  done
}

engage() {
  [[ -e $undo ]] && return
  offloads $'on\n' >"$undo" && switch_offloads off
}

stop_delay() {
  [[ -d /sys/class/net/$name ]] || return 0
  tc qdisc del dev "$interface" ingress 2>/dev/null
  ip link del "$name"
}

do_delay() {
  (($# == 4)) && numbers "$@" && engage || return
  (($1 > 0 || $3 > 0)) || {
    stop_delay
    return
  }
  if [[ ! -d /sys/class/net/$name ]]; then
    # stop_delay removes the ingress queue, so it must be ours.
    [[ -z $(tc qdisc show dev "$interface" ingress) ]] || {
      echo "$interface has someone else's ingress queue"
      return 1
    }
    ip link add name "$name" txqueuelen 32767 up type ifb || return
    tc qdisc add dev "$interface" ingress &&
      tc filter add dev "$interface" ingress protocol ip u32 match u32 0 0 action mirred egress redirect dev "$name" || {
      stop_delay
      return 1
    }
  fi
  # Every value is given, since netem keeps an omitted one.
  tc qdisc replace dev "$name" root handle 1: netem limit "$4" delay "$1us" "$2us" rate "$3bit"
}

do_loss() {
  [[ $* = 0 || $# = 2 && $2 != *[!0-9,]* ]] && numbers "$1" && engage || return
  if (($1 == 0)); then
    [[ ! -e $dropping ]] || nft flush chain $family "$name" drops
    return
  fi
  # One transaction. The rule is new, so its count of packets starts from 0.
  nft -f - <<RULES && : >"$dropping"
add table $family $name
add counter $family $name dropped
add set $family $name positions { typeof numgen inc mod 2; }
add chain $family $name drops { type filter hook prerouting priority -500; }
flush chain $family $name drops
flush set $family $name positions
add element $family $name positions { $2 }
add rule $family $name drops iifname "$interface" meta protocol ip numgen inc mod $1 @positions counter name dropped drop
RULES
}

do_show() {
  tc -batch - 2>/dev/null <<REQUESTS
qdisc show dev $interface
filter show dev $interface ingress
qdisc show dev $name
REQUESTS
  [[ -e $dropping ]] && nft list chain $family "$name" drops
  offloads $'on\n'
}

do_count() {
  [[ -d /sys/class/net/$name && $(tc -s qdisc show dev "$name") =~ dropped\ ([0-9]+) ]] && echo "queue ${BASH_REMATCH[1]}"
  [[ -e $dropping && $(nft list counter $family "$name" dropped) =~ packets\ ([0-9]+) ]] && echo "loss ${BASH_REMATCH[1]}"
  return 0
}

do_check() {
  # Tried in a namespace of its own, which ends with the command.
  unshare --net tc qdisc add dev lo root netem 2>/dev/null || echo "lacks netem"
  unshare --net nft add table $family trial 2>/dev/null || echo "lacks nftables-$family"
  local offload queues='netem|tbf|htb|hfsc|cake'
  [[ -d /sys/class/net/$name ]] || queues+='|ingress|clsact'
  [[ $(tc qdisc show dev "$interface") =~ qdisc\ ($queues)\  ]] && echo "has ${BASH_REMATCH[1]}"
  for offload in $(offloads 'on ['); do echo "fixed $offload"; done
}

do_clear() {
  [[ -e $undo ]] || return 0
  nft delete table $family "$name" 2>/dev/null
  stop_delay && switch_offloads on && rm -f "$dropping" "$undo"
}

numbers() {
  local word
  for word; do [[ $word =~ $NUMBER ]] || return; done
}

# Runs a request in a process group of its own, out of reach of the signals that end a login.
shielded() {
  set -m
  "$@" </dev/null &
  set +m
  wait $!
}

answer() {
  local output outcome=ok
  output=$("$@" 2>&1 </dev/null) || outcome=error
  [[ -z $output && $outcome = error ]] && output="the request is not valid"
  [[ -z $output ]] || printf '%s\n' "mpiwan-line ${output//$'\n'/$'\n'mpiwan-line }"
  echo "mpiwan-$outcome"
}

read -r -t 60 verb silence
[[ $verb = hold ]] && numbers "$silence" && ((silence >= 1 && silence <= 600)) || die "expected: hold SECONDS"
# An earlier session whose connection was cut holds on until its own silence is over.
flock -w $((silence + 5)) 9 || die "another mpiwan-netem is using $interface"
trap 'trap "" HUP INT TERM PIPE; shielded do_clear >/dev/null 2>&1' EXIT
trap exit HUP INT TERM PIPE
echo "mpiwan-line protocol $PROTOCOL"
answer do_clear

while read -r -t "$silence" -a words; do
  case ${words[0]-} in
  '') ;;
  loss)
    # By its length, since bash reads a line from a pipe one byte at a time.
    if numbers "${words[2]-}" && ((words[2] <= 100000)); then
      words[2]=$(timeout --foreground "$silence" head -c "${words[2]}") || break
      answer do_loss "${words[@]:1}"
    else
      answer do_loss "${words[1]-}"
    fi
    ;;
  delay | show | count | check | clear) answer "do_${words[0]}" "${words[@]:1}" ;;
  *) answer false ;;
  esac
done
