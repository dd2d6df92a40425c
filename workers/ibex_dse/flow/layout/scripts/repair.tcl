# Buffers and resizes for the placed wires, with an ideal clock.

constrain
estimate_parasitics -placement
repair_design
repair_setup
legalise
improve_placement
optimize_mirroring
save_design
