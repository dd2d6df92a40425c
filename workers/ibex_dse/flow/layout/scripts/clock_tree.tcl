# Builds the clock tree, and repairs the set-up and hold times that its skew has broken.

constrain
estimate_parasitics -placement
set row_um [expr {double([[[lindex [$block getRows] 0] getSite] getHeight]) / [$block getDbUnitsPerMicron]}]
set inputs {}
foreach pin [$block getITerms] {
    if {[$pin isInputSignal] && [$pin getNet] ne "NULL"} { lappend inputs $pin [$pin getNet] }
}
# Dummy loads would trade power for a little less skew.
clock_tree_synthesis -buf_list $clock_buffers -root_buf [lindex $clock_buffers end] \
    -sink_clustering_enable -sink_clustering_size 20 -sink_clustering_max_diameter [expr {36 * $row_um}] \
    -dont_use_dummy_load -repair_clock_nets
# While it balances latencies, OpenROAD may leave a clock gate with a slow branch unconnected. That branch
# then starts from the root of the tree, which makes up for its slowness.
foreach {pin net} $inputs {
    if {[$pin getNet] eq "NULL"} { $pin connect $net }
}
legalise
set_propagated_clock [get_clocks clock]
estimate_parasitics -placement
align_outside
repair_setup
repair_hold
legalise
save_design
