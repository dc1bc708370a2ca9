package ifneeded anue::xgem 0.1 [list source [file join $dir xgem.tcl]]
