# Simulates the scenario that arrives on standard input, as calls of the procedures below, and prints one JSON
# line for each watched session.

# ns-2 clears every protocol's header in every packet unless told which are needed.
remove-all-packet-headers
add-packet-header Flags IP TCP RTP

set ns [new Simulator]
$ns use-scheduler Heap
# The scenario brings the few routes that it uses; all pairs of 600 nodes would take longer than the traffic.
Simulator instproc compute-routes {} { return }

# The receiver's window is never the limit.
Agent/TCP set window_ 100000
# As fine as can be: ns-2 keeps an RTT sample's error in 16 bits of ticks, which this makes 65 s.
Agent/TCP set tcpTick_ 0.002
set SAMPLE_SECONDS 2

proc node {id} {
  global ns nodes
  if {![info exists nodes($id)]} { set nodes($id) [$ns node] }
  return $nodes($id)
}

proc link {from to bps delay queue packets lossFraction} {
  global ns
  $ns simplex-link [node $from] [node $to] $bps $delay $queue
  $ns queue-limit [node $from] [node $to] $packets
  if {$lossFraction == 0} return
  set losses [new ErrorModel]
  $losses unit pkt
  $losses set rate_ $lossFraction
  $losses ranvar [new RandomVariable/Uniform]
  $losses drop-target [$ns nullagent]
  $ns link-lossmodel $losses [node $from] [node $to]
}

proc route {at destination next} {
  global ns
  [node $at] add-route [[node $destination] id] [[$ns link [node $at] [node $next]] head]
}

proc connect {from sender to receiver application start stop} {
  global ns
  $ns attach-agent [node $from] $sender
  $ns attach-agent [node $to] $receiver
  $ns connect $sender $receiver
  $application attach-agent $sender
  $ns at $start "$application start"
  $ns at $stop "$application stop"
}

proc udp {from to start stop source bytes bps on off} {
  set sender [new Agent/UDP]
  $sender set packetSize_ $bytes
  set traffic [new Application/Traffic/$source]
  $traffic set packetSize_ $bytes
  $traffic set rate_ $bps
  if {$source eq "CBR"} {
    $traffic set random_ 1
  } else {
    $traffic set burst_time_ $on
    $traffic set idle_time_ $off
  }
  connect $from $sender $to [new Agent/Null] $traffic $start $stop
}

proc tcp {from to start stop variant mss packetsPerAck minRto timestamps} {
  set sender [new Agent/TCP/$variant]
  $sender set packetSize_ $mss
  $sender set minrto_ $minRto
  $sender set timestamps_ $timestamps
  set sink Agent/TCPSink
  if {$variant eq "Sack1"} { append sink /Sack1 }
  if {$packetsPerAck == 2} { append sink /DelAck }
  connect $from $sender $to [new $sink] [new Application/FTP] $start $stop
  return $sender
}

proc watch {flow start stop sender} {
  global ns
  $ns at $start "sample $flow $sender $stop"
  $ns at $stop "report $flow $sender"
}

proc sample {flow sender stop} {
  global ns samples SAMPLE_SECONDS
  lappend samples($flow) [$sender set rtt_] [$sender set srtt_] [$sender set rttvar_] [$sender set cwnd_]
  set next [expr {[$ns now] + $SAMPLE_SECONDS}]
  if {$next < $stop} { $ns at $next "sample $flow $sender $stop" }
}

proc report {flow sender} {
  global samples
  puts [format {{"flow":%d,"tickSeconds":%s,"sent":%d,"resent":%d,"timeouts":%d,"windowCuts":%d,"acked":%d,"samples":[%s]}} \
    $flow [$sender set tcpTick_] [$sender set ndatapack_] [$sender set nrexmitpack_] [$sender set nrexmit_] \
    [$sender set ncwndcuts1_] [$sender set ack_] [join $samples($flow) ,]]
}

proc simulate {seed seconds} {
  global ns defaultRNG
  $defaultRNG seed $seed
  $ns at $seconds "$ns halt"
  $ns run
}

eval [read stdin]
