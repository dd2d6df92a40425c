# Routes every net through a grid of tiles, repairs timing for those wires, and routes again.

proc route {} {
    global_route -congestion_iterations 30 -verbose
    estimate_parasitics -global_routing
}

# The tracks of all layers together that are taken, blocked or reserved, in the busiest tile.
proc congestion {} {
    set grid [$::block getGCellGrid]
    set names [lmap {name ohm ff reserve} $::layers { [ord::get_db_tech] findLayer $name }]
    set columns [llength [$grid getGridX]]
    set rows [llength [$grid getGridY]]
    set worst 0.0
    for {set x 0} {$x < $columns} {incr x} {
        for {set y 0} {$y < $rows} {incr y} {
            set used 0.0
            set tracks 0.0
            foreach layer $names {
                set used [expr {$used + [$grid getUsage $layer $x $y]}]
                set tracks [expr {$tracks + [$grid getCapacity $layer $x $y]}]
            }
            if {$tracks > 0} { set worst [expr {max($worst, $used / $tracks)}] }
        }
    }
    return $worst
}

# From tile centre to tile centre. OpenROAD's own figure adds a tile's width for each segment.
proc length_um {} {
    write_global_route_segments segments.txt
    set file [open segments.txt]
    set length 0
    while {[gets $file line] >= 0} {
        if {[scan $line "%d %d %*s %d %d" x0 y0 x1 y1] == 4} { incr length [expr {abs($x1 - $x0) + abs($y1 - $y0)}] }
    }
    close $file
    expr {$length / [$::block getDbUnitsPerMicron]}
}

constrain
route
# Routing again may send a net the long way round, and so break a time that the repairs had met.
for {set round 0} {$round < 3} {incr round} {
    align_outside
    repair_design
    repair_setup
    repair_hold
    set was_met [expr {[worst_slack -max] >= 0}]
    legalise
    route
    if {!$was_met || [worst_slack -max] >= 0} break
}
if {$diode_cell ne ""} { repair_antennas $diode_cell -iterations 3 }
estimate_parasitics -global_routing -spef_file layout.spef
align_outside
report_worst_slack_metric -setup
utl::metric_float global_route__congestion [congestion]
utl::metric_integer global_route__length [length_um]
save_design
