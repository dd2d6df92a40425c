"""Cell libraries as typed values: Liberty, LEF, and the parts that cells play in synthesis."""
