`timescale 1ns / 10ps
`define TCQ #0.5
