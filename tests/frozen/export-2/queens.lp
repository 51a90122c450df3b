\ boardsat export format 2
\ question {"kind":"place","piece":"queen","board":"4x5","pieces":"most","dominate":false,"attacks_at_most":0,"fixed":[[0,1]]}
\ numbers 2-2,9-11,13-13,15-16,18-19
\ checksum 94471f76
\ objective The value is -1 times the sum to be minimised.
\ variable 1 queen b1
\ variable 2 queen d2
\ variable 3 queen e2
\ variable 4 queen a3
\ variable 5 queen c3
\ variable 6 queen e3
\ variable 7 queen a4
\ variable 8 queen c4
\ variable 9 queen d4
Maximize
 obj: +1 x1 +1 x2 +1 x3 +1 x4 +1 x5 +1 x6 +1 x7 +1 x8 +1 x9
Subject To
 c1: +1 x1 >= 1
 c2: +1 x2 +1 x3 <= 1
 c3: +1 x4 +1 x5 +1 x6 <= 1
 c4: +1 x7 +1 x8 +1 x9 <= 1
 c5: +1 x2 +1 x5 <= 1
 c6: +1 x3 +1 x8 <= 1
 c7: +1 x6 +1 x9 <= 1
 c8: +1 x2 +1 x9 <= 1
 c9: +1 x3 +1 x6 <= 1
 c10: +1 x4 +1 x7 <= 1
 c11: +1 x5 +1 x8 <= 1
 c12: +1 x2 +1 x6 <= 1
 c13: +1 x5 +1 x9 <= 1
Binary
 x1 x2 x3 x4 x5 x6 x7 x8 x9
End
