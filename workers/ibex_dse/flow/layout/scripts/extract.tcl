# Fills the gaps in the rows, and extracts the resistance and capacitance of the wires as they lie.

if {[llength $filler_cells]} { filler_placement $filler_cells }
if {$diode_cell ne ""} { check_antennas }
define_process_corner -ext_model_index 0 typical
extract_parasitics -ext_model_file extraction.rules
write_spef layout.spef
save_design
