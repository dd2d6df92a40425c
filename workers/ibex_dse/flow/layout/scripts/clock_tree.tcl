# Builds the clock tree, and repairs the set-up and hold times that its skew has broken.

constrain
estimate_parasitics -placement
clock_tree_synthesis -buf_list $clock_buffers -root_buf [lindex $clock_buffers end] \
    -sink_clustering_enable -repair_clock_nets
legalise
set_propagated_clock [get_clocks clock]
estimate_parasitics -placement
align_outside
repair_setup
repair_hold
legalise
save_design
