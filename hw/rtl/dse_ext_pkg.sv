// The seams between Ibex and an extension. docs/extensions.md gives the rules.
package dse_ext_pkg;

  // What an extension makes of the instruction in ID/EX: a function of that word alone.
  typedef struct packed {
    logic accept;     // mine; an instruction that neither Ibex nor an extension knows is illegal
    logic reads_rs1;  // these three drive Ibex's load stalls and its RV32E check
    logic reads_rs2;
    logic writes_rd;
  } decode_t;

  // The operands are zero unless the extension accepts the instruction.
  typedef struct packed {
    logic        valid;  // execute; holds, with the operands, until ready, and is never withdrawn
    logic [31:0] rs1;
    logic [31:0] rs2;
  } req_t;

  // The instruction commits in the cycle in which valid and ready are both high.
  typedef struct packed {
    logic        ready;
    logic [31:0] result;
  } rsp_t;

  // Ibex's data bus, as a device sees it. All zero unless the request is for that device.
  typedef struct packed {
    logic        req;
    logic        we;
    logic [3:0]  be;
    logic [31:0] addr;  // offset from the device's base
    logic [31:0] wdata;
  } bus_req_t;

  typedef struct packed {
    logic        gnt;
    logic        rvalid;  // once for each granted request, in order, at least a cycle later
    logic        err;
    logic [31:0] rdata;
  } bus_rsp_t;

endpackage
