"""What points say together: baselines, ratios, fronts, answers, exports, papers and archives."""
