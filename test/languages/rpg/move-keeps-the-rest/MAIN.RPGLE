     D t               S              5A
     D n               S              5P 2 INZ(123.45)
     D z3              S              3S 0
     D p31             S              3P 1
     D p3              S              3P 0
     D p5              S              5P 0 INZ(-11111)
     D c3              S              3A
     D v               S              9A   VARYING INZ('ABCD')
     C                   MOVE      'ABCDE'       t
     C                   MOVE      'XYZ'         t
       dsply t;
     C                   MOVE      'ABCDE'       t
     C                   MOVEL     'XYZ'         t
       dsply t;
     C                   MOVE(P)   'XYZ'         t
       dsply ('[' + t + ']');
     C                   MOVEL(P)  'XYZ'         t
       dsply ('[' + t + ']');
     C                   MOVE      n             z3
     C                   MOVEL     n             p31
       dsply (%char(z3) + ' ' + %char(p31));
     C                   MOVE      '12J'         p3
       dsply %char(p3);
     C                   MOVE      '98765'       p3
       dsply %char(p3);
     C                   MOVEL     p3            p5
       dsply %char(p5);
     C                   MOVE      z3            p5
       dsply %char(p5);
     C                   Z-ADD     -42           p3
     C                   MOVE      p3            c3
       dsply c3;
     C                   Z-ADD     123           p3
     C                   MOVE      'ABCDE'       t
     C                   MOVE      p3            t
       dsply t;
     C                   MOVE      'xy'          v
       dsply (v + '!');
     C                   MOVE      *ALL'12'      p5
       dsply %char(p5);
     C                   SETON                                        LR
