// What other tools let pass in an upload. A table's loop may run long.
--allow-use-before-declare
--relax-enum-conversions
--allow-merging-ansi-ports
--allow-dup-initial-drivers
--unroll-limit 100000
