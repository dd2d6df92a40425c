# Finds the shortest clock period that meets every set-up check, with an ideal clock.
# Writes timing.tsv, a record a line, in ns. The caller writes wires.lib, and sets:
# libraries wire_load netlist top driver load_pf latches

proc ns {seconds} { expr {$seconds * 1e9} }

# Inputs change at the rising edge and outputs must settle by the next: the core is timed alone.
proc constrain {period} {
    create_clock -name clock -period $period [get_ports clk_i]
    set_input_delay -clock clock 0 $::data_inputs
    set_output_delay -clock clock 0 [all_outputs]
}

# A latch that borrows time reports a slack of zero, and one that does not measures to its opening
# edge, half a cycle early. Neither limits the clock: the path goes on through the latch to a real
# end point. A latch counts only when its data misses the closing edge.
proc worst_path {} {
    set ends [find_timing_paths -path_delay max -group_count [expr {$::latches + 1}] -sort_by_slack]
    foreach end $ends {
        if {![$end is_latch_check] || [ns [$end slack]] < -1e-4} { return $end }
    }
    error "the netlist has no timed path"
}

proc load_design {} {
    foreach library $::libraries { read_liberty $library }
    read_liberty wires.lib
    read_verilog $::netlist
    link_design $::top
    # Which model OpenSTA would take by itself depends on its version and on the order of the libraries.
    set_wire_load_mode top
    set_wire_load_model -name $::wire_load -library $::wire_load
    set_cmd_units -time ns -capacitance pF
    set ::data_inputs {}
    foreach port [all_inputs] {
        if {[get_full_name $port] ne "clk_i"} { lappend ::data_inputs $port }
    }
    set_driving_cell -lib_cell $::driver $::data_inputs
    set_load $::load_pf [all_outputs]
    foreach reset [get_ports -quiet {rst_ni scan_rst_ni}] { set_false_path -from $reset }
}

# Slack at a slow clock says little: the worst may be a clock gate's half-cycle path, which gains only
# half of what the period gains. So move the period until the worst slack is zero. One step settles a
# full-cycle path, and a half-cycle path halves its error with each.
#
# OpenSTA goes on to a file's next command after an error, so all the work is one command.
proc main {} {
    load_design
    set period 1.0
    for {set step 0} {true} {incr step} {
        if {$step == 50} { error "the search for the shortest period did not settle" }
        constrain $period
        set end [worst_path]
        set slack [ns [$end slack]]
        set period [expr {max($period - $slack, $period / 100)}]
        if {abs($slack) < 5e-4} break
    }
    set out [open timing.tsv w]
    puts $out "period\t$period"
    foreach point [get_property $end points] {
        puts $out "point\t[get_full_name [$point pin]]\t[ns [$point arrival]]"
    }
    report_checks -to [[$end vertex] pin] -fields {slew capacitance fanout} -digits 3 > critical-path.txt
    puts $out "end"
    close $out
}

main
