"""Users' own firmware and extensions: taking them in, keeping them, and offering them to studies."""
