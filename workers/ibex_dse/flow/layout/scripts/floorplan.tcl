# A square die, whose rows the synthesised cells fill to the utilisation.

initialize_floorplan -site $site -utilization $utilisation -aspect_ratio 1 -core_space $margin_um
make_tracks
# Synthesis leaves a constant output on its supply, which is no net to route.
foreach pin $tie_pins { insert_tiecells $pin }
save_design
