# Places the cells roughly, then the ports to suit them, and then the cells in earnest.

# The placer has no seed of its own, so the seed chooses where the cells start.
proc scatter {} {
    expr {srand($::seed + 1)}
    set core [$::block getCoreArea]
    foreach cell [$::block getInsts] {
        if {[$cell isFixed]} continue
        $cell setLocation [expr {int([$core xCenter] + (rand() - 0.5) * [$core dx] / 10)}] \
            [expr {int([$core yCenter] + (rand() - 0.5) * [$core dy] / 10)}]
        $cell setPlacementStatus PLACED
    }
}

# Somewhat denser than an even spread, which shortens the wires and leaves room for repairs.
proc density {} {
    set even [gpl::get_global_placement_uniform_density]
    expr {min(1.0, $even + 0.2 * (1 - $even) + 0.01)}
}

constrain
scatter
global_placement -skip_io -density [density]
place_pins -hor_layers $horizontal_pin_layers -ver_layers $vertical_pin_layers
global_placement -density [density] -routability_driven -timing_driven
save_design
