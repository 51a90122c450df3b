\ boardsat export format 2
\ question {"kind":"solve","title":"The heaviest cells of which no two share a side","board":"3x3","blocking":true,"armies":[{"name":"X","piece":null,"count":{"at_least":0},"value":"1","symbol":"X"}],"rules":[],
\ question "goal":"most","expressions":{"define":["n = 3","weight = [[1, 5, 2], [4, 9, 3], [2, 6, 1]]"],"require":["all(count(X, [a, b]) <= 1 for a, b in edges(wazir))"],"goal":"sum(weight(c) for c in cells if X(c))"}}
\ checksum b84945f8
\ objective The value is 0 if the sum to be minimised is 0, -1 if it is 1, and so on.
\ variable 1 X a1
\ variable 2 X b1
\ variable 3 X c1
\ variable 4 X a2
\ variable 5 X b2
\ variable 6 X c2
\ variable 7 X a3
\ variable 8 X b3
\ variable 9 X c3
Maximize
 obj: +2 x1 +6 x2 +1 x3 +4 x4 +9 x5 +3 x6 +1 x7 +5 x8 +2 x9
Subject To
 c1: +1 x1 +1 x2 <= 1
 c2: +1 x1 +1 x4 <= 1
 c3: +1 x2 +1 x3 <= 1
 c4: +1 x2 +1 x5 <= 1
 c5: +1 x3 +1 x6 <= 1
 c6: +1 x4 +1 x5 <= 1
 c7: +1 x4 +1 x7 <= 1
 c8: +1 x5 +1 x6 <= 1
 c9: +1 x5 +1 x8 <= 1
 c10: +1 x6 +1 x9 <= 1
 c11: +1 x7 +1 x8 <= 1
 c12: +1 x8 +1 x9 <= 1
Binary
 x1 x2 x3 x4 x5 x6 x7 x8 x9
End
