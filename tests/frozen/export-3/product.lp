\ boardsat export format 3
\ question {"kind":"solve","board":"1x1","blocking":true,"armies":[],"rules":[],"goal":"most","expressions":{"language":2,"unknowns":["x[i] in 1..4 for i in 1..2"],"require":["x[1] * x[2] == 6","x[1] < x[2]"],"goal":"x[2]"}}
\ checksum bd38ff28
\ objective The value is 1 if the sum to be minimised is 0, 0 if it is 1, and so on.
\ variable 1 x[1] = 1
\ variable 2 x[1] = 2
\ variable 3 x[1] = 3
\ variable 4 x[1] = 4
\ variable 5 x[2] = 1
\ variable 6 x[2] = 2
\ variable 7 x[2] = 3
\ variable 8 x[2] = 4
Maximize
 obj: +1 x6 +2 x7 +3 x8
Subject To
 c1: +1 x1 +1 x2 +1 x3 +1 x4 = 1
 c2: +1 x5 +1 x6 +1 x7 +1 x8 = 1
 c3: +1 x6 +1 x9 >= 1
 c4: +1 x3 +1 x9 >= 1
 c5: -1 x3 -1 x6 -1 x9 >= -2
 c6: +1 x7 +1 x10 >= 1
 c7: +1 x2 +1 x10 >= 1
 c8: -1 x2 -1 x7 -1 x10 >= -2
 c9: +1 x9 +1 x10 <= 1
 c10: +1 x5 <= 0
 c11: +1 x4 <= 0
 c12: +1 x2 -1 x7 -1 x8 <= 0
 c13: +1 x3 -1 x8 <= 0
 c14: +1 x1 -1 x6 >= 0
 c15: +1 x1 +1 x2 -1 x7 >= 0
 c16: +1 x1 +1 x5 <= 1
 c17: +1 x4 +1 x8 <= 1
Binary
 x1 x2 x3 x4 x5 x6 x7 x8 x9 x10
End
