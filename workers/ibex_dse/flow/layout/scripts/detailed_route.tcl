# Lays every wire on its track, and goes round until no design rule is broken.

set_wires
detailed_route -or_seed $seed -droute_end_iter 40 -output_drc violations.txt
save_design
