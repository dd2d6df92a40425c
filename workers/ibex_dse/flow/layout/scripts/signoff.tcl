# Times the layout from its SPEF file, as a user could, and writes it out.

# Only a latch whose data misses the closing edge limits the clock; see synthesis/scripts/timing.tcl.
proc worst_path {} {
    foreach end [find_timing_paths -path_delay max -group_path_count [expr {$::latches + 1}] -sort_by_slack] {
        if {![$end is_latch_check] || [ns [$end slack]] < -1e-4} { return $end }
    }
    error "the netlist has no timed path"
}

proc find_shortest_period {} {
    set period [expr {1000.0 / $::clock_mhz}]
    for {set step 0} {$step < 50} {incr step} {
        set end [worst_path]
        set slack [ns [$end slack]]
        set period [expr {max($period - $slack, $period / 100)}]
        if {abs($slack) < 5e-4} {
            utl::metric_float timing__shortest_period $period
            return $end
        }
        set_period $period
        set_clock_latency $::latency [get_clocks outside]
    }
    error "the search for the shortest period did not settle"
}

proc write_path {end} {
    set out [open path.tsv w]
    foreach point [get_property $end points] {
        puts $out "[get_full_name [$point pin]]\t[ns [$point arrival]]"
    }
    close $out
    report_checks -to [$end pin] -format full_clock_expanded -fields {slew capacitance fanout} -digits 3 \
        > critical-path.txt
}

# The die and then each cell: name, left, bottom, width and height in nanometres.
proc write_boxes {} {
    set out [open boxes.tsv w]
    set shapes [list die [$::block getDieArea]]
    foreach cell [$::block getInsts] {
        if {![[$cell getMaster] isFiller]} { lappend shapes [$cell getName] [$cell getBBox] }
    }
    foreach {name box} $shapes {
        set sizes [list [$box xMin] [$box yMin] [expr {[$box xMax] - [$box xMin]}] \
            [expr {[$box yMax] - [$box yMin]}]]
        set nm [lmap size $sizes { expr {round(1000.0 * $size / [$::block getDbUnitsPerMicron])} }]
        puts $out "$name\t[join $nm \t]"
    }
    close $out
}

constrain
read_spef layout.spef
align_outside
utl::metric_float clock__latency $latency
report_worst_slack_metric -setup
report_worst_slack_metric -hold
report_design_area_metrics
write_sdc -no_timestamp layout.sdc
write_def layout.def
write_verilog -remove_cells [concat $tap_cell $filler_cells] netlist.v
write_boxes
write_path [find_shortest_period]
