"""What exists: the manifests of cores, extensions and algorithms, technologies, uploads and papers."""
