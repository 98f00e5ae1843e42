     D x               S              3P 0 INZ(998)
     D r               S              5P 1
     D q               S              5P 0
     D m               S              5P 0
     D q2              S              7P 2
     D m2              S              7P 2
     C                   ADD       5             x
       dsply %char(x);
     C     12.34         MULT      45.67         r
       dsply %char(r);
     C     12.34         MULT(H)   45.67         r
       dsply %char(r);
     C                   Z-ADD     45.67         r
       dsply %char(r);
     C     17            DIV       5             q
     C                   MVR                     m
       dsply (%char(q) + ' ' + %char(m));
     C     17            DIV       5             q2
     C                   MVR                     m2
       dsply (%char(q2) + ' ' + %char(m2));
     C     -17           DIV       5             q
     C                   MVR                     m
       dsply (%char(q) + ' ' + %char(m));
     C                   SQRT(H)   3             q2
       dsply %char(q2);
     C                   Z-SUB     4             q                    101112
       dsply (*in10 + *in11 + *in12);
     C                   SETON                                        LR
