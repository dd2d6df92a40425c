# Well taps, a rail along each row, and straps across the die.

if {$tap_cell ne ""} { tapcell -tapcell_master $tap_cell -distance $tap_distance_um }

foreach pin $power_pins { add_global_connection -net VDD -pin_pattern ^$pin$ -power }
foreach pin $ground_pins { add_global_connection -net VSS -pin_pattern ^$pin$ -ground }
global_connect
set_voltage_domain -power VDD -ground VSS
define_pdn_grid -name grid
add_pdn_stripe -grid grid -layer $rail_layer -width $rail_width_um -followpins

set side_um [expr {double([[$block getCoreArea] dy]) / [$block getDbUnitsPerMicron]}]
set below $rail_layer
foreach {layer width pitch} $straps {
    # A die that is narrower than the pitch still needs a pair of straps.
    set pitch [expr {min($pitch, 2 * int($side_um / 2))}]
    set offset [expr {int($pitch / 4)}]
    add_pdn_stripe -grid grid -layer $layer -width $width -pitch $pitch -offset $offset
    add_pdn_connect -grid grid -layers [list $below $layer]
    set below $layer
}
pdngen
save_design
