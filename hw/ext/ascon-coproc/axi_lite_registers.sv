// An AXI4-Lite subordinate in front of 2^IndexBits registers of one word each.
//
// It keeps addresses but no data. A write's data waits on the bus until the address has come, and
// until any read has been taken: so a register that changes only when it is written is stable
// under RVALID. No output depends on an AXI input within a cycle. A write of less than a word is
// answered with SLVERR.
module axi_lite_registers import axi_lite_pkg::*; #(
  parameter int unsigned IndexBits = 3
) (
  input  logic                 clk_i,
  input  logic                 rst_ni,

  input  axi_req_t             axi_i,
  output axi_rsp_t             axi_o,

  output logic                 write_o,
  output logic [IndexBits-1:0] write_index_o,
  output logic [31:0]          write_data_o,
  input  logic                 write_ready_i,  // these two follow from the index and the
  input  logic                 write_legal_i,  // device's own registers

  output logic [IndexBits-1:0] read_index_o,
  input  logic [31:0]          read_data_i,
  input  logic                 read_legal_i
);

  logic addressed_q, bvalid_q, refused_q, rvalid_q;
  logic data_taken;

  assign axi_o = '{
    awready: ~addressed_q,
    wready:  addressed_q & write_ready_i & ~bvalid_q & ~rvalid_q,
    bvalid:  bvalid_q,
    bresp:   refused_q ? RespSlvErr : RespOkay,
    arready: ~rvalid_q,
    rvalid:  rvalid_q,
    rdata:   read_data_i,
    rresp:   read_legal_i ? RespOkay : RespSlvErr
  };

  assign data_taken   = axi_i.wvalid & axi_o.wready;
  assign write_o      = data_taken & write_legal_i & (&axi_i.wstrb);
  assign write_data_o = axi_i.wdata;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      addressed_q   <= 1'b0;
      bvalid_q      <= 1'b0;
      refused_q     <= 1'b0;
      rvalid_q      <= 1'b0;
      write_index_o <= '0;
      read_index_o  <= '0;
    end else begin
      addressed_q <= addressed_q ? ~data_taken : axi_i.awvalid;
      bvalid_q    <= bvalid_q ? ~axi_i.bready : data_taken;
      rvalid_q    <= rvalid_q ? ~axi_i.rready : axi_i.arvalid;
      if (data_taken) refused_q <= ~write_o;
      if (axi_i.awvalid && axi_o.awready) write_index_o <= axi_i.awaddr[2+:IndexBits];
      if (axi_i.arvalid && axi_o.arready) read_index_o <= axi_i.araddr[2+:IndexBits];
    end
  end

  // The interconnect has decoded the rest of the address, and every kind of access is alike.
  logic unused_axi;
  assign unused_axi = ^{axi_i.awaddr[31:2+IndexBits], axi_i.awaddr[1:0], axi_i.awprot,
                        axi_i.araddr[31:2+IndexBits], axi_i.araddr[1:0], axi_i.arprot};

endmodule
