// The five channels of AXI4-Lite (ARM IHI 0022), with 32-bit addresses and data.
package axi_lite_pkg;

  typedef enum logic [1:0] {
    RespOkay   = 2'b00,
    RespExOkay = 2'b01,
    RespSlvErr = 2'b10,
    RespDecErr = 2'b11
  } resp_e;

  // What the manager drives.
  typedef struct packed {
    logic        awvalid;
    logic [31:0] awaddr;
    logic [2:0]  awprot;
    logic        wvalid;
    logic [31:0] wdata;
    logic [3:0]  wstrb;
    logic        bready;
    logic        arvalid;
    logic [31:0] araddr;
    logic [2:0]  arprot;
    logic        rready;
  } axi_req_t;

  // What the subordinate drives.
  typedef struct packed {
    logic        awready;
    logic        wready;
    logic        bvalid;
    resp_e       bresp;
    logic        arready;
    logic        rvalid;
    logic [31:0] rdata;
    resp_e       rresp;
  } axi_rsp_t;

endpackage
