"""What an instruction computes. It imports nothing else of ours, so that it can run in the sandbox."""
