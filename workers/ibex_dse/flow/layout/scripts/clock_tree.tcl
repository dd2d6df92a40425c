# Builds the clock tree, and repairs the set-up and hold times that its skew has broken.

constrain
estimate_parasitics -placement
set row_um [expr {double([[[lindex [$block getRows] 0] getSite] getHeight]) / [$block getDbUnitsPerMicron]}]
# Dummy loads would trade power for a little less skew.
clock_tree_synthesis -buf_list $clock_buffers -root_buf [lindex $clock_buffers end] \
    -sink_clustering_enable -sink_clustering_size 20 -sink_clustering_max_diameter [expr {36 * $row_um}] \
    -dont_use_dummy_load -repair_clock_nets
legalise
set_propagated_clock [get_clocks clock]
estimate_parasitics -placement
align_outside
repair_setup
repair_hold
legalise
save_design
