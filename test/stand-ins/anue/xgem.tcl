# Stands in for the vendor's package: each command goes, as one line, to the stand-in device in ../anue.ts.
package provide anue::xgem 0.1
puts "Loading the stand-in XGEM library..."

namespace eval anue::xgem {
  namespace export *
  variable device [open |[list $::env(XGEM_NODE) -e {
    process.stdin.pipe(require("net").connect(process.argv[1])).pipe(process.stdout)
  } $::env(XGEM_SOCKET)] r+]
  fconfigure $device -buffering line

  proc Call {args} {
    variable device
    puts $device $args
    set reply [gets $device]
    if {[lindex $reply 0] ne "ok"} { error [lrange $reply 1 end] }
    lrange $reply 1 end
  }

  foreach name {
    open_conn close_conn set_default_conn set_default_line set_default_profile set_bound_chk
    set_profile_delay set_profile_drop apply_profiles get_profile_stats show_profile
  } {
    proc $name {args} "Call $name {*}\$args"
  }
}
