# A square die, whose rows the synthesised cells fill to the utilisation.

initialize_floorplan -site $site -utilization $utilisation -aspect_ratio 1 -core_space $margin_um
make_tracks
save_design
