// The Ascon core's registers and phases. docs/ascon.md tells a driver how to use them.
package ascon_core_pkg;

  // Registers 4 to 7 take the last 0 to 3 bytes of the associated data or the message.
  localparam logic [2:0] RegControl = 3'd0;
  localparam logic [2:0] RegData    = 3'd1;

  // The low bits of RegControl.
  typedef struct packed {
    logic has_ad;
    logic decrypt;
    logic aead128;  // NIST SP 800-232, or else Ascon-128 of version 1.2
  } mode_t;

  typedef enum logic [3:0] {
    Idle, Iv, Load, FirstKey, Ad, Separate, Text, SecondKey, ThirdKey, Check
  } phase_e;

endpackage
