\ boardsat export format 2
\ question {"kind":"tour","piece":"knight","board":"3x3","closed":false,"longest":true}
\ checksum e3278a5f
\ objective The path has 9 cells, less the sum to be minimised.
\ note The last variables and constraints are a flow from one vertex along the used edges, which must reach every visited vertex.
\ variable 1 move a1 c2
\ variable 2 move a1 b3
\ variable 3 move b1 a3
\ variable 4 move b1 c3
\ variable 5 move c1 a2
\ variable 6 move c1 b3
\ variable 7 move a2 c3
\ variable 8 move c2 a3
\ variable 9 end a1
\ variable 10 end b1
\ variable 11 end c1
\ variable 12 end a2
\ variable 13 end b2
\ variable 14 end c2
\ variable 15 end a3
\ variable 16 end b3
\ variable 17 end c3
\ variable 18 skip a1
\ variable 19 skip b1
\ variable 20 skip c1
\ variable 21 skip a2
\ variable 22 skip b2
\ variable 23 skip c2
\ variable 24 skip a3
\ variable 25 skip b3
\ variable 26 skip c3
Minimize
 obj: +1 x18 +1 x19 +1 x20 +1 x21 +1 x22 +1 x23 +1 x24 +1 x25 +1 x26
Subject To
 c1: +1 x1 +1 x2 +1 x9 +2 x18 = 2
 c2: +1 x3 +1 x4 +1 x10 +2 x19 = 2
 c3: +1 x5 +1 x6 +1 x11 +2 x20 = 2
 c4: +1 x5 +1 x7 +1 x12 +2 x21 = 2
 c5: +1 x13 +2 x22 = 2
 c6: +1 x1 +1 x8 +1 x14 +2 x23 = 2
 c7: +1 x3 +1 x8 +1 x15 +2 x24 = 2
 c8: +1 x2 +1 x6 +1 x16 +2 x25 = 2
 c9: +1 x4 +1 x7 +1 x17 +2 x26 = 2
 c10: +1 x9 +1 x10 +1 x11 +1 x12 +1 x13 +1 x14 +1 x15 +1 x16 +1 x17 = 2
 c11: +10 x1 -1 f27 >= 0
 c12: +10 x2 -1 f31 >= 0
 c13: +10 x9 -1 f35 >= 0
 c14: +1 x18 +1 f27 +1 f31 +1 f35 -1 f79 -1 f103 -1 f127 >= 1
 c15: +10 x3 -1 f39 >= 0
 c16: +10 x4 -1 f43 >= 0
 c17: +10 x10 -1 f47 >= 0
 c18: +1 x19 +1 f39 +1 f43 +1 f47 -1 f91 -1 f115 -1 f131 >= 1
 c19: +10 x5 -1 f51 >= 0
 c20: +10 x6 -1 f55 >= 0
 c21: +10 x11 -1 f59 >= 0
 c22: +1 x20 +1 f51 +1 f55 +1 f59 -1 f63 -1 f107 -1 f135 >= 1
 c23: +10 x5 -1 f63 >= 0
 c24: +10 x7 -1 f67 >= 0
 c25: +10 x12 -1 f71 >= 0
 c26: +1 x21 -1 f51 +1 f63 +1 f67 +1 f71 -1 f119 -1 f139 >= 1
 c27: +10 x13 -1 f75 >= 0
 c28: +1 x22 +1 f75 -1 f143 >= 1
 c29: +10 x1 -1 f79 >= 0
 c30: +10 x8 -1 f83 >= 0
 c31: +10 x14 -1 f87 >= 0
 c32: +1 x23 -1 f27 +1 f79 +1 f83 +1 f87 -1 f95 -1 f147 >= 1
 c33: +10 x3 -1 f91 >= 0
 c34: +10 x8 -1 f95 >= 0
 c35: +10 x15 -1 f99 >= 0
 c36: +1 x24 -1 f39 -1 f83 +1 f91 +1 f95 +1 f99 -1 f151 >= 1
 c37: +10 x2 -1 f103 >= 0
 c38: +10 x6 -1 f107 >= 0
 c39: +10 x16 -1 f111 >= 0
 c40: +1 x25 -1 f31 -1 f55 +1 f103 +1 f107 +1 f111 -1 f155 >= 1
 c41: +10 x4 -1 f115 >= 0
 c42: +10 x7 -1 f119 >= 0
 c43: +10 x17 -1 f123 >= 0
 c44: +1 x26 -1 f43 -1 f67 +1 f115 +1 f119 +1 f123 -1 f159 >= 1
 c45: +10 x9 -1 f127 >= 0
 c46: +10 x10 -1 f131 >= 0
 c47: +10 x11 -1 f135 >= 0
 c48: +10 x12 -1 f139 >= 0
 c49: +10 x13 -1 f143 >= 0
 c50: +10 x14 -1 f147 >= 0
 c51: +10 x15 -1 f151 >= 0
 c52: +10 x16 -1 f155 >= 0
 c53: +10 x17 -1 f159 >= 0
Binary
 x1 x2 x3 x4 x5 x6 x7 x8 x9 x10
  x11 x12 x13 x14 x15 x16 x17 x18 x19 x20
  x21 x22 x23 x24 x25 x26
End
