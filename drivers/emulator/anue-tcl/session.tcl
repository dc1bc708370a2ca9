# Runs each line of standard input as a Tcl script and prints its result. Written for Tcl 8.0, which old jtclsh is.
while {[gets stdin request] >= 0} {
  set outcome [expr {[catch $request result] ? "error" : "ok"}]
  foreach text [split $result "\n"] {
    puts "mpiwan-line $text"
  }
  puts "mpiwan-$outcome"
  flush stdout
}
