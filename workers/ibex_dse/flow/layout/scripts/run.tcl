# Runs one stage. The caller sets the variables that the scripts read, and `stage`.
# An error of OpenROAD's is its code, such as DPL-0036, which goes to failure.txt.

proc ns {seconds} { expr {$seconds * 1e9} }

proc open_design {} {
    foreach library $::libraries { read_liberty $library }
    if {$::stage eq "floorplan"} {
        foreach lef $::lefs { read_lef $lef }
        read_verilog netlist.v
        link_design $::top
    } else {
        read_db before.odb.gz
    }
    set_cmd_units -time ns -capacitance pF -resistance kOhm -distance um -power W
    set ::block [ord::get_db_block]
}

proc set_wires {} {
    foreach {layer ohm ff reserve} $::layers {
        set_layer_rc -layer $layer -resistance [expr {$ohm / 1e3}] -capacitance [expr {$ff / 1e3}]
        set_global_routing_layer_adjustment $layer $reserve
    }
    set_wire_rc -signal -layer $::signal_layer
    set_wire_rc -clock -layer $::clock_layer
    set highest [lindex $::layers end-3]
    set_routing_layers -signal [lindex $::layers 0]-$highest -clock $::clock_layer-$highest
}

# As in synthesis, the core is timed alone: inputs change at the edge, and outputs must settle by the
# next. `outside` is the clock of the registers around the core, whose hold times are not ours to meet.
proc set_period {period} {
    create_clock -name clock -period $period [get_ports clk_i]
    create_clock -name outside -period $period
    set_input_delay -clock outside 0 $::data_inputs
    set_output_delay -clock outside 0 [all_outputs]
    if {$::has_clock_tree} { set_propagated_clock [get_clocks clock] }
}

proc constrain {} {
    set ::data_inputs {}
    foreach port [all_inputs] {
        if {[get_full_name $port] ne "clk_i"} { lappend ::data_inputs $port }
    }
    set ::has_clock_tree [expr {$::stage ni {place repair clock_tree}}]
    set_period [expr {1000.0 / $::clock_mhz}]
    set_driving_cell -lib_cell $::driver $::data_inputs
    set_load $::load_pf [all_outputs]
    foreach reset [get_ports -quiet {rst_ni scan_rst_ni}] { set_false_path -from $reset }
    set_false_path -hold -from [get_clocks outside]
    set_false_path -hold -to [get_clocks outside]
    foreach pattern $::dont_use {
        if {[llength [set cells [get_lib_cells -quiet $pattern]]]} { set_dont_use $cells }
    }
    set_wires
}

# The registers outside get their clock as late as ours do on average. Else the depth of the clock tree
# would be a gift to every input, and a charge on every output.
proc align_outside {} {
    set sum 0.0
    set count 0
    set registers [all_registers -edge_triggered -data_pins]
    foreach end [find_timing_paths -to $registers -group_path_count [llength $registers]] {
        set sum [expr {$sum + [ns [$end target_clk_delay]]}]
        incr count
    }
    set ::latency [expr {$sum / max($count, 1)}]
    set_clock_latency $::latency [get_clocks outside]
}

# With a margin for the wires, which later stages will know better. It is taken off the clock, since no
# repair can add slack to a latch that borrows time.
proc repair_setup {} {
    set_clock_uncertainty -setup [expr {0.02 * 1000 / $::clock_mhz}] [all_clocks]
    repair_timing -setup -repair_tns 100 -skip_last_gasp
    set_clock_uncertainty -setup 0 [all_clocks]
}

proc repair_hold {} {
    repair_timing -hold -hold_margin $::hold_margin_ns -max_buffer_percent 50
}

proc legalise {} {
    detailed_placement
    check_placement
}

proc save_design {} {
    global_connect
    report_design_area_metrics
    write_db design.odb.gz
}

if {[catch {open_design; source $stage.tcl} failure]} {
    puts "Error: $failure"
    set out [open failure.txt w]
    puts $out $failure
    close $out
}
